/* What the layers above need of a graph beyond <limber/scene.h>. */
#ifndef LMB_SCENE_GRAPH_H
#define LMB_SCENE_GRAPH_H

#include <limber/scene.h>

#include "base/archive.h"
#include "scene/look.h"

const lmb_context *lmb_graph_context(const lmb_graph *graph);
bool lmb_check_transform(const lmb_transform *transform, lmb_error *error);

/* As `lmb_quat_unit`, but a rotation that is unit to within rounding keeps its bits, so writing back what was read
 * changes nothing. */
static inline lmb_quat lmb_quat_keep_unit(lmb_quat q) {
    return fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 5e-7f ? q : lmb_quat_unit(q);
}

/* The part of a node that posing reads and writes. */
typedef struct lmb_local {
    uint32_t generation; /* Odd while the slot is in use, so the all-zero id is never live. */
    lmb_transform transform;
    uint32_t parent; /* A slot index or `LMB_NONE`. */
} lmb_local;

static inline bool lmb_is_live(const lmb_local *locals, uint32_t count, lmb_node_id id) {
    return id.index < count && locals[id.index].generation == id.generation && id.generation & 1;
}

/* Every slot, for loops that write many transforms. It is good until a node is added. */
typedef struct lmb_locals {
    lmb_local *slots;
    uint32_t count;
    bool has_fixed_scales; /* If false, `lmb_node_has_fixed_scale` is false of them all. */
} lmb_locals;

lmb_locals lmb_graph_locals(const lmb_graph *graph);

/* For writing in place, unchecked; NULL if the node is stale or has no weights of its own. Threads may write different
 * nodes at once. */
lmb_transform *lmb_node_edit_transform(lmb_graph *graph, lmb_node_id node);
float *lmb_node_edit_weights(lmb_graph *graph, lmb_node_id node, uint32_t *count);
/* True for the bones of a rigid skeleton, whose scale no clip may write. */
bool lmb_node_has_fixed_scale(const lmb_graph *graph, lmb_node_id node);

typedef enum lmb_node_kind {
    LMB_NODE_PLAIN,
    LMB_NODE_RESOURCE,
    LMB_NODE_SOFT_BODY,
    LMB_NODE_BONE,
    LMB_NODE_CAMERA,
    LMB_NODE_LIGHT,
    LMB_NODE_MESH,
    LMB_NODE_SKIN
} lmb_node_kind;

/* What a model says of a node, for `lmb_node_describe`. Copies keep it. */
typedef struct lmb_node_label {
    lmb_node_kind kind;
    uint32_t pod_number;    /* One more than its POD index; 0 without one. */
    uint32_t section_count; /* Its mesh's, in the file; 0 without them. */
} lmb_node_label;

void lmb_node_set_label(lmb_graph *graph, lmb_node_id node, lmb_node_label label);

/* A number for the layer above to know its own nodes by. It starts as 0, in a copy too. */
uint32_t lmb_node_owner(const lmb_graph *graph, lmb_node_id node);
/* `number` tells that owner's nodes apart. A stale node is ignored. */
void lmb_node_set_owner(lmb_graph *graph, lmb_node_id node, uint32_t owner, uint32_t number);

/* `lmb_graph_update` for one subtree, taking its parent's world matrix as it is. */
void lmb_graph_update_subtree(lmb_graph *graph, lmb_node_id root);
/* `lmb_node_joint_matrices`, relative to `origin`. */
void lmb_skin_matrices(const lmb_graph *graph, const lmb_skin *skin, lmb_vec3 origin, lmb_mat4 *matrices);

/* Gives a node without a name one from scene/names.h, without a copy. */
void lmb_node_share_name(lmb_graph *graph, lmb_node_id node, const char *name);
/* Gives a node without a mesh a look that is `shared`. */
bool lmb_node_share_look(lmb_graph *graph, lmb_node_id node, lmb_look *look, lmb_error *error);
/* As `lmb_node_set_skin`, unchecked, for inverse binds from scene/binds.h, which are not copied. */
bool lmb_node_share_binds(lmb_graph *graph, lmb_node_id node, const lmb_skin *skin, lmb_error *error);
/* Gives `node` the skin that was set on `owner`, without a copy. */
bool lmb_node_share_skin(lmb_graph *graph, lmb_node_id node, lmb_node_id owner, lmb_error *error);

typedef struct lmb_node_content lmb_node_content;

/* Points `*watcher` at a mesh node's material, and keeps it so until the release, even if the node is removed. A node
 * takes one hold at a time. */
lmb_node_content *lmb_node_hold_content(lmb_graph *graph, lmb_node_id node, const lmb_material **watcher);
void lmb_node_content_release(lmb_graph *graph, lmb_node_content *content);
/* Stops sharing its material, which then never moves again: the watcher may be copied or overwritten. */
bool lmb_node_content_own_material(lmb_graph *graph, lmb_node_content *content, lmb_error *error);

/* The node that had this owner and number when a snapshot was saved; none if there is none. */
typedef lmb_node_id lmb_node_finder(const void *data, uint32_t owner, uint32_t number);

/* Parents, transforms, weights and visibility. A node with no owner is known by its id or else its name, and one that
 * the snapshot lacks is left alone. */
void lmb_graph_archive(lmb_graph *graph, lmb_node_finder *find, const void *data, lmb_archive *archive);

#endif
