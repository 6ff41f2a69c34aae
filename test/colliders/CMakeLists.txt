limber_add_tests(test-soft-helpers)
