/* Clips, and models: the nodes, meshes, materials, skins and clips of one file. */
#ifndef LIMBER_ANIM_H
#define LIMBER_ANIM_H

#include <limber/scene.h>
#include <limber/spring_rig.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum lmb_channel {
    LMB_CHANNEL_POSITION, /**< 3 floats a value. */
    LMB_CHANNEL_ROTATION, /**< 4. */
    LMB_CHANNEL_SCALE,    /**< 3. */
    LMB_CHANNEL_WEIGHTS   /**< `weight_count`. */
} lmb_channel;

typedef enum lmb_interpolation {
    LMB_LINEAR, /**< Rotations turn the shorter way at a constant rate. */
    LMB_STEP,
    LMB_CUBIC /**< Each key has three values, as in glTF: in-tangent, value, out-tangent. */
} lmb_interpolation;

typedef struct lmb_track {
    uint32_t node; /**< Index among the model's nodes, or in whatever array the clip is applied to. */
    lmb_channel channel;
    lmb_interpolation interpolation;
    uint32_t key_count;
    const float *times; /**< Seconds, never decreasing. The first and last values hold outside them. */
    const float *values;
    uint32_t first_weight, weight_count; /**< For `LMB_CHANNEL_WEIGHTS`: the morph targets it drives. */
} lmb_track;

/** Reference-counted and read-only; whoever plays it keeps the time. */
typedef struct lmb_clip lmb_clip;

typedef struct lmb_clip_desc {
    const lmb_context *context;
    const char *name;
    const lmb_track *tracks;
    uint32_t track_count;
    double duration; /**< Seconds. 0 means up to the last key. */
} lmb_clip_desc;

/** Copies the tracks. Those that point at the same times or values share one copy. */
LMB_API lmb_clip *lmb_clip_create(const lmb_clip_desc *desc, lmb_error *error);
LMB_API lmb_clip *lmb_clip_ref(const lmb_clip *clip);
LMB_API void lmb_clip_unref(const lmb_clip *clip);
/** The clip's own copy of its desc, with the duration filled in. */
LMB_API const lmb_clip_desc *lmb_clip_data(const lmb_clip *clip);

/** Writes the track's value at that time, in as many floats as its channel has. A rotation has unit length. The track
 *  is not checked, as a clip's are. */
LMB_API void lmb_track_sample(const lmb_track *track, double time, float *value);
/** Overwrites the channels that the clip animates in `transforms[track.node]`, so fill them with the rest pose first.
 *  It skips weights, and tracks past `count`. The time is not wrapped: to loop or blend, use an `lmb_mixer`. */
LMB_API void lmb_clip_sample(const lmb_clip *clip, double time, lmb_transform *transforms, uint32_t count);
/** The same for the graph's `nodes[track.node]`, and for as many weights as each node has of its own. Stale nodes are
 *  skipped, as are the scales of a rigid skeleton. */
LMB_API void lmb_clip_apply(const lmb_clip *clip, double time, lmb_graph *graph, const lmb_node_id *nodes,
                            uint32_t count);

/* A model's lists keep the order of its source file, so its indices are the file's. In these structs every value
 * means itself, and an index that names nothing is `LMB_NONE`. */

typedef struct lmb_model_primitive {
    const lmb_mesh *mesh;
    uint32_t material;
} lmb_model_primitive;

/** What a node draws: glTF's mesh. */
typedef struct lmb_model_mesh {
    const char *name;
    const lmb_model_primitive *primitives;
    uint32_t primitive_count;
} lmb_model_mesh;

typedef struct lmb_model_material {
    const char *name;
    lmb_material material;
} lmb_model_material;

typedef struct lmb_model_skin {
    const char *name;
    const uint32_t *joints;        /**< Node indices. */
    const lmb_mat4 *inverse_binds; /**< NULL: identities. */
    uint32_t joint_count;
} lmb_model_skin;

/** What a node is for. Of those that apply, it has the last. */
typedef enum lmb_model_kind {
    LMB_MODEL_GROUP,
    LMB_MODEL_SOFT_BODY, /**< The root that a POD's skins and bones are gathered under. */
    LMB_MODEL_BONE,      /**< A skin's joint or, in a POD, an ancestor of one. */
    LMB_MODEL_CAMERA,
    LMB_MODEL_LIGHT,
    LMB_MODEL_MESH,
    LMB_MODEL_SKIN /**< A mesh with a skin. */
} lmb_model_kind;

