/* Links between bones. Each moves what the next one starts from, so they are solved one at a time. */
#include "soft/spring_state.h"

/* Links meet colliders part of the way through their motion first, so that a fast one cannot jump them. */
enum { SWEEP_PASSES = 6, LINK_PASSES = 10, CLEARING_PASSES = 4 };

typedef struct contact {
    lmb_vec3 normal;
    float depth;
} contact;

/* For a sphere or capsule that keeps things out. */
static inline bool touches(const lmb_obstacle *obstacle, lmb_vec3 point, float radius, contact *found) {
    lmb_vec3 away = lmb_v3_sub(point, obstacle->start);
    if (obstacle->inverse_axis_squared > 0) {
        float along = lmb_v3_dot(away, obstacle->axis) * obstacle->inverse_axis_squared;
        away = lmb_v3_add_scaled(away, obstacle->axis, -lmb_clamp(along, 0, 1));
    }
    float squared = lmb_v3_dot(away, away), gap = obstacle->radius + radius;
    if (!(squared < gap * gap)) return false;
    *found = (contact){lmb_spring_unit_or(away, lmb_v3(0, 1, 0)), gap - sqrtf(squared)};
    return true;
}

/* The nearest direction whose component along `normal` is `height`. */
static lmb_vec3 tilt(lmb_vec3 direction, lmb_vec3 normal, float height) {
    if (!(height < 1)) return lmb_spring_unit_or(normal, direction);
    lmb_vec3 across = lmb_spring_across(direction, normal);
    across = lmb_v3_dot(across, across) > 1e-10f ? lmb_v3_unit(across) : lmb_spring_aside(normal);
    lmb_vec3 raised = lmb_v3_add_scaled(lmb_v3_scale(normal, height), across, sqrtf(lmb_max(1 - height * height, 0)));
    return lmb_spring_unit_or(raised, direction);
}

/* Turns the bone until its tail has come that far along the normal, or as far as it can. */
static void lift(lmb_link_end *end, lmb_vec3 normal, float distance) {
    end->direction = tilt(end->direction, normal, lmb_v3_dot(end->direction, normal) + distance / end->length);
}

static lmb_vec3 tip_of(const lmb_link_end *end) { return lmb_v3_add_scaled(end->head, end->direction, end->length); }

/* Bones before `first_free` are of a level that is finished. */
typedef struct link_pass {
    lmb_springs *springs;
    uint32_t first_free;
    float rewind; /* The share of their motion that colliders are taken back by. */
} link_pass;

/* Moves the sum of the tails, each times its weight, by `distance` along the normal. A tail takes less of that the more
 * its bone lies along the normal. */
static void push_ends(const link_pass *pass, const lmb_spring_thread *thread, const float weights[2], lmb_vec3 normal,
                      float distance) {
    float gives[2], total = 0;
    for (int end = 0; end < 2; end++) {
        uint32_t bone = thread->bones[end];
        float along = lmb_v3_dot(pass->springs->ends[bone].direction, normal);
        bool is_free = bone >= pass->first_free && pass->springs->ends[bone].length > 0;
        gives[end] = is_free ? weights[end] * (1.01f - along * along) : 0;
        total += gives[end] * weights[end];
    }
    for (int end = 0; end < 2; end++)
        if (total > 1e-6f && gives[end] != 0)
            lift(&pass->springs->ends[thread->bones[end]], lmb_v3_scale(normal, gives[end] < 0 ? -1.0f : 1.0f),
                 distance * fabsf(gives[end]) / total);
}

static void hold_length(const link_pass *pass, const lmb_spring_thread *thread) {
    const lmb_link_end *a = &pass->springs->ends[thread->bones[0]], *b = &pass->springs->ends[thread->bones[1]];
    lmb_vec3 span = lmb_v3_sub(tip_of(b), tip_of(a));
    lmb_vec3 animated = lmb_v3_sub(b->animated_tail, a->animated_tail);
    float excess = lmb_v3_length(span) - thread->slack * lmb_v3_length(animated);
    if (excess > 0) push_ends(pass, thread, (const float[]){1, -1}, lmb_v3_unit(span), excess);
}

/* How far along a segment it comes nearest to the obstacle's axis, from 0 to 1. */
static float nearest_share(const lmb_obstacle *obstacle, lmb_vec3 from, lmb_vec3 span) {
    lmb_vec3 away = lmb_v3_sub(from, obstacle->start), axis = obstacle->axis;
    float scale = obstacle->inverse_axis_squared;
    lmb_vec3 across = lmb_v3_add_scaled(span, axis, -lmb_v3_dot(span, axis) * scale);
    float share = lmb_clamp(-lmb_v3_dot(away, across) * lmb_spring_inverse_square(across), 0, 1);
    float along = lmb_clamp(lmb_v3_dot(lmb_v3_add_scaled(away, span, share), axis) * scale, 0, 1);
    return lmb_clamp(-lmb_v3_dot(lmb_v3_add_scaled(away, axis, -along), span) * lmb_spring_inverse_square(span), 0, 1);
}

