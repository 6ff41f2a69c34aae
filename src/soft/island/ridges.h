/* Finding the ridges of two hulls that pass each other. */
#ifndef LMB_SOFT_ISLAND_RIDGES_H
#define LMB_SOFT_ISLAND_RIDGES_H

#include "soft/island/kernels.h"

typedef struct lmb_ridge_search {
    const lmb_hull_kernels *kernels;
    lmb_approach two;
    float furthest; /* That one may pass over or under another. */
    /* Called for each sharp ridge of ours and each of theirs that it passes, in the same order on every machine. */
    void (*found)(const void *data, uint32_t ours, uint32_t theirs);
    const void *data;
} lmb_ridge_search;

void lmb_search_ridges(const lmb_ridge_search *search);

#endif
