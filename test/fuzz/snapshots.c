/* An input is one byte that picks a stage, and a snapshot whose checksum is put right. */
#include "snapshots/props.h"
#include "targets.h"

#include <stdlib.h>
#include <string.h>

/* Each stage keeps one actor of the troupe, which makes inputs short and steps quick. */
static const char *const SOLOISTS[] = {"jelly", "flag", "balloon", "poke", "fluid", "rig", "dancer", "walker", "pond"};

enum { STAGES = sizeof SOLOISTS / sizeof *SOLOISTS };

static props all;
static snapshot troupe, starts[STAGES];
static lmb_stage *stages[STAGES];

static void make_stage(int index) {
    lmb_stage_destroy(stages[index]);
    lmb_stage *stage = stages[index] = new_troupe(&all, NULL);
    restore(stage, troupe);
    for (int other = 0; other < STAGES; other++)
        if (other != index) lmb_stage_remove(stage, find_actor(stage, SOLOISTS[other]));
    run(stage, 1);
}

static void set_up(void) {
    if (troupe.bytes) return;
    all = props_make();
    lmb_stage *stage = new_troupe(&all, NULL);
    play_troupe(stage, 0, 100);
    troupe = save(stage);
    lmb_stage_destroy(stage);
    for (int i = 0; i < STAGES; i++) {
        make_stage(i);
        starts[i] = save(stages[i]);
    }
}

void seed_snapshot(seed_taker *take) {
    set_up();
    for (int i = 0; i < STAGES; i++) {
        uint8_t *bytes = malloc(starts[i].size + 1);
        expect(bytes);
        bytes[0] = (uint8_t)i;
        memcpy(bytes + 1, starts[i].bytes, starts[i].size);
        take((input){bytes, starts[i].size + 1});
        free(bytes);
    }
}

static void expect_still_at(const lmb_stage *stage, snapshot start) {
    snapshot now = save(stage);
    expect_that(now.size == start.size && memcmp(now.bytes, start.bytes, now.size) == 0, "a refusal changed the stage");
    free(now.bytes);
}

bool read_snapshot(const lmb_context *context, input given, lmb_error *failure) {
    (void)context;
    set_up();
    if (given.size < 1 + HEADER_SIZE) return lmb_stage_restore(stages[0], given.bytes, given.size, failure);
    int index = given.bytes[0] % STAGES;
    size_t size = (given.size - 1) / 4 * 4;
    uint8_t *bytes = malloc(size);
    expect(bytes);
    mend_checksum(memcpy(bytes, given.bytes + 1, size), size);
    bool restored = lmb_stage_restore(stages[index], bytes, size, failure);
    free(bytes);
    if (!restored) {
        expect_still_at(stages[index], starts[index]);
        return false;
    }
    bool played = lmb_stage_update(stages[index], STEP, failure);
    if (played) hash_shown(stages[index]);
    /* Damage to an id may have parted an actor from its body, which no snapshot mends. */
    if (!lmb_stage_restore(stages[index], starts[index].bytes, starts[index].size, NULL)) make_stage(index);
    return played;
}
