# What `cmake --install` installs. Nothing in it names the prefix, so the tree may be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
include(${CMAKE_CURRENT_LIST_DIR}/install_libraries.cmake)

# Builds what is installed, and no samples or tests.
add_custom_target(limber-installed)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/limber)
limber_install_library(limber core "Skinning, morphs, spring bones and soft bodies")
if(TARGET limber-io)
  limber_install_library(limber-io io "File formats for limber")
endif()
if(TARGET limber-gl)
  limber_install_library(limber-gl gl "An OpenGL renderer for limber")
endif()

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/limber/*.h)
install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/limber)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/limber)

# Not at the top of the build folder, where find_package would take them for an installed package.
set(config ${PROJECT_BINARY_DIR}/packaging/limberConfig)
configure_file(${CMAKE_CURRENT_LIST_DIR}/limberConfig.cmake.in ${config}.cmake @ONLY)
# A project that asks for one release must still build with every later one.
write_basic_package_version_file(${config}Version.cmake VERSION ${limber_VERSION} COMPATIBILITY AnyNewerVersion)
install(FILES ${config}.cmake ${config}Version.cmake ${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake
  DESTINATION ${package_folder})

if(TARGET limber-tool)
  include(${CMAKE_CURRENT_LIST_DIR}/install_tool.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(${CMAKE_CURRENT_LIST_DIR}/install_packages.cmake)
endif()