typedef struct lmb_model_node {
    const char *name;
    uint32_t parent; /**< It may come later in the list. */
    lmb_transform transform;
    uint32_t mesh, skin;
    const float *weights; /**< Morph weights at rest. Those not given are 0. */
    uint32_t weight_count;
    bool hidden;            /**< With all beneath it: a glTF node outside the default scene, say. */
    lmb_model_kind kind;    /**< May be left as a group: the model works out what its lists show. */
    uint32_t section_count; /**< The bone batches that its mesh had in the file. 0 in formats without them. */
} lmb_model_node;

/** A node with no name, parent, mesh or skin, and the identity transform. */
LMB_API lmb_model_node lmb_model_node_default(void);

/** Looks at its target node or, without one, along its own node's -y with -z up. */
typedef struct lmb_model_camera {
    uint32_t node, target;
    float field_of_view; /**< Radians, at the first frame. */
    float near_plane, far_plane;
} lmb_model_camera;

typedef enum lmb_light_kind { LMB_LIGHT_POINT, LMB_LIGHT_DIRECTIONAL, LMB_LIGHT_SPOT } lmb_light_kind;

/** Shines at its target node or, without one, along its own node's -y. */
typedef struct lmb_model_light {
    uint32_t node, target;
    lmb_light_kind kind;
    lmb_vec3 color;
    float attenuation[3];                  /**< Constant, linear and quadratic. */
    float falloff_angle, falloff_exponent; /**< Of a spot. The angle is in radians. */
} lmb_model_light;

/** Reference-counted, read-only and shared by all its instances. */
typedef struct lmb_model lmb_model;

typedef struct lmb_model_desc {
    const lmb_context *context;
    const char *name;
    const lmb_model_node *nodes;
    const lmb_model_mesh *meshes;
    const lmb_model_material *materials;
    const lmb_model_skin *skins;
    const lmb_image *const *images; /**< An entry is NULL where the file's image could not be read. */
    const lmb_clip *const *clips;
    uint32_t node_count, mesh_count, material_count, skin_count, image_count, clip_count;
    float metres_per_unit;   /**< If the format says. 0 means that it cannot be relied on. */
    const char *source_json; /**< A glTF source's JSON without its embedded data, for writing back. May be NULL. */
    /** One for each node that places one. They are data for the caller; limber does not draw with them. */
    const lmb_model_camera *cameras;
    const lmb_model_light *lights;
    uint32_t camera_count, light_count;
    uint32_t pod_node_count; /**< The first this many nodes are a POD file's, at their POD indices. */
    lmb_spring_rig springs;  /**< The spring bones that the file brings, as a VRM does. */
} lmb_model_desc;

/** Copies the lists and takes references to the meshes, images and clips. Checks every index, and refuses parent
 *  cycles and bone indices past their skin. */
LMB_API lmb_model *lmb_model_create(const lmb_model_desc *desc, lmb_error *error);
LMB_API lmb_model *lmb_model_ref(const lmb_model *model);
LMB_API void lmb_model_unref(const lmb_model *model);
/** The model's own copy of its desc. Names are never NULL. A node without one takes its mesh's, or else `node_N`, and
 *  a clip without one is `animation_N`, where N is its index. */
LMB_API const lmb_model_desc *lmb_model_data(const lmb_model *model);

/** Finds a clip by its name or, failing that, by its index in decimal. `LMB_ERROR_NOT_FOUND` lists the candidates. */
LMB_API bool lmb_model_find_clip(const lmb_model *model, const char *name, uint32_t *index, lmb_error *error);
/** The same for a node, by its name or as `node_N`. */
LMB_API bool lmb_model_find_node(const lmb_model *model, const char *name, uint32_t *index, lmb_error *error);

/** Adds a root named after the model beneath `parent`, and the model's nodes beneath that, sharing its meshes. A node
 *  with several primitives gets a mesh node for each as its first children. `nodes` takes an id for each of the model's
 *  nodes, as `lmb_clip_apply` wants them. It and `root` may be NULL. The nodes share the model's names and inverse
 *  binds, so its context must outlive them. */
LMB_API bool lmb_model_instantiate(const lmb_model *model, lmb_graph *graph, lmb_node_id parent, lmb_node_id *root,
                                   lmb_node_id *nodes, lmb_error *error);

#ifdef __cplusplus
}
#endif
#endif
