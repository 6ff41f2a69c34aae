# The tool, its man page and completions, and scenes to try it on.

install(TARGETS limber-tool)
add_dependencies(limber-installed limber-tool)
if(BUILD_SHARED_LIBS)
  limber_find_libraries_from(limber-tool ${CMAKE_INSTALL_FULL_BINDIR})
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/samples/scenes DESTINATION ${CMAKE_INSTALL_DATADIR}/limber
  FILES_MATCHING PATTERN *.json PATTERN *.glb PATTERN __pycache__ EXCLUDE)

# They are made from the tool's help, so it has to run here.
if(NOT UNIX OR CMAKE_CROSSCOMPILING)
  return()
endif()
set(from ${PROJECT_SOURCE_DIR}/packaging)
set(made ${PROJECT_BINARY_DIR}/packaging)
add_custom_command(OUTPUT ${made}/man ${made}/bash ${made}/zsh ${made}/fish
  COMMAND sh ${from}/generate.sh $<TARGET_FILE:limber-tool> ${made}
  DEPENDS limber-tool ${from}/generate.sh ${from}/describe-tool.sh ${from}/fill-template.awk
    ${from}/man.in ${from}/bash.in ${from}/zsh.in ${from}/fish.in
  COMMENT "Writing the man page and the completions" VERBATIM)
add_custom_target(limber-tool-help ALL DEPENDS ${made}/man)
add_dependencies(limber-installed limber-tool-help)

install(FILES ${made}/man DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME limber.1)
install(FILES ${made}/bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME limber)
install(FILES ${made}/zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _limber)
install(FILES ${made}/fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d RENAME limber.fish)
