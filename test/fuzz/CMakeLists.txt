if(NOT TARGET limber-io)
  return()
endif()

limber_add_tests(test-io-helpers test-snapshots-helpers)
target_sources(test-fuzz-helpers PRIVATE ../imports/fbx_writer.c ../imports/rig_files.c)
target_include_directories(test-fuzz-helpers SYSTEM PRIVATE ${limber_assimp_INCLUDE_DIRS})

# libFuzzer comes with clang, and supplies `main`. Other builds compile its entry points with the folder's helpers.
if(LIMBER_SANITIZE MATCHES address AND CMAKE_C_COMPILER_ID STREQUAL Clang)
  add_executable(limber-fuzz libfuzzer.c)
  limber_settings(limber-fuzz)
  target_link_options(limber-fuzz PRIVATE -fsanitize=fuzzer)
  target_link_libraries(limber-fuzz PRIVATE test-fuzz-helpers)
endif()
