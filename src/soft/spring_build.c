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
        springs->bone_count += b->nodes[rig->joints[j].node].joint == LMB_NONE;
        b->nodes[rig->joints[j].node].joint = j;
        need(b, rig->joints[j].node);
        need(b, center_of(&rig->joints[j]));
    }
    for (uint32_t c = 0; c < rig->collider_count; c++) need(b, rig->colliders[c].node);
    for (uint32_t i = 0; i < springs->node_count; i++) {
        node_plan *node = &b->nodes[b->order[i]];
        uint32_t parent = b->skeleton->parents[b->order[i]];
        if (parent != LMB_NONE) node->level = b->nodes[parent].level + (b->nodes[parent].joint != LMB_NONE);
        if (node->needed && node->level >= springs->level_count) springs->level_count = node->level + 1;
    }
}

static bool allocate(builder *b) {
    lmb_springs *s = b->springs;
    lmb_arena *arena = &s->arena;
    s->slots = take(b, arena, s->slot_count, sizeof *s->slots);
    s->bones = take(b, arena, s->bone_count, sizeof *s->bones);
    s->threads = take(b, arena, s->rig.link_count, sizeof *s->threads);
    s->joint_bones = take(b, arena, s->rig.joint_count, sizeof *s->joint_bones);
    s->level_slots = take(b, arena, s->level_count + 1, sizeof *s->level_slots);
    s->level_bones = take(b, arena, s->level_count + 1, sizeof *s->level_bones);
    s->given = take(b, arena, s->slot_count, sizeof *s->given);
    s->incoming = take(b, arena, s->slot_count, sizeof *s->incoming);
    s->blended = take(b, arena, s->slot_count, sizeof *s->blended);
    s->animated = take(b, arena, s->slot_count, sizeof *s->animated);
    s->state_size = s->slot_count * sizeof *s->frames + s->bone_count * sizeof *s->swings +
                    s->rig.collider_count * sizeof *s->obstacles;
    s->state = take(b, arena, s->state_size, 1);
    s->saved_state = take(b, arena, s->state_size, 1);
    if (b->failed) return false;
    s->frames = s->state;
    s->swings = (lmb_swing *)(s->frames + s->slot_count);
    s->obstacles = (lmb_obstacle *)(s->swings + s->bone_count);
    return true;
}

static uint32_t slot_of(const builder *b, uint32_t node) { return node == LMB_NONE ? LMB_NONE : b->nodes[node].slot; }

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
        if (node->joint != LMB_NONE) {
            s->bones[bone] = (lmb_spring_bone){.joint = node->joint, .slot = slot};
            s->slots[slot].bone = s->joint_bones[node->joint] = bone++;
        }
        s->level_slots[node->level + 1] = slot + 1;
        s->level_bones[node->level + 1] = bone;
    }
    return true;
}

/* Lengths along a chain, for each slot. */
typedef struct measure {
    uint32_t above; /* The slot of the nearest joint above, if that is of the same chain. */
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
        if (slot->parent != LMB_NONE) {
            s->animated[i] = lmb_frame_mul(&s->animated[slot->parent], &s->animated[i]);
            uint32_t above = s->slots[slot->parent].bone;
            if (above == LMB_NONE)
                m->above = measures[slot->parent].above;
            else if (!lmb_spring_follows_vrm(s, above))
                m->above = slot->parent;
        }
        if (slot->bone == LMB_NONE) continue;
        lmb_spring_bone *bone = &s->bones[slot->bone];
        const lmb_spring_joint *joint = lmb_spring_joint_of(s, bone);
        if (joint->rule != LMB_SPRING_PHYSICAL) m->above = LMB_NONE;
        bone->tail = joint->tail;
        bone->center = slot_of(b, center_of(joint));
        bone->first = m->above == LMB_NONE ? slot->bone : s->bones[s->slots[m->above].bone].first;
        m->length = lmb_v3_length(lmb_frame_vector(&s->animated[i], bone->tail));
        m->from_root = m->length + (m->above == LMB_NONE ? 0 : measures[m->above].from_root);
    }
}

static bool measure_chains(builder *b) {
    lmb_springs *s = b->springs;
    measure *measures = take(b, &b->scratch, s->slot_count, sizeof *measures);
    if (!measures) return false;
    measure_down(b, measures);
    for (uint32_t i = s->bone_count; i-- > 0;) {
        lmb_spring_bone *bone = &s->bones[i];
        const measure *m = &measures[bone->slot];
        if (m->above != LMB_NONE) measures[m->above].beyond = lmb_max(measures[m->above].beyond, m->length + m->beyond);
        float reach = m->from_root + m->beyond;
        bone->reach = bone->stiffening = 1;
        if (m->length > 1e-4f * reach) {
            bone->reach = reach / m->length;
            bone->stiffening = sqrtf(reach / m->from_root);
        } else if (m->length > 0) {
            bone->tail = lmb_v3(0, 0, 0); /* An exporter's rounding, with no direction worth following. */
        }
    }
    return true;
}

static bool sort_colliders_and_links(builder *b) {
    lmb_springs *s = b->springs;
    const lmb_spring_rig *rig = &s->rig;
    uint32_t *slots = take(b, &b->scratch, rig->collider_count, sizeof *slots);
    uint32_t *levels = take(b, &b->scratch, rig->link_count, sizeof *levels);
    if (b->failed) return false;
    for (uint32_t c = 0; c < rig->collider_count; c++)
        slots[c] = rig->colliders[c].node == LMB_NONE ? s->slot_count : slot_of(b, rig->colliders[c].node);
    for (uint32_t l = 0; l < rig->link_count; l++) {
        s->threads[l].slack = 1 + lmb_or_default(rig->links[l].stretch, 0.2f);
        for (int end = 0; end < 2; end++) {
            const node_plan *node = &b->nodes[rig->links[l].nodes[end]];
            s->threads[l].bones[end] = s->slots[node->slot].bone;
            if (node->level > levels[l]) levels[l] = node->level;
        }
    }
    return lmb_buckets_build(&s->slot_colliders, slots, rig->collider_count, s->slot_count + 1, &s->arena, b->error) &&
           lmb_buckets_build(&s->level_threads, levels, rig->link_count, s->level_count, &s->arena, b->error);
}

bool lmb_springs_build(lmb_springs *springs, const lmb_spring_skeleton *skeleton, lmb_error *error) {
    builder b = {.springs = springs, .skeleton = skeleton, .scratch.context = springs->arena.context, .error = error};
    b.failed = !lmb_spring_skeleton_sort(skeleton, &b.scratch, &b.order, error);
    b.nodes = take(&b, &b.scratch, springs->node_count, sizeof *b.nodes);
    if (b.nodes) plan_nodes(&b);
    bool built = b.nodes && allocate(&b) && sort_slots(&b) && measure_chains(&b) && sort_colliders_and_links(&b);
    lmb_arena_clear(&b.scratch);
    return built;
}
