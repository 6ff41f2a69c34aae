/* assimp's tree as a list of nodes without its helpers, in metres with y up. */
#include "io/assimp/scene.h"

#include <string.h>

static const char HELPER_MARK[] = "_$AssimpFbx$_";
static const char NAMELESS_MARK[] = "$ColladaAutoName$";

lmb_mat4 lmb_import_matrix(const struct aiMatrix4x4 *matrix) {
    const struct aiMatrix4x4 m = *matrix;
    return (lmb_mat4){{m.a1, m.b1, m.c1, 0, m.a2, m.b2, m.c2, 0, m.a3, m.b3, m.c3, 0, m.a4, m.b4, m.c4, 1}};
}

const char *lmb_import_text(lmb_loader *loader, const struct aiString *text) {
    return lmb_loader_text(loader, text->data, strlen(text->data));
}

lmb_fbx_factor lmb_fbx_factor_named(const char *name, size_t *length) {
    static const char *const names[LMB_FBX_FACTOR_COUNT] = {
        "Translation",          "RotationOffset", "RotationPivot", "PreRotation", "Rotation",           "PostRotation",
        "RotationPivotInverse", "ScalingOffset",  "ScalingPivot",  "Scaling",     "ScalingPivotInverse"};
    const char *mark = strstr(name, HELPER_MARK), *kind = mark ? mark + strlen(HELPER_MARK) : "";
    *length = mark ? (size_t)(mark - name) : strlen(name);
    for (int i = 0; i < LMB_FBX_FACTOR_COUNT; i++)
        if (strcmp(kind, names[i]) == 0) return (lmb_fbx_factor)i;
    if (strstr(kind, "Geometric")) return strstr(kind, "Inverse") ? LMB_FBX_GEOMETRIC_INVERSE : LMB_FBX_GEOMETRIC;
    return LMB_FBX_WHOLE;
}

/* Exact, as nothing turns after the one factor that scales. */
lmb_transform lmb_fbx_multiply(const lmb_transform factors[LMB_FBX_FACTOR_COUNT]) {
    lmb_transform product = factors[0];
    for (int i = 1; i < LMB_FBX_FACTOR_COUNT; i++) {
        lmb_vec3 scale = product.scale, by = factors[i].position, more = factors[i].scale;
        lmb_vec3 step = lmb_quat_rotate(product.rotation, lmb_v3(scale.x * by.x, scale.y * by.y, scale.z * by.z));
        product.position = lmb_v3_add(product.position, step);
        product.rotation = lmb_quat_mul(product.rotation, factors[i].rotation);
        product.scale = lmb_v3(scale.x * more.x, scale.y * more.y, scale.z * more.z);
    }
    return product;
}

uint32_t lmb_import_find_node(const lmb_import_scene *scene, const char *name, size_t length) {
    const json_t *index = json_object_getn(scene->nodes_by_name, name, length);
    return index ? (uint32_t)json_integer_value(index) : LMB_NONE;
}

/* Only a helper with one child can be folded into it. Any other is a node that an earlier export left in the file. */
static lmb_fbx_factor factor_of(const lmb_import_scene *scene, const struct aiNode *node) {
    size_t length;
    lmb_fbx_factor factor = scene->is_fbx ? lmb_fbx_factor_named(node->mName.data, &length) : LMB_FBX_WHOLE;
    bool folds = factor == LMB_FBX_GEOMETRIC_INVERSE || node->mNumChildren == 1;
    return folds && !node->mNumMeshes ? factor : LMB_FBX_WHOLE;
}

typedef struct visit {
    const struct aiNode *node;
    uint32_t parent;
} visit;

/* Every node of assimp's, parents first, with the place of its parent in the same list. */
static visit *list_tree(lmb_import_scene *scene, const struct aiNode *root, uint32_t *count) {
    uint64_t capacity = 64;
    visit *list = lmb_import_scratch(scene, capacity, sizeof *list);
    if (!list) return NULL;
    list[0] = (visit){root, LMB_NONE};
    *count = 1;
    for (uint32_t i = 0; i < *count; i++) {
        const struct aiNode *node = list[i].node;
        if ((uint64_t)*count + node->mNumChildren > capacity) {
            capacity = 2 * capacity + node->mNumChildren;
            visit *longer = lmb_import_scratch(scene, capacity, sizeof *list);
            if (!longer) return NULL;
            list = memcpy(longer, list, *count * sizeof *list);
        }
        for (uint32_t c = 0; c < node->mNumChildren; c++) list[(*count)++] = (visit){node->mChildren[c], i};
    }
    return list;
}

static lmb_transform transform_of_factor(lmb_fbx_factor factor, const lmb_mat4 *matrix) {
    if (factor != LMB_FBX_SCALING) return lmb_transform_from_mat4(matrix);
    /* Taking the matrix apart would move a mirroring to another axis than the keys have it on. */
    lmb_transform scaling = lmb_transform_identity();
    scaling.scale = lmb_v3(matrix->m[0], matrix->m[5], matrix->m[10]);
    return scaling;
}

static bool gather_helpers(lmb_import_scene *scene, lmb_import_node *origin) {
    for (const struct aiNode *helper = origin->source->mParent; helper; helper = helper->mParent) {
        lmb_fbx_factor factor = factor_of(scene, helper);
        if (factor == LMB_FBX_WHOLE || factor == LMB_FBX_GEOMETRIC_INVERSE) break;
        if (!origin->factors) {
            origin->factors = lmb_loader_allocate(scene->loader, LMB_FBX_FACTOR_COUNT, sizeof *origin->factors);
            if (!origin->factors) return false;
            for (int i = 0; i < LMB_FBX_FACTOR_COUNT; i++) origin->factors[i] = lmb_transform_identity();
        }
        lmb_mat4 matrix = lmb_import_matrix(&helper->mTransformation);
        if (factor == LMB_FBX_GEOMETRIC)
            origin->geometric = lmb_mat4_mul(&matrix, &origin->geometric);
        else
            origin->factors[factor] = transform_of_factor(factor, &matrix);
    }
    return true;
}

