/* Flesh and worn cloth. The body is stepped on the pose at each step's own time. What is shown is the pose at the
 * frame's time with the body's offsets added, so nothing that is attached can lag. */
#include "stage/follow.h"

#include "base/placement.h"
#include "stage/torn.h"

#include <string.h>

#define STAGE_GROUP 0x80000000U

typedef struct follower {
    lmb_vertex_streams *streams; /* For each of the shape's parts. Props have none. */
    uint32_t stream_count;
    lmb_mat4 *palette;  /* At the frame's time. */
    lmb_mat4 *incoming; /* Likewise, until it has been compared. */
    uint64_t revisions; /* Of the meshes that were last shown. */
} follower;

static bool add_body(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding, const lmb_soft_desc *desc,
                     lmb_error *error) {
    lmb_soft_desc body = *desc;
    if (desc->kind == LMB_SOFT_FLESH) body.pin_count = 0; /* They are in its paint. */
    if (!body.filter.group) body.filter.group = STAGE_GROUP | (uint32_t)(actor - (lmb_actor *)stage->actors.items);
    if (!lmb_binding_add_body(stage, actor, binding, *binding->shape, &body, error)) return false;
    binding->pinned = true;
    return true;
}

static bool bind_follower(lmb_stage *stage, lmb_actor *actor, lmb_soft_binding *binding, const lmb_soft_desc *desc,
                          lmb_error *error) {
    follower *own = binding->state = lmb_arena_allocate(&actor->arena, 1, sizeof *own, error);
    if (!own || !lmb_binding_make_vertices(stage, binding, error)) return false;
    binding->shape = lmb_follow_shape_take(stage, actor, binding, desc, &own->stream_count, error);
    if (!binding->shape || !add_body(stage, actor, binding, desc, error)) return false;
    uint32_t joint_count = actor->follow->joint_count;
    own->streams = lmb_arena_allocate(&actor->arena, own->stream_count, sizeof *own->streams, error);
    own->palette = lmb_arena_allocate(&actor->arena, joint_count, 2 * sizeof *own->palette, error);
    if (!own->streams || !own->palette) return false;
    own->incoming = own->palette + joint_count;
    for (uint32_t p = 0; p < binding->part_count; p++) {
        lmb_vertex_arrays slice = lmb_part_slice(binding->parts[p]);
        lmb_part_show(binding->parts[p], &slice);
        lmb_part_hand_over(stage, binding->parts[p]);
    }
    lmb_skin_matrices(stage->graph, &actor->follow->skin, lmb_v3(0, 0, 0), own->palette);
    return lmb_body_set_joints(stage->world, binding->body, own->palette, joint_count, error);
}

/* The world refuses only a pose too large for floats, which hides the parts and is warned of there. */
static void give_pose(lmb_stage *stage, const lmb_follow *follow, const lmb_soft_binding *binding, uint32_t number) {
    lmb_body_set_joints(stage->world, binding->body, lmb_follow_palette(follow, number), follow->joint_count, NULL);
}

static void jump_to(lmb_stage *stage, const lmb_follow *follow, lmb_soft_binding *binding, uint32_t number,
                    bool reset) {
    lmb_placement to = follow->stops[number].place;
    if (!lmb_body_teleport(stage->world, binding->body, to.position, to.rotation, reset, NULL)) return;
    binding->pins_before = binding->pins_after = to;
    give_pose(stage, follow, binding, number);
}

void lmb_follow_start_frame(lmb_stage *stage, const lmb_actor *actor) {
    lmb_follow *follow = actor->follow;
    for (uint32_t s = 0; follow->start && s < actor->soft_count; s++)
        if (lmb_binding_follows(&actor->soft[s]))
            jump_to(stage, follow, &actor->soft[s], 0, follow->start == LMB_FOLLOW_RESTARTS);
    follow->start = LMB_FOLLOW_CARRIES_ON;
}

static uint32_t step_number(const lmb_stage *stage, uint32_t steps_left) { return stage->clock.steps - steps_left + 1; }

static void before_step(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding, uint32_t steps_left) {
    const lmb_follow *follow = actor->follow;
    uint32_t number = step_number(stage, steps_left);
    if (follow->stops[number].jumped) jump_to(stage, follow, binding, number, true);
    lmb_binding_move_to(stage, actor, binding, follow->stops[number].place);
}

static void pose_step(lmb_stage *stage, const lmb_actor *actor, const lmb_soft_binding *binding, uint32_t steps_left) {
    give_pose(stage, actor->follow, binding, step_number(stage, steps_left));
}

