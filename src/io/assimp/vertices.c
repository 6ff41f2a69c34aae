/* assimp gives each corner of each face a vertex of its own. Its step that joins them ignores weights, colours and
 * morph targets, and takes quadratic time on a skin, so they are joined here. */
#include "io/assimp/scene.h"

#include "io/triangulate.h"

#include <string.h>

typedef struct primitive {
    lmb_import_scene *scene;
    const struct aiMesh *mesh;
    const lmb_mat4 *placement;
    lmb_mesh_desc desc;
    uint32_t *indices;
    uint32_t *picks; /* For each vertex that is kept, assimp's. */
} primitive;

/* One of the arrays in which two vertices may differ. */
typedef struct column {
    const uint8_t *bytes;
    size_t size;
} column;

static lmb_vec3 vec3_of(struct aiVector3D v) { return lmb_v3(v.x, v.y, v.z); }

/* The shapes of one channel share its name, and the last is the full one. Clips drive channels, not shapes. */
static bool is_in_between(const struct aiMesh *mesh, uint32_t target) {
    return target + 1 < mesh->mNumAnimMeshes &&
           strcmp(mesh->mAnimMeshes[target]->mName.data, mesh->mAnimMeshes[target + 1]->mName.data) == 0;
}

/* How many indices the face gives to the primitive. */
static uint32_t share_of(const primitive *part, const struct aiFace *face) {
    if (part->desc.topology == LMB_TRIANGLES) return face->mNumIndices > 2 ? (face->mNumIndices - 2) * 3 : 0;
    return face->mNumIndices == (part->desc.topology == LMB_LINES ? 2u : 1u) ? face->mNumIndices : 0;
}

static bool list_indices(primitive *part) {
    const struct aiMesh *mesh = part->mesh;
    uint32_t most_corners = 3;
    uint64_t count = 0;
    for (const struct aiFace *face = mesh->mFaces; face != mesh->mFaces + mesh->mNumFaces; face++) {
        count += share_of(part, face);
        if (face->mNumIndices > most_corners) most_corners = face->mNumIndices;
        for (uint32_t c = 0; c < face->mNumIndices; c++)
            if (face->mIndices[c] >= mesh->mNumVertices)
                return LMB_FAIL(&part->scene->loader->error, LMB_ERROR_FORMAT, "a face names a vertex that it lacks");
    }
    if (!count) return false;
    uint32_t *out = part->indices = lmb_import_scratch(part->scene, count, sizeof *out);
    lmb_vec3 *points = lmb_import_scratch(part->scene, most_corners, sizeof *points);
    lmb_triangulator *triangulator = out && points ? lmb_triangulator_create(part->scene->loader, most_corners) : NULL;
    if (!triangulator) return false;
    for (const struct aiFace *face = mesh->mFaces; face != mesh->mFaces + mesh->mNumFaces; face++) {
        uint32_t share = share_of(part, face);
        for (uint32_t c = 0; c < face->mNumIndices; c++) points[c] = vec3_of(mesh->mVertices[face->mIndices[c]]);
        if (share > 3) lmb_triangulate(triangulator, points, face->mNumIndices, out);
        for (uint32_t i = 0; i < share; i++) out[i] = face->mIndices[share > 3 ? out[i] : i];
        out += share;
    }
    part->desc.index_count = (uint32_t)count;
    return true;
}

static void reverse_triangles(const primitive *part) {
    for (uint32_t i = 0; i < part->desc.index_count; i += 3) {
        uint32_t first = part->indices[i];
        part->indices[i] = part->indices[i + 2];
        part->indices[i + 2] = first;
    }
}

static void add_column(column *columns, size_t *count, const void *values, size_t size) {
    if (values) columns[(*count)++] = (column){values, size};
}

