/* A wrapped cage cuts across the curves of a fine mesh, and a coarse mesh bridges the wrap's dents. Either way, what
 * touches the wrap is drawn inside the mesh. So a fine mesh's wrap is swollen to hold it, a mesh about as fine as the
 * cells is the hull itself, and a coarser one is met as well as the wrap, which spreads the load. */
#include "soft/island/drawn.h"

#include "soft/island/nearest.h"
#include "soft/lists.h"

#include <string.h>

/* In cells. */
#define WELD_DISTANCE 1e-3f
#define FINE_EDGE 0.45f  /* On average. */
#define COARSE_EDGE 1.8f /* The longest. */
#define LEAST_SWELLING 2e-3f
#define MOST_SWELLING 0.25f
/* A facade's faces are so wide that the slightest fold stands well out. */
#define FACADE_SHARP_COSINE 0.9999f

enum { MOST_FACES_PER_WRAPPED = 6 };

typedef struct edges {
    bool enclose; /* They make one closed surface, wound one way. */
    float mean, longest;
} edges;

static bool draft_mesh(const lmb_rest_shape *shape, const lmb_soft_surface *surface, const lmb_embedding *embedding,
                       lmb_hull_draft *draft, lmb_arena *scratch, lmb_error *error) {
    uint32_t *place_of = lmb_arena_allocate(scratch, surface->vertex_count, sizeof *place_of, error);
    draft->points = lmb_arena_allocate(scratch, surface->vertex_count, sizeof *draft->points, error);
    draft->faces = lmb_arena_allocate(scratch, surface->triangle_count, sizeof *draft->faces, error);
    if (!place_of || !draft->points || !draft->faces ||
        !lmb_weld(scratch->context, surface->positions, surface->vertex_count, WELD_DISTANCE * shape->spacing, place_of,
                  &draft->point_count, error))
        return false;
    for (uint32_t v = 0; v < surface->vertex_count; v++) draft->points[place_of[v]] = embedding[v];
    for (size_t t = 0; t < surface->triangle_count; t++) {
        uint32_t *face = draft->faces[draft->face_count];
        for (size_t c = 0; c < 3; c++) face[c] = place_of[surface->triangles[3 * t + c]];
        draft->face_count += face[0] != face[1] && face[1] != face[2] && face[2] != face[0];
    }
    return true;
}

static lmb_vec3 place(const lmb_rest_shape *shape, const lmb_hull_draft *draft, uint32_t point) {
    return lmb_embedded_at_rest(shape, &draft->points[point]);
}

static bool measure_edges(const lmb_rest_shape *shape, const lmb_hull_draft *draft, edges *found, lmb_arena *scratch,
                          lmb_error *error) {
    const lmb_side *sides = lmb_sort_sides(*draft->faces, draft->face_count, scratch, error);
    uint32_t *sets = sides ? lmb_sets_new(scratch, draft->face_count, error) : NULL, pieces = draft->face_count;
    if (!sets) return false;
    size_t count = 3 * (size_t)draft->face_count;
    for (size_t i = 0; i < count; i += 2) {
        if (lmb_edge_end(sides, i, count) != i + 2 || sides[i].rising == sides[i + 1].rising) return true;
        pieces -= lmb_sets_join(sets, sides[i].triangle, sides[i + 1].triangle);
        float length = lmb_v3_length(lmb_v3_sub(place(shape, draft, sides[i].high), place(shape, draft, sides[i].low)));
        found->mean += 2 * length / (float)count;
        found->longest = lmb_max(found->longest, length);
    }
    found->enclose = pieces == 1;
    return true;
}

static void wind_outwards(const lmb_rest_shape *shape, lmb_hull_draft *draft) {
    lmb_vec3 from = place(shape, draft, draft->faces[0][0]);
    double volume = 0;
    for (uint32_t f = 0; f < draft->face_count; f++) {
        lmb_vec3 c[3];
        for (int i = 0; i < 3; i++) c[i] = lmb_v3_sub(place(shape, draft, draft->faces[f][i]), from);
        volume += lmb_v3_dot(lmb_v3_cross(c[0], c[1]), c[2]);
    }
    for (uint32_t f = 0; f < draft->face_count && volume < 0; f++) {
        uint32_t *c = draft->faces[f];
        memcpy(c, (uint32_t[]){c[0], c[2], c[1]}, sizeof *draft->faces);
    }
}

