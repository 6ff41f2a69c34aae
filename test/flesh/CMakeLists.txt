limber_add_tests()

if(TARGET limber-io)
  add_subdirectory(flesh_models)
endif()
