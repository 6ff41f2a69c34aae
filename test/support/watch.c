#include "support/watch.h"

#include "support/expect.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *counted_allocate(void *user, size_t size) {
    watch *watched = user;
    if (++watched->allocations == watched->refuse_at) return NULL;
    watched->live_bytes += size;
    if (watched->live_bytes > watched->peak_bytes) watched->peak_bytes = watched->live_bytes;
    return malloc(size);
}

static void counted_release(void *user, void *block, size_t size) {
    ((watch *)user)->live_bytes -= size;
    free(block);
}

static void collect_warning(void *user, const char *message) {
    watch *watched = user;
    size_t used = strlen(watched->warnings);
    snprintf(watched->warnings + used, sizeof watched->warnings - used, "%s\n", message);
    watched->warning_count++;
}

void watch_start(watch *watched, const lmb_context_desc *desc) {
    *watched = (watch){0};
    lmb_context_desc settings = desc ? *desc : (lmb_context_desc){0};
    if (!settings.thread_count) settings.thread_count = 1;
    settings.allocator = (lmb_allocator){counted_allocate, counted_release, watched};
    settings.warn = collect_warning;
    settings.warn_user = watched;
    lmb_error error;
    watched->context = lmb_context_create(&settings, &error);
    expect_ok(watched->context, &error);
}

void watch_finish(watch *watched) {
    lmb_context_destroy(watched->context);
    expect_that(watched->live_bytes == 0, "%zu bytes leaked", watched->live_bytes);
}

void expect_survives_each_refusal(bool (*attempt)(const lmb_context *context, void *data, lmb_error *error),
                                  void *data) {
    for (size_t nth = 1;; nth++) {
        watch watched;
        watch_start(&watched, NULL);
        watched.refuse_at = watched.allocations + nth;
        lmb_error error = {0};
        bool succeeded = attempt(watched.context, data, &error), refused = watched.allocations >= watched.refuse_at;
        watch_finish(&watched);
        if (!refused) {
            expect_ok(succeeded, &error);
            expect_that(nth > 1, "nothing was allocated");
            return;
        }
        expect_that(!succeeded && error.code == LMB_ERROR_MEMORY, "refusing allocation %zu gave \"%s\"", nth,
                    succeeded ? "success" : error.message);
    }
}

void expect_same_bits_everywhere(uint64_t (*run)(const lmb_context *context)) {
    static const uint32_t thread_counts[] = {1, 2, 8};
    uint64_t first = run(NULL);
    for (lmb_simd simd = LMB_SIMD_SCALAR; lmb_simd_name(simd); simd++) {
        for (int i = 0; i < 3 && lmb_simd_available(simd); i++) {
            lmb_error error;
            lmb_context *context =
                lmb_context_create(&(lmb_context_desc){.simd = simd, .thread_count = thread_counts[i]}, &error);
            expect_ok(context, &error);
            uint64_t hash = run(context);
            lmb_context_destroy(context);
            expect_that(hash == first, "%s with %u threads differs", lmb_simd_name(simd), thread_counts[i]);
        }
    }
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    if (!hash) hash = UINT64_C(0xCBF29CE484222325);
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001B3);
    return hash;
}
