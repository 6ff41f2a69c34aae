/* A rig's rest shape, from a skeleton and its skin. */
#include "soft/rig_shape.h"

#include "base/check.h"
#include "mesh/array.h"

/* A joint's spring rings this many times as fast as the body, so that limbs bend more than they come apart. */
#define JOINT_FREQUENCY 5.0f
/* In a limb's standard deviations. A joint that is further out than this is drawn in. */
#define FURTHEST_JOINT 4.0f

typedef struct builder {
    lmb_rig_desc desc;
    lmb_rest_shape *shape;
    lmb_rig_shape *rig;
    lmb_vec3 *vertices;
    uint32_t *leaders; /* Per vertex: the bone with the largest weight. */
    uint32_t *bone_of; /* Per limb. */
    float size;
    lmb_arena scratch;
    lmb_error *error;
} builder;

static bool take_from_mesh(lmb_rig_desc *desc, lmb_error *error) {
    desc->vertex_count = lmb_mesh_vertex_count(desc->mesh);
    desc->positions = lmb_mesh_array(desc->mesh, LMB_POSITION);
    desc->bone_indices = lmb_mesh_array(desc->mesh, LMB_BONE_INDICES);
    desc->bone_weights = lmb_mesh_array(desc->mesh, LMB_BONE_WEIGHTS);
    lmb_contents read = LMB_CONTENT(LMB_POSITION) | LMB_CONTENT(LMB_BONE_INDICES) | LMB_CONTENT(LMB_BONE_WEIGHTS);
    return lmb_mesh_check_readable(desc->mesh, read, error);
}

static bool check_desc(lmb_rig_desc *desc, lmb_error *error) {
    if (!desc->bone_count || !desc->vertex_count)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "there are %u bones and %u vertices; a rig needs both",
                        desc->bone_count, desc->vertex_count);
    uint32_t most = lmb_context_limits(desc->context).particles / LMB_BONE_PARTICLES;
    if (desc->bone_count > most)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "bone_count is %u; the limit on particles allows %u", desc->bone_count,
                        most);
    if (!lmb_check_list("bones", desc->bones, desc->bone_count, error)) return false;
    for (uint32_t b = 0; b < desc->bone_count; b++) {
        if (lmb_check_finite("its transform", desc->bones[b].m, 16, error) &&
            (!desc->softness || !desc->softness[b] ||
             lmb_check_range("its softness", desc->softness[b], 1e-2f, 1e2f, error)))
            continue;
        lmb_error_prefix(error, "bone %u", b);
        return false;
    }
    return lmb_check_list("chosen", desc->chosen, desc->chosen_count, error) &&
           lmb_array_resolve("positions", &desc->positions, lmb_attribute_shape(LMB_POSITION), error) &&
           lmb_check_list("positions", desc->positions.data, desc->vertex_count, error);
}

static bool read_skin(builder *b) {
    const lmb_rig_desc *desc = &b->desc;
    b->vertices = lmb_arena_allocate(&b->scratch, desc->vertex_count, sizeof *b->vertices, b->error);
    b->leaders = lmb_arena_allocate(&b->scratch, desc->vertex_count, sizeof *b->leaders, b->error);
    float *weights = lmb_arena_allocate(&b->scratch, desc->vertex_count, sizeof *weights, b->error);
    if (!b->vertices || !b->leaders || !weights ||
        !lmb_reduce_influences(&desc->bone_indices, &desc->bone_weights, desc->vertex_count, 1, b->leaders, weights,
                               NULL, b->error))
        return false;
    lmb_array_read(&desc->positions, 0, desc->vertex_count, 3, &b->vertices->x);
    lmb_bounds bounds = lmb_bounds_empty();
    for (uint32_t v = 0; v < desc->vertex_count; v++) {
        if (b->leaders[v] >= desc->bone_count)
            return LMB_FAIL(b->error, LMB_ERROR_ARGUMENT, "vertex %u names bone %u of %u", v, b->leaders[v],
                            desc->bone_count);
        if (!lmb_check_vec3("a position", b->vertices[v], LMB_LARGEST_COORDINATE, b->error)) return false;
        bounds = lmb_bounds_with_point(bounds, b->vertices[v]);
    }
    b->shape->view.bounds = bounds;
    b->size = lmb_bounds_size(bounds);
    return b->size >= LMB_SMALLEST_SIZE ||
           LMB_FAIL(b->error, LMB_ERROR_ARGUMENT, "the skin is %g m across; a rig must be at least %g m", b->size,
                    LMB_SMALLEST_SIZE);
}

