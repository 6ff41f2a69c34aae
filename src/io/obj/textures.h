/* The texture statements of an MTL file. */
#ifndef LIMBER_IO_OBJ_TEXTURES_H
#define LIMBER_IO_OBJ_TEXTURES_H

#include "io/obj/scanner.h"

/* Gathers a model's images, reading each file once. */
typedef struct lmb_mtl_images {
    lmb_loader *loader;
    json_t *indices; /* By path. */
    const lmb_image **list;
    uint32_t capacity;
} lmb_mtl_images;

/* Reads the options and the file name that follow the keyword, in the MTL file at `library`. `bump` says that a grey
 * picture is a map of heights, to be made into one of normals. `strength` takes the -bm option. Fails if the picture
 * cannot be had. */
bool lmb_mtl_read_texture(lmb_mtl_images *images, lmb_scanner *scanner, const char *library, bool bump,
                          lmb_texture *texture, float *strength);

#endif