/* The list ends in one without bytes. */
static const column *list_columns(const primitive *part, const lmb_import_influences *influences) {
    const struct aiMesh *mesh = part->mesh;
    column *columns =
        lmb_import_scratch(part->scene, (uint64_t)LMB_ATTRIBUTE_COUNT + mesh->mNumAnimMeshes, sizeof *columns);
    size_t count = 0;
    if (!columns) return NULL;
    add_column(columns, &count, mesh->mVertices, sizeof *mesh->mVertices);
    add_column(columns, &count, mesh->mNormals, sizeof *mesh->mNormals);
    add_column(columns, &count, mesh->mColors[0], sizeof *mesh->mColors[0]);
    add_column(columns, &count, influences->joints, influences->width * sizeof *influences->joints);
    add_column(columns, &count, influences->weights, influences->width * sizeof *influences->weights);
    for (int set = 0; set < LMB_UV_SETS; set++)
        add_column(columns, &count, mesh->mTextureCoords[set], sizeof *mesh->mTextureCoords[set]);
    for (uint32_t i = 0; i < mesh->mNumAnimMeshes; i++)
        add_column(columns, &count, mesh->mAnimMeshes[i]->mVertices, sizeof *mesh->mVertices);
    return columns;
}

static uint64_t hash_vertex(const column *columns, size_t vertex) {
    uint64_t hash = 0;
    for (; columns->bytes; columns++) {
        for (size_t at = 0; at < columns->size; at += 4) {
            hash = (hash ^ lmb_little_u32(columns->bytes + vertex * columns->size + at)) * UINT64_C(0x9E3779B97F4A7C15);
            hash ^= hash >> 32;
        }
    }
    return hash;
}

static bool are_equal(const column *columns, size_t a, size_t b) {
    for (; columns->bytes; columns++)
        if (memcmp(columns->bytes + a * columns->size, columns->bytes + b * columns->size, columns->size) != 0)
            return false;
    return true;
}

/* Vertices are numbered in the order that faces first use them. */
static bool join_vertices(primitive *part, const lmb_import_influences *influences) {
    uint64_t size = 2 * (uint64_t)part->mesh->mNumVertices;
    const column *columns = list_columns(part, influences);
    uint32_t *table = lmb_import_scratch(part->scene, size, sizeof *table); /* A kept vertex plus 1, or 0. */
    part->picks = lmb_import_scratch(part->scene, part->mesh->mNumVertices, sizeof *part->picks);
    if (!columns || !table || !part->picks) return false;
    for (uint32_t i = 0; i < part->desc.index_count; i++) {
        uint32_t vertex = part->indices[i];
        uint64_t at = hash_vertex(columns, vertex) % size;
        while (table[at] && !are_equal(columns, part->picks[table[at] - 1], vertex)) at = (at + 1) % size;
        if (!table[at]) {
            part->picks[part->desc.vertex_count] = vertex;
            table[at] = ++part->desc.vertex_count;
        }
        part->indices[i] = table[at] - 1;
    }
    return true;
}

/* The first `size` bytes of each kept vertex's value. NULL if there are no values. */
static void *pick(const primitive *part, const void *values, size_t stride, size_t size) {
    uint8_t *picked = values ? lmb_import_scratch(part->scene, part->desc.vertex_count, size) : NULL;
    for (size_t v = 0; picked && v < part->desc.vertex_count; v++)
        memcpy(picked + v * size, (const uint8_t *)values + part->picks[v] * stride, size);
    return picked;
}

static lmb_vec3 *pick_points(const primitive *part, const struct aiVector3D *values) {
    lmb_vec3 *points = pick(part, values, sizeof *values, sizeof *points);
    for (uint32_t v = 0; points && v < part->desc.vertex_count; v++)
        points[v] = lmb_mat4_point(part->placement, points[v]);
    return points;
}

