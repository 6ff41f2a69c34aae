add_library(test-overlap STATIC ${PROJECT_SOURCE_DIR}/benchmark/overlap.c)
limber_settings(test-overlap)
target_include_directories(test-overlap PUBLIC ${PROJECT_SOURCE_DIR}/benchmark)
target_link_libraries(test-overlap PUBLIC limber::limber)

limber_add_tests(test-overlap)

if(TARGET test-app-helpers)
  add_subdirectory(drawn)
endif()
