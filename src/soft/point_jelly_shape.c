/* The masses, core and springs of a jelly of springs. */
#include "base/exact.h"
#include "soft/lists.h"
#include "soft/outline.h"
#include "soft/point_jelly.h"
#include "soft/room.h"
#include "soft/sides.h"
#include "soft/stitches.h"
#include "soft/wobble.h"

#define CORE_MASS 0.3f
/* Of the largest sphere there that fits. The rest is room to squash before the core lands too. */
#define CORE_RADIUS 0.7f
#define LIGHTEST_SHARE_OF_MEAN 0.3f
/* The spokes' stiffness against a uniform stretch ÷ the other springs'. With edges, only they keep the skin from
 * buckling. */
#define SPOKE_STIFFNESS 1.5
/* A net with a mechanism in it has no slowest wobble. Its spokes ring at most 50 times faster than asked. */
#define MOST_STIFFENING 2500.0
#define FLATNESS 1e-4f /* Of the size. */

typedef struct builder {
    lmb_rest_shape *shape;
    lmb_particles_desc *particles;
    lmb_spokes *spokes;
    uint32_t point_count;
    float *masses, *stiffnesses;
    uint32_t (*springs)[2];
} builder;

static bool check_points(const lmb_soft_surface *surface, uint32_t count, lmb_error *error) {
    float depth = surface->bounds.max.z - surface->bounds.min.z;
    if (surface->desc->planar && depth > FLATNESS * lmb_bounds_size(surface->bounds))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "planar jelly must be flat in xy, but the mesh is %g m deep in z",
                        depth);
    if (surface->desc->structure == LMB_JELLY_PAIRS && count > LMB_MAX_PAIRED_POINTS)
        return LMB_FAIL(error, LMB_ERROR_LIMIT,
                        "the mesh has %u distinct positions, and springs between all pairs take at most %d; use the "
                        "cage structure, which takes any mesh",
                        count, LMB_MAX_PAIRED_POINTS);
    return true;
}

/* A triangle's area goes to its corners by their angles, so a cube's corners weigh the same however its faces are cut.
 */
static void share_mass(const builder *b) {
    const lmb_particles_desc *p = b->particles;
    double area = 0, total = 0;
    for (const uint32_t *c = p->triangles; c < p->triangles + 3 * (size_t)p->triangle_count; c += 3) {
        float own = lmb_face_area(p->positions, c);
        for (int i = 0; i < 3; i++) {
            lmb_vec3 at = p->positions[c[i]];
            float along =
                lmb_v3_dot(lmb_v3_sub(p->positions[c[(i + 1) % 3]], at), lmb_v3_sub(p->positions[c[(i + 2) % 3]], at));
            b->masses[c[i]] += own * (float)(lmb_atan2(2 * own, along) / LMB_PI);
        }
        area += own;
    }
    for (uint32_t i = 0; i < b->point_count; i++)
        total += b->masses[i] = lmb_max(b->masses[i], LIGHTEST_SHARE_OF_MEAN * (float)(area / b->point_count));
    for (uint32_t i = 0; i < b->point_count; i++) b->masses[i] *= (float)((1 - CORE_MASS) / total);
    b->masses[b->point_count] = CORE_MASS;
}

static void add_core(const builder *b) {
    lmb_vec3 *x = (lmb_vec3 *)b->particles->positions;
    double sum[3] = {0, 0, 0};
    for (uint32_t i = 0; i < b->point_count; i++) {
        lmb_vec3 arm = lmb_v3_scale(lmb_v3_sub(x[i], x[0]), b->masses[i] / (1 - CORE_MASS));
        sum[0] += arm.x, sum[1] += arm.y, sum[2] += arm.z;
    }
    lmb_vec3 core = lmb_v3_add(x[0], lmb_v3((float)sum[0], (float)sum[1], (float)sum[2]));
    b->shape->view.core_radius = CORE_RADIUS * lmb_find_roomiest(&b->shape->view, &core);
    x[b->particles->particle_count++] = core;
}

/* Returns what it adds to the stiffness against a uniform stretch. */
static double add_spring(builder *b, uint32_t from, uint32_t to, float stiffness) {
    uint32_t e = b->particles->edge_count++;
    b->springs[e][0] = from, b->springs[e][1] = to;
    b->stiffnesses[e] = stiffness;
    lmb_vec3 span = lmb_v3_sub(b->particles->positions[to], b->particles->positions[from]);
    return stiffness * (double)lmb_v3_dot(span, span);
}

static double inertia_about_core(const builder *b) {
    double sum = 0;
    for (uint32_t i = 0; i < b->point_count; i++) {
        lmb_vec3 arm = lmb_v3_sub(b->particles->positions[i], b->particles->positions[b->point_count]);
        sum += b->masses[i] * lmb_v3_dot(arm, arm);
    }
    return sum;
}

