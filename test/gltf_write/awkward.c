/* Models as a careless program might make them: forests, repeated joints and key times, weights that sum to anything,
 * targets of every form, and meshes that draw nothing. */
#include "saved.h"
#include "support/random.h"

enum { BONES = 5, MESHES = 3, PRIMITIVES = 2, NODES = BONES + 4, JOINTS = 4, CLIPS = 2, TRACKS = 14 };
enum { VERTICES = 48, MAPPED = 24, SPARSE = 3, MOST_INFLUENCES = 9, TARGETS = 4, KEYS = 5 };

static void fill(uint64_t *seed, float *values, size_t count, float low, float high) {
    for (size_t i = 0; i < count; i++) values[i] = random_below(seed, 5) ? random_between(seed, low, high) : 0;
}

static bool chance(uint64_t *seed, uint32_t one_in) { return random_below(seed, one_in) == 0; }

static lmb_morph_target make_target(uint64_t *seed, float *floats, uint8_t *bytes) {
    static const uint32_t sparse[SPARSE] = {1, 7, MAPPED - 1};
    fill(seed, floats, 3 * VERTICES, -1, 1);
    for (int i = 0; i < 3 * VERTICES; i++) bytes[i] = (uint8_t)random_below(seed, 256);
    lmb_morph_target target = {.name = chance(seed, 2) ? "smile" : NULL, .positions.data = floats};
    target.absolute = chance(seed, 2);
    if (chance(seed, 2)) target.normals.data = floats;
    if (chance(seed, 2)) target.sparse_indices = sparse, target.sparse_count = SPARSE;
    if (chance(seed, 3)) {
        target.positions = (lmb_array){.data = bytes, .type = LMB_U8};
        target.position_scale = lmb_v3(0.01f, 0.02f, 0.005f);
        target.position_offset = lmb_v3(-1, -2, 0);
    }
    return target;
}

static lmb_mesh *make_mesh(uint64_t *seed, uint32_t influences, bool only_triangles) {
    float floats[4 * VERTICES], weights[MOST_INFLUENCES * VERTICES], shapes[TARGETS][3 * VERTICES];
    uint8_t joints[MOST_INFLUENCES * VERTICES], bytes[TARGETS][3 * VERTICES];
    uint32_t map[VERTICES], indices[VERTICES];
    fill(seed, floats, 4 * VERTICES, -2, 2);
    floats[0] = floats[1] = floats[2] = 0;
    fill(seed, weights, MOST_INFLUENCES * VERTICES, 0, 2);
    for (int i = 0; i < MOST_INFLUENCES * VERTICES; i++) joints[i] = (uint8_t)random_below(seed, JOINTS);
    for (int v = 0; v < VERTICES; v++) map[v] = random_below(seed, MAPPED), indices[v] = random_below(seed, VERTICES);
    lmb_morph_target targets[TARGETS];
    for (int t = 0; t < TARGETS; t++) targets[t] = make_target(seed, shapes[t], bytes[t]);
    lmb_mesh_desc desc = {.vertex_count = VERTICES,
                          .morphs = {.targets = targets, .target_count = random_below(seed, TARGETS + 1)}};
    if (chance(seed, 2)) desc.morphs.vertex_map = map, desc.morphs.mapped_count = MAPPED;
    desc.topology = (lmb_topology)random_below(seed, only_triangles ? LMB_LINES : LMB_POINTS + 1);
    if (chance(seed, 2)) desc.indices.data = indices, desc.index_count = chance(seed, 6) ? 1 : VERTICES - 1;
    const lmb_attribute optional[] = {LMB_NORMAL, LMB_TANGENT, LMB_BITANGENT, LMB_COLOR, LMB_UV0, LMB_UV0 + 2};
    desc.attributes[LMB_POSITION].data = floats;
    for (size_t i = 0; i < sizeof optional / sizeof *optional; i++)
        if (chance(seed, 2)) desc.attributes[optional[i]].data = floats;
    if (only_triangles && !chance(seed, 4)) {
        uint32_t width = 1 + random_below(seed, influences);
        desc.attributes[LMB_BONE_WEIGHTS] = (lmb_array){.data = weights, .components = width};
        desc.attributes[LMB_BONE_INDICES] = (lmb_array){.data = joints, .components = width, .type = LMB_U8};
    }
    lmb_error error;
    lmb_mesh *mesh = lmb_mesh_create(&desc, &error);
    expect_ok(mesh, &error);
    return mesh;
}

/* A cubic that is written as lines is only near its curve, so each is one that can be kept, and lasts the clip. */
static lmb_track make_track(uint64_t *seed, float duration, float *times, float *values) {
    lmb_track track = {.times = times, .values = values, .key_count = 1 + random_below(seed, KEYS)};
    track.channel = chance(seed, 2) ? LMB_CHANNEL_WEIGHTS : (lmb_channel)random_below(seed, 3);
    track.interpolation = (lmb_interpolation)random_below(seed, track.channel == LMB_CHANNEL_POSITION ? 3 : 2);
    track.node = random_below(seed, NODES);
    if (track.channel == LMB_CHANNEL_WEIGHTS) {
        track.node = BONES + random_below(seed, NODES - BONES);
        track.first_weight = random_below(seed, TARGETS);
        track.weight_count = 1 + random_below(seed, chance(seed, 2) ? 1 : TARGETS);
    }
    for (int i = 0; i < 3 * TARGETS * KEYS; i++) values[i] = random_between(seed, 0.3f, 1.2f);
    for (int i = 0; track.channel == LMB_CHANNEL_ROTATION && i < 4 * KEYS; i++) values[i] *= chance(seed, 2) ? -1 : 1;
    for (uint32_t key = 0; key < track.key_count; key++) {
        times[key] = (key ? times[key - 1] : 0) + (chance(seed, 4) ? 0 : random_between(seed, 0.1f, 0.6f));
        if (track.interpolation == LMB_CUBIC) times[key] = duration * (float)(key + 1) / (float)track.key_count;
    }
    return track;
}

