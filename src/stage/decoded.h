/* The copies of a mesh that deforming it on the CPU takes. */
#ifndef LMB_STAGE_DECODED_H
#define LMB_STAGE_DECODED_H

#include "mesh/mesh.h"
#include "stage/arrays.h"

typedef struct lmb_decoded_mesh {
    lmb_vertex_arrays rest; /* With unit normals and tangents. They never move, so parts may point at them. */
    lmb_morpher *morpher;
    lmb_skinner *skinner;
    uint32_t main_joint; /* As `lmb_mesh_main_joint`, if there is a skinner. */
} lmb_decoded_mesh;

/* Reads those of `contents` that the mesh has: the rest arrays, and a morpher if they include the morph targets. The
 * skinner goes, since it is stale. Called again, it must be with the same contents. */
bool lmb_decoded_read(const lmb_context *context, const lmb_mesh *mesh, lmb_contents contents,
                      lmb_decoded_mesh *decoded, lmb_error *error);
bool lmb_decoded_make_skinner(const lmb_context *context, const lmb_mesh *mesh, lmb_decoded_mesh *decoded,
                              lmb_error *error);
void lmb_decoded_free(const lmb_context *context, lmb_decoded_mesh *decoded);

/* Morphs, skins and makes waves as `pose` says, which must do one of them. If `dented` has positions, it takes the
 * place of the rest shape. It allocates nothing. */
bool lmb_decoded_deform(const lmb_context *context, const lmb_decoded_mesh *decoded, const lmb_vertex_arrays *dented,
                        const lmb_vertices *pose, const lmb_vertex_arrays *out, lmb_error *error);

static inline bool lmb_pose_morphs(const lmb_vertices *pose) {
    for (uint32_t t = 0; t < pose->weight_count; t++)
        if (pose->weights[t] != 0) return true;
    return false;
}

static inline bool lmb_pose_bends(const lmb_vertices *pose) { return pose->joint_count || lmb_pose_morphs(pose); }

#endif