/* Pieces that only the core joined would swing freely round it. Stitches hold those that touch, but only as hinges. */
static bool join_pieces(builder *b, lmb_arena *scratch, lmb_error *error) {
    lmb_particles_desc *p = b->particles;
    uint32_t *sets = lmb_sets_new(scratch, b->point_count, error), pieces = b->point_count, first = p->edge_count;
    if (!sets) return false;
    for (uint32_t e = 0; e < first; e++) pieces -= lmb_sets_join(sets, b->springs[e][0], b->springs[e][1]);
    if (pieces == 1) return true;
    lmb_warn(scratch->context,
             "the mesh is in %u pieces, which springs along its edges hold together only loosely; the cage structure "
             "keeps any mesh in shape",
             pieces);
    if (!lmb_stitch_parts(p->positions, b->point_count, b->shape->view.bounds, b->springs, &p->edge_count, scratch,
                          error))
        return false;
    for (uint32_t e = first; e < p->edge_count; e++) b->stiffnesses[e] = 1;
    return true;
}

/* The stiffnesses are only in proportion so far. The spokes come last. */
static bool add_springs(builder *b, bool all_pairs, lmb_arena *scratch, lmb_error *error) {
    lmb_particles_desc *p = b->particles;
    size_t count = b->point_count, side_count = all_pairs ? 0 : 3 * (size_t)p->triangle_count;
    size_t most = count + (all_pairs ? count * (count - 1) / 2 : side_count + count);
    const lmb_side *sides = lmb_sort_sides(p->triangles, (uint32_t)(side_count / 3), scratch, error);
    b->springs = lmb_arena_allocate(scratch, most, sizeof *b->springs, error);
    b->stiffnesses = lmb_arena_allocate(scratch, most, sizeof *b->stiffnesses, error);
    if (!sides || !b->springs || !b->stiffnesses) return false;
    double held = 0;
    for (uint32_t i = 0; all_pairs && i < count; i++)
        for (uint32_t j = i + 1; j < count; j++) held += add_spring(b, i, j, b->masses[i] * b->masses[j]);
    for (size_t i = 0; i < side_count; i = lmb_edge_end(sides, i, side_count))
        held += add_spring(b, sides[i].low, sides[i].high, 1);
    if (!all_pairs && !join_pieces(b, scratch, error)) return false;
    b->spokes->rate = SPOKE_STIFFNESS * held / inertia_about_core(b);
    for (uint32_t i = 0; i < count; i++) {
        add_spring(b, i, b->point_count, (float)b->spokes->rate * b->masses[i]);
        b->spokes->lengths[i] = lmb_v3_length(lmb_v3_sub(p->positions[i], p->positions[count]));
    }
    p->edges = lmb_arena_copy(&b->shape->arena, b->springs, p->edge_count, sizeof *b->springs, error);
    return p->edges != NULL;
}

/* Scales the springs so that the slowest wobble of a body of unit mass is a radian a second. */
static bool calibrate(const builder *b, bool planar, lmb_arena *scratch, lmb_error *error) {
    double slowest, least = b->spokes->rate / MOST_STIFFENING;
    lmb_spring_net net = {b->particles, b->masses, b->stiffnesses, planar};
    if (!lmb_slowest_wobble(&net, &slowest, scratch, error)) return false;
    if (!(slowest > least)) slowest = least;
    for (uint32_t e = 0; e < b->particles->edge_count; e++) b->stiffnesses[e] = (float)(b->stiffnesses[e] / slowest);
    b->spokes->rate /= slowest;
    return true;
}

/* The spokes all share the core, so each would be a colour of its own. They are kept from the colouring. */
static bool finish(const builder *b, lmb_arena *scratch, lmb_error *error) {
    b->particles->edge_count -= b->point_count;
    bool finished = lmb_shape_finish(
        b->shape, &(lmb_shape_details){.relative_masses = b->masses, .edge_weights = b->stiffnesses}, scratch, error);
    b->particles->edge_count += b->point_count;
    return finished;
}

bool lmb_build_point_jelly(lmb_rest_shape *shape, const lmb_soft_surface *surface, lmb_embedding *embedding,
                           lmb_arena *scratch, lmb_error *error) {
    lmb_particles_desc *p = &shape->view.particles;
    bool planar = surface->desc->planar;
    if (!lmb_weld_surface(shape, surface, embedding, scratch, error) ||
        !check_points(surface, p->particle_count, error) ||
        (planar && !lmb_build_outline(shape, lmb_bounds_size(surface->bounds), scratch, error)))
        return false;
    builder b = {.shape = shape, .particles = p, .point_count = p->particle_count};
    b.masses = lmb_arena_allocate(scratch, (size_t)b.point_count + 1, sizeof *b.masses, error);
    shape->own = b.spokes =
        lmb_arena_allocate(&shape->arena, 1, sizeof *b.spokes + b.point_count * sizeof(float), error);
    if (!b.masses || !b.spokes) return false;
    share_mass(&b);
    add_core(&b);
    return add_springs(&b, surface->desc->structure == LMB_JELLY_PAIRS, scratch, error) &&
           calibrate(&b, planar, scratch, error) && finish(&b, scratch, error);
}
