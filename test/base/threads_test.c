/* Each test runs on the built-in pool at several sizes and on three kinds of host task system. Tasks write plain
 * memory, so the thread sanitizer sees any missing ordering. */
#include "base/atomic.h"
#include "base/parallel.h"
#include "support/expect.h"

#include <pthread.h>
#include <time.h>

enum { MOST_THREADS = 8, ITEMS = 1000, ROUNDS = 40 };

static const lmb_context *context;
static bool runs_side_by_side;

static void run_in_order(void *user, lmb_task *task, void *data, uint32_t count) {
    (void)user;
    for (uint32_t i = 0; i < count; i++) task(data, i);
}

static void run_in_reverse(void *user, lmb_task *task, void *data, uint32_t count) {
    (void)user;
    while (count--) task(data, count);
}

typedef struct host_thread {
    lmb_task *task;
    void *data;
    uint32_t index;
    pthread_t handle;
} host_thread;

static void *enter_host_thread(void *data) {
    host_thread *thread = data;
    thread->task(thread->data, thread->index);
    return NULL;
}

static void run_on_own_threads(void *user, lmb_task *task, void *data, uint32_t count) {
    (void)user;
    host_thread threads[MOST_THREADS];
    expect(count <= lmb_context_thread_count(context));
    for (uint32_t i = 0; i < count; i++) {
        threads[i] = (host_thread){.task = task, .data = data, .index = i};
        expect(pthread_create(&threads[i].handle, NULL, enter_host_thread, &threads[i]) == 0);
    }
    for (uint32_t i = 0; i < count; i++) pthread_join(threads[i].handle, NULL);
}

typedef struct tally {
    uint32_t count, grain, visits[ITEMS];
    lmb_atomic bad_ranges;
} tally;

static void visit(void *data, uint32_t first, uint32_t end) {
    tally *counts = data;
    if (first % counts->grain || first >= end) lmb_atomic_add(&counts->bad_ranges, 1);
    for (uint32_t i = first; i < end; i++) counts->visits[i]++;
}

static void expect_visited(tally *counts, uint32_t times) {
    assert_int_equal(lmb_atomic_load(&counts->bad_ranges), 0);
    for (uint32_t i = 0; i < ITEMS; i++) assert_int_equal(counts->visits[i], i < counts->count ? times : 0);
}

static void visit_as_team(lmb_team *team, void *data) {
    tally *counts = data;
    lmb_team_for(team, counts->count, counts->grain, visit, counts);
}

/* Visits everything twice. */
static void visit_both_ways(tally *counts) {
    lmb_parallel_for(context, counts->count, counts->grain, visit, counts);
    lmb_team_run(context, visit_as_team, counts);
}

TEST(a_loop_visits_each_item_once_in_ranges_that_start_on_the_grain) {
    static const uint32_t sizes[] = {0, 1, 2, 7, 16, 31, 32, 33, 499, ITEMS};
    for (int count = 0; count < 10; count++) {
        for (int grain = 1; grain < 10; grain++) {
            tally counts = {.count = sizes[count], .grain = sizes[grain]};
            visit_both_ways(&counts);
            expect_visited(&counts, 2);
        }
    }
}

static void add_length(void *total, uint32_t first, uint32_t end) { lmb_atomic_add(total, (int64_t)end - first); }

TEST(the_largest_loop_does_not_overflow) {
    static const uint32_t grains[] = {1, 1000, UINT32_MAX / 2, UINT32_MAX};
    for (int i = 0; i < 4; i++) {
        lmb_atomic total = {0};
        lmb_parallel_for(context, UINT32_MAX, grains[i], add_length, &total);
        assert_int_equal(lmb_atomic_load(&total), UINT32_MAX);
    }
}

typedef struct relay {
    uint32_t rows[2][ITEMS], round;
} relay;

static void pass_on(void *data, uint32_t first, uint32_t end) {
    relay *r = data;
    for (uint32_t i = first; i < end; i++) r->rows[(r->round + 1) % 2][i] = r->rows[r->round % 2][ITEMS - 1 - i] + 1;
}

