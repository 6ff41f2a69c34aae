#include "samples.h"

#include "support/random.h"

lmb_vertex_streams streams_of(vertex *vertices, int channels) {
    return (lmb_vertex_streams){&vertices->position.x,
                                channels > 1 ? &vertices->normal.x : NULL,
                                channels > 2 ? &vertices->tangent.x : NULL,
                                sizeof(vertex),
                                sizeof(vertex),
                                sizeof(vertex)};
}

static lmb_vec3 tangent_of(vertex v) { return lmb_v3(v.tangent.x, v.tangent.y, v.tangent.z); }

void expect_near_vertex(vertex actual, vertex expected, double tolerance) {
    expect_near_vec3(actual.position, expected.position, tolerance);
    expect_near_vec3(actual.normal, expected.normal, tolerance);
    expect_near_vec3(tangent_of(actual), tangent_of(expected), tolerance);
    expect(actual.tangent.w == expected.tangent.w);
}

static void *take(lmb_arena *arena, size_t count, size_t size) {
    void *block = lmb_arena_allocate(arena, count, size, NULL);
    expect(block);
    return block;
}

static vertex *random_vertices(lmb_arena *arena, uint64_t *seed, uint32_t count) {
    vertex *vertices = take(arena, count, sizeof *vertices);
    for (uint32_t v = 0; v < count; v++) {
        vertices[v].position = random_vec3(seed, -1, 1);
        vertices[v].normal = lmb_v3_unit(random_vec3(seed, -1, 1));
        lmb_vec3 tangent = lmb_v3_unit(random_vec3(seed, -1, 1));
        vertices[v].tangent = (lmb_vec4){tangent.x, tangent.y, tangent.z, v % 3 ? 1 : -1};
    }
    return vertices;
}

static lmb_array array_of(const void *first) { return (lmb_array){.data = first, .stride = sizeof(vertex)}; }

static lmb_vec3 rounded(const double v[3], bool unit) {
    double length = unit ? sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]) : 1;
    return lmb_v3((float)(v[0] / length), (float)(v[1] / length), (float)(v[2] / length));
}

static vertex vertex_from(double sums[3][3], bool unit, float sign) {
    lmb_vec3 tangent = rounded(sums[2], unit);
    return (vertex){rounded(sums[0], false), rounded(sums[1], unit), {tangent.x, tangent.y, tangent.z, sign}};
}

void rig_start(rig *sample, uint64_t seed, uint32_t vertex_count, uint32_t influences, uint32_t longest_run) {
    *sample = (rig){0};
    vertex *rest = sample->rest = random_vertices(&sample->arena, &seed, vertex_count);
    sample->out = take(&sample->arena, vertex_count, sizeof(vertex));
    sample->indices = take(&sample->arena, vertex_count, influences * sizeof(uint16_t));
    sample->weights = take(&sample->arena, vertex_count, influences * sizeof(float));
    uint64_t run_seed = 0;
    for (uint32_t v = 0, run_end = 0; v < vertex_count; v++) {
        if (v == run_end) {
            run_seed = random_bits(&seed);
            run_end += 1 + random_below(&seed, longest_run);
        }
        uint64_t joint_seed = run_seed;
        for (uint32_t i = v * influences; i < (v + 1) * influences; i++) {
            sample->indices[i] = (uint16_t)random_below(&joint_seed, SAMPLE_JOINTS);
            sample->weights[i] = random_below(&seed, 20) ? random_between(&seed, 0.01f, 2) : 0;
        }
    }
    for (int j = 0; j < SAMPLE_JOINTS; j++) {
        lmb_transform transform = {.position = random_vec3(&seed, -1, 1)};
        transform.rotation = random_rotation(&seed);
        transform.scale = random_vec3(&seed, 0.5f, 1.5f);
        sample->joints[j] = lmb_mat4_from_transform(&transform);
    }
    sample->desc = (lmb_skinner_desc){.vertex_count = vertex_count,
                                      .positions = array_of(&rest->position),
                                      .normals = array_of(&rest->normal),
                                      .tangents = array_of(&rest->tangent),
                                      .bone_indices = {sample->indices, 0, influences, LMB_U16},
                                      .bone_weights = {sample->weights, 0, influences, LMB_F32}};
}

vertex rig_skin_directly(const rig *sample, uint32_t v, vertex source, bool unit_normals) {
    size_t count = sample->desc.bone_weights.components;
    const lmb_vec3 in[3] = {source.position, source.normal, tangent_of(source)};
    double total = 0, sums[3][3] = {{0}};
    for (size_t i = 0; i < count; i++) total += sample->weights[v * count + i];
    for (size_t i = 0; i < count; i++) {
        double weight = total > 0 ? sample->weights[v * count + i] / total : i == 0;
        const float *m = sample->joints[sample->indices[v * count + i]].m;
        for (int c = 0; c < 3; c++)
            for (int axis = 0; axis < 3; axis++)
                sums[c][axis] += weight * ((double)m[axis] * in[c].x + (double)m[4 + axis] * in[c].y +
                                           (double)m[8 + axis] * in[c].z + (c ? 0 : m[12 + axis]));
    }
    return vertex_from(sums, unit_normals, source.tangent.w);
}

