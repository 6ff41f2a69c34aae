#include "io/picture/picture.h"

#include <limits.h>
#include <webp/encode.h>
#include <webp/mux.h>

/* Frames are lossless, because the lossy mode leaves stale blocks wherever a soft shadow has passed. */
enum { EFFORT = 1 }; /* Of 9. */

static bool fail_on_version(lmb_error *error) {
    return LMB_FAIL(error, LMB_ERROR_SYSTEM, "libwebp is not the version that limber was built with");
}

static bool begin(lmb_picture_writer *writer, lmb_error *error) {
    WebPAnimEncoderOptions options;
    if (!WebPAnimEncoderOptionsInit(&options)) return fail_on_version(error);
    options.kmax = 0; /* No key frames: they only help seeking, and each stores the backdrop again. */
    writer->state = WebPAnimEncoderNew((int)writer->desc.width, (int)writer->desc.height, &options);
    return writer->state || LMB_FAIL(error, LMB_ERROR_MEMORY, "out of memory while encoding");
}

static bool check_encoder(const lmb_picture_writer *writer, bool succeeded, lmb_error *error) {
    return succeeded || LMB_FAIL(error, LMB_ERROR_SYSTEM, "libwebp: %s", WebPAnimEncoderGetError(writer->state));
}

/* With no picture, this marks the end of the last frame. */
static bool submit(lmb_picture_writer *writer, WebPPicture *picture, const WebPConfig *config, lmb_error *error) {
    double milliseconds = lmb_picture_frame_start(writer, writer->frame_count, 1000);
    if (milliseconds > INT_MAX) return LMB_FAIL(error, LMB_ERROR_LIMIT, "the animation is too long for WebP");
    return check_encoder(writer, WebPAnimEncoderAdd(writer->state, picture, (int)milliseconds, config), error);
}

static bool add_frame(lmb_picture_writer *writer, const uint8_t *pixels, lmb_error *error) {
    WebPConfig config;
    WebPPicture picture;
    if (!WebPConfigInit(&config) || !WebPConfigLosslessPreset(&config, EFFORT) || !WebPPictureInit(&picture))
        return fail_on_version(error);
    picture.use_argb = 1;
    picture.width = (int)writer->desc.width;
    picture.height = (int)writer->desc.height;
    bool added = WebPPictureImportRGBX(&picture, pixels, 4 * picture.width)
                     ? submit(writer, &picture, &config, error)
                     : LMB_FAIL(error, LMB_ERROR_MEMORY, "out of memory while encoding");
    WebPPictureFree(&picture);
    return added;
}

static bool end(lmb_picture_writer *writer, lmb_error *error) {
    WebPData data = {0};
    bool assembled = submit(writer, NULL, NULL, error) &&
                     check_encoder(writer, WebPAnimEncoderAssemble(writer->state, &data), error);
    if (assembled) lmb_output_write(&writer->output, data.bytes, data.size);
    WebPDataClear(&data);
    return assembled;
}

static void release(void *encoder) { WebPAnimEncoderDelete(encoder); }

const lmb_picture_format lmb_webp_format = {".webp", WEBP_MAX_DIMENSION, begin, add_frame, end, .release = release};
