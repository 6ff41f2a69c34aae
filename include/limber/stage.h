/* The stage plays models: clips, morphing, skinning and simulation, in that order, ending in vertices to draw. */
#ifndef LIMBER_STAGE_H
#define LIMBER_STAGE_H

#include <limber/colliders.h>
#include <limber/fluid.h>
#include <limber/mixer.h>
#include <limber/play.h>
#include <limber/springs.h>
#include <limber/tearing.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Owns a node graph, a soft-body world and the actors in them. Use each stage from one thread at a time. */
typedef struct lmb_stage lmb_stage;

/** Names an actor on the stage that made it. All zeros is "none"; a removed actor's id goes stale. */
typedef struct lmb_actor_id {
    uint32_t index, generation;
} lmb_actor_id;

typedef struct lmb_stage_desc {
    const lmb_context *context;
    lmb_world_desc world; /**< Its own context is ignored. */
    double step_seconds;  /**< The simulation's fixed step, at most 0.1. 0 means 1/60. */
    /** The most steps one update takes. In a longer frame the simulation skips the rest and clips do not. 0 means 8. */
    uint32_t max_steps;
} lmb_stage_desc;

/** A scripted touch. It is aimed at the body as it is when added, and lands on that material wherever it has gone. */
typedef struct lmb_poke_desc {
    double time;   /**< Seconds after the actor is added. It lands at the start of the step that this falls in. */
    double period; /**< Seconds between repeats. 0 means once. */
    /** A ray in the model's own space, before the actor's scale; it pushes the way it points, and a miss is an error.
     *  Without a direction it touches the vertex nearest to `point`, and pushes towards the body's middle. */
    lmb_vec3 point, direction;
    float strength; /**< m/s, as `lmb_body_poke` adds it; negative pulls. 0 suits the body's size. */
    float radius;   /**< Metres, as in `lmb_body_poke`. */
} lmb_poke_desc;

/** A scripted cut through cloth: whatever passes through the blade at that time parts. */
typedef struct lmb_cut_desc {
    double time;     /**< As a poke's. */
    lmb_blade blade; /**< In the model's own space, before the actor's scale. */
} lmb_cut_desc;

typedef enum lmb_paint_source {
    LMB_PAINT_VALUES,
    LMB_PAINT_RED, /**< These four are the channels of the mesh's vertex colours. */
    LMB_PAINT_GREEN,
    LMB_PAINT_BLUE,
    LMB_PAINT_ALPHA,
    LMB_PAINT_JOINT /**< The weight that a joint has in the vertex's skinning. */
} lmb_paint_source;

/** A number for each vertex. It multiplies the softness of flesh, and takes worn cloth from 0, pinned, to 1, free.
 *  Several paints on one part multiply. */
typedef struct lmb_soft_paint {
    const char *part; /**< The mesh node. NULL means each of the body's parts. */
    lmb_paint_source source;
    const float *values; /**< For the vertices of all that it covers, in the order of the actor's parts. */
    uint32_t value_count;
    const char *joint;
    bool inverted; /**< Takes 1 minus the number. */
} lmb_soft_paint;

typedef struct lmb_soft_bone {
    const char *name;
    float softness; /**< Multiplies the material's. 0 means 1. */
} lmb_soft_bone;

/** Makes some or all of an actor's parts into one soft body. Its rest shape is their pose when the actor is added; from
 *  then on they are simulated, not animated, and their pins follow the actor's root. But `LMB_SOFT_POKE` parts, flesh
 *  and worn cloth keep playing their clip, with the simulation on top. Cloth is worn if it is painted, or if it is
 *  skinned or hangs from a bone or an animated node and has pins or a wearer: a part that is not cloth. */
