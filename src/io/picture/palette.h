/* Fits a palette to a set of pixels, and dithers them onto it. */
#ifndef LIMBER_IO_PICTURE_PALETTE_H
#define LIMBER_IO_PICTURE_PALETTE_H

#include <limber/support.h>

/* One short of a byte's range, which leaves an index for transparency. */
enum { LMB_PALETTE_SIZE = 255 };

typedef struct lmb_palette {
    uint8_t colors[LMB_PALETTE_SIZE][3];
    uint32_t color_count;
    struct lmb_histogram *histogram;
} lmb_palette;

/* Takes all the memory it will need, which does not depend on the picture. */
bool lmb_palette_init(lmb_palette *palette, lmb_arena *arena, lmb_error *error);
/* Fits the RGBA pixels whose entry in `chosen` is not 0. Up to 255 colours are kept exactly. */
void lmb_palette_fit(lmb_palette *palette, const uint8_t *pixels, const uint8_t *chosen, size_t count);
/* The colour to show at x, y for a pixel that was fitted. The dither is ordered, so it stays put between frames. */
uint8_t lmb_palette_index(const lmb_palette *palette, const uint8_t *pixel, uint32_t x, uint32_t y);

#endif
