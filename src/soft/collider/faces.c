/* A body's faces against colliders that are small enough to slip between its points. */
#include "base/check.h"
#include "soft/collider/meeting.h"

/* A touch with more of one corner than this is left to that point. */
#define AT_A_CORNER 0.999f
/* A collider is small if its half width is under this share of a face's longest side. */
#define SMALL 0.7f
#define SPEED_ALLOWANCE 0.25f

enum { MOST_ADVANCES = 6, PROJECTIONS = 3 };

typedef struct skin {
    const lmb_embedding *points; /* NULL where they are the particles. */
    const uint32_t *corners;
    uint32_t count;
} skin;

static skin skin_of(const lmb_body *body) {
    const lmb_particles_desc *own = &body->shape->view.particles;
    /* A jelly of springs has its core for this. */
    if (body->shape->probe_count || body->shape->view.core_radius > 0) return (skin){NULL, NULL, 0};
    return (skin){NULL, own->triangles, own->triangle_count};
}

static lmb_embedding corner_of(const skin *s, uint32_t face, int corner) {
    return lmb_point_of(s->points, s->corners[3 * (size_t)face + (size_t)corner]);
}

uint32_t lmb_body_face_count(const lmb_body *body) { return skin_of(body).count; }

static float longest_side(const lmb_vec3 corners[3]) {
    float longest = 0;
    for (int c = 0; c < 3; c++) longest = lmb_max(longest, lmb_v3_length(lmb_v3_sub(corners[c], corners[(c + 1) % 3])));
    return longest;
}

float lmb_body_longest_side(const lmb_body *body) {
    skin s = skin_of(body);
    float longest = 0;
    for (uint32_t f = 0; f < s.count; f++) {
        lmb_vec3 corners[3] = {{0, 0, 0}};
        for (int c = 0; c < 3; c++) {
            lmb_embedding at = corner_of(&s, f, c);
            for (int p = 0; p < 4; p++)
                corners[c] = lmb_v3_add_scaled(corners[c], body->shape->view.particles.positions[at.particles[p]],
                                               at.weights[p]);
        }
        longest = lmb_max(longest, longest_side(corners));
    }
    return longest;
}

/* A sharp box is met as a rounder one, since a face that touches the core itself has no way out. */
static lmb_vec3 core_of(const lmb_solid *solid, float *radius) {
    float worn = (lmb_solid_thinnest(solid) - solid->rounding) / 2;
    *radius = solid->rounding + worn;
    return lmb_v3_sub(solid->half_extents, lmb_v3(worn, worn, worn));
}

static lmb_vec3 into_core(const lmb_solid *solid, lmb_vec3 core, lmb_vec3 point) {
    return lmb_solid_outwards(solid,
                              lmb_v3_max(lmb_v3_min(lmb_solid_inwards(solid, point), core), lmb_v3_scale(core, -1)));
}

/* The way from the solid to the face, by projecting from each onto the other. `weights` bring a guess. */
static lmb_vec3 nearest(const lmb_solid *solid, const lmb_vec3 corners[3], lmb_vec3 *weights, float *distance) {
    float radius;
    lmb_vec3 core = core_of(solid, &radius), inner = {0, 0, 0};
    if (lmb_v3_is_zero(core)) *weights = lmb_nearest_on_triangle(corners, inner);
    for (int i = 0; i < PROJECTIONS && !lmb_v3_is_zero(core); i++) {
        inner = into_core(solid, core, lmb_mix_corners(corners, *weights));
        *weights = lmb_nearest_on_triangle(corners, inner);
    }
    lmb_vec3 away = lmb_v3_sub(lmb_mix_corners(corners, *weights), inner);
    *distance = lmb_v3_length(away) - radius;
    return lmb_v3_unit(away);
}

