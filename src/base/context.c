#include "base/context.h"

#include <limber/support.h>

#include "base/pool.h"
#include "base/thread.h"

static lmb_limits with_default_limits(lmb_limits limits) {
    if (!limits.file_bytes) limits.file_bytes = UINT64_C(1) << 30;
    if (!limits.decoded_bytes) limits.decoded_bytes = UINT64_C(2) << 30;
    if (!limits.nodes) limits.nodes = 1000000;
    if (!limits.node_depth) limits.node_depth = 4096;
    if (!limits.image_side) limits.image_side = 16384;
    if (!limits.particles) limits.particles = 4000000;
    if (!limits.substeps) limits.substeps = 10000;
    if (!limits.threads) limits.threads = 256;
    return limits;
}

static lmb_simd best_simd(void) {
    static const lmb_simd widest_first[] = {LMB_SIMD_AVX512, LMB_SIMD_AVX2, LMB_SIMD_SSE2, LMB_SIMD_NEON,
                                            LMB_SIMD_WASM};
    for (size_t i = 0; i < sizeof widest_first / sizeof *widest_first; i++)
        if (lmb_simd_available(widest_first[i])) return widest_first[i];
    return LMB_SIMD_SCALAR;
}

static bool resolve(lmb_context_desc *desc, lmb_error *error) {
    if (!desc->allocator.allocate != !desc->allocator.release)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "allocator needs both allocate and release, or neither");
    if (!lmb_simd_name(desc->simd))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "simd is %d; expected an lmb_simd", (int)desc->simd);
    if (!lmb_simd_available(desc->simd))
        return LMB_FAIL(error, LMB_ERROR_UNSUPPORTED, "this machine cannot run %s; its best is %s",
                        lmb_simd_name(desc->simd), lmb_simd_name(best_simd()));
    if (desc->simd == LMB_SIMD_BEST) desc->simd = best_simd();
    desc->limits = with_default_limits(desc->limits);
    if (desc->thread_count > desc->limits.threads)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "thread_count is %u; the limit is %u", desc->thread_count,
                        desc->limits.threads);
    return true;
}

#if LMB_HAS_THREADS
static bool start_threads(lmb_context *context, lmb_error *error) {
    lmb_context_desc *desc = &context->desc;
    if (!desc->thread_count) {
        uint32_t cores = lmb_core_count();
        desc->thread_count = cores < desc->limits.threads ? cores : desc->limits.threads;
    }
    if (desc->tasks.run || desc->thread_count == 1) return true;
    context->pool = lmb_pool_create(context, desc->thread_count - 1, error);
    desc->tasks = (lmb_tasks){lmb_pool_run, context->pool};
    return context->pool != NULL;
}

static void stop_threads(lmb_context *context) { lmb_pool_destroy(context->pool); }
#else
static bool start_threads(lmb_context *context, lmb_error *error) {
    (void)error;
    context->desc.thread_count = 1;
    return true;
}

static void stop_threads(lmb_context *context) { (void)context; }
#endif

lmb_context *lmb_context_create(const lmb_context_desc *desc, lmb_error *error) {
    lmb_context resolved = {0};
    if (desc) resolved.desc = *desc;
    if (!resolve(&resolved.desc, error)) return NULL;
    lmb_context *context = lmb_allocate(&resolved, 1, sizeof *context, error);
    if (!context) return NULL;
    *context = resolved;
    if (start_threads(context, error)) return context;
    lmb_context_destroy(context);
    return NULL;
}

void lmb_context_destroy(lmb_context *context) {
    if (!context) return;
    stop_threads(context);
    lmb_context last_use = *context;
    lmb_free(&last_use, context);
}

uint32_t lmb_context_thread_count(const lmb_context *context) { return context ? context->desc.thread_count : 1; }

lmb_simd lmb_context_simd(const lmb_context *context) { return context ? context->desc.simd : best_simd(); }

lmb_limits lmb_context_limits(const lmb_context *context) {
    return context ? context->desc.limits : with_default_limits((lmb_limits){0});
}
