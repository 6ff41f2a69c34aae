if(NOT TARGET limber-tool)
  return()
endif()

pkg_check_modules(test_app_formats REQUIRED IMPORTED_TARGET jansson stb libwebpdemux)
limber_add_tests(PkgConfig::test_app_formats)
target_sources(test-app-helpers PRIVATE ../io/md2_file.c ../io/movie.c)
target_compile_definitions(test-app-helpers PUBLIC LIMBER_TOOL="$<TARGET_FILE:limber-tool>"
  LIMBER_WITH_GL=$<TARGET_EXISTS:limber-gl> LIMBER_WITH_VIEWER=$<BOOL:$<TARGET_PROPERTY:limber-tool,HAS_VIEWER>>)
add_dependencies(test-app-helpers limber-tool)

# The tool as a build without EGL has it: this copy of headless.c takes the place of the library's.
get_target_property(has_viewer limber-tool HAS_VIEWER)
if(has_viewer)
  add_library(test-app-no-egl OBJECT ${PROJECT_SOURCE_DIR}/src/gl/headless.c)
  limber_settings(test-app-no-egl)
  target_link_libraries(test-app-no-egl PRIVATE limber::limber)
  add_executable(limber-without-egl $<TARGET_OBJECTS:limber-tool>)
  limber_settings(limber-without-egl)
  set_target_properties(limber-without-egl PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
  target_link_libraries(limber-without-egl PRIVATE test-app-no-egl limber::io limber::gl)
  limber_link_dependencies(limber-without-egl jansson stb epoxy glfw)
  add_dependencies(limber-without-egl limber-tool)
  add_dependencies(test-app-hidden_window limber-without-egl)
endif()
target_compile_definitions(test-app-hidden_window PRIVATE
  LIMBER_TOOL_WITHOUT_EGL="${PROJECT_BINARY_DIR}/test/bin/limber-without-egl")
