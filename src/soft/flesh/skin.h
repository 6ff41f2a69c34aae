/* A caller's skinned parts, decoded and checked, on their way to becoming flesh or worn cloth. */
#ifndef LMB_SOFT_FLESH_SKIN_H
#define LMB_SOFT_FLESH_SKIN_H

#include <limber/skinned.h>

#include "mesh/influences.h"
#include "soft/surface.h"

/* Parts joined end to end. */
typedef struct lmb_joined_parts {
    lmb_soft_surface surface; /* In the rest pose, in the body's space. Its `desc` has the kind and cell size. */
    lmb_vec3 *bind_positions;
    lmb_influence_table influences; /* By their joints' places in the palette. */
    uint32_t *first_vertex;         /* Per part, and one more. */
    float *softness;                /* Per vertex: its own × its joints'. 1 where neither is given. */
    bool *is_prop;                  /* Per vertex: its part has no influences. */
    bool painted;                   /* Some part gave its vertices' softness. */
} lmb_joined_parts;

/* All of it is in the scratch arena. */
typedef struct lmb_soft_skin {
    const lmb_soft_skin_desc *desc;
    lmb_joined_parts parts, wearer; /* The wearer may have no vertices. */
    uint32_t *bones;                /* Per joint: the first that follows the same bone. */
} lmb_soft_skin;

bool lmb_soft_skin_read(lmb_soft_skin *skin, const lmb_soft_skin_desc *desc, lmb_arena *scratch, lmb_error *error);

#endif
