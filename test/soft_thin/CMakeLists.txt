# The benchmark's count of crossings and its drape, so that the tests judge what it times.
add_library(test-drape STATIC ${PROJECT_SOURCE_DIR}/benchmark/crossings.c ${PROJECT_SOURCE_DIR}/benchmark/drape.c)
limber_settings(test-drape)
target_include_directories(test-drape PUBLIC ${PROJECT_SOURCE_DIR}/benchmark)
target_link_libraries(test-drape PUBLIC limber::limber)

limber_add_tests(test-drape)
