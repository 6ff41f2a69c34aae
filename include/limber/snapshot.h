/* Snapshots: all that changes as a stage runs, as bytes in your memory, for rollback and saved games.
 *
 * A snapshot holds no meshes, clips or rest shapes, so it is restored into the thing that it was saved from, or into
 * one built the same way: in any process, on any machine, with any threads. docs/snapshots.md says how to roll back
 * past things that were added or removed. The same calls give the same bytes everywhere, so two machines can compare
 * snapshots, or a hash of them, to check that they agree. */
#ifndef LIMBER_SNAPSHOT_H
#define LIMBER_SNAPSHOT_H

#include <limber/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lmb_stage lmb_stage;
typedef struct lmb_world lmb_world;
typedef struct lmb_springs lmb_springs;

/** Writes a snapshot to `bytes`, which need no alignment, and its length to `*size` unless that is NULL. Allocates
 *  nothing. If `capacity` is too small it fails with `LMB_ERROR_LIMIT`, and `*size` is what it needs. With NULL and 0
 *  it only measures. */
LMB_API bool lmb_stage_save(const lmb_stage *stage, void *bytes, size_t capacity, size_t *size, lmb_error *error);
/** Puts the stage back as it was, vertices and ids included; the same calls then give the same bits again. `size` may
 *  be more than the snapshot's length. Bytes that are damaged, cut short, from a later release or from another stage
 *  are an error that changes nothing. May allocate. Pointers that the stage lent must be asked for again. */
LMB_API bool lmb_stage_restore(lmb_stage *stage, const void *bytes, size_t size, lmb_error *error);

/* The same, for hosts with no stage. A mixer is saved only as part of a stage, and flip-book players and walkers are
 * not saved. */

LMB_API bool lmb_world_save(const lmb_world *world, void *bytes, size_t capacity, size_t *size, lmb_error *error);
LMB_API bool lmb_world_restore(lmb_world *world, const void *bytes, size_t size, lmb_error *error);
LMB_API bool lmb_springs_save(const lmb_springs *springs, void *bytes, size_t capacity, size_t *size, lmb_error *error);
LMB_API bool lmb_springs_restore(lmb_springs *springs, const void *bytes, size_t size, lmb_error *error);

#ifdef __cplusplus
}
#endif
#endif
