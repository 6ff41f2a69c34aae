/* A mesh made ready to deform. A stage keeps one per mesh, however many actors draw it. */
#ifndef LMB_STAGE_PREPARED_H
#define LMB_STAGE_PREPARED_H

#include "stage/arrays.h"
#include "stage/cache.h"

typedef struct lmb_prepared_mesh {
    const lmb_context *context;
    const lmb_mesh *mesh; /* Kept alive by the users' models. */
    uint64_t revision;
    uint32_t vertex_count, target_count;
    bool has_bones;
    lmb_vertex_arrays rest; /* With unit normals and tangents. They never move, so parts may point at them. */
    lmb_bounds bounds;
    lmb_morpher *morpher; /* NULL without morph targets. */
    lmb_skinner *skinner; /* NULL until it is used with a skin. */
    uint32_t main_joint;  /* The joint that decides whether the skinned mesh is mirrored. */
} lmb_prepared_mesh;

/* It needs a refresh before use. */
lmb_prepared_mesh *lmb_prepared_take(lmb_cache *cache, const lmb_mesh *mesh, lmb_error *error);
void lmb_prepared_drop(lmb_cache *cache, lmb_prepared_mesh *prepared);
/* Catches up with edits to the mesh. Allocates only after one, or when first `skinned`. */
bool lmb_prepared_refresh(lmb_prepared_mesh *prepared, bool skinned, lmb_error *error);

#endif
