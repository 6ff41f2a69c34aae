#include "bake/shapes/targets.h"

#include "bake/keys/keys.h"
#include "bake/shapes/unskin.h"

/* Shares of the tolerance. The rest is for the keys of the node that carries a free body. */
static const float shape_share = 0.85f, key_share = 0.05f;
/* Radians. Normals take the weights that positions chose, so this only says where a difference may be left out. */
static const float normal_tolerance = 0.06f;

typedef struct fitted {
    lmb_arena *scratch;
    const lmb_piece *piece;
    lmb_shapes positions, normals;
    /* If set, one more target, held at a weight of 1. */
    lmb_vec3 *base_positions, *base_normals;
    float *weights;
    float reach; /* No vertex moves farther when every weight changes by 1. */
} fitted;

static const lmb_model_mesh *mesh_of(const lmb_draft *draft, const lmb_piece *piece) {
    return &draft->meshes[draft->nodes[piece->node].mesh];
}

static const lmb_vec3 *read_normals(const lmb_draft *draft, fitted *fit, lmb_error *error) {
    lmb_vec3 *normals = lmb_arena_allocate(fit->scratch, fit->piece->vertex_count, sizeof *normals, error);
    const lmb_model_mesh *mesh = mesh_of(draft, fit->piece);
    for (uint32_t p = 0, first = 0; normals && p < mesh->primitive_count; p++) {
        lmb_array array = lmb_mesh_array(mesh->primitives[p].mesh, LMB_NORMAL);
        uint32_t count = lmb_mesh_vertex_count(mesh->primitives[p].mesh);
        if (array.data) lmb_array_read(&array, 0, count, 3, (float *)(normals + first));
        first += count;
    }
    return normals;
}

static void remove_gains(fitted *fit, const float *gains) {
    size_t vertex_count = fit->piece->vertex_count;
    for (size_t v = 0; v < vertex_count; v++) {
        float reach = 0;
        for (size_t s = 0; s < fit->positions.count; s++) {
            lmb_vec3 *offset = &fit->positions.offsets[s * vertex_count + v];
            reach += lmb_v3_length(*offset);
            *offset = lmb_v3_scale(*offset, 1 / gains[v]);
        }
        fit->reach = lmb_max(fit->reach, reach);
    }
}

static bool fit_piece(const lmb_draft *draft, const lmb_motion *motion, fitted *fit, lmb_error *error) {
    lmb_arena *scratch = fit->scratch;
    float tolerance = shape_share * motion->tolerance;
    lmb_paths paths;
    lmb_curves curves;
    float *gains = lmb_arena_allocate(scratch, fit->piece->vertex_count, sizeof *gains, error);
    if (!gains || !lmb_paths_create(scratch, fit->piece->vertex_count, motion->frame_count, &paths, error))
        return false;
    lmb_unskin_positions(draft->context, motion, fit->piece, &paths, gains);
    if (!lmb_curves_find(draft, scratch, &paths, tolerance, &curves, error) ||
        !lmb_shapes_fit(scratch, &paths, &curves, tolerance, &fit->positions, error))
        return false;
    curves.count = fit->positions.count;
    if (!curves.count) return true;
    remove_gains(fit, gains);
    fit->weights = lmb_curves_weights(scratch, &paths, &curves, curves.count, error);
    if (!fit->weights) return false;
    if (!motion->normals) return true;
    const lmb_vec3 *rest = read_normals(draft, fit, error);
    if (!rest || !lmb_draft_progress(draft, "finding shapes", 1, error)) return false;
    lmb_unskin_normals(draft, motion, fit->piece, &paths, rest);
    return lmb_shapes_fit(scratch, &paths, &curves, normal_tolerance, &fit->normals, error);
}

static void close_loops(const lmb_draft *draft, const fitted *fit) {
    size_t count = fit->positions.count;
    for (const lmb_take *take = draft->takes; take < draft->takes + draft->take_count; take++)
        if (take->closed) lmb_loop_close(fit->weights + take->first_frame * count, take->frame_count, count);
}

