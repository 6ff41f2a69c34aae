#include "bake/shapes/shapes.h"
#include "bake/shapes/unskin.h"

/* Shares of the tolerance. The rest is for the keys of the node that carries a free body. */
static const float shape_share = 0.85f, key_share = 0.05f;
/* Radians. Normals take the weights that positions chose, so this only says where a difference may be left out. */
static const float normal_tolerance = 0.06f;

typedef struct fitted {
    lmb_arena scratch;
    const lmb_piece *piece;
    lmb_shapes positions, normals;
    const float *weights;
    float reach; /* No vertex moves farther when every weight changes by 1. */
} fitted;

static const lmb_model_mesh *mesh_of(const lmb_draft *draft, const lmb_piece *piece) {
    return &draft->meshes[draft->nodes[piece->node].mesh];
}

static const lmb_vec3 *read_normals(const lmb_draft *draft, fitted *fit, lmb_error *error) {
    lmb_vec3 *normals = lmb_arena_allocate(&fit->scratch, fit->piece->vertex_count, sizeof *normals, error);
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
    lmb_arena *scratch = &fit->scratch;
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
    lmb_unskin_normals(draft->context, motion, fit->piece, &paths, rest);
    return lmb_shapes_fit(scratch, &paths, &curves, normal_tolerance, &fit->normals, error);
}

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
    uint32_t count = first_target + fit->positions.count;
    lmb_morph_target *targets = lmb_arena_allocate(&fit->scratch, count, sizeof *targets, error);
    if (!targets) return false;
    for (uint32_t t = 0; t < desc->morphs.target_count; t++) {
        targets[t] = desc->morphs.targets[t];
        if (desc->morphs.vertex_map && !unmap(&fit->scratch, desc, &targets[t], error)) return false;
    }
    for (uint32_t s = 0; s < fit->positions.count; s++) {
        lmb_morph_target *target = &targets[first_target + s];
        size_t first = (size_t)s * fit->piece->vertex_count + first_vertex;
        target->name = lmb_draft_name(draft, "limber", "shape", first_target + s, error);
        if (!target->name) return false;
        target->positions.data = fit->positions.offsets + first;
        if (s < fit->normals.count && desc->attributes[LMB_NORMAL].data)
            target->normals.data = fit->normals.offsets + first;
    }
    desc->morphs = (lmb_morph_set){.targets = targets, .target_count = count};
    return true;
}

static bool add_shapes(lmb_draft *draft, const lmb_motion *motion, fitted *fit, lmb_error *error) {
    uint32_t node = fit->piece->node, primitive_count = mesh_of(draft, fit->piece)->primitive_count;
    lmb_track track = {.node = node, .channel = LMB_CHANNEL_WEIGHTS, .weight_count = fit->positions.count};
    for (uint32_t p = 0; p < primitive_count; p++) {
        uint32_t own = lmb_mesh_morphs(mesh_of(draft, fit->piece)->primitives[p].mesh)->target_count;
        if (own > track.first_weight) track.first_weight = own;
    }
    for (uint32_t p = 0, first_vertex = 0; p < primitive_count; p++) {
        lmb_mesh_desc desc = lmb_draft_describe_mesh(draft, mesh_of(draft, fit->piece)->primitives[p].mesh);
        if (!append_targets(draft, fit, &desc, first_vertex, track.first_weight, error) ||
            !lmb_draft_replace_mesh(draft, node, p, &desc, error))
            return false;
        first_vertex += desc.vertex_count;
    }
    if (draft->nodes[node].weight_count > track.first_weight) draft->nodes[node].weight_count = track.first_weight;
    draft->added_targets += track.weight_count;
    if (fit->positions.worst_error > motion->tolerance)
        lmb_warn(
            draft->context,
            "\"%s\": %u morph targets come within %.2g%% of its size, not %.2g%%; raise the tolerance or bake less",
            draft->nodes[node].name, track.weight_count, 100.0 * fit->positions.worst_error / motion->size,
            100.0 * motion->tolerance / motion->size);
    return lmb_draft_add_keys(draft, &track, fit->weights, key_share * motion->tolerance / fit->reach, error);
}

bool lmb_bake_morphs(lmb_draft *draft, const lmb_motion *motion, lmb_error *error) {
    bool ok = true;
    for (uint32_t p = 0; ok && p < motion->piece_count; p++) {
        fitted fit = {.scratch = {.context = draft->context}, .piece = &motion->pieces[p]};
        ok = fit_piece(draft, motion, &fit, error) && (!fit.positions.count || add_shapes(draft, motion, &fit, error));
        lmb_arena_clear(&fit.scratch);
    }
    return ok;
}
