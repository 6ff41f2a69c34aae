add_library(test-base-internals INTERFACE)
target_include_directories(test-base-internals INTERFACE ${PROJECT_SOURCE_DIR}/src)

# A shared core hides these, so the tests take a copy of their own.
if(BUILD_SHARED_LIBS)
  add_library(test-base-copies STATIC)
  limber_library_settings(test-base-copies)
  target_link_libraries(test-base-copies PUBLIC limber::limber)
  foreach(name check exact parallel slots thread work)
    target_sources(test-base-copies PRIVATE ${PROJECT_SOURCE_DIR}/src/base/${name}.c)
  endforeach()
  target_link_libraries(test-base-internals INTERFACE test-base-copies)
endif()

find_package(Threads REQUIRED)
limber_add_tests(test-base-internals Threads::Threads)
