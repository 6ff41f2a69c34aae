if(NOT TARGET limber-tool)
  return()
endif()

pkg_check_modules(test_app_formats REQUIRED IMPORTED_TARGET jansson stb libwebpdemux)
limber_add_tests(PkgConfig::test_app_formats)
target_sources(test-app-helpers PRIVATE ../io/md2_file.c ../io/movie.c)
target_compile_definitions(test-app-helpers PUBLIC LIMBER_TOOL="$<TARGET_FILE:limber-tool>"
  LIMBER_WITH_GL=$<TARGET_EXISTS:limber-gl> LIMBER_WITH_VIEWER=$<BOOL:$<TARGET_PROPERTY:limber-tool,HAS_VIEWER>>)
add_dependencies(test-app-helpers limber-tool)