/* A mixer blends two tracks of one value, where a file has room for one. */
static bool overlaps(const lmb_track *tracks, const lmb_track *last) {
    for (const lmb_track *track = tracks; track < last; track++) {
        bool apart =
            last->channel == LMB_CHANNEL_WEIGHTS && (track->first_weight + track->weight_count <= last->first_weight ||
                                                     last->first_weight + last->weight_count <= track->first_weight);
        if (track->node == last->node && track->channel == last->channel && !apart) return true;
    }
    return false;
}

static lmb_clip *make_clip(uint64_t *seed) {
    float times[TRACKS][KEYS], values[TRACKS][3 * TARGETS * KEYS];
    lmb_track tracks[TRACKS];
    lmb_clip_desc desc = {.tracks = tracks, .track_count = random_below(seed, TRACKS + 1)};
    desc.duration = 1 + random_below(seed, 2);
    for (uint32_t t = 0; t < desc.track_count; t++) do
            tracks[t] = make_track(seed, (float)desc.duration, times[t], values[t]);
        while (overlaps(tracks, &tracks[t]));
    lmb_error error;
    lmb_clip *clip = lmb_clip_create(&desc, &error);
    expect_ok(clip, &error);
    return clip;
}

/* The last mesh has lines and points too, which three.js does not skin. */
static lmb_model_node make_node(uint64_t *seed, uint32_t index, const float *weights) {
    lmb_model_node node = lmb_model_node_default();
    if (index && !chance(seed, 3)) node.parent = random_below(seed, index < BONES ? index : BONES);
    node.transform.position = random_vec3(seed, -1, 1);
    node.transform.rotation = random_rotation(seed);
    node.transform.scale = random_vec3(seed, 0.5f, 1.5f);
    node.hidden = chance(seed, 10);
    if (index < BONES) return node;
    node.mesh = random_below(seed, MESHES);
    if (!chance(seed, 3)) node.skin = 0;
    node.weights = weights + index - BONES;
    node.weight_count = random_below(seed, TARGETS + 2);
    return node;
}

lmb_model *create_awkward_model(uint64_t seed, uint32_t influences) {
    lmb_model_primitive primitives[MESHES][PRIMITIVES];
    lmb_model_mesh meshes[MESHES];
    for (uint32_t m = 0; m < MESHES; m++) {
        meshes[m] = (lmb_model_mesh){NULL, primitives[m], chance(&seed, 8) ? 0 : 1 + random_below(&seed, PRIMITIVES)};
        for (int p = 0; p < PRIMITIVES; p++)
            primitives[m][p] = (lmb_model_primitive){make_mesh(&seed, influences, m + 1 < MESHES), 0};
    }
    float weights[NODES + TARGETS];
    fill(&seed, weights, NODES + TARGETS, 0, 1);
    lmb_model_node nodes[NODES];
    for (uint32_t n = 0; n < NODES; n++) nodes[n] = make_node(&seed, n, weights);
    uint32_t joints[JOINTS];
    lmb_mat4 binds[JOINTS];
    for (int j = 0; j < JOINTS; j++)
        joints[j] = random_below(&seed, BONES), binds[j] = lmb_mat4_from_transform(&nodes[j].transform);
    lmb_model_skin skin = {NULL, joints, chance(&seed, 3) ? NULL : binds, JOINTS};
    const lmb_clip *clips[CLIPS];
    for (int c = 0; c < CLIPS; c++) clips[c] = make_clip(&seed);
    lmb_error error;
    lmb_image *image =
        lmb_image_create(&(lmb_image_desc){.width = 1, .height = 1, .pixels = (uint8_t[4]){1, 2, 3, 4}}, &error);
    lmb_model_material material = {"glow", lmb_material_default()};
    material.material.emissive = random_vec3(&seed, 0, 3);
    material.material.textures[LMB_TEXTURE_COLOR] = (lmb_texture){.image = image, .uv_set = random_below(&seed, 2)};
    lmb_model *model = create_model(&(lmb_model_desc){.nodes = nodes,
                                                      .meshes = meshes,
                                                      .materials = &material,
                                                      .skins = &skin,
                                                      .clips = clips,
                                                      .node_count = NODES,
                                                      .mesh_count = MESHES,
                                                      .material_count = 1,
                                                      .skin_count = 1,
                                                      .clip_count = CLIPS});
    lmb_image_unref(image);
    for (int c = 0; c < CLIPS; c++) lmb_clip_unref(clips[c]);
    for (int i = 0; i < MESHES * PRIMITIVES; i++) lmb_mesh_unref(primitives[i / PRIMITIVES][i % PRIMITIVES].mesh);
    return model;
}
