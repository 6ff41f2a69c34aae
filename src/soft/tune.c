/* Substeps and gains.
 *
 * One pass of XPBD corrects a constraint by a / (1 + a) of its error, where a = stiffness × mobility × substep².
 * Because each constraint sees its neighbours' corrections, a body under steady load then comes out softer than asked,
 * by a / 2. Correcting by a / (1 + a / 2) cancels that, and is what materials given by a modulus use. No correction may
 * exceed the whole error, or it would overshoot and grow; that caps the stiffness which a substep can hold. */
#include "soft/constraints.h"
#include "soft/material.h"
#include "soft/rules.h"
#include "soft/sweep.h"

enum {
    LEAST_SUBSTEPS_A_SECOND = 480,  /* Below this, contacts are mushy whatever the material. */
    RIGID_SUBSTEPS_A_SECOND = 1200, /* For edges of no compliance, which no number would hold. */
    DEFAULT_MOST_A_SECOND = 3600    /* A stiffness that nobody asked for is not worth more. */
};

/* The a at which edges and cells reach their cap. */
#define EDGE_CAPACITY 2.0
#define CELL_CAPACITY 1.4
/* λ ÷ μ at a Poisson's ratio of 0.45. Holding more changes the volume by little and costs many substeps. */
#define MOST_LAME_RATIO_HELD 9.0
/* When a cell cannot hold both its moduli, shear keeps up to this share of a full correction. */
#define SHEAR_SHARE 0.75
/* Likewise for bending a block. */
#define BEND_SHARE 0.75

static double shear_modulus(const lmb_soft_material *m) { return m->young_modulus / (2 + 2.0 * m->poisson_ratio); }
static double lame_ratio(const lmb_soft_material *m) { return 2.0 * m->poisson_ratio / (1 - 2.0 * m->poisson_ratio); }

static double spring_rate(const lmb_soft_material *m) { return 2 * LMB_PI * m->frequency; }

static double edge_compliance(const lmb_body *body) {
    const lmb_soft_material *m = &body->material;
    if (lmb_is_on_springs(body)) return 1 / (m->mass * spring_rate(m) * spring_rate(m));
    return body->shape->view.kind == LMB_SOFT_NONE ? m->edge_compliance : 1 / ((double)m->young_modulus * m->thickness);
}

static double larger(double a, double b) { return a > b ? a : b; }

static double whole_substeps(double rate, float step_seconds) { return ceil(rate * step_seconds - 0.001); }

/* Substeps a second. */
static double rate_to_hold(const lmb_body *body) {
    const lmb_soft_material *m = &body->material;
    double ratio = lame_ratio(m) < MOST_LAME_RATIO_HELD ? lame_ratio(m) : MOST_LAME_RATIO_HELD;
    double cells = body->shape->cell_rate * shear_modulus(m) * (4.0 / 3 + ratio) / CELL_CAPACITY;
    double edges = edge_compliance(body) > 0 ? body->shape->edge_rate / edge_compliance(body) / EDGE_CAPACITY : 0;
    return sqrt((cells > edges ? cells : edges) / m->mass);
}

/* The solver damps a spring by half the angle that it turns in a substep, which must not be more than was asked. */
static double rate_to_ring(const lmb_body *body) {
    double twice_ratio = 2.0 * body->material.damping_ratio;
    if (!lmb_is_on_springs(body)) return 0;
    return body->wobble_frequency < twice_ratio * DEFAULT_MOST_A_SECOND ? body->wobble_frequency / twice_ratio
                                                                        : DEFAULT_MOST_A_SECOND;
}

static uint32_t choose_substeps(lmb_body *body, const lmb_world_desc *world, float step_seconds) {
    double rate = rate_to_hold(body), needed = whole_substeps(rate, step_seconds);
    if (!body->stiffness_given && rate > DEFAULT_MOST_A_SECOND) rate = DEFAULT_MOST_A_SECOND;
    if (body->shape->rules->substep_rate) rate = larger(rate, body->shape->rules->substep_rate(body));
    rate = larger(rate, rate_to_ring(body));
    bool rigid_edges = body->shape->view.particles.edge_count && edge_compliance(body) == 0;
    double least = rigid_edges ? RIGID_SUBSTEPS_A_SECOND : LEAST_SUBSTEPS_A_SECOND;
    double chosen = whole_substeps(rate > least ? rate : least, step_seconds);
    if (chosen > world->substep_budget) chosen = world->substep_budget;
    if (world->substeps) chosen = world->substeps;
    if (chosen < 1) chosen = 1;

    uint32_t to_warn =
        body->stiffness_given && needed > chosen ? (needed < UINT32_MAX ? (uint32_t)needed : UINT32_MAX) : 0;
    if (to_warn && !body->warned_substeps)
        lmb_warn(world->context,
                 "%s%s%.0f substeps cannot hold this stiffness, so the body is softer than asked; %u substeps would%s",
                 body->name, *body->name ? ": " : "", chosen, to_warn,
                 to_warn > lmb_context_limits(world->context).substeps ? ", which is past the limit" : "");
    body->warned_substeps = to_warn;
    return (uint32_t)chosen;
}

static double inverse_mass(const lmb_body *body, uint32_t offset) {
    return body->positions[lmb_particle_index(offset)].w;
}

static double edge_gain(const lmb_body *body, double mobility, float weight, double substep_squared) {
    if (mobility == 0) return 0;
    double compliance = edge_compliance(body) / weight, own_share = 0.5;
    if (body->shape->view.kind == LMB_SOFT_NONE) {
        /* Each of the caller's own springs rings at the frequency, with the masses at its ends. */
        if (lmb_is_on_springs(body))
            compliance *= mobility * body->material.mass;
        else
            own_share = 1;
    }
    double total = own_share * mobility + compliance / substep_squared;
    return 1 / (total > mobility ? total : mobility);
}

