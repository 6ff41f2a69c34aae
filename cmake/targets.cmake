# The compiler settings that all of limber's targets share.

function(limber_settings target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /fp:precise /utf-8 $<$<BOOL:${LIMBER_WERROR}>:/WX>)
    return()
  endif()
  # A fused multiply-add rounds once where other CPUs round twice. Without errno, sqrt is one instruction.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-fast-math -fno-math-errno
    -Wall -Wextra -Wpedantic -Wshadow -Wvla $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
    $<$<BOOL:${LIMBER_WERROR}>:-Werror>)
  if(LIMBER_SANITIZE)
    target_compile_definitions(${target} PRIVATE LMB_SANITIZED)
    target_compile_options(${target} PRIVATE -fsanitize=${LIMBER_SANITIZE} -fno-sanitize-recover=all
      -fno-omit-frame-pointer)
    target_link_options(${target} PRIVATE -fsanitize=${LIMBER_SANITIZE})
  endif()
endfunction()

# For a library, or for objects that go into one.
function(limber_library_settings target)
  limber_settings(${target})
  set_target_properties(${target} PROPERTIES C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  if(BUILD_SHARED_LIBS)
    target_compile_definitions(${target} PRIVATE LMB_BUILDING_SHARED)
  endif()
endfunction()

# The instruction sets that src/base/cpu.h expects kernels for. The compiler is asked, because CMAKE_SYSTEM_PROCESSOR is
# the host's under -m32, Visual Studio's -A and CMAKE_OSX_ARCHITECTURES.
function(limber_instruction_sets result)
  list(LENGTH CMAKE_OSX_ARCHITECTURES architecture_count)
  if(APPLE AND architecture_count GREATER 1)
    message(FATAL_ERROR "limber builds for one architecture at a time. Build each, and join the libraries with lipo.")
  endif()
  include(CheckSymbolExists)
  set(CMAKE_REQUIRED_INCLUDES ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  set(CMAKE_REQUIRED_QUIET ON)
  set(sets_X86 SCALAR SSE2 AVX2 AVX512)
  set(sets_ARM SCALAR NEON)
  set(sets_WASM WASM)
  foreach(cpu X86 ARM WASM)
    check_symbol_exists(LMB_CPU_${cpu} base/cpu.h LIMBER_CPU_${cpu})
    if(LIMBER_CPU_${cpu})
      set(${result} ${sets_${cpu}} PARENT_SCOPE)
      return()
    endif()
  endforeach()
  set(${result} SCALAR PARENT_SCOPE)
endfunction()

# Compiles the sources once per instruction set and adds them to the target.
function(limber_add_kernels target)
  limber_instruction_sets(sets)
  set(flag_AVX2 $<IF:$<C_COMPILER_ID:MSVC>,/arch:AVX2,-mavx2>)
  set(flag_AVX512 $<IF:$<C_COMPILER_ID:MSVC>,/arch:AVX512,-mavx512f>)
  foreach(set IN LISTS sets)
    string(TOLOWER ${target}-${set} objects)
    add_library(${objects} OBJECT ${ARGN})
    limber_library_settings(${objects})
    target_compile_definitions(${objects} PRIVATE LMB_WIDE_${set})
    target_compile_options(${objects} PRIVATE ${flag_${set}})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
    # Reading this header takes longer than compiling most kernels.
    if(set MATCHES "^AVX" AND PROJECT_IS_TOP_LEVEL AND NOT target MATCHES "^test-")
      target_precompile_headers(${objects} PRIVATE <immintrin.h>)
    endif()
    # clang-tidy checks a file once for each command that compiles it. The wide layer's test keeps them all, which
    # covers each instruction set's header.
    if(NOT set STREQUAL "SCALAR" AND NOT target MATCHES "^test-")
      set_target_properties(${objects} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
  endforeach()
endfunction()
