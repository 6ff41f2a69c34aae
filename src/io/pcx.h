/* ZSoft's PCX, the format of Quake II's skins. */
#ifndef LIMBER_IO_PCX_H
#define LIMBER_IO_PCX_H

#include "io/file.h"

typedef struct lmb_pcx {
    uint32_t width, height, bits, planes, line_size;
    bool has_runs;
    const uint8_t *start, *end; /* Of what may be pixel data. */
    const uint8_t *palette;     /* RGB; NULL if the planes are the channels. */
} lmb_pcx;

/* Checks the whole file, and allocates nothing. */
bool lmb_pcx_parse(lmb_bytes file, lmb_pcx *pcx, lmb_error *error);
/* RGBA pixels, to free with `lmb_free`. */
uint8_t *lmb_pcx_decode(const lmb_context *context, const lmb_pcx *pcx, lmb_error *error);

#endif
