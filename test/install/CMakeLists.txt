# run.sh builds this against an installed limber. It is named here for clang-tidy, which needs its flags.
if(TARGET limber-io AND TARGET limber-gl)
  add_library(test-install-draw OBJECT EXCLUDE_FROM_ALL consumer/draw.c)
  limber_settings(test-install-draw)
  target_link_libraries(test-install-draw PRIVATE limber::io limber::gl)
endif()
