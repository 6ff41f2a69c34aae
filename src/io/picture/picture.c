#include "io/picture/picture.h"

#include "io/file.h"
#include "io/lacking.h"

/* The range that GIF's 16-bit delays and WebP's milliseconds both hold. */
static const double SLOWEST_RATE = 0.01, FASTEST_RATE = 1000;

#ifndef LIMBER_WITH_GIF
const lmb_picture_format lmb_gif_format = {.extension = ".gif", .lacks = "giflib", .package = "libgif-dev"};
#endif
#ifndef LIMBER_WITH_WEBP
const lmb_picture_format lmb_webp_format = {.extension = ".webp", .lacks = "libwebp", .package = "libwebp-dev"};
#endif

static const lmb_picture_format *format_of(const char *path, lmb_error *error) {
    const lmb_picture_format *formats[] = {&lmb_png_format, &lmb_gif_format, &lmb_webp_format};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (lmb_path_has_extension(path, formats[i]->extension)) return formats[i];
    lmb_error_set(error, LMB_ERROR_UNSUPPORTED, "a picture's name must end in .png, .gif or .webp");
    return NULL;
}

static bool check_desc(const lmb_picture_writer_desc *desc, const lmb_picture_format *format, lmb_error *error) {
    if (format->lacks)
        return LMB_FAIL(error, LMB_ERROR_UNSUPPORTED, "writing %s needs " LMB_LACKING("%s", "%s"), format->extension,
                        format->lacks, format->package);
    uint32_t longest = lmb_context_limits(desc->context).image_side;
    if (longest > format->longest_side) longest = format->longest_side;
    if (!desc->width || !desc->height)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_picture_writer_desc.width and height must be at least 1");
    if (desc->width > longest || desc->height > longest)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "%u x %u pixels is past the limit of %u a side", desc->width,
                        desc->height, longest);
    if (!(desc->frames_per_second >= SLOWEST_RATE && desc->frames_per_second <= FASTEST_RATE))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_picture_writer_desc.frames_per_second is %g; expected %g to %g",
                        desc->frames_per_second, SLOWEST_RATE, FASTEST_RATE);
    return true;
}

static bool start(lmb_picture_writer *writer, lmb_error *error) {
    lmb_picture_writer_desc *desc = &writer->desc;
    if (desc->frames_per_second == 0) desc->frames_per_second = 30;
    desc->path = lmb_arena_string(&writer->arena, desc->path, error);
    if (!desc->path) return false;
    writer->format = format_of(desc->path, error);
    return writer->format && check_desc(desc, writer->format, error) &&
           lmb_output_open(&writer->output, desc->context, desc->path, error) &&
           (!writer->format->begin || writer->format->begin(writer, error));
}

lmb_picture_writer *lmb_picture_writer_create(const lmb_picture_writer_desc *desc, lmb_error *error) {
    if (!desc || !desc->path) {
        lmb_error_set(error, LMB_ERROR_ARGUMENT, "lmb_picture_writer_desc.path is required");
        return NULL;
    }
    lmb_picture_writer *writer = lmb_allocate(desc->context, 1, sizeof *writer, error);
    if (writer) {
        *writer = (lmb_picture_writer){.arena.context = desc->context, .desc = *desc};
        if (start(writer, error)) return writer;
    }
    lmb_error_prefix(error, "%s", desc->path);
    lmb_picture_writer_destroy(writer);
    return NULL;
}

static bool check_intact(const lmb_picture_writer *writer, lmb_error *error) {
    return !writer->failed || LMB_FAIL(error, LMB_ERROR_ARGUMENT, "an earlier frame could not be added");
}

bool lmb_picture_writer_add(lmb_picture_writer *writer, const uint8_t *pixels, lmb_error *error) {
    if (!writer || !pixels)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_picture_writer_add needs a writer and pixels");
    writer->failed = !(check_intact(writer, error) && writer->format->add(writer, pixels, error) &&
                       lmb_output_check(&writer->output, error));
    if (writer->failed) lmb_error_prefix(error, "%s", writer->desc.path);
    writer->frame_count++;
    return !writer->failed;
}

bool lmb_picture_writer_finish(lmb_picture_writer *writer, lmb_error *error) {
    if (!writer) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_picture_writer_finish needs a writer");
    bool written = check_intact(writer, error) &&
                   (writer->frame_count || LMB_FAIL(error, LMB_ERROR_ARGUMENT, "no frame was added")) &&
                   (!writer->format->end || writer->format->end(writer, error)) &&
                   lmb_output_commit(&writer->output, error);
    if (!written) lmb_error_prefix(error, "%s", writer->desc.path);
    lmb_picture_writer_destroy(writer);
    return written;
}

void lmb_picture_writer_destroy(lmb_picture_writer *writer) {
    if (!writer) return;
    if (writer->state && writer->format->release) writer->format->release(writer->state);
    lmb_output_discard(&writer->output);
    lmb_arena_clear(&writer->arena);
    lmb_free(writer->desc.context, writer);
}
