/* Moves the particles under two places that meet. */
#include "soft/collider/touches.h"
#include "soft/island/member.h"
#include "soft/thin/state.h"

/* Of the smaller sheet's size: a second, and a second squared. */
#define UNKNOTTING_SPEED 0.25f
#define UNKNOTTING_ACCELERATION 150.0f
/* Where places are all but pinned, a push would lever their free corners across the room. */
#define LEAST_FREE_WEIGHT 0.05f

/* The particles that a meeting moves. */
typedef struct lever {
    lmb_vec4 *shifts[10]; /* At most an embedded edge and a plain one. */
    float weights[10];
    uint32_t count;
    lmb_vec3 apart, moved; /* The second is in this substep. */
} lever;

static inline void add_particle(lever *l, const lmb_thin *thin, uint32_t particle, float weight) {
    lmb_vec4 *shift = &thin->body->shifts[particle];
    lmb_vec3 at = lmb_v3_add(lmb_v3_add(lmb_xyz(thin->body->positions[particle]), thin->offset), lmb_xyz(*shift));
    l->apart = lmb_v3_add_scaled(l->apart, at, weight);
    l->moved = lmb_v3_add_scaled(l->moved, lmb_v3_sub(lmb_xyz(*shift), lmb_xyz(thin->was[particle])), weight);
    l->shifts[l->count] = shift;
    l->weights[l->count++] = weight;
}

static inline void add_point(lever *l, const lmb_thin *thin, uint32_t corner, float weight) {
    uint32_t point = lmb_particle_index(corner);
    if (!thin->embedding) add_particle(l, thin, point, weight);
    for (int c = 0; c < 4 && thin->embedding; c++)
        add_particle(l, thin, thin->embedding[point].particles[c], weight * thin->embedding[point].weights[c]);
}

static inline void clear(lever *l) {
    l->count = 0;
    l->apart = l->moved = lmb_v3(0, 0, 0);
}

/* Moves the first place by that much relative to the second, and returns the mass that this met. */
static inline float pull(const lever *l, lmb_vec3 move) {
    float mobility = 0, free_weight = 0;
    for (uint32_t i = 0; i < l->count; i++) {
        mobility += l->weights[i] * l->weights[i] * l->shifts[i]->w;
        free_weight += l->shifts[i]->w > 0 ? fabsf(l->weights[i]) : 0;
    }
    if (!(free_weight > LEAST_FREE_WEIGHT && mobility > 0)) return 0;
    float mass = 1 / mobility;
    for (uint32_t i = 0; i < l->count; i++) {
        lmb_vec4 *shift = l->shifts[i];
        *shift = lmb_with_w(lmb_v3_add_scaled(lmb_xyz(*shift), move, l->weights[i] * shift->w * mass), shift->w);
    }
    return mass;
}

static void report(const lmb_pair_group *group, uint32_t lane, lmb_vec3 normal, float mass_moved) {
    lmb_body *a = group->a->body, *b = group->b->body;
    lmb_vec3 at = lmb_xyz(*lmb_point_at(group->a->at, group->corners[0][lane]));
    if (group->of_edges)
        at = lmb_v3_add_scaled(at, lmb_v3_sub(lmb_xyz(*lmb_point_at(group->a->at, group->corners[1][lane])), at),
                               group->along[0][lane]);
    a->member->touched = b->member->touched = true;
    lmb_note_touch(a, b, lmb_v3_sub(at, group->a->offset), normal, mass_moved / a->substep_seconds);
}

void lmb_thin_push_apart(const lmb_pair_group *group, uint32_t lanes, float progress, float share_of_gap) {
    float friction = sqrtf(group->a->body->material.friction * group->b->body->material.friction);
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = lmb_lowest_bit(lanes);
        float s = group->along[0][lane], t = group->along[1][lane], gap = group->gap[lane];
        bool edges = group->of_edges;
        lever l;
        clear(&l);
        add_point(&l, group->a, group->corners[0][lane], edges ? 1 - s : 1);
        add_point(&l, edges ? group->a : group->b, group->corners[1][lane], edges ? s : s + t - 1);
        add_point(&l, group->b, group->corners[2][lane], edges ? t - 1 : -s);
        add_point(&l, group->b, group->corners[3][lane], -t);
        const float *rows = group->normal + lane;
        lmb_vec3 normal = lmb_v3(rows[0], rows[LMB_GROUP], rows[2 * LMB_GROUP]);
        float depth = share_of_gap * lmb_min(gap, group->found_at[lane] + gap * (LMB_THIN_EASING * progress)) -
                      lmb_v3_dot(l.apart, normal);
        if (!(depth > 0)) continue;
        lmb_vec3 slip = lmb_v3_add_scaled(l.moved, normal, -lmb_v3_dot(l.moved, normal));
        float grip = friction * depth, slipped = lmb_v3_dot(slip, slip);
        float mass = pull(&l, lmb_v3_add_scaled(lmb_v3_scale(normal, depth), slip,
                                                slipped > grip * grip ? -grip / sqrtf(slipped) : -1));
        if (group->a != group->b) report(group, lane, normal, mass * depth);
    }
}

void lmb_thin_ease_out(const lmb_crossing *crossing) {
    lever l;
    clear(&l);
    for (int c = 0; c < 5; c++)
        add_particle(&l, c < 2 ? crossing->a : crossing->b, lmb_particle_index(crossing->corners[c]),
                     crossing->weights[c]);
    float size = lmb_min(crossing->a->body->shape->size, crossing->b->body->shape->size);
    float seconds = crossing->a->body->substep_seconds;
    float wanting = UNKNOTTING_SPEED * size * seconds - lmb_v3_dot(l.moved, crossing->way_out);
    if (wanting > 0)
        pull(&l, lmb_v3_scale(crossing->way_out, lmb_min(wanting, UNKNOTTING_ACCELERATION * size * seconds * seconds)));
}
