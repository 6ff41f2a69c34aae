/* Thin contact through a step: when to search, and the order in which pairs are pushed apart. */
#include "soft/thin/kernels.h"

#include <string.h>

/* The gap, as shares of the size: where the material has no margin, and the least that floats can tell. */
#define DEFAULT_GAP 0.003f
#define LEAST_GAP 0.0003f
/* In spacings between particles. */
#define WIDEST_GAP 0.3f
#define SLACK 0.12f
#define LONGEST_PATH 1.5f
/* Of the gap. Putting a pair back any further is apt to send its neighbours through. */
#define RESCUE_SHARE 0.5f

enum { MOST_WINDOWS = 12, RESCUE_ROUNDS = 4, STEPS_BETWEEN_INSPECTIONS = 8, MEASURE_GRAIN = 32 };

/* Runs a statement with each as `thin`. */
#define FOR_EACH_ENGAGED(island)                                                                                       \
    for (uint32_t each = 0; each < (island).count; each++)                                                             \
        for (lmb_thin *thin = (island).bodies[each]->thin; thin && thin->engaged; thin = NULL)

static void prepare(lmb_body *body, const lmb_body *first) {
    lmb_thin *thin = body->thin;
    const lmb_rest_shape *shape = body->shape;
    thin->body = body;
    thin->offset = lmb_body_from_origin(first, body->origin);
    float margin = body->material.collision_margin > 0 ? body->material.collision_margin : DEFAULT_GAP * shape->size;
    thin->gap = lmb_max(lmb_min(margin, WIDEST_GAP * shape->spacing), LEAST_GAP * shape->size);
    thin->slack = SLACK * shape->spacing;
    thin->group_count = 0;
    thin->engaged = lmb_thin_meet(thin, thin);
    lmb_knots_clear(thin);
    thin->easing_steps -= thin->easing_steps > 0;
    if (body->tangle.steps == 1) thin->easing_steps = LMB_THIN_EASING_STEPS; /* The caller has just placed it. */
}

void lmb_thin_archive(lmb_body *body, lmb_archive *archive) {
    lmb_archive_u32(archive, &body->thin->easing_steps, LMB_THIN_EASING_STEPS);
}

/* Generous: constraints can whip a point along faster than any is moving now. */
static lmb_bounds reach_of(const lmb_thin *thin) {
    const lmb_body *body = thin->body;
    const lmb_rest_shape *shape = body->shape;
    return lmb_box_placed(body->bounds, thin->offset,
                          2 * body->top_speed * body->step_seconds + thin->gap + shape->spacing +
                              shape->largest_radius);
}

static bool engage(lmb_thin_island island) {
    bool any = false;
    for (uint32_t i = 0; i < island.count; i++) prepare(island.bodies[i], island.bodies[0]);
    for (uint32_t i = 0; i < island.count; i++) {
        lmb_thin *a = island.bodies[i]->thin;
        for (uint32_t j = 0; j < island.count && a->is_sheet; j++) {
            lmb_thin *b = island.bodies[j]->thin;
            lmb_bounds boxes[2] = {reach_of(a), reach_of(b)};
            if (a != b && b->node_count && lmb_thin_meet(a, b) && lmb_boxes_overlap(&boxes[0], &boxes[1]))
                a->engaged = b->engaged = true;
        }
        any |= a->engaged;
    }
    return any;
}

static lmb_vec3 of_point(const lmb_thin *thin, uint32_t i, const lmb_vec4 *of_particles) {
    return thin->embedding ? lmb_embedded(&thin->embedding[i], of_particles) : lmb_xyz(of_particles[i]);
}

