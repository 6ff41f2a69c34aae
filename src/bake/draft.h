/* The model that a bake is making, and the recordings that it is made from.
 *
 * Lengths are in the result's units, and "the world" is the space that its top nodes are in. After any failure the
 * whole draft is dropped, so nothing has to be undone. */
#ifndef LMB_BAKE_DRAFT_H
#define LMB_BAKE_DRAFT_H

#include <limber/bake.h>
#include <limber/support.h>

/* One simulated clip. The frames of all takes are numbered end to end. */
typedef struct lmb_take {
    uint32_t clip; /* In the result. */
    uint32_t first_frame, frame_count;
    /* One for each of its frames, at least two: rising from 0 to the duration, evenly if it is closed. */
    const float *times;
    bool closed; /* It is to loop. */
} lmb_take;

typedef struct lmb_draft_track {
    lmb_track track;
    uint32_t take;
    bool finished; /* Otherwise it has a key at every frame, and is still to be closed and reduced. */
} lmb_draft_track;

/* It starts as a copy of the source. Items of its lists may be edited; adding to a list may move it. */
typedef struct lmb_draft {
    const lmb_context *context;
    const lmb_bake_desc *desc; /* With its defaults filled in. */
    lmb_arena arena;           /* Lasts until the model is made. */
    lmb_model_node *nodes;
    lmb_model_mesh *meshes;
    lmb_model_skin *skins;
    lmb_draft_track *tracks;
    const lmb_mesh **held;
    const lmb_take *takes;
    uint32_t node_count, mesh_count, skin_count, track_count, held_count, take_count;
    uint32_t frame_count;                                 /* Of all takes. */
    uint32_t added_bones, added_targets, flipbook_frames; /* Whoever adds them counts them. */
    float flipbook_error;                                 /* The most that a page is from a vertex of its frames. */
} lmb_draft;

/* These append a shallow copy, so what it points at must be in the arena. `index` may be NULL. */
bool lmb_draft_add_node(lmb_draft *draft, const lmb_model_node *node, uint32_t *index, lmb_error *error);
bool lmb_draft_add_mesh(lmb_draft *draft, const lmb_model_mesh *mesh, uint32_t *index, lmb_error *error);
bool lmb_draft_add_skin(lmb_draft *draft, const lmb_model_skin *skin, uint32_t *index, lmb_error *error);
/* "<stem>_<suffix>" in the arena, followed by "_<number>" unless that is `LMB_NONE`. */
const char *lmb_draft_name(lmb_draft *draft, const char *stem, const char *suffix, uint32_t number, lmb_error *error);

/* A desc that would make a copy of the mesh, pointing into it. */
lmb_mesh_desc lmb_draft_describe_mesh(const lmb_draft *draft, const lmb_mesh *mesh);
/* Makes a mesh that the draft holds. */
const lmb_mesh *lmb_draft_create_mesh(lmb_draft *draft, const lmb_mesh_desc *desc, lmb_error *error);
/* That, in place of one of the node's primitives. A piece's node shares its model mesh with no other. */
bool lmb_draft_replace_mesh(lmb_draft *draft, uint32_t node, uint32_t primitive, const lmb_mesh_desc *desc,
                            lmb_error *error);

/* Adds a linear track of a node's position, rotation or scale to every take, in place of the source's. `values`, which
 * are copied, has one for each frame of the draft. The bake then closes the loops and drops the keys that it can. */
bool lmb_draft_add_keys(lmb_draft *draft, uint32_t node, lmb_channel channel, const float *values, lmb_error *error);
/* Adds a track to one take, to be kept as it is. Its times and values must be in the arena. */
bool lmb_draft_add_track(lmb_draft *draft, uint32_t take, const lmb_track *track, lmb_error *error);

/* Tells the caller, and fails if that cancels the bake. Only on the calling thread. */
bool lmb_draft_progress(const lmb_draft *draft, const char *activity, double fraction, lmb_error *error);

/* One node whose vertices move. Those of all its primitives lie end to end. */
typedef struct lmb_piece {
    uint32_t node;
    uint32_t first_vertex, vertex_count;
    /* Among the motion's joints: its skin's, in their order, or without a skin just the node itself. Pieces with the
     * same skin have the same range, and other ranges do not overlap. */
    uint32_t first_joint, joint_count;
} lmb_piece;

/* The moving vertices of one actor, over every frame. As it stands, the draft puts vertex v in frame f at
 *
 *     the sum over its influences of  weight × matrices[f][joint] × (morphed ? morphed[f][v] : rest[v])
 *
 * and a form adds what takes it from there to `positions[f][v]`, and changes nothing while it is at rest.
 *
 * A body that flies free is already carried by a node with keys for its rigid motion. For `LMB_BAKE_BONES` every piece
 * has a skin: one that had none, or that flies free, is bound wholly to the one joint of a new skin. */
typedef struct lmb_motion {
    const char *name; /* The actor's. */
    const lmb_piece *pieces;
    uint32_t piece_count, vertex_count, joint_count, frame_count;
    uint32_t influence_count;      /* For each vertex, padded with weights of 0. */
    const uint32_t *joints;        /* [vertex][influence], among the motion's joints. */
    const float *weights;          /* [vertex][influence] */
    const uint32_t *joint_nodes;   /* [joint] */
    const lmb_mat4 *inverse_binds; /* [joint] */
    const lmb_mat4 *matrices;      /* [frame][joint]: the node's world matrix × its inverse bind. */
    const lmb_vec3 *rest;          /* [vertex], as in the draft's meshes. */
    const lmb_vec3 *morphed;       /* [frame][vertex]: after the meshes' own targets. NULL if none has any. */
    const lmb_vec3 *positions;     /* [frame][vertex], in the world. */
    /* [frame][vertex], in the world; zero for a mesh without them. NULL except for `LMB_BAKE_MORPHS`. */
    const lmb_vec3 *normals;
    const lmb_vec3 *morphed_normals; /* As `morphed`. NULL if that or `normals` is. */
    float size, tolerance;           /* Distances in the world. */
    uint32_t bone_budget;            /* The most bones that may be added for it; at least 1. */
} lmb_motion;

/* One part whose faces change. The draft no longer draws it. */
typedef struct lmb_reel {
    const char *name;
    uint32_t material;
    /* For each frame of the draft: in the world, held by the draft, and NULL where there is nothing to draw. */
    const lmb_mesh *const *frames;
    bool remeshed; /* Its frames are a fluid's: triangles with normals, and at most colours besides. */
} lmb_reel;

#endif