typedef struct lmb_soft_desc {
    lmb_soft_kind kind;
    lmb_soft_material material;
    /** Names of mesh nodes. None means all visible parts that no other desc names; for flesh, the skinned ones. */
    const char *const *parts;
    /** The joints that a rig simulates, or whose skin is flesh. None means every joint of its parts' skins. */
    const lmb_soft_bone *bones;
    const lmb_bounds *pins; /**< Boxes in the model's own space, before the actor's scale, whose material is held. */
    const lmb_soft_paint *paints;
    const lmb_poke_desc *pokes;
    const lmb_cut_desc *cuts;
    uint32_t part_count, bone_count, pin_count, paint_count, poke_count, cut_count;

    float cell_size; /**< These four are as in `lmb_soft_surface_desc`, in metres. */
    lmb_jelly_structure structure;
    uint32_t droplet_count;
    bool planar;
    bool raymarch; /**< A fluid gives its droplets to draw, and is not meshed. */
    bool self_collision;
    /** For a fluid: these, in metres about the actor's root, in place of droplets that fill its parts. */
    const lmb_droplets_desc *droplets;
    float other_bones; /**< For flesh with `bones`: the softness of the joints that they leave out. 0 is rigid. */
    float max_distance, backstop; /**< Metres, for worn cloth, as in `lmb_soft_skin_desc`. */
    lmb_filter filter;            /**< Without a group, an actor's flesh and worn cloth share one of their own. */
    /** In the world: its first velocity, and what `lmb_body_set_force` and `lmb_body_set_target_velocity` take. */
    lmb_vec3 velocity, force;
    const lmb_target_velocity *target_velocity;
} lmb_soft_desc;

/** The named node and all beneath it swing. Where chains overlap, the later one counts. */
typedef struct lmb_bone_chain {
    const char *bone;
    lmb_spring_settings settings;
} lmb_bone_chain;

typedef struct lmb_bone_collider {
    const char *bone;
    lmb_spring_collider collider; /**< In that node's space. Its own `node` is ignored. */
} lmb_bone_collider;

/** Threads between two chains, as round a skirt: between these bones, then their first children, and so on down. */
typedef struct lmb_bone_link {
    const char *bones[2];
    float stretch; /**< As in `lmb_spring_link`. */
} lmb_bone_link;

/** Spring bones, on top of whatever the actor plays. They feel the world's gravity and wind, and the four planes,
 *  spheres and capsules nearest to its root. The swing shows in world matrices and vertices; a node's own transform
 *  stays the animated one. */
typedef struct lmb_actor_springs_desc {
    const lmb_bone_chain *chains;
    const lmb_bone_collider *colliders;
    const lmb_bone_link *links;
    uint32_t chain_count, collider_count, link_count;
    bool ignore_model; /**< Leave out the springs and colliders that the model brings, as a VRM does. */
} lmb_actor_springs_desc;

typedef struct lmb_actor_desc {
    const lmb_model *model; /**< Required. The actor takes a reference. */
    const char *name;       /**< NULL means the model's. */
    const char *clip;       /**< The clip to loop, by name or index. NULL means the first; "none" the rest pose. */
    lmb_vec3 position;
    lmb_quat rotation;
    float scale; /**< Metres per unit of the model. 0 means 1. */
    lmb_soft_desc soft;
    const lmb_soft_desc *more_soft; /**< Further bodies, of other parts. */
    uint32_t more_soft_count;
    const char *const *hide; /**< Names of mesh nodes to give no parts. The nodes beneath them stay. */
    uint32_t hide_count;
    bool dual_quaternions; /**< Skin it as `lmb_skin_job.dual_quaternions` does. */
    /** Leave morphing and skinning to a vertex shader, limber-gl's or your own. The actor then costs nothing per
     *  vertex, and its meshes may be released. Soft parts are simulated on the CPU all the same. */
    bool deform_in_shader;
    /** Makes water of the parts that are not soft. The waves are copied, act in each mesh's own space after morphing
     *  and skinning, and run on the stage's time. `deform_in_shader` leaves them to the shader too. */
    const lmb_waves *waves;
    lmb_actor_springs_desc springs;
    /** The share of its root's motion that its springs, flesh and pinned bodies feel, up to 1. 0 means 1; write
     *  `LMB_ZERO` for none. */
    float inertia;
    /** A velocity in m/s, along its root's own axes, that its cloth and springs feel through the air and that does not
     *  move it: for a clip that runs on the spot. */
    lmb_vec3 travel;
} lmb_actor_desc;

/** One mesh of an actor as it is now. Unless it is `remeshed`, the vertices are in the mesh's own order, and indices,
 *  UVs and colours are the mesh's. */
