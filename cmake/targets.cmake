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

# Compiles the sources once per instruction set of the target CPU (see src/base/cpu.h) and adds them to the target.
function(limber_add_kernels target)
  set(sets SCALAR)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    list(APPEND sets SSE2 AVX2 AVX512)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
    list(APPEND sets NEON)
  endif()
  set(flag_AVX2 $<IF:$<C_COMPILER_ID:MSVC>,/arch:AVX2,-mavx2>)
  set(flag_AVX512 $<IF:$<C_COMPILER_ID:MSVC>,/arch:AVX512,-mavx512f>)
  foreach(set IN LISTS sets)
    string(TOLOWER ${target}-${set} objects)
    add_library(${objects} OBJECT ${ARGN})
    limber_library_settings(${objects})
    target_compile_definitions(${objects} PRIVATE LMB_WIDE_${set})
    target_compile_options(${objects} PRIVATE ${flag_${set}})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
    # clang-tidy checks a file once for each command that compiles it. The wide layer's test keeps them all, which
    # covers each instruction set's header.
    if(NOT set STREQUAL "SCALAR" AND NOT target MATCHES "^test-")
      set_target_properties(${objects} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
  endforeach()
endfunction()
