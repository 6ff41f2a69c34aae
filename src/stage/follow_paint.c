/* Turns a soft desc's paints and pins into a number for each vertex. */
#include "anim/find.h"
#include "anim/model.h"
#include "base/check.h"
#include "stage/follow.h"

#include <string.h>

/* As a share of the size, so that a box drawn exactly on a face holds it. */
#define BOX_SLACK 1e-5f

typedef struct painter {
    const lmb_actor *actor;
    const lmb_soft_binding *binding;
    float *numbers;
    lmb_error *error;
} painter;

static const char *joint_name(const void *data, uint32_t joint) {
    const lmb_actor *actor = data;
    return lmb_model_data(actor->model)->nodes[actor->follow->joint_nodes[joint]].name;
}

bool lmb_follow_find_joint(const lmb_actor *actor, const char *name, uint32_t *node, lmb_error *error) {
    const lmb_follow *follow = actor->follow;
    bool unique = lmb_model_find_node(actor->model, name, node, error);
    /* If a joint has a name that was not found, it is ambiguous, and the error already says among what. */
    for (uint32_t j = 0; name && j < follow->joint_count; j++)
        if (unique ? follow->joint_nodes[j] == *node : strcmp(joint_name(actor, j), name) == 0) return unique;
    return lmb_fail_not_found("bone", name, actor, follow->joint_count, joint_name, error);
}

/* What a paint reads from one part. */
typedef struct source {
    const float *values;
    lmb_array colors, joints, weights;
    const lmb_model_skin *skin;
    uint32_t channel, node;
    bool on_node; /* For a part with no skin: it hangs from that node. */
} source;

static float number_at(const source *from, uint32_t vertex) {
    if (from->values) return from->values[vertex];
    if (from->colors.data) {
        float color[4];
        lmb_array_read(&from->colors, vertex, 1, 4, color);
        return color[from->channel];
    }
    if (!from->skin) return from->on_node;
    float own = 0, all = 0;
    for (uint32_t i = 0; i < from->weights.components; i++) {
        float weight = lmb_influence_at(from->weights, vertex, i), joint = lmb_influence_at(from->joints, vertex, i);
        if (!(weight > 0 && joint >= 0 && joint < (float)from->skin->joint_count)) continue;
        all += weight;
        if (from->skin->joints[(uint32_t)joint] == from->node) own += weight;
    }
    return all > 0 ? own / all : 0;
}

static bool open_source(const painter *p, const lmb_soft_paint *paint, const lmb_part *part, source *from) {
    const lmb_mesh *mesh = part->vertices.mesh;
    if (paint->source == LMB_PAINT_JOINT) {
        from->skin = lmb_part_skin(p->actor, part);
        from->joints = lmb_mesh_array(mesh, LMB_BONE_INDICES);
        from->weights = lmb_mesh_array(mesh, LMB_BONE_WEIGHTS);
        if (!lmb_follow_find_joint(p->actor, paint->joint, &from->node, p->error)) return false;
        const lmb_model_node *nodes = lmb_model_data(p->actor->model)->nodes;
        for (uint32_t n = part->vertices.model_node; n != LMB_NONE; n = nodes[n].parent)
            from->on_node |= n == from->node;
        return !from->skin || lmb_mesh_check_readable(mesh, LMB_CONTENT_BONES, p->error);
    }
    if (!(lmb_mesh_residence(mesh).present & LMB_CONTENT(LMB_COLOR)))
        return LMB_FAIL(p->error, LMB_ERROR_ARGUMENT, "part \"%s\" has no vertex colours",
                        lmb_part_name(p->actor, part));
    from->colors = lmb_mesh_array(mesh, LMB_COLOR);
    from->channel = (uint32_t)(paint->source - LMB_PAINT_RED);
    return lmb_mesh_check_readable(mesh, LMB_CONTENT(LMB_COLOR), p->error);
}

static bool covers(uint32_t node, const lmb_part *part) {
    return node == LMB_NONE || node == part->vertices.model_node;
}

