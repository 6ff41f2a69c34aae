#include <limber/support.h>

#include "support/expect.h"
#include "support/watch.h"

static void expect_refused(lmb_context_desc desc, lmb_error_code code, const char *text) {
    lmb_error error;
    expect_error(lmb_context_create(&desc, &error), &error, code, text);
}

TEST(no_context_means_one_thread_and_the_documented_limits) {
    assert_int_equal(lmb_context_thread_count(NULL), 1);
    lmb_limits limits = lmb_context_limits(NULL),
               documented = {1u << 30, 1u << 31, 1000000, 4096, 16384, 4000000, 10000, 256};
    assert_memory_equal(&limits, &documented, sizeof limits);
    lmb_context_destroy(NULL);
}

TEST(a_limit_that_is_set_leaves_the_others_at_their_defaults) {
    lmb_context *context = lmb_context_create(&(lmb_context_desc){.limits = {.nodes = 7, .threads = 1}}, NULL);
    expect(context);
    lmb_limits limits = lmb_context_limits(context);
    expect(limits.nodes == 7 && limits.node_depth == 4096);
    assert_int_equal(lmb_context_thread_count(context), 1);
    lmb_context_destroy(context);
}

static void *never_allocate(void *user, size_t size) {
    (void)user, (void)size;
    return NULL;
}

TEST(a_bad_desc_is_refused_by_name) {
    expect_refused((lmb_context_desc){.allocator.allocate = never_allocate}, LMB_ERROR_ARGUMENT, "allocator");
    expect_refused((lmb_context_desc){.simd = (lmb_simd)-1}, LMB_ERROR_ARGUMENT, "simd is -1");
    expect_refused((lmb_context_desc){.thread_count = 257}, LMB_ERROR_LIMIT, "the limit is 256");
    expect_refused((lmb_context_desc){.thread_count = 3, .limits.threads = 2}, LMB_ERROR_LIMIT, "the limit is 2");
}

TEST(an_instruction_set_is_used_or_refused_and_the_default_is_the_widest) {
    lmb_simd widest = LMB_SIMD_BEST;
    for (lmb_simd simd = LMB_SIMD_SCALAR; lmb_simd_name(simd); simd++) {
        lmb_context_desc desc = {.simd = simd, .thread_count = 1};
        if (!lmb_simd_available(simd)) {
            expect_refused(desc, LMB_ERROR_UNSUPPORTED, lmb_simd_name(simd));
            continue;
        }
        lmb_context *context = lmb_context_create(&desc, NULL);
        expect(context && lmb_context_simd(context) == simd);
        lmb_context_destroy(context);
        widest = simd;
    }
    lmb_context *context = lmb_context_create(NULL, NULL);
    expect(context && lmb_context_thread_count(context) >= 1);
    expect(lmb_context_simd(context) == widest && lmb_context_simd(NULL) == widest);
    lmb_context_destroy(context);
}

static void *allocate_through(void *outer, size_t size) { return lmb_allocate(outer, 1, size, NULL); }

static void release_through(void *outer, void *block, size_t size) {
    (void)size;
    lmb_free(outer, block);
}

static bool make_pool(const lmb_context *outer, void *data, lmb_error *error) {
    (void)data;
    lmb_context_desc desc = {.allocator = {allocate_through, release_through, (void *)outer}, .thread_count = 3};
    lmb_context *context = lmb_context_create(&desc, error);
    lmb_context_destroy(context);
    return context != NULL;
}

TEST(a_context_that_runs_out_of_memory_leaks_nothing) { expect_survives_each_refusal(make_pool, NULL); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_context_means_one_thread_and_the_documented_limits),
        cmocka_unit_test(a_limit_that_is_set_leaves_the_others_at_their_defaults),
        cmocka_unit_test(a_bad_desc_is_refused_by_name),
        cmocka_unit_test(an_instruction_set_is_used_or_refused_and_the_default_is_the_widest),
        cmocka_unit_test(a_context_that_runs_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