/* Each of these two takes in a part of the frame's pose, and returns whether it has changed. */

static bool take_palette(const lmb_stage *stage, const lmb_actor *actor, follower *own) {
    const lmb_follow *follow = actor->follow;
    lmb_skin_matrices(stage->graph, &follow->skin, actor->placement.position, own->incoming);
    lmb_mat4 back = lmb_mat4_from_transform(
        &(lmb_transform){.rotation = lmb_quat_conjugate(actor->placement.rotation), .scale = {1, 1, 1}});
    bool changed = false;
    for (uint32_t j = 0; j < follow->joint_count; j++) {
        lmb_mat4 joint = lmb_mat4_mul(&back, &own->incoming[j]);
        for (int e = 0; e < 16; e++) changed |= joint.m[e] != own->palette[j].m[e];
        own->palette[j] = joint;
    }
    return changed;
}

static bool take_meshes(const lmb_stage *stage, const lmb_soft_binding *binding, follower *own) {
    uint64_t before = own->revisions;
    bool changed = false;
    own->revisions = 0;
    for (uint32_t p = 0; p < binding->part_count; p++) {
        changed |= lmb_part_take_weights(stage->graph, binding->parts[p]);
        own->revisions += binding->parts[p]->prepared->revision;
    }
    return changed || own->revisions != before;
}

static void move_rigidly(const lmb_mat4 *joint, const lmb_vertex_arrays *from, uint32_t count,
                         const lmb_vertex_arrays *to) {
    float handedness = lmb_mat4_mirrors(joint) ? -1 : 1;
    for (uint32_t v = 0; v < count; v++) {
        to->positions[v] = lmb_mat4_point(joint, from->positions[v]);
        if (to->normals) to->normals[v] = lmb_mat4_normal(joint, from->normals[v]);
        if (to->tangents) to->tangents[v] = lmb_tangent_moved(joint, from->tangents[v], handedness);
    }
}

/* Morphs and skins the part into the body's space. */
static void pose_part(const lmb_actor *actor, lmb_part *part, const lmb_mat4 *palette, const lmb_vertex_arrays *out) {
    const lmb_decoded_mesh *decoded = &part->prepared->decoded;
    const lmb_model_skin *skin = lmb_part_skin(actor, part);
    lmb_vertices pose = {.count = lmb_mesh_vertex_count(part->prepared->mesh),
                         .weights = part->weights,
                         .weight_count = lmb_mesh_morphs(part->prepared->mesh)->target_count,
                         .joints = palette + actor->follow->first_joints[part - actor->parts],
                         .joint_count = skin ? skin->joint_count : 0,
                         .dual_quaternions = actor->dual_quaternions};
    pose.mirrored = part->vertices.mirrored = lmb_mat4_mirrors(&pose.joints[skin ? decoded->main_joint : 0]);
    bool bends = lmb_pose_bends(&pose);
    if (bends && !lmb_decoded_deform(part->prepared->context, decoded, &(lmb_vertex_arrays){0}, &pose, out, NULL))
        out->positions[0].x = INFINITY; /* The part is then hidden, as any whose pose is too large. */
    if (!skin) move_rigidly(pose.joints, bends ? out : &decoded->rest, pose.count, out);
}

static bool read_follower(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding) {
    follower *own = binding->state;
    lmb_body_view body = lmb_body_data(stage->world, binding->body);
    if (!body.shape) return false;
    binding->transform =
        lmb_mat4_from_transform(&(lmb_transform){actor->placement.position, actor->placement.rotation, {1, 1, 1}});
    bool posed = take_palette(stage, actor, own), edited = take_meshes(stage, binding, own);
    if (lmb_binding_lags_tears(stage, binding) || lmb_binding_stays(binding, body.asleep, posed || edited)) return true;
    for (uint32_t p = 0; p < binding->part_count; p++) {
        lmb_vertex_arrays slice = lmb_part_slice(binding->parts[p]);
        pose_part(actor, binding->parts[p], own->palette, &slice);
        if (binding->parts[p]->torn) slice = lmb_part_spread_torn(binding->parts[p]);
        own->streams[p] = lmb_vertex_arrays_streams(&slice);
    }
    return lmb_body_add_offsets(stage->world, binding->body, body.asleep ? 1 : stage->clock.blend, own->streams,
                                own->stream_count, NULL);
}

const lmb_binding_kind lmb_follow_binding = {
    .bind = bind_follower, .before_step = before_step, .pose_step = pose_step, .read = read_follower};
