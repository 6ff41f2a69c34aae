#include "summary.h"

#include "measure.h"

#include <stdlib.h>
#include <string.h>

/* jansson takes NULL for a failed allocation anywhere, so one flag can gather them all. */
typedef struct builder {
    const input *in;
    bool failed;
} builder;

static void set(builder *b, json_t *object, const char *key, json_t *value) {
    b->failed |= json_object_set_new(object, key, value) != 0;
}

static void append(builder *b, json_t *list, json_t *value) { b->failed |= json_array_append_new(list, value) != 0; }

/* JSON cannot hold a name that is not UTF-8, so such a name keeps only its ASCII. */
static json_t *text(const char *name) {
    json_t *string = json_string(name);
    char *ascii = string ? NULL : malloc(strlen(name) + 1);
    if (!ascii) return string;
    memcpy(ascii, name, strlen(name) + 1);
    for (char *c = ascii; *c; c++)
        if ((unsigned char)*c >= 0x80) *c = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

static json_t *length(const builder *b, float metres) {
    return isfinite(metres) ? json_real(metres * b->in->units_per_metre) : json_null();
}

static json_t *point(const builder *b, lmb_vec3 p) {
    return json_pack("[ooo]", length(b, p.x), length(b, p.y), length(b, p.z));
}

static json_t *box(const builder *b, lmb_bounds bounds) {
    if (lmb_bounds_is_empty(bounds)) return json_null();
    return json_pack("{soso}", "min", point(b, bounds.min), "max", point(b, bounds.max));
}

static void add_count(builder *b, json_t *object, const char *key, json_int_t more) {
    set(b, object, key, json_integer(json_integer_value(json_object_get(object, key)) + more));
}

/* Adds the actor's visible geometry to the counts. */
static void count_geometry(builder *b, json_t *to, lmb_actor_id actor) {
    json_int_t parts = 0, vertices = 0, targets = 0, triangles = 0, lines = 0, points = 0;
    for (int i = 0; i < lmb_actor_part_count(b->in->stage, actor); i++) {
        const lmb_vertices *part = lmb_actor_vertices(b->in->stage, actor, i);
        if (!part->visible) continue;
        b->failed |= !lmb_actor_remesh(b->in->stage, actor, i, NULL);
        lmb_topology topology = part->remeshed ? LMB_TRIANGLES : lmb_mesh_topology(part->mesh);
        *(topology == LMB_POINTS  ? &points
          : topology >= LMB_LINES ? &lines
                                  : &triangles) += lmb_vertices_face_count(part);
        parts++;
        vertices += part->count;
        targets += lmb_mesh_morphs(part->mesh)->target_count;
    }
    add_count(b, to, "parts", parts);
    add_count(b, to, "vertices", vertices);
    add_count(b, to, "triangles", triangles);
    add_count(b, to, "lines", lines);
    add_count(b, to, "points", points);
    add_count(b, to, "morph_targets", targets);
}

static json_t *list_clips(builder *b, const lmb_model_desc *model, const lmb_clip *playing) {
    json_t *clips = json_array();
    for (uint32_t i = 0; i < model->clip_count; i++) {
        const lmb_clip_desc *clip = lmb_clip_data(model->clips[i]);
        append(b, clips,
               json_pack("{sosfsIsb}", "name", text(clip->name), "duration", clip->duration, "tracks",
                         (json_int_t)clip->track_count, "playing", model->clips[i] == playing));
    }
    return clips;
}

static json_t *index_or_null(uint32_t index) { return index == LMB_NONE ? json_null() : json_integer(index); }

static json_t *describe_node(builder *b, const lmb_model_desc *model, uint32_t index, lmb_node_id id) {
    static const char *const kinds[] = {
        [LMB_MODEL_GROUP] = "node",    [LMB_MODEL_SOFT_BODY] = "soft-body", [LMB_MODEL_BONE] = "bone",
        [LMB_MODEL_CAMERA] = "camera", [LMB_MODEL_LIGHT] = "light",         [LMB_MODEL_MESH] = "mesh",
        [LMB_MODEL_SKIN] = "skin"};
    const lmb_model_node *node = &model->nodes[index];
    json_t *entry = json_pack("{sssosIso}", "kind", kinds[node->kind], "name", text(node->name), "id",
                              (json_int_t)id.index, "parent", index_or_null(node->parent));
    if (node->mesh != LMB_NONE) set(b, entry, "mesh", json_integer(node->mesh));
    if (node->skin != LMB_NONE) set(b, entry, "skin", json_integer(node->skin));
    if (node->kind == LMB_MODEL_SKIN)
        set(b, entry, "sections", json_integer(node->section_count ? node->section_count : 1));
    if (index < model->pod_node_count) set(b, entry, "pod_index", json_integer(index));
    if (node->hidden) set(b, entry, "hidden", json_true());
    return entry;
}

/* Flat, in the file's order, since a tree can be deeper than JSON parsers go. The ids are those that an instance gets
 * in an empty graph. */
static json_t *list_nodes(builder *b, const lmb_model *source, lmb_node_id *root) {
    const lmb_model_desc *model = lmb_model_data(source);
    json_t *nodes = json_array();
    lmb_graph *graph = lmb_graph_create(model->context, NULL);
    lmb_node_id *ids = lmb_allocate(model->context, model->node_count, sizeof *ids, NULL);
    bool placed = graph && ids && lmb_model_instantiate(source, graph, (lmb_node_id){0}, root, ids, NULL);
    b->failed |= !placed;
    for (uint32_t i = 0; placed && i < model->node_count; i++) append(b, nodes, describe_node(b, model, i, ids[i]));
    lmb_free(model->context, ids);
    lmb_graph_destroy(graph);
    for (uint32_t s = 0; s < model->skin_count; s++)
        for (uint32_t j = 0; j < model->skins[s].joint_count; j++)
            set(b, json_array_get(nodes, model->skins[s].joints[j]), "joint", json_true());
    return nodes;
}

static json_t *list_bodies(builder *b, lmb_actor_id actor) {
    const lmb_stage *stage = b->in->stage;
    json_t *bodies = json_array();
    int64_t newest = -1; /* A body's parts need not be neighbours, so each is listed at its first. */
    for (int i = 0; i < lmb_actor_part_count(stage, actor); i++) {
        lmb_body_id id = lmb_actor_body(stage, actor, i);
        bool listed = !id.generation || id.index == newest;
        for (int before = 0; !listed && before < i; before++) {
            lmb_body_id other = lmb_actor_body(stage, actor, before);
            listed = other.generation && other.index == id.index;
        }
        if (id.generation) newest = id.index;
        if (listed) continue;
        lmb_body_view body = lmb_body_data(lmb_stage_world(stage), id);
        const char *kind = lmb_soft_kind_name(lmb_rest_shape_data(body.shape)->kind);
        append(b, bodies, json_pack("{sssI}", "kind", kind, "particles", (json_int_t)body.particle_count));
    }
    return bodies;
}

static void describe_actor(builder *b, json_t *to, lmb_actor_id actor) {
    const lmb_stage *stage = b->in->stage;
    const lmb_model_desc *model = lmb_model_data(lmb_actor_model(stage, actor));
    lmb_node_id root = {0};
    json_t *nodes = list_nodes(b, lmb_actor_model(stage, actor), &root);
    json_int_t joints = 0;
    for (size_t i = 0; i < json_array_size(nodes); i++) joints += !!json_object_get(json_array_get(nodes, i), "joint");
    set(b, to, "name", text(lmb_actor_name(stage, actor)));
    count_geometry(b, to, actor);
    add_count(b, to, "meshes", model->mesh_count);
    add_count(b, to, "materials", model->material_count);
    add_count(b, to, "images", model->image_count);
    add_count(b, to, "skins", model->skin_count);
    add_count(b, to, "joints", joints);
    add_count(b, to, "spring_joints", model->springs.joint_count);
    add_count(b, to, "cameras", model->camera_count);
    add_count(b, to, "lights", model->light_count);
    set(b, to, "bounds", box(b, measure_actor(stage, actor)));
    set(b, to, "bodies", list_bodies(b, actor));
    set(b, to, "clips", list_clips(b, model, lmb_actor_clip(stage, actor)));
    set(b, to, "root",
        json_pack("{sssosI}", "kind", "resource", "name", text(model->name), "id", (json_int_t)root.index));
    set(b, to, "nodes", nodes);
}

static void describe_scene(builder *b, json_t *to) {
    json_t *objects = json_array();
    count_geometry(b, to, (lmb_actor_id){0}); /* Zeros, for a scene without objects. */
    for (lmb_actor_id actor = {0}; next_actor(b->in->stage, &actor);) {
        json_t *object = json_object();
        describe_actor(b, object, actor);
        append(b, objects, object);
        count_geometry(b, to, actor);
    }
    add_count(b, to, "colliders", b->in->scene.collider_count);
    set(b, to, "bounds", box(b, measure_stage(b->in->stage)));
    set(b, to, "objects", objects);
}

json_t *summarize(const input *in) {
    builder b = {.in = in};
    json_t *summary = json_object();
    set(&b, summary, "file", text(in->given->input));
    if (in->file)
        describe_scene(&b, summary);
    else
        describe_actor(&b, summary, lmb_stage_next_actor(in->stage, (lmb_actor_id){0}));
    if (in->floor) set(&b, summary, "floor", length(&b, in->floor->position.y));
    if (in->model && in->simulated) set(&b, summary, "scale", json_real(1 / in->units_per_metre));
    if (!b.failed) return summary;
    json_decref(summary);
    return NULL;
}
