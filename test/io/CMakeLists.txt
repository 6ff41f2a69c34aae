if(NOT TARGET limber-io)
  return()
endif()

# The tests build their glTF files with jansson and read pictures back with the libraries that wrote them.
pkg_check_modules(test_formats REQUIRED IMPORTED_TARGET jansson stb libwebp libwebpdemux)
find_package(GIF REQUIRED)
limber_add_tests(limber::io PkgConfig::test_formats GIF::GIF)
