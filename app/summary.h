/* What `limber info` knows of an input, as the JSON that docs/tool.md describes. */
#ifndef LIMBER_APP_SUMMARY_H
#define LIMBER_APP_SUMMARY_H

#include "input.h"

#include <jansson.h>

/* NULL if memory runs out. */
json_t *summarize(const input *in);

#endif
