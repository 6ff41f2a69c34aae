#include "bake/bones/problem.h"

/* As shares of the size: how close welded vertices start, and how close they stay. */
static const float WELD = 1e-6f, STAY = 1e-4f;
/* Of the points that start in one place, a vertex is compared with the latest few. */
enum { MOST_COMPARED = 16 };

/* The shape that the bones act on. */
static lmb_vec3 bound_place(const lmb_bones_problem *problem, size_t vertex) {
    const lmb_motion *motion = problem->motion;
    return motion->morphed ? motion->morphed[(size_t)*problem->shape_frame * motion->vertex_count + vertex]
                           : motion->rest[vertex];
}

/* What morph targets have added to that shape is left to them. */
static lmb_vec3 target_of(const void *user, uint32_t point, uint32_t frame) {
    const lmb_bones_problem *problem = user;
    const lmb_motion *motion = problem->motion;
    size_t vertex = problem->vertex_of[point], at = (size_t)frame * motion->vertex_count + vertex;
    lmb_vec3 target = motion->positions[at];
    if (!motion->morphed) return target;
    lmb_vec3 morph = lmb_v3_sub(motion->morphed[at], bound_place(problem, vertex));
    const lmb_mat4 *matrices = motion->matrices + (size_t)frame * motion->joint_count;
    for (size_t i = vertex * motion->influence_count; i < (vertex + 1) * motion->influence_count; i++)
        target =
            lmb_v3_add_scaled(target, lmb_mat4_direction(&matrices[motion->joints[i]], morph), -motion->weights[i]);
    return target;
}

static bool proceed(const void *user, double fraction, lmb_error *error) {
    return lmb_draft_progress(((const lmb_bones_problem *)user)->draft, "fitting bones", fraction, error);
}

static bool find_joints(lmb_bones_problem *problem, lmb_arena *arena, lmb_error *error) {
    const lmb_motion *motion = problem->motion;
    size_t most = motion->joint_count, count = 0;
    uint32_t *lists = lmb_arena_allocate(arena, 3 * most + problem->draft->node_count, sizeof *lists, error);
    if (!lists) return false;
    problem->joint_of = lists;
    problem->node_of = lists + most;
    uint32_t *firsts = lists + 2 * most, *by_node = lists + 3 * most;
    for (uint32_t j = 0; j < most; j++) {
        uint32_t node = motion->joint_nodes[j];
        if (!by_node[node]) {
            firsts[count] = j;
            problem->node_of[count] = node;
            by_node[node] = (uint32_t)++count;
        }
        problem->joint_of[j] = by_node[node] - 1;
    }
    lmb_mat4 *worlds = lmb_arena_allocate(arena, motion->frame_count, count * sizeof *worlds, error);
    if (!worlds) return false;
    for (size_t j = 0; j < count; j++) {
        lmb_mat4 bind = {.m[15] = 1};
        lmb_mat4_inverse(&motion->inverse_binds[firsts[j]], &bind);
        for (size_t f = 0; f < motion->frame_count; f++)
            worlds[f * count + j] = lmb_mat4_mul(&motion->matrices[f * most + firsts[j]], &bind);
    }
    problem->fit.joints = worlds;
    problem->fit.joint_count = (uint32_t)count;
    return true;
}

/* Adds to the joint's influence, or else takes the place of the lightest if that is lighter. */
static void add_influence(lmb_fit_point *point, uint32_t joint, float weight, lmb_vec3 place) {
    lmb_fit_weights *source = &point->source;
    uint32_t lightest = 0;
    for (uint32_t i = 0; i < LMB_FIT_INFLUENCES; i++) {
        if (source->weights[i] > 0 && source->handles[i] == joint) {
            source->weights[i] += weight;
            return;
        }
        if (source->weights[i] < source->weights[lightest]) lightest = i;
    }
    if (weight <= source->weights[lightest]) return;
    source->handles[lightest] = joint;
    source->weights[lightest] = weight;
    point->places[lightest] = place;
}

/* Returns the share of its weight that did not fit. */
static float make_point(const lmb_bones_problem *problem, uint32_t vertex, lmb_fit_point *point) {
    const lmb_motion *motion = problem->motion;
    float all = 0, kept = 0;
    *point = (lmb_fit_point){0};
    for (size_t i = (size_t)vertex * motion->influence_count, end = i + motion->influence_count; i < end; i++) {
        uint32_t joint = motion->joints[i];
        if (!(motion->weights[i] > 0)) continue;
        all += motion->weights[i];
        add_influence(point, problem->joint_of[joint], motion->weights[i],
                      lmb_mat4_point(&motion->inverse_binds[joint], bound_place(problem, vertex)));
    }
    for (int i = 0; i < LMB_FIT_INFLUENCES; i++) kept += point->source.weights[i];
    for (int i = 0; i < LMB_FIT_INFLUENCES; i++) point->source.weights[i] /= kept;
    return 1 - kept / all;
}

static void reshape(const void *user, uint32_t frame) {
    const lmb_bones_problem *problem = user;
    *problem->shape_frame = frame;
    for (uint32_t p = 0; p < problem->fit.point_count; p++)
        make_point(problem, problem->vertex_of[p], &problem->points[p]);
}

static bool changes_shape(const lmb_motion *motion) {
    for (size_t f = 1; motion->morphed && f < motion->frame_count; f++)
        for (size_t v = 0; v < motion->vertex_count; v++)
            if (lmb_v3_length(lmb_v3_sub(motion->morphed[f * motion->vertex_count + v], motion->morphed[v])) > 0)
                return true;
    return false;
}

