limber_add_tests(test-app-helpers test-overlap test-drape)
