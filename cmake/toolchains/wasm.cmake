# The core for WebAssembly with SIMD128, by Debian's clang, lld and wasi-libc. See docs/ports.md.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang)
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_EXECUTABLE_SUFFIX_C .wasm)
# Every engine that has SIMD128 has the other three.
set(CMAKE_C_FLAGS_INIT "-msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext")
# The kernels say what to inline and unroll, so they lose little by this. -Oz stops the inlining of vector maths.
set(CMAKE_C_FLAGS_RELEASE "-Os -fno-vectorize -fno-slp-vectorize -DNDEBUG" CACHE STRING "")
# With the stack first, an overflow traps and cannot overwrite data.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,--stack-first,-z,stack-size=1048576")

include(${CMAKE_CURRENT_LIST_DIR}/core-only.cmake)
