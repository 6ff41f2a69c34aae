/* Bone batches: runs of triangles, each with its own short table of bones. */
#include "io/pod/pod.h"

#include <string.h>

enum { TABLES = 6015, BONES_USED = 6016, FIRST_TRIANGLES = 6017, TABLE_WIDTH = 6018, BATCH_COUNT = 6019 };

typedef struct merger {
    lmb_pod *pod;
    const lmb_pod_block *tables, *bones_used, *first_triangles;
    uint32_t table_width, batch_count, influences;
    const float *bones, *weights;
    /* For each vertex, copies included: the file's vertex that it is, and its batch or `LMB_NONE`. */
    uint32_t *source, *batch, vertex_count;
    uint32_t *newest; /* For each of the file's vertices: itself, or its latest copy. */
} merger;

static uint32_t table_entry(const merger *m, uint32_t batch, uint32_t slot) {
    return lmb_pod_word_at(m->tables->data, (size_t)batch * m->table_width + slot);
}

static bool read_tables(merger *m, const lmb_pod_block *mesh) {
    const lmb_pod_file *file = &m->pod->file;
    m->batch_count = lmb_pod_number(file, mesh, BATCH_COUNT, 0);
    m->table_width = lmb_pod_number(file, mesh, TABLE_WIDTH, 0);
    m->tables = lmb_pod_words(file, mesh, TABLES, (uint64_t)m->batch_count * m->table_width, "the batches' bone list");
    m->bones_used = lmb_pod_words(file, mesh, BONES_USED, m->batch_count, "the batches' list of bone counts");
    m->first_triangles = lmb_pod_words(file, mesh, FIRST_TRIANGLES, m->batch_count, "the batches' list of starts");
    return m->tables && m->bones_used && m->first_triangles;
}

static bool list_joints(const merger *m, lmb_pod_joints *joints) {
    lmb_pod *pod = m->pod;
    joints->batch_count = m->batch_count;
    joints->nodes = lmb_loader_allocate(pod->file.loader, m->tables->size / 4, sizeof *joints->nodes);
    if (!joints->nodes) return false;
    for (uint32_t b = 0; b < m->batch_count; b++) {
        uint32_t used = lmb_pod_word_at(m->bones_used->data, b);
        if (!used || used > m->table_width)
            return lmb_pod_fail(&pod->file, "batch %u uses %u bones; expected 1 to %u", b, used, m->table_width);
        for (uint32_t slot = 0; slot < used; slot++) {
            uint32_t node = table_entry(m, b, slot);
            if (node >= pod->nodes.count)
                return lmb_pod_fail(&pod->file, "batch %u names node %u, but the file has %u nodes", b, node,
                                    pod->nodes.count);
            if (pod->joint_of_node[node]) continue;
            joints->nodes[joints->count++] = node;
            pod->joint_of_node[node] = joints->count;
        }
    }
    return true;
}

/* A vertex with one bone needs no weight, and packed indices come in fours whatever the number of influences. */
static bool read_influences(merger *m, lmb_mesh_desc *desc) {
    lmb_loader *loader = m->pod->file.loader;
    lmb_array bones = desc->attributes[LMB_BONE_INDICES], *weights = &desc->attributes[LMB_BONE_WEIGHTS];
    if (!bones.data) return lmb_pod_fail(&m->pod->file, "it has bone batches but no bone indices");
    if (!weights->data) {
        if (bones.components > 1) return lmb_pod_fail(&m->pod->file, "it has bone indices but no weights");
        float *ones = lmb_pod_to_floats(loader, weights, desc->vertex_count, 1);
        for (uint32_t v = 0; ones && v < desc->vertex_count; v++) ones[v] = 1;
    }
    m->influences = weights->components =
        weights->components < bones.components ? weights->components : bones.components;
    lmb_array copy = *weights;
    m->weights = lmb_pod_to_floats(loader, &copy, desc->vertex_count, m->influences);
    m->bones = lmb_pod_to_floats(loader, &bones, desc->vertex_count, m->influences);
    return m->weights && m->bones;
}

/* The joint that an influence on one of the file's vertices names within a batch. Weightless ones may hold anything. */
static uint32_t joint_in(const merger *m, uint32_t batch, uint32_t vertex, uint32_t influence) {
    size_t at = (size_t)vertex * m->influences + influence;
    uint32_t used = lmb_pod_word_at(m->bones_used->data, batch);
    if (m->bones[at] >= 0 && m->bones[at] < (double)used)
        return m->pod->joint_of_node[table_entry(m, batch, (uint32_t)m->bones[at])] - 1;
    if (m->weights[at] != 0)
        lmb_pod_fail(&m->pod->file, "vertex %u has bone index %g, but batch %u has %u bones", vertex, m->bones[at],
                     batch, used);
    return 0;
}

