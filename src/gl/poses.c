#include "gl/poses.h"

#include "gl/texture_cache.h"

#include <string.h>

/* Some drivers allow blocks of gigabytes, which their compilers would take at their word. */
enum { LARGEST_BLOCK = 65536 };
_Static_assert(LARGEST_BLOCK / (2 * sizeof(lmb_vec4)) <= LMB_GL_MOST_BONES, "an influence must hold any bone's place");

/* How far a unit axis may lie from where a rotation puts it. Whatever `lmb_node_skin_is_rigid` accepts is within it. */
#define RIGID_TOLERANCE 1e-4f

static bool settle_budget(const char *field, uint32_t asked, size_t usual, size_t most, uint32_t *budget,
                          lmb_error *error) {
    *budget = asked ? asked : (uint32_t)usual;
    return asked <= most ||
           LMB_FAIL(error, LMB_ERROR_LIMIT, "lmb_renderer_desc.%s is %u; this OpenGL context holds at most %zu", field,
                    asked, most);
}

bool lmb_gl_poses_init(lmb_gl_poses *poses, const lmb_renderer_desc *desc, uint32_t budgets[LMB_GL_FORM_COUNT],
                       lmb_error *error) {
    GLint alignment = 0;
    GLint64 limit = 0;
    glGetIntegerv(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT, &alignment);
    glGetInteger64v(GL_MAX_UNIFORM_BLOCK_SIZE, &limit);
    poses->context = desc->context;
    poses->alignment = (size_t)alignment;
    glGenBuffers(1, &poses->block_buffer);
    size_t room = (size_t)(limit < LARGEST_BLOCK ? limit : LARGEST_BLOCK) - sizeof(lmb_gl_pose_block);
    size_t matrix = lmb_gl_bone_size(LMB_GL_MATRIX_FORM), rigid = lmb_gl_bone_size(LMB_GL_RIGID_FORM);
    if (!settle_budget("bone_budget", desc->bone_budget, room / matrix, room / matrix, &budgets[LMB_GL_MATRIX_FORM],
                       error) ||
        !settle_budget("rigid_bone_budget", desc->rigid_bone_budget, budgets[LMB_GL_MATRIX_FORM] * matrix / rigid,
                       room / rigid, &budgets[LMB_GL_RIGID_FORM], error))
        return false;
    for (int form = 0; form < LMB_GL_FORM_COUNT; form++)
        poses->block_sizes[form] = sizeof(lmb_gl_pose_block) + budgets[form] * lmb_gl_bone_size(form);
    return true;
}

void lmb_gl_poses_clear(lmb_gl_poses *poses) {
    lmb_free(poses->context, poses->blocks.bytes);
    lmb_free(poses->context, poses->offsets.bytes);
    lmb_free(poses->context, poses->active.bytes);
    lmb_free(poses->context, poses->bones.items);
    glDeleteBuffers(1, &poses->block_buffer);
    glDeleteTextures(1, &poses->active_table);
}

void lmb_gl_poses_begin(lmb_gl_poses *poses, const lmb_graph *graph) {
    poses->graph = graph;
    poses->blocks.size = poses->offsets.size = poses->active.size = 0;
}

static lmb_vec4 as_vector(lmb_quat q) { return (lmb_vec4){q.x, q.y, q.z, q.w}; }

static bool turns_alike(const lmb_mat4 *matrix, lmb_quat rotation) {
    static const lmb_vec3 axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int axis = 0; axis < 3; axis++) {
        lmb_vec3 gap = lmb_v3_sub(lmb_mat4_direction(matrix, axes[axis]), lmb_quat_rotate(rotation, axes[axis]));
        if (!(lmb_v3_length(gap) <= RIGID_TOLERANCE)) return false;
    }
    return true;
}

/* Each joint as a turn and a move between two matrices that all share: `bind`'s stretch first, and the rest of the
 * first joint's matrix last, which holds any scale above the skeleton. The move is exact at the mesh's middle, however
 * far its origin. False if some joint scales. */
