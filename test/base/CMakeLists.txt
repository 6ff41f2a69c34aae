add_library(test-base-internals STATIC)
limber_library_settings(test-base-internals)
set_target_properties(test-base-internals PROPERTIES LINKER_LANGUAGE C)
target_link_libraries(test-base-internals PUBLIC limber::limber)
target_include_directories(test-base-internals PUBLIC ${PROJECT_SOURCE_DIR}/src)
limber_add_kernels(test-base-internals lanes_kernels.c)

# A shared core hides these, so the tests take a copy of their own.
if(BUILD_SHARED_LIBS)
  foreach(name check exact parallel slots thread work)
    target_sources(test-base-internals PRIVATE ${PROJECT_SOURCE_DIR}/src/base/${name}.c)
  endforeach()
endif()

find_package(Threads REQUIRED)
limber_add_tests(test-base-internals Threads::Threads)
