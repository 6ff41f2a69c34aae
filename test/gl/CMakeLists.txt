if(TARGET limber-gl)
  pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
  limber_add_tests(limber::gl PkgConfig::epoxy)
endif()
