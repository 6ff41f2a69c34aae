if(NOT TARGET limber-rigid-bodies)
  return()
endif()

limber_add_tests()
target_compile_definitions(test-rigid_bodies-sample PRIVATE LIMBER_SAMPLE="$<TARGET_FILE:limber-rigid-bodies>")
add_dependencies(test-rigid_bodies-sample limber-rigid-bodies)
