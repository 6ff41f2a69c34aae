/* Lays a rig out for stepping: only the nodes that matter, level by level, with each bone's place in its chain. */
#include "soft/spring_state.h"

typedef struct node_plan {
    uint32_t joint, level, slot;
    bool needed;
} node_plan;

typedef struct builder {
    lmb_springs *springs;
    const lmb_spring_skeleton *skeleton;
    lmb_arena scratch;
    lmb_error *error;
    bool failed;
    const uint32_t *order;
    node_plan *nodes;
    uint32_t widest_level; /* In lanes. */
} builder;

/* After a failure it allocates nothing more. */
static void *take(builder *b, lmb_arena *arena, size_t count, size_t size) {
    void *items = b->failed ? NULL : lmb_arena_allocate(arena, count, size, b->error);
    b->failed = !items;
    return items;
}

static uint32_t center_of(const lmb_spring_joint *joint) {
    return joint->rule == LMB_SPRING_VRM ? joint->vrm.center : LMB_NONE;
}

static void need(builder *b, uint32_t node) {
    for (; node != LMB_NONE && !b->nodes[node].needed; node = b->skeleton->parents[node]) {
        b->nodes[node].needed = true;
        b->springs->slot_count++;
    }
}

static void plan_nodes(builder *b) {
    lmb_springs *springs = b->springs;
    const lmb_spring_rig *rig = &springs->rig;
    for (uint32_t n = 0; n < springs->node_count; n++) b->nodes[n].joint = LMB_NONE;
    for (uint32_t j = 0; j < rig->joint_count; j++) {
        b->nodes[rig->joints[j].node].joint = j;
        need(b, rig->joints[j].node);
        need(b, center_of(&rig->joints[j]));
    }
    springs->level_count = 1;
    for (uint32_t c = 0; c < rig->collider_count; c++) need(b, rig->colliders[c].node);
    for (uint32_t i = 0; i < springs->node_count; i++) {
        node_plan *node = &b->nodes[b->order[i]];
        uint32_t parent = b->skeleton->parents[b->order[i]];
        if (parent != LMB_NONE) node->level = b->nodes[parent].level + (b->nodes[parent].joint != LMB_NONE);
        if (node->needed && node->level >= springs->level_count) springs->level_count = node->level + 1;
    }
}

static bool plan_packs(builder *b) {
    lmb_springs *s = b->springs;
    uint32_t *sizes = take(b, &b->scratch, s->level_count, sizeof *sizes);
    s->level_bones = take(b, &s->arena, s->level_count + 1, sizeof *s->level_bones);
    if (b->failed) return false;
    s->track_animation = s->rig.link_count > 0;
    for (const node_plan *node = b->nodes; node < b->nodes + s->node_count; node++) {
        if (node->joint == LMB_NONE) continue;
        uint32_t center = center_of(&s->rig.joints[node->joint]);
        sizes[node->level]++;
        s->track_animation |= s->rig.joints[node->joint].rule == LMB_SPRING_PHYSICAL;
        s->centers_swing |= center != LMB_NONE && b->nodes[center].joint != LMB_NONE;
    }
    lmb_springs_pick_kernels(s, sizes);
    for (uint32_t level = 0, lanes = s->pose->lanes; level < s->level_count; level++) {
        uint32_t width = (sizes[level] + lanes - 1) / lanes * lanes;
        s->level_bones[level + 1] = s->bone_count += width;
        if (width > b->widest_level) b->widest_level = width;
    }
    return true;
}

static lmb_transform *take_pose(builder *b) {
    uint32_t count = b->springs->slot_count;
    lmb_transform *pose = take(b, &b->springs->arena, (size_t)count + LMB_GROUP, sizeof *pose);
    for (uint32_t i = 0; pose && i < LMB_GROUP; i++) pose[count + i] = lmb_transform_identity();
    return pose;
}

