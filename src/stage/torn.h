/* Parts whose cloth has torn. The rest of the stage goes on with a part's own mesh and count; the host is shown a mesh
 * with the copies on the lips added after those vertices. */
#ifndef LMB_STAGE_TORN_H
#define LMB_STAGE_TORN_H

#include "stage/stage.h"

typedef struct lmb_torn_part {
    lmb_vertices vertices;
    lmb_vertex_arrays out;
    uint32_t *copies;  /* Their numbers in the body. */
    uint32_t *sources; /* Their originals, in the part. */
    uint32_t copy_count;
} lmb_torn_part;

typedef struct lmb_torn {
    lmb_arena arena;
    uint64_t revision;     /* Of the body's tears. */
    lmb_vertex_arrays all; /* Room for the body's vertices, unless it follows a skeleton. */
    lmb_torn_part *parts;  /* One with no copies has no mesh. */
} lmb_torn;

static inline const lmb_vertices *lmb_part_shown(const lmb_part *part) {
    return part->torn ? &part->torn->vertices : &part->vertices;
}

/* On the calling thread, before the actor's bodies are read. */
void lmb_actor_follow_tears(const lmb_stage *stage, const lmb_actor *actor);
/* Memory ran out, and the body has vertices that there is no room to read. */
bool lmb_binding_lags_tears(const lmb_stage *stage, const lmb_soft_binding *binding);
void lmb_binding_free_torn(lmb_soft_binding *binding);

/* Shares `torn->all` out among the parts. */
void lmb_binding_deal_torn(const lmb_soft_binding *binding);
/* Fills a torn part's vertices from its slice, each copy as its original, and returns them. */
lmb_vertex_arrays lmb_part_spread_torn(const lmb_part *part);
/* Once `part->vertices` is up to date. */
void lmb_part_show_torn(const lmb_part *part);

#endif