/* Projection is slow to slide along something that lies almost flat on the face, so it starts from several places. */
static lmb_vec3 first_guess(const lmb_solid *solid, const lmb_vec3 corners[3], lmb_vec3 *best, float *least) {
    static const lmb_vec3 STARTS[] = {{0.34f, 0.33f, 0.33f}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    lmb_vec3 way = {0, 0, 0};
    *least = INFINITY;
    for (int i = 0; i < (lmb_v3_is_zero(solid->half_extents) ? 1 : 4); i++) {
        lmb_vec3 weights = STARTS[i];
        float distance;
        lmb_vec3 normal = nearest(solid, corners, &weights, &distance);
        if (distance < *least) *least = distance, *best = weights, way = normal;
    }
    return way;
}

static float half_width(const lmb_solid *solid) {
    lmb_vec3 h = solid->half_extents;
    return solid->rounding + lmb_max(lmb_min(h.x, h.y), lmb_min(lmb_max(h.x, h.y), h.z));
}

static void find_faces(lmb_body *body, const skin *s, uint32_t n) {
    lmb_meeting *meeting = body->meeting;
    const lmb_near *near = &meeting->near[n];
    float seconds = body->step_seconds, travel = near->speed * seconds,
          reach = lmb_body_reach(body, body->top_speed, seconds);
    float sideways = travel - (1 - SPEED_ALLOWANCE) * lmb_v3_length(near->velocity) * seconds;
    for (uint32_t f = 0; f < s->count && meeting->face_count < meeting->room.faces; f++) {
        lmb_face_contact contact = {.face = f, .near = n};
        for (int c = 0; c < 3; c++) {
            lmb_embedding at = corner_of(s, f, c);
            contact.starts[c] = lmb_v3_sub(lmb_embedded(&at, body->positions), near->center);
        }
        float distance, side = longest_side(contact.starts);
        if (half_width(near->solid) >= SMALL * side) continue;
        lmb_solid_normal(near->solid, contact.starts[0], &distance);
        if (distance - side >= reach + travel) continue;
        lmb_vec3 normal = first_guess(near->solid, contact.starts, &contact.weights, &distance);
        if (distance < reach + sideways + lmb_max(lmb_v3_dot(near->velocity, normal), 0) * seconds)
            meeting->faces[meeting->face_count++] = contact;
    }
}

void lmb_faces_start(lmb_body *body) {
    lmb_meeting *meeting = body->meeting;
    skin s = skin_of(body);
    meeting->face_count = 0;
    for (uint32_t n = 0; n < body->near_count; n++) {
        const lmb_solid *solid = meeting->near[n].solid;
        if (!solid->is_plane && !solid->facets && half_width(solid) < SMALL * meeting->longest_side)
            find_faces(body, &s, n);
    }
}

/* Moves the face from its anchors towards `shifts` until it meets the solid. Returns how deep that leaves its end. */
static float sweep(const lmb_solid *solid, lmb_face_contact *contact, const lmb_vec3 moves[3], float margin,
                   lmb_vec3 *normal) {
    float done = 0, depth = 0;
    for (int i = 0; i < MOST_ADVANCES; i++) {
        lmb_vec3 corners[3];
        for (int c = 0; c < 3; c++)
            corners[c] = lmb_v3_add(contact->starts[c], lmb_v3_add_scaled(contact->anchors[c], moves[c], done));
        float gap;
        *normal = nearest(solid, corners, &contact->weights, &gap);
        gap -= margin;
        float closing = -lmb_v3_dot(lmb_mix_corners(moves, contact->weights), *normal);
        depth = closing * (1 - done) - gap;
        if (depth <= 0 || closing <= 0 || gap < lmb_solid_thinnest(solid) / 16) break;
        done += gap / closing;
    }
    return depth;
}

/* Corners may share particles, whose weights then add before they are squared. 0 if it is all but pinned. */
static float face_mobility(const lmb_body *body, const lmb_embedding corners[3], const float weights[3]) {
    float mobility = 0, free_weight = 0;
    for (int i = 0; i < 12; i++) {
        uint32_t particle = corners[i / 4].particles[i % 4];
        float weight = weights[i / 4] * corners[i / 4].weights[i % 4], shared = 0;
        if (weight == 0 || body->shifts[particle].w == 0) continue;
        for (int j = 0; j < 12; j++)
            if (corners[j / 4].particles[j % 4] == particle) shared += weights[j / 4] * corners[j / 4].weights[j % 4];
        mobility += weight * shared * body->shifts[particle].w;
        free_weight += weight;
    }
    return free_weight > 0.1f ? mobility : 0;
}

static void solve_face(lmb_body *body, const skin *s, lmb_face_contact *contact) {
    lmb_near *near = &body->meeting->near[contact->near];
    lmb_embedding corners[3];
    lmb_vec3 shifts[3], moves[3], normal;
    for (int c = 0; c < 3; c++) {
        corners[c] = corner_of(s, contact->face, c);
        shifts[c] = lmb_near_sees(near, contact->starts[c], lmb_embedded(&corners[c], body->shifts));
        moves[c] = lmb_v3_sub(shifts[c], contact->anchors[c]);
    }
    float depth = sweep(near->solid, contact, moves, body->material.collision_margin, &normal), push;
    for (int c = 0; c < 3; c++) contact->anchors[c] = shifts[c];
    lmb_vec3 w = contact->weights;
    if (depth <= 0 || lmb_max(w.x, lmb_max(w.y, w.z)) > AT_A_CORNER) return;
    const float weights[3] = {w.x, w.y, w.z};
    float mobility = face_mobility(body, corners, weights), seconds = body->substep_seconds;
    lmb_vec3 gap = lmb_contact_correction(lmb_mix_corners(moves, w), normal, depth, near->friction, seconds, &push);
    if (push == 0 || mobility + near->inverse_mass == 0) return;
    lmb_vec3 at = lmb_v3_add(lmb_mix_corners(contact->starts, w), lmb_mix_corners(shifts, w));
    lmb_vec3 shove = near->inverse_mass > 0 ? lmb_near_yield(near, at, gap, mobility, seconds)
                                            : lmb_v3_scale(lmb_near_turned(near, gap), 1 / mobility);
    for (int c = 0; c < 3; c++) lmb_shove_point(body, &corners[c], shove, weights[c]);
    for (int c = 0; c < 3; c++)
        contact->anchors[c] = lmb_near_sees(near, contact->starts[c], lmb_embedded(&corners[c], body->shifts));
    contact->effect = (lmb_effect){lmb_v3_add(contact->effect.moved, shove), normal,
                                   contact->effect.pushed + lmb_v3_dot(shove, lmb_near_turned(near, normal))};
}

void lmb_faces_solve(lmb_body *body) {
    skin s = skin_of(body);
    for (uint32_t f = 0; f < body->meeting->face_count; f++) solve_face(body, &s, &body->meeting->faces[f]);
}

void lmb_faces_finish(lmb_body *body) {
    lmb_meeting *meeting = body->meeting;
    skin s = skin_of(body);
    for (const lmb_face_contact *contact = meeting->faces; contact < meeting->faces + meeting->face_count; contact++) {
        if (contact->effect.pushed <= 0) continue;
        lmb_vec3 corners[3];
        for (int c = 0; c < 3; c++) {
            lmb_embedding at = corner_of(&s, contact->face, c);
            corners[c] = lmb_v3_add(lmb_embedded(&at, body->positions), lmb_embedded(&at, body->shifts));
        }
        lmb_near_record(body, &meeting->near[contact->near], lmb_mix_corners(corners, contact->weights),
                        &contact->effect, 1 / body->substep_seconds);
    }
}
