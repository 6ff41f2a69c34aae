#include "soft/island/encounters.h"

#include "base/prefetch.h"
#include "soft/collider/touches.h"

/* A particle with less of a say is left out, which makes a point on a cage's corner one term and not four. */
#define LEAST_WEIGHT 1e-3f
/* A contact that is all but pinned would lever its free particles across the room. */
#define LEAST_FREE_WEIGHT 0.1f
/* In sizes a second, for bodies too small for `LMB_ESCAPE_SPEED` to be gentle. */
#define FASTEST_ESCAPE 2.0f
/* Of its size. Flesh snaps back from beyond its reach, and a contact that made good the whole of that in each substep
 * would shake it hard enough to fling whatever else it touches. */
#define LONGEST_PUSH_ON_FLESH 0.03f

static void add_term(lmb_encounter *encounter, uint32_t first, lmb_term term) {
    uint32_t t = first;
    while (t < encounter->count && encounter->terms[t].particle != term.particle) t++;
    if (t == encounter->count) encounter->terms[encounter->count++] = (lmb_term){term.particle, 0};
    encounter->terms[t].weight += term.weight;
}

/* Its weights sum to `sign`, so that the two sides' momenta cancel. Returns their mobility. */
static float add_side(lmb_encounter *encounter, const lmb_spot *spot, float sign, float *free_weight) {
    uint32_t first = encounter->count;
    float sum = 0, mobility = 0;
    for (int p = 0; p < 3; p++)
        for (int c = 0; c < 4 && spot->weights[p] != 0; c++) {
            float weight = spot->weights[p] * spot->points[p]->weights[c];
            if (!(fabsf(weight) >= LEAST_WEIGHT)) continue;
            add_term(encounter, first, (lmb_term){spot->points[p]->particles[c], weight});
            sum += weight;
        }
    for (lmb_term *term = encounter->terms + first; term < encounter->terms + encounter->count; term++) {
        float inverse_mass = spot->body->shifts[term->particle].w;
        *free_weight += inverse_mass > 0 ? term->weight : 0;
        term->weight *= sign / sum;
        mobility += term->weight * term->weight * inverse_mass;
    }
    return mobility;
}

/* The longest push that moves none of these particles too far. A point beside held particles levers the free ones. */
static float longest_push(const lmb_body *body, const lmb_term *term, const lmb_term *end, float mobility) {
    if (body->shape->view.kind != LMB_SOFT_FLESH) return INFINITY;
    float most = 0;
    for (; term < end; term++) most = lmb_max(most, fabsf(term->weight) * body->shifts[term->particle].w);
    return most > 0 ? LONGEST_PUSH_ON_FLESH * body->shape->size * mobility / most : INFINITY;
}

static inline lmb_vec3 sum_terms(const lmb_term *term, const lmb_term *end, const lmb_vec4 *values, lmb_vec3 sum) {
    for (; term < end; term++) sum = lmb_v3_add_scaled(sum, lmb_xyz(values[term->particle]), term->weight);
    return sum;
}

static inline lmb_vec3 parting_of(const lmb_body *body, const lmb_encounter *m) {
    lmb_vec3 own = sum_terms(m->terms, m->terms + m->own_count, body->shifts, lmb_v3(0, 0, 0));
    return sum_terms(m->terms + m->own_count, m->terms + m->count, m->other->shifts, own);
}

static float gap_now(const lmb_body *body, const lmb_encounter *m) {
    return m->gap + lmb_v3_dot(m->normal, parting_of(body, m));
}

/* Drops the wider half of the gaps. Once all that are left touch, the first to come are kept. */
static void thin_out(lmb_body *body) {
    lmb_member *member = body->member;
    float widest = 0;
    for (uint32_t i = 0; i < member->encounter_count; i++)
        widest = lmb_max(widest, gap_now(body, &member->encounters[i]));
    member->widest_gap = widest > 0 ? widest / 2 : -INFINITY;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < member->encounter_count; i++)
        if (gap_now(body, &member->encounters[i]) <= widest / 2) member->encounters[kept++] = member->encounters[i];
    member->encounter_count = kept;
}

static bool shares_a_particle(const lmb_encounter *m) {
    for (uint32_t a = 0; a < m->own_count; a++)
        for (uint32_t b = m->own_count; b < m->count; b++)
            if (m->terms[a].particle == m->terms[b].particle) return true;
    return false;
}