static void locate(lmb_thin *thin, lmb_vec3 drift) {
    if (!thin->embedding) {
        thin->kernels->locate(thin, drift);
        return;
    }
    float most = 0;
    for (uint32_t i = 0; i < thin->point_count; i++) {
        lmb_vec3 at = lmb_v3_add(lmb_v3_add(of_point(thin, i, thin->body->positions), thin->offset),
                                 of_point(thin, i, thin->body->shifts));
        lmb_vec3 move = lmb_v3_sub(lmb_v3_sub(at, lmb_xyz(thin->at[i])), drift);
        most = lmb_max(lmb_v3_dot(move, move), most);
        thin->at[i] = lmb_with_w(at, 0);
    }
    thin->travel = sqrtf(most);
}

static void remember_shifts(lmb_thin *thin) {
    memcpy(thin->was, thin->body->shifts, thin->body->shape->view.particles.particle_count * sizeof *thin->was);
}

/* Leaves each point's move in a substep in `to`, and returns their mean. */
static lmb_vec3 find_moves(lmb_thin_island island, bool from_velocities) {
    lmb_vec3 sum = {0, 0, 0};
    float count = 0;
    FOR_EACH_ENGAGED(island) {
        const lmb_body *body = thin->body;
        for (uint32_t i = 0; i < thin->point_count; i++) {
            lmb_vec3 move = from_velocities ? lmb_v3_scale(of_point(thin, i, body->velocities), body->substep_seconds)
                                            : lmb_v3_sub(of_point(thin, i, body->shifts), of_point(thin, i, thin->was));
            thin->to[i] = lmb_with_w(move, 0);
            sum = lmb_v3_add(sum, move);
        }
        count += (float)thin->point_count;
    }
    return lmb_v3_scale(sum, 1 / count);
}

/* Long paths overlap much that they never meet. */
static uint32_t shorten_for_speed(lmb_thin_island island, lmb_vec3 drift, uint32_t length) {
    FOR_EACH_ENGAGED(island) {
        float most = 0, longest = LONGEST_PATH * thin->body->shape->spacing;
        for (uint32_t i = 0; i < thin->point_count; i++) {
            lmb_vec3 move = lmb_v3_sub(lmb_xyz(thin->to[i]), drift);
            most = lmb_max(lmb_v3_dot(move, move), most);
        }
        if (sqrtf(most) * (float)length > longest) length = (uint32_t)(longest / sqrtf(most));
    }
    return length;
}

static uint32_t shortest_window(lmb_thin_island island) { return (island.bodies[0]->substeps - 1) / MOST_WINDOWS + 1; }

static void lay_paths(lmb_thin_island island, uint32_t start, uint32_t longest) {
    struct lmb_window *window = &island.bodies[0]->thin->window;
    uint32_t left = island.bodies[0]->substeps - start;
    window->start = start;
    window->drift = find_moves(island, start == 0);
    window->length = shorten_for_speed(island, window->drift, longest);
    if (window->length < shortest_window(island)) window->length = shortest_window(island);
    if (window->length > left) window->length = left;
    FOR_EACH_ENGAGED(island) {
        for (uint32_t i = 0; i < thin->point_count; i++) {
            lmb_vec3 move = lmb_v3_sub(lmb_xyz(thin->to[i]), window->drift);
            thin->from[i] = thin->safe[i] = thin->at[i];
            thin->to[i] = lmb_with_w(lmb_v3_add_scaled(lmb_xyz(thin->at[i]), move, (float)window->length), 0);
        }
    }
}

/* Looking for crossings is a third of a search, and they seldom appear unannounced. */
static bool needs_inspection(lmb_thin_island island) {
    FOR_EACH_ENGAGED(island) {
        if (thin->easing_steps) return true;
    }
    return island.bodies[0]->tangle.steps % STEPS_BETWEEN_INSPECTIONS == 0;
}

/* Short of room, it looks less far for the rest of the step. What does not fit even then is left out. */
static void open_window(lmb_thin_island island, uint32_t start, uint32_t longest) {
    lay_paths(island, start, longest);
    if (lmb_thin_search(island, start == 0 && needs_inspection(island))) return;
    FOR_EACH_ENGAGED(island) thin->slack /= 4;
    lay_paths(island, start, 1);
    lmb_thin_search(island, false);
}

