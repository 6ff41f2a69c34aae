add_executable(limber-gallery main.c props.c ../still.c ../demo/dance.c ../demo/dino.c ../demo/pudding.c ../demo/sculpt.c)
limber_settings(limber-gallery)
target_link_libraries(limber-gallery PRIVATE limber::limber limber::io limber::gl)
