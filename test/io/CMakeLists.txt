if(NOT TARGET limber-io)
  return()
endif()

# The tests build their glTF files with jansson and read pictures back with the libraries that wrote them.
pkg_check_modules(test_formats REQUIRED IMPORTED_TARGET jansson stb libwebp libwebpdemux)
find_package(GIF REQUIRED)
limber_add_tests(limber::io PkgConfig::test_formats GIF::GIF)

if(TARGET limber-tool)
  target_compile_definitions(test-io-three_js PRIVATE LIMBER_TOOL="$<TARGET_FILE:limber-tool>")
  add_dependencies(test-io-three_js limber-tool)
else()
  set_target_properties(test-io-three_js PROPERTIES EXCLUDE_FROM_ALL ON)
  set_tests_properties(io.three_js PROPERTIES DISABLED ON)
endif()
