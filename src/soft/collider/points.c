/* Probes share particles, so each disturbs those solved before it. A contact therefore works from an anchor, where it
 * last left its point. Friction holds the point there, or the disturbances would add up to a creep; and the way from
 * there is swept, so that nothing is too fast or too thin. */
#include "soft/collider/points.h"

#include "base/check.h"

/* Of its size: a body that begins no further than this through a mesh is drawn back. */
#define DEEPEST_ARRIVAL 0.25f
/* Of the gap: what a second triangle in the same plane may seem to leave unsolved. */
#define SETTLED 0.99f
/* Of the size. */
#define SEAM_GAP 5e-5f

enum { MOST_ADVANCES = 8, MOST_SLIDES = 4 };

static float point_mobility(const lmb_body *body, const lmb_embedding *point) {
    float mobility = 0, free_weight = 0;
    for (int c = 0; c < 4; c++) {
        float inverse_mass = body->positions[point->particles[c]].w;
        mobility += point->weights[c] * point->weights[c] * inverse_mass;
        free_weight += inverse_mass > 0 ? point->weights[c] : 0;
    }
    /* One that is all but pinned would lever its free corners across the room. */
    return free_weight > 0.1f ? mobility : 0;
}

static const lmb_embedding *probes_of(const lmb_body *body) {
    return body->shape->probe_count ? body->shape->probes : NULL;
}

static float margin_of(const lmb_body *body, uint32_t point) {
    const lmb_rest_shape *shape = body->shape;
    return body->material.collision_margin + (shape->radii && !shape->probe_count ? shape->radii[point] : 0);
}

static float distance_to(const lmb_near *near, lmb_vec3 start, float reach) {
    const lmb_solid *solid = near->solid;
    if (solid->facets)
        return lmb_facets_may_be_near(&near->view, lmb_solid_inwards(solid, start), reach) ? 0 : INFINITY;
    float distance;
    lmb_solid_normal(solid, start, &distance);
    return distance;
}

/* A probe that is behind just one triangle, seen from the body's middle, belongs in front of it. */
static void draw_back(const lmb_body *body, const lmb_near *near, lmb_point_contact *contact) {
    const lmb_facet_view *view = &near->view;
    lmb_vec3 at = lmb_solid_inwards(near->solid, contact->start);
    lmb_facet_hit hit = lmb_facets_cast(view, NULL, view->home, at, 0);
    if (!hit.facet || lmb_v3_dot(hit.normal, hit.facet->normal) < 0 ||
        -hit.to_height > DEEPEST_ARRIVAL * body->shape->size)
        return;
    if (fabsf(lmb_facets_cast(view, NULL, at, view->home, 0).from_height + hit.to_height) > view->thinnest) return;
    contact->anchor = lmb_v3_scale(lmb_solid_outwards(near->solid, hit.normal), view->thinnest - hit.to_height);
}

/* Adds contacts with the few colliders nearest the point. */
static void find_contacts(lmb_body *body, uint32_t point, float reach) {
    lmb_meeting *meeting = body->meeting;
    lmb_embedding embedding = lmb_point_of(probes_of(body), point);
    lmb_vec3 at = lmb_embedded(&embedding, body->positions);
    lmb_vec3 stray = probes_of(body) ? body->strays[point] : lmb_v3(0, 0, 0);
    reach += lmb_v3_length(stray);
    lmb_point_contact *own = meeting->points + meeting->point_count;
    float distances[LMB_CONTACTS_PER_PROBE];
    uint32_t count = 0, most = meeting->room.points - meeting->point_count;
    if (most > LMB_CONTACTS_PER_PROBE) most = LMB_CONTACTS_PER_PROBE;
    for (uint32_t n = 0; n < body->near_count && most; n++) {
        const lmb_near *near = &meeting->near[n];
        if (near->rows) continue;
        lmb_vec3 start = lmb_v3_sub(at, near->center);
        float travel = near->speed * body->step_seconds, distance = distance_to(near, start, reach + travel) - travel;
        if (distance >= reach) continue;
        uint32_t slot = count;
        if (count == most) {
            slot = 0;
            for (uint32_t i = 1; i < count; i++) slot = distances[i] > distances[slot] ? i : slot;
            if (distance >= distances[slot]) continue;
        }
        float mobility = point_mobility(body, &embedding);
        if (mobility == 0) break;
        own[slot] =
            (lmb_point_contact){.point = point, .near = n, .start = start, .anchor = stray, .mass = 1 / mobility};
        distances[slot] = distance;
        count += slot == count;
    }
    meeting->point_count += count;
    if (probes_of(body)) body->strays[point] = lmb_v3(0, 0, 0);
}

