limber_add_tests()
target_compile_definitions(test-exports-version PRIVATE PROJECT_VERSION="${limber_VERSION}")

# Holds each library to its record, the file named after it here, and to its headers.
if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  return()
endif()

set(folder ${PROJECT_SOURCE_DIR}/include/limber)
set(limber-io_headers ${folder}/io.h)
file(GLOB limber-gl_headers CONFIGURE_DEPENDS ${folder}/gl*.h)
file(GLOB_RECURSE limber_headers CONFIGURE_DEPENDS ${folder}/*.h)
list(REMOVE_ITEM limber_headers ${limber-io_headers} ${limber-gl_headers})

foreach(library limber limber-io limber-gl)
  if(TARGET ${library})
    add_test(NAME exports.${library} COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-exports.sh
      ${CMAKE_CURRENT_SOURCE_DIR}/${library}.txt $<TARGET_FILE:${library}> ${${library}_headers})
  endif()
endforeach()
