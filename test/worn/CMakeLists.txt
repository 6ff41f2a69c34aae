limber_add_tests()

if(TARGET limber-io)
  add_subdirectory(knight)
endif()
if(TARGET limber-own-skeleton)
  add_subdirectory(sample)
endif()