void lmb_points_start(lmb_body *body, float reach, bool arriving) {
    lmb_meeting *meeting = body->meeting;
    uint32_t count = 0;
    bool draws_back = false, sifts = probes_of(body);
    for (const lmb_near *near = meeting->near; near < meeting->near + body->near_count; near++) {
        if (!near->rows)
            count = probes_of(body) ? body->shape->probe_count : body->shape->view.particles.particle_count;
        draws_back |= probes_of(body) && near->solid->facets && (arriving || near->solid->jumped);
        sifts &= !near->solid->facets;
    }
    if (draws_back) reach += DEEPEST_ARRIVAL * body->shape->size;
    meeting->point_count = 0;
    const lmb_probe_kernels *kernels = LMB_PICK_SIMD(lmb_probe_kernels, body->simd);
    for (uint32_t first = 0; first < count; first += LMB_GROUP) {
        uint32_t left = sifts ? kernels->within_reach(body, first, reach) : (1u << LMB_GROUP) - 1;
        for (uint32_t p = first; left && p < count; p++, left >>= 1)
            if (left & 1) find_contacts(body, p, reach);
    }
    for (uint32_t c = 0; c < meeting->point_count && meeting->room.patches; c++) {
        lmb_point_contact *contact = &meeting->points[c];
        const lmb_near *near = &meeting->near[contact->near];
        if (!near->solid->facets) continue;
        if (draws_back) draw_back(body, near, contact);
        contact->debt = lmb_v3_length(contact->anchor);
        meeting->patches[c].box = lmb_bounds_empty();
    }
}

/* What a contact wants of its point, in the collider's frame. */
typedef struct demand {
    lmb_vec3 move, normal;
    lmb_vec3 point; /* Where it touches. */
    float push;     /* Along the normal. 0 if it wants nothing. */
} demand;

/* Nothing of a convex solid is in front of a tangent plane, so a point may safely advance to that. Returns how deep the
 * end of the way is behind the plane where it stops. */
static float sweep(const lmb_solid *solid, lmb_vec3 from, lmb_vec3 way, float margin, demand *wanted) {
    float done = 0, depth = 0;
    for (int i = 0; i < MOST_ADVANCES; i++) {
        float gap;
        wanted->point = lmb_v3_add_scaled(from, way, done);
        wanted->normal = lmb_solid_normal(solid, wanted->point, &gap);
        gap -= margin;
        float closing = -lmb_v3_dot(way, wanted->normal);
        depth = closing * (1 - done) - gap;
        if (depth <= 0 || closing <= 0 || gap < lmb_solid_thinnest(solid) / 64) break;
        done += gap / closing;
    }
    return depth;
}