static bool serves(const merger *m, uint32_t vertex, uint32_t batch) {
    uint32_t source = m->source[vertex];
    for (uint32_t i = 0; m->batch[vertex] != batch && i < m->influences; i++)
        if (m->weights[(size_t)source * m->influences + i] != 0 &&
            joint_in(m, batch, source, i) != joint_in(m, m->batch[vertex], source, i))
            return false;
    return true;
}

static uint32_t vertex_for(merger *m, uint32_t vertex, uint32_t batch) {
    if (m->batch[vertex] == LMB_NONE) m->batch[vertex] = batch;
    if (serves(m, vertex, batch)) return vertex;
    if (serves(m, m->newest[vertex], batch)) return m->newest[vertex];
    m->source[m->vertex_count] = vertex;
    m->batch[m->vertex_count] = batch;
    return m->newest[vertex] = m->vertex_count++;
}

static bool assign_vertices(merger *m, uint32_t *corners, uint32_t triangle_count) {
    lmb_loader *loader = m->pod->file.loader;
    uint64_t most = m->vertex_count + (m->batch_count > 1 ? 3 * (uint64_t)triangle_count : 0);
    m->source = lmb_loader_allocate(loader, most, sizeof *m->source);
    m->batch = lmb_loader_allocate(loader, most, sizeof *m->batch);
    m->newest = lmb_loader_allocate(loader, m->vertex_count, sizeof *m->newest);
    if (!m->source || !m->batch || !m->newest) return false;
    for (uint32_t v = 0; v < m->vertex_count; v++) m->source[v] = m->newest[v] = v, m->batch[v] = LMB_NONE;
    for (uint32_t b = 0; b < m->batch_count; b++) {
        uint32_t first = lmb_pod_word_at(m->first_triangles->data, b);
        uint32_t end = b + 1 < m->batch_count ? lmb_pod_word_at(m->first_triangles->data, b + 1) : triangle_count;
        if ((b == 0 && first) || first > end || end > triangle_count)
            return lmb_pod_fail(&m->pod->file,
                                "batch %u runs from triangle %u to %u; batches must cover all %u in order", b, first,
                                end, triangle_count);
        for (size_t c = 3 * (size_t)first; c < 3 * (size_t)end; c++) corners[c] = vertex_for(m, corners[c], b);
    }
    return lmb_loader_ok(loader);
}

/* In the narrowest type that holds them. A vertex that no triangle uses follows the first joint. */
static lmb_array joint_indices(const merger *m, uint32_t joint_count) {
    lmb_scalar type = joint_count <= UINT8_MAX + 1 ? LMB_U8 : joint_count <= UINT16_MAX + 1 ? LMB_U16 : LMB_U32;
    size_t size = lmb_scalar_size(type);
    uint8_t *indices = lmb_loader_allocate(m->pod->file.loader, m->vertex_count, m->influences * size);
    for (size_t v = 0; indices && v < m->vertex_count; v++) {
        for (uint32_t i = 0; m->batch[v] != LMB_NONE && i < m->influences; i++) {
            uint32_t joint = joint_in(m, m->batch[v], m->source[v], i);
            memcpy(indices + (v * m->influences + i) * size, &joint, size); /* Its low bytes. */
        }
    }
    return (lmb_array){.data = indices, .components = m->influences, .type = type};
}

bool lmb_pod_merge_batches(lmb_pod *pod, const lmb_pod_block *mesh, lmb_mesh_desc *desc, uint32_t *corners,
                           uint32_t triangle_count, lmb_pod_joints *joints) {
    merger m = {.pod = pod, .vertex_count = desc->vertex_count};
    if (!read_tables(&m, mesh) || !list_joints(&m, joints) || !read_influences(&m, desc) ||
        !assign_vertices(&m, corners, triangle_count))
        return false;
    for (int a = 0; m.vertex_count > desc->vertex_count && a < LMB_ATTRIBUTE_COUNT; a++)
        if (desc->attributes[a].data) lmb_pod_gather(pod->file.loader, &desc->attributes[a], m.source, m.vertex_count);
    desc->vertex_count = m.vertex_count;
    desc->attributes[LMB_BONE_INDICES] = joint_indices(&m, joints->count);
    for (uint32_t j = 0; j < joints->count; j++) pod->joint_of_node[joints->nodes[j]] = 0;
    return lmb_loader_ok(pod->file.loader);
}
