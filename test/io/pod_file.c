#include "pod_file.h"

#include <string.h>

#define END_BIT 0x80000000u

static void put(pod_file *file, const void *bytes, size_t size) {
    expect(size <= sizeof file->bytes - file->size);
    memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

static void put_header(pod_file *file, uint32_t tag, size_t size) { put(file, (uint32_t[]){tag, (uint32_t)size}, 8); }

void pod_open(pod_file *file, uint32_t tag) {
    put_header(file, tag, 0);
    file->open[file->depth++] = tag;
}

void pod_close(pod_file *file) { put_header(file, file->open[--file->depth] | END_BIT, 0); }

void pod_bytes(pod_file *file, uint32_t tag, const void *bytes, size_t size) {
    put_header(file, tag, size);
    put(file, bytes, size);
    put_header(file, tag | END_BIT, 0);
}

void pod_text(pod_file *file, uint32_t tag, const char *text) { pod_bytes(file, tag, text, strlen(text) + 1); }

void pod_real_list(pod_file *file, uint32_t tag, const float *reals, size_t count) {
    int32_t fixed[64];
    expect(count <= 64);
    for (size_t i = 0; file->fixed_point && i < count; i++) fixed[i] = (int32_t)(reals[i] * 65536);
    pod_bytes(file, tag, file->fixed_point ? (const void *)fixed : reals, 4 * count);
}

void pod_start(pod_file *file, pod_counts counts) {
    *file = (pod_file){.fixed_point = counts.fixed_point};
    pod_text(file, 1000, "AB.POD.2.0");
    pod_text(file, 1003, "history");
    pod_open(file, 1001);
    const uint32_t in_order[] = {counts.cameras,    counts.lights,   counts.meshes,    counts.nodes,
                                 counts.mesh_nodes, counts.textures, counts.materials, counts.frames};
    for (uint32_t i = 0; i < 8; i++) pod_words(file, 2002 + i, in_order[i]);
    pod_words(file, 2016, counts.fixed_point);
    pod_words(file, 2017, 10);
}

void pod_data(pod_file *file, uint32_t tag, uint32_t type, uint32_t components, uint32_t stride, const void *data,
              size_t size) {
    pod_open(file, tag);
    pod_words(file, 9000, type);
    pod_words(file, 9001, components);
    pod_words(file, 9002, stride);
    pod_bytes(file, 9003, data, size);
    pod_close(file);
}

void pod_open_mesh(pod_file *file, uint32_t vertex_count, uint32_t triangle_count) {
    lmb_vec3 positions[16];
    expect(vertex_count <= 16);
    for (uint32_t v = 0; v < 16; v++) positions[v] = lmb_v3(v, v % 2, 0);
    pod_open(file, 2012);
    pod_words(file, 6000, vertex_count);
    pod_words(file, 6001, triangle_count);
    pod_data(file, 6006, 1, 3, 12, positions, vertex_count * sizeof *positions);
}

void pod_open_node(pod_file *file, const char *name, uint32_t object, uint32_t parent) {
    pod_open(file, 2013);
    pod_words(file, 5000, object);
    pod_text(file, 5001, name);
    pod_words(file, 5003, parent);
}

const char *pod_save(pod_file *file, const char *name) {
    while (file->depth) pod_close(file);
    return scratch_bytes(name, file->bytes, file->size);
}

size_t pod_find(const pod_file *file, uint32_t tag) {
    uint32_t header[2];
    for (size_t at = 0;; at += sizeof header + header[1]) {
        expect_that(at < file->size, "there is no block %u", tag);
        memcpy(header, file->bytes + at, sizeof header);
        if (header[0] == tag) return at;
    }
}

void pod_patch(pod_file *file, uint32_t tag, size_t word, uint32_t value) {
    memcpy(file->bytes + pod_find(file, tag) + 8 + 4 * word, &value, sizeof value);
}

static void write_skinned_mesh(pod_file *file) {
    pod_open_mesh(file, 4, 2);
    pod_data(file, 6003, 3, 1, 2, (uint16_t[]){0, 2, 1, 1, 2, 3}, 12);
    pod_words(file, 6002, 1);
    pod_data(file, 6010, 1, 2, 8, (float[]){0, 0, 0.25f, 0, 0.5f, 0, 1, 0}, 32);
    pod_data(file, 6012, 10, 2, 2, (uint8_t[]){0, 0, 0, 1, 1, 99, 1, 0}, 8);
    pod_data(file, 6013, 1, 2, 8, (float[]){1, 0, 1, 0, 1, 0, 1, 0}, 32);
    pod_words(file, 6015, 4, 5, 777, 4, 6, 777);
    pod_words(file, 6016, 2, 2);
    pod_words(file, 6017, 0, 1);
    pod_words(file, 6018, 3);
    pod_words(file, 6019, 2);
    pod_close(file);
}

static void write_camera_and_light(pod_file *file) {
    pod_open(file, 2010);
    pod_words(file, 8000, 3);
    pod_reals(file, 8001, 0.75f);
    pod_reals(file, 8002, 100);
    pod_reals(file, 8003, 2);
    pod_close(file);
    pod_open(file, 2011);
    pod_reals(file, 7001, 1, 0.5f, 0.25f);
    pod_words(file, 7002, 2);
    pod_reals(file, 7004, 0.125f);
    pod_reals(file, 7006, 0.5f);
    pod_close(file);
}

void pod_sample(pod_file *file) {
    pod_start(file, (pod_counts){1, 1, 1, 7, 1, 1, 1, 3, false});
    write_camera_and_light(file);
    write_skinned_mesh(file);
    static const char *const names[] = {"cloth", "lamp", "eye", "rig", "still", "rising", "other"};
    for (uint32_t n = 0; n < 7; n++) {
        pod_open_node(file, names[n], n < 3 ? 0 : LMB_NONE, n > 3 ? 3 : LMB_NONE);
        if (n == 0) pod_words(file, 5002, 0), pod_reals(file, 5007, 0, 0, 1);
        if (n == 4) pod_reals(file, 5009, 2, 2, 2, NAN, NAN, NAN, NAN);
        if (n == 5) {
            pod_words(file, 5012, 1);
            pod_words(file, 5013, 6, 3, 0);
            pod_reals(file, 5007, 5, 2, 0, 5, 1, 0, 5, 0, 0);
        }
        pod_close(file);
    }
    pod_open(file, 2014);
    pod_text(file, 4000, "sample.pvr");
    pod_close(file);
    pod_open(file, 2015);
    pod_text(file, 3000, "paint");
    pod_words(file, 3001, 0);
    while (file->depth) pod_close(file);
    scratch_picture("sample.png");
}

lmb_stage *stage_at(const lmb_model *model, double seconds, lmb_actor_id *actor) {
    lmb_error error;
    lmb_stage *stage = lmb_stage_create(NULL, &error);
    expect_ok(stage && lmb_stage_add(stage, &(lmb_actor_desc){.model = model}, actor, &error) &&
                  lmb_stage_update(stage, seconds, &error),
              &error);
    return stage;
}
