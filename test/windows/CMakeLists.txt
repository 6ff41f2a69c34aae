# Only so that it is linted. scripts/test-windows.sh compiles it for Windows, as a user would.
add_library(test-windows-library OBJECT EXCLUDE_FROM_ALL library.c)
limber_settings(test-windows-library)
target_link_libraries(test-windows-library PRIVATE limber::limber)
