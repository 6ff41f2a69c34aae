limber_add_tests(test-gl-helpers)
