if(NOT TARGET limber-star)
  return()
endif()

pkg_check_modules(test_samples_formats REQUIRED IMPORTED_TARGET stb)
limber_add_tests(PkgConfig::test_samples_formats)
target_compile_definitions(test-samples-pictures PRIVATE LIMBER_SAMPLES="$<TARGET_FILE_DIR:limber-star>")
add_dependencies(test-samples-pictures limber-army limber-buffers limber-star)
