/* How a stage is stored, and the steps that an actor goes through, a file each. */
#ifndef LMB_STAGE_STAGE_H
#define LMB_STAGE_STAGE_H

#include <limber/stage.h>
#include <limber/support.h>

#include "base/placement.h"
#include "base/roster.h"
#include "scene/graph.h"
#include "stage/clock.h"
#include "stage/prepared.h"

/* A loop inside a parallel loop gets no threads of its own. So small parts and bodies are spread over the threads, and
 * each large one is done afterwards with all of them. A body's vertex costs several times a skinned one. */
enum { LMB_LARGE_PART_VERTICES = 32768, LMB_LARGE_BODY_VERTICES = 4096 };

typedef struct lmb_binding_kind lmb_binding_kind;

/* Some of an actor's parts, simulated as one body. It is zeroed at first, and never moves. */
typedef struct lmb_soft_binding {
    const lmb_binding_kind *kind;
    lmb_soft_kind soft_kind;
    struct lmb_part **parts;
    uint32_t part_count;
    lmb_body_id body;
    lmb_rest_shape **shape; /* An item of the stage's shape cache, or NULL. */
    lmb_vertex_arrays out;  /* Its parts' vertices, end to end. */
    lmb_mat4 transform;     /* From those to the world. */
    void *state;            /* The kind's own. */
    bool large;             /* It is read on the calling thread, where it may warn, allocate and use every thread. */
    bool pinned, alive;     /* It dies if the user takes it out of the world. */
    bool asleep, resting;   /* At the last `read`: the body slept, and its vertices were left as they were. */
    bool offloaded;         /* Its vertices stay with the world's solver. */
    lmb_placement pins_before, pins_after; /* At either end of the last step. */
    struct lmb_scripted_poke *pokes;
    uint32_t poke_count;
    lmb_cut_desc *cuts; /* In metres about the root. */
    uint32_t cut_count;
    struct lmb_torn *torn; /* NULL until its body first tears. */
} lmb_soft_binding;

typedef struct lmb_part {
    lmb_vertices vertices;
    lmb_prepared_mesh *prepared;
    lmb_node_content *content;     /* Keeps `vertices.material` good. */
    lmb_soft_binding *binding;     /* Of the body that moves it, in whatever way. */
    lmb_soft_binding *soft;        /* The same, if that supplies its vertices. Then `out` and `skin` are unused. */
    lmb_vertex_arrays out;         /* Absent if nothing can deform it. */
    lmb_vertex_arrays dented;      /* For a poke part: its body's vertices, in the mesh's space. */
    const lmb_mat4 *mesh_to_shape; /* For a poke part. */
    float *weights;                /* One per morph target. */
    lmb_skin skin;                 /* As of this update; no joints if the part is not skinned. */
    size_t first_matrix;           /* Of its skin, in the actor's palette. */
    uint32_t first_vertex;         /* Among its body's. */
    bool in_shader;                /* Its morphing and skinning are left to one. */
    bool holds_decoded;            /* It is one of `prepared->holders`. */
    bool overflowed, warned;       /* Its pose is too large for floats, so it is hidden. */
    struct lmb_torn_part *torn;    /* NULL while it is whole. */
} lmb_part;

typedef struct lmb_water {
    lmb_waves waves;
    lmb_wave_pose pose; /* As of the last update. */
} lmb_water;

typedef struct lmb_actor {
    lmb_arena arena; /* For what only some actors have, so that the others need no block of it. */
    char *name;
    lmb_birth birth;
    const lmb_model *model;
    lmb_mixer *mixer;
    lmb_action_id action; /* Of the clip that it was last given. */
    bool carried;         /* Root motion moves its root. */
    bool dual_quaternions, in_shader;
    lmb_node_id root;
    lmb_node_id *nodes; /* One for each of the model's, and then those made for its primitives. */
    size_t node_count;
    lmb_part *parts;
    lmb_soft_binding *soft;
    uint32_t part_count, soft_count;
    lmb_mat4 *palette; /* Its skins' joint matrices, relative to `origin`. */
    size_t palette_capacity;
    lmb_vec3 origin;
    lmb_placement placement;   /* Of the root in the world; kept only for an actor with soft parts. */
    struct lmb_swing *swing;   /* NULL without spring bones or followers. */
    struct lmb_follow *follow; /* NULL without flesh or worn cloth. */
    float inertia;
    lmb_vec3 travel;  /* Along its root's axes. */
    lmb_water *water; /* NULL if it never had waves. */
    double steps;     /* Since it was added, with those that were skipped. */
} lmb_actor;

