/* A rank against still planes: its particles as in soft/motion_kernels.c, and its probes as in soft/collider/points.c.
 */
#include "soft/abreast/lanes.h"
#include "soft/collider/meeting.h"
#include "soft/collider/push.h"

#include <float.h>
#include <string.h>

/* A plane for each lane. One that has none has a margin of minus infinity, and never touches. */
typedef struct planes {
    float normal[3][LMB_LANES], margin[LMB_LANES], friction[LMB_LANES];
} planes;

/* One probe's `lmb_point_contact` in each lane. */
typedef struct contact {
    planes planes;
    float start[3][LMB_LANES], anchor[3][LMB_LANES], moved[3][LMB_LANES], pushed[LMB_LANES];
    uint32_t probe;
    float mass, unused[LMB_LANES - 2];
} contact;

_Static_assert(sizeof(contact) == sizeof(float[LMB_RANK_CONTACT_ROWS][LMB_LANES]), "the workspace must hold them");

static void put(float rows[3][LMB_LANES], uint32_t lane, lmb_vec3 v) {
    rows[0][lane] = v.x, rows[1][lane] = v.y, rows[2][lane] = v.z;
}

static lmb_vec3 get(const float *rows, uint32_t lane) {
    return lmb_v3(rows[lane], rows[LMB_LANES + lane], rows[2 * LMB_LANES + lane]);
}

static void clear_planes(planes *p) {
    lmb_lanes_store(*p->normal, lmb_w3_set(lmb_v3(0, 0, 0)));
    lmb_w_store(p->margin, lmb_w_set(-INFINITY));
    lmb_w_store(p->friction, lmb_w_zero());
}

static void put_plane(planes *p, uint32_t lane, const lmb_body *body, const lmb_near *near) {
    put(p->normal, lane, near->solid->axes[1]);
    p->margin[lane] = body->material.collision_margin;
    p->friction[lane] = near->friction;
}

/* The next of a body's contacts, after `done` of them, or NULL. */
static lmb_point_contact *waiting(const lmb_body *body, uint32_t done) {
    return body->near_count && done < body->meeting->point_count ? &body->meeting->points[done] : NULL;
}

/* The bodies' lists are merged by probe, so each keeps its order. `LMB_NONE` once all are done. */
static uint32_t next_probe(const lmb_rank *rank, const uint32_t *done) {
    uint32_t probe = LMB_NONE;
    for (uint32_t lane = 0; lane < rank->count; lane++) {
        const lmb_point_contact *own = waiting(rank->bodies[lane], done[lane]);
        if (own && own->point < probe) probe = own->point;
    }
    return probe;
}

static bool start(lmb_rank *rank) {
    for (uint32_t lane = 0; lane < rank->count; lane++)
        for (uint32_t n = 0; n < rank->bodies[lane]->near_count; n++) {
            const lmb_near *near = &rank->bodies[lane]->meeting->near[n];
            if (!near->solid->is_plane || near->moves) return false;
        }
    const lmb_rest_shape *shape = rank->bodies[0]->shape;
    if (!shape->probe_count) memset(rank->pushed, 0, shape->view.particles.particle_count * sizeof(float[LMB_LANES]));
    uint32_t done[LMB_LANES] = {0}, probe;
    for (rank->contact_count = 0; (probe = next_probe(rank, done)) != LMB_NONE; rank->contact_count++) {
        if (rank->contact_count == shape->probe_count) return false;
        contact *c = (contact *)rank->contacts + rank->contact_count;
        *c = (contact){0};
        clear_planes(&c->planes);
        c->probe = probe;
        for (uint32_t lane = 0; lane < rank->count; lane++) {
            const lmb_body *body = rank->bodies[lane];
            const lmb_point_contact *own = waiting(body, done[lane]);
            if (!own || own->point != probe) continue;
            done[lane]++;
            put_plane(&c->planes, lane, body, &body->meeting->near[own->near]);
            put(c->start, lane, own->start);
            put(c->anchor, lane, own->anchor);
            c->mass = own->mass;
        }
    }
    return true;
}

/* Adds to the rows of each body that touches. */
static void note_pushes(lmb_push_row *const rows[LMB_LANES], size_t particle, uint32_t touching, lmb_wide3 move,
                        lmb_wide push) {
    float moves[3][LMB_LANES], pushes[LMB_LANES];
    lmb_lanes_store(*moves, move);
    lmb_w_store(pushes, push);
    for (size_t lane = 0; lane < LMB_LANES; lane++) {
        if (!(touching >> lane & 1) || !rows[lane]) continue;
        lmb_push_row *row = &rows[lane][particle / LMB_GROUP];
        LMB_UNROLL
        for (size_t axis = 0; axis < 3; axis++)
            row->moves[axis * LMB_GROUP + particle % LMB_GROUP] += moves[axis][lane];
        row->pushed[particle % LMB_GROUP] += pushes[lane];
    }
}