static bool allocate(builder *b) {
    lmb_springs *s = b->springs;
    lmb_arena *arena = &s->arena;
    size_t with_root = (size_t)s->slot_count + 1;
    s->slots = take(b, arena, s->slot_count, sizeof *s->slots);
    s->seats = take(b, arena, s->bone_count, sizeof *s->seats);
    s->bones = take(b, arena, s->bone_count, sizeof *s->bones);
    s->work = take(b, arena, b->widest_level, sizeof *s->work);
    s->ends = s->rig.link_count ? take(b, arena, s->bone_count, sizeof *s->ends) : NULL;
    s->threads = take(b, arena, s->rig.link_count, sizeof *s->threads);
    s->joint_bones = take(b, arena, s->rig.joint_count, sizeof *s->joint_bones);
    s->collider_slots = take(b, arena, s->rig.collider_count, sizeof *s->collider_slots);
    s->given = take_pose(b);
    s->incoming = take_pose(b);
    s->blended = take(b, arena, s->slot_count, sizeof *s->blended);
    s->animated = take(b, arena, with_root, sizeof *s->animated);
    s->state_size = s->bone_count * sizeof *s->swings + with_root * sizeof *s->frames +
                    s->rig.collider_count * sizeof *s->obstacles;
    s->state = take(b, arena, s->state_size, 1);
    s->saved_state = take(b, arena, s->state_size, 1);
    if (b->failed) return false;
    s->swings = s->state;
    s->frames = (lmb_spring_frame *)(s->swings + s->bone_count);
    s->obstacles = (lmb_obstacle *)(s->frames + with_root);
    return true;
}

static uint32_t slot_of(const builder *b, uint32_t node) {
    return node == LMB_NONE ? b->springs->slot_count : b->nodes[node].slot;
}

static bool sort_slots(builder *b) {
    lmb_springs *s = b->springs;
    uint32_t *keys = take(b, &b->scratch, s->node_count, sizeof *keys);
    if (!keys) return false;
    for (uint32_t i = 0; i < s->node_count; i++)
        keys[i] = b->nodes[b->order[i]].needed ? b->nodes[b->order[i]].level : LMB_NONE;
    lmb_buckets levels;
    if (!lmb_buckets_build(&levels, keys, s->node_count, s->level_count, &b->scratch, b->error)) return false;
    for (uint32_t j = 0; j < s->rig.joint_count; j++) s->joint_bones[j] = LMB_NONE;
    for (uint32_t slot = 0, bone = 0; slot < s->slot_count; slot++) {
        uint32_t n = b->order[levels.items[slot]];
        node_plan *node = &b->nodes[n];
        node->slot = slot;
        s->slots[slot] = (lmb_spring_slot){n, slot_of(b, b->skeleton->parents[n]), LMB_NONE};
        keys[slot] = node->joint == LMB_NONE ? node->level : LMB_NONE;
        if (bone < s->level_bones[node->level]) bone = s->level_bones[node->level];
        if (node->joint != LMB_NONE) s->slots[slot].bone = s->joint_bones[node->joint] = bone++;
    }
    return lmb_buckets_build(&s->level_plain_slots, keys, s->slot_count, s->level_count, &s->arena, b->error);
}

/* Lengths along a chain, for each slot. */
typedef struct measure {
    const lmb_spring_joint *joint;
    uint32_t above, first; /* The slots of the nearest joint above, if that is of the same chain, and of its root. */
    float length, from_root, beyond;
} measure;

static void measure_down(builder *b, measure *measures) {
    lmb_springs *s = b->springs;
    for (uint32_t i = 0; i < s->slot_count; i++) {
        const lmb_spring_slot *slot = &s->slots[i];
        const lmb_transform *local = &b->skeleton->transforms[slot->node];
        measure *m = &measures[i];
        s->animated[i] = lmb_frame_from(local->position, lmb_quat_unit(local->rotation), local->scale);
        m->above = LMB_NONE;
        if (slot->parent < s->slot_count) {
            const measure *parent = &measures[slot->parent];
            s->animated[i] = lmb_frame_mul(&s->animated[slot->parent], &s->animated[i]);
            if (!parent->joint)
                m->above = parent->above;
            else if (parent->joint->rule == LMB_SPRING_PHYSICAL)
                m->above = slot->parent;
        }
        if (slot->bone == LMB_NONE) continue;
        m->joint = &s->rig.joints[b->nodes[slot->node].joint];
        if (m->joint->rule != LMB_SPRING_PHYSICAL) m->above = LMB_NONE;
        m->first = m->above == LMB_NONE ? i : measures[m->above].first;
        m->length = lmb_v3_length(lmb_frame_vector(&s->animated[i], m->joint->tail));
        m->from_root = m->length + (m->above == LMB_NONE ? 0 : measures[m->above].from_root);
    }
}

