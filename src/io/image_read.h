/* Encoded pictures into images. Each function returns an image that the loader holds, or NULL with its error set. */
#ifndef LIMBER_IO_IMAGE_READ_H
#define LIMBER_IO_IMAGE_READ_H

#include "io/loader.h"

/* PNG, JPEG, WebP, BMP or PCX by their content, and TGA, which has no signature, if `name` ends in ".tga". */
const lmb_image *lmb_image_decode(lmb_loader *loader, const char *name, lmb_bytes encoded);
/* The same for a path that `lmb_asset_find` gave. */
const lmb_image *lmb_image_read(lmb_loader *loader, const char *name, const char *path);
/* For a path from the caller, which may lead anywhere. The error gives only the cause. */
const lmb_image *lmb_image_read_any(lmb_loader *loader, const char *path);

#endif
