limber_add_tests()
add_subdirectory(mixer)
