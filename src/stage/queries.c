/* What users may ask of an actor. */
#include "stage/swing.h"
#include "stage/torn.h"

/* A stale id gets an actor with nothing in it. */
static const lmb_actor *actor_of(const lmb_stage *stage, lmb_actor_id id) {
    static const lmb_actor nobody = {.name = ""};
    const lmb_actor *actor = lmb_slots_find(&stage->actors, id.index, id.generation);
    return actor ? actor : &nobody;
}

static const lmb_part *part_of(const lmb_stage *stage, lmb_actor_id id, int part) {
    const lmb_actor *actor = actor_of(stage, id);
    return part >= 0 && (uint32_t)part < actor->part_count ? &actor->parts[part] : NULL;
}

lmb_actor_id lmb_stage_next_actor(const lmb_stage *stage, lmb_actor_id id) {
    lmb_slots_next(&stage->actors, &id.index, &id.generation);
    return id;
}

lmb_actor_id lmb_stage_actor_of(const lmb_stage *stage, lmb_node_id node) {
    uint32_t owner = lmb_node_owner(stage->graph, node);
    return owner ? (lmb_actor_id){owner - 1, stage->actors.slots[owner - 1].generation} : (lmb_actor_id){0};
}

const char *lmb_actor_name(const lmb_stage *stage, lmb_actor_id id) { return actor_of(stage, id)->name; }

const lmb_model *lmb_actor_model(const lmb_stage *stage, lmb_actor_id id) { return actor_of(stage, id)->model; }

lmb_mixer *lmb_actor_mixer(const lmb_stage *stage, lmb_actor_id id) { return actor_of(stage, id)->mixer; }

lmb_springs *lmb_actor_springs(const lmb_stage *stage, lmb_actor_id id) {
    const lmb_swing *swing = actor_of(stage, id)->swing;
    return swing ? swing->springs : NULL;
}

static lmb_action_view action_of(const lmb_actor *actor) {
    return actor->mixer ? lmb_action_data(actor->mixer, actor->action) : (lmb_action_view){0};
}

const lmb_clip *lmb_actor_clip(const lmb_stage *stage, lmb_actor_id id) { return action_of(actor_of(stage, id)).clip; }

double lmb_actor_clip_time(const lmb_stage *stage, lmb_actor_id id) {
    lmb_action_view action = action_of(actor_of(stage, id));
    return lmb_time_in_clip(&action, action.settings.time);
}

lmb_node_id lmb_actor_root(const lmb_stage *stage, lmb_actor_id id) { return actor_of(stage, id)->root; }

lmb_node_id lmb_actor_node(const lmb_stage *stage, lmb_actor_id id, uint32_t model_node) {
    const lmb_actor *actor = actor_of(stage, id);
    return actor->model && model_node < lmb_model_data(actor->model)->node_count ? actor->nodes[model_node]
                                                                                 : (lmb_node_id){0};
}

int lmb_actor_part_count(const lmb_stage *stage, lmb_actor_id id) { return (int)actor_of(stage, id)->part_count; }

const lmb_vertices *lmb_actor_vertices(const lmb_stage *stage, lmb_actor_id id, int part) {
    const lmb_part *found = part_of(stage, id, part);
    return found ? lmb_part_shown(found) : NULL;
}

uint32_t lmb_vertices_face_count(const lmb_vertices *part) {
    return part->remeshed ? part->index_count / 3 : lmb_mesh_face_count(part->mesh);
}

uint32_t lmb_vertices_face(const lmb_vertices *part, uint32_t face, uint32_t vertices[3]) {
    if (!part->remeshed) return lmb_mesh_face_vertices(part->mesh, face, vertices);
    if (face >= part->index_count / 3) return 0;
    for (size_t c = 0; c < 3; c++) vertices[c] = part->indices[3 * (size_t)face + c];
    return 3;
}

const lmb_waves *lmb_actor_waves(const lmb_stage *stage, lmb_actor_id id) {
    const lmb_water *water = actor_of(stage, id)->water;
    return water ? &water->waves : NULL;
}

lmb_body_id lmb_actor_body(const lmb_stage *stage, lmb_actor_id id, int part) {
    const lmb_part *found = part_of(stage, id, part);
    return found && found->binding ? found->binding->body : (lmb_body_id){0};
}

/* The box round a turned box is loose, as is one made for a shader, so then the vertices are visited if they can be. */
static lmb_bounds world_bounds(const lmb_stage *stage, const lmb_vertices *part) {
    const float *m = part->transform.m;
    bool turned = m[1] != 0 || m[2] != 0 || m[4] != 0 || m[6] != 0 || m[8] != 0 || m[9] != 0;
    bool loose = turned || (part->deformed && !part->positions);
    lmb_reading reading;
    if (!loose || !part->count || !lmb_reading_start(stage, part, 0, &reading, NULL))
        return lmb_bounds_transform(part->bounds, &part->transform);
    lmb_bounds bounds = lmb_bounds_empty();
    for (uint32_t v = 0; v < part->count; v++)
        bounds = lmb_bounds_with_point(bounds, lmb_mat4_point(&part->transform, reading.positions[v]));
    lmb_reading_end(stage, &reading);
    return bounds;
}

lmb_bounds lmb_actor_bounds(const lmb_stage *stage, lmb_actor_id id) {
    const lmb_actor *actor = actor_of(stage, id);
    lmb_bounds bounds = lmb_bounds_empty();
    for (uint32_t p = 0; p < actor->part_count; p++)
        if (actor->parts[p].vertices.visible)
            bounds = lmb_bounds_union(bounds, world_bounds(stage, lmb_part_shown(&actor->parts[p])));
    return bounds;
}
