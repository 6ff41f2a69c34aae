/* Each frame stores only the pixels that changed, with a palette of its own. So all 255 colours go to what moves, what
 * is still cannot flicker, and frames go to the file as they come. */
#include "io/picture/palette.h"
#include "io/picture/picture.h"

#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

enum {
    UNSEEN_CHANGE = 1,  /* Levels of a channel. */
    SHORTEST_DELAY = 2, /* Hundredths of a second. Browsers play anything shorter as 10. */
    FASTEST_RATE = 100 / SHORTEST_DELAY
};

typedef struct gif_state {
    GifFileType *file;
    lmb_palette palette;
    uint8_t *stored;  /* RGB: what each pixel was meant to be when it was last stored. */
    uint8_t *changed; /* Per pixel. */
    GifPixelType *row;
} gif_state;

typedef struct region {
    uint32_t left, top, right, bottom; /* Inclusive. */
} region;

/* giflib is not told of a failed write: the output knows the cause, and reports it after the frame. */
static int write_bytes(GifFileType *file, const GifByteType *bytes, int size) {
    lmb_output_write(file->UserData, bytes, (size_t)size);
    return size;
}

static bool check_giflib(const gif_state *gif, bool succeeded, lmb_error *error) {
    return succeeded || LMB_FAIL(error, LMB_ERROR_SYSTEM, "giflib: %s", GifErrorString(gif->file->Error));
}

static bool put_endless_loop(GifFileType *file) {
    return EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) && EGifPutExtensionBlock(file, 11, "NETSCAPE2.0") &&
           EGifPutExtensionBlock(file, 3, "\1\0\0") && EGifPutExtensionTrailer(file);
}

static bool begin(lmb_picture_writer *writer, lmb_error *error) {
    const lmb_picture_writer_desc *desc = &writer->desc;
    lmb_arena *arena = &writer->arena;
    size_t count = (size_t)desc->width * desc->height;
    gif_state *gif = writer->state = lmb_arena_allocate(arena, 1, sizeof *gif, error);
    if (!gif || !lmb_palette_init(&gif->palette, arena, error)) return false;
    gif->stored = lmb_arena_allocate(arena, count, 3, error);
    gif->changed = lmb_arena_allocate(arena, count, 1, error);
    gif->row = lmb_arena_allocate(arena, desc->width, 1, error);
    if (!gif->stored || !gif->changed || !gif->row) return false;
    gif->file = EGifOpen(&writer->output, write_bytes, NULL);
    if (!gif->file) return LMB_FAIL(error, LMB_ERROR_MEMORY, "out of memory while encoding");
    if (desc->frames_per_second > FASTEST_RATE)
        lmb_warn(desc->context, "%s: a GIF plays at most %d frames a second, so some are left out; .webp keeps them",
                 desc->path, FASTEST_RATE);
    EGifSetGifVersion(gif->file, true);
    bool put = EGifPutScreenDesc(gif->file, (int)desc->width, (int)desc->height, 8, 0, NULL);
    return check_giflib(gif, put && put_endless_loop(gif->file), error);
}

/* In hundredths of a second. Above the fastest rate, frames that start in the same tick come out as 0. */
static int frame_delay(const lmb_picture_writer *writer) {
    int tick = writer->desc.frames_per_second > FASTEST_RATE ? SHORTEST_DELAY : 1;
    double start = lmb_picture_frame_start(writer, writer->frame_count, 100.0 / tick);
    double end = lmb_picture_frame_start(writer, writer->frame_count + 1, 100.0 / tick);
    /* The first frame is always shown, and takes the first tick from whichever frame would have had it. */
    if (writer->frame_count && start < 1) start = 1;
    return tick * (int)((end < 1 ? 1 : end) - start);
}

static bool looks_different(const uint8_t *a, const uint8_t *b) {
    return abs(a[0] - b[0]) > UNSEEN_CHANGE || abs(a[1] - b[1]) > UNSEEN_CHANGE || abs(a[2] - b[2]) > UNSEEN_CHANGE;
}

