/* A body's faces against colliders that are small enough to slip between its points. */
#include "base/check.h"
#include "soft/collider/meeting.h"
#include "soft/island/hull.h"

/* A collider is small if its half width is under this share of a face's longest side. */
#define SMALL 0.7f

enum { MOST_ADVANCES = 6, PROJECTIONS = 3, MOST_PASSES = 3 };

typedef struct skin {
    const lmb_embedding *points; /* NULL where they are the particles. */
    const uint32_t *corners;
    uint32_t count;
} skin;

static skin skin_of(const lmb_body *body) {
    const lmb_particles_desc *own = &body->shape->view.particles;
    const lmb_hull *hull = body->shape->hull;
    /* A jelly of springs has its core for this. */
    if (body->shape->view.core_radius > 0) return (skin){NULL, own->triangles, 0};
    if (hull && hull->form == LMB_HULL_SOLID && hull->face_count && (body->shape->probe_count || !own->triangle_count))
        return (skin){hull->points, hull->faces[0], hull->face_count};
    return (skin){NULL, own->triangles, body->shape->probe_count ? 0 : own->triangle_count};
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

/* The way from the solid, or one `tip` of it, to the face, by projecting from each onto the other. The contact's
 * weights bring a guess. */
static lmb_vec3 nearest(const lmb_solid *solid, lmb_face_contact *contact, const lmb_vec3 corners[3], float *distance) {
    float radius;
    lmb_vec3 core = core_of(solid, &radius), inner = contact->tip;
    for (int i = 0; i < (contact->whole ? PROJECTIONS : 1); i++) {
        if (contact->whole) inner = into_core(solid, core, lmb_mix_corners(corners, contact->weights));
        contact->weights = lmb_nearest_on_triangle(corners, inner);
    }
    lmb_vec3 away = lmb_v3_sub(lmb_mix_corners(corners, contact->weights), inner);
    *distance = lmb_v3_length(away) - radius;
    return lmb_v3_unit(away);
}

/* The distinct corners of its core: 1 for a sphere, 2 for a capsule and 8 for a box. Each is met as a ball, since one
 * contact for the whole would let it see-saw through the face. */
static int list_tips(const lmb_solid *solid, lmb_vec3 tips[8]) {
    float radius;
    lmb_vec3 core = core_of(solid, &radius);
    int count = 0;
    for (int i = 0; i < 8; i++)
        if ((core.x > 0 || !(i & 1)) && (core.y > 0 || !(i & 2)) && (core.z > 0 || !(i & 4)))
            tips[count++] = lmb_solid_outwards(
                solid, lmb_v3(i & 1 ? -core.x : core.x, i & 2 ? -core.y : core.y, i & 4 ? -core.z : core.z));
    return count;
}

static float half_width(const lmb_solid *solid) {
    lmb_vec3 h = solid->half_extents;
    return solid->rounding + lmb_max(lmb_min(h.x, h.y), lmb_min(lmb_max(h.x, h.y), h.z));
}

/* Faces that it is heading for are listed first, in case there is no room for the rest. */
typedef struct search {
    uint32_t near;
    float still_reach, reach; /* Of the body by itself, and once it has been struck. */
    bool ahead;
} search;

static void offer(lmb_body *body, const search *wanted, lmb_face_contact contact) {
    lmb_meeting *meeting = body->meeting;
    const lmb_near *near = &meeting->near[wanted->near];
    float distance, seconds = body->step_seconds;
    lmb_vec3 normal = nearest(near->solid, &contact, contact.starts, &distance);
    bool ahead = distance < wanted->still_reach + lmb_max(lmb_v3_dot(near->velocity, normal), 0) * seconds;
    if (ahead == wanted->ahead && distance < wanted->reach + near->speed * seconds &&
        meeting->face_count < meeting->room.faces)
        meeting->faces[meeting->face_count++] = contact;
}

static void find_faces(lmb_body *body, const skin *s, const search *wanted) {
    const lmb_near *near = &body->meeting->near[wanted->near];
    lmb_vec3 tips[8];
    int tip_count = list_tips(near->solid, tips);
    for (uint32_t f = 0; f < s->count; f++) {
        lmb_face_contact contact = {.face = f, .near = wanted->near, .weights = {0.34f, 0.33f, 0.33f}};
        for (int c = 0; c < 3; c++) {
            lmb_embedding at = corner_of(s, f, c);
            contact.starts[c] = lmb_v3_sub(lmb_embedded(&at, body->positions), near->center);
        }
        float distance, side = longest_side(contact.starts);
        if (half_width(near->solid) >= SMALL * side) continue;
        lmb_solid_normal(near->solid, contact.starts[0], &distance);
        if (distance - side >= wanted->reach + near->speed * body->step_seconds) continue;
        for (int t = 0; t < tip_count; t++) {
            contact.tip = tips[t];
            offer(body, wanted, contact);
        }
        contact.whole = true;
        if (tip_count > 1) offer(body, wanted, contact);
    }
}

bool lmb_faces_must_meet(const lmb_body *body, const lmb_solid *solid) {
    return !solid->is_plane && !solid->facets && half_width(solid) < SMALL * body->meeting->longest_side;
}

void lmb_faces_start(lmb_body *body, float reach) {
    lmb_meeting *meeting = body->meeting;
    skin s = skin_of(body);
    meeting->face_count = 0;
    for (int ahead = 1; ahead >= 0; ahead--)
        for (uint32_t n = 0; n < body->near_count; n++) {
            if (!lmb_faces_must_meet(body, meeting->near[n].solid)) continue;
            find_faces(body, &s, &(search){n, lmb_body_reach(body, body->top_speed, body->step_seconds), reach, ahead});
        }
}

/* A face in this substep, in the collider's frame. */
typedef struct approach {
    lmb_embedding corners[3];
    lmb_vec3 shifts[3], moves[3], normal;
    lmb_vec3 point; /* Where it first touches. */
    float depth;
} approach;

/* Moves the face on from its anchors until it meets the solid, and finds how deep that leaves the end of its move. */
static void sweep(const lmb_solid *solid, lmb_face_contact *contact, float margin, approach *a) {
    float done = 0;
    for (int i = 0; i < MOST_ADVANCES; i++) {
        lmb_vec3 corners[3];
        for (int c = 0; c < 3; c++)
            corners[c] = lmb_v3_add(contact->starts[c], lmb_v3_add_scaled(contact->anchors[c], a->moves[c], done));
        float gap;
        a->normal = nearest(solid, contact, corners, &gap);
        a->point = lmb_mix_corners(corners, contact->weights);
        gap -= margin;
        float closing = -lmb_v3_dot(lmb_mix_corners(a->moves, contact->weights), a->normal);
        a->depth = closing * (1 - done) - gap;
        if (a->depth <= 0 || closing <= 0 || gap < lmb_solid_thinnest(solid) / 16) break;
        done += gap / closing;
    }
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

static approach measure(const lmb_body *body, const skin *s, lmb_face_contact *contact) {
    const lmb_near *near = &body->meeting->near[contact->near];
    approach a;
    for (int c = 0; c < 3; c++) {
        a.corners[c] = corner_of(s, contact->face, c);
        a.shifts[c] = lmb_near_sees(near, contact->starts[c], lmb_embedded(&a.corners[c], body->shifts));
        a.moves[c] = lmb_v3_sub(a.shifts[c], contact->anchors[c]);
    }
    sweep(near->solid, contact, body->material.collision_margin, &a);
    return a;
}

/* Returns whether it pushed. */
static bool solve_face(lmb_body *body, const skin *s, lmb_face_contact *contact) {
    lmb_near *near = &body->meeting->near[contact->near];
    approach a = measure(body, s, contact);
    lmb_vec3 w = contact->weights, moved = lmb_mix_corners(a.moves, w);
    float push = 0;
    lmb_vec3 gap = a.depth > 0 ? lmb_contact_correction(near, moved, a.normal, a.depth, &push) : lmb_v3(0, 0, 0);
    for (int c = 0; c < 3; c++) contact->ends[c] = lmb_v3_add_scaled(a.shifts[c], a.normal, push);
    if (push == 0) return false;
    const float weights[3] = {w.x, w.y, w.z};
    float mobility = face_mobility(body, a.corners, weights);
    if (mobility + near->inverse_mass == 0) return false;
    lmb_vec3 shove = near->inverse_mass > 0 ? lmb_near_yield(near, a.point, gap, mobility, body->substep_seconds)
                                            : lmb_v3_scale(lmb_near_turned(near, gap), 1 / mobility);
    for (int c = 0; c < 3 && mobility > 0; c++) lmb_shove_point(body, &a.corners[c], shove, weights[c]);
    contact->effect = (lmb_effect){lmb_v3_add(contact->effect.moved, shove), a.normal,
                                   contact->effect.pushed + lmb_v3_dot(shove, lmb_near_turned(near, a.normal))};
    return true;
}

/* The anchors move only once all are solved. A face that the collider had passed, before another brought it back, would
 * otherwise meet it from behind. */
void lmb_faces_solve(lmb_body *body) {
    skin s = skin_of(body);
    lmb_face_contact *first = body->meeting->faces, *end = first + body->meeting->face_count;
    bool pushed = true;
    for (int pass = 0; pass < MOST_PASSES && pushed; pass++) {
        pushed = false;
        for (lmb_face_contact *contact = first; contact < end; contact++) pushed |= solve_face(body, &s, contact);
    }
    for (lmb_face_contact *contact = first; contact < end; contact++)
        for (int c = 0; c < 3; c++) contact->anchors[c] = contact->ends[c];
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
