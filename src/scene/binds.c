#include "scene/binds.h"

#include <limber/support.h>

#include "base/atomic.h"

#include <string.h>

/* It has the place of one matrix, in front of them. */
typedef struct header {
    const lmb_context *context;
    lmb_atomic references;
} header;

static header *header_of(const lmb_mat4 *binds) { return (header *)(binds - 1); }

const lmb_mat4 *lmb_binds_create(const lmb_context *context, const lmb_mat4 *matrices, uint32_t count,
                                 lmb_error *error) {
    lmb_mat4 *block = lmb_allocate(context, (size_t)count + 1, sizeof *block, error);
    if (!block) return NULL;
    header_of(block + 1)->context = context;
    return memcpy(block + 1, matrices, count * sizeof *block);
}

const lmb_mat4 *lmb_binds_ref(const lmb_mat4 *binds) {
    if (binds) lmb_count_reference(&header_of(binds)->references);
    return binds;
}

void lmb_binds_unref(const lmb_mat4 *binds) {
    if (binds && lmb_drop_reference(&header_of(binds)->references))
        lmb_free(header_of(binds)->context, header_of(binds));
}
