#include "soft/island/hull.h"

#include "soft/lists.h"
#include "soft/sides.h"

#include <string.h>

enum { FACES_IN_LEAF = 4 };

/* Neighbours that were drawn to the same place become one point. */
static bool merge_points(lmb_hull_draft *draft, lmb_arena *scratch, lmb_error *error) {
    uint32_t *sets = lmb_sets_new(scratch, draft->point_count, error), kept = 0;
    if (!sets) return false;
    for (uint32_t f = 0; f < draft->face_count; f++)
        for (int c = 0; c < 3; c++) {
            uint32_t a = draft->faces[f][c], b = draft->faces[f][(c + 1) % 3];
            bool same = true;
            for (int i = 0; i < 4; i++)
                same &= draft->points[a].particles[i] == draft->points[b].particles[i] &&
                        draft->points[a].weights[i] == draft->points[b].weights[i];
            if (same) lmb_sets_join(sets, a, b);
        }
    for (uint32_t f = 0; f < draft->face_count; f++) {
        uint32_t *face = draft->faces[kept];
        for (int c = 0; c < 3; c++) face[c] = lmb_sets_root(sets, draft->faces[f][c]);
        kept += face[0] != face[1] && face[1] != face[2] && face[2] != face[0];
    }
    draft->face_count = kept;
    return true;
}

/* Only those that are in a face. */
static bool adopt_points(lmb_hull *hull, lmb_rest_shape *shape, lmb_hull_draft *draft, lmb_arena *scratch,
                         lmb_error *error) {
    uint32_t *numbers = lmb_arena_allocate(scratch, draft->point_count, sizeof *numbers, error);
    if (!numbers) return false;
    for (uint32_t f = 0; f < draft->face_count; f++)
        for (int c = 0; c < 3; c++) {
            uint32_t *number = &numbers[draft->faces[f][c]];
            if (!*number) *number = ++hull->point_count;
            draft->faces[f][c] = *number - 1;
        }
    hull->points = lmb_arena_allocate(&shape->arena, hull->point_count, sizeof *hull->points, error);
    hull->rest = lmb_arena_allocate(&shape->arena, hull->point_count, sizeof *hull->rest, error);
    if (!hull->points || !hull->rest) return false;
    for (uint32_t i = 0; i < draft->point_count; i++) {
        if (!numbers[i]) continue;
        hull->points[numbers[i] - 1] = draft->points[i];
        hull->rest[numbers[i] - 1] = lmb_embedded_at_rest(shape, &draft->points[i]);
        hull->middle = lmb_v3_add_scaled(hull->middle, hull->rest[numbers[i] - 1], 1 / (float)hull->point_count);
    }
    return true;
}

static bool adopt_faces(lmb_hull *hull, lmb_arena *arena, const lmb_hull_draft *draft, lmb_arena *scratch,
                        lmb_error *error) {
    uint32_t count = hull->face_count = draft->face_count;
    lmb_bounds *boxes = lmb_arena_allocate(scratch, count, sizeof *boxes, error);
    uint32_t *order = lmb_arena_allocate(scratch, count, sizeof *order, error);
    lmb_box_node *nodes = lmb_arena_allocate(scratch, count, 2 * sizeof *nodes, error);
    hull->faces = lmb_arena_allocate(arena, count, sizeof *hull->faces, error);
    if (!boxes || !order || !nodes || !hull->faces) return false;
    for (uint32_t f = 0; f < count; f++) {
        order[f] = f;
        boxes[f] = lmb_bounds_empty();
        for (int c = 0; c < 3; c++) boxes[f] = lmb_bounds_with_point(boxes[f], hull->rest[draft->faces[f][c]]);
    }
    hull->node_count = lmb_box_tree_build(nodes, order, count, boxes, FACES_IN_LEAF);
    for (uint32_t f = 0; f < count; f++) memcpy(hull->faces[f], draft->faces[order[f]], sizeof *hull->faces);
    hull->nodes = lmb_arena_copy(arena, nodes, hull->node_count, sizeof *nodes, error);
    return hull->nodes != NULL;
}

bool lmb_is_sharp_at_rest(const lmb_hull *hull, const lmb_ridge *ridge) {
    return lmb_ridge_is_sharp(hull, ridge, hull->rest,
                              lmb_v3_unit(lmb_hull_face_vector(hull, hull->rest, ridge->faces[0])),
                              lmb_v3_unit(lmb_hull_face_vector(hull, hull->rest, ridge->faces[1])));
}