/* It may leave its tetrahedron. One that rides on a single particle stays. */
static void move_point(const lmb_rest_shape *shape, lmb_embedding *point, lmb_vec3 move) {
    const lmb_vec3 *at = shape->view.particles.positions;
    const uint32_t *c = point->particles;
    float determinant = lmb_cell_determinant(at, c);
    for (int i = 1; i < 4 && determinant != 0; i++) {
        float gain =
            lmb_v3_dot(lmb_face_vector(at[c[0]], at[c[i % 3 + 1]], at[c[(i + 1) % 3 + 1]]), move) / determinant;
        point->weights[i] += gain;
        point->weights[0] -= gain;
    }
}

/* Raises the corners of the face under the probe, by the least that covers it. */
static void cover(const lmb_hull_pose *pose, lmb_vec3 probe, float cell, float *lifts) {
    lmb_search search = {.point = probe, .radius = MOST_SWELLING * cell, .most_alike = INFINITY, .own_point = LMB_NONE};
    lmb_nearest under;
    if (!lmb_hull_nearest(pose, &search, &under)) return;
    const uint32_t *c = pose->hull->faces[under.face];
    float wanting = under.distance, shares[3], squares = 0;
    for (int i = 0; i < 3; i++) {
        shares[i] = under.weights[i] * lmb_max(lmb_v3_dot(pose->normals[c[i]], under.normal), 0);
        wanting -= shares[i] * lifts[c[i]];
        squares += shares[i] * shares[i];
    }
    for (int i = 0; i < 3 && wanting > LEAST_SWELLING * cell && squares > 0; i++)
        lifts[c[i]] = lmb_min(lifts[c[i]] + wanting * shares[i] / squares, MOST_SWELLING * cell);
}

static bool swell(lmb_rest_shape *shape, lmb_hull *hull, lmb_arena *scratch, lmb_error *error) {
    lmb_hull_pose pose;
    float *lifts = lmb_arena_allocate(scratch, hull->point_count, sizeof *lifts, error);
    if (!lifts || !lmb_hull_pose_create(&pose, hull, shape, scratch, error)) return false;
    memcpy(pose.places, hull->rest, hull->point_count * sizeof *hull->rest);
    lmb_hull_pose_fit(&pose);
    for (uint32_t p = 0; p < shape->probe_count; p++)
        cover(&pose, lmb_embedded_at_rest(shape, &shape->probes[p]), shape->spacing, lifts);
    for (uint32_t i = 0; i < hull->point_count; i++) {
        move_point(shape, &hull->points[i], lmb_v3_scale(pose.normals[i], lifts[i]));
        hull->rest[i] = lmb_embedded_at_rest(shape, &hull->points[i]);
    }
    return true;
}

bool lmb_hull_fit_to_mesh(lmb_rest_shape *shape, const lmb_soft_surface *surface, const lmb_embedding *embedding,
                          lmb_arena *scratch, lmb_error *error) {
    lmb_hull *wrap = shape->hull;
    if (!wrap) return true;
    lmb_hull_draft draft = {0};
    edges found = {0};
    if (surface->triangle_count <= MOST_FACES_PER_WRAPPED * (uint64_t)wrap->face_count &&
        (!draft_mesh(shape, surface, embedding, &draft, scratch, error) ||
         !measure_edges(shape, &draft, &found, scratch, error)))
        return false;
    if (!found.enclose || found.mean < FINE_EDGE * shape->spacing) return swell(shape, wrap, scratch, error);
    wind_outwards(shape, &draft);
    if (found.longest < COARSE_EDGE * shape->spacing)
        return lmb_hull_adopt(shape, LMB_HULL_SOLID, &draft, scratch, error);
    wrap->facade = lmb_hull_create(shape, LMB_HULL_SOLID, FACADE_SHARP_COSINE, &draft, scratch, error);
    return wrap->facade && swell(shape, wrap, scratch, error);
}
