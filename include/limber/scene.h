/* Images, materials, and the editable graph of nodes that places meshes and bones. */
#ifndef LIMBER_SCENE_H
#define LIMBER_SCENE_H

#include <limber/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Reference-counted and read-only. */
typedef struct lmb_image lmb_image;

typedef struct lmb_image_desc {
    const lmb_context *context;
    const char *name;
    uint32_t width, height;
    const uint8_t *pixels; /**< RGBA, top row first, alpha not premultiplied. NULL if it was not decoded. */
    const void *encoded;   /**< The file it came from, kept so that it can be written back. May be NULL. */
    size_t encoded_size;
    const char *mime_type; /**< Of `encoded`. */
} lmb_image_desc;

/** Copies the pixels and the encoded file. */
LMB_API lmb_image *lmb_image_create(const lmb_image_desc *desc, lmb_error *error);
LMB_API lmb_image *lmb_image_ref(const lmb_image *image);
LMB_API void lmb_image_unref(const lmb_image *image);
/** The image's own copy of its desc. Its strings are never NULL. */
LMB_API const lmb_image_desc *lmb_image_data(const lmb_image *image);

typedef enum lmb_wrap { LMB_WRAP_REPEAT, LMB_WRAP_CLAMP, LMB_WRAP_MIRROR } lmb_wrap;

typedef struct lmb_texture {
    const lmb_image *image; /**< NULL for none. */
    uint32_t uv_set;
    lmb_wrap wrap_u, wrap_v;
    bool nearest; /**< Magnify without smoothing. */
    /** Applied to the UVs in this order, as in KHR_texture_transform. A scale of 0, 0 means 1, 1. */
    float uv_scale[2], uv_rotation, uv_offset[2];
} lmb_texture;

typedef enum lmb_texture_role {
    LMB_TEXTURE_COLOR,              /**< sRGB, with alpha. */
    LMB_TEXTURE_NORMAL,             /**< Tangent space, green up. */
    LMB_TEXTURE_METALLIC_ROUGHNESS, /**< Roughness in green, metal in blue. */
    LMB_TEXTURE_OCCLUSION,          /**< In red. */
    LMB_TEXTURE_EMISSIVE,           /**< sRGB. */
    LMB_TEXTURE_ROLE_COUNT
} lmb_texture_role;

typedef enum lmb_alpha_mode { LMB_ALPHA_OPAQUE, LMB_ALPHA_MASK, LMB_ALPHA_BLEND } lmb_alpha_mode;

/** glTF's metal-roughness material. Every value means itself, so start from `lmb_material_default`. */
typedef struct lmb_material {
    lmb_vec4 color; /**< Linear RGBA. */
    lmb_vec3 emissive;
    float metallic, roughness, normal_scale, occlusion_strength, alpha_cutoff;
    lmb_alpha_mode alpha_mode;
    bool double_sided, unlit;
    bool wireframe; /**< Draw only the faces' edges. */
    lmb_texture textures[LMB_TEXTURE_ROLE_COUNT];
} lmb_material;

/** Opaque, light grey, not metal, half rough, untextured. */
LMB_API lmb_material lmb_material_default(void);

/** Owns a forest of nodes. Use each graph from one thread at a time. */
typedef struct lmb_graph lmb_graph;

/** Names a node in the graph that made it. All zeros is "no node"; a removed node's id goes stale. Given either, a
 *  getter returns zero, NULL, "" or the identity, and a setter fails. */
typedef struct lmb_node_id {
    uint32_t index, generation;
} lmb_node_id;

typedef struct lmb_node_desc {
    const char *name;
    lmb_node_id parent; /**< None makes a root. */
    lmb_vec3 position;
    lmb_quat rotation;
    lmb_vec3 scale;               /**< All zeros means 1. */
    const lmb_mesh *mesh;         /**< Makes it a mesh node. The mesh is shared, not copied. */
    const lmb_material *material; /**< Copied. NULL means the default. */
    /** Its position and scale come through its parents, but its own rotation is its rotation in the world. */
    bool gyroscope;
} lmb_node_desc;