typedef struct lmb_vertices {
    const lmb_mesh *mesh;
    const lmb_material *material;
    lmb_node_id node;    /**< The mesh node, in the stage's graph. */
    uint32_t model_node; /**< The model's node that it came from; several parts may share one. */
    uint32_t count;
    const lmb_vec3 *positions; /**< NULL, with the next two, if they are left to a shader or were released. */
    const lmb_vec3 *normals;   /**< Unit; NULL if the mesh has none. */
    const lmb_vec4 *tangents; /**< NULL if the mesh has none. Before the transform, bitangent = normal × tangent × w. */
    lmb_mat4 transform;       /**< From these vertices to the world. */
    lmb_bounds bounds;        /**< Of the positions, before the transform. */
    bool deformed;            /**< False while they are just the mesh's own, so that an upload can be skipped. */
    bool mirrored;            /**< In the world, its front faces wind clockwise. */
    bool visible;
    /** The pose, for a shader: morph the mesh by these weights, skin it by these joints, then apply `transform`. Either
     *  count may be 0. When the work is left to a shader, `bounds` hold every vertex but are not the smallest. */
    const float *weights;
    const lmb_mat4 *joints;
    uint32_t weight_count, joint_count;
    bool dual_quaternions;
    const lmb_wave_pose *waves; /**< For water, what a shader applies between skinning and `transform`; or NULL. */
    /** Its vertices and faces are its own, and `mesh` is only what it was made from. `count` may change with any
     *  update, and may be 0. `lmb_vertices_face` reads the faces of either kind of part. */
    bool remeshed;
    const uint32_t *indices; /**< Of a remeshed part: three to a triangle. */
    uint32_t index_count;
    const lmb_vec4 *colors;  /**< Of a remeshed part: linear RGBA for each vertex, or NULL. */
    uint64_t faces_revision; /**< Rises whenever `count`, `indices` or `colors` change. */
    /** Of a raymarched fluid, which is remeshed with no vertices: each droplet's centre, before the transform, with its
     *  radius in w. `bounds` hold their blended surface. */
    const lmb_vec4 *droplets;
    const lmb_vec4 *droplet_colors; /**< Linear RGBA. */
    uint32_t droplet_count;
    float droplet_blend; /**< The distance over which droplets merge. */
    /** The world's `offload` has its vertices, so `positions` is NULL and `bounds` are loose. They are those of
     *  `lmb_actor_body` from `first_body_vertex` on. */
    bool offloaded;
    uint32_t first_body_vertex;
} lmb_vertices;

/** As `lmb_mesh_face_count` and `lmb_mesh_face_vertices`, for the faces that the part has now. */
LMB_API uint32_t lmb_vertices_face_count(const lmb_vertices *part);
LMB_API uint32_t lmb_vertices_face(const lmb_vertices *part, uint32_t face, uint32_t vertices[3]);

/** It is empty: a floor is a collider that you add to `lmb_stage_world`. `desc` may be NULL. */
LMB_API lmb_stage *lmb_stage_create(const lmb_stage_desc *desc, lmb_error *error);
/** With its graph, its world and its actors. */
LMB_API void lmb_stage_destroy(lmb_stage *stage);
/** For moving, hiding and recolouring actors' nodes, and hanging your own among them. Edits show at the next update. */
LMB_API lmb_graph *lmb_stage_graph(const lmb_stage *stage);
/** For adding colliders and changing gravity or wind. The stage steps it. */
LMB_API lmb_world *lmb_stage_world(const lmb_stage *stage);

/** Adds an actor, with its vertices ready and its clip at time 0. An unknown or ambiguous name lists the candidates.
 *  `node_N` also names the model's node N. */
LMB_API bool lmb_stage_add(lmb_stage *stage, const lmb_actor_desc *desc, lmb_actor_id *id, lmb_error *error);
/** Removes its bodies, its nodes and whatever hangs from them. */
LMB_API void lmb_stage_remove(lmb_stage *stage, lmb_actor_id id);
/** The actor after `id`, starting from "none" and ending with it. */
LMB_API lmb_actor_id lmb_stage_next_actor(const lmb_stage *stage, lmb_actor_id id);

/** Advances by a frame of any finite length from 0 up. Clips are posed at the exact time; the simulation takes fixed
 *  steps until it has reached that time and is interpolated back to it. A steady frame allocates nothing. */