static bool same_influences(const lmb_fit_weights *a, const lmb_fit_weights *b) {
    uint32_t count = lmb_fit_weight_count(a), matched = 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < count; j++)
            matched += a->handles[i] == b->handles[j] && fabsf(a->weights[i] - b->weights[j]) <= 1e-6f;
    return matched == count && count == lmb_fit_weight_count(b);
}

static bool stay_together(const lmb_motion *motion, uint32_t a, uint32_t b) {
    for (size_t f = motion->frame_count; f--;) {
        const lmb_vec3 *positions = motion->positions + f * motion->vertex_count;
        if (lmb_v3_length(lmb_v3_sub(positions[a], positions[b])) > STAY * motion->size) return false;
    }
    return true;
}

/* `latest` has an item for each place and `earlier` one for each point: lists of points, each stored plus one. */
static float weld_points(lmb_bones_problem *problem, lmb_fit_point *points, uint32_t *latest, uint32_t *earlier) {
    const lmb_motion *motion = problem->motion;
    float lost = 0;
    for (uint32_t v = 0; v < motion->vertex_count; v++) {
        uint32_t count = problem->fit.point_count, place = problem->point_of[v], point = count;
        lost = lmb_max(lost, make_point(problem, v, &points[count]));
        for (uint32_t link = latest[place], i = 0; link && point == count && i < MOST_COMPARED; i++) {
            if (same_influences(&points[link - 1].source, &points[count].source) &&
                stay_together(motion, problem->vertex_of[link - 1], v))
                point = link - 1;
            link = earlier[link - 1];
        }
        problem->point_of[v] = point;
        if (point < count) continue;
        problem->vertex_of[point] = v;
        earlier[point] = latest[place];
        latest[place] = ++problem->fit.point_count;
    }
    return lost;
}

static bool find_points(lmb_bones_problem *problem, lmb_arena *arena, lmb_error *error) {
    const lmb_motion *motion = problem->motion;
    size_t count = motion->vertex_count;
    uint32_t *lists = lmb_arena_allocate(arena, 4 * count + 1, sizeof *lists, error), place_count;
    lmb_fit_point *points = lists ? lmb_arena_allocate(arena, count, sizeof *points, error) : NULL;
    if (!points || !lmb_weld(arena->context, motion->positions, motion->vertex_count, WELD * motion->size, lists,
                             &place_count, error))
        return false;
    problem->point_of = lists;
    problem->vertex_of = lists + count;
    problem->shape_frame = lists + 4 * count;
    problem->fit.points = problem->points = points;
    float lost = weld_points(problem, points, lists + 2 * count, lists + 3 * count);
    if (lost > 1e-5f)
        lmb_warn(arena->context,
                 "\"%s\" has vertices with more than 4 influences; fitted bones keep the largest 4, which drops up to "
                 "%.2g%% of a vertex's weight in every clip; morph targets would keep them all",
                 motion->name, 100.0 * lost);
    return true;
}

/* Returns how many edges there are, and lists their ends if it is given `pairs`. */
static size_t list_edges(const lmb_bones_problem *problem, uint32_t *pairs) {
    const lmb_motion *motion = problem->motion;
    size_t count = 0;
    for (const lmb_piece *piece = motion->pieces; piece < motion->pieces + motion->piece_count; piece++) {
        const lmb_model_mesh *drawn = &problem->draft->meshes[problem->draft->nodes[piece->node].mesh];
        const uint32_t *point_of = problem->point_of + piece->first_vertex;
        for (uint32_t p = 0; p < drawn->primitive_count; p++) {
            const lmb_mesh *mesh = drawn->primitives[p].mesh;
            uint32_t corners[3], sides;
            for (uint32_t face = 0; (sides = lmb_mesh_face_vertices(mesh, face, corners)) != 0; face++)
                for (uint32_t i = 0; i < sides; i++, count++) {
                    if (!pairs) continue;
                    pairs[2 * count] = point_of[corners[i]];
                    pairs[2 * count + 1] = point_of[corners[(i + 1) % sides]];
                }
            point_of += lmb_mesh_vertex_count(mesh);
        }
    }
    return count;
}

static bool link_points(lmb_bones_problem *problem, lmb_arena *arena, lmb_error *error) {
    uint32_t *pairs = lmb_allocate(arena->context, list_edges(problem, NULL), 2 * sizeof *pairs, error);
    bool ok = pairs && lmb_fit_link(arena, pairs, list_edges(problem, pairs), problem->fit.point_count,
                                    &problem->fit.links, error);
    lmb_free(arena->context, pairs);
    return ok;
}

bool lmb_bones_problem_make(const lmb_draft *draft, const lmb_motion *motion, lmb_arena *arena,
                            lmb_bones_problem *problem, lmb_error *error) {
    *problem = (lmb_bones_problem){.fit = {.context = draft->context,
                                           .frame_count = motion->frame_count,
                                           .target = target_of,
                                           .proceed = proceed,
                                           .user = problem,
                                           .bone_budget = motion->bone_budget,
                                           .size = motion->size,
                                           .tolerance = motion->tolerance,
                                           .reshape = changes_shape(motion) ? reshape : NULL},
                                   .draft = draft,
                                   .motion = motion};
    return find_joints(problem, arena, error) && find_points(problem, arena, error) &&
           link_points(problem, arena, error);
}