static void hand_over_pushes(const lmb_rank *rank) {
    lmb_push_row *rows[LMB_LANES] = {0};
    for (uint32_t lane = 0; lane < rank->count; lane++)
        if (rank->bodies[lane]->near_count) rows[lane] = rank->bodies[lane]->meeting->near->rows;
    for (size_t i = 0; i < rank->bodies[0]->shape->view.particles.particle_count; i++) {
        lmb_wide pushed = lmb_w_load(rank->pushed + i * LMB_LANES);
        uint32_t touched = lmb_mask_bits(lmb_w_less(lmb_w_zero(), pushed));
        if (touched) note_pushes(rows, i, touched, lmb_lanes_load(rank->moves + lmb_lanes_of(i)), pushed);
    }
}

static void finish(const lmb_rank *rank) {
    if (!rank->bodies[0]->shape->probe_count) hand_over_pushes(rank);
    for (uint32_t lane = 0; lane < rank->count; lane++) {
        const lmb_body *body = rank->bodies[lane];
        uint32_t done = 0;
        for (const contact *c = (contact *)rank->contacts; waiting(body, done); c++) {
            if (c->planes.margin[lane] == -INFINITY) continue;
            lmb_point_contact *own = waiting(body, done++);
            own->anchor = get(*c->anchor, lane);
            own->effect = (lmb_effect){get(*c->moved, lane), get(*c->planes.normal, lane), c->pushed[lane]};
        }
    }
}

/* As `lmb_contact_correction`. */
LMB_INLINE lmb_wide3 correction(const planes *p, lmb_wide3 moved, lmb_wide depth, lmb_wide escape, lmb_wide *push) {
    lmb_wide3 normal = lmb_lanes_load(*p->normal);
    lmb_wide rise = lmb_w3_dot(moved, normal);
    *push = lmb_w_min(depth, lmb_w_max(lmb_w_sub(escape, rise), lmb_w_zero()));
    lmb_wide3 slip = lmb_w3_sub_scaled(moved, normal, rise);
    lmb_wide grip = lmb_w_mul(lmb_w_load(p->friction), *push), slipped = lmb_w3_dot(slip, slip), held = lmb_w_set(1);
    lmb_mask slides = lmb_w_less(lmb_w_mul(grip, grip), slipped);
    if (lmb_mask_bits(slides)) held = lmb_w_select(slides, lmb_w_div(grip, lmb_w_sqrt(slipped)), held);
    return lmb_w3_sub_scaled(lmb_w3_scale(normal, *push), slip, held);
}

LMB_INLINE void solve_probe(float *shifts, const lmb_vec4 *masses, const lmb_embedding *probe, contact *c,
                            lmb_wide most_escape) {
    lmb_wide3 shift =
        lmb_w3_scale(lmb_lanes_load(shifts + lmb_lanes_of(probe->particles[0])), lmb_w_set(probe->weights[0]));
    LMB_UNROLL
    for (int i = 1; i < 4; i++)
        shift = lmb_w3_add_scaled(shift, lmb_lanes_load(shifts + lmb_lanes_of(probe->particles[i])),
                                  lmb_w_set(probe->weights[i]));
    lmb_wide3 moved = lmb_w3_sub(shift, lmb_lanes_load(*c->anchor)), none = lmb_w3_set(lmb_v3(0, 0, 0));
    lmb_wide depth = lmb_w_sub(lmb_w_load(c->planes.margin), lmb_w3_dot(lmb_w3_add(lmb_lanes_load(*c->start), shift),
                                                                        lmb_lanes_load(*c->planes.normal)));
    lmb_mask touching = lmb_w_less(lmb_w_zero(), depth);
    if (!lmb_mask_bits(touching)) {
        lmb_lanes_store(*c->anchor, shift);
        return;
    }
    lmb_wide push, escape = lmb_w_min(most_escape, lmb_w_mul(lmb_w_set(FLT_MAX), depth));
    lmb_wide3 move = correction(&c->planes, moved, depth, escape, &push);
    lmb_lanes_store(*c->anchor, lmb_w3_select(touching, lmb_w3_add(shift, move), shift));
    /* No shift or sum is ever -0, so adding nothing leaves its bits alone. */
    lmb_mask pushes = lmb_w_less(lmb_w_zero(), push);
    move = lmb_w3_select(pushes, move, none);
    lmb_lanes_store(*c->moved, lmb_w3_add(lmb_lanes_load(*c->moved), move));
    lmb_w_store(c->pushed, lmb_w_add(lmb_w_load(c->pushed), lmb_w_select(pushes, push, lmb_w_zero())));
    for (int i = 0; i < 4; i++) {
        if (probe->weights[i] == 0) continue;
        float *corner = shifts + lmb_lanes_of(probe->particles[i]);
        lmb_wide share = lmb_w_set(probe->weights[i] * masses[probe->particles[i]].w * c->mass);
        lmb_lanes_store(corner, lmb_w3_add_scaled(lmb_lanes_load(corner), move, share));
    }
}

