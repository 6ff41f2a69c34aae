/* Quake II's MD2: one triangle list, and a whole set of 8-bit vertices for each frame. */
#ifndef LIMBER_IO_MD2_MD2_H
#define LIMBER_IO_MD2_MD2_H

#include "io/loader.h"

enum { LMB_MD2_SKIN_NAME_SIZE = 64 };

/* A run of records that all lie inside the file. */
typedef struct lmb_md2_list {
    const uint8_t *first;
    uint32_t count, stride;
} lmb_md2_list;

typedef struct lmb_md2 {
    lmb_loader *loader;
    uint32_t skin_width, skin_height, vertex_count;
    lmb_md2_list skins, uvs, triangles, frames;
} lmb_md2;

static inline const uint8_t *lmb_md2_record(const lmb_md2_list *list, size_t index) {
    return list->first + index * list->stride;
}

/* A frame's header in limber's axes, and its vertices as the file has them: x, y, z and a normal's index. */
typedef struct lmb_md2_frame {
    lmb_vec3 scale, offset;
    const char *name; /* Without a NUL if it fills its field. */
    size_t name_length;
    const uint8_t *vertices;
} lmb_md2_frame;

typedef struct lmb_md2_corner {
    uint32_t vertex, uv;
} lmb_md2_corner;

/* Checks every count, offset, index and number in the file, and allocates nothing. */
bool lmb_md2_parse(lmb_md2 *md2, lmb_bytes file);
lmb_md2_frame lmb_md2_frame_at(const lmb_md2 *md2, uint32_t index);
/* Triangle t has corners 3t to 3t + 2. */
lmb_md2_corner lmb_md2_corner_at(const lmb_md2 *md2, size_t index);

static inline bool lmb_md2_is_split(const lmb_md2_desc *desc) { return desc->quake2_clips || desc->range_count; }
/* What can be checked of the caller's wishes without reading the model at `path`, whatever its format. */
bool lmb_md2_check_desc(const char *path, const lmb_md2_desc *desc, lmb_error *error);

const lmb_mesh *lmb_md2_read_mesh(const lmb_md2 *md2);
/* These fill in the loader's model. */
bool lmb_md2_read_clips(lmb_loader *loader, const lmb_mesh *mesh);
bool lmb_md2_read_material(const lmb_md2 *md2);

#endif
