/* Small MD2 and PCX files, written from the formats' descriptions. */
#ifndef TEST_IO_MD2_FILE_H
#define TEST_IO_MD2_FILE_H

#include <stddef.h>
#include <stdint.h>

typedef struct file_bytes {
    uint8_t data[1 << 15];
    size_t size;
} file_bytes;

/* Where the header has each field. */
typedef enum md2_field {
    MD2_VERSION = 4,
    MD2_SKIN_WIDTH = 8,
    MD2_SKIN_HEIGHT = 12,
    MD2_FRAME_SIZE = 16,
    MD2_SKIN_COUNT = 20,
    MD2_VERTEX_COUNT = 24,
    MD2_UV_COUNT = 28,
    MD2_TRIANGLE_COUNT = 32,
    MD2_COMMAND_COUNT = 36,
    MD2_FRAME_COUNT = 40,
    MD2_SKINS_AT = 44,
    MD2_UVS_AT = 48,
    MD2_TRIANGLES_AT = 52,
    MD2_FRAMES_AT = 56,
    MD2_COMMANDS_AT = 60,
    MD2_END_AT = 64
} md2_field;

/* A tetrahedron with a corner at the origin, 3 UVs and a 16 x 16 skin. In the file's axes its edges are 1, 2 and 3
 * long, and frame f is moved by (f, 10, 20). Each list is of words with spaces between. */
file_bytes md2_tetrahedron(const char *frame_names, const char *skin_names);
/* `count` frames that are all called "frame". */
file_bytes md2_unnamed_frames(int count);
uint32_t md2_get(const file_bytes *file, md2_field field);
void put_number(file_bytes *file, size_t at, uint32_t value, int size);
const char *save_bytes(const file_bytes *file, const char *name);

typedef struct pcx_layout {
    int width, height, bits, planes, padding;
} pcx_layout;

/* Random pixels, in runs that ignore the ends of lines. `rgba` takes what it should decode to. */
file_bytes pcx_random(pcx_layout layout, uint64_t seed, uint8_t *rgba);

#endif
