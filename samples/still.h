/* What the short samples share: stopping on an error, and taking a picture with no display. */
#ifndef SAMPLES_STILL_H
#define SAMPLES_STILL_H

#include <limber/gl.h>

enum { STILL_WIDTH = 800, STILL_HEIGHT = 600 };

/* Prints the error and exits, unless the call succeeded. */
void require(bool succeeded, const lmb_error *error);
/* Draws the stage on a ground, writes the PNG and prints where it is. */
void save_still(const lmb_stage *stage, lmb_camera camera, const char *path);
/* The same for pixels that you drew: 4 bytes each, top row first. */
void save_pixels(const uint8_t *pixels, const char *path);

#endif