LMB_API lmb_graph *lmb_graph_create(const lmb_context *context, lmb_error *error);
/** With all its nodes. */
LMB_API void lmb_graph_destroy(lmb_graph *graph);
/** Adds a node as its parent's last child. */
LMB_API bool lmb_graph_add(lmb_graph *graph, const lmb_node_desc *desc, lmb_node_id *id, lmb_error *error);
/** Copies the node and all beneath it to be the parent's last child, sharing meshes and images. A copied skin follows
 *  the copies of those bones that were copied, and the originals of the rest. `copy` may be NULL. */
LMB_API bool lmb_graph_copy(lmb_graph *graph, lmb_node_id node, lmb_node_id parent, lmb_node_id *copy,
                            lmb_error *error);
/** Removes the node and all beneath it. */
LMB_API void lmb_graph_remove(lmb_graph *graph, lmb_node_id node);
/** Brings every node's world matrix up to date. Call it after edits and clips, before reading those. */
LMB_API void lmb_graph_update(lmb_graph *graph);

LMB_API bool lmb_node_exists(const lmb_graph *graph, lmb_node_id node);
LMB_API const char *lmb_node_name(const lmb_graph *graph, lmb_node_id node);
LMB_API lmb_node_id lmb_node_parent(const lmb_graph *graph, lmb_node_id node);
/** For "no node", the first root. */
LMB_API lmb_node_id lmb_node_first_child(const lmb_graph *graph, lmb_node_id node);
LMB_API lmb_node_id lmb_node_next_sibling(const lmb_graph *graph, lmb_node_id node);
/** The node after `node` in a parents-first walk of `root`'s subtree, or for "no node" of the whole graph. The walk
 *  starts from "no node" and ends with it. */
LMB_API lmb_node_id lmb_node_walk(const lmb_graph *graph, lmb_node_id root, lmb_node_id node);
/** The first node of that name in the subtree, parents first, or "no node". A `root` of none searches the graph. */
LMB_API lmb_node_id lmb_node_find(const lmb_graph *graph, lmb_node_id root, const char *name);
/** Makes it the parent's last child, keeping its local transform. Fails if the parent is the node or beneath it. */
LMB_API bool lmb_node_set_parent(lmb_graph *graph, lmb_node_id node, lmb_node_id parent, lmb_error *error);
/** The same, but changes the local transform to keep the one in the world, as three.js's `attach` does. It goes by the
 *  local transforms as they are now, and takes every gyroscope for a plain node. Shear is lost. It also fails if the
 *  parent is scaled to nothing. */
LMB_API bool lmb_node_attach(lmb_graph *graph, lmb_node_id node, lmb_node_id parent, lmb_error *error);

/** Relative to the parent. A rotation is stored with unit length. */
LMB_API lmb_transform lmb_node_transform(const lmb_graph *graph, lmb_node_id node);
/** It shows in world matrices at the next `lmb_graph_update`. Fails for a number that is not finite. A scale of zeros
 *  means zero here, so start from `lmb_transform_identity`. */
LMB_API bool lmb_node_set_transform(lmb_graph *graph, lmb_node_id node, const lmb_transform *transform,
                                    lmb_error *error);
/** As of the last `lmb_graph_update`, or of when the node was added. */
LMB_API lmb_mat4 lmb_node_world(const lmb_graph *graph, lmb_node_id node);

/** False if it or a node above it is hidden. */
LMB_API bool lmb_node_is_visible(const lmb_graph *graph, lmb_node_id node);
/** Its own flag, whatever is above it. */
LMB_API bool lmb_node_is_hidden(const lmb_graph *graph, lmb_node_id node);
/** Hides or shows it with all beneath it, at once. */
LMB_API bool lmb_node_set_hidden(lmb_graph *graph, lmb_node_id node, bool hidden, lmb_error *error);

/** NULL unless it is a mesh node. The node keeps its reference. */
LMB_API lmb_mesh *lmb_node_mesh(const lmb_graph *graph, lmb_node_id node);

/* As the `lmb_mesh` functions, for the node's mesh and in that mesh's space. A write shows in every node that shares
 * it. A node without a mesh counts 0, and the rest fail. */