static lmb_vec3 *pick_normals(const primitive *part, const struct aiVector3D *values) {
    lmb_vec3 *normals = pick(part, values, sizeof *values, sizeof *normals);
    for (uint32_t v = 0; normals && v < part->desc.vertex_count; v++)
        normals[v] = lmb_v3_unit(lmb_mat4_normal(part->placement, normals[v]));
    return normals;
}

static void pick_attributes(primitive *part, const lmb_import_influences *influences) {
    const struct aiMesh *mesh = part->mesh;
    lmb_array *arrays = part->desc.attributes;
    arrays[LMB_POSITION].data = pick_points(part, mesh->mVertices);
    arrays[LMB_NORMAL].data = pick_normals(part, mesh->mNormals);
    arrays[LMB_COLOR].data = pick(part, mesh->mColors[0], sizeof *mesh->mColors[0], sizeof(lmb_vec4));
    for (int set = 0; set < LMB_UV_SETS; set++) {
        float(*uvs)[2] = pick(part, mesh->mTextureCoords[set], sizeof *mesh->mTextureCoords[set], sizeof *uvs);
        for (uint32_t v = 0; uvs && v < part->desc.vertex_count; v++) uvs[v][1] = 1 - uvs[v][1];
        arrays[LMB_UV0 + set].data = uvs;
    }
    uint32_t width = influences->width;
    size_t joints = width * sizeof *influences->joints, weights = width * sizeof *influences->weights;
    arrays[LMB_BONE_INDICES] = (lmb_array){pick(part, influences->joints, joints, joints), 0, width, LMB_U16};
    arrays[LMB_BONE_WEIGHTS] = (lmb_array){pick(part, influences->weights, weights, weights), 0, width, LMB_F32};
}

static const lmb_vec3 *subtract(const primitive *part, lmb_vec3 *values, lmb_attribute attribute) {
    const lmb_vec3 *rest = part->desc.attributes[attribute].data;
    for (uint32_t v = 0; values && rest && v < part->desc.vertex_count; v++) values[v] = lmb_v3_sub(values[v], rest[v]);
    return rest ? values : NULL;
}

static void pick_targets(primitive *part) {
    const struct aiMesh *mesh = part->mesh;
    lmb_loader *loader = part->scene->loader;
    lmb_morph_target *targets = lmb_import_scratch(part->scene, mesh->mNumAnimMeshes, sizeof *targets);
    part->desc.morphs.targets = targets;
    for (uint32_t i = 0; targets && i < mesh->mNumAnimMeshes; i++) {
        const struct aiAnimMesh *shape = mesh->mAnimMeshes[i];
        if (is_in_between(mesh, i)) continue;
        lmb_morph_target *target = &targets[part->desc.morphs.target_count++];
        target->name = lmb_import_text(loader, &shape->mName);
        target->positions.data = subtract(part, pick_points(part, shape->mVertices), LMB_POSITION);
        target->normals.data = subtract(part, pick_normals(part, shape->mNormals), LMB_NORMAL);
    }
}

const lmb_mesh *lmb_import_primitive(lmb_import_scene *scene, const struct aiMesh *mesh, lmb_topology topology,
                                     const lmb_mat4 *placement, const lmb_import_influences *influences) {
    lmb_loader *loader = scene->loader;
    primitive part = {scene, mesh, placement, {.context = loader->context, .topology = topology}, NULL, NULL};
    if (!mesh->mVertices || !mesh->mFaces || !list_indices(&part)) return NULL;
    if (topology == LMB_TRIANGLES && lmb_mat4_mirrors(placement)) reverse_triangles(&part);
    if (!join_vertices(&part, influences)) return NULL;
    part.desc.name = lmb_import_text(loader, &mesh->mName);
    part.desc.indices.data = part.indices;
    pick_attributes(&part, influences);
    pick_targets(&part);
    if (!lmb_loader_ok(loader) || !lmb_loader_spend(loader, 1, LMB_MESH_OVERHEAD)) return NULL;
    return lmb_loader_mesh(loader, &part.desc);
}