/* Nearly all pushes come from the first collider, and are summed in the lanes until the step ends. */
LMB_INLINE void sum_pushes(float *moves, float *pushed, lmb_mask touching, lmb_wide3 move, lmb_wide push) {
    lmb_wide3 none = lmb_w3_set(lmb_v3(0, 0, 0));
    lmb_wide3 before = lmb_w3_select(lmb_w_less(none.x, lmb_w_load(pushed)), lmb_lanes_load(moves), none);
    lmb_lanes_store(moves, lmb_w3_add(before, lmb_w3_select(touching, move, none)));
    lmb_w_store(pushed, lmb_w_add(lmb_w_load(pushed), lmb_w_select(touching, push, none.x)));
}

/* `rows` is NULL for the first collider. */
static void solve_particles(const lmb_rank *shared, const planes *p, lmb_wide3 center, lmb_push_row *const *rows) {
    const lmb_rank rank = *shared; /* A copy, which the stores below cannot alias. */
    const lmb_body *first = rank.bodies[0];
    lmb_wide zero = lmb_w_zero(), substep = lmb_w_set(first->substep_seconds), margin = lmb_w_load(p->margin);
    lmb_wide3 normal = lmb_lanes_load(*p->normal);
    for (size_t i = 0, count = first->shape->view.particles.particle_count; i < count; i++) {
        size_t at = lmb_lanes_of(i);
        lmb_wide3 shift = lmb_lanes_load(rank.shifts + at);
        lmb_wide3 point = lmb_w3_add(lmb_w3_sub(lmb_lanes_load(rank.positions + at), center), shift);
        lmb_wide depth = lmb_w_sub(margin, lmb_w3_dot(point, normal)), push;
        lmb_mask touching = lmb_w_less(zero, depth);
        if (!lmb_mask_bits(touching) || first->positions[i].w == 0) continue;

        lmb_wide3 moved = lmb_w3_add_scaled(lmb_w3_sub(shift, lmb_lanes_load(rank.predicted + at)),
                                            lmb_lanes_load(rank.velocities + at), substep);
        lmb_wide3 freed = lmb_pushed_out(shift, moved, normal, depth, substep, lmb_w_load(p->friction), &push);
        lmb_lanes_store(rank.shifts + at, lmb_w3_select(touching, freed, shift));
        if (!rows)
            sum_pushes(rank.moves + at, rank.pushed + i * LMB_LANES, touching, lmb_w3_sub(freed, shift), push);
        else
            note_pushes(rows, i, lmb_mask_bits(touching), lmb_w3_sub(freed, shift), push);
    }
}

/* Against each body's nth collider. False if none has so many. */
static bool solve_rows(const lmb_rank *rank, uint32_t n) {
    planes p;
    float centers[3][LMB_LANES] = {{0}};
    lmb_push_row *rows[LMB_LANES] = {0};
    bool any = false;
    clear_planes(&p);
    for (uint32_t lane = 0; lane < rank->count; lane++) {
        const lmb_body *body = rank->bodies[lane];
        if (n >= body->near_count || !body->meeting->near[n].rows) continue;
        put_plane(&p, lane, body, &body->meeting->near[n]);
        put(centers, lane, body->meeting->near[n].center);
        rows[lane] = body->meeting->near[n].rows;
        any = true;
    }
    if (any) solve_particles(rank, &p, lmb_lanes_load(*centers), n ? rows : NULL);
    return any;
}

static void solve(const lmb_rank *rank) {
    const lmb_body *first = rank->bodies[0];
    for (uint32_t n = 0; solve_rows(rank, n);) n++;
    lmb_wide escape = lmb_w_set(LMB_ESCAPE_SPEED * first->substep_seconds);
    contact *contacts = (contact *)rank->contacts;
    for (uint32_t i = 0; i < rank->contact_count; i++)
        solve_probe(rank->shifts, first->positions, &first->shape->probes[contacts[i].probe], &contacts[i], escape);
}

const lmb_rank_plane_kernels LMB_PER_SIMD(lmb_rank_plane_kernels) = {start, solve, finish};
