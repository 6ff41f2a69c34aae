#include "crossings.h"

#include <stdlib.h>

/* Three differences of this size multiply, and six such products add up, within 63 bits. */
#define GRID (1 << 20)

typedef struct corner {
    int64_t at[3];
    uint32_t number;
} corner;

typedef struct face {
    corner corners[3];
    int64_t low[3], high[3];
} face;

static int orientation(const corner *a, const corner *b, const corner *c, const corner *d) {
    int64_t volume = 0;
    for (int x = 0; x < 3; x++) {
        int y = (x + 1) % 3, z = (x + 2) % 3;
        volume += (d->at[x] - a->at[x]) *
                  ((b->at[y] - a->at[y]) * (c->at[z] - a->at[z]) - (b->at[z] - a->at[z]) * (c->at[y] - a->at[y]));
    }
    return (volume > 0) - (volume < 0);
}

static bool pierces(const corner *p, const corner *q, const face *f) {
    const corner *c = f->corners;
    for (int i = 0; i < 3; i++)
        if ((p->at[i] < f->low[i] && q->at[i] < f->low[i]) || (p->at[i] > f->high[i] && q->at[i] > f->high[i]) ||
            c[i].number == p->number || c[i].number == q->number)
            return false;
    int way = orientation(c, c + 1, c + 2, q);
    if (way * orientation(c, c + 1, c + 2, p) >= 0) return false;
    for (int i = 0; i < 3; i++)
        if (orientation(p, q, c + i, c + (i + 1) % 3) == -way) return false;
    return true;
}

static void set_corner(face *f, int c, lmb_vec3 within_unit_cube, uint32_t number) {
    const float at[3] = {within_unit_cube.x, within_unit_cube.y, within_unit_cube.z};
    f->corners[c].number = number;
    for (int a = 0; a < 3; a++) {
        int64_t rounded = f->corners[c].at[a] = lroundf(at[a] * GRID);
        if (!c || rounded < f->low[a]) f->low[a] = rounded;
        if (!c || rounded > f->high[a]) f->high[a] = rounded;
    }
}

static face *list_faces(const lmb_vec3 *positions, const uint32_t *triangles, size_t count) {
    lmb_bounds bounds = lmb_bounds_empty();
    for (size_t i = 0; i < 3 * count; i++) bounds = lmb_bounds_with_point(bounds, positions[triangles[i]]);
    face *faces = calloc(count + 1, sizeof *faces);
    for (size_t i = 0; faces && i < 3 * count; i++) {
        lmb_vec3 at = lmb_v3_sub(positions[triangles[i]], bounds.min);
        set_corner(faces + i / 3, (int)(i % 3), lmb_v3_scale(at, 1 / lmb_bounds_size(bounds)), triangles[i]);
    }
    return faces;
}

typedef struct edge {
    uint64_t ends;
    bool crossing;
} edge;

static int by_ends(const void *a, const void *b) {
    uint64_t first = ((const edge *)a)->ends, second = ((const edge *)b)->ends;
    return (first > second) - (first < second);
}

static int by_low_x(const void *a, const void *b) {
    int64_t first = ((const face *)a)->low[0], second = ((const face *)b)->low[0];
    return (first > second) - (first < second);
}

static void try_sides(const face *own, edge sides[3], const face *other) {
    for (int c = 0; c < 3; c++) sides[c].crossing |= pierces(&own->corners[c], &own->corners[(c + 1) % 3], other);
}

crossing_count count_mesh_crossings(const lmb_vec3 *positions, const uint32_t *triangles, size_t count) {
    face *faces = list_faces(positions, triangles, count);
    edge *sides = faces ? calloc(3 * count + 1, sizeof *sides) : NULL;
    crossing_count found = {0, 0};
    if (sides) {
        qsort(faces, count, sizeof *faces, by_low_x);
        for (size_t f = 0; f < count; f++) {
            for (size_t c = 0; c < 3; c++) {
                uint64_t p = faces[f].corners[c].number, q = faces[f].corners[(c + 1) % 3].number;
                sides[3 * f + c].ends = p < q ? p << 32 | q : q << 32 | p;
            }
            for (size_t g = f + 1; g < count && faces[g].low[0] <= faces[f].high[0]; g++) {
                if (faces[g].low[2] > faces[f].high[2] || faces[g].high[2] < faces[f].low[2]) continue;
                try_sides(faces + f, sides + 3 * f, faces + g);
                try_sides(faces + g, sides + 3 * g, faces + f);
            }
        }
        qsort(sides, 3 * count, sizeof *sides, by_ends);
        for (size_t i = 0; i < 3 * count; i++) {
            bool is_new = !i || sides[i].ends != sides[i - 1].ends;
            found.edges += is_new;
            found.crossing += is_new && sides[i].crossing;
        }
    }
    free(sides);
    free(faces);
    return found;
}

crossing_count count_crossings(const lmb_world *world, const lmb_body_id *bodies, uint32_t body_count) {
    size_t point_count = 0, corner_count = 0;
    for (uint32_t b = 0; b < body_count; b++) {
        lmb_body_view view = lmb_body_data(world, bodies[b]);
        point_count += view.particle_count;
        corner_count += 3 * (size_t)lmb_rest_shape_data(view.shape)->particles.triangle_count;
    }
    lmb_vec3 *positions = calloc(point_count + 1, sizeof *positions);
    uint32_t *triangles = calloc(corner_count + 1, sizeof *triangles), *next = triangles;
    crossing_count found = {0, 0};
    if (positions && triangles) {
        for (uint32_t b = 0, first = 0; b < body_count; b++) {
            lmb_body_view view = lmb_body_data(world, bodies[b]);
            const lmb_particles_desc *rest = &lmb_rest_shape_data(view.shape)->particles;
            lmb_vec3 origin = lmb_v3_sub(view.origin, lmb_body_data(world, bodies[0]).origin);
            for (size_t i = 0; i < 3 * (size_t)rest->triangle_count; i++) *next++ = first + rest->triangles[i];
            for (const lmb_vec4 *at = view.positions; at < view.positions + view.particle_count; at++)
                positions[first++] = lmb_v3_add(origin, lmb_v3(at->x, at->y, at->z));
        }
        found = count_mesh_crossings(positions, triangles, corner_count / 3);
    }
    free(triangles);
    free(positions);
    return found;
}
