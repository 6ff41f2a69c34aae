/* What a picture format supplies to the writer. */
#ifndef LIMBER_IO_PICTURE_PICTURE_H
#define LIMBER_IO_PICTURE_PICTURE_H

#include <limber/io.h>

#include "io/output.h"

/* `begin`, `end` and `release` may be NULL. Failed writes show in the writer's output, so need no check here. */
typedef struct lmb_picture_format {
    const char *extension;
    uint32_t longest_side;
    bool (*begin)(lmb_picture_writer *writer, lmb_error *error);
    bool (*add)(lmb_picture_writer *writer, const uint8_t *pixels, lmb_error *error);
    bool (*end)(lmb_picture_writer *writer, lmb_error *error);
    void (*release)(void *state); /* Frees what is not in the arena, even if `begin` failed. */
    const char *lacks, *package;  /* The library that this build has not got, and Debian's name for it; or NULL. */
} lmb_picture_format;

struct lmb_picture_writer {
    lmb_arena arena;
    lmb_picture_writer_desc desc;
    const lmb_picture_format *format;
    void *state; /* The format's own. */
    lmb_output output;
    uint32_t frame_count; /* Before the one being added. */
    bool failed;
};

extern const lmb_picture_format lmb_png_format, lmb_gif_format, lmb_webp_format;

/* When a frame starts, in the format's whole ticks. Rounding starts, not lengths, keeps the total right. */
static inline double lmb_picture_frame_start(const lmb_picture_writer *writer, uint32_t frame, double ticks_a_second) {
    return floor(frame * ticks_a_second / writer->desc.frames_per_second + 0.5);
}

#endif
