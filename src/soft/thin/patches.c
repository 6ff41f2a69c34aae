/* Divides a body's surface into patches under a tree, and reserves all that thin contact needs. */
#include "soft/lists.h"
#include "soft/rules.h"
#include "soft/sides.h"
#include "soft/thin/kernels.h"

/* Room for pairs. Two bodies that meet draw on both their stores. */
enum { OWN_PAIRS_PER_POINT = 32, SHEET_PAIRS_PER_POINT = 12, SOLID_PAIRS_PER_POINT = 4, SPARE_GROUPS = 16 };
enum { EDGES_PER_CROSSING = 8, SPARE_CROSSINGS = 64 };

typedef struct builder {
    lmb_thin *thin;
    const uint32_t *faces;
    uint32_t face_count;
    uint32_t *order; /* The faces, or failing those the points, as the tree has them. */
    uint32_t *patch_of_face;
    lmb_arena *arena, *scratch;
    lmb_error *error;
    bool failed;
} builder;

static void *take(builder *b, lmb_arena *arena, size_t count, size_t size) {
    void *items = b->failed ? NULL : lmb_arena_allocate(arena, count, size, b->error);
    b->failed = !items;
    return items;
}

static void *keep(builder *b, size_t count, size_t size) { return take(b, b->arena, count, size); }

static bool reserve_features(builder *b, int kind, uint32_t count) {
    lmb_features *features = &b->thin->features[kind];
    size_t padded = (size_t)count + LMB_GROUP;
    for (int c = 0; c <= kind; c++) features->corners[c] = keep(b, padded, sizeof(uint32_t));
    return !b->failed;
}

static bool lay_points(builder *b, const lmb_rest_shape *shape) {
    lmb_thin *thin = b->thin;
    size_t padded = (size_t)thin->point_count + LMB_GROUP;
    lmb_vec4 **arrays[] = {&thin->rest, &thin->at, &thin->safe, &thin->from, &thin->to};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) *arrays[i] = keep(b, padded, sizeof(lmb_vec4));
    thin->was = keep(b, shape->view.particles.particle_count, sizeof *thin->was);
    if (thin->skin_count) thin->outward = keep(b, thin->point_count, sizeof *thin->outward);
    const lmb_vec3 *rest = thin->embedding ? shape->hull->rest : shape->view.particles.positions;
    for (uint32_t i = 0; i < thin->point_count && !b->failed; i++)
        thin->rest[i] = lmb_with_w(rest[i], shape->radii && !thin->embedding ? shape->radii[i] : 0);
    return !b->failed;
}

static bool grow_tree(builder *b) {
    lmb_thin *thin = b->thin;
    uint32_t count = b->face_count ? b->face_count : thin->point_count;
    lmb_bounds *boxes = take(b, b->scratch, count, sizeof *boxes);
    lmb_box_node *nodes = take(b, b->scratch, count, 2 * sizeof *nodes);
    b->order = take(b, b->scratch, count, sizeof *b->order);
    if (b->failed) return false;
    for (uint32_t i = 0; i < count; i++) {
        b->order[i] = i;
        boxes[i] = lmb_bounds_empty();
        for (size_t c = 0; c < 3; c++)
            boxes[i] = lmb_bounds_with_point(boxes[i], lmb_xyz(thin->rest[b->face_count ? b->faces[3 * i + c] : i]));
    }
    thin->node_count = count ? lmb_box_tree_build(nodes, b->order, count, boxes, LMB_PATCH_FACES) : 0;
    thin->boxes = keep(b, thin->node_count, sizeof *thin->boxes);
    thin->patches = keep(b, thin->node_count, sizeof *thin->patches);
    thin->nodes = b->failed ? NULL : lmb_arena_copy(b->arena, nodes, thin->node_count, sizeof *nodes, b->error);
    return thin->nodes != NULL;
}

/* Patches must be filled in order. */
static void add_feature(lmb_thin *thin, uint32_t node, int kind, const uint32_t *points) {
    lmb_features *features = &thin->features[kind];
    if (!thin->patches[node].count[kind]++) thin->patches[node].first[kind] = features->count;
    for (int c = 0; c <= kind; c++) features->corners[c][features->count] = lmb_particle_offset(points[c]);
    features->count++;
}

static void add_neighbour(lmb_patch *patch, uint32_t node) {
    bool known = patch->neighbour_count && patch->neighbours[patch->neighbour_count - 1] == node;
    if (!known && patch->neighbour_count < LMB_PATCH_NEIGHBOURS) patch->neighbours[patch->neighbour_count++] = node;
}

static bool is_in_one_piece(const builder *b, const lmb_box_node *node) {
    uint32_t sets[LMB_PATCH_FACES], pieces = node->count;
    for (uint32_t i = 0; i < node->count; i++) {
        sets[i] = i;
        const uint32_t *own = b->faces + 3 * (size_t)b->order[node->first + i];
        for (uint32_t j = 0; j < i; j++) {
            const uint32_t *other = b->faces + 3 * (size_t)b->order[node->first + j];
            bool joined = false;
            for (int c = 0; c < 3; c++) joined |= (own[c] == other[0]) | (own[c] == other[1]) | (own[c] == other[2]);
            if (joined) pieces -= lmb_sets_join(sets, i, j);
        }
    }
    return pieces == 1;
}

