/* The skinning kernels with AVX2's instructions but four lanes. Where a CPU runs eight lanes as two halves, they gain
 * nothing, and cost twice the spreading and padding in every batch. */
#include "deform/skinner.h"

#ifdef LMB_WIDE_AVX2
#undef LMB_WIDE_AVX2
#define LMB_WIDE_SSE2
#define LMB_SKIN_KERNELS lmb_skin_kernels_narrow_avx2
#include "deform/skin_kernels.c" /* NOLINT(bugprone-suspicious-include): compiled again, on purpose. */
#endif