static bool pack_rigid(const lmb_vertices *part, lmb_mat4 bind, lmb_gl_pose_block *head, lmb_vec4 *bones) {
    bind.m[12] = bind.m[13] = bind.m[14] = 0;
    lmb_vec3 middle = lmb_mat4_point(&bind, lmb_bounds_center(lmb_mesh_bounds(part->mesh)));
    lmb_mat4 to_first, unbind;
    if (!lmb_mat4_inverse(part->joints, &to_first) || !lmb_mat4_inverse(&bind, &unbind)) return false;
    to_first = lmb_mat4_mul(&bind, &to_first);
    head->before_bones = bind;
    head->after_bones = lmb_mat4_mul(part->joints, &unbind);
    for (uint32_t joint = 0; joint < part->joint_count; joint++) {
        lmb_mat4 relative = lmb_mat4_mul(&to_first, &part->joints[joint]);
        relative = lmb_mat4_mul(&relative, &unbind);
        lmb_quat rotation = lmb_joint_rotation(&relative);
        if (!turns_alike(&relative, rotation)) return false;
        *bones++ = as_vector(rotation);
        *bones++ = lmb_gl_v4(lmb_v3_sub(lmb_mat4_point(&relative, middle), lmb_quat_rotate(rotation, middle)), 0);
    }
    return true;
}

static void pack_matrices(const lmb_vertices *part, lmb_vec4 *bones) {
    for (const lmb_mat4 *joint = part->joints; joint < part->joints + part->joint_count; joint++) {
        for (const float *row = joint->m; row < joint->m + 3; row++)
            *bones++ = (lmb_vec4){row[0], row[4], row[8], row[12]};
        *bones++ = part->dual_quaternions ? as_vector(lmb_joint_rotation(joint)) : (lmb_vec4){0, 0, 0, 1};
    }
}

static lmb_gl_bone_form form_of(const lmb_gl_pose *pose) {
    return pose->features & LMB_GL_RIGID_BONES ? LMB_GL_RIGID_FORM : LMB_GL_MATRIX_FORM;
}

/* Returns where the section's bones go. */
static char *add_block(lmb_gl_poses *poses, const lmb_gl_pose_block *head, size_t bone_bytes, lmb_error *error) {
    size_t *offset = lmb_gl_pile_add(&poses->offsets, poses->context, sizeof *offset, error);
    if (!offset) return NULL;
    *offset = poses->blocks.size;
    size_t steps = (sizeof *head + bone_bytes + poses->alignment - 1) / poses->alignment;
    char *block = lmb_gl_pile_add(&poses->blocks, poses->context, steps * poses->alignment, error);
    return block ? (char *)memcpy(block, head, sizeof *head) + sizeof *head : NULL;
}

static bool add_sections(lmb_gl_poses *poses, const lmb_gl_pose *pose, lmb_gl_pose_block head, lmb_error *error) {
    size_t size = lmb_gl_bone_size(form_of(pose));
    for (; head.section < pose->skin->section_count; head.section++) {
        const lmb_gl_section *section = &pose->skin->sections[head.section];
        char *bones = add_block(poses, &head, section->joint_count * size, error);
        if (!bones) return false;
        for (size_t place = 0; place < section->joint_count; place++)
            memcpy(bones + place * size, (const char *)poses->bones.items + section->joints[place] * size, size);
    }
    return true;
}

static bool add_bones(lmb_gl_poses *poses, lmb_gl_mesh *copy, const lmb_vertices *part, lmb_gl_pose *pose,
                      lmb_gl_pose_block head, lmb_error *error) {
    lmb_vec4 *bones = lmb_gl_scratch_reserve(&poses->bones, poses->context, part->joint_count,
                                             lmb_gl_bone_size(LMB_GL_MATRIX_FORM), error);
    if (!bones) return false;
    const lmb_mat4 *binds = lmb_node_skin(poses->graph, part->node).inverse_binds;
    if (!part->dual_quaternions &&
        (pack_rigid(part, lmb_mat4_identity(), &head, bones) || (binds && pack_rigid(part, *binds, &head, bones)))) {
        pose->features |= LMB_GL_RIGID_BONES;
    } else {
        pose->features |= part->dual_quaternions ? LMB_GL_DUAL_BONES : LMB_GL_MATRIX_BONES;
        pack_matrices(part, bones);
    }
    pose->skin = lmb_gl_mesh_skin(copy, form_of(pose), error);
    if (!pose->skin) return false;
    if (pose->skin->joint_count > part->joint_count)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "mesh \"%s\" uses joint %u, but its skin has %u joints",
                        lmb_mesh_name(part->mesh), pose->skin->joint_count - 1, part->joint_count);
    pose->mirrored = lmb_mat4_mirrors(&part->joints[pose->skin->main_joint]);
    /* A mirror in the joints turns normal × tangent against the bitangent. */
    head.tangent_sign = pose->mirrored ? -1 : 1;
    return add_sections(poses, pose, head, error);
}