static inline demand meet_convex(const lmb_body *body, const lmb_near *near, lmb_point_contact *contact,
                                 lmb_vec3 shift) {
    const lmb_solid *solid = near->solid;
    lmb_vec3 moved = lmb_v3_sub(shift, contact->anchor);
    float margin = margin_of(body, contact->point), depth;
    demand wanted = {.point = lmb_v3_add(contact->start, shift)};
    bool is_sharp = !solid->is_plane && solid->rounding == 0;
    /* Or a point on the seam between two boxes would be pushed into it from both sides. */
    if (is_sharp) margin = lmb_max(margin, SEAM_GAP * body->shape->size);
    if (solid->is_plane || (!is_sharp && lmb_v3_length(moved) < lmb_solid_thinnest(solid) / 2)) {
        wanted.normal = lmb_solid_normal(solid, wanted.point, &depth);
        depth = margin - depth;
    } else {
        depth = sweep(solid, lmb_v3_add(contact->start, contact->anchor), moved, margin, &wanted);
    }
    contact->anchor = shift;
    if (depth <= 0) return wanted;
    wanted.move = lmb_contact_correction(near, moved, wanted.normal, depth, &wanted.push);
    contact->anchor = lmb_v3_add(shift, wanted.move);
    return wanted;
}

/* The anchor slides along each triangle that it meets, and stays where it has got to if it is wedged. Moves are kept
 * apart from the place that they start from, which is far coarser. */
static demand meet_mesh(const lmb_body *body, const lmb_near *near, lmb_point_contact *contact, lmb_vec3 shift) {
    const lmb_solid *solid = near->solid;
    lmb_facet_patch *patch = body->meeting->patches + (contact - body->meeting->points);
    lmb_vec3 base = lmb_solid_inwards(solid, lmb_v3_add(contact->start, contact->anchor));
    lmb_vec3 way = lmb_solid_inwards(solid, lmb_v3_sub(shift, contact->anchor)), from = {0, 0, 0}, to = way;
    lmb_vec3 pushed = {0, 0, 0};
    float gap = lmb_max(margin_of(body, contact->point), near->view.thinnest);
    float excused = contact->debt;
    for (int slide = 0; slide <= MOST_SLIDES; slide++) {
        lmb_facet_hit hit = lmb_facets_cast(&near->view, patch, lmb_v3_add(base, from), lmb_v3_add(base, to),
                                            slide ? SETTLED * gap : gap);
        if (!hit.facet) break;
        float depth = gap - hit.to_height, clear = lmb_max(hit.from_height - gap, 0);
        from = lmb_v3_add_scaled(from, lmb_v3_sub(to, from), clear / (clear + depth));
        lmb_vec3 slip = lmb_v3_sub(to, from);
        slip = lmb_v3_add_scaled(slip, hit.normal, -lmb_v3_dot(slip, hit.normal));
        if (!slide) {
            excused += lmb_max(gap - hit.from_height, 0);
            excused -= lmb_near_escape(near, excused);
        }
        float grip = near->friction * lmb_max(depth - lmb_max(excused, 0), 0), slipped = lmb_v3_length(slip);
        to = lmb_v3_add_scaled(lmb_v3_add_scaled(to, hit.normal, depth), slip, slipped > grip ? -grip / slipped : -1);
        if (slide == MOST_SLIDES) to = from;
        pushed = lmb_v3_add_scaled(pushed, hit.normal, depth);
    }
    demand wanted = {lmb_solid_outwards(solid, lmb_v3_sub(to, way)), lmb_solid_outwards(solid, lmb_v3_unit(pushed)),
                     lmb_solid_outwards(solid, lmb_v3_add(base, from)), 0};
    contact->anchor = lmb_v3_add(shift, wanted.move);
    wanted.push = lmb_max(lmb_v3_dot(wanted.move, wanted.normal), 0);
    contact->debt = lmb_clamp(excused, 0, wanted.push);
    wanted.move = lmb_v3_add_scaled(wanted.move, wanted.normal, -contact->debt);
    wanted.push -= contact->debt;
    return wanted;
}