/* Each point keeps a chain of the patches that have it, latest first. A link is a corner of a face. */
static bool add_faces_and_points(builder *b) {
    lmb_thin *thin = b->thin;
    uint32_t *latest = take(b, b->scratch, thin->point_count, sizeof *latest); /* One more than the link. */
    uint32_t *earlier = take(b, b->scratch, b->face_count, 3 * sizeof *earlier);
    b->patch_of_face = take(b, b->scratch, b->face_count, sizeof *b->patch_of_face);
    if (!reserve_features(b, LMB_FACE, b->face_count)) return false;
    for (uint32_t n = 0; n < thin->node_count; n++) {
        const lmb_box_node *node = &thin->nodes[n];
        for (uint32_t i = 0; i < node->count; i++) {
            uint32_t face = b->order[node->first + i];
            b->patch_of_face[face] = n;
            add_feature(thin, n, LMB_FACE, b->faces + 3 * (size_t)face);
            for (uint32_t link = 3 * face; link < 3 * face + 3; link++) {
                uint32_t point = b->faces[link], last = latest[point];
                if (!last) add_feature(thin, n, LMB_POINT, &point);
                if (last && b->patch_of_face[(last - 1) / 3] == n) continue;
                earlier[link] = last;
                latest[point] = link + 1;
                for (int depth = 0; last && depth < LMB_PATCH_NEIGHBOURS; last = earlier[last - 1], depth++)
                    add_neighbour(&thin->patches[b->patch_of_face[(last - 1) / 3]], n);
            }
        }
        thin->patches[n].in_one_piece = is_in_one_piece(b, node);
    }
    return true;
}

static bool add_edges(builder *b) {
    lmb_thin *thin = b->thin;
    size_t side_count = 3 * (size_t)b->face_count;
    uint32_t *keys = take(b, b->scratch, side_count, sizeof *keys), count = 0;
    const lmb_side *sides = keys ? lmb_sort_sides(b->faces, b->face_count, b->scratch, b->error) : NULL;
    if (!sides) return false;
    for (size_t i = 0; i < side_count; i++) {
        bool is_new = !i || sides[i].low != sides[i - 1].low || sides[i].high != sides[i - 1].high;
        keys[i] = is_new ? b->patch_of_face[sides[i].triangle] : LMB_NONE;
        count += is_new;
    }
    lmb_buckets by_patch;
    thin->wings = keep(b, count, sizeof *thin->wings);
    if (!reserve_features(b, LMB_EDGE, count) ||
        !lmb_buckets_build(&by_patch, keys, side_count, thin->node_count, b->scratch, b->error))
        return false;
    for (uint32_t e = 0; e < count; e++) {
        size_t i = by_patch.items[e];
        add_feature(thin, keys[i], LMB_EDGE, (uint32_t[]){sides[i].low, sides[i].high});
        thin->wings[e][0] = sides[i].apex;
        thin->wings[e][1] = i + 1 < side_count && keys[i + 1] == LMB_NONE ? sides[i + 1].apex : LMB_NONE;
    }
    return true;
}

/* A sheet's edge could cut across a solid's sharp one, with every point of both outside. Each goes with its first end.
 */
static bool add_ridges(builder *b, const lmb_hull *hull) {
    lmb_thin *thin = b->thin;
    uint32_t *patch_of_point = take(b, b->scratch, thin->point_count, sizeof *patch_of_point);
    uint32_t *keys = take(b, b->scratch, hull->ridge_count, sizeof *keys);
    if (b->failed) return false;
    for (uint32_t n = 0; n < thin->node_count; n++)
        for (uint32_t i = 0; i < thin->nodes[n].count; i++) patch_of_point[b->order[thin->nodes[n].first + i]] = n;
    for (uint32_t r = 0; r < hull->ridge_count; r++)
        keys[r] = lmb_is_sharp_at_rest(hull, &hull->ridges[r]) ? patch_of_point[hull->ridges[r].ends[0]] : LMB_NONE;
    lmb_buckets by_patch;
    if (!lmb_buckets_build(&by_patch, keys, hull->ridge_count, thin->node_count, b->scratch, b->error)) return false;
    uint32_t count = by_patch.first[thin->node_count];
    if (!reserve_features(b, LMB_EDGE, count)) return false;
    for (const uint32_t *r = by_patch.items; r < by_patch.items + count; r++)
        if (thin->patches[keys[*r]].count[LMB_EDGE] < LMB_PATCH_FEATURES)
            add_feature(thin, keys[*r], LMB_EDGE, hull->ridges[*r].ends);
    return true;
}

static bool fill_patches(builder *b, const lmb_hull *hull) {
    lmb_thin *thin = b->thin;
    if (!reserve_features(b, LMB_POINT, thin->point_count)) return false;
    if (b->face_count) return add_faces_and_points(b) && add_edges(b);
    for (uint32_t n = 0; n < thin->node_count; n++)
        for (uint32_t i = 0; i < thin->nodes[n].count; i++)
            add_feature(thin, n, LMB_POINT, &b->order[thin->nodes[n].first + i]);
    return !thin->embedding || add_ridges(b, hull);
}

