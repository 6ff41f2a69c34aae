/* Meshes and their primitives. */
#include "io/gltf_write/writer.h"

#include <string.h>

/* glTF's `mode`, by topology. */
static const uint32_t modes[] = {
    [LMB_POINTS] = 0,    [LMB_LINES] = 1,          [LMB_LINE_LOOP] = 2,   [LMB_LINE_STRIP] = 3,
    [LMB_TRIANGLES] = 4, [LMB_TRIANGLE_STRIP] = 5, [LMB_TRIANGLE_FAN] = 6};

typedef enum selection { ALL, ALL_WITHOUT_BONES, SKINNED, RIGID } selection;

static bool is_selected(const lmb_mesh *mesh, selection which) {
    return lmb_mesh_face_count(mesh) && (which < SKINNED || lmb_glb_has_bones(mesh) == (which == SKINNED));
}

static void survey(lmb_glb *glb) {
    const lmb_model_desc *model = glb->model;
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        lmb_glb_mesh *facts = &glb->meshes[m];
        facts->rigid_mesh = facts->boneless_mesh = LMB_NONE;
        for (uint32_t p = 0; p < model->meshes[m].primitive_count; p++) {
            const lmb_mesh *mesh = model->meshes[m].primitives[p].mesh;
            if (!lmb_mesh_check_readable(mesh, lmb_mesh_residence(mesh).present, &glb->error)) return;
            uint32_t targets = is_selected(mesh, ALL) ? lmb_mesh_morphs(mesh)->target_count : 0;
            if (targets > facts->target_count) facts->target_count = targets;
            facts->skinned_count += is_selected(mesh, SKINNED);
            facts->rigid_count += is_selected(mesh, RIGID);
        }
    }
    for (uint32_t n = 0; n < model->node_count; n++) {
        const lmb_model_node *node = &model->nodes[n];
        if (node->mesh == LMB_NONE) continue;
        glb->meshes[node->mesh].has_skin |= node->skin != LMB_NONE;
        glb->meshes[node->mesh].lacks_skin |= node->skin == LMB_NONE;
        if (!glb->meshes[node->mesh].first_node) glb->meshes[node->mesh].first_node = node;
    }
}

static void name_lost_attributes(lmb_glb *glb, json_t *source, const json_t *written) {
    const char *key;
    json_t *value;
    json_object_foreach(source, key, value) {
        bool is_influence = strncmp(key, "JOINTS_", 7) == 0 || strncmp(key, "WEIGHTS_", 8) == 0;
        if (!is_influence && !json_object_get(written, key)) lmb_glb_warn(glb, "the attribute %s is left out", key);
    }
}

static void name_what_is_lost(lmb_glb *glb, json_t *source, const json_t *primitive) {
    name_lost_attributes(glb, json_object_get(source, "attributes"), json_object_get(primitive, "attributes"));
    const json_t *targets = json_object_get(source, "targets"), *written = json_object_get(primitive, "targets");
    for (size_t t = 0; t < json_array_size(written); t++)
        name_lost_attributes(glb, json_array_get(targets, t), json_array_get(written, t));
    if (json_array_size(targets) > json_array_size(written))
        lmb_glb_warn(glb, "some of the source's morph targets are no longer in the model, and are left out");
}

static void write_primitive(lmb_glb *glb, const lmb_model_primitive *primitive, uint32_t target_count, bool with_bones,
                            json_t *json) {
    lmb_mesh *joined = glb->join_vertices ? lmb_glb_join_vertices(glb, primitive->mesh) : NULL;
    const lmb_mesh *mesh = joined ? joined : primitive->mesh;
    lmb_topology topology = lmb_mesh_topology(mesh);
    uint32_t uv_sets = primitive->material == LMB_NONE ? 0 : glb->uv_sets[primitive->material];
    lmb_glb_write_vertices(glb, mesh, uv_sets, with_bones, lmb_glb_object(glb, json, "attributes"));
    uint32_t index_count = lmb_mesh_index_count(mesh);
    index_count -= index_count % (topology == LMB_TRIANGLES ? 3 : topology == LMB_LINES ? 2 : 1);
    if (index_count)
        lmb_glb_set_index(glb, json, "indices", lmb_glb_add_indices(glb, lmb_mesh_indices(mesh), index_count));
    if (topology != LMB_TRIANGLES) lmb_glb_set_index(glb, json, "mode", modes[topology]);
    if (primitive->material != LMB_NONE) lmb_glb_set_index(glb, json, "material", primitive->material);
    if (target_count) lmb_glb_write_targets(glb, mesh, target_count, json);
    lmb_mesh_unref(joined);
}

