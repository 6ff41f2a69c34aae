/* An island's step: its bodies take each substep together. */
#include "soft/island/encounters.h"
#include "soft/island/look.h"
#include "soft/island/nearest.h"
#include "soft/island/phases.h"
#include "soft/island/turns.h"
#include "soft/thin/thin.h"

/* The fewest particles that are worth handing to another thread. */
enum { PARTICLE_GRAIN = 500 };

typedef struct job {
    const lmb_moment *now;
    lmb_phase *phase;
    bool splits; /* Large bodies are left to the whole team. */
} job;

static bool is_large(const lmb_body *body) {
    return body->shape->view.particles.particle_count >= LMB_FEWEST_PARTICLES_TO_SHARE;
}

/* Back and forth, so that in an island too large for the cache, each sweep starts with what is still there. */
static void run_range(void *data, uint32_t first, uint32_t end) {
    const job *work = data;
    for (uint32_t i = first; i < end; i++) {
        lmb_body *body = work->now->island->by_place[work->now->substep % 2 ? first + end - 1 - i : i];
        if (!work->splits || !is_large(body)) work->phase(work->now, body, NULL);
    }
}

static void run_phase(const lmb_moment *now, lmb_phase *phase, lmb_team *team) {
    const lmb_island *island = now->island;
    uint32_t grain = 1 + (uint32_t)((uint64_t)PARTICLE_GRAIN * island->count / island->particle_count);
    lmb_team_for(team, island->count, grain, run_range, &(job){now, phase, team != NULL});
    for (uint32_t b = 0; b < island->count && team; b++)
        if (is_large(island->bodies[b])) phase(now, island->bodies[b], team);
}

static void follow_if_looked_at(const lmb_moment *now, lmb_body *body, lmb_team *team) {
    (void)now, (void)team;
    if (body->member->looked_at) lmb_hull_follow(body);
}

static void fit_if_near(const lmb_moment *now, lmb_body *body, lmb_team *team) {
    (void)team;
    if (body->member->looked_at && (now->world->islands->overcrowded ||
                                    lmb_sees_any(body, lmb_v3_length(lmb_acting_gravity(&now->world->settings)))))
        lmb_hull_fit(body->member);
    body->member->looked_at = false;
}

static void look_if_due(const lmb_moment *now, lmb_body *body, lmb_team *team) {
    (void)team;
    if (body->member->next_look == now->substep)
        lmb_look_round(body, now->substep, lmb_v3_length(lmb_acting_gravity(&now->world->settings)));
}

static bool any_looks(const lmb_moment *now) {
    for (uint32_t b = 0; b < now->island->count; b++)
        if (now->island->bodies[b]->member->next_look == now->substep) return true;
    return false;
}

static void renew_encounters(const lmb_moment *now, lmb_team *team) {
    for (uint32_t b = 0; b < now->island->count; b++) {
        lmb_member *member = now->island->bodies[b]->member;
        if (member->next_look != now->substep) continue;
        lmb_encounters_close(now->island->bodies[b]);
        for (uint32_t n = 0; n < member->neighbor_count; n++) member->neighbors[n]->member->looked_at = true;
        member->looked_at = true;
    }
    run_phase(now, follow_if_looked_at, team);
    run_phase(now, fit_if_near, team);
    run_phase(now, look_if_due, team);
}

/* Phases that follow each other share a sweep, which fetches each body once. */

static void start_and_follow(const lmb_moment *now, lmb_body *body, lmb_team *team) {
    lmb_body_start(now, body, team);
    lmb_hull_follow(body);
    body->member->looked_at = true;
}

static void meet_colliders_and_advance(const lmb_moment *now, lmb_body *body, lmb_team *team) {
    lmb_body_meet_colliders(now, body, team);
    lmb_body_advance(now, body, team);
}

static void begin_substep(const lmb_moment *now, lmb_turns *turns, lmb_team *team) {
    if (now->substep == 0) {
        run_phase(now, fit_if_near, team);
        run_phase(now, look_if_due, team);
    } else if (any_looks(now)) {
        run_phase(now, lmb_body_meet_colliders, team);
        renew_encounters(now, team);
    } else {
        run_phase(now, meet_colliders_and_advance, team);
        return;
    }
    lmb_turns_plan(turns, now->world, now->island);
    run_phase(now, lmb_body_advance, team);
}

static void step_together(const lmb_world *world, const lmb_island *island, lmb_team *team) {
    lmb_moment now = {world, island, 0};
    lmb_turns turns = {0};
    run_phase(&now, start_and_follow, team);
    bool thin = lmb_thin_start(island->bodies, island->count);
    for (; now.substep < island->substeps; now.substep++) {
        begin_substep(&now, &turns, team);
        lmb_turns_take(&turns, team);
        if (thin) lmb_thin_solve(island->bodies, island->count, now.substep, team);
    }
    run_phase(&now, lmb_body_meet_colliders, team);
    if (thin) lmb_thin_finish(island->bodies, island->count);
    for (uint32_t b = 0; b < island->count; b++) lmb_encounters_close(island->bodies[b]);
    run_phase(&now, lmb_body_finish, team);
}

void lmb_island_step(const lmb_world *world, const lmb_island *island, lmb_team *team) {
    if (island->count > 1 || island->bodies[0]->member->neighbor_count)
        step_together(world, island, team);
    else
        lmb_body_step_alone(world, island->bodies[0], team);
    lmb_island_doze(world, island);
}
