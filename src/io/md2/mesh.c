/* The mesh has three vertices for each triangle, as in three.js. The frames stay as small as in the file, for they are
 * reached through a map from those corners to the file's vertices. */
#include "io/md2/md2.h"

#include <string.h>

typedef struct frame_vertex {
    uint8_t position[3];
    int8_t normal[3];
} frame_vertex;

typedef struct base_vertex {
    lmb_vec3 position;
    float uv[2];
    int8_t normal[4];
} base_vertex;

/* Twice the areas of a vertex's faces, as vectors. */
typedef struct face_sum {
    lmb_vec3 all, largest;
    float largest_square;
} face_sum;

/* A frame stores a value for each of the file's vertices, and then one for the back of each that lies on a sheet. */
typedef struct builder {
    const lmb_md2 *md2;
    uint32_t corner_count, value_count;
    uint32_t *value_of;  /* By corner. */
    uint32_t *vertex_of; /* By value. */
    face_sum *sums;      /* By value. */
} builder;

static lmb_vec3 scaled(const frame_vertex *vertex, lmb_vec3 scale) {
    return lmb_v3((float)vertex->position[0] * scale.x, (float)vertex->position[1] * scale.y,
                  (float)vertex->position[2] * scale.z);
}

/* Only a scale's proportions matter to normals, and these neither overflow nor vanish when multiplied. */
static lmb_vec3 proportions(lmb_vec3 scale) {
    float longest = lmb_max(lmb_max(fabsf(scale.x), fabsf(scale.y)), fabsf(scale.z));
    return longest > 0 ? lmb_v3(scale.x / longest, scale.y / longest, scale.z / longest) : scale;
}

static lmb_vec3 face_vector(const frame_vertex *vertices, const uint32_t *corners, lmb_vec3 scale) {
    lmb_vec3 a = scaled(&vertices[corners[0]], scale);
    return lmb_v3_cross(lmb_v3_sub(scaled(&vertices[corners[1]], scale), a),
                        lmb_v3_sub(scaled(&vertices[corners[2]], scale), a));
}

static void sum_faces(const builder *from, const frame_vertex *vertices, lmb_vec3 scale) {
    memset(from->sums, 0, from->value_count * sizeof *from->sums);
    for (const uint32_t *corners = from->value_of; corners < from->value_of + from->corner_count; corners += 3) {
        lmb_vec3 face = face_vector(vertices, corners, scale);
        float square = lmb_v3_dot(face, face);
        for (int c = 0; c < 3; c++) {
            face_sum *sum = &from->sums[corners[c]];
            sum->all = lmb_v3_add(sum->all, face);
            if (square > sum->largest_square) sum->largest = face, sum->largest_square = square;
        }
    }
}

static bool faces_cancel(const face_sum *sum) { return lmb_v3_dot(sum->all, sum->all) < 1e-3f * sum->largest_square; }

static lmb_vec3 normal_of(const face_sum *sum) {
    if (sum->largest_square == 0) return lmb_v3(0, 1, 0);
    return lmb_v3_unit(faces_cancel(sum) ? sum->largest : sum->all);
}

static void read_positions(const builder *from, const lmb_md2_frame *frame, frame_vertex *vertices) {
    /* A target takes a scale of zeros to mean 1, so a frame that is shrunk to a point keeps zeros for positions. */
    bool is_point = frame->scale.x == 0 && frame->scale.y == 0 && frame->scale.z == 0;
    for (size_t v = 0; !is_point && v < from->value_count; v++) {
        const uint8_t *stored = frame->vertices + (size_t)4 * from->vertex_of[v];
        vertices[v] = (frame_vertex){.position = {stored[0], stored[2], stored[1]}};
    }
}

/* Hair and wings are often faces back to back on the same vertices, and one normal cannot light both sides. The backs
 * get values of their own, unless that would take the frames past twice their size in the file. */
static bool split_sheets(builder *from) {
    uint32_t count = from->md2->vertex_count, cancelled = 0;
    uint32_t *back_of = lmb_loader_allocate(from->md2->loader, count, sizeof *back_of);
    frame_vertex *vertices = lmb_loader_allocate(from->md2->loader, count, sizeof *vertices);
    if (!vertices) return false;
    lmb_md2_frame frame = lmb_md2_frame_at(from->md2, 0);
    lmb_vec3 scale = proportions(frame.scale);
    read_positions(from, &frame, vertices);
    sum_faces(from, vertices, scale);
    for (uint32_t v = 0; v < count; v++) cancelled += faces_cancel(&from->sums[v]);
    if (cancelled > count / 3) return true;
    for (uint32_t *corners = from->value_of; corners < from->value_of + from->corner_count; corners += 3) {
        lmb_vec3 face = face_vector(vertices, corners, scale);
        for (int c = 0; c < 3; c++) {
            uint32_t v = corners[c];
            if (!faces_cancel(&from->sums[v]) || lmb_v3_dot(face, from->sums[v].largest) >= 0) continue;
            if (!back_of[v]) back_of[v] = from->value_count++;
            from->vertex_of[back_of[v]] = v;
            corners[c] = back_of[v];
        }
    }
    return true;
}

