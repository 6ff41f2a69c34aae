limber_add_tests(limber-io)
