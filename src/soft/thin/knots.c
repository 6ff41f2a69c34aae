/* Sheets that are through each other already. No pair knows its right side then, so those round the crossing are let
 * go, and the sheets are moved whichever way shortens the line that they cross along (Volino and Magnenat-Thalmann
 * 2006, "Resolving Surface Collisions through Intersection Contour Minimization"). */
#include "soft/lists.h"
#include "soft/thin/state.h"

/* An edge that grazes a face would otherwise outvote the rest of the line. */
#define STRONGEST_PULL 8.0f
/* From one body's middle to the other's. It decides where no move would shorten the line at first. */
#define PARTING_PULL 2.0f

void lmb_knots_clear(lmb_thin *thin) {
    thin->crossing_count = 0;
    thin->knotted = false;
}

static void tie(lmb_thin *thin, const uint32_t *corners, int count) {
    uint32_t *sets = thin->knots.sets;
    for (uint32_t i = 0; i < thin->point_count && !thin->knotted; i++) sets[i] = LMB_NONE;
    thin->knotted = true;
    thin->easing_steps = LMB_THIN_EASING_STEPS;
    for (int c = 0; c < count; c++) {
        uint32_t point = lmb_particle_index(corners[c]);
        if (sets[point] == LMB_NONE) sets[point] = point;
        thin->knots.pulls[point] = lmb_v3(0, 0, 0);
        lmb_sets_join(sets, point, lmb_particle_index(corners[0]));
    }
}

/* The way to move the edge that most shortens the line, across the faces on either side of it. */
static lmb_vec3 pull_on_edge(const lmb_thin *thin, const uint32_t wings[2], lmb_vec3 start, lmb_vec3 edge,
                             lmb_vec3 normal) {
    lmb_vec3 pull = {0, 0, 0};
    float rise = lmb_v3_dot(edge, normal);
    for (int w = 0; w < 2 && wings[w] != LMB_NONE; w++) {
        lmb_vec3 wing = lmb_v3_sub(lmb_xyz(thin->from[wings[w]]), start);
        lmb_vec3 line = lmb_v3_unit(lmb_v3_add_scaled(wing, edge, -lmb_v3_dot(wing, normal) / rise));
        pull = lmb_v3_add(pull, lmb_v3_add_scaled(line, normal, -lmb_v3_dot(edge, line) / rise));
    }
    float strength = lmb_v3_length(pull);
    return strength > STRONGEST_PULL ? lmb_v3_scale(pull, STRONGEST_PULL / strength) : pull;
}

static void place(lmb_crossing *crossing, const uint32_t wings[2]) {
    lmb_vec3 at[5];
    for (int c = 0; c < 5; c++)
        at[c] = lmb_xyz(*lmb_point_at((c < 2 ? crossing->a : crossing->b)->from, crossing->corners[c]));
    lmb_vec3 edge = lmb_v3_sub(at[1], at[0]), face = lmb_face_vector(at[2], at[3], at[4]), normal = lmb_v3_unit(face);
    float along = lmb_clamp(lmb_v3_dot(lmb_v3_sub(at[2], at[0]), normal) / lmb_v3_dot(edge, normal), 0, 1);
    lmb_vec3 hit = lmb_v3_add_scaled(at[0], edge, along);
    float whole = lmb_v3_length(face), rest = 1;
    crossing->weights[0] = 1 - along;
    crossing->weights[1] = along;
    for (int c = 2; c < 4; c++) {
        float share = lmb_v3_dot(lmb_face_vector(hit, at[c + 1], at[c == 2 ? 4 : 2]), normal) / whole;
        crossing->weights[c] = -lmb_clamp(share, 0, rest);
        rest += crossing->weights[c];
    }
    crossing->weights[4] = -rest;
    crossing->way_out = pull_on_edge(crossing->a, wings, at[0], edge, normal);
}

void lmb_knots_add(lmb_thin *a, uint32_t edge, lmb_thin *b, uint32_t face) {
    lmb_crossing crossing = {.a = a, .b = b};
    for (int c = 0; c < 5; c++)
        crossing.corners[c] =
            c < 2 ? a->features[LMB_EDGE].corners[c][edge] : b->features[LMB_FACE].corners[c - 2][face];
    tie(a, crossing.corners, 2);
    tie(b, crossing.corners + 2, 3);
    /* A closed body springs back by itself, and may be made of parts that overlap. */
    lmb_thin *store = a->crossing_count < a->crossing_capacity ? a : b;
    if (!a->is_sheet || store->crossing_count == store->crossing_capacity) return;
    place(&crossing, a->wings[edge]);
    store->crossings[store->crossing_count++] = crossing;
}

static lmb_vec3 *pull_of(const lmb_thin *thin, uint32_t corner) {
    return &thin->knots.pulls[lmb_sets_root(thin->knots.sets, lmb_particle_index(corner))];
}

/* The points along each side of a line move as one, unless the two sides run into each other, as they do at a fold. */
static void aim(lmb_crossing *crossing, bool summing) {
    lmb_vec3 *on_edge = pull_of(crossing->a, crossing->corners[0]);
    lmb_vec3 *on_face = pull_of(crossing->b, crossing->corners[2]);
    if (!summing) {
        lmb_vec3 apart =
            lmb_v3_unit(lmb_v3_sub(lmb_bounds_center(crossing->a->boxes[0]), lmb_bounds_center(crossing->b->boxes[0])));
        if (on_edge != on_face)
            crossing->way_out = lmb_v3_add_scaled(lmb_v3_sub(*on_edge, *on_face), apart, PARTING_PULL);
        crossing->way_out = lmb_v3_unit(crossing->way_out);
    } else if (on_edge != on_face) {
        *on_edge = lmb_v3_add(*on_edge, crossing->way_out);
        *on_face = lmb_v3_sub(*on_face, crossing->way_out);
    }
}

void lmb_knots_aim(lmb_thin_island island) {
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < island.count; i++) {
            const lmb_thin *thin = island.bodies[i]->thin;
            for (uint32_t c = 0; c < thin->crossing_count; c++) aim(&thin->crossings[c], pass == 0);
        }
}

void lmb_knots_release(lmb_pair_group *group) {
    for (uint32_t lane = 0; lane < LMB_GROUP && group->a->knotted && group->b->knotted; lane++) {
        bool tied[2] = {false, false};
        for (int c = 0; c < 4; c++) {
            int side = c > group->of_edges;
            tied[side] |=
                (side ? group->b : group->a)->knots.sets[lmb_particle_index(group->corners[c][lane])] != LMB_NONE;
        }
        if (tied[0] && tied[1]) group->live &= ~(1u << lane);
    }
}
