# The module inside the npm package. It holds only what src/exports.ts calls and what that needs.
add_executable(limber-web glue/glue.c glue/layout.c)
limber_settings(limber-web)
target_link_libraries(limber-web PRIVATE limber::limber)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/exports.ts)
file(STRINGS src/exports.ts exports REGEX "^  (lmb|web)_[a-z_]+\\(")
list(TRANSFORM exports REPLACE "^  ([a-z_]+)\\(.*" "LINKER:--export=\\1")
# Without -O0, clang 14 runs any wasm-opt that is installed, which fails on a stripped module and would save only 1%.
# Under 2 GiB, every address is a positive number in JavaScript.
target_link_options(limber-web PRIVATE -O0 -mexec-model=reactor LINKER:--max-memory=2147483648
  LINKER:--strip-all LINKER:--compress-relocations ${exports})
