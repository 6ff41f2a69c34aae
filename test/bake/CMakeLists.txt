if(TARGET limber-io)
  limber_add_tests(limber::io)
endif()