static void rescale(const lmb_shapes *shapes, size_t vertex_count, const float *low, const float *high,
                    lmb_vec3 *base) {
    for (size_t s = 0; s < shapes->count; s++)
        for (size_t v = 0; v < vertex_count; v++) {
            lmb_vec3 *offset = &shapes->offsets[s * vertex_count + v];
            base[v] = lmb_v3_add_scaled(base[v], *offset, low[s]);
            *offset = lmb_v3_scale(*offset, high[s] - low[s]);
        }
}

/* Blender clamps animated weights to between 0 and 1. So each is counted from its least, and one more target, the sum
 * of the shapes at their least, makes up for that. */
static bool lift_weights(fitted *fit, uint32_t frame_count, lmb_error *error) {
    size_t count = fit->positions.count, vertex_count = fit->piece->vertex_count;
    float low[LMB_MOST_SHAPES] = {0}, high[LMB_MOST_SHAPES] = {0}, lowest = 0, widest = 0;
    for (size_t i = 0; i < frame_count * count; i++) {
        low[i % count] = lmb_min(low[i % count], fit->weights[i]);
        high[i % count] = lmb_max(high[i % count], fit->weights[i]);
    }
    for (size_t s = 0; s < count; s++) {
        lowest = lmb_min(lowest, low[s]);
        widest = lmb_max(widest, high[s] - low[s]);
    }
    if (lowest > -1e-4f && widest < 1.001f) return true;
    size_t width = count + 1;
    float *weights = lmb_arena_allocate(fit->scratch, frame_count, width * sizeof *weights, error);
    if (!weights) return false;
    fit->base_positions = lmb_arena_allocate(fit->scratch, vertex_count, 2 * sizeof(lmb_vec3), error);
    if (!fit->base_positions) return false;
    fit->base_normals = fit->base_positions + vertex_count;
    rescale(&fit->positions, vertex_count, low, high, fit->base_positions);
    rescale(&fit->normals, vertex_count, low, high, fit->base_normals);
    for (size_t f = 0; f < frame_count; f++) {
        for (size_t s = 0; s < count; s++)
            weights[f * width + s] = (fit->weights[f * count + s] - low[s]) / (high[s] - low[s]);
        weights[f * width + count] = 1;
    }
    fit->weights = weights;
    fit->reach *= widest;
    return true;
}

static uint32_t added_count(const fitted *fit) { return fit->positions.count + (fit->base_positions != NULL); }

static bool gather(lmb_arena *arena, lmb_array *array, const uint32_t *slots, uint32_t count, lmb_error *error) {
    if (!array->data) return true;
    float *values = lmb_arena_allocate(arena, count, 3 * sizeof *values, error);
    if (!values) return false;
    for (size_t i = 0; i < count; i++) lmb_array_read(array, slots[i], 1, 3, values + 3 * i);
    *array = (lmb_array){.data = values};
    return true;
}

/* Vertices that share a target's value need not share a simulated one, so each gets its own. */
static bool unmap(lmb_arena *arena, const lmb_mesh_desc *desc, lmb_morph_target *target, lmb_error *error) {
    const uint32_t *slots = desc->morphs.vertex_map;
    uint32_t count = desc->vertex_count;
    if (target->sparse_indices) {
        uint32_t *vertices =
            lmb_arena_allocate(arena, 2 * (size_t)count + desc->morphs.mapped_count, sizeof *vertices, error);
        if (!vertices) return false;
        uint32_t *found = vertices + count, *after_slot = found + count;
        for (uint32_t i = 0; i < target->sparse_count; i++) after_slot[target->sparse_indices[i]] = i + 1;
        count = 0;
        for (uint32_t v = 0; v < desc->vertex_count; v++)
            if (after_slot[slots[v]]) {
                vertices[count] = v;
                found[count++] = after_slot[slots[v]] - 1;
            }
        slots = found;
        target->sparse_indices = vertices;
        target->sparse_count = count;
    }
    return gather(arena, &target->positions, slots, count, error) &&
           gather(arena, &target->normals, slots, count, error) &&
           gather(arena, &target->tangents, slots, count, error);
}

