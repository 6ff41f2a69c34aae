#include "soft/contacts.h"

#include "base/check.h"
#include "soft/collider/points.h"
#include "soft/kernels.h"

#include <string.h>

/* Of a collider's half thickness: the furthest that a particle may go in a substep without being swept. */
#define SAFE_MOVE 0.5f
/* What a collider strikes can leave at this many times its speed. */
#define REBOUND 1.5f

enum { COLLISION_GRAIN = 32 };

/* Particles meet the first few plain, thick colliders sixteen at a time. */
static void hand_out_rows(lmb_body *body, float reach) {
    lmb_meeting *meeting = body->meeting;
    for (uint32_t n = 0, used = 0; n < body->near_count && used < meeting->room.row_sets; n++) {
        lmb_near *near = &meeting->near[n];
        float move = (reach + near->speed * body->step_seconds) / (float)body->substeps;
        if (near->solid->facets || near->inverse_mass > 0 || !lmb_v3_is_zero(near->spin) ||
            (!near->solid->is_plane && move > SAFE_MOVE * lmb_solid_thinnest(near->solid)))
            continue;
        near->rows = meeting->rows + (size_t)used++ * meeting->room.groups;
        memset(near->rows, 0, body->shape->group_count * sizeof *near->rows);
    }
}

/* Returns how far a point could go. */
static float look_for_colliders(lmb_body *body, float speed) {
    float reach = lmb_body_reach(body, speed, body->step_seconds);
    /* Testing particles is cheap, so they are given far more room than probes. */
    lmb_find_near(body, body->bounds, body->shape->probe_count ? reach : 2 * reach + body->shape->size / 10);
    return reach;
}

void lmb_contacts_start(lmb_body *body) {
    bool arriving = !body->near_count;
    float reach = look_for_colliders(body, body->top_speed), fastest = 0;
    for (uint32_t n = 0; n < body->near_count; n++) fastest = lmb_max(fastest, body->meeting->near[n].speed);
    if (REBOUND * fastest > body->top_speed) reach = look_for_colliders(body, REBOUND * fastest);
    hand_out_rows(body, reach);
    lmb_points_start(body, reach, arriving);
    lmb_faces_start(body, reach);
}

void lmb_contacts_solve(lmb_body *body, lmb_team *team) {
    if (!body->near_count) return;
    lmb_near *first = body->meeting->near, *end = first + body->near_count;
    for (lmb_near *near = first; near < end; near++)
        if (near->moves) lmb_near_advance(near, body->substep_seconds);
    lmb_faces_solve(body);
    for (const lmb_near *near = first; near < end; near++)
        if (near->rows)
            lmb_team_for(team, body->shape->group_count, COLLISION_GRAIN, body->motion->collide,
                         &(lmb_collision_job){body, near});
    lmb_points_solve(body);
}

static void record_rows(lmb_body *body, lmb_near *near) {
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        const lmb_push_row *row = &near->rows[i / LMB_GROUP];
        const float *move = row->moves + i % LMB_GROUP;
        if (row->pushed[i % LMB_GROUP] == 0) continue;
        lmb_vec3 at = lmb_v3_add(lmb_xyz(body->positions[i]), lmb_xyz(body->shifts[i]));
        float distance, mass = 1 / body->shifts[i].w;
        lmb_effect effect = {{move[0], move[LMB_GROUP], move[2 * (size_t)LMB_GROUP]},
                             lmb_near_normal(near, at, 0, &distance),
                             row->pushed[i % LMB_GROUP]};
        lmb_near_record(body, near, at, &effect, mass / body->substep_seconds);
        body->grip[i] += effect.pushed * mass;
    }
}

void lmb_contacts_finish(lmb_body *body) {
    lmb_points_finish(body);
    lmb_faces_finish(body);
    for (uint32_t n = 0; n < body->near_count; n++)
        if (body->meeting->near[n].rows) record_rows(body, &body->meeting->near[n]);
}

void lmb_lift_out_of_planes(lmb_body *body, const lmb_slots *solids) {
    for (uint32_t s = 0; s < solids->count && !body->pin_count; s++) {
        const lmb_solid *solid = lmb_slots_at(solids, s);
        if (!solid || !solid->is_plane || !lmb_filters_meet(body->filter, solid->desc.filter)) continue;
        lmb_vec3 center = lmb_solid_center(solid, body->origin), up = solid->axes[1];
        float depth = 0;
        for (uint32_t p = 0; p < body->shape->probe_count; p++)
            depth = lmb_max(depth,
                            lmb_v3_dot(lmb_v3_sub(center, lmb_embedded(&body->shape->probes[p], body->positions)), up));
        for (uint32_t i = 0; i < body->shape->view.particles.particle_count && !body->shape->probe_count; i++)
            depth = lmb_max(depth, lmb_v3_dot(lmb_v3_sub(center, lmb_xyz(body->positions[i])), up));
        for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++)
            body->positions[i] =
                lmb_with_w(lmb_v3_add_scaled(lmb_xyz(body->positions[i]), up, depth), body->positions[i].w);
    }
    lmb_body_measure(body);
}
