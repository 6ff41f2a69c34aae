limber_add_tests()
add_subdirectory(mixer)
add_subdirectory(poses)
