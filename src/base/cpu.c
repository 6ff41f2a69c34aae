#include "base/cpu.h"

#ifdef LMB_CPU_X86
#ifdef _MSC_VER
#include <intrin.h>

/* The CPU must have the instructions, and the system must save their registers when it switches threads. */
static bool has_leaf7_feature(int ebx_bit, unsigned long long saved_state) {
    int registers[4];
    __cpuid(registers, 0);
    if (registers[0] < 7) return false;
    __cpuid(registers, 1);
    if (!(registers[2] >> 27 & 1) || (_xgetbv(0) & saved_state) != saved_state) return false;
    __cpuidex(registers, 7, 0);
    return registers[1] >> ebx_bit & 1;
}
static bool has_avx2(void) { return has_leaf7_feature(5, 0x06); }
static bool has_avx512(void) { return has_leaf7_feature(16, 0xE6); }
#else
static bool has_avx2(void) {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2");
}
static bool has_avx512(void) { return has_avx2() && __builtin_cpu_supports("avx512f"); }
#endif
#endif

bool lmb_simd_available(lmb_simd simd) {
#if defined(LMB_CPU_X86)
    if (simd == LMB_SIMD_AVX512) return has_avx512();
    if (simd == LMB_SIMD_AVX2) return has_avx2();
    if (simd == LMB_SIMD_SSE2) return true;
#elif defined(LMB_CPU_ARM)
    if (simd == LMB_SIMD_NEON) return true;
#elif defined(LMB_CPU_WASM)
    if (simd != LMB_SIMD_BEST) return simd == LMB_SIMD_WASM;
#endif
    return simd == LMB_SIMD_BEST || simd == LMB_SIMD_SCALAR;
}

const char *lmb_simd_name(lmb_simd simd) {
    static const char *const names[] = {"best", "scalar", "sse2", "avx2", "avx512", "neon", "wasm"};
    return (size_t)simd < sizeof names / sizeof *names ? names[simd] : NULL;
}