static bool append_targets(lmb_draft *draft, fitted *fit, lmb_mesh_desc *desc, uint32_t first_vertex,
                           uint32_t first_target, lmb_error *error) {
    uint32_t count = first_target + added_count(fit);
    lmb_morph_target *targets = lmb_arena_allocate(fit->scratch, count, sizeof *targets, error);
    if (!targets) return false;
    for (uint32_t t = 0; t < desc->morphs.target_count; t++) {
        targets[t] = desc->morphs.targets[t];
        if (desc->morphs.vertex_map && !unmap(fit->scratch, desc, &targets[t], error)) return false;
    }
    for (uint32_t s = 0; s < added_count(fit); s++) {
        lmb_morph_target *target = &targets[first_target + s];
        bool base = s == fit->positions.count;
        size_t first = (size_t)s * fit->piece->vertex_count + first_vertex;
        target->name = lmb_draft_name(draft, "baked", base ? "base" : "shape", first_target + s, error);
        if (!target->name) return false;
        target->positions.data = base ? fit->base_positions + first_vertex : fit->positions.offsets + first;
        if (!desc->attributes[LMB_NORMAL].data || !fit->normals.count) continue;
        if (base || s < fit->normals.count)
            target->normals.data = base ? fit->base_normals + first_vertex : fit->normals.offsets + first;
    }
    desc->morphs = (lmb_morph_set){.targets = targets, .target_count = count};
    return true;
}

static bool append_to_primitives(lmb_draft *draft, fitted *fit, lmb_track *track, lmb_error *error) {
    const lmb_model_mesh *mesh = mesh_of(draft, fit->piece);
    for (uint32_t p = 0; p < mesh->primitive_count; p++) {
        uint32_t own = lmb_mesh_morphs(mesh->primitives[p].mesh)->target_count;
        if (own > track->first_weight) track->first_weight = own;
    }
    for (uint32_t p = 0, first_vertex = 0; p < mesh->primitive_count; p++) {
        lmb_mesh_desc desc = lmb_draft_describe_mesh(draft, mesh->primitives[p].mesh);
        if (!append_targets(draft, fit, &desc, first_vertex, track->first_weight, error) ||
            !lmb_draft_replace_mesh(draft, track->node, p, &desc, error))
            return false;
        first_vertex += desc.vertex_count;
    }
    lmb_model_node *node = &draft->nodes[track->node];
    if (node->weight_count > track->first_weight) node->weight_count = track->first_weight;
    return true;
}

bool lmb_targets_add(lmb_draft *draft, lmb_arena *scratch, const lmb_motion *motion, const lmb_piece *piece,
                     lmb_targets *targets, lmb_error *error) {
    fitted fit = {.scratch = scratch, .piece = piece};
    if (!fit_piece(draft, motion, &fit, error)) return false;
    *targets = (lmb_targets){.track = {.node = piece->node, .channel = LMB_CHANNEL_WEIGHTS},
                             .worst_error = lmb_max(fit.positions.worst_error, shape_share * motion->tolerance)};
    if (!fit.positions.count) return true;
    if (motion->influence_count) close_loops(draft, &fit);
    if (!lift_weights(&fit, motion->frame_count, error)) return false;
    targets->track.weight_count = added_count(&fit);
    targets->track.values = fit.weights;
    targets->slack = key_share * motion->tolerance / fit.reach;
    targets->worst_error += key_share * motion->tolerance;
    return append_to_primitives(draft, &fit, &targets->track, error);
}
