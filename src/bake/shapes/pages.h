/* Sorting a reel's frames onto pages. A page is one mesh, and its poses are the different frames that have its faces.
 */
#ifndef LMB_BAKE_SHAPES_PAGES_H
#define LMB_BAKE_SHAPES_PAGES_H

#include "bake/draft.h"

typedef struct lmb_page {
    const lmb_mesh **poses;
    uint32_t pose_count;
    uint32_t first_frame, frame_count; /* The frames that show it. */
} lmb_page;

typedef struct lmb_pages {
    lmb_page *pages;
    uint32_t count;
    /* For each frame that shows a page: which pose, and the next frame to show that page, or `LMB_NONE`. */
    uint32_t *pose_of, *next_frame;
} lmb_pages;

bool lmb_pages_find(lmb_arena *arena, const lmb_reel *reel, uint32_t frame_count, lmb_pages *pages, lmb_error *error);
/* For a fluid: replaces each page of one pose by a mesh of fewer vertices, which passes within the tolerance of all. */
bool lmb_pages_thin(lmb_draft *draft, const lmb_pages *pages, float tolerance, lmb_error *error);

#endif
