#include "soft/contacts.h"

#include "base/check.h"
#include "soft/kernels.h"

/* Constraints can whip a particle along faster than anything moved in the last step. */
#define SPEED_ALLOWANCE 1.5f
#define SPACING_ALLOWANCE 0.25f

enum { COLLISION_GRAIN = 32 };

static float mixed_friction(const lmb_body *body, const lmb_solid *solid) {
    return sqrtf(body->material.friction * lmb_or_default(solid->desc.friction, 0));
}

static void find_near_solids(lmb_body *body, const lmb_slots *solids, float reach) {
    lmb_vec3 center = lmb_bounds_center(body->bounds), half = lmb_v3_sub(body->bounds.max, center);
    body->near_count = 0;
    body->roughest = 0;
    for (uint32_t s = 0; s < solids->count; s++) {
        const lmb_solid *solid = lmb_slots_at(solids, s);
        if (!solid) continue;
        /* Nothing of a convex solid is in front of its tangent plane. */
        float distance;
        lmb_vec3 n = lmb_solid_normal(solid, lmb_v3_sub(center, lmb_solid_center(solid, body->origin)), &distance);
        if (distance - lmb_v3_dot(half, lmb_v3(fabsf(n.x), fabsf(n.y), fabsf(n.z))) >= reach) continue;
        body->near_solids[body->near_count++] = s;
        body->roughest = lmb_max(body->roughest, mixed_friction(body, solid));
    }
}

static float probe_mobility(const lmb_body *body, const lmb_embedding *probe) {
    float mobility = 0, free_weight = 0;
    for (int c = 0; c < 4; c++) {
        float inverse_mass = body->positions[probe->particles[c]].w;
        mobility += probe->weights[c] * probe->weights[c] * inverse_mass;
        free_weight += inverse_mass > 0 ? probe->weights[c] : 0;
    }
    /* One that is all but pinned would lever its free corners across the room. */
    return free_weight > 0.1f ? mobility : 0;
}

/* Adds contacts with the few solids nearest the probe. */
static void find_contacts(lmb_body *body, const lmb_slots *solids, uint32_t probe, float reach) {
    lmb_vec3 at = lmb_embedded(&body->shape->probes[probe], body->positions);
    lmb_contact *own = body->contacts + body->contact_count;
    float distances[LMB_CONTACTS_PER_PROBE];
    uint32_t count = 0;
    for (uint32_t n = 0; n < body->near_count; n++) {
        const lmb_solid *solid = lmb_slots_at(solids, body->near_solids[n]);
        lmb_vec3 start = lmb_v3_sub(at, lmb_solid_center(solid, body->origin));
        float distance;
        lmb_solid_normal(solid, start, &distance);
        if (distance >= reach) continue;
        uint32_t slot = count;
        if (count == LMB_CONTACTS_PER_PROBE) {
            slot = 0;
            for (uint32_t i = 1; i < count; i++) slot = distances[i] > distances[slot] ? i : slot;
            if (distance >= distances[slot]) continue;
        }
        float mobility = probe_mobility(body, &body->shape->probes[probe]);
        if (mobility == 0) break;
        own[slot] = (lmb_contact){probe,        body->near_solids[n],        start, body->strays[probe],
                                  1 / mobility, mixed_friction(body, solid), 0};
        distances[slot] = distance;
        count += slot == count;
    }
    body->contact_count += count;
    body->strays[probe] = lmb_v3(0, 0, 0);
}

void lmb_contacts_start(lmb_body *body, const lmb_slots *solids, lmb_vec3 gravity) {
    float speed = SPEED_ALLOWANCE * body->top_speed + lmb_v3_length(gravity) * body->step_seconds;
    float reach = speed * body->step_seconds + SPACING_ALLOWANCE * body->shape->spacing +
                  body->material.collision_margin + body->shape->largest_radius;
    /* Testing particles is cheap, so they are given far more room than probes. */
    find_near_solids(body, solids, body->shape->probe_count ? reach : 2 * reach + body->shape->size / 10);
    body->contact_count = 0;
    for (uint32_t p = 0; p < body->shape->probe_count && body->near_count; p++) find_contacts(body, solids, p, reach);
}

/* Probes share particles, so each disturbs those solved before it. Friction therefore holds a probe to an anchor, and
 * not just against its last move, which would let the disturbances add up to a creep. */
static void solve_contact(lmb_body *body, const lmb_solid *solid, lmb_contact *contact) {
    const lmb_embedding *probe = &body->shape->probes[contact->probe];
    lmb_vec3 shift = lmb_embedded(probe, body->shifts), moved = lmb_v3_sub(shift, contact->anchor);
    float distance;
    lmb_vec3 normal = lmb_solid_normal(solid, lmb_v3_add(contact->start, shift), &distance);
    float depth = body->material.collision_margin - distance;
    contact->anchor = shift;
    if (depth <= 0) return;
    float rise = lmb_v3_dot(moved, normal);
    float push = lmb_min(depth, lmb_max(LMB_ESCAPE_SPEED * body->substep_seconds - rise, 0));
    lmb_vec3 slip = lmb_v3_add_scaled(moved, normal, -rise);
    float grip = contact->friction * push, slipped = lmb_v3_dot(slip, slip);
    lmb_vec3 correction =
        lmb_v3_add_scaled(lmb_v3_scale(normal, push), slip, slipped > grip * grip ? -grip / sqrtf(slipped) : -1);
    contact->anchor = lmb_v3_add(shift, correction);
    contact->pushed += push;
    for (int c = 0; c < 4; c++) {
        lmb_vec4 *corner = &body->shifts[probe->particles[c]];
        *corner = lmb_with_w(
            lmb_v3_add_scaled(lmb_xyz(*corner), correction, probe->weights[c] * corner->w * contact->mass), corner->w);
    }
}

void lmb_contacts_solve(lmb_body *body, const lmb_slots *solids, lmb_team *team) {
    for (lmb_contact *contact = body->contacts; contact < body->contacts + body->contact_count; contact++)
        solve_contact(body, (const lmb_solid *)solids->items + contact->solid, contact);
    for (uint32_t n = 0; n < body->near_count && !body->shape->probe_count; n++) {
        const lmb_solid *solid = lmb_slots_at(solids, body->near_solids[n]);
        lmb_collision_job job = {body, solid, lmb_solid_center(solid, body->origin), mixed_friction(body, solid)};
        lmb_team_for(team, body->shape->group_count, COLLISION_GRAIN, body->motion->collide, &job);
    }
}

void lmb_contacts_finish(lmb_body *body) {
    for (const lmb_contact *contact = body->contacts; contact < body->contacts + body->contact_count; contact++) {
        if (contact->pushed == 0) continue;
        const lmb_embedding *probe = &body->shape->probes[contact->probe];
        body->strays[contact->probe] = lmb_v3_sub(contact->anchor, lmb_embedded(probe, body->shifts));
        for (int c = 0; c < 4; c++)
            body->grip[probe->particles[c]] += lmb_max(probe->weights[c], 0) * contact->pushed * contact->mass;
    }
}

void lmb_lift_out_of_planes(lmb_body *body, const lmb_slots *solids) {
    for (uint32_t s = 0; s < solids->count && !body->pin_count; s++) {
        const lmb_solid *solid = lmb_slots_at(solids, s);
        if (!solid || !solid->is_plane) continue;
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