/* Comparing with what was last stored, not with the last frame, keeps a slow fade from going unnoticed. */
static region mark_changes(const lmb_picture_writer *writer, const uint8_t *pixels) {
    gif_state *gif = writer->state;
    region area = {.left = UINT32_MAX, .top = UINT32_MAX};
    size_t i = 0;
    for (uint32_t y = 0; y < writer->desc.height; y++) {
        for (uint32_t x = 0; x < writer->desc.width; x++, i++) {
            gif->changed[i] = !writer->frame_count || looks_different(pixels + 4 * i, gif->stored + 3 * i);
            if (!gif->changed[i]) continue;
            memcpy(gif->stored + 3 * i, pixels + 4 * i, 3);
            if (x < area.left) area.left = x;
            if (x > area.right) area.right = x;
            if (y < area.top) area.top = y;
            area.bottom = y;
        }
    }
    return area.top == UINT32_MAX ? (region){0} : area;
}

/* The index after the palette's last colour is the transparent one. */
static bool put_frame_header(gif_state *gif, region area, int delay, bool first) {
    const lmb_palette *palette = &gif->palette;
    GraphicsControlBlock control = {.DisposalMode = DISPOSE_DO_NOT,
                                    .DelayTime = delay,
                                    .TransparentColor = first ? NO_TRANSPARENT_COLOR : (int)palette->color_count};
    GifByteType extension[4];
    int extension_size = (int)EGifGCBToExtension(&control, extension);
    GifColorType colors[LMB_PALETTE_SIZE + 1] = {{0}};
    for (uint32_t i = 0; i < palette->color_count; i++)
        colors[i] = (GifColorType){palette->colors[i][0], palette->colors[i][1], palette->colors[i][2]};
    int bits = GifBitSize((int)palette->color_count + 1);
    ColorMapObject map = {.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = colors};
    return EGifPutExtension(gif->file, GRAPHICS_EXT_FUNC_CODE, extension_size, extension) &&
           EGifPutImageDesc(gif->file, (int)area.left, (int)area.top, (int)(area.right - area.left + 1),
                            (int)(area.bottom - area.top + 1), false, &map);
}

static bool put_rows(gif_state *gif, region area, const uint8_t *pixels, size_t width) {
    for (uint32_t y = area.top; y <= area.bottom; y++) {
        for (uint32_t x = area.left; x <= area.right; x++) {
            size_t i = y * width + x;
            gif->row[x] = gif->changed[i] ? lmb_palette_index(&gif->palette, pixels + 4 * i, x, y)
                                          : (GifPixelType)gif->palette.color_count;
        }
        if (!EGifPutLine(gif->file, gif->row + area.left, (int)(area.right - area.left + 1))) return false;
    }
    return true;
}

static bool add_frame(lmb_picture_writer *writer, const uint8_t *pixels, lmb_error *error) {
    gif_state *gif = writer->state;
    int delay = frame_delay(writer);
    if (!delay) return true;
    region area = mark_changes(writer, pixels);
    lmb_palette_fit(&gif->palette, pixels, gif->changed, (size_t)writer->desc.width * writer->desc.height);
    bool put = put_frame_header(gif, area, delay, !writer->frame_count);
    return check_giflib(gif, put && put_rows(gif, area, pixels, writer->desc.width), error);
}

/* Closing writes the trailer. */
static void release(void *state) {
    gif_state *gif = state;
    if (gif->file) EGifCloseFile(gif->file, NULL);
    gif->file = NULL;
}

static bool end(lmb_picture_writer *writer, lmb_error *error) {
    release(writer->state);
    return lmb_output_check(&writer->output, error);
}

const lmb_picture_format lmb_gif_format = {".gif", UINT16_MAX, begin, add_frame, end, .release = release};
