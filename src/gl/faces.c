#include "gl/faces.h"

#include <stdlib.h>

static uint32_t corners_per_face(const lmb_mesh *mesh) {
    lmb_topology topology = lmb_mesh_topology(mesh);
    return topology == LMB_POINTS ? 1 : topology >= LMB_LINES ? 2 : 3;
}

GLenum lmb_gl_mode_of(const lmb_mesh *mesh) {
    uint32_t corners = corners_per_face(mesh);
    return corners == 3 ? GL_TRIANGLES : corners == 2 ? GL_LINES : GL_POINTS;
}

void lmb_gl_faces_clear(lmb_gl_stores *stores, lmb_gl_faces *faces) {
    lmb_gl_store_clear(stores, &faces->corners);
    lmb_gl_store_clear(stores, &faces->edges);
    lmb_free(stores->context, faces->runs);
    faces->runs = NULL;
    faces->run_count = 0;
}

bool lmb_gl_faces_stage(lmb_gl_stores *stores, lmb_gl_faces *faces, const lmb_mesh *mesh, const lmb_sections *sections,
                        lmb_error *error) {
    lmb_section whole = {.face_count = lmb_mesh_face_count(mesh)};
    lmb_sections listed = sections ? *sections : (lmb_sections){&whole, 1};
    lmb_gl_faces_clear(stores, faces);
    faces->runs = lmb_allocate(stores->context, listed.count, sizeof *faces->runs, error);
    if (!faces->runs) return false;
    uint32_t *corners = lmb_gl_store_stage(stores, &faces->corners, LMB_GL_INDEX_BUFFER,
                                           (uint64_t)whole.face_count * corners_per_face(mesh), error);
    if (!corners) return false;
    for (uint32_t filled = 0; faces->run_count < listed.count; faces->run_count++) {
        const lmb_section *section = &listed.sections[faces->run_count];
        uint32_t first = filled;
        for (uint32_t face = 0; face < section->face_count; face++)
            filled += lmb_mesh_face_vertices(mesh, sections ? section->faces[face] : face, corners + filled);
        faces->runs[faces->run_count].corners = (lmb_gl_span){first, filled - first};
    }
    return true;
}

static int compare_edges(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

uint32_t lmb_gl_edges_keep_distinct(uint64_t *edges, uint32_t count) {
    qsort(edges, count, sizeof *edges, compare_edges);
    uint32_t distinct = 0;
    for (uint32_t edge = 0; edge < count; edge++)
        if (!distinct || edges[edge] != edges[distinct - 1]) edges[distinct++] = edges[edge];
    return distinct;
}

static uint32_t list_edges(const uint32_t *corners, uint32_t count, uint64_t *edges) {
    for (uint32_t corner = 0; corner < count; corner++)
        edges[corner] = lmb_gl_edge(corners[corner], corners[corner % 3 == 2 ? corner - 2 : corner + 1]);
    return lmb_gl_edges_keep_distinct(edges, count);
}

static bool stage_edges(lmb_gl_stores *stores, lmb_gl_faces *faces, uint64_t *edges, lmb_error *error) {
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, faces->corners.name);
    const uint32_t *corners =
        glMapBufferRange(GL_ELEMENT_ARRAY_BUFFER, 0, (GLsizeiptr)faces->corners.size, GL_MAP_READ_BIT);
    if (!corners) return LMB_FAIL(error, LMB_ERROR_SYSTEM, "the OpenGL driver could not read back a mesh's faces");
    uint32_t count = 0;
    for (lmb_gl_run *run = faces->runs; run < faces->runs + faces->run_count; run++) {
        uint32_t found = list_edges(corners + run->corners.first, run->corners.count, edges + count);
        run->edges = (lmb_gl_span){2 * count, 2 * found};
        count += found;
    }
    glUnmapBuffer(GL_ELEMENT_ARRAY_BUFFER);
    uint32_t *ends = lmb_gl_store_stage(stores, &faces->edges, LMB_GL_INDEX_BUFFER, 2 * (uint64_t)count, error);
    for (size_t edge = 0; ends && edge < count; edge++) {
        ends[2 * edge] = (uint32_t)(edges[edge] >> 32);
        ends[2 * edge + 1] = (uint32_t)edges[edge];
    }
    return ends != NULL;
}

bool lmb_gl_faces_send_edges(lmb_gl_stores *stores, lmb_gl_faces *faces, lmb_error *error) {
    if (lmb_gl_store_is_empty(&faces->edges)) {
        uint64_t *edges = lmb_allocate(stores->context, faces->corners.size / sizeof(uint32_t), sizeof *edges, error);
        bool staged = edges && stage_edges(stores, faces, edges, error);
        lmb_free(stores->context, edges);
        if (!staged) return false;
    }
    return lmb_gl_store_send(stores, &faces->edges, faces->corners.passing, error);
}