static const char *target_name(const lmb_model_mesh *mesh, uint32_t target) {
    for (uint32_t p = 0; p < mesh->primitive_count; p++) {
        const lmb_morph_set *morphs = lmb_mesh_morphs(mesh->primitives[p].mesh);
        const char *name = target < morphs->target_count ? morphs->targets[target].name : NULL;
        if (name && *name) return name;
    }
    return NULL;
}

static void write_target_names(lmb_glb *glb, const lmb_model_mesh *mesh, uint32_t count, json_t *owner) {
    json_t *extras = json_object_get(owner, "extras");
    bool any = json_object_get(extras, "targetNames") != NULL;
    for (uint32_t t = 0; t < count && !any; t++) any = target_name(mesh, t) != NULL;
    if (!any || !count) return;
    if (extras && !json_is_object(extras))
        lmb_glb_warn(glb, "the extras of mesh \"%s\" give way to its targets' names", mesh->name);
    json_t *names = lmb_glb_set(glb, lmb_glb_object(glb, owner, "extras"), "targetNames", json_array());
    for (uint32_t t = 0; t < count; t++) {
        const char *name = target_name(mesh, t);
        lmb_glb_push(glb, names, name ? lmb_glb_text(glb, name) : json_sprintf("%u", t));
    }
}

/* The loader leaves out those without positions. */
static json_t *next_source_primitive(const json_t *list, size_t *next) {
    json_t *primitive;
    do primitive = json_array_get(list, (*next)++);
    while (primitive && !json_object_get(json_object_get(primitive, "attributes"), "POSITION"));
    return primitive;
}

/* glTF has no empty mesh, and later ones must keep their indices. No node draws this. */
static void write_placeholder(lmb_glb *glb, json_t *primitives) {
    lmb_glb_array point = {
        .use = LMB_GLB_VERTICES, .values = (float[3]){0}, .count = 1, .components = 3, .bounded = true};
    int positions = (int)lmb_glb_add_array(glb, &point);
    lmb_glb_push(glb, primitives, json_pack("{s{si} si}", "attributes", "POSITION", positions, "mode", 0));
}

static uint32_t write_mesh(lmb_glb *glb, uint32_t m, selection which) {
    const lmb_model_mesh *mesh = &glb->model->meshes[m];
    uint32_t index, target_count = glb->meshes[m].target_count;
    json_t *source = lmb_glb_source(glb, "meshes", m);
    json_t *json = lmb_glb_append(glb, "meshes", lmb_glb_carry(glb, source, "name primitives weights"), &index);
    lmb_glb_set_name(glb, json, mesh->name);
    json_t *list = lmb_glb_list(glb, json, "primitives");
    for (size_t p = 0, next = 0; p < mesh->primitive_count; p++) {
        json_t *original = next_source_primitive(json_object_get(source, "primitives"), &next);
        if (!is_selected(mesh->primitives[p].mesh, which)) continue;
        json_t *primitive =
            lmb_glb_push(glb, list, lmb_glb_carry(glb, original, "attributes indices material mode targets"));
        write_primitive(glb, &mesh->primitives[p], target_count, which != ALL_WITHOUT_BONES, primitive);
        name_what_is_lost(glb, original, primitive);
        if (json_object_get(json_object_get(primitive, "extras"), "targetNames"))
            write_target_names(glb, mesh, target_count, primitive);
    }
    if (!json_array_size(list)) write_placeholder(glb, list);
    write_target_names(glb, mesh, target_count, json);
    const float *weights = lmb_glb_rest_weights(glb, glb->meshes[m].first_node, target_count);
    lmb_glb_set_floats(glb, json, "weights", weights, lmb_glb_rest_weights(glb, NULL, target_count), target_count);
    return index;
}

/* In glTF a skin moves all of a mesh's primitives or none. */
static bool must_split(const lmb_glb_mesh *mesh) { return mesh->has_skin && mesh->skinned_count && mesh->rigid_count; }

void lmb_glb_write_meshes(lmb_glb *glb) {
    uint32_t count = glb->model->mesh_count;
    glb->meshes = lmb_glb_allocate(glb, &glb->arena, count, sizeof *glb->meshes);
    if (!glb->meshes) return;
    survey(glb);
    for (uint32_t m = 0; m < count && lmb_glb_ok(glb); m++)
        write_mesh(glb, m, must_split(&glb->meshes[m]) ? SKINNED : ALL);
    for (uint32_t m = 0; m < count && lmb_glb_ok(glb); m++) {
        lmb_glb_mesh *mesh = &glb->meshes[m];
        if (must_split(mesh)) mesh->rigid_mesh = write_mesh(glb, m, RIGID);
        /* three.js cannot draw one mesh both with a skin and without. */
        if (mesh->has_skin && mesh->lacks_skin && mesh->skinned_count)
            mesh->boneless_mesh = write_mesh(glb, m, ALL_WITHOUT_BONES);
    }
}