void rig_skin(const rig *sample, lmb_skin_job job) {
    lmb_error error;
    lmb_skinner *skinner = lmb_skinner_create(&sample->desc, &error);
    expect_ok(skinner, &error);
    job.joints = sample->joints;
    job.joint_count = SAMPLE_JOINTS;
    expect_ok(lmb_skinner_apply(skinner, &job, &error), &error);
    lmb_skinner_destroy(skinner);
}

static lmb_array random_values(face *sample, uint64_t *seed, uint32_t count, lmb_scalar type) {
    void *values = take(&sample->arena, count, 3 * (size_t)lmb_scalar_size(type));
    for (size_t i = 0; i < 3 * (size_t)count; i++) {
        if (type == LMB_F32)
            ((float *)values)[i] = random_between(seed, -0.5f, 0.5f);
        else
            ((uint8_t *)values)[i] = (uint8_t)random_bits(seed);
    }
    return (lmb_array){.data = values, .type = type};
}

static lmb_morph_target random_target(face *sample, uint64_t *seed, uint32_t form, uint32_t count) {
    bool sparse = form & 1, bytes = form & 4;
    lmb_morph_target target = {.absolute = form & 2};
    if (sparse) {
        uint32_t *indices = take(&sample->arena, count, sizeof *indices);
        for (uint32_t i = 0; i < count; i++)
            if (!random_below(seed, 8)) indices[target.sparse_count++] = i;
        target.sparse_indices = indices;
        count = target.sparse_count;
    }
    if (bytes) {
        target.position_scale = random_vec3(seed, 0.001f, 0.004f);
        target.position_offset = random_vec3(seed, -0.5f, 0);
    }
    if (form % 5 != 4) target.positions = random_values(sample, seed, count, bytes ? LMB_U8 : LMB_F32);
    if (form % 3 != 2) target.normals = random_values(sample, seed, count, bytes ? LMB_I8_NORM : LMB_F32);
    if (form % 3 != 1) target.tangents = random_values(sample, seed, count, LMB_F32);
    return target;
}

void face_start(face *sample, uint64_t seed, uint32_t vertex_count, uint32_t target_count, bool mapped) {
    *sample = (face){0};
    vertex *rest = sample->rest = random_vertices(&sample->arena, &seed, vertex_count);
    sample->out = take(&sample->arena, vertex_count, sizeof(vertex));
    sample->targets = take(&sample->arena, target_count, sizeof *sample->targets);
    sample->weights = take(&sample->arena, target_count, sizeof(float));
    uint32_t value_count = mapped ? vertex_count / 6 + 1 : vertex_count;
    uint32_t *map = mapped ? take(&sample->arena, vertex_count, sizeof *map) : NULL;
    for (uint32_t v = 0; map && v < vertex_count; v++) map[v] = random_below(&seed, value_count);
    for (uint32_t t = 0; t < target_count; t++) sample->targets[t] = random_target(sample, &seed, t, value_count);
    sample->desc = (lmb_morpher_desc){.vertex_count = vertex_count,
                                      .positions = array_of(&rest->position),
                                      .normals = array_of(&rest->normal),
                                      .tangents = array_of(&rest->tangent),
                                      .morphs = {sample->targets, target_count, map, value_count}};
}

static uint32_t entry_of(const lmb_morph_target *target, uint32_t index) {
    for (uint32_t i = 0; i < target->sparse_count; i++)
        if (target->sparse_indices[i] == index) return i;
    return target->sparse_indices ? LMB_NONE : index;
}

vertex face_morph_directly(const face *sample, uint32_t v) {
    const lmb_morph_set *set = &sample->desc.morphs;
    float rest[3][3];
    const lmb_array *rest_arrays[3] = {&sample->desc.positions, &sample->desc.normals, &sample->desc.tangents};
    double sums[3][3];
    for (int c = 0; c < 3; c++) lmb_array_read(rest_arrays[c], v, 1, 3, rest[c]);
    for (int i = 0; i < 9; i++) sums[i / 3][i % 3] = rest[i / 3][i % 3];
    for (uint32_t t = 0; t < set->target_count; t++) {
        const lmb_morph_target *target = &set->targets[t];
        const lmb_array *arrays[3] = {&target->positions, &target->normals, &target->tangents};
        uint32_t entry =
            sample->weights[t] == 0 ? LMB_NONE : entry_of(target, set->vertex_map ? set->vertex_map[v] : v);
        lmb_vec3 s = target->position_scale, o = target->position_offset;
        const double scale[3] = {s.x, s.y, s.z}, offset[3] = {o.x, o.y, o.z};
        for (int c = 0; c < 3; c++) {
            if (entry == LMB_NONE || !arrays[c]->data) continue;
            float stored[3];
            lmb_array_read(arrays[c], entry, 1, 3, stored);
            for (int axis = 0; axis < 3; axis++) {
                double value = c == 0 && s.x != 0 ? stored[axis] * scale[axis] + offset[axis] : stored[axis];
                sums[c][axis] += sample->weights[t] * (value - (target->absolute ? rest[c][axis] : 0));
            }
        }
    }
    return vertex_from(sums, true, sample->rest[v].tangent.w);
}

void face_morph(const face *sample) {
    lmb_error error;
    lmb_morpher *morpher = lmb_morpher_create(&sample->desc, &error);
    expect_ok(morpher, &error);
    lmb_vertex_streams out = streams_of(sample->out, 3);
    expect_ok(lmb_morpher_apply(morpher, sample->weights, sample->desc.morphs.target_count, &out, &error), &error);
    lmb_morpher_destroy(morpher);
}