static bool map_corners(builder *from) {
    const lmb_md2 *md2 = from->md2;
    uint64_t most = (uint64_t)md2->vertex_count + md2->vertex_count / 3;
    from->value_of = lmb_loader_allocate(md2->loader, from->corner_count, sizeof *from->value_of);
    from->vertex_of = lmb_loader_allocate(md2->loader, most, sizeof *from->vertex_of);
    from->sums = lmb_loader_allocate(md2->loader, most, sizeof *from->sums);
    if (!from->sums) return false;
    for (uint32_t c = 0; c < from->corner_count; c++) from->value_of[c] = lmb_md2_corner_at(md2, c).vertex;
    for (uint32_t v = 0; v < md2->vertex_count; v++) from->vertex_of[v] = v;
    return split_sheets(from);
}

static bool read_frame(const builder *from, uint32_t index, frame_vertex *vertices, lmb_morph_target *target) {
    lmb_md2_frame frame = lmb_md2_frame_at(from->md2, index);
    read_positions(from, &frame, vertices);
    sum_faces(from, vertices, proportions(frame.scale));
    for (size_t v = 0; v < from->value_count; v++) {
        lmb_vec3 normal = lmb_v3_scale(normal_of(&from->sums[v]), INT8_MAX);
        const int8_t rounded[] = {(int8_t)lroundf(normal.x), (int8_t)lroundf(normal.y), (int8_t)lroundf(normal.z)};
        memcpy(vertices[v].normal, rounded, sizeof rounded);
    }
    *target = (lmb_morph_target){.name = lmb_loader_text(from->md2->loader, frame.name, frame.name_length),
                                 .positions = {vertices->position, sizeof *vertices, 3, LMB_U8},
                                 .normals = {vertices->normal, sizeof *vertices, 3, LMB_I8_NORM},
                                 .absolute = true,
                                 .position_scale = frame.scale,
                                 .position_offset = frame.offset};
    return target->name != NULL;
}

static void read_base(const builder *from, const frame_vertex *vertices, base_vertex *base) {
    const lmb_md2 *md2 = from->md2;
    lmb_md2_frame frame = lmb_md2_frame_at(md2, 0);
    for (uint32_t c = 0; c < from->corner_count; c++) {
        const frame_vertex *vertex = &vertices[from->value_of[c]];
        const uint8_t *uv = lmb_md2_record(&md2->uvs, lmb_md2_corner_at(md2, c).uv);
        base[c].position = lmb_v3_add(scaled(vertex, frame.scale), frame.offset);
        base[c].uv[0] = (float)(int16_t)lmb_little_u16(uv) / (float)md2->skin_width;
        base[c].uv[1] = (float)(int16_t)lmb_little_u16(uv + 2) / (float)md2->skin_height;
        memcpy(base[c].normal, vertex->normal, sizeof vertex->normal);
    }
}

const lmb_mesh *lmb_md2_read_mesh(const lmb_md2 *md2) {
    lmb_loader *loader = md2->loader;
    uint32_t frame_count = md2->frames.count;
    /* A normal is worked out for each face of each frame, so a small file can ask for hours of work. */
    if (!lmb_loader_spend(loader, (uint64_t)frame_count * md2->triangles.count, sizeof(lmb_vec3))) return NULL;
    if (md2->triangles.count > UINT32_MAX / 3) {
        lmb_error_set(&loader->error, LMB_ERROR_LIMIT, "its %u triangles do not fit one mesh", md2->triangles.count);
        return NULL;
    }
    builder from = {.md2 = md2, .corner_count = 3 * md2->triangles.count, .value_count = md2->vertex_count};
    if (!map_corners(&from)) return NULL;
    base_vertex *base = lmb_loader_allocate(loader, from.corner_count, sizeof *base);
    frame_vertex *vertices = lmb_loader_allocate(loader, (uint64_t)frame_count * from.value_count, sizeof *vertices);
    lmb_morph_target *targets = lmb_loader_allocate(loader, frame_count, sizeof *targets);
    if (!targets) return NULL;
    for (uint32_t f = 0; f < frame_count; f++)
        if (!read_frame(&from, f, vertices + (size_t)f * from.value_count, &targets[f])) return NULL;
    read_base(&from, vertices, base);
    lmb_mesh_desc desc = {.context = loader->context,
                          .name = loader->model.name,
                          .vertex_count = from.corner_count,
                          .attributes = {[LMB_POSITION] = {&base->position, sizeof *base, 3, LMB_F32},
                                         [LMB_NORMAL] = {base->normal, sizeof *base, 3, LMB_I8_NORM},
                                         [LMB_UV0] = {base->uv, sizeof *base, 2, LMB_F32}},
                          .morphs = {targets, frame_count, from.value_of, from.value_count}};
    return lmb_loader_mesh(loader, &desc);
}