struct lmb_stage {
    const lmb_context *context;
    lmb_graph *graph;
    lmb_world *world;
    lmb_slots actors;
    lmb_cache meshes, shapes;
    lmb_clock clock;
    uint32_t swing_count; /* Of actors that have one. */
};

/* How one kind of body is tied to an actor. Only `bind` and `read` are required. */
struct lmb_binding_kind {
    /* Makes `binding->body` of `binding->parts`, at `actor->placement`. The parts have vertices on the CPU, and they
     * and the nodes are posed with the root scaled, but not yet moved or turned. After a failure `free` is still
     * called. */
    bool (*bind)(lmb_stage *stage, lmb_actor *actor, lmb_soft_binding *binding, const lmb_soft_desc *desc,
                 lmb_error *error);
    /* On the calling thread. `actor->placement` is where the root is to be after `steps_left` steps. */
    void (*before_step)(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding, uint32_t steps_left);
    /* Hands the body its skeleton's pose, after every actor's `before_step`. It runs on any thread, beside other
     * actors'. */
    void (*pose_step)(lmb_stage *stage, const lmb_actor *actor, const lmb_soft_binding *binding, uint32_t steps_left);
    /* Shows the body as of `stage->clock.blend`, and returns whether it is still in the world. It runs once the root is
     * in place when the actor is added, and in each update after the steps, with the nodes' world matrices up to date.
     * Unless the binding is `large`, that is on any thread, beside other actors'. */
    bool (*read)(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding);
    /* Gives a part that has droplets its vertices and faces too, until the next `read`. */
    bool (*remesh)(const lmb_stage *stage, const lmb_soft_binding *binding, lmb_error *error);
    /* Frees `state`. The stage itself removes the body, drops `shape` and frees `out`. */
    void (*free)(lmb_stage *stage, lmb_soft_binding *binding);
    /* Visits what in `state` carries over between updates. The world has been loaded by then, and `read` follows. */
    void (*archive)(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding, lmb_archive *archive);
    bool poses_nodes; /* `read` writes nodes' local transforms, and the stage then updates their world matrices. */
};

/* soft_bind.c lists these by `lmb_soft_kind`. */
extern const lmb_binding_kind lmb_surface_binding, lmb_fluid_binding, lmb_poke_binding;
extern const lmb_binding_kind lmb_rig_binding, lmb_follow_binding;

static inline bool lmb_binding_follows(const lmb_soft_binding *binding) {
    return binding && binding->kind == &lmb_follow_binding;
}

/* For a `read`: whether the vertices that it last wrote still hold, as they do while the body sleeps. */
static inline bool lmb_binding_stays(lmb_soft_binding *binding, bool asleep, bool changed) {
    binding->resting = binding->asleep && asleep && !changed;
    binding->asleep = asleep;
    return binding->resting;
}

/* It is shown and keeps to its skeleton, so cloth can hang on it. */
static inline bool lmb_part_may_wear(const lmb_part *part) {
    lmb_soft_kind kind = part->binding ? part->binding->soft_kind : LMB_SOFT_NONE;
    return part->vertices.visible && (kind == LMB_SOFT_NONE || kind == LMB_SOFT_FLESH || kind == LMB_SOFT_POKE);
}

static inline const char *lmb_part_name(const lmb_actor *actor, const lmb_part *part) {
    return lmb_model_data(actor->model)->nodes[part->vertices.model_node].name;
}

static inline void lmb_part_show(lmb_part *part, const lmb_vertex_arrays *arrays) {
    part->vertices.positions = arrays->positions;
    part->vertices.normals = arrays->normals;
    part->vertices.tangents = arrays->tangents;
}

static inline bool lmb_part_is_water(const lmb_actor *actor, const lmb_part *part) {
    return actor->water && !part->binding;
}

/* From a scripted time to the end of that many steps. A time that is a whole number of steps, but for rounding, belongs
 * to the step that starts then. */
static inline double lmb_script_time_since(const lmb_stage *stage, double steps, double time) {
    return (steps - 1e-4) * stage->clock.step_seconds - time;
}

static inline bool lmb_soft_desc_has_lists(const lmb_soft_desc *desc) {
    return desc->part_count || desc->pin_count || desc->bone_count || desc->poke_count || desc->cut_count ||
           desc->paint_count;
}

/* actor.c */

/* NULL, and an error, if the id is stale. */
lmb_actor *lmb_stage_actor(const lmb_stage *stage, lmb_actor_id id, lmb_error *error);
/* Puts the actor's name before the error's message, and returns false. */
bool lmb_blame_actor(lmb_error *error, const char *name);
/* Marks its nodes with its place on the stage. The root is number 0. */
void lmb_actor_own_nodes(lmb_stage *stage, const lmb_actor *actor);

