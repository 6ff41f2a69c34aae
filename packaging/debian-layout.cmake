# CPack runs this on the staged files. Debian keeps a few of them in its own way.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)

file(RENAME ${share}/doc/limber/LICENSE ${share}/doc/limber/copyright)
if(EXISTS ${share}/man/man1/limber.1)
  execute_process(COMMAND gzip -9n ${share}/man/man1/limber.1 COMMAND_ERROR_IS_FATAL ANY)
  file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
endif()