static bool find_ridges(lmb_hull *hull, lmb_arena *arena, lmb_arena *scratch, lmb_error *error) {
    size_t count = 3 * (size_t)hull->face_count;
    const lmb_side *sides = lmb_sort_sides(*hull->faces, hull->face_count, scratch, error);
    uint32_t *owners = sides ? lmb_arena_allocate(scratch, count, sizeof *owners, error) : NULL;
    if (!owners) return false;
    memset(owners, 0xFF, count * sizeof *owners);
    for (size_t first = 0, end; first < count; first = end) {
        end = lmb_edge_end(sides, first, count);
        if (end - first == 2) owners[first] = sides[first].triangle;
    }
    lmb_buckets by_face;
    if (!lmb_buckets_build(&by_face, owners, count, hull->face_count, scratch, error)) return false;
    hull->ridge_count = by_face.first[hull->face_count];
    hull->first_ridge = lmb_arena_copy(arena, by_face.first, (size_t)hull->face_count + 1, sizeof(uint32_t), error);
    hull->ridges = lmb_arena_allocate(arena, hull->ridge_count, sizeof *hull->ridges, error);
    if (!hull->first_ridge || !hull->ridges) return false;
    for (uint32_t r = 0; r < hull->ridge_count; r++) {
        const lmb_side *side = &sides[by_face.items[r]];
        hull->ridges[r] =
            (lmb_ridge){{side->low, side->high}, {side[0].apex, side[1].apex}, {side[0].triangle, side[1].triangle}};
        hull->sharp_count += lmb_is_sharp_at_rest(hull, &hull->ridges[r]);
    }
    return true;
}

/* The caller's own triangles count only if they are closed, or a curved sheet would be sealed with a lid. */
static bool has_skin(const lmb_rest_shape *shape) {
    return shape->gas.first_step &&
           (shape->view.kind != LMB_SOFT_NONE || shape->gas.triangle_count == shape->view.particles.triangle_count);
}

static bool wrap(const lmb_rest_shape *shape, lmb_hull_form form, lmb_hull_draft *draft, lmb_arena *scratch,
                 lmb_error *error) {
    if (shape->block_colors.count)
        return lmb_wrap_cage(shape, draft, scratch, error) && merge_points(draft, scratch, error);
    if (shape->view.kind == LMB_SOFT_RIG)
        return lmb_wrap_limbs(shape, draft, scratch, error) && merge_points(draft, scratch, error);
    if (shape->view.particles.tetrahedron_count) return lmb_wrap_tetrahedra(shape, draft, scratch, error);
    return (form == LMB_HULL_SOLID && !has_skin(shape)) || lmb_wrap_particles(shape, form, draft, scratch, error);
}

bool lmb_hull_build(lmb_rest_shape *shape, lmb_arena *scratch, lmb_error *error) {
    lmb_hull_form form = shape->radii ? LMB_HULL_BALLS : shape->view.outline_count ? LMB_HULL_OUTLINE : LMB_HULL_SOLID;
    lmb_hull_draft draft = {0};
    return wrap(shape, form, &draft, scratch, error) && lmb_hull_adopt(shape, form, &draft, scratch, error);
}

lmb_hull *lmb_hull_create(lmb_rest_shape *shape, lmb_hull_form form, float sharp_cosine, lmb_hull_draft *draft,
                          lmb_arena *scratch, lmb_error *error) {
    lmb_hull *hull = lmb_arena_allocate(&shape->arena, 1, sizeof *hull, error);
    if (!hull) return NULL;
    hull->form = form;
    hull->sharp_cosine = sharp_cosine;
    bool made = adopt_points(hull, shape, draft, scratch, error) &&
                adopt_faces(hull, &shape->arena, draft, scratch, error) &&
                (form != LMB_HULL_SOLID || find_ridges(hull, &shape->arena, scratch, error));
    return made ? hull : NULL;
}

bool lmb_hull_adopt(lmb_rest_shape *shape, lmb_hull_form form, lmb_hull_draft *draft, lmb_arena *scratch,
                    lmb_error *error) {
    if (!draft->face_count) return true;
    shape->hull = lmb_hull_create(shape, form, LMB_SHARP_COSINE, draft, scratch, error);
    return shape->hull != NULL;
}