LMB_API bool lmb_stage_update(lmb_stage *stage, double seconds, lmb_error *error);
/** The sum of all updates. */
LMB_API double lmb_stage_time(const lmb_stage *stage);
/** Where that time falls in the last step, as `lmb_body_vertices` takes its `fraction`. */
LMB_API float lmb_stage_fraction(const lmb_stage *stage);

/* These show at the next update, which may be of 0 seconds. The stage's time and its simulation are untouched. */

/** Cuts to the start of a clip, named as in `lmb_actor_desc`. What the old one animated returns to rest. */
LMB_API bool lmb_actor_set_clip(lmb_stage *stage, lmb_actor_id id, const char *clip, lmb_error *error);
/** Any finite time, which is wrapped into the clip. Without a clip the time stays 0. */
LMB_API bool lmb_actor_set_clip_time(lmb_stage *stage, lmb_actor_id id, double seconds, lmb_error *error);
/** `lmb_mixer_fade_to` for a clip, which is the actor's clip from now on. */
LMB_API bool lmb_actor_fade_to(lmb_stage *stage, lmb_actor_id id, const char *clip, double seconds, lmb_error *error);
/** The action that plays a clip in the actor's mixer, added the first time it is asked for. */
LMB_API bool lmb_actor_ensure_action(lmb_stage *stage, lmb_actor_id id, const char *clip, lmb_action_id *action,
                                     lmb_error *error);
/** Takes these `lmb_root_parts` of the named node's motion out of the pose, and moves the actor's root by them instead.
 *  0 turns that off. */
LMB_API bool lmb_actor_set_root_motion(lmb_stage *stage, lmb_actor_id id, const char *node, uint32_t parts,
                                       lmb_error *error);

/** Retunes the spring bones at and beneath the named node. Their motion carries on, so it can be called every frame. */
LMB_API bool lmb_actor_set_spring(lmb_stage *stage, lmb_actor_id id, const char *bone,
                                  const lmb_spring_settings *settings, lmb_error *error);
/** Changes the actor's waves, or gives it some. NULL stills the water. */
LMB_API bool lmb_actor_set_waves(lmb_stage *stage, lmb_actor_id id, const lmb_waves *waves, lmb_error *error);

/** Changes the desc's `inertia`, which here means itself, and `travel`. It can be called every frame. */
LMB_API bool lmb_actor_set_felt_motion(lmb_stage *stage, lmb_actor_id id, float inertia, lmb_vec3 travel,
                                       lmb_error *error);
/** Puts the actor's root there, relative to its parent, as a move that its springs and bodies feel. */
LMB_API bool lmb_actor_move(lmb_stage *stage, lmb_actor_id id, lmb_vec3 position, lmb_quat rotation, lmb_error *error);
/** Puts the actor's root there, relative to its parent, without dragging its springs and bodies through the space
 *  between. They keep their pose and velocity relative to the root; with `reset` they start at rest. It shows at the
 *  next update. */
LMB_API bool lmb_actor_teleport(lmb_stage *stage, lmb_actor_id id, lmb_vec3 position, lmb_quat rotation, bool reset,
                                lmb_error *error);

/** All zeros for a miss. */
typedef struct lmb_stage_hit {
    lmb_actor_id actor;
    int part;
    lmb_ray_hit surface; /**< In the world. On a raymarched fluid, `face` is the droplet. */
    /** Where to touch the part's body. It is the surface's point, unless a clip has carried that away from the body. */
    lmb_vec3 body_point;
} lmb_stage_hit;

/** `lmb_ray_cast` at every visible part, as the last update left it. A part without positions is deformed for the
 *  purpose if the ray meets its bounds, and it is an error if what that takes was released. */
LMB_API bool lmb_stage_ray_cast(const lmb_stage *stage, const lmb_ray *ray, lmb_stage_hit *hit, lmb_error *error);

/** Touches what a ray has hit since the last update: `lmb_body_poke` for a body, and a ripple of about that radius for
 *  water. Anything else ignores it. */
LMB_API bool lmb_stage_poke(lmb_stage *stage, const lmb_stage_hit *hit, float radius, lmb_vec3 velocity,
                            lmb_error *error);