static void tune_run(lmb_body *body, uint32_t g, size_t lane, double substep_squared) {
    const lmb_runs *runs = body->shape->runs;
    if (lmb_run_weights(runs, g)[lane] == 0) return;
    double ends[2];
    for (int end = 0; end < 2; end++) ends[end] = inverse_mass(body, lmb_run_particle(runs, g, end, lane));
    double gain = edge_gain(body, ends[0] + ends[1], lmb_run_weights(runs, g)[lane], substep_squared);
    for (int end = 0; end < 2; end++) body->runs[g].shares[end][lane] = (float)(gain * ends[end] * LMB_RUN_EXCESS_UNIT);
}

static void tune_edges(lmb_body *body, double substep_squared) {
    const lmb_rest_shape *shape = body->shape;
    for (uint32_t g = 0; g < shape->edge_colors.group_count; g++) {
        const lmb_edge_group *group = &shape->edges[g];
        for (size_t lane = 0; lane < LMB_GROUP; lane++) {
            double mobility = inverse_mass(body, group->ends[0][lane]) + inverse_mass(body, group->ends[1][lane]);
            body->edges[g].gain[lane] = (float)edge_gain(body, mobility, group->weight[lane], substep_squared);
        }
    }
    for (uint32_t g = 0; shape->runs && g < shape->runs->count; g++)
        for (size_t lane = 0; lane < LMB_GROUP; lane++) tune_run(body, g, lane, substep_squared);
}

/* `scale` is the cell's volume × substep². */
static void tune_elastic(const lmb_body *body, lmb_cell_mobility mobility, double scale, lmb_elastic_gains *gains,
                         size_t lane) {
    double shear = shear_modulus(&body->material) * scale;
    double bulk = shear * (lame_ratio(&body->material) + 2.0 / 3);
    shear /= 1 + shear * mobility.total / 3;
    bulk /= 1 + bulk * mobility.total / 2;
    double lame = bulk - shear * 2 / 3;
    double shear_use = 2 * shear * mobility.largest, lame_use = lame > 0 ? lame * mobility.total : 0;
    if (shear_use + lame_use > 1) {
        double allowed = 1 - lame_use > SHEAR_SHARE ? 1 - lame_use : SHEAR_SHARE;
        if (shear_use > allowed) shear *= allowed / shear_use;
        shear_use = 2 * shear * mobility.largest;
        if (lame > 0) lame = (1 - shear_use) / mobility.total;
    }
    if (lame < 0) lame = 0;
    gains->shear[lane] = (float)shear;
    gains->volume[lane] = (float)(lame + shear);
    gains->shear_load[lane] = (float)(shear_use - shear * mobility.total);
}

static void tune_cell(const lmb_body *body, uint32_t g, size_t lane, double substep_squared) {
    const lmb_cell_group *group = &body->shape->cells[g];
    double inverse_masses[4];
    for (int c = 0; c < 4; c++) inverse_masses[c] = inverse_mass(body, group->corners[c][lane]);
    tune_elastic(body, lmb_tetrahedron_mobility(group, lane, inverse_masses), group->volume[lane] * substep_squared,
                 &body->cells[g].gains, lane);
}

static void tune_block(const lmb_body *body, uint32_t g, size_t lane, double substep_squared) {
    const lmb_block_group *group = &body->shape->blocks[g];
    const lmb_block_scales *scales = &body->shape->block_scales;
    double inverse_masses[8], sum = 0, largest = 0, scale = group->volume[lane] * substep_squared;
    for (int c = 0; c < 8; c++) {
        inverse_masses[c] = inverse_mass(body, group->corners[c][lane]);
        sum += inverse_masses[c];
        largest = inverse_masses[c] > largest ? inverse_masses[c] : largest;
    }
    lmb_block_state *state = &body->blocks[g];
    tune_elastic(body, lmb_block_mobility(scales, inverse_masses), scale, &state->gains, lane);
    double stiffest = lmb_max(lmb_max(scales->of_mode[3], scales->of_mode[5]), scales->of_mode[6]);
    double bend = body->material.young_modulus * scale;
    bend /= 1 + bend * stiffest * sum / 2;
    double use = bend * stiffest * 8 * largest;
    state->bend_gain[lane] = (float)(use > BEND_SHARE ? bend * BEND_SHARE / use : bend);
    state->mobility[lane] = (float)sum;
}

void lmb_body_tune(lmb_body *body, const lmb_world_desc *world, float step_seconds) {
    body->step_seconds = step_seconds;
    body->own_substeps = choose_substeps(body, world, step_seconds);
    lmb_body_use_substeps(body, body->own_substeps);
}

void lmb_body_use_substeps(lmb_body *body, uint32_t substeps) {
    body->substeps = substeps;
    body->substep_seconds = body->step_seconds / (float)body->substeps;
    double substep_squared = (double)body->substep_seconds * body->substep_seconds;
    tune_edges(body, substep_squared);
    for (uint32_t g = 0; g < body->shape->cell_colors.group_count; g++)
        for (size_t lane = 0; lane < body->shape->cell_colors.lanes[g]; lane++)
            tune_cell(body, g, lane, substep_squared);
    for (uint32_t g = 0; g < body->shape->block_colors.group_count; g++)
        for (size_t lane = 0; lane < body->shape->block_colors.lanes[g]; lane++)
            tune_block(body, g, lane, substep_squared);
    if (body->shape->rules->tune) body->shape->rules->tune(body);
}
