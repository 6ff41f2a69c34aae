# Holds the README and every page of docs/ to the product. A new page is found without being listed.
file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/docs/*.md)
file(GLOB preludes CONFIGURE_DEPENDS preludes/*.inc)
list(PREPEND pages README.md)
list(TRANSFORM pages PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE page_paths)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_paths} cut.awk)

set(cut ${CMAKE_CURRENT_BINARY_DIR}/cut)
file(REMOVE_RECURSE ${cut})
file(MAKE_DIRECTORY ${cut})
execute_process(COMMAND awk -v out=${cut} -v preludes=${CMAKE_CURRENT_SOURCE_DIR}/preludes
  -f ${CMAKE_CURRENT_SOURCE_DIR}/cut.awk ${pages} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND_ERROR_IS_FATAL ANY)

# Whole programs run in a folder that has the samples where a checkout has them.
set(scratch ${CMAKE_CURRENT_BINARY_DIR}/scratch)
file(MAKE_DIRECTORY ${scratch})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/samples ${scratch}/samples SYMBOLIC)
file(GLOB programs ${cut}/program-*.c)
foreach(source IN LISTS programs)
  string(REGEX REPLACE ".*/program-(.*)\\.c$" "\\1" name ${source})
  file(STRINGS ${source} libraries REGEX "^#include <limber/(io|gl)\\.h>")
  list(TRANSFORM libraries REPLACE ".*/(..)\\.h>.*" "limber::\\1")
  if(("limber::io" IN_LIST libraries AND NOT TARGET limber-io) OR
     ("limber::gl" IN_LIST libraries AND NOT TARGET limber-gl))
    continue()
  endif()
  add_executable(test-docs-${name} ${source})
  limber_settings(test-docs-${name})
  set_target_properties(test-docs-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
  target_link_libraries(test-docs-${name} PRIVATE limber::limber ${libraries})
  add_test(NAME docs.${name}.runs COMMAND test-docs-${name} WORKING_DIRECTORY ${scratch})
endforeach()

# A test that matches the output ignores the exit status, so this one is besides the one above. The tip starts 1.3 m up
# and falls g t² / 2 = 0.196 m in 0.2 s. It comes to rest a little under the pyramid's 0.3 m.
add_test(NAME docs.README-1.lands COMMAND test-docs-README-1)
set_tests_properties(docs.README-1.lands PROPERTIES
  PASS_REGULAR_EXPRESSION "at 0\\.2 s the tip is 1\\.10 m up.*at 3\\.0 s the tip is 0\\.(2[7-9]|30) m up")

set(checks links names short_program)
if(TARGET limber-tool AND TARGET limber-gl)
  list(APPEND checks fragments scenes commands)
  set(tool $<TARGET_FILE:limber-tool>)
endif()
foreach(check IN LISTS checks)
  add_test(NAME docs.${check} COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${check} ${cut} ${tool}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(docs.${check} PROPERTIES ENVIRONMENT CC=${CMAKE_C_COMPILER})
endforeach()
add_test(NAME docs.faults COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/faults_test.sh ${tool})
set_tests_properties(docs.faults PROPERTIES LABELS scripts ENVIRONMENT CC=${CMAKE_C_COMPILER})
