if(NOT TARGET limber-io)
  return()
endif()

pkg_check_modules(test_import_formats REQUIRED IMPORTED_TARGET jansson stb libwebp)
limber_add_tests(limber::io PkgConfig::test_import_formats)
target_sources(test-imports-helpers PRIVATE ../io/gltf_file.c ../io/loading.c)

# The test packs its own data with the library's encoder.
if(LIMBER_MESHOPT)
  find_package(meshoptimizer CONFIG QUIET)
endif()
if(TARGET meshoptimizer::meshoptimizer)
  target_link_libraries(test-imports-meshopt PRIVATE meshoptimizer::meshoptimizer)
endif()