/* root.c */

/* From its own transform as it is now, and its parent's world matrix. */
lmb_transform lmb_actor_root_in_world(const lmb_graph *graph, const lmb_actor *actor);
/* Brings `actor->placement` up to date. */
void lmb_actor_locate(const lmb_graph *graph, lmb_actor *actor);
/* Tells the bodies that follow its root of its `inertia` and `travel`. */
void lmb_actor_pass_on_felt_motion(lmb_stage *stage, const lmb_actor *actor);
bool lmb_check_felt_motion(float inertia, lmb_vec3 travel, lmb_error *error);
/* Carries a placement along as a root goes from one to another. */
lmb_placement lmb_placement_carried(lmb_placement placement, lmb_placement from, lmb_placement to);

/* parts.c */

/* The model's skin for the part. NULL unless it is skinned. */
const lmb_model_skin *lmb_part_skin(const lmb_actor *actor, const lmb_part *part);
/* Lists the parts of the model's nodes that are not `left_out`. */
bool lmb_actor_make_parts(lmb_stage *stage, lmb_actor *actor, const bool *left_out, lmb_error *error);
void lmb_actor_free_parts(lmb_stage *stage, lmb_actor *actor);
/* Whether vertices of their own for all its parts, which water needs, are within the limit. */
bool lmb_actor_check_all_may_deform(const lmb_stage *stage, const lmb_actor *actor, lmb_error *error);
/* Catches up with the user's edits to meshes and skins: the only step of an update that can allocate or fail. */
bool lmb_actor_prepare(lmb_stage *stage, lmb_actor *actor, lmb_error *error);
/* Gives a posed part vertices on the CPU, even if it was left to a shader, to make a soft body of. */
bool lmb_part_pose_on_cpu(lmb_stage *stage, const lmb_actor *actor, lmb_part *part, lmb_error *error);

/* play.c */

/* Poses the nodes at the start of the clip, named as in `lmb_actor_desc`. */
bool lmb_actor_make_mixer(lmb_stage *stage, lmb_actor *actor, const char *clip, lmb_error *error);
/* Wraps the time into the action's clip, or stops it at an end that the action can finish at. */
double lmb_time_in_clip(const lmb_action_view *action, double time);
/* Moves and turns a root by what the mixer's last update or preview took out of the pose. */
void lmb_carry_root(const lmb_mixer *mixer, lmb_transform *root);
/* The clock must have advanced. Leaves the world matrices to be updated, and spring bones swung. */
void lmb_stage_play(lmb_stage *stage, double seconds);

/* deform.c: these fill in parts' `vertices`. */

/* Copies its node's morph weights, and returns whether they have changed. */
bool lmb_part_take_weights(const lmb_graph *graph, lmb_part *part);
/* The actor's palette must be filled. It neither allocates nor warns, so it may run on any thread. */
void lmb_part_deform(const lmb_graph *graph, const lmb_actor *actor, lmb_part *part);
void lmb_actor_deform(const lmb_stage *stage, lmb_actor *actor);
void lmb_stage_deform(const lmb_stage *stage);

/* offload.c */

/* Before the actor's bodies are read, on the calling thread: finds those whose vertices stay with the solver. */
void lmb_actor_note_offloads(lmb_stage *stage, const lmb_actor *actor);
/* For a part of such a body, in place of `lmb_part_deform`. */
void lmb_part_show_offloaded(const lmb_graph *graph, lmb_part *part);

/* read.c */

/* A part's vertices: its own if it has them, and otherwise worked out into memory that lasts until `lmb_reading_end`.
 */
typedef struct lmb_reading {
    const lmb_vec3 *positions, *normals;
    const lmb_vec4 *tangents;
    lmb_vertex_arrays owned;
} lmb_reading;

/* `contents` names the arrays that are needed beside the positions. A failure leaves nothing to end. */
bool lmb_reading_start(const lmb_stage *stage, const lmb_vertices *part, lmb_contents contents, lmb_reading *reading,
                       lmb_error *error);
/* The same for a part that is `offloaded`; in offload.c. */
bool lmb_reading_from_body(const lmb_stage *stage, const lmb_vertices *part, lmb_reading *reading, lmb_error *error);
void lmb_reading_end(const lmb_stage *stage, lmb_reading *reading);

/* soft_bind.c */

