if(TARGET limber-io)
  pkg_check_modules(test_json REQUIRED IMPORTED_TARGET jansson)
  limber_add_tests(limber::io PkgConfig::test_json)
endif()