static bool read_skeleton(builder *b) {
    lmb_rig_shape *rig = b->rig;
    rig->bone_count = b->desc.bone_count;
    rig->bones = lmb_arena_copy(&b->shape->arena, b->desc.bones, rig->bone_count, sizeof *rig->bones, b->error);
    rig->limb_of = lmb_arena_allocate(&b->shape->arena, rig->bone_count, sizeof *rig->limb_of, b->error);
    b->bone_of = lmb_arena_allocate(&b->scratch, rig->bone_count, sizeof *b->bone_of, b->error);
    return rig->bones && rig->limb_of && b->bone_of &&
           lmb_rig_find_limbs(&b->desc, b->leaders, rig, b->bone_of, &b->scratch, b->error);
}

/* Puts the vertices in order of limb, and returns where each limb's end. */
static uint32_t *sort_vertices(builder *b) {
    uint32_t *ends = lmb_arena_allocate(&b->scratch, b->rig->limb_count + 1, sizeof *ends, b->error);
    lmb_vec3 *sorted = lmb_arena_allocate(&b->scratch, b->desc.vertex_count, sizeof *sorted, b->error);
    if (!ends || !sorted) return NULL;
    for (uint32_t v = 0; v < b->desc.vertex_count; v++) ends[b->rig->limb_of[b->leaders[v]] + 1]++;
    for (uint32_t l = 0; l < b->rig->limb_count; l++) ends[l + 1] += ends[l];
    for (uint32_t v = 0; v < b->desc.vertex_count; v++) sorted[ends[b->rig->limb_of[b->leaders[v]]]++] = b->vertices[v];
    b->vertices = sorted;
    return ends;
}

/* A touch must reach a particle from anywhere on the skin, so the spacing is the furthest that a probe is from one. */
static void add_probe(builder *b, uint32_t limb, lmb_vec3 point) {
    b->shape->probes[b->shape->probe_count++] = lmb_limb_embed(b->rig, limb, point);
    lmb_vec3 arm = lmb_v3_sub(point, b->rig->limbs[limb].center);
    float nearest = INFINITY;
    for (int p = 0; p < LMB_BONE_PARTICLES; p++)
        nearest = lmb_min(nearest, lmb_v3_length(lmb_v3_sub(arm, b->rig->limbs[limb].arms[p])));
    b->shape->spacing = lmb_max(b->shape->spacing, nearest);
}

static bool fit_limbs(builder *b) {
    lmb_rig_shape *rig = b->rig;
    lmb_rest_shape *shape = b->shape;
    const uint32_t *ends = sort_vertices(b);
    rig->limbs = lmb_arena_allocate(&shape->arena, rig->limb_count, sizeof *rig->limbs, b->error);
    shape->probes =
        lmb_arena_allocate(&shape->arena, rig->limb_count, LMB_MOST_BONE_PROBES * sizeof *shape->probes, b->error);
    if (!ends || !rig->limbs || !shape->probes) return false;
    for (uint32_t l = 0, first = 0; l < rig->limb_count; first = ends[l++]) {
        lmb_vec3 probes[LMB_MOST_BONE_PROBES];
        uint32_t count = lmb_limb_fit(&rig->limbs[l], b->vertices + first, ends[l] - first, b->size, probes);
        for (uint32_t p = 0; p < count; p++) add_probe(b, l, probes[p]);
        rig->limbs[l].firmness = 1 / lmb_or_default(b->desc.softness ? b->desc.softness[b->bone_of[l]] : 0, 1);
    }
    shape->view.embedding = shape->probes;
    shape->view.vertex_count = shape->probe_count;
    return true;
}

