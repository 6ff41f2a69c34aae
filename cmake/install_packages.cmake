# CPack's tarball and .deb. scripts/package.sh runs it.

set(CPACK_GENERATOR TGZ)
find_program(LIMBER_DPKG_SHLIBDEPS dpkg-shlibdeps)
mark_as_advanced(LIMBER_DPKG_SHLIBDEPS)
if(LIMBER_DPKG_SHLIBDEPS AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_VERSION ${limber_VERSION})
set(CPACK_PACKAGE_VENDOR "The limber authors")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "skinning, spring bones and soft bodies for meshes")
set(CPACK_PACKAGE_DESCRIPTION [[
limber is a C library that bends meshes: skinning, morph targets, spring
bones, flesh, cloth, jelly and fluid. Its command-line tool shows the result
and bakes it to glTF.

This package has the tool, the static and shared libraries, and the headers.]])
set(CPACK_VERBATIM_VARIABLES ON)
string(TOLOWER ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_SYSTEM_NAME)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/debian-layout.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # This also has ldconfig run.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
if(TARGET limber-gl)
  # These are opened at run time, so dpkg-shlibdeps cannot see them.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgl1-mesa-dri, libopengl0 | libgl1 | libgles2")
endif()
# pkg-config needs these for limber-io and limber-gl, and so does linking those two statically.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "libassimp-dev, libepoxy-dev, libgif-dev, libjansson-dev, libmeshoptimizer-dev, libstb-dev, libwebp-dev")

# CPack's source package would take in the build folder. `git archive` does that job.
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