static void collide_link(const link_pass *pass, const lmb_spring_thread *thread, const lmb_spring_joint *joint) {
    const lmb_springs *springs = pass->springs;
    const lmb_link_end *a = &springs->ends[thread->bones[0]], *b = &springs->ends[thread->bones[1]];
    for (uint32_t i = 0, count = lmb_spring_obstacle_count(springs, joint); i < count; i++) {
        lmb_obstacle obstacle = *lmb_spring_obstacle(springs, joint, i);
        if (obstacle.is_plane || obstacle.inside) continue; /* With both ends clear of these, all of it is. */
        if (pass->rewind > 0) {
            lmb_vec3 shift = lmb_v3_sub(obstacle.start_shift, a->anchor_shift);
            obstacle.start = lmb_v3_add_scaled(obstacle.start, shift, -pass->rewind);
            obstacle.axis = lmb_v3_add_scaled(obstacle.axis, obstacle.axis_shift, -pass->rewind);
            obstacle.inverse_axis_squared = lmb_spring_inverse_square(obstacle.axis);
        }
        lmb_vec3 from = tip_of(a);
        lmb_vec3 span = lmb_v3_sub(tip_of(b), from);
        float share = nearest_share(&obstacle, from, span), radius = a->radius + (b->radius - a->radius) * share;
        contact found;
        if (touches(&obstacle, lmb_v3_add_scaled(from, span, share), radius, &found))
            push_ends(pass, thread, (const float[]){1 - share, share}, found.normal, found.depth);
    }
}

static bool meet_the_same(const lmb_spring_joint *a, const lmb_spring_joint *b) {
    return a->picks_colliders == b->picks_colliders &&
           (!a->picks_colliders || (a->first_pick == b->first_pick && a->pick_count == b->pick_count));
}

/* The last passes leave lengths alone: a link that is too long shows less than a leg through a skirt. */
static void run_passes(lmb_springs *springs, uint32_t level) {
    const uint32_t *links = springs->level_threads.items + springs->level_threads.first[level];
    uint32_t count = springs->level_threads.first[level + 1] - springs->level_threads.first[level];
    for (int number = 1; number <= LINK_PASSES + CLEARING_PASSES; number++) {
        link_pass pass = {springs, springs->level_bones[level], lmb_max(1 - (float)number / SWEEP_PASSES, 0)};
        for (uint32_t i = 0; number <= LINK_PASSES && i < count; i++) hold_length(&pass, &springs->threads[links[i]]);
        for (uint32_t i = 0; i < count; i++) {
            const lmb_spring_thread *thread = &springs->threads[links[i]];
            const lmb_spring_joint *a = lmb_spring_joint_of(springs, thread->bones[0]);
            const lmb_spring_joint *b = lmb_spring_joint_of(springs, thread->bones[1]);
            collide_link(&pass, thread, a);
            if (!meet_the_same(a, b)) collide_link(&pass, thread, b);
        }
    }
}

void lmb_springs_take_ends(lmb_springs *springs, uint32_t level) {
    for (uint32_t first = springs->level_bones[level], bone = first; bone < springs->level_bones[level + 1]; bone++) {
        if (!springs->seats[bone].is_linked) continue;
        lmb_spring_work work;
        lmb_swing swing;
        lmb_spring_read(springs, springs->work, bone - first, &work, sizeof work);
        lmb_spring_read(springs, springs->swings, bone, &swing, sizeof swing);
        springs->ends[bone] =
            (lmb_link_end){work.head, swing.direction, work.animated_tail, work.anchor_shift, work.length, work.radius};
    }
}

void lmb_springs_solve_links(lmb_springs *springs, uint32_t level) {
    if (springs->level_threads.first[level] == springs->level_threads.first[level + 1]) return;
    lmb_springs_take_ends(springs, level);
    run_passes(springs, level);
    for (uint32_t bone = springs->level_bones[level]; bone < springs->level_bones[level + 1]; bone++) {
        if (!springs->seats[bone].is_linked) continue;
        lmb_swing swing;
        lmb_spring_read(springs, springs->swings, bone, &swing, sizeof swing);
        swing.direction = springs->ends[bone].direction;
        lmb_spring_write(springs, springs->swings, bone, &swing, sizeof swing);
    }
}
