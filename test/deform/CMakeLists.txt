limber_add_tests()

# The benchmark fails if limber's vertices differ from the plain loop's. Its times are not judged here.
if(TARGET limber-bench)
  add_test(NAME deform.benchmark_agrees COMMAND limber-bench skin-10k skin-random)
endif()