/* The actor must be deformed, with its root scaled but not yet moved or turned to `actor->placement`. */
bool lmb_actor_bind_soft(lmb_stage *stage, lmb_actor *actor, const lmb_actor_desc *desc, lmb_error *error);
void lmb_actor_free_soft(lmb_stage *stage, lmb_actor *actor);

/* soft_surface.c: the steps of `lmb_surface_binding`, which other kinds may share. */

/* Adds a body of that shape at the actor's placement, with the desc's material and pins. */
bool lmb_binding_add_body(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding,
                          const lmb_rest_shape *shape, const lmb_soft_desc *desc, lmb_error *error);
/* From now on the part is not animated, and its binding supplies its vertices. The stage still sets their `visible`,
 * their `transform` from the binding's, and their `bounds` unless they have droplets. */
void lmb_part_hand_over(const lmb_stage *stage, lmb_part *part);
/* A `before_step` that has a `pinned` body follow the root, by `lmb_body_move_pins`. */
void lmb_binding_move_pins(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding, uint32_t steps_left);
/* Over the next step. */
void lmb_binding_move_to(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding, lmb_placement next);
/* From the body's own vertices or particles to the world, as they are to be shown. */
lmb_mat4 lmb_binding_to_world(const lmb_stage *stage, const lmb_actor *actor, const lmb_soft_binding *binding);

/* Where the root was as of the body's vertices, if the body follows it. */
lmb_placement lmb_binding_shown_at(const lmb_stage *stage, const lmb_soft_binding *binding);
size_t lmb_binding_vertex_count(const lmb_soft_binding *binding);
/* Makes `binding->out`, and numbers the parts' `first_vertex`. */
bool lmb_binding_make_vertices(const lmb_stage *stage, lmb_soft_binding *binding, lmb_error *error);
/* That, after making the shape and the body from the parts' vertices. */
bool lmb_binding_make_surface(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding,
                              const lmb_soft_desc *desc, lmb_error *error);
/* The part's share of `binding->out`, with only the arrays that it has. */
lmb_vertex_arrays lmb_part_slice(const lmb_part *part);

/* touch.c */

float lmb_influence_at(lmb_array array, uint32_t vertex, uint32_t influence);
/* Finds where the desc's pokes touch the parts, before they are bound. */
bool lmb_binding_aim_pokes(lmb_actor *actor, lmb_soft_binding *binding, const lmb_soft_desc *desc,
                           const lmb_mat4 *model_to_shape, lmb_error *error);
/* Ties them to the body, once it is made. */
void lmb_binding_anchor_pokes(const lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding);
void lmb_binding_archive_pokes(lmb_soft_binding *binding, lmb_archive *archive);
/* Those that are due by the step that `actor->steps` counts. */
void lmb_binding_land_pokes(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding);
lmb_vec3 lmb_hit_body_point(const lmb_stage *stage, const lmb_part *part, const lmb_ray_hit *hit);

/* cuts.c */

bool lmb_binding_take_cuts(lmb_actor *actor, lmb_soft_binding *binding, const lmb_soft_desc *desc,
                           const lmb_mat4 *model_to_shape, lmb_error *error);
/* Those that fall in the step that `actor->steps` counts, or since `steps_before`. */
void lmb_binding_land_cuts(lmb_stage *stage, const lmb_actor *actor, const lmb_soft_binding *binding,
                           double steps_before);

/* water.c */

bool lmb_actor_take_waves(const lmb_stage *stage, lmb_actor *actor, const lmb_waves *waves, lmb_error *error);
bool lmb_water_poke(const lmb_stage *stage, lmb_water *water, const lmb_vertices *part, lmb_vec3 point, float radius,
                    lmb_vec3 velocity, lmb_error *error);

/* soft_shape.c */

/* The rest shape of these parts as they are posed now, from the cache if another actor has it. */
lmb_rest_shape **lmb_soft_shape_take(lmb_stage *stage, const lmb_actor *actor, lmb_part *const *parts,
                                     uint32_t part_count, const lmb_soft_desc *desc, lmb_error *error);
void lmb_soft_shape_drop(lmb_stage *stage, lmb_rest_shape **shape);

/* snapshot.c */

/* Of how it was built. */
uint64_t lmb_actor_fingerprint(const lmb_stage *stage, const lmb_actor *actor);

/* simulate.c */

/* Reads the actor's bodies back from the world. */
void lmb_actor_read_bodies(lmb_stage *stage, lmb_actor *actor);
/* Takes the steps that the clock's last advance called for. */
void lmb_stage_simulate(lmb_stage *stage);

#endif
