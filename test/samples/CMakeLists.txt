# These need only the core, and check their own results.
foreach(sample own-arrays own-skeleton rollback)
  if(TARGET limber-${sample})
    add_test(NAME samples.${sample} COMMAND limber-${sample})
  endif()
endforeach()

if(NOT TARGET limber-star)
  return()
endif()

pkg_check_modules(test_samples_formats REQUIRED IMPORTED_TARGET stb)
limber_add_tests(PkgConfig::test_samples_formats)
target_compile_definitions(test-samples-pictures PRIVATE LIMBER_SAMPLES="$<TARGET_FILE_DIR:limber-star>")
add_dependencies(test-samples-pictures limber-army limber-buffers limber-flipbook limber-star)

foreach(test character playground)
  target_compile_definitions(test-samples-${test} PRIVATE LIMBER_SAMPLES="$<TARGET_FILE_DIR:limber-star>"
    LIMBER_WITH_WINDOW=$<TARGET_EXISTS:limber-character>)
endforeach()
if(TARGET limber-character)
  add_dependencies(test-samples-playground limber-fluid limber-jelly limber-poke limber-rig limber-slime limber-springs limber-water)
  add_dependencies(test-samples-character limber-character)
endif()