lmb_encounter *lmb_meet(const lmb_spot *own, const lmb_spot *other, lmb_vec3 normal, float gap, uint32_t feature) {
    lmb_body *body = own->body;
    lmb_member *member = body->member;
    if (member->encounter_count == member->encounter_capacity && gap < member->widest_gap) thin_out(body);
    if (member->encounter_count == member->encounter_capacity || !(gap < member->widest_gap)) return NULL;
    lmb_encounter *m = &member->encounters[member->encounter_count];
    float free_weight = 0;
    m->other = other->body;
    m->count = 0;
    float mobility = add_side(m, own, 1, &free_weight);
    m->own_count = m->count;
    mobility += add_side(m, other, -1, &free_weight);
    if (!(free_weight > LEAST_FREE_WEIGHT) || (m->other == body && shares_a_particle(m))) return NULL;

    lmb_vec3 parting = parting_of(body, m);
    float size = lmb_min(body->shape->size, m->other->shape->size);
    m->key = (uint32_t)(feature + (uint64_t)m->other->member->slot * 0x85EBCA6Bu) << 1 | 1;
    m->normal = normal;
    m->gap = gap - lmb_v3_dot(normal, parting);
    m->anchor = lmb_v3_add(parting, lmb_strays_get(member, m->key));
    m->mass = 1 / mobility;
    m->friction = sqrtf(body->material.friction * m->other->material.friction);
    m->escape = lmb_min(LMB_ESCAPE_SPEED, FASTEST_ESCAPE * size) * body->substep_seconds;
    m->longest_push = lmb_min(longest_push(body, m->terms, m->terms + m->own_count, mobility),
                              longest_push(m->other, m->terms + m->own_count, m->terms + m->count, mobility));
    m->pushed = 0;
    m->buried = false;
    member->encounter_count++;
    return m;
}

void lmb_encounter_part(const lmb_body *body, lmb_encounter *encounter, lmb_vec3 normal) {
    encounter->normal = normal;
    encounter->gap = -body->shape->size - lmb_v3_dot(normal, parting_of(body, encounter));
    encounter->friction = 0;
}

static inline void push_terms(const lmb_term *term, const lmb_term *end, lmb_vec4 *shifts, lmb_vec3 push) {
    for (; term < end; term++) {
        lmb_vec4 *shift = &shifts[term->particle];
        *shift = lmb_with_w(lmb_v3_add_scaled(lmb_xyz(*shift), push, term->weight * shift->w), shift->w);
    }
}

enum { CACHE_LINE = 64, ENCOUNTERS_AHEAD = 8 };

/* Friction holds to an anchor, as it does against a collider. */
void lmb_encounters_solve(lmb_body *body) {
    const lmb_member *member = body->member;
    for (uint32_t i = 0; i < member->encounter_count; i++) {
        lmb_encounter *m = &member->encounters[i];
        for (size_t at = 0; at < sizeof *m; at += CACHE_LINE) lmb_prefetch(m, ENCOUNTERS_AHEAD * sizeof *m + at);
        lmb_vec3 parting = parting_of(body, m), moved = lmb_v3_sub(parting, m->anchor);
        float depth = -m->gap - lmb_v3_dot(m->normal, parting);
        m->anchor = parting;
        if (!(depth > 0)) continue;
        float rise = lmb_v3_dot(moved, m->normal);
        float push = lmb_min(lmb_min(depth, m->longest_push), lmb_max(m->escape - rise, 0));
        lmb_vec3 slip = lmb_v3_add_scaled(moved, m->normal, -rise);
        float most = m->friction * push, squared = lmb_v3_dot(slip, slip);
        float held = squared > most * most ? most / sqrtf(squared) : 1;
        lmb_vec3 correction = lmb_v3_add_scaled(lmb_v3_scale(m->normal, push), slip, -held);
        m->anchor = lmb_v3_add(parting, correction);
        m->pushed += push;
        correction = lmb_v3_scale(correction, m->mass);
        push_terms(m->terms, m->terms + m->own_count, body->shifts, correction);
        push_terms(m->terms + m->own_count, m->terms + m->count, m->other->shifts, correction);
    }
}

static void take_blow(lmb_body *body, lmb_vec3 point, lmb_vec3 normal, float impulse) {
    lmb_member *member = body->member;
    member->touched = true;
    if (!body->shape->rules->step) return;
    member->blow = lmb_v3_add_scaled(member->blow, normal, impulse);
    member->blow_moment = lmb_v3_add_scaled(member->blow_moment, point, impulse);
    member->blow_size += impulse;
}

void lmb_encounters_close(lmb_body *body) {
    lmb_member *member = body->member;
    uint32_t pushed = 0;
    for (uint32_t i = 0; i < member->encounter_count; i++) pushed += member->encounters[i].pushed > 0;
    lmb_strays_clear(member, pushed);
    for (uint32_t i = 0; i < member->encounter_count; i++) {
        const lmb_encounter *m = &member->encounters[i];
        lmb_vec3 stray = lmb_v3_sub(m->anchor, parting_of(body, m));
        float impulse = m->pushed * m->mass / body->substep_seconds;
        if (!(impulse > 0 && isfinite(impulse + lmb_v3_dot(stray, stray)))) continue;
        lmb_strays_put(member, (lmb_stray){m->key, stray});
        lmb_vec3 point = sum_terms(m->terms, m->terms + m->own_count, body->positions, lmb_v3(0, 0, 0));
        point = sum_terms(m->terms, m->terms + m->own_count, body->shifts, point);
        if (m->other != body) lmb_note_touch(body, m->other, point, m->normal, impulse);
        take_blow(body, point, m->normal, impulse);
        take_blow(m->other, lmb_v3_add(point, lmb_origin_offset(body, m->other)), lmb_v3_scale(m->normal, -1), impulse);
    }
    member->encounter_count = 0;
}
