/* A POD file as a tree of tagged blocks. The first fault stays in the loader's error, and a getter that meets one
 * returns its default, so a reader checks once after a run of them. */
#ifndef LIMBER_IO_POD_BLOCKS_H
#define LIMBER_IO_POD_BLOCKS_H

#include "io/loader.h"

typedef struct lmb_pod_block {
    uint32_t tag, size;
    const uint8_t *data;
    struct lmb_pod_block *parent, *first_child, *next;
} lmb_pod_block;

typedef struct lmb_pod_file {
    lmb_loader *loader;
    bool fixed_point; /* Reals are 16.16. */
} lmb_pod_file;

/* Checks the version and the nesting, and returns the scene's block. */
const lmb_pod_block *lmb_pod_parse(lmb_loader *loader, lmb_bytes bytes);

/* Sets a format error, unless there is an error already. Returns false. */
bool lmb_pod_fail(const lmb_pod_file *file, const char *format, ...) LMB_PRINTF(2);
/* Puts `node 3` before the error, if there is one. Returns whether there is none. */
bool lmb_pod_within(const lmb_pod_file *file, const char *kind, uint32_t index);

/* The first with that tag among `block` and its later siblings, or NULL. */
const lmb_pod_block *lmb_pod_seek(const lmb_pod_block *block, uint32_t tag);
static inline const lmb_pod_block *lmb_pod_child(const lmb_pod_block *parent, uint32_t tag) {
    return lmb_pod_seek(parent->first_child, tag);
}
/* As `lmb_pod_child`, but a block without a payload counts as none. */
const lmb_pod_block *lmb_pod_leaf(const lmb_pod_block *parent, uint32_t tag);
/* The child, which must hold `count` 32-bit words. Otherwise fails, calling it `what`, and returns NULL. */
const lmb_pod_block *lmb_pod_words(const lmb_pod_file *file, const lmb_pod_block *parent, uint32_t tag, uint64_t count,
                                   const char *what);

static inline uint32_t lmb_pod_word_at(const uint8_t *bytes, size_t index) { return lmb_little_u32(bytes + 4 * index); }
/* Reals `first` onwards, which the caller knows to be there. Fails on one that is not finite. */
void lmb_pod_reals_at(const lmb_pod_file *file, const lmb_pod_block *block, size_t first, size_t count, float *out);

/* These read a child of `parent`. Without it they give `absent`, leave `out` alone, or give none. */
uint32_t lmb_pod_number(const lmb_pod_file *file, const lmb_pod_block *parent, uint32_t tag, uint32_t absent);
float lmb_pod_real(const lmb_pod_file *file, const lmb_pod_block *parent, uint32_t tag, float absent);
void lmb_pod_reals(const lmb_pod_file *file, const lmb_pod_block *parent, uint32_t tag, uint32_t count, float *out);
const char *lmb_pod_text(const lmb_pod_file *file, const lmb_pod_block *parent, uint32_t tag);
/* An index below `count`, or `LMB_NONE`. */
uint32_t lmb_pod_index(const lmb_pod_file *file, const lmb_pod_block *parent, uint32_t tag, uint32_t count,
                       const char *what);

#endif