static bool add_node(lmb_import_scene *scene, const struct aiNode *source, uint32_t parent) {
    lmb_loader *loader = scene->loader;
    uint32_t index = loader->model.node_count++;
    lmb_import_node *origin = &scene->origins[index];
    *origin = (lmb_import_node){.source = source, .geometric = lmb_mat4_identity()};
    if (!gather_helpers(scene, origin)) return false;
    lmb_model_node *node = &scene->nodes[index];
    lmb_mat4 matrix = lmb_import_matrix(&source->mTransformation);
    const char *name = source->mName.data;
    *node = lmb_model_node_default();
    node->name = strstr(name, NAMELESS_MARK) ? "" : lmb_import_text(loader, &source->mName);
    node->parent = parent;
    node->transform = origin->factors ? lmb_fbx_multiply(origin->factors) : lmb_transform_from_mat4(&matrix);
    node->transform.position = lmb_v3_scale(node->transform.position, scene->metres);
    /* The root is assimp's own, and a node of the file may share its name. */
    if (index && !json_object_get(scene->nodes_by_name, name) &&
        json_object_set_new_nocheck(scene->nodes_by_name, name, json_integer(index)) != 0)
        return LMB_FAIL(&loader->error, LMB_ERROR_MEMORY, "out of memory");
    return node->name != NULL;
}

double lmb_import_setting(const struct aiMetadata *settings, const char *key, double fallback) {
    for (uint32_t i = 0; settings && i < settings->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &settings->mValues[i];
        if (strcmp(settings->mKeys[i].data, key) != 0) continue;
        if (entry->mType == AI_INT32) return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT) return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE) return *(const double *)entry->mData;
    }
    return fallback;
}

/* Takes the file's right, up and front to x, y and z. Some exporters name one axis twice; that is ignored. */
static lmb_mat4 fbx_axes(const struct aiScene *source) {
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    lmb_mat4 matrix = {.m[15] = 1}, inverse;
    for (int row = 0; row < 3; row++) {
        double axis = lmb_import_setting(source->mMetaData, keys[row][0], row);
        if (axis >= 0 && axis <= 2)
            matrix.m[(int)axis * 4 + row] = lmb_import_setting(source->mMetaData, keys[row][1], 1) < 0 ? -1 : 1;
    }
    return lmb_mat4_inverse(&matrix, &inverse) ? matrix : lmb_mat4_identity();
}

/* The units go into every length, so that the root is left with only a turn. assimp puts Collada's on the root. */
static bool read_space(lmb_import_scene *scene, lmb_transform *root) {
    const struct aiScene *source = scene->source;
    lmb_mat4 matrix = scene->is_fbx ? fbx_axes(source) : lmb_import_matrix(&source->mRootNode->mTransformation);
    *root = lmb_transform_from_mat4(&matrix);
    scene->metres = scene->is_fbx ? (float)(lmb_import_setting(source->mMetaData, "UnitScaleFactor", 1) / 100)
                                  : fabsf(root->scale.y);
    if (!scene->is_fbx) root->scale = lmb_v3(1, 1, 1);
    if (scene->metres > 0 && isfinite(scene->metres)) return true;
    return LMB_FAIL(&scene->loader->error, LMB_ERROR_FORMAT, "its unit is %g metres; expected a length above 0",
                    scene->metres);
}

bool lmb_import_nodes(lmb_import_scene *scene) {
    lmb_loader *loader = scene->loader;
    lmb_transform root;
    uint32_t count, kept = 0;
    const visit *list = read_space(scene, &root) ? list_tree(scene, scene->source->mRootNode, &count) : NULL;
    if (!list) return false;
    for (uint32_t i = 0; i < count; i++) kept += factor_of(scene, list[i].node) == LMB_FBX_WHOLE;
    if (!lmb_loader_check_nodes(loader, kept)) return false;
    uint32_t *nearest = lmb_import_scratch(scene, count, sizeof *nearest); /* The node that each is, or lies beneath. */
    loader->model.nodes = scene->nodes = lmb_loader_allocate(loader, kept, sizeof *scene->nodes);
    scene->origins = lmb_loader_allocate(loader, kept, sizeof *scene->origins);
    scene->nodes_by_name = scene->origins ? lmb_loader_json(loader, json_object()) : NULL;
    if (!scene->nodes_by_name) return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t parent = i ? nearest[list[i].parent] : LMB_NONE;
        bool is_kept = factor_of(scene, list[i].node) == LMB_FBX_WHOLE;
        nearest[i] = is_kept ? loader->model.node_count : parent;
        if (is_kept && !add_node(scene, list[i].node, parent)) return false;
    }
    scene->nodes[0].transform = root;
    return true;
}

bool lmb_import_rename_nodes(lmb_import_scene *scene, const struct aiScene *named) {
    uint32_t count;
    const visit *list = list_tree(scene, named->mRootNode, &count);
    for (uint32_t i = 0; list && count == scene->loader->model.node_count && i < count; i++)
        if (!strstr(list[i].node->mName.data, NAMELESS_MARK))
            scene->nodes[i].name = lmb_import_text(scene->loader, &list[i].node->mName);
    return lmb_loader_ok(scene->loader);
}
