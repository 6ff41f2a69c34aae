/* An envelope's life, and its boxes for morph targets. */
#include "mesh/envelope.h"

#include "mesh/mesh.h"

static uint64_t bone_revision(const lmb_mesh *mesh) {
    return lmb_mesh_revision(mesh, LMB_BONE_WEIGHTS) + lmb_mesh_revision(mesh, LMB_BONE_INDICES);
}

bool lmb_envelope_is_current(const lmb_envelope *envelope, const lmb_mesh *mesh) {
    return envelope->position_revision == lmb_mesh_revision(mesh, LMB_POSITION) &&
           envelope->bone_revision == bone_revision(mesh);
}

/* For each of the targets' values, the box round the vertices that read it. */
static lmb_bounds *measure_readers(const lmb_mesh *mesh, lmb_arena *scratch, lmb_error *error) {
    const uint32_t *map = mesh->morphs.vertex_map;
    uint32_t count = map ? mesh->morphs.mapped_count : mesh->vertex_count;
    lmb_bounds *readers = lmb_arena_allocate(scratch, count, sizeof *readers, error);
    if (!readers) return NULL;
    for (uint32_t i = 0; i < count; i++) readers[i] = lmb_bounds_empty();
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        lmb_bounds *box = &readers[map ? map[v] : v];
        *box = lmb_bounds_with_point(*box, lmb_mesh_position(mesh, v));
    }
    return readers;
}

static lmb_vec3 target_value(const lmb_morph_target *target, uint32_t entry) {
    float p[3];
    lmb_array_read(&target->positions, entry, 1, 3, p);
    lmb_vec3 scale = target->position_scale;
    return lmb_v3_add(lmb_v3(p[0] * scale.x, p[1] * scale.y, p[2] * scale.z), target->position_offset);
}

static lmb_target_box measure_target(const lmb_mesh *mesh, const lmb_morph_target *target, const lmb_bounds *readers) {
    lmb_target_box box = {.shape = mesh->bounds};
    if (!target->positions.data) return box;
    uint32_t count = target->sparse_count;
    if (!target->sparse_indices) {
        box = (lmb_target_box){lmb_bounds_empty(), lmb_bounds_empty()};
        count = mesh->morphs.vertex_map ? mesh->morphs.mapped_count : mesh->vertex_count;
    }
    for (uint32_t entry = 0; entry < count; entry++) {
        lmb_bounds rest = readers[target->sparse_indices ? target->sparse_indices[entry] : entry];
        if (lmb_bounds_is_empty(rest)) continue;
        lmb_vec3 point = target_value(target, entry);
        lmb_bounds value = {point, point};
        box.moves = lmb_bounds_union(box.moves, target->absolute ? lmb_bounds_add_scaled(value, rest, -1) : value);
        box.shape = lmb_bounds_union(box.shape, target->absolute ? value : lmb_bounds_add_scaled(value, rest, 1));
    }
    return box;
}

/* Positions that were edited since may now be anywhere in the mesh's bounds. */
static void recall_targets(lmb_envelope *envelope, const lmb_mesh *mesh) {
    const lmb_envelope *kept = mesh->envelope;
    for (uint32_t t = 0; t < envelope->target_count; t++) {
        lmb_target_box *box = &envelope->targets[t];
        *box = kept->targets[t];
        if (kept->position_revision == envelope->position_revision) continue;
        if (mesh->morphs.targets[t].absolute)
            box->moves = lmb_bounds_union(box->moves, lmb_bounds_add_scaled(box->shape, mesh->bounds, -1));
        box->shape = lmb_bounds_add_scaled(mesh->bounds, box->moves, 1);
    }
}

static bool fill_targets(lmb_envelope *envelope, const lmb_mesh *mesh, lmb_arena *scratch, lmb_error *error) {
    if (!envelope->target_count) return true;
    envelope->targets = lmb_arena_allocate(&envelope->arena, envelope->target_count, sizeof(lmb_target_box), error);
    if (!envelope->targets) return false;
    if (!lmb_mesh_check_readable(mesh, LMB_CONTENT(LMB_POSITION) | LMB_CONTENT_MORPHS, NULL)) {
        recall_targets(envelope, mesh);
        return true;
    }
    const lmb_bounds *readers = measure_readers(mesh, scratch, error);
    for (uint32_t t = 0; readers && t < envelope->target_count; t++)
        envelope->targets[t] = measure_target(mesh, &mesh->morphs.targets[t], readers);
    return readers != NULL;
}

static bool recall_joints(lmb_envelope *envelope, const lmb_envelope *kept, lmb_error *error) {
    lmb_arena *arena = &envelope->arena;
    envelope->joints = lmb_arena_copy(arena, kept->joints, kept->joint_box_count, sizeof *kept->joints, error);
    envelope->blends = lmb_arena_copy(arena, kept->blends, kept->blend_count, sizeof *kept->blends, error);
    if (!envelope->joints || !envelope->blends) return false;
    envelope->joint_box_count = kept->joint_box_count;
    envelope->blend_count = kept->blend_count;
    envelope->joint_count = kept->joint_count;
    envelope->main_joint = kept->main_joint;
    if (kept->position_revision == envelope->position_revision) return true;
    for (uint32_t j = 0; j < kept->joint_box_count; j++) envelope->joints[j].rest = envelope->rest;
    for (size_t b = 0; b < kept->blend_count; b++) envelope->blends[b].rest = envelope->rest;
    return true;
}

static bool fill_joints(lmb_envelope *envelope, const lmb_mesh *mesh, lmb_arena *scratch, lmb_error *error) {
    lmb_contents needed = LMB_CONTENT(LMB_POSITION) | LMB_CONTENT_BONES;
    const lmb_envelope *kept = mesh->envelope;
    if (mesh->residence.released & needed && kept->joint_count && kept->bone_revision == envelope->bone_revision)
        return recall_joints(envelope, kept, error);
    return lmb_mesh_check_readable(mesh, needed, error) && lmb_envelope_measure_joints(envelope, mesh, scratch, error);
}

lmb_envelope *lmb_envelope_create(const lmb_context *context, const lmb_mesh *mesh, bool skinned, lmb_error *error) {
    lmb_envelope *envelope = lmb_allocate(context, 1, sizeof *envelope, error);
    if (!envelope) return NULL;
    *envelope = (lmb_envelope){.arena.context = context,
                               .position_revision = lmb_mesh_revision(mesh, LMB_POSITION),
                               .bone_revision = bone_revision(mesh),
                               .rest = mesh->bounds,
                               .target_count = mesh->morphs.target_count};
    lmb_arena scratch = {.context = context};
    bool filled =
        fill_targets(envelope, mesh, &scratch, error) && (!skinned || fill_joints(envelope, mesh, &scratch, error));
    lmb_arena_clear(&scratch);
    if (filled) return envelope;
    lmb_envelope_destroy(envelope);
    return NULL;
}

void lmb_envelope_destroy(lmb_envelope *envelope) {
    if (!envelope) return;
    lmb_arena_clear(&envelope->arena);
    lmb_free(envelope->arena.context, envelope);
}
