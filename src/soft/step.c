/* One step of the world, and how it is shared among threads. */
#include "base/check.h"
#include "soft/abreast/ranks.h"
#include "soft/island/islands.h"
#include "soft/offload/offload.h"
#include "soft/tear/tear.h"

#define LONGEST_STEP 0.1f
/* Dividing a correction by a shorter one would turn its rounding into speed. */
#define SHORTEST_STEP 1e-6f

/* Whole islands go to threads where there are enough of them. One that would hold the rest up is split instead. */
static bool is_shared(const lmb_world *world, const lmb_island *island) {
    uint64_t count = island->particle_count;
    return count >= LMB_FEWEST_PARTICLES_TO_SHARE &&
           count * lmb_context_thread_count(world->settings.context) > world->islands->particle_count;
}

static void step_whole_islands(void *data, uint32_t first, uint32_t end) {
    const lmb_world *world = data;
    for (const lmb_island *island = world->islands->list + first; first < end; first++, island++)
        if (!is_shared(world, island)) lmb_island_step(world, island, NULL);
}

static void step_shared_islands(lmb_team *team, void *data) {
    const lmb_world *world = data;
    for (uint32_t i = 0; i < world->islands->count; i++)
        if (is_shared(world, &world->islands->list[i])) lmb_island_step(world, &world->islands->list[i], team);
}

static void step_islands(lmb_world *world, float seconds) {
    lmb_islands_form(world, seconds);
    lmb_offload_islands(world);
    lmb_ranks_step(world);
    bool any_shared = false;
    for (uint32_t i = 0; i < world->islands->count; i++) any_shared |= is_shared(world, &world->islands->list[i]);
    if (any_shared) lmb_team_run(world->settings.context, step_shared_islands, world);
    lmb_parallel_for(world->settings.context, world->islands->count, 1, step_whole_islands, world);
}

bool lmb_world_step(lmb_world *world, float seconds, lmb_error *error) {
    if (!lmb_check_range("seconds", seconds, 0, LONGEST_STEP, error)) return false;
    if (seconds < SHORTEST_STEP) return true;
    world->time += seconds;
    lmb_offload_catch_up(world);
    lmb_colliders_begin_step(world, seconds);
    if (world->islands) step_islands(world, seconds);
    lmb_colliders_end_step(world, seconds);
    lmb_world_tear(world);
    return true;
}
