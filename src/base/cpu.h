/* Run-time choice among a kernel file's builds.
 *
 * A file named *_kernels.c is compiled once per instruction set and exports one table of functions, named
 * `LMB_PER_SIMD(name)`. Its header says `LMB_DECLARE_PER_SIMD(type, name)`, and a user picks a table once, when it is
 * created, with `LMB_PICK_SIMD(name, lmb_context_simd(context))`. */
#ifndef LMB_BASE_CPU_H
#define LMB_BASE_CPU_H

#include <limber/base.h>

/* Data is laid out, coloured and summed in groups of this many whatever the lane width, so that the bits agree. */
#define LMB_GROUP 16

#if defined(__x86_64__) || defined(_M_X64)
#define LMB_CPU_X86 1
#define LMB_DECLARE_PER_SIMD(type, name) extern const type name##_scalar, name##_sse2, name##_avx2, name##_avx512
#define LMB_PICK_SIMD(name, simd)                                                                                      \
    ((simd) == LMB_SIMD_AVX512 ? &name##_avx512                                                                        \
     : (simd) == LMB_SIMD_AVX2 ? &name##_avx2                                                                          \
     : (simd) == LMB_SIMD_SSE2 ? &name##_sse2                                                                          \
                               : &name##_scalar)
#elif defined(__aarch64__) || defined(_M_ARM64)
#define LMB_CPU_ARM 1
#define LMB_DECLARE_PER_SIMD(type, name) extern const type name##_scalar, name##_neon
#define LMB_PICK_SIMD(name, simd) ((simd) == LMB_SIMD_NEON ? &name##_neon : &name##_scalar)
#elif defined(__wasm_simd128__)
/* An engine without SIMD128 refuses the whole module, so scalar kernels would only add to the download. */
#define LMB_CPU_WASM 1
#define LMB_DECLARE_PER_SIMD(type, name) extern const type name##_wasm
#define LMB_PICK_SIMD(name, simd) ((void)(simd), &name##_wasm)
#else
#define LMB_DECLARE_PER_SIMD(type, name) extern const type name##_scalar
#define LMB_PICK_SIMD(name, simd) ((void)(simd), &name##_scalar)
#endif

#endif
