/* A labelled slider for one float of a struct, in which 0 means the default. */
#ifndef LIMBER_APP_VIEW_DIAL_H
#define LIMBER_APP_VIEW_DIAL_H

#include "widgets.h"

#include <stddef.h>

typedef struct dial {
    const char *label, *unit;
    size_t offset;
    float least, most; /* The scale is logarithmic unless it starts at 0. */
    bool plain;        /* Its unit takes no prefix. */
} dial;

static inline float *field_of(void *fields, const dial *d) { return (float *)((char *)fields + d->offset); }

/* Takes a row of the column, and returns whether the user changed the field. `in_force` is what the field comes to, or
 * 0 if that is not known. */
bool run_dial(widgets *ui, rect *column, const dial *d, void *fields, float in_force);

#endif
