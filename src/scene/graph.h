/* What the layers above need of a graph beyond <limber/scene.h>. */
#ifndef LMB_SCENE_GRAPH_H
#define LMB_SCENE_GRAPH_H

#include <limber/scene.h>

#include "base/archive.h"

const lmb_context *lmb_graph_context(const lmb_graph *graph);
bool lmb_check_transform(const lmb_transform *transform, lmb_error *error);

/* As `lmb_quat_unit`, but a rotation that is unit to within rounding keeps its bits, so writing back what was read
 * changes nothing. */
static inline lmb_quat lmb_quat_keep_unit(lmb_quat q) {
    return fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 5e-7f ? q : lmb_quat_unit(q);
}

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

/* Gives `node` the skin that was set on `owner`, without a copy. */
bool lmb_node_share_skin(lmb_graph *graph, lmb_node_id node, lmb_node_id owner, lmb_error *error);

/* While a mesh node's content is held, the pointer from `lmb_node_material` stays good even if the node is removed. */
typedef struct lmb_node_content lmb_node_content;

lmb_node_content *lmb_node_hold_content(lmb_graph *graph, lmb_node_id node);
void lmb_node_content_release(lmb_graph *graph, lmb_node_content *content);

/* The node that had this owner and number when a snapshot was saved; none if there is none. */
typedef lmb_node_id lmb_node_finder(const void *data, uint32_t owner, uint32_t number);

/* Parents, transforms, weights and visibility. A node with no owner is known by its id or else its name, and one that
 * the snapshot lacks is left alone. */
void lmb_graph_archive(lmb_graph *graph, lmb_node_finder *find, const void *data, lmb_archive *archive);

#endif