/* For two things that are never needed at once. */
static void *keep_either(builder *b, uint64_t size, uint64_t other_size) {
    uint64_t most = size > other_size ? size : other_size;
    return keep(b, (size_t)(most / sizeof(float[LMB_GROUP])) + 1, sizeof(float[LMB_GROUP]));
}

static size_t box_row_length(const lmb_features *features) {
    return ((size_t)features->count / LMB_GROUP + 2) * LMB_GROUP;
}

static bool reserve_boxes(builder *b) {
    lmb_thin *thin = b->thin;
    uint64_t floats = 0;
    for (int kind = 0; kind < LMB_FEATURE_KINDS; kind++) floats += 6 * (uint64_t)box_row_length(&thin->features[kind]);
    void *room = thin->alongs =
        keep_either(b, (uint64_t)thin->group_capacity * sizeof *thin->alongs, floats * sizeof(float));
    float *row = room;
    for (lmb_features *features = thin->features; room && features < thin->features + LMB_FEATURE_KINDS; features++)
        for (int a = 0; a < 3; a++) {
            features->low[a] = row;
            features->high[a] = row + box_row_length(features);
            row += 2 * box_row_length(features);
        }
    return room != NULL;
}

static bool reserve_pairs(builder *b, bool meets_itself) {
    lmb_thin *thin = b->thin;
    size_t each = meets_itself ? OWN_PAIRS_PER_POINT : thin->is_sheet ? SHEET_PAIRS_PER_POINT : SOLID_PAIRS_PER_POINT;
    thin->group_capacity = (uint32_t)(each * thin->point_count / LMB_GROUP) + (b->face_count ? SPARE_GROUPS : 1);
    size_t normals = (size_t)b->face_count + LMB_GROUP;
    void *room = thin->groups =
        keep_either(b, (uint64_t)thin->group_capacity * sizeof *thin->groups, 2 * (uint64_t)normals * sizeof(lmb_vec4));
    if (!reserve_boxes(b)) return false;
    if (!b->face_count) return true;
    for (size_t end = 0; end < 2; end++) thin->normals[end] = (lmb_vec4 *)room + end * normals;
    thin->crossing_capacity = thin->features[LMB_EDGE].count / EDGES_PER_CROSSING + SPARE_CROSSINGS;
    thin->crossings = keep(b, thin->crossing_capacity, sizeof *thin->crossings);
    thin->knots.sets = keep(b, thin->point_count, sizeof *thin->knots.sets);
    thin->knots.pulls = keep(b, thin->point_count, sizeof *thin->knots.pulls);
    return !b->failed;
}

/* The surface of a cage or a rig lies between its particles. Any other body meets sheets with the particles themselves.
 */
static void choose_points(lmb_thin *thin, const lmb_rest_shape *shape) {
    const lmb_hull *hull = shape->hull;
    thin->point_count = shape->view.particles.particle_count;
    thin->is_sheet = !hull && shape->view.particles.triangle_count && !shape->rules->step;
    if (!hull || hull->form != LMB_HULL_SOLID) return;
    if (shape->view.particles.tetrahedron_count || shape->view.kind == LMB_SOFT_RIG) {
        thin->embedding = hull->points;
        thin->point_count = hull->point_count;
    }
    thin->skin = thin->embedding ? *hull->faces : shape->gas.triangles;
    thin->skin_count = thin->embedding ? hull->face_count : shape->gas.triangle_count;
}

bool lmb_thin_create(lmb_body *body, lmb_error *error) {
    lmb_thin *thin = body->thin = lmb_arena_allocate(&body->arena, 1, sizeof *thin, error);
    if (!thin) return false;
    thin->kernels = LMB_PICK_SIMD(lmb_thin_kernels, body->simd);
    thin->easing_steps = LMB_THIN_EASING_STEPS;
    choose_points(thin, body->shape);
    return !body->self_collision || lmb_thin_reserve(body, error);
}

bool lmb_thin_is_sheet(const lmb_body *body) { return body->thin->is_sheet; }

bool lmb_thin_reserve(lmb_body *body, lmb_error *error) {
    if (body->thin->reserved) return true;
    const lmb_rest_shape *shape = body->shape;
    lmb_thin thin = *body->thin;
    lmb_arena scratch = {.context = body->arena.context};
    builder b = {.thin = &thin, .arena = &body->arena, .scratch = &scratch, .error = error};
    if (thin.is_sheet || (body->self_collision && !thin.embedding && !shape->rules->step)) {
        b.faces = shape->view.particles.triangles;
        b.face_count = shape->view.particles.triangle_count;
    }
    thin.reserved = lay_points(&b, shape) && grow_tree(&b) && fill_patches(&b, shape->hull) &&
                    reserve_pairs(&b, body->self_collision && b.face_count);
    lmb_arena_clear(&scratch);
    if (thin.reserved) *body->thin = thin;
    return thin.reserved;
}
