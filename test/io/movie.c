#include "io/movie.h"

#include "support/expect.h"
#include "support/files.h"

#include <limits.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>
#include <webp/demux.h>

static void count_frame(movie *read, int milliseconds) {
    read->milliseconds += milliseconds;
    if (milliseconds < read->shortest_frame) read->shortest_frame = milliseconds;
}

static void decode_gif(movie *read, const uint8_t *bytes) {
    int *delays = NULL;
    read->pixels = stbi_load_gif_from_memory(bytes, (int)read->file_size, &delays, &read->width, &read->height,
                                             &read->frame_count, NULL, 4);
    expect(read->pixels && bytes[read->file_size - 1] == ';');
    for (int i = 0; i < read->frame_count; i++) count_frame(read, delays[i]);
    free(delays);
}

static void decode_webp(movie *read, const uint8_t *bytes) {
    WebPAnimDecoder *decoder = WebPAnimDecoderNew(&(WebPData){bytes, read->file_size}, NULL);
    WebPAnimInfo info;
    expect(decoder && WebPAnimDecoderGetInfo(decoder, &info));
    read->width = (int)info.canvas_width;
    read->height = (int)info.canvas_height;
    read->frame_count = (int)info.frame_count;
    size_t frame_size = (size_t)4 * info.canvas_width * info.canvas_height;
    read->pixels = malloc(frame_size * info.frame_count);
    expect(read->pixels);
    for (uint32_t i = 0; i < info.frame_count; i++) {
        uint8_t *canvas;
        int end;
        expect(WebPAnimDecoderGetNext(decoder, &canvas, &end));
        memcpy(read->pixels + i * frame_size, canvas, frame_size);
        count_frame(read, end - read->milliseconds);
    }
    WebPAnimDecoderDelete(decoder);
}

movie read_movie(const char *path) {
    movie read = {.frame_count = 1, .shortest_frame = INT_MAX};
    uint8_t *bytes = (uint8_t *)read_whole_file(path, &read.file_size);
    expect_that(bytes && read.file_size > 12, "%s was not written", path);
    if (memcmp(bytes, "GIF89a", 6) == 0)
        decode_gif(&read, bytes);
    else if (memcmp(bytes, "RIFF", 4) == 0)
        decode_webp(&read, bytes);
    else
        read.pixels = stbi_load_from_memory(bytes, (int)read.file_size, &read.width, &read.height, NULL, 4);
    free(bytes);
    expect(read.pixels);
    return read;
}

const uint8_t *movie_frame(const movie *read, int frame) {
    expect(frame < read->frame_count);
    return read->pixels + (size_t)frame * read->width * read->height * 4;
}

double mean_difference(const uint8_t *a, const uint8_t *b, int pixel_count) {
    double sum = 0;
    for (int i = 0; i < 4 * pixel_count; i++) sum += i % 4 < 3 ? abs(a[i] - b[i]) : 0;
    return sum / (3.0 * pixel_count);
}
