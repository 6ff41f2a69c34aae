/* The lowest eigenvalue of a spring net, by Chebyshev-filtered iteration (Zhou and Saad 2007): each round grows the
 * modes that are slower than the last estimate, and holds all the faster ones down. */
#include "soft/wobble.h"

#include <string.h>

enum { ROUNDS = 12, RIGID_MODES = 6, LEAST_PASSES = 4, MOST_PASSES = 150, SPRING_VISITS_A_ROUND = 1500000 };

typedef struct search {
    const lmb_spring_net *net;
    uint32_t count;
    lmb_vec3 *axes;                  /* Per spring, of unit length. */
    lmb_vec3 *mode, *before, *force; /* Per particle. */
    lmb_vec3 *rigid[RIGID_MODES];
    float fastest; /* No squared frequency is higher. */
} search;

static double inner(const search *s, const lmb_vec3 *a, const lmb_vec3 *b) {
    double sum = 0;
    for (uint32_t i = 0; i < s->count; i++) sum += s->net->masses[i] * lmb_v3_dot(a[i], b[i]);
    return sum;
}

/* Takes the first rigid modes out of `v`, and scales it to unit length. */
static void purify(const search *s, lmb_vec3 *v, int rigid_count) {
    for (int r = 0; r < rigid_count; r++) {
        float shared = (float)inner(s, v, s->rigid[r]);
        for (uint32_t i = 0; i < s->count; i++) v[i] = lmb_v3_add_scaled(v[i], s->rigid[r][i], -shared);
    }
    double squared = inner(s, v, v);
    for (uint32_t i = 0; i < s->count && squared > 0; i++) v[i] = lmb_v3_scale(v[i], (float)(1 / sqrt(squared)));
}

/* Fills `force`, and returns twice the mode's energy. */
static double load(const search *s) {
    const lmb_particles_desc *p = s->net->particles;
    double energy = 0;
    memset(s->force, 0, s->count * sizeof *s->force);
    for (size_t e = 0; e < p->edge_count; e++) {
        uint32_t a = p->edges[2 * e], b = p->edges[2 * e + 1];
        float stretch = lmb_v3_dot(lmb_v3_sub(s->mode[b], s->mode[a]), s->axes[e]),
              tension = s->net->stiffnesses[e] * stretch;
        s->force[a] = lmb_v3_add_scaled(s->force[a], s->axes[e], tension);
        s->force[b] = lmb_v3_add_scaled(s->force[b], s->axes[e], -tension);
        energy += tension * stretch;
    }
    return energy;
}

static void filter(search *s, float estimate) {
    uint32_t affordable = SPRING_VISITS_A_ROUND / s->net->particles->edge_count;
    float wanted = 2 * sqrtf(s->fastest / estimate), most = lmb_clamp((float)affordable, LEAST_PASSES, MOST_PASSES);
    float middle = (s->fastest + estimate) / 2, half = (s->fastest - estimate) / 2;
    for (uint32_t pass = 0, passes = (uint32_t)lmb_clamp(wanted, LEAST_PASSES, most); pass < passes; pass++) {
        load(s);
        for (uint32_t i = 0; i < s->count; i++) {
            lmb_vec3 next =
                lmb_v3_add_scaled(lmb_v3_scale(s->mode[i], middle / half), s->force[i], 1 / (half * s->net->masses[i]));
            s->before[i] = pass ? lmb_v3_sub(lmb_v3_scale(next, 2), s->before[i]) : next;
        }
        lmb_vec3 *next = s->before;
        s->before = s->mode;
        s->mode = next;
    }
}

/* Gershgorin's bound, with room to spare. */
static void measure_springs(search *s) {
    const lmb_particles_desc *p = s->net->particles;
    for (size_t e = 0; e < p->edge_count; e++) {
        const uint32_t *ends = p->edges + 2 * e;
        lmb_vec3 span = lmb_v3_sub(p->positions[ends[1]], p->positions[ends[0]]);
        /* The least depth would seed a mode across the plane, which nothing resists and which would be the slowest. */
        if (s->net->planar) span.z = 0;
        s->axes[e] = lmb_v3_unit(span);
        for (int end = 0; end < 2; end++) s->force[ends[end]].x += s->net->stiffnesses[e];
    }
    for (uint32_t i = 0; i < s->count; i++) s->fastest = lmb_max(s->fastest, 2.1f * s->force[i].x / s->net->masses[i]);
}

/* The first guess is smooth, as slow modes are, and has no symmetry that could hide one. */
static void start_modes(search *s) {
    static const lmb_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const lmb_vec3 *positions = s->net->particles->positions;
    lmb_bounds bounds = lmb_bounds_empty();
    for (uint32_t i = 0; i < s->count; i++) bounds = lmb_bounds_with_point(bounds, positions[i]);
    for (uint32_t i = 0; i < s->count; i++) {
        lmb_vec3 x = lmb_v3_scale(lmb_v3_sub(positions[i], bounds.min), 1 / lmb_bounds_size(bounds));
        if (s->net->planar) x.z = 0;
        for (int a = 0; a < 3; a++) {
            s->rigid[a][i] = axes[a];
            s->rigid[3 + a][i] = lmb_v3_cross(axes[a], x);
        }
        s->mode[i] = lmb_v3(x.y * (x.y + 2 * x.z + x.x), x.z * x.z + x.x * (0.7f * x.x - x.z),
                            s->net->planar ? 0 : x.x * (1.3f * x.x + 3 * x.y) - x.y * x.y);
    }
    for (int r = 0; r < RIGID_MODES; r++) purify(s, s->rigid[r], r);
}

bool lmb_slowest_wobble(const lmb_spring_net *net, double *squared_frequency, lmb_arena *scratch, lmb_error *error) {
    size_t count = net->particles->particle_count;
    search s = {.net = net, .count = (uint32_t)count};
    s.axes = lmb_arena_allocate(scratch, net->particles->edge_count, sizeof *s.axes, error);
    s.mode = lmb_arena_allocate(scratch, count, (3 + RIGID_MODES) * sizeof *s.mode, error);
    if (!s.axes || !s.mode) return false;
    s.before = s.mode + count;
    s.force = s.before + count;
    for (size_t r = 0; r < RIGID_MODES; r++) s.rigid[r] = s.force + (r + 1) * count;
    measure_springs(&s);
    start_modes(&s);
    for (int round = 0;; round++) {
        purify(&s, s.mode, RIGID_MODES);
        *squared_frequency = load(&s);
        if (round == ROUNDS || !(*squared_frequency > 0)) return true;
        filter(&s, (float)*squared_frequency);
    }
}
