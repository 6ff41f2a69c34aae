/* Nodes, and the scenes that hold their trees. */
#include "io/gltf_write/writer.h"

/* Two climbs from each node, which stop at the first that is done: one to learn, and one to tell those on the way. */
static void find_roots(lmb_glb *glb) {
    const lmb_model_node *nodes = glb->model->nodes;
    lmb_glb_node *facts = glb->nodes;
    for (uint32_t n = 0; n < glb->model->node_count; n++) {
        bool is_root = nodes[n].parent == LMB_NONE, hidden = nodes[n].hidden;
        facts[n] = (lmb_glb_node){
            .root = is_root ? n : LMB_NONE, .hidden = hidden, .in_scene = !hidden, .rigid_child = LMB_NONE};
    }
    for (uint32_t n = 0; n < glb->model->node_count; n++) {
        uint32_t done = n, hiders = 0;
        for (; facts[done].root == LMB_NONE; done = nodes[done].parent) hiders += nodes[done].hidden;
        for (uint32_t at = n; at != done; at = nodes[at].parent) {
            facts[at].root = facts[done].root;
            facts[at].hidden = hiders || facts[done].hidden;
            hiders -= nodes[at].hidden;
        }
    }
}

static lmb_glb_node *tree_of(const lmb_glb *glb, uint32_t node) { return &glb->nodes[glb->nodes[node].root]; }

/* A skin's joints need a common root, in the scene of whatever they move. Returns whether any trees are joined. */
static bool gather_joints(lmb_glb *glb) {
    const lmb_model_desc *model = glb->model;
    bool any = false, shown = false;
    for (uint32_t s = 0; s < model->skin_count; s++)
        for (uint32_t j = 1; j < model->skins[s].joint_count; j++) {
            const lmb_model_skin *skin = &model->skins[s];
            lmb_glb_node *first = tree_of(glb, skin->joints[0]), *other = tree_of(glb, skin->joints[j]);
            if (first != other) any = first->joined = other->joined = true;
        }
    for (uint32_t n = 0; n < model->node_count; n++) {
        uint32_t skin = model->nodes[n].skin;
        if (skin != LMB_NONE && !glb->nodes[n].hidden && model->skins[skin].joint_count)
            tree_of(glb, model->skins[skin].joints[0])->in_scene = true;
    }
    for (uint32_t n = 0; n < model->node_count; n++) shown |= glb->nodes[n].joined && glb->nodes[n].in_scene;
    for (uint32_t n = 0; n < model->node_count; n++)
        if (glb->nodes[n].joined) glb->nodes[n].in_scene = shown;
    return any;
}

static void adopt(lmb_glb *glb, uint32_t parent, uint32_t child) {
    lmb_glb_push(glb, lmb_glb_list(glb, lmb_glb_entry(glb, "nodes", parent), "children"), json_integer(child));
}

json_t *lmb_glb_add_child(lmb_glb *glb, uint32_t parent, uint32_t *index) {
    uint32_t child;
    json_t *json = lmb_glb_append(glb, "nodes", json_object(), &child);
    adopt(glb, parent, child);
    if (index) *index = child;
    return json;
}

static void write_node(lmb_glb *glb, uint32_t n) {
    const lmb_model_node *node = &glb->model->nodes[n];
    const char *rewritten = "name children matrix translation rotation scale mesh skin weights";
    json_t *json = lmb_glb_append(glb, "nodes", lmb_glb_carry(glb, lmb_glb_source(glb, "nodes", n), rewritten), NULL);
    lmb_glb_set_name(glb, json, node->name);
    lmb_vec3 p = node->transform.position, s = node->transform.scale;
    lmb_quat q = lmb_quat_unit(node->transform.rotation);
    lmb_glb_set_floats(glb, json, "translation", (float[]){p.x, p.y, p.z}, (float[]){0, 0, 0}, 3);
    lmb_glb_set_floats(glb, json, "rotation", (float[]){q.x, q.y, q.z, q.w}, (float[]){0, 0, 0, 1}, 4);
    lmb_glb_set_floats(glb, json, "scale", (float[]){s.x, s.y, s.z}, (float[]){1, 1, 1}, 3);
}

static void set_mesh(lmb_glb *glb, json_t *json, const lmb_model_node *node, uint32_t index) {
    const lmb_glb_mesh *mesh = &glb->meshes[node->mesh];
    lmb_glb_set_index(glb, json, "mesh", index);
    if (!mesh->target_count) return;
    const float *usual = lmb_glb_rest_weights(glb, mesh->first_node, mesh->target_count);
    lmb_glb_set_floats(glb, json, "weights", lmb_glb_rest_weights(glb, node, mesh->target_count), usual,
                       mesh->target_count);
    lmb_arena_clear(&glb->scratch);
}

