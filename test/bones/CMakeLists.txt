# The fit is not exported, and only it can be handed a motion whose answer is known, so it is compiled in.
list(APPEND fit align fit grow merge poses sample shares weights)
list(TRANSFORM fit REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/bake/bones/\\0.c")
limber_add_tests(test-base-internals)
if(BUILD_SHARED_LIBS)
  target_sources(test-bones-helpers PRIVATE ${fit})
endif()

if(TARGET limber-io)
  add_subdirectory(fitted)
endif()