static bool check_paint(const painter *p, const lmb_soft_paint *paint, uint32_t *node) {
    if (!lmb_check_range("lmb_soft_paint.source", paint->source, 0, LMB_PAINT_JOINT, p->error) ||
        (paint->part && !lmb_model_find_part(p->actor->model, paint->part, node, p->error)))
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < p->binding->part_count; i++)
        if (covers(*node, p->binding->parts[i])) count += p->binding->parts[i]->vertices.count;
    if (!count && paint->part)
        return LMB_FAIL(p->error, LMB_ERROR_ARGUMENT, "part \"%s\" is not in this body", paint->part);
    if (paint->source != LMB_PAINT_VALUES) return true;
    if (paint->value_count != count)
        return LMB_FAIL(p->error, LMB_ERROR_ARGUMENT, "it has %u values for %u vertices", paint->value_count, count);
    return lmb_check_list("lmb_soft_paint.values", paint->values, count, p->error) &&
           lmb_check_finite("lmb_soft_paint.values", paint->values, count, p->error);
}

static bool apply_paint(const painter *p, const lmb_soft_paint *paint) {
    uint32_t node = LMB_NONE, used = 0;
    if (!check_paint(p, paint, &node)) return false;
    for (uint32_t i = 0; i < p->binding->part_count; i++) {
        const lmb_part *part = p->binding->parts[i];
        if (!covers(node, part) || !part->vertices.count) continue;
        source from = {.values = paint->source == LMB_PAINT_VALUES ? paint->values + used : NULL};
        if (!from.values && !open_source(p, paint, part, &from)) return false;
        for (uint32_t v = 0; v < part->vertices.count; v++, used++) {
            float number = number_at(&from, v);
            p->numbers[part->first_vertex + v] *= lmb_max(paint->inverted ? 1 - number : number, 0);
        }
    }
    return true;
}

/* The parts are still posed as the actor was added, in the body's space. */
static bool pin_box(const painter *p, lmb_bounds box) {
    float slack = BOX_SLACK * p->actor->follow->size;
    bool found = false;
    for (uint32_t i = 0; i < p->binding->part_count; i++) {
        const lmb_part *part = p->binding->parts[i];
        for (uint32_t v = 0; v < part->vertices.count; v++) {
            lmb_vec3 at = lmb_mat4_point(&part->vertices.transform, part->vertices.positions[v]);
            lmb_vec3 out = lmb_v3_max(lmb_v3_sub(box.min, at), lmb_v3_sub(at, box.max));
            if (out.x > slack || out.y > slack || out.z > slack) continue;
            p->numbers[part->first_vertex + v] = 0;
            found = true;
        }
    }
    return found;
}

static bool apply_pins(const lmb_stage *stage, const painter *p, const lmb_soft_desc *desc) {
    float scale = lmb_node_transform(stage->graph, p->actor->root).scale.x;
    for (uint32_t b = 0; b < desc->pin_count; b++) {
        lmb_vec3 low = desc->pins[b].min, high = desc->pins[b].max;
        if (!lmb_check_vec3("a pin's min", low, 1e38, p->error) || !lmb_check_vec3("a pin's max", high, 1e38, p->error))
            return false;
        if (!pin_box(p, (lmb_bounds){lmb_v3_scale(low, scale), lmb_v3_scale(high, scale)}))
            lmb_warn(stage->context, "%s%spin %u, from (%g, %g, %g) to (%g, %g, %g), is empty and holds nothing",
                     p->actor->name, *p->actor->name ? ": " : "", b, low.x, low.y, low.z, high.x, high.y, high.z);
    }
    return true;
}

const float *lmb_follow_paint(const lmb_stage *stage, const lmb_actor *actor, const lmb_soft_binding *binding,
                              const lmb_soft_desc *desc, lmb_arena *scratch, lmb_error *error) {
    size_t count = lmb_binding_vertex_count(binding);
    painter p = {actor, binding, lmb_arena_allocate(scratch, count, sizeof(float), error), error};
    if (!p.numbers) return NULL;
    for (size_t v = 0; v < count; v++) p.numbers[v] = 1;
    for (uint32_t i = 0; i < desc->paint_count; i++) {
        if (apply_paint(&p, &desc->paints[i])) continue;
        lmb_error_prefix(error, "paint %u", i);
        return NULL;
    }
    return desc->kind != LMB_SOFT_FLESH || apply_pins(stage, &p, desc) ? p.numbers : NULL;
}
