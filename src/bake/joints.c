/* Recorded transforms as keys. */
#include "anim/track.h"
#include "bake/job.h"

static bool near_each(lmb_vec3 a, lmb_vec3 b) { return lmb_v3_length(lmb_v3_sub(a, b)) <= 1e-5f * lmb_v3_length(b); }

/* Some players blend quaternions as they are, so each key takes the sign that is nearer the last. */
static void list_rotations(const lmb_transform *frames, uint32_t count, lmb_quat last, float *values) {
    for (size_t f = 0; f < count; f++) {
        lmb_quat q = lmb_quat_unit(frames[f].rotation);
        if (q.x * last.x + q.y * last.y + q.z * last.z + q.w * last.w < 0) q = (lmb_quat){-q.x, -q.y, -q.z, -q.w};
        lmb_quat_put(q, values + 4 * f);
        last = q;
    }
}

/* Returns whether any differs from `rest`. */
static bool list_vectors(const lmb_transform *frames, uint32_t count, lmb_channel channel, const lmb_transform *rest,
                         float *values) {
    bool moves = false, scale = channel == LMB_CHANNEL_SCALE;
    for (size_t f = 0; f < count; f++) {
        lmb_vec3 value = scale ? frames[f].scale : frames[f].position;
        moves |= !near_each(value, scale ? rest->scale : rest->position);
        memcpy(values + 3 * f, &value, sizeof value);
    }
    return moves;
}

bool lmb_key_transforms(lmb_draft *draft, uint32_t node, const lmb_transform *frames, bool whole, bool animated,
                        lmb_error *error) {
    float *values = lmb_allocate(draft->context, draft->frame_count, sizeof(lmb_quat), error);
    if (!values) return false;
    const lmb_transform rest = draft->nodes[node].transform;
    bool added = true;
    for (lmb_channel channel = LMB_CHANNEL_POSITION; added && channel <= LMB_CHANNEL_SCALE; channel++) {
        if (channel == LMB_CHANNEL_ROTATION)
            list_rotations(frames, draft->frame_count, rest.rotation, values);
        else if (!whole || !(list_vectors(frames, draft->frame_count, channel, &rest, values) || animated))
            continue;
        added = lmb_draft_add_keys(draft, node, channel, values, error);
    }
    lmb_free(draft->context, values);
    return added;
}

bool lmb_key_joints(lmb_job *job, const lmb_member *member, lmb_error *error) {
    for (const lmb_keyed_joint *joint = member->joints; joint < member->joints + member->joint_count; joint++) {
        if (!lmb_key_transforms(&job->draft, member->first_node + joint->node, joint->frames, joint->whole,
                                member->animated[joint->node], error))
            return false;
        member->animated[joint->node] = true;
    }
    job->keyed_joints += member->joint_count;
    return true;
}