static void solve_point(lmb_body *body, lmb_point_contact *contact, const lmb_embedding *point, lmb_vec3 shift) {
    lmb_near *near = &body->meeting->near[contact->near];
    shift = lmb_near_sees(near, contact->start, shift);
    demand wanted =
        near->solid->facets ? meet_mesh(body, near, contact, shift) : meet_convex(body, near, contact, shift);
    if (wanted.push == 0) return;
    if (near->inverse_mass > 0) {
        wanted.move =
            lmb_v3_scale(lmb_near_yield(near, wanted.point, wanted.move, 1 / contact->mass, body->substep_seconds),
                         1 / contact->mass);
        wanted.push = lmb_v3_dot(wanted.move, lmb_near_turned(near, wanted.normal));
    } else {
        wanted.move = lmb_near_turned(near, wanted.move);
    }
    lmb_shove_point(body, point, wanted.move, contact->mass);
    contact->effect = (lmb_effect){lmb_v3_add(contact->effect.moved, wanted.move), wanted.normal,
                                   contact->effect.pushed + wanted.push};
}

/* What `solve_point` does with a probe and a plane that stands still, and no more. */
static inline void meet_still_plane(lmb_body *body, const lmb_near *near, lmb_point_contact *contact,
                                    const lmb_embedding *probe) {
    lmb_vec3 shift = lmb_embedded(probe, body->shifts), normal = near->solid->axes[1];
    float depth = body->material.collision_margin - lmb_v3_dot(lmb_v3_add(contact->start, shift), normal), push;
    if (depth <= 0) {
        contact->anchor = shift;
        return;
    }
    lmb_vec3 move = lmb_contact_correction(near, lmb_v3_sub(shift, contact->anchor), normal, depth, &push);
    contact->anchor = lmb_v3_add(shift, move);
    if (push == 0) return;
    lmb_shove_point(body, probe, move, contact->mass);
    contact->effect = (lmb_effect){lmb_v3_add(contact->effect.moved, move), normal, contact->effect.pushed + push};
}

void lmb_points_solve(lmb_body *body) {
    const lmb_meeting *meeting = body->meeting;
    const lmb_embedding *probes = probes_of(body);
    for (lmb_point_contact *contact = meeting->points, *end = contact + meeting->point_count; contact < end;
         contact++) {
        const lmb_near *near = &meeting->near[contact->near];
        if (probes && near->solid->is_plane && !near->moves) {
            meet_still_plane(body, near, contact, &probes[contact->point]);
        } else {
            lmb_embedding point = lmb_point_of(probes, contact->point);
            solve_point(body, contact, &point, lmb_embedded(&point, body->shifts));
        }
    }
}

static void keep_stray(lmb_body *body, const lmb_point_contact *contact) {
    const lmb_near *near = &body->meeting->near[contact->near];
    lmb_vec3 shift =
        lmb_near_sees(near, contact->start, lmb_embedded(&body->shape->probes[contact->point], body->shifts));
    body->strays[contact->point] = lmb_near_turned(near, lmb_v3_sub(contact->anchor, shift));
}

void lmb_points_finish(lmb_body *body) {
    lmb_meeting *meeting = body->meeting;
    const lmb_point_contact *end = meeting->points + meeting->point_count;
    for (const lmb_point_contact *contact = meeting->points; contact < end; contact++) {
        lmb_near *near = &meeting->near[contact->near];
        /* A mesh has no inside to tell a probe that it has been nudged through. */
        if (probes_of(body) && (contact->effect.pushed > 0 || near->solid->facets)) keep_stray(body, contact);
        if (contact->effect.pushed <= 0) continue;
        lmb_embedding point = lmb_point_of(probes_of(body), contact->point);
        lmb_vec3 at = lmb_v3_add(lmb_embedded(&point, body->positions), lmb_embedded(&point, body->shifts));
        lmb_near_record(body, near, at, &contact->effect, contact->mass / body->substep_seconds);
        /* Damping leans on what grips the body, which one with a mass would not feel. */
        for (int c = 0; c < 4 && near->inverse_mass == 0; c++)
            body->grip[point.particles[c]] += lmb_max(point.weights[c], 0) * contact->effect.pushed * contact->mass;
    }
}
