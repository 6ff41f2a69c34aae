/* A dot at each joint, and a bone that narrows towards it from the joint above. */
#include "gl/overlays.h"

#include <string.h>

typedef struct note {
    bool is_joint, is_simulated;
    struct note *above; /* The nearest joint that it hangs from. */
    lmb_vec3 place;
    float size; /* Of the longest bone that meets it, as it looks. */
} note;

static const lmb_gl_pen bone_pen = {{0.92f, 0.92f, 0.88f, 1}, .rim = 1, .hidden_alpha = 0.9f};
static const lmb_gl_pen joint_pen = {{0.02f, 0.5f, 1, 1}, .rim = 1, .hidden_alpha = 1};

static bool next_node(const lmb_graph *graph, lmb_node_id *node) {
    *node = lmb_node_walk(graph, (lmb_node_id){0}, *node);
    return node->generation != 0;
}

/* A soft part has left its skeleton behind. */
static void mark_simulated(const lmb_stage *stage, note *notes) {
    for (lmb_actor_id actor = {0}; (actor = lmb_stage_next_actor(stage, actor)).generation;) {
        for (int part = 0; part < lmb_actor_part_count(stage, actor); part++) {
            lmb_node_id node = lmb_actor_vertices(stage, actor, part)->node;
            if (lmb_actor_body(stage, actor, part).generation && lmb_node_exists(lmb_stage_graph(stage), node))
                notes[node.index].is_simulated = true;
        }
    }
}

static void mark_joints(const lmb_graph *graph, note *notes) {
    const lmb_node_id *marked = NULL;
    for (lmb_node_id node = {0}; next_node(graph, &node);) {
        lmb_skin skin = lmb_node_skin(graph, node);
        if (skin.joints == marked || !lmb_node_mesh(graph, node) || notes[node.index].is_simulated ||
            !lmb_node_is_visible(graph, node))
            continue;
        marked = skin.joints;
        for (uint32_t joint = 0; joint < skin.joint_count; joint++)
            if (lmb_node_exists(graph, skin.joints[joint])) notes[skin.joints[joint].index].is_joint = true;
    }
}

static void stroke_bones(lmb_gl_strokes *strokes, const lmb_graph *graph, note *notes) {
    for (lmb_node_id node = {0}; next_node(graph, &node);) {
        lmb_node_id parent = lmb_node_parent(graph, node);
        note *joint = &notes[node.index];
        if (parent.generation)
            joint->above = notes[parent.index].is_joint ? &notes[parent.index] : notes[parent.index].above;
        if (!joint->is_joint) continue;
        lmb_mat4 world = lmb_node_world(graph, node);
        joint->place = lmb_gl_studio_point(strokes->frame->studio, lmb_mat4_point(&world, lmb_v3(0, 0, 0)));
        if (!joint->above) continue;
        lmb_vec3 from = joint->above->place;
        joint->size = lmb_gl_stroke_size(strokes, from, lmb_v3_length(lmb_v3_sub(joint->place, from)));
        joint->above->size = lmb_max(joint->above->size, joint->size);
        lmb_gl_stroke_taper(strokes, &bone_pen, from, joint->place, lmb_clamp(0.1f * joint->size, 0.8f, 4), 0.8f);
    }
}

bool lmb_gl_stroke_skeletons(lmb_gl_overlays *overlays, const lmb_stage *stage) {
    const lmb_graph *graph = lmb_stage_graph(stage);
    size_t count = 0;
    for (lmb_node_id node = {0}; next_node(graph, &node);)
        if (node.index >= count) count = (size_t)node.index + 1;
    lmb_gl_strokes *strokes = &overlays->strokes;
    note *notes =
        lmb_gl_scratch_reserve(&overlays->joints, overlays->context, count, sizeof *notes, strokes->frame->error);
    if (!notes) return false;
    memset(notes, 0, count * sizeof *notes);
    mark_simulated(stage, notes);
    mark_joints(graph, notes);
    stroke_bones(strokes, graph, notes);
    for (const note *joint = notes; joint < notes + count; joint++) {
        float radius = joint->size > 0 ? lmb_clamp(0.12f * joint->size, 1.2f, 4) : 3;
        if (joint->is_joint) lmb_gl_stroke_line(strokes, &joint_pen, joint->place, joint->place, radius);
    }
    return true;
}