/** Cuts the actor's cloth and balloons, as they are shown, as `lmb_body_cut` does. A part that has torn has a `mesh` of
 *  its own, with more vertices, from the next update; its `faces_revision` rises each time that is replaced. If one
 *  body fails, those before it stay cut. */
LMB_API bool lmb_actor_cut(lmb_stage *stage, lmb_actor_id id, const lmb_blade *blade, lmb_error *error);

/* Given a stale id or a part that it lacks, these return zero, NULL or "". */

LMB_API const char *lmb_actor_name(const lmb_stage *stage, lmb_actor_id id);
LMB_API const lmb_model *lmb_actor_model(const lmb_stage *stage, lmb_actor_id id);
/** Plays on the model's nodes, by their indices. The stage updates and destroys it. */
LMB_API lmb_mixer *lmb_actor_mixer(const lmb_stage *stage, lmb_actor_id id);
/** NULL if it has none. Its nodes are the model's, by their indices, and its lists start with the model's own and go on
 *  with the desc's. The stage steps and destroys it, and sets its forces. */
LMB_API lmb_springs *lmb_actor_springs(const lmb_stage *stage, lmb_actor_id id);
/** The clip that it was last given, or NULL. */
LMB_API const lmb_clip *lmb_actor_clip(const lmb_stage *stage, lmb_actor_id id);
/** Seconds into its clip: from 0 up to the duration, which a clip that loops for ever stays short of. */
LMB_API double lmb_actor_clip_time(const lmb_stage *stage, lmb_actor_id id);
/** The node that carries the actor's position, rotation and scale. */
LMB_API lmb_node_id lmb_actor_root(const lmb_stage *stage, lmb_actor_id id);
/** The graph's node for one of the model's, whose index `lmb_model_find_node` gives. */
LMB_API lmb_node_id lmb_actor_node(const lmb_stage *stage, lmb_actor_id id, uint32_t model_node);
/** A part is one mesh that it draws, visible or not. */
LMB_API int lmb_actor_part_count(const lmb_stage *stage, lmb_actor_id id);
/** Parts follow the order of the model's nodes and primitives. Valid until the next update, restore or removal. */
LMB_API const lmb_vertices *lmb_actor_vertices(const lmb_stage *stage, lmb_actor_id id, int part);
/** Writes the part's vertices, before its transform, working them out now if they were left to a shader. That
 *  allocates, and fails if their mesh was released. Fails with `LMB_ERROR_LIMIT` if there are more than `capacity`. */
LMB_API bool lmb_actor_read_vertices(const lmb_stage *stage, lmb_actor_id id, int part, const lmb_vertex_streams *out,
                                     uint32_t capacity, lmb_error *error);
/** Gives a part that has droplets its vertices and faces too, until the next update. Others are left as they are. */
LMB_API bool lmb_actor_remesh(lmb_stage *stage, lmb_actor_id id, int part, lmb_error *error);
/** The actor that the node was made for; "none" for a node that you added. */
LMB_API lmb_actor_id lmb_stage_actor_of(const lmb_stage *stage, lmb_node_id node);
/** The body that moves the part, in the stage's world, or "none". */
LMB_API lmb_body_id lmb_actor_body(const lmb_stage *stage, lmb_actor_id id, int part);
/** With the ripples that pokes have added; NULL if it has none. */
LMB_API const lmb_waves *lmb_actor_waves(const lmb_stage *stage, lmb_actor_id id);
/** The world's y at the water's surface above or below `point`, and its unit normal there unless `normal` is NULL. The
 *  still level is the top of the mesh. False, writing nothing, if the point is not over the actor's water. */
LMB_API bool lmb_actor_water_height(const lmb_stage *stage, lmb_actor_id id, lmb_vec3 point, float *height,
                                    lmb_vec3 *normal);
/** The smallest box in the world round the actor's visible parts; empty if it has none. It reads every vertex of a part
 *  whose transform turns it or that is left to a shader. If they cannot be read, it goes by the part's `bounds`. */
LMB_API lmb_bounds lmb_actor_bounds(const lmb_stage *stage, lmb_actor_id id);

#ifdef __cplusplus
}
#endif
#endif
