/* One bake's state, and the steps that it goes through, a file each. */
#ifndef LMB_BAKE_JOB_H
#define LMB_BAKE_JOB_H

#include "bake/draft.h"
#include "base/context.h"
#include "stage/stage.h"

/* What becomes of a node's mesh. */
typedef enum lmb_treatment {
    LMB_KEPT,
    LMB_ADDED_TO, /* It keeps its skin and targets, and the motion goes on top. */
    LMB_FROZEN,   /* A body stands in for its animation, so it starts again from the pose that the body was made in. */
    LMB_FILMED    /* Its faces change, so it is a flip-book. */
} lmb_treatment;

/* A source node that the simulation poses, and its transform in every frame. */
typedef struct lmb_keyed_joint {
    uint32_t node;
    bool whole; /* A rig's. A spring only turns. */
    lmb_transform *frames;
} lmb_keyed_joint;

/* One actor. Its nodes are numbered as in its own model, except in `motion`. */
typedef struct lmb_member {
    const lmb_actor_desc *desc;
    const lmb_model_desc *model;
    const char *name;
    uint32_t first_node, first_mesh, first_material; /* In the result. */
    uint32_t root;                                   /* The node added to place it, or `LMB_NONE`. */
    float size;
    lmb_treatment *treatments; /* [node] */
    /* Over all the clips of its model: whether any moves the node itself. */
    bool *animated;

    /* What is recorded. */
    lmb_keyed_joint *joints;
    lmb_piece *pieces;
    uint32_t *first_parts; /* [piece], among the actor's parts. */
    uint32_t joint_count, piece_count, vertex_count;
    lmb_vec3 *positions, *normals, *morphed, *morphed_normals; /* [frame][vertex] */
    lmb_mat4 *worlds;                                          /* [frame][node], if it has pieces. */
    lmb_morpher **morphers;                                    /* [part] */
    const lmb_mesh ***films;                                   /* [part][frame] */
    uint32_t part_count;
} lmb_member;

/* What one actor does in one take. */
typedef struct lmb_role {
    uint32_t clip;      /* In its own model, or `LMB_NONE`. */
    bool ends_match;    /* Root travel aside. */
    uint32_t traveller; /* The node that carries the root travel, or `LMB_NONE`. */
} lmb_role;

typedef struct lmb_plan {
    lmb_role *roles; /* [member] */
    double duration;
    double lead; /* Seconds that are simulated before the first frame. */
} lmb_plan;

enum { LMB_REMEMBERED_WARNINGS = 64 };

typedef struct lmb_job {
    lmb_bake_desc desc;
    lmb_draft draft;
    /* For the stages: the caller's context, but giving each warning once, however many stages repeat it. */
    lmb_context stage_context;
    uint64_t warnings[LMB_REMEMBERED_WARNINGS];
    uint32_t warning_count;
    bool refused; /* A stage was refused memory. It may have carried on without a cut or a tear; a bake must not. */
    double step_seconds;

    lmb_member *members;
    lmb_take *takes;
    lmb_plan *plans; /* [take] */
    uint32_t member_count;
    lmb_model_desc rest; /* The result's lists that no form adds to. */

    lmb_arena recording;
    double recorded_bytes;
    bool filmed;                /* It has a flip-book, which cannot be blended back into its start to make a loop. */
    uint32_t joint_track_count; /* The draft's first tracks, which pose the source's joints. */
    uint32_t keyed_joints;
} lmb_job;

/* It keeps its name, its place and its children, and draws nothing. */
static inline void lmb_node_strip(lmb_model_node *node) {
    node->mesh = node->skin = LMB_NONE;
    node->weight_count = 0;
    node->kind = LMB_MODEL_GROUP;
}

/* run.c: one take on a fresh stage. */

typedef struct lmb_run {
    const lmb_job *job;
    const lmb_plan *plan;
    lmb_stage *stage;
    lmb_actor_id *ids;
    lmb_vec3 *origins; /* [member]: how far root travel carried it during the lead. */
    bool begun;
} lmb_run;

