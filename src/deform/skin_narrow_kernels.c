/* The skinning kernels with AVX2's instructions but four lanes. Where a CPU runs eight lanes as two halves, they gain
 * nothing, and cost twice the spreading and padding in every batch. */
#ifdef LMB_WIDE_AVX2
#undef LMB_WIDE_AVX2
#define LMB_WIDE_SSE2
#include "base/wide.h"
#undef LMB_PER_SIMD
#define LMB_PER_SIMD(name) name##_narrow_avx2
#include "deform/dual_kernels.c" /* NOLINT(bugprone-suspicious-include): compiled again, on purpose. */
#include "deform/skin_kernels.c" /* NOLINT(bugprone-suspicious-include) */
#else
#include "deform/skinner.h"
#endif
