/* How a stage is stored, and the steps that an actor goes through, a file each. */
#ifndef LMB_STAGE_STAGE_H
#define LMB_STAGE_STAGE_H

#include <limber/stage.h>
#include <limber/support.h>

#include "base/slots.h"
#include "scene/graph.h"
#include "stage/clock.h"
#include "stage/prepared.h"

/* A loop inside a parallel loop gets no threads of its own. So small parts and bodies are spread over the threads, and
 * each large one is done afterwards with all of them. A body's vertex costs several times a skinned one. */
enum { LMB_LARGE_PART_VERTICES = 32768, LMB_LARGE_BODY_VERTICES = 4096 };

typedef struct lmb_placement {
    lmb_vec3 position;
    lmb_quat rotation;
} lmb_placement;

/* Some of an actor's parts, simulated as one body. */
typedef struct lmb_soft_binding {
    lmb_body_id body;
    lmb_rest_shape **shape; /* An item of the stage's shape cache. */
    lmb_vertex_arrays out;  /* Its parts' vertices, end to end. */
    lmb_mat4 transform;
    bool pinned, alive;                    /* It dies if the user takes it out of the world. */
    lmb_placement pins_before, pins_after; /* At either end of the last step. */
} lmb_soft_binding;

typedef struct lmb_part {
    lmb_vertices vertices;
    lmb_prepared_mesh *prepared;
    lmb_node_content *content; /* Keeps `vertices.material` good. */
    lmb_soft_binding *soft;    /* If set, the part is simulated and `out` and `skin` are unused. */
    lmb_vertex_arrays out;     /* Absent if nothing can deform it. */
    float *weights;            /* One per morph target. */
    lmb_skin skin;             /* As of this update; no joints if the part is not skinned. */
    size_t first_matrix;       /* Of its skin, in the actor's palette. */
    bool in_shader;            /* Its morphing and skinning are left to one. */
    bool holds_decoded;        /* It is one of `prepared->holders`. */
    bool overflowed, warned;   /* Its pose is too large for floats, so it is hidden. */
} lmb_part;

typedef struct lmb_actor {
    lmb_arena arena;
    const char *name;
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
    lmb_placement placement; /* Of the root in the world; kept only for an actor with soft parts. */
} lmb_actor;

struct lmb_stage {
    const lmb_context *context;
    lmb_graph *graph;
    lmb_world *world;
    lmb_slots actors;
    lmb_cache meshes, shapes;
    lmb_clock clock;
};

static inline const char *lmb_part_name(const lmb_actor *actor, const lmb_part *part) {
    return lmb_model_data(actor->model)->nodes[part->vertices.model_node].name;
}

static inline void lmb_part_show(lmb_part *part, const lmb_vertex_arrays *arrays) {
    part->vertices.positions = arrays->positions;
    part->vertices.normals = arrays->normals;
    part->vertices.tangents = arrays->tangents;
}

/* actor.c */

/* Puts the actor's name before the error's message, and returns false. */
bool lmb_blame_actor(lmb_error *error, const char *name);

/* parts.c */

/* Lists the parts of the model's nodes that are not `left_out`. */
bool lmb_actor_make_parts(lmb_stage *stage, lmb_actor *actor, const bool *left_out, lmb_error *error);
void lmb_actor_free_parts(lmb_stage *stage, lmb_actor *actor);
/* Catches up with the user's edits to meshes and skins: the only step of an update that can allocate or fail. */
bool lmb_actor_prepare(lmb_stage *stage, lmb_actor *actor, lmb_error *error);
/* Gives a posed part vertices on the CPU, even if it was left to a shader, to make a soft body of. */
bool lmb_part_pose_on_cpu(lmb_stage *stage, const lmb_actor *actor, lmb_part *part, lmb_error *error);

/* play.c */

/* Poses the nodes at the start of the clip, named as in `lmb_actor_desc`. */
bool lmb_actor_make_mixer(lmb_stage *stage, lmb_actor *actor, const char *clip, lmb_error *error);
/* Wraps the time into the action's clip, or stops it at an end that the action can finish at. */
double lmb_time_in_clip(const lmb_action_view *action, double time);
/* Leaves the world matrices to be updated. */
void lmb_stage_play(lmb_stage *stage, double seconds);

/* deform.c: these fill in parts' `vertices`. */

/* The actor's palette must be filled. It neither allocates nor warns, so it may run on any thread. */
void lmb_part_deform(const lmb_graph *graph, const lmb_actor *actor, lmb_part *part);
void lmb_actor_deform(const lmb_stage *stage, lmb_actor *actor);
void lmb_stage_deform(const lmb_stage *stage);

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
void lmb_reading_end(const lmb_stage *stage, lmb_reading *reading);

/* soft_bind.c */

/* The actor must be deformed, with its root scaled but not yet moved or turned to `actor->placement`. */
bool lmb_actor_bind_soft(lmb_stage *stage, lmb_actor *actor, const lmb_actor_desc *desc, lmb_error *error);
void lmb_actor_free_soft(lmb_stage *stage, lmb_actor *actor);

/* soft_shape.c */

/* The rest shape of these parts as they are posed now, from the cache if another actor has it. */
lmb_rest_shape **lmb_soft_shape_take(lmb_stage *stage, const lmb_actor *actor, lmb_part *const *parts,
                                     uint32_t part_count, const lmb_soft_desc *desc, lmb_error *error);
void lmb_soft_shape_drop(lmb_stage *stage, lmb_rest_shape **shape);

/* simulate.c */

/* Reads the actor's bodies back from the world. */
void lmb_actor_read_bodies(lmb_stage *stage, lmb_actor *actor);
void lmb_stage_simulate(lmb_stage *stage, uint32_t steps);

#endif
