/* From posed nodes to vertices: morph, then skin, then waves. */
#include "base/parallel.h"
#include "deform/pose_bounds.h"
#include "stage/torn.h"

static lmb_mat4 translation(lmb_vec3 v) { return (lmb_mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, v.x, v.y, v.z, 1}}; }

bool lmb_part_take_weights(const lmb_graph *graph, lmb_part *part) {
    uint32_t given = 0, count = lmb_mesh_morphs(part->prepared->mesh)->target_count;
    const float *weights = count ? lmb_node_weights(graph, part->vertices.node, &given) : NULL;
    bool changed = false;
    for (uint32_t t = 0; t < count; t++) {
        float weight = t < given ? weights[t] : 0;
        changed |= weight != part->weights[t];
        part->weights[t] = weight;
    }
    return changed;
}

static void take_pose(const lmb_graph *graph, const lmb_actor *actor, lmb_part *part) {
    lmb_vertices *pose = &part->vertices;
    lmb_part_take_weights(graph, part);
    pose->weight_count = lmb_mesh_morphs(pose->mesh)->target_count;
    pose->weights = pose->weight_count ? part->weights : NULL;
    pose->joint_count = part->skin.joint_count;
    pose->dual_quaternions = actor->dual_quaternions;
    pose->waves = lmb_part_is_water(actor, part) ? &actor->water->pose : NULL;
    pose->deformed = lmb_pose_bends(pose) || pose->waves || part->dented.positions;
    if (pose->joint_count) {
        const lmb_prepared_mesh *prepared = part->prepared;
        uint32_t main_joint = part->holds_decoded ? prepared->decoded.main_joint : prepared->envelope->main_joint;
        pose->joints = actor->palette + part->first_matrix;
        pose->transform = translation(actor->origin);
        pose->mirrored = lmb_mat4_mirrors(&pose->joints[main_joint]);
    } else {
        pose->joints = NULL;
        pose->transform = lmb_node_world(graph, pose->node);
        pose->mirrored = lmb_mat4_mirrors(&pose->transform);
    }
}

static void animate(const lmb_graph *graph, const lmb_actor *actor, lmb_part *part) {
    lmb_vertices *vertices = &part->vertices;
    take_pose(graph, actor, part);
    if (!part->holds_decoded) return;
    const lmb_decoded_mesh *decoded = &part->prepared->decoded;
    if (lmb_pose_bends(vertices) || vertices->waves) {
        part->overflowed =
            !lmb_decoded_deform(part->prepared->context, decoded, &part->dented, vertices, &part->out, NULL);
        lmb_part_show(part, &part->out);
    } else {
        lmb_part_show(part, part->dented.positions ? &part->dented : &decoded->rest);
    }
}

static lmb_bounds bounds_for_shader(const lmb_part *part) {
    const lmb_vertices *pose = &part->vertices;
    lmb_bounds bounds = lmb_pose_bends(pose) ? lmb_pose_bounds(part->prepared->envelope, pose->weights, pose->joints,
                                                               pose->dual_quaternions)
                                             : lmb_mesh_bounds(pose->mesh);
    if (!pose->waves) return bounds;
    lmb_vec3 reach = lmb_v3(pose->waves->sway, pose->waves->rise, pose->waves->sway);
    return (lmb_bounds){lmb_v3_sub(bounds.min, reach), lmb_v3_add(bounds.max, reach)};
}

static lmb_bounds bounds_of(const lmb_part *part) {
    const lmb_vertices *vertices = &part->vertices;
    if (part->torn) return lmb_bounds_of_points(part->torn->out.positions, vertices->count + part->torn->copy_count);
    if (vertices->droplet_count) return vertices->bounds;
    if (vertices->remeshed && !vertices->count) return lmb_bounds_empty();
    if (!vertices->deformed) return lmb_mesh_bounds(vertices->mesh);
    if (vertices->positions) return lmb_bounds_of_points(vertices->positions, vertices->count);
    return bounds_for_shader(part);
}

static bool is_finite(const lmb_vertices *vertices) {
    lmb_vec3 low = lmb_mat4_point(&vertices->transform, vertices->bounds.min);
    lmb_vec3 high = lmb_mat4_point(&vertices->transform, vertices->bounds.max);
    return !vertices->count || isfinite(low.x + low.y + low.z + high.x + high.y + high.z);
}

void lmb_part_deform(const lmb_graph *graph, const lmb_actor *actor, lmb_part *part) {
    lmb_vertices *vertices = &part->vertices;
    part->overflowed = false;
    if (part->binding && part->binding->offloaded) {
        lmb_part_show_offloaded(graph, part);
        return;
    }
    if (part->soft)
        vertices->transform = part->soft->transform;
    else
        animate(graph, actor, part);
    if (!part->soft || !part->soft->resting) vertices->bounds = bounds_of(part);
    part->overflowed = part->overflowed || !is_finite(vertices);
    vertices->visible =
        lmb_node_is_visible(graph, vertices->node) && !part->overflowed && (!part->binding || part->binding->alive);
    if (part->torn) lmb_part_show_torn(part);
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
        bool large = part->vertices.count >= LMB_LARGE_PART_VERTICES && (part->soft || !part->in_shader);
        if (large == job->large) lmb_part_deform(job->graph, job->actor, part);
    }
}

static void deform_small_parts(const lmb_stage *stage, lmb_actor *actor) {
    fill_palette(stage->graph, actor);
    /* The waves were checked when they were set. */
    if (actor->water) lmb_waves_pose(&actor->water->waves, stage->clock.time, &actor->water->pose, NULL);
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