/* Mass goes by length and not by volume, which would leave thin legs too weak for the trunk that they carry. */
static bool make_particles(builder *b) {
    const lmb_rig_shape *rig = b->rig;
    uint32_t count = LMB_BONE_PARTICLES * rig->limb_count;
    lmb_vec3 *positions = lmb_arena_allocate(&b->shape->arena, count, sizeof *positions, b->error);
    float *masses = lmb_arena_allocate(&b->scratch, count, sizeof *masses, b->error), volume = 0;
    if (!positions || !masses) return false;
    for (uint32_t l = 0; l < rig->limb_count; l++) volume += rig->limbs[l].volume;
    for (uint32_t i = 0; i < count; i++) {
        const lmb_limb *limb = &rig->limbs[i / LMB_BONE_PARTICLES];
        positions[i] = lmb_v3_add(limb->center, limb->arms[i % LMB_BONE_PARTICLES]);
        masses[i] = limb->length;
    }
    b->shape->view.particles.positions = positions;
    b->shape->view.particles.particle_count = count;
    if (!lmb_shape_finish(b->shape, &(lmb_shape_details){.relative_masses = masses}, &b->scratch, b->error))
        return false;
    b->shape->size = b->size;
    b->shape->volume = volume;
    return true;
}

/* In a body of unit mass. */
static float mobility_at(const lmb_rest_shape *shape, const lmb_embedding *at) {
    float sum = 0;
    for (int p = 0; p < LMB_BONE_PARTICLES; p++) sum += at->weights[p] * at->weights[p];
    return sum / shape->mass_share[at->particles[0]];
}

/* `loads` sums, for each limb, what its ties add to the square of its highest frequency. */
static void tie_limbs(builder *b, uint32_t child, uint32_t parent, float *loads) {
    const lmb_limb *limb = &b->rig->limbs[child];
    const float *bone = b->rig->bones[b->bone_of[child]].m;
    lmb_vec3 arm = lmb_v3_sub(lmb_v3(bone[12], bone[13], bone[14]), limb->center);
    float out = lmb_v3_length(lmb_mat4_direction(&limb->to_unit, arm));
    lmb_vec3 joint = lmb_v3_add_scaled(limb->center, arm, FURTHEST_JOINT / lmb_max(out, FURTHEST_JOINT));
    lmb_tie *tie = &b->rig->ties[b->rig->tie_count++];
    *tie = (lmb_tie){{lmb_limb_embed(b->rig, child, joint), lmb_limb_embed(b->rig, parent, joint)}, 0};
    float own = mobility_at(b->shape, &tie->ends[0]), other = mobility_at(b->shape, &tie->ends[1]);
    tie->weight = limb->firmness * JOINT_FREQUENCY * JOINT_FREQUENCY / (own + other);
    loads[child] += 2 * tie->weight * own;
    loads[parent] += 2 * tie->weight * other;
}

static bool tie_joints(builder *b) {
    lmb_rig_shape *rig = b->rig;
    rig->ties = lmb_arena_allocate(&b->shape->arena, rig->limb_count, sizeof *rig->ties, b->error);
    float *loads = lmb_arena_allocate(&b->scratch, rig->limb_count, sizeof *loads, b->error);
    if (!rig->ties || !loads) return false;
    for (uint32_t l = 0; l < rig->limb_count && b->desc.parents; l++) {
        uint32_t parent = b->desc.parents[b->bone_of[l]];
        if (parent != LMB_NONE && rig->limb_of[parent] != l) tie_limbs(b, l, rig->limb_of[parent], loads);
    }
    for (uint32_t l = 0; l < rig->limb_count; l++)
        rig->fastest = lmb_max(rig->fastest, sqrtf(rig->limbs[l].firmness + loads[l]));
    return true;
}

static bool build(builder *b) {
    if ((b->desc.mesh && !take_from_mesh(&b->desc, b->error)) || !check_desc(&b->desc, b->error)) return false;
    b->shape->view.kind = LMB_SOFT_RIG;
    b->shape->rules = &lmb_rig_rules;
    b->shape->own = b->rig = lmb_arena_allocate(&b->shape->arena, 1, sizeof *b->rig, b->error);
    return b->rig && read_skin(b) && read_skeleton(b) && fit_limbs(b) && make_particles(b) && tie_joints(b);
}

lmb_rest_shape *lmb_rest_shape_from_rig(const lmb_rig_desc *desc, lmb_error *error) {
    if (!lmb_check_list("desc", desc, 1, error)) return NULL;
    builder b = {*desc, lmb_shape_new(desc->context, error), .scratch.context = desc->context, .error = error};
    bool built = b.shape && build(&b);
    lmb_arena_clear(&b.scratch);
    if (built) return b.shape;
    lmb_rest_shape_unref(b.shape);
    return NULL;
}