/* Leaves it at time 0, before the lead. It is to be ended even after a failure. */
bool lmb_run_start(const lmb_job *job, const lmb_plan *plan, lmb_run *run, lmb_error *error);
/* On to that many seconds after the lead. `activity` and `fraction` are the progress to report meanwhile. */
bool lmb_run_advance(lmb_run *run, double time, const char *activity, double fraction, lmb_error *error);
void lmb_run_end(lmb_run *run);
const lmb_actor *lmb_run_actor(const lmb_run *run, uint32_t member);
/* Takes a matrix that leads to the stage's world on to the result's. */
lmb_mat4 lmb_run_to_result(const lmb_run *run, uint32_t member, lmb_mat4 matrix);

/* live_mesh.c */

/* A mesh of the part as it is now, moved by `matrix`, with no skin or targets. Its arrays are in `scratch`. */
bool lmb_describe_live_part(lmb_job *job, const lmb_vertices *part, const lmb_mat4 *matrix, lmb_arena *scratch,
                            lmb_mesh_desc *desc, lmb_error *error);

/* cast.c */

/* Starts the draft as a copy of the actors' models. */
bool lmb_cast_gather(lmb_job *job, lmb_error *error);
/* Finds out from a stage what the simulation moves. Returns whether it moves anything. */
bool lmb_cast_survey(lmb_job *job, const lmb_run *run);

/* plan.c */

/* Chooses the takes and their roles. */
bool lmb_plan_takes(lmb_job *job, lmb_error *error);
/* Once the actors' sizes are known: which takes loop, their leads, and their frames. */
bool lmb_plan_frames(lmb_job *job, const lmb_run *survey, lmb_error *error);
double lmb_plan_frame_time(const lmb_job *job, uint32_t take, uint32_t frame);
/* 0 without a clip. */
double lmb_role_duration(const lmb_member *member, const lmb_role *role);
bool lmb_fills_whole_cycles(double seconds, double cycle);

/* cycles.c */

/* Fills in `ends_match` and `traveller`. */
void lmb_role_compare_ends(const lmb_run *survey, uint32_t member, lmb_role *role);
/* Lengthens a loop's lead until its motion repeats, or to the cycle in which it comes nearest to that. */
bool lmb_plan_settle(lmb_job *job, lmb_plan *plan, double progress, lmb_error *error);

/* record.c */

bool lmb_record_takes(lmb_job *job, const lmb_run *survey, lmb_error *error);
void lmb_recording_free(lmb_job *job);
/* Counts them against the limit. */
bool lmb_recording_spend(lmb_job *job, double bytes, lmb_error *error);

/* joints.c */

/* Adds keys for a node's transform in every frame: all of it, or only its rotation. */
bool lmb_key_transforms(lmb_draft *draft, uint32_t node, const lmb_transform *frames, bool whole, bool animated,
                        lmb_error *error);
bool lmb_key_joints(lmb_job *job, const lmb_member *member, lmb_error *error);

/* pieces.c and motion.c */

/* Makes the draft's meshes, skins and carriers for the member's pieces, and hands their motion to the form. */
bool lmb_fit_member(lmb_job *job, const lmb_run *survey, uint32_t member, lmb_error *error);
/* Fills in the joints, influences and rest positions from the draft. `anchors[piece]` is NULL if the piece follows the
 * source's nodes, and otherwise the world matrix in each frame of the one node that it follows. */
bool lmb_motion_gather(lmb_job *job, lmb_member *member, const lmb_mat4 *const *anchors, lmb_motion *motion,
                       lmb_error *error);
/* For each frame, the turn and move that best take `rest` to these vertices of the recording. */
void lmb_fit_rigid_motion(const lmb_vec3 *rest, const lmb_vec3 *positions, const bool *included, uint32_t vertex_count,
                          const lmb_draft *draft, lmb_mat4 *motion);

/* clips.c */

lmb_model *lmb_job_make_model(lmb_job *job, lmb_error *error);

/* retime.c */

/* Repeats or cuts a track of a clip `cycle` seconds long, to fill `seconds`. */
bool lmb_track_retime(lmb_arena *arena, lmb_track *track, double cycle, double seconds, double step_seconds,
                      lmb_error *error);

/* measure.c */

/* Plays the result beside the live run, and fills in the errors. */
bool lmb_job_measure(lmb_job *job, lmb_bake_result *result, lmb_baked_clip *clips, lmb_error *error);

#endif
