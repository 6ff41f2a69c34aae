/* Reads a picture back as a viewer shows it. GIF goes through stb, which shares no code with the writer. */
#ifndef TEST_IO_MOVIE_H
#define TEST_IO_MOVIE_H

#include <stddef.h>
#include <stdint.h>

typedef struct movie {
    int width, height, frame_count;
    int milliseconds, shortest_frame; /* In all, and of one frame. */
    size_t file_size;
    uint8_t *pixels; /* RGBA, frame after frame. To `free`. */
} movie;

movie read_movie(const char *path);
const uint8_t *movie_frame(const movie *read, int frame);
/* The mean over red, green and blue, in levels. */
double mean_difference(const uint8_t *a, const uint8_t *b, int pixel_count);

#endif
