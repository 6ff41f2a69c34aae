limber_add_tests()