LMB_API uint32_t lmb_node_vertex_count(const lmb_graph *graph, lmb_node_id node);
LMB_API uint32_t lmb_node_index_count(const lmb_graph *graph, lmb_node_id node);
LMB_API uint32_t lmb_node_face_count(const lmb_graph *graph, lmb_node_id node);
LMB_API bool lmb_node_face(const lmb_graph *graph, lmb_node_id node, uint32_t index, lmb_face *face, lmb_error *error);
LMB_API bool lmb_node_read(const lmb_graph *graph, lmb_node_id node, lmb_attribute attribute, uint32_t first,
                           uint32_t count, float *values, lmb_error *error);
LMB_API bool lmb_node_write(lmb_graph *graph, lmb_node_id node, lmb_attribute attribute, uint32_t first, uint32_t count,
                            const float *values, lmb_error *error);

/* As the `lmb_mesh` functions, for every mesh in the subtree or, for "no node", in the graph. */
LMB_API bool lmb_node_set_retained(lmb_graph *graph, lmb_node_id root, lmb_contents contents, lmb_error *error);
LMB_API bool lmb_node_set_unbuffered(lmb_graph *graph, lmb_node_id root, lmb_contents contents, lmb_error *error);

/** NULL unless it is a mesh node. Valid until the node's material is set or the node is removed. */
LMB_API const lmb_material *lmb_node_material(const lmb_graph *graph, lmb_node_id node);
/** Copies it; NULL means the default. Fails unless it is a mesh node. */
LMB_API bool lmb_node_set_material(lmb_graph *graph, lmb_node_id node, const lmb_material *material, lmb_error *error);

/** The weights that morph the node's mesh: its own, or its parent's if it has none, which is how the primitives of one
 *  glTF mesh move together. NULL, with `*count` 0, if neither has any. */
LMB_API const float *lmb_node_weights(const lmb_graph *graph, lmb_node_id node, uint32_t *count);
/** Copies them; a count of 0 leaves it with none of its own. Allocates only when the count changes. */
LMB_API bool lmb_node_set_weights(lmb_graph *graph, lmb_node_id node, const float *weights, uint32_t count,
                                  lmb_error *error);

/** The bones that a mesh's bone indices refer to. */
typedef struct lmb_skin {
    const lmb_node_id *joints;
    const lmb_mat4 *inverse_binds; /**< From the mesh's space to each joint's, in the bind pose. NULL: identities. */
    uint32_t joint_count;
} lmb_skin;

/** The node's skin, or its parent's if that is a node without a mesh; all zeros if there is none. As in glTF, a skinned
 *  mesh goes where its joints go and ignores its own node's transform. */
LMB_API lmb_skin lmb_node_skin(const lmb_graph *graph, lmb_node_id node);
/** Copies the skin; NULL removes it. One with no joints keeps the node from taking its parent's. */
LMB_API bool lmb_node_set_skin(lmb_graph *graph, lmb_node_id node, const lmb_skin *skin, lmb_error *error);
/** Writes world × inverse bind for each joint of the node's skin, as `lmb_skin_job` takes them. `matrices` needs room
 *  for the `joint_count` of `lmb_node_skin`. */
LMB_API void lmb_node_joint_matrices(const lmb_graph *graph, lmb_node_id node, lmb_mat4 *matrices);

/** For every skin in the subtree, sets the scale of its joints, and of any nodes between them, to 1, and makes clips
 *  leave that scale alone. `root` itself is not changed. Fails if there is no skin. */
LMB_API bool lmb_node_ensure_rigid_skeleton(lmb_graph *graph, lmb_node_id root, lmb_error *error);
/** Whether, as of the last update, the joints of the node's skin differ only by turns and moves. A scale above the
 *  whole skeleton, or one that the mesh was bound under, keeps it so, even or not. False without a skin. */
LMB_API bool lmb_node_skin_is_rigid(const lmb_graph *graph, lmb_node_id node);

/** Writes the subtree, or for "no node" the whole graph, as one indented line per node: its kind, name and id, a skin's
 *  sections at `bone_budget` (0 means those of its file, or else one), and its index in a POD file.
 *  Returns the size that holds it all, with its terminator, or 0 on failure. If `size` is less, `text` gets the whole
 *  lines that fit; it may be NULL for size 0. */
LMB_API size_t lmb_node_describe(const lmb_graph *graph, lmb_node_id root, uint32_t bone_budget, char *text,
                                 size_t size, lmb_error *error);

#ifdef __cplusplus
}
#endif
#endif
