#include "io/picture/picture.h"

#include <stb_image_write.h>
#include <string.h>

static void write_bytes(void *output, void *bytes, int size) { lmb_output_write(output, bytes, (size_t)size); }

static bool add_frame(lmb_picture_writer *writer, const uint8_t *pixels, lmb_error *error) {
    if (writer->frame_count)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "a PNG holds one frame; write an animation as .gif or .webp");
    int width = (int)writer->desc.width, height = (int)writer->desc.height;
    size_t count = (size_t)width * (size_t)height;
    uint8_t *rgb = lmb_arena_allocate(&writer->arena, count, 3, error);
    if (!rgb) return false;
    for (size_t i = 0; i < count; i++) memcpy(rgb + 3 * i, pixels + 4 * i, 3);
    return stbi_write_png_to_func(write_bytes, &writer->output, width, height, 3, rgb, 0) ||
           LMB_FAIL(error, LMB_ERROR_MEMORY, "out of memory while encoding");
}

/* stb counts a picture's bytes in an int. */
const lmb_picture_format lmb_png_format = {.extension = ".png", .longest_side = 16384, .add = add_frame};