static bool add_morphs(lmb_gl_poses *poses, lmb_gl_mesh *copy, const lmb_vertices *part, lmb_gl_pose_block *head,
                       lmb_error *error) {
    if (!lmb_gl_mesh_morphs(copy, error)) return false;
    uint32_t count = lmb_mesh_morphs(part->mesh)->target_count;
    head->has_map = copy->morphs.has_map;
    head->active[0] = (int32_t)(poses->active.size / sizeof(lmb_gl_morph));
    for (int channel = 0; channel < LMB_GL_CHANNELS; channel++) {
        for (uint32_t target = 0; target < count && target < part->weight_count; target++) {
            if (part->weights[target] == 0 || !copy->morphs.targets[target][channel].words_per_value) continue;
            lmb_gl_morph *morph = lmb_gl_pile_add(&poses->active, poses->context, sizeof *morph, error);
            if (!morph) return false;
            *morph = lmb_gl_morph_at(&copy->morphs, part->mesh, target, channel, part->weights[target]);
        }
        head->active[channel + 1] = (int32_t)(poses->active.size / sizeof(lmb_gl_morph));
    }
    return true;
}

bool lmb_gl_poses_add(lmb_gl_poses *poses, lmb_gl_mesh *copy, const lmb_vertices *part, lmb_gl_pose *pose,
                      lmb_error *error) {
    lmb_gl_pose_block head = {0};
    *pose = (lmb_gl_pose){.owner = poses, .first_block = poses->offsets.size / sizeof(size_t)};
    if (part->weight_count && lmb_mesh_morphs(part->mesh)->target_count) {
        if (!add_morphs(poses, copy, part, &head, error)) return false;
        pose->features = LMB_GL_MORPHS;
        pose->targets = copy->morphs.table.name;
    }
    if (part->joint_count) return add_bones(poses, copy, part, pose, head, error);
    return !pose->features || add_block(poses, &head, 0, error);
}

bool lmb_gl_poses_send(lmb_gl_poses *poses, lmb_error *error) {
    if (!poses->blocks.size) return true;
    /* A shader's block must be bound whole, so the last section's runs on past its own bones. */
    glBindBuffer(GL_UNIFORM_BUFFER, poses->block_buffer);
    glBufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)(poses->blocks.size + LARGEST_BLOCK), NULL, GL_STREAM_DRAW);
    glBufferSubData(GL_UNIFORM_BUFFER, 0, (GLsizeiptr)poses->blocks.size, poses->blocks.bytes);
    return lmb_gl_table_upload(&poses->active_table, LMB_GL_TABLE_OF_QUADS, poses->active.bytes, poses->active.size,
                               error);
}

void lmb_gl_pose_bind(const lmb_gl_pose *pose, uint32_t section) {
    if (!pose->features) return;
    const lmb_gl_poses *poses = pose->owner;
    size_t offset = ((const size_t *)poses->offsets.bytes)[pose->first_block + section];
    glBindBufferRange(GL_UNIFORM_BUFFER, LMB_GL_POSE, poses->block_buffer, (GLintptr)offset,
                      (GLsizeiptr)poses->block_sizes[form_of(pose)]);
    if (pose->skin) lmb_gl_texture_bind(LMB_GL_INFLUENCE_UNIT, (lmb_gl_texture){pose->skin->influences.name, 0});
    if (!pose->targets) return;
    lmb_gl_texture_bind(LMB_GL_TARGET_UNIT, (lmb_gl_texture){pose->targets, 0});
    lmb_gl_texture_bind(LMB_GL_ACTIVE_UNIT, (lmb_gl_texture){poses->active_table, 0});
}
