# The core for 64-bit ARM Linux, by Debian's cross compiler. See docs/ports.md.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)

include(${CMAKE_CURRENT_LIST_DIR}/core-only.cmake)
