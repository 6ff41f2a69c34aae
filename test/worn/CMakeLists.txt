limber_add_tests()

if(TARGET limber-io)
  add_subdirectory(knight)
endif()
