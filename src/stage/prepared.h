/* A mesh made ready to deform. A stage keeps one per mesh, however many actors draw it. */
#ifndef LMB_STAGE_PREPARED_H
#define LMB_STAGE_PREPARED_H

#include "mesh/envelope.h"
#include "stage/cache.h"
#include "stage/decoded.h"

typedef struct lmb_prepared_mesh {
    const lmb_context *context;
    const lmb_mesh *mesh; /* Kept alive by the users' models. */
    /* For parts whose vertices the stage holds. It lasts while it has holders, even if the mesh is released. */
    lmb_decoded_mesh decoded;
    uint64_t revision;
    size_t holders;
    lmb_envelope *envelope; /* For parts that are left to a shader; NULL until one can deform. */
} lmb_prepared_mesh;

lmb_prepared_mesh *lmb_prepared_take(lmb_cache *cache, const lmb_mesh *mesh, lmb_error *error);
void lmb_prepared_drop(lmb_cache *cache, lmb_prepared_mesh *prepared);
/* Takes away one of the holders. */
void lmb_prepared_let_go(lmb_prepared_mesh *prepared);

/* Each catches up with edits to the mesh. It allocates only after one, at first, or when first `skinned`. */
bool lmb_prepared_refresh_decoded(lmb_prepared_mesh *prepared, bool skinned, lmb_error *error);
bool lmb_prepared_refresh_envelope(lmb_prepared_mesh *prepared, bool skinned, lmb_error *error);

#endif