bool lmb_thin_start(lmb_body *const *bodies, uint32_t count) {
    lmb_thin_island island = {bodies, count};
    if (!engage(island)) return false;
    FOR_EACH_ENGAGED(island) {
        locate(thin, lmb_v3(0, 0, 0));
        remember_shifts(thin);
    }
    open_window(island, 0, bodies[0]->substeps);
    return true;
}

/* True if any pair has crossed. */
static bool measure(lmb_thin_island island, lmb_vec3 drift, float progress, lmb_team *team) {
    uint32_t crossed = 0;
    FOR_EACH_ENGAGED(island) locate(thin, drift);
    FOR_EACH_ENGAGED(island) {
        lmb_team_for(team, thin->group_count, MEASURE_GRAIN, thin->kernels->measure,
                     &(lmb_measure_job){thin->groups, progress});
        for (uint32_t g = 0; g < thin->group_count; g++) crossed |= thin->groups[g].crossed;
    }
    return crossed != 0;
}

static void push_apart(lmb_thin_island island, bool only_crossed, float progress) {
    FOR_EACH_ENGAGED(island) {
        for (const lmb_pair_group *group = thin->groups; group < thin->groups + thin->group_count; group++) {
            uint32_t lanes = only_crossed ? group->crossed : group->touching;
            if (lanes) lmb_thin_push_apart(group, lanes, progress, only_crossed ? RESCUE_SHARE : 1);
        }
    }
}

/* What has crossed goes back first, or the pairs beside it would hold it where it is. False if some would not. */
static bool rescue(lmb_thin_island island, lmb_vec3 drift, float progress, lmb_team *team) {
    for (int round = 0; measure(island, drift, progress, team); round++) {
        if (round == RESCUE_ROUNDS) return false;
        push_apart(island, true, progress);
        drift = lmb_v3(0, 0, 0);
    }
    FOR_EACH_ENGAGED(island) memcpy(thin->safe, thin->at, thin->point_count * sizeof *thin->at);
    return true;
}

/* The next search takes every pair to be on its right side. Any that is not is left for an inspection. */
static void close_window(lmb_thin_island island, float progress, lmb_team *team) {
    if (rescue(island, lmb_v3(0, 0, 0), progress, team)) return;
    FOR_EACH_ENGAGED(island) {
        for (const lmb_pair_group *group = thin->groups; group < thin->groups + thin->group_count; group++)
            if (group->crossed) group->b->easing_steps = LMB_THIN_EASING_STEPS;
    }
}

static bool has_strayed(lmb_thin_island island, float progress, lmb_vec3 drift) {
    FOR_EACH_ENGAGED(island) {
        float allowed = thin->slack + thin->gap / 2;
        if (thin->kernels->stray(thin, progress, drift) > allowed * allowed) return true;
    }
    return false;
}

void lmb_thin_solve(lmb_body *const *bodies, uint32_t count, uint32_t substep, lmb_team *team) {
    lmb_thin_island island = {bodies, count};
    struct lmb_window window = bodies[0]->thin->window;
    uint32_t taken = substep + 1 - window.start;
    float progress = (float)taken / (float)window.length;
    FOR_EACH_ENGAGED(island) {
        for (uint32_t c = 0; c < thin->crossing_count; c++) lmb_thin_ease_out(&thin->crossings[c]);
    }
    rescue(island, window.drift, progress, team);
    push_apart(island, false, progress);
    if (substep + 1 == bodies[0]->substeps) return;
    if (taken == window.length || (taken % shortest_window(island) == 0 &&
                                   has_strayed(island, progress, lmb_v3_scale(window.drift, (float)taken)))) {
        close_window(island, progress, team);
        open_window(island, substep + 1, 2 * taken);
    }
    FOR_EACH_ENGAGED(island) remember_shifts(thin);
}

void lmb_thin_finish(lmb_body *const *bodies, uint32_t count) {
    close_window((lmb_thin_island){bodies, count}, 1, NULL);
}
