limber_add_tests(limber-io test-worn-helpers)
