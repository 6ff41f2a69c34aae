# The README's C program, cut out of it as it stands.
set(readme ${PROJECT_SOURCE_DIR}/README.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${readme})
file(READ ${readme} text)
if(NOT text MATCHES "```c\r?\n([^`]*)```")
  message(FATAL_ERROR "README.md has no C program")
endif()
set(program "${CMAKE_MATCH_1}")
string(REGEX MATCHALL "\n" line_ends "${program}")
list(LENGTH line_ends lines)
if(lines GREATER_EQUAL 30)
  message(FATAL_ERROR "The program in README.md has ${lines} lines; keep it under 30")
endif()
file(CONFIGURE OUTPUT program.c CONTENT "@program@" @ONLY)

add_executable(test-readme-program ${CMAKE_CURRENT_BINARY_DIR}/program.c)
limber_settings(test-readme-program)
set_target_properties(test-readme-program PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
target_link_libraries(test-readme-program PRIVATE limber::limber)

# A test that matches the output ignores the exit status, so there is one for each.
add_test(NAME readme.runs COMMAND test-readme-program)
add_test(NAME readme.lands COMMAND test-readme-program)
# The tip starts 1.3 m up and falls g t² / 2 = 0.196 m in 0.2 s. It comes to rest a little under the pyramid's 0.3 m.
set_tests_properties(readme.lands PROPERTIES
  PASS_REGULAR_EXPRESSION "at 0\\.2 s the tip is 1\\.10 m up.*at 3\\.0 s the tip is 0\\.(2[7-9]|30) m up")
