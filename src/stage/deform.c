/* From posed nodes to vertices: morph, then skin. */
#include "base/parallel.h"
#include "stage/stage.h"

static lmb_mat4 translation(lmb_vec3 v) { return (lmb_mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, v.x, v.y, v.z, 1}}; }

/* False, writing nothing, if every weight is 0. */
static bool morph(const lmb_graph *graph, lmb_part *part) {
    const lmb_prepared_mesh *prepared = part->prepared;
    if (!prepared->morpher) return false;
    uint32_t given;
    const float *weights = lmb_node_weights(graph, part->vertices.node, &given);
    bool active = false;
    for (uint32_t t = 0; t < prepared->target_count; t++) {
        part->weights[t] = t < given ? weights[t] : 0;
        active |= part->weights[t] != 0;
    }
    lmb_vertex_streams out = lmb_vertex_arrays_streams(&part->out);
    return active && lmb_morpher_apply(prepared->morpher, part->weights, prepared->target_count, &out, NULL);
}

static void skin(const lmb_actor *actor, lmb_part *part, bool morphed) {
    lmb_skin_job job = {.joints = actor->palette + part->first_matrix,
                        .joint_count = part->skin.joint_count,
                        .out = lmb_vertex_arrays_streams(&part->out),
                        .unit_normals = true,
                        .dual_quaternions = actor->dual_quaternions};
    if (morphed) job.source = job.out;
    part->overflowed = !lmb_skinner_apply(part->prepared->skinner, &job, NULL);
    part->vertices.transform = translation(actor->origin);
    part->vertices.mirrored = lmb_mat4_mirrors(&job.joints[part->prepared->main_joint]);
    /* The mirror is in the vertices now, and it turns normal × tangent against the bitangent. */
    if (part->vertices.mirrored && part->out.tangents)
        for (uint32_t v = 0; v < part->vertices.count; v++) part->out.tangents[v].w = -part->out.tangents[v].w;
}

static void animate(const lmb_graph *graph, const lmb_actor *actor, lmb_part *part) {
    lmb_vertices *vertices = &part->vertices;
    bool morphed = morph(graph, part), skinned = part->skin.joint_count > 0;
    if (skinned) {
        skin(actor, part, morphed);
    } else {
        vertices->transform = lmb_node_world(graph, vertices->node);
        vertices->mirrored = lmb_mat4_mirrors(&vertices->transform);
    }
    vertices->deformed = morphed || skinned;
    const lmb_vertex_arrays *arrays = vertices->deformed ? &part->out : &part->prepared->rest;
    vertices->positions = arrays->positions;
    vertices->normals = arrays->normals;
    vertices->tangents = arrays->tangents;
}

static bool is_finite(const lmb_vertices *vertices) {
    lmb_vec3 low = lmb_mat4_point(&vertices->transform, vertices->bounds.min);
    lmb_vec3 high = lmb_mat4_point(&vertices->transform, vertices->bounds.max);
    return !vertices->count || isfinite(low.x + low.y + low.z + high.x + high.y + high.z);
}

/* It neither allocates nor warns, so it may run on any thread. */
static void deform_part(const lmb_graph *graph, const lmb_actor *actor, lmb_part *part) {
    lmb_vertices *vertices = &part->vertices;
    part->overflowed = false;
    if (part->soft)
        vertices->transform = part->soft->transform;
    else
        animate(graph, actor, part);
    vertices->bounds =
        vertices->deformed ? lmb_bounds_of_points(vertices->positions, vertices->count) : part->prepared->bounds;
    part->overflowed = part->overflowed || !is_finite(vertices);
    vertices->visible =
        lmb_node_is_visible(graph, vertices->node) && !part->overflowed && (!part->soft || part->soft->alive);
}

static void fill_palette(const lmb_graph *graph, lmb_actor *actor) {
    lmb_mat4 root = lmb_node_world(graph, actor->root);
    actor->origin = lmb_v3(root.m[12], root.m[13], root.m[14]);
    size_t filled = 0;
    for (uint32_t p = 0; p < actor->part_count; p++) {
        const lmb_part *part = &actor->parts[p];
        if (part->soft || !part->skin.joint_count || part->first_matrix < filled) continue;
        lmb_skin_matrices(graph, &part->skin, actor->origin, actor->palette + part->first_matrix);
        filled = part->first_matrix + part->skin.joint_count;
    }
}

typedef struct actor_job {
    const lmb_graph *graph;
    const lmb_actor *actor;
    bool large;
} actor_job;

static void deform_parts(void *data, uint32_t first, uint32_t end) {
    const actor_job *job = data;
    for (uint32_t p = first; p < end; p++) {
        lmb_part *part = &job->actor->parts[p];
        if ((part->vertices.count >= LMB_LARGE_PART_VERTICES) == job->large) deform_part(job->graph, job->actor, part);
    }
}

static void deform_small_parts(const lmb_stage *stage, lmb_actor *actor) {
    fill_palette(stage->graph, actor);
    lmb_parallel_for(stage->context, actor->part_count, 1, deform_parts, &(actor_job){stage->graph, actor, false});
}

/* On the calling thread. */
static void finish_actor(const lmb_stage *stage, const lmb_actor *actor) {
    deform_parts(&(actor_job){stage->graph, actor, true}, 0, actor->part_count);
    for (uint32_t p = 0; p < actor->part_count; p++) {
        lmb_part *part = &actor->parts[p];
        if (!part->overflowed || part->warned) continue;
        part->warned = true;
        lmb_warn(stage->context, "actor \"%s\": part \"%s\" is hidden while its pose is too large for floats",
                 actor->name, lmb_part_name(actor, part));
    }
}

void lmb_actor_deform(const lmb_stage *stage, lmb_actor *actor) {
    deform_small_parts(stage, actor);
    finish_actor(stage, actor);
}

static void deform_small_parts_of_actors(void *data, uint32_t first, uint32_t end) {
    const lmb_stage *stage = data;
    for (uint32_t index = first; index < end; index++) {
        lmb_actor *actor = lmb_slots_at(&stage->actors, index);
        if (actor) deform_small_parts(stage, actor);
    }
}

void lmb_stage_deform(const lmb_stage *stage) {
    lmb_parallel_for(stage->context, stage->actors.count, 1, deform_small_parts_of_actors, (void *)stage);
    for (uint32_t index = 0; index < stage->actors.count; index++) {
        const lmb_actor *actor = lmb_slots_at(&stage->actors, index);
        if (actor) finish_actor(stage, actor);
    }
}