static void give_mesh(lmb_glb *glb, uint32_t n) {
    const lmb_model_node *node = &glb->model->nodes[n];
    const lmb_glb_mesh *mesh = &glb->meshes[node->mesh];
    if (!mesh->skinned_count && !mesh->rigid_count) return;
    if (glb->nodes[n].hidden && tree_of(glb, n)->in_scene) {
        lmb_glb_warn(glb, "node \"%s\" is hidden, which glTF cannot say, so it is written without its mesh",
                     node->name);
        return;
    }
    glb->nodes[n].draws = true;
    bool is_boneless = node->skin == LMB_NONE && mesh->boneless_mesh != LMB_NONE;
    set_mesh(glb, lmb_glb_entry(glb, "nodes", n), node, is_boneless ? mesh->boneless_mesh : node->mesh);
    if (!is_boneless && mesh->rigid_mesh != LMB_NONE)
        set_mesh(glb, lmb_glb_add_child(glb, n, &glb->nodes[n].rigid_child), node, mesh->rigid_mesh);
}

/* Lists the tree of `node` unless this scene, number `stamp`, has it already. */
static void list_tree(lmb_glb *glb, json_t *scene, uint32_t node, uint32_t common_root, uint32_t *stamps,
                      uint32_t stamp) {
    uint32_t root = glb->nodes[node].root, slot = glb->nodes[root].joined ? glb->model->node_count : root;
    if (stamps[slot] == stamp) return;
    stamps[slot] = stamp;
    lmb_glb_push(glb, lmb_glb_list(glb, scene, "nodes"), json_integer(glb->nodes[root].joined ? common_root : root));
}

static void write_scenes(lmb_glb *glb, uint32_t common_root) {
    uint32_t node_count = glb->model->node_count;
    uint32_t *stamps = lmb_glb_allocate(glb, &glb->scratch, (size_t)node_count + 1, sizeof *stamps);
    size_t count = json_array_size(json_object_get(glb->source, "scenes"));
    size_t shown = (size_t)json_integer_value(json_object_get(glb->source, "scene"));
    if (shown >= count) shown = 0;
    lmb_glb_set_index(glb, glb->root, "scene", shown);
    for (uint32_t s = 0; stamps && (s < count || s == 0); s++) {
        json_t *source = lmb_glb_source(glb, "scenes", s), *roots = json_object_get(source, "nodes");
        json_t *scene = lmb_glb_append(glb, "scenes", lmb_glb_carry(glb, source, "nodes"), NULL);
        for (size_t i = 0; i < json_array_size(roots); i++) {
            uint64_t node = (uint64_t)json_integer_value(json_array_get(roots, i));
            if (node < node_count && (s != shown || tree_of(glb, (uint32_t)node)->in_scene))
                list_tree(glb, scene, (uint32_t)node, common_root, stamps, s + 1);
        }
        for (uint32_t n = 0; s == shown && n < node_count; n++)
            if (tree_of(glb, n)->in_scene) list_tree(glb, scene, n, common_root, stamps, s + 1);
    }
}

/* Children keep the source's order, since a VRM 0.x spring points at the first. */
static void adopt_as_in_source(lmb_glb *glb, uint32_t parent, bool *adopted) {
    const json_t *children = json_object_get(lmb_glb_source(glb, "nodes", parent), "children");
    for (size_t i = 0; i < json_array_size(children); i++) {
        double number = json_number_value(json_array_get(children, i));
        if (number < 0 || number >= glb->model->node_count) continue;
        uint32_t child = (uint32_t)number;
        if (adopted[child] || glb->model->nodes[child].parent != parent) continue;
        adopt(glb, parent, child);
        adopted[child] = true;
    }
}

void lmb_glb_write_nodes(lmb_glb *glb) {
    const lmb_model_desc *model = glb->model;
    glb->nodes = lmb_glb_allocate(glb, &glb->arena, model->node_count, sizeof *glb->nodes);
    bool *adopted = lmb_glb_allocate(glb, &glb->arena, model->node_count, sizeof *adopted);
    if (!glb->nodes || !adopted) return;
    find_roots(glb);
    for (uint32_t n = 0; n < model->node_count; n++) write_node(glb, n);
    uint32_t common_root = LMB_NONE;
    if (gather_joints(glb)) lmb_glb_append(glb, "nodes", json_pack("{ss}", "name", "skeleton"), &common_root);
    for (uint32_t n = 0; n < model->node_count; n++) adopt_as_in_source(glb, n, adopted);
    for (uint32_t n = 0; n < model->node_count; n++) {
        uint32_t parent = glb->nodes[n].joined ? common_root : model->nodes[n].parent;
        if (parent != LMB_NONE && !adopted[n]) adopt(glb, parent, n);
        if (model->nodes[n].mesh != LMB_NONE) give_mesh(glb, n);
    }
    write_scenes(glb, common_root);
}