static void lead_relay(lmb_team *team, void *data) {
    for (relay *r = data; r->round < 50 * ROUNDS; r->round++) lmb_team_for(team, ITEMS, 16, pass_on, r);
}

TEST(each_loop_of_a_team_sees_all_that_the_last_one_wrote) {
    relay r = {0};
    lmb_team_run(context, lead_relay, &r);
    for (int i = 0; i < ITEMS; i++) assert_int_equal(r.rows[0][i], 50 * ROUNDS);
}

static void visit_each_tally(void *data, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) visit_both_ways((tally *)data + i);
}

TEST(loops_and_teams_nest_in_a_loop) {
    tally counts[9];
    for (int i = 0; i < 9; i++) counts[i] = (tally){.count = ITEMS - i, .grain = 8};
    lmb_parallel_for(context, 9, 1, visit_each_tally, counts);
    for (int i = 0; i < 9; i++) expect_visited(&counts[i], 2);
}

static void *keep_visiting(void *counts) {
    for (int i = 0; i < ROUNDS; i++) visit_both_ways(counts);
    return NULL;
}

TEST(two_callers_share_a_context) {
    tally mine = {.count = ITEMS, .grain = 4}, theirs = {.count = 777, .grain = 16};
    pthread_t other;
    expect(pthread_create(&other, NULL, keep_visiting, &theirs) == 0);
    keep_visiting(&mine);
    pthread_join(other, NULL);
    expect_visited(&mine, 2 * ROUNDS);
    expect_visited(&theirs, 2 * ROUNDS);
}

static void nap(long milliseconds) { nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL); }

typedef struct meeting {
    lmb_atomic arrived, gave_up;
    uint32_t expected;
} meeting;

/* Returns promptly only if every item has a thread of its own. */
static void wait_for_the_rest(void *data, uint32_t first, uint32_t end) {
    (void)first, (void)end;
    meeting *m = data;
    lmb_atomic_add(&m->arrived, 1);
    for (int naps = 0; lmb_atomic_load(&m->arrived) < m->expected && !lmb_atomic_load(&m->gave_up); naps++) {
        if (naps == 30000) lmb_atomic_store(&m->gave_up, 1);
        nap(1);
    }
}

static void meet_as_team(lmb_team *team, void *data) {
    lmb_team_for(team, lmb_context_thread_count(context), 1, wait_for_the_rest, data);
}

TEST(every_thread_takes_work_even_after_a_rest) {
    uint32_t threads = lmb_context_thread_count(context);
    for (int as_team = 0; as_team < 2; as_team++) {
        nap(50);
        meeting m = {.expected = runs_side_by_side ? threads : 1};
        if (as_team)
            lmb_team_run(context, meet_as_team, &m);
        else
            lmb_parallel_for(context, threads, 1, wait_for_the_rest, &m);
        expect(lmb_atomic_load(&m.arrived) == threads && !lmb_atomic_load(&m.gave_up));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_visits_each_item_once_in_ranges_that_start_on_the_grain),
        cmocka_unit_test(the_largest_loop_does_not_overflow),
        cmocka_unit_test(each_loop_of_a_team_sees_all_that_the_last_one_wrote),
        cmocka_unit_test(loops_and_teams_nest_in_a_loop),
        cmocka_unit_test(two_callers_share_a_context),
        cmocka_unit_test(every_thread_takes_work_even_after_a_rest),
    };
    static const lmb_context_desc systems[] = {
        {.thread_count = 1},
        {.thread_count = 2},
        {.thread_count = MOST_THREADS},
        {.thread_count = 4, .tasks.run = run_in_order},
        {.thread_count = 4, .tasks.run = run_in_reverse},
        {.thread_count = 3, .tasks.run = run_on_own_threads},
    };
    int failures = 0;
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++) {
        lmb_context *made = lmb_context_create(&systems[i], NULL);
        if (!made) return 1;
        context = made;
        runs_side_by_side = !systems[i].tasks.run || systems[i].tasks.run == run_on_own_threads;
        print_message("task system %zu\n", i);
        failures += cmocka_run_group_tests(tests, NULL, NULL);
        lmb_context_destroy(made);
    }
    return failures;
}