static lmb_spring_bone describe_bone(const measure *m) {
    const lmb_spring_joint *joint = m->joint;
    lmb_spring_bone bone = {.tail = joint->tail,
                            .is_first = m->above == LMB_NONE,
                            .is_vrm = joint->rule == LMB_SPRING_VRM,
                            .has_center = center_of(joint) != LMB_NONE,
                            .vrm_gravity = joint->vrm.gravity,
                            .vrm_stiffness = joint->vrm.stiffness,
                            .vrm_drag = joint->vrm.drag_force,
                            .reach = 1,
                            .stiffening = 1};
    float reach = m->from_root + m->beyond;
    if (m->length > 1e-4f * reach) {
        bone.reach = reach / m->length;
        bone.stiffening = sqrtf(reach / m->from_root);
    } else if (m->length > 0) {
        bone.tail = lmb_v3(0, 0, 0); /* An exporter's rounding, with no direction worth following. */
    }
    return bone;
}

/* It takes every lane up to `end`, where the next bone is. */
static void seat_bone(const builder *b, uint32_t index, const measure *m, uint32_t end) {
    lmb_springs *s = b->springs;
    const lmb_spring_slot *slot = &s->slots[index];
    for (uint32_t lane = slot->bone; lane < end; lane++)
        s->seats[lane] = (lmb_spring_seat){.joint = b->nodes[slot->node].joint,
                                           .node = slot->node,
                                           .slot = index,
                                           .parent = slot->parent,
                                           .first = m->first,
                                           .center = slot_of(b, center_of(m->joint))};
    lmb_spring_bone bone = describe_bone(m);
    lmb_spring_write(s, s->bones, slot->bone, &bone, sizeof bone);
}

static bool measure_chains(builder *b) {
    lmb_springs *s = b->springs;
    measure *measures = take(b, &b->scratch, s->slot_count, sizeof *measures);
    if (!measures) return false;
    measure_down(b, measures);
    for (uint32_t i = s->slot_count, end = s->bone_count; i-- > 0;) {
        const measure *m = &measures[i];
        if (!m->joint) continue;
        if (m->above != LMB_NONE) measures[m->above].beyond = lmb_max(measures[m->above].beyond, m->length + m->beyond);
        seat_bone(b, i, m, end);
        end = s->slots[i].bone;
    }
    lmb_springs_form_parties(s);
    return true;
}

static bool sort_colliders(builder *b, bool on_bones) {
    lmb_springs *s = b->springs;
    uint32_t *levels = take(b, &b->scratch, s->rig.collider_count, sizeof *levels);
    for (uint32_t c = 0; levels && c < s->rig.collider_count; c++) {
        uint32_t n = s->rig.colliders[c].node;
        node_plan node = n == LMB_NONE ? (node_plan){.joint = LMB_NONE, .slot = LMB_NONE} : b->nodes[n];
        s->collider_slots[c] = node.slot;
        levels[c] = (node.joint != LMB_NONE) == on_bones ? node.level : LMB_NONE;
    }
    return levels && lmb_buckets_build(&s->level_colliders[on_bones], levels, s->rig.collider_count, s->level_count,
                                       &s->arena, b->error);
}

static bool sort_links(builder *b) {
    lmb_springs *s = b->springs;
    const lmb_spring_rig *rig = &s->rig;
    uint32_t *levels = take(b, &b->scratch, rig->link_count, sizeof *levels);
    for (uint32_t l = 0; levels && l < rig->link_count; l++) {
        s->threads[l].slack = 1 + lmb_or_default(rig->links[l].stretch, 0.2f);
        for (int end = 0; end < 2; end++) {
            const node_plan *node = &b->nodes[rig->links[l].nodes[end]];
            s->threads[l].bones[end] = s->slots[node->slot].bone;
            s->seats[s->threads[l].bones[end]].is_linked = true;
            if (node->level > levels[l]) levels[l] = node->level;
        }
    }
    return levels && lmb_buckets_build(&s->level_threads, levels, rig->link_count, s->level_count, &s->arena, b->error);
}

bool lmb_springs_build(lmb_springs *springs, const lmb_spring_skeleton *skeleton, lmb_error *error) {
    builder b = {.springs = springs, .skeleton = skeleton, .scratch.context = springs->arena.context, .error = error};
    b.failed = !lmb_spring_skeleton_sort(skeleton, &b.scratch, &b.order, error);
    b.nodes = take(&b, &b.scratch, springs->node_count, sizeof *b.nodes);
    if (b.nodes) plan_nodes(&b);
    bool built = b.nodes && plan_packs(&b) && allocate(&b) && sort_slots(&b) && measure_chains(&b) &&
                 sort_colliders(&b, false) && sort_colliders(&b, true) && sort_links(&b);
    lmb_arena_clear(&b.scratch);
    return built;
}
