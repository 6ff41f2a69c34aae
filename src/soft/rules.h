/* What sets one kind of body apart from the rest. A shape points at its kind's rules. Every hook may be NULL, which
 * leaves that part to the common solver. Hooks of a step may run on any thread, and must not allocate. */
#ifndef LMB_SOFT_RULES_H
#define LMB_SOFT_RULES_H

#include "base/archive.h"
#include "base/parallel.h"
#include "soft/body.h"
#include "soft/surface.h"
#include "soft/tear/reshape.h"

struct lmb_soft_skin;

struct lmb_soft_rules {
    /* Fills the shape's particles, its `own` and `embedding`, and ends with `lmb_shape_finish`. Its normals and
     * tangents are there already. */
    bool (*build)(lmb_rest_shape *shape, const lmb_soft_surface *surface, lmb_embedding *embedding, lmb_arena *scratch,
                  lmb_error *error);
    /* In its place, for a kind that follows a skeleton. The shape has its kind, bounds, parts and joint count. */
    bool (*build_on_skin)(lmb_rest_shape *shape, const struct lmb_soft_skin *skin, lmb_embedding *embedding,
                          lmb_arena *scratch, lmb_error *error);
    /* Takes the body's `own` and `state` from its arena. It has been placed and pinned, but has no material yet. */
    bool (*create)(lmb_body *body, const lmb_body_desc *desc, lmb_error *error);

    /* Fields that the caller left at 0 take these, and then the common defaults. Softness lowers this `frequency`. */
    lmb_soft_material (*defaults)(const lmb_rest_shape *shape);
    /* Edges are springs: each is as stiff as its weight × the body's mass × (2π × `frequency`)². */
    bool on_springs;
    /* Radians a second. Without it, a body on springs uses its `frequency`. */
    float (*wobble_frequency)(const lmb_body *body);
    /* Substeps a second that the kind needs, beyond what its constraints do. */
    double (*substep_rate)(const lmb_body *body);
    /* After the material, the step's length or the substeps have changed, and the common gains are set. */
    void (*tune)(lmb_body *body);

    /* In place of the whole step, the hooks below included. It sets `last_positions`, and measures the body. */
    void (*step)(const lmb_world *world, lmb_body *body, lmb_team *team);
    /* In place of `lmb_body_damp`, before the step starts. */
    void (*damp)(lmb_body *body);
    /* Once pins are aimed, `shifts` are zero and `accelerations` hold gravity; before contacts are looked for. */
    void (*start)(const lmb_world *world, lmb_body *body);
    /* In each substep, after the constraints and before the contacts. It moves particles by their `shifts`. */
    void (*substep)(const lmb_world *world, lmb_body *body, uint32_t substep, lmb_team *team);
    /* In place of all the substeps, for a body that nothing holds or is near. False leaves them to the common solver.
     */
    bool (*substeps_alone)(lmb_body *body, lmb_team *team);
    /* Once `positions` and `velocities` are up to date. */
    void (*finish)(const lmb_world *world, lmb_body *body);

    /* For a kind that knows where it is going: holds its particles through the next step, about its origin. */
    lmb_bounds (*swept_bounds)(const lmb_body *body);
    /* For a kind with no cells: how many triangles are folded in. Under a load, only those that are inside out. */
    uint32_t (*count_folded)(const lmb_body *body, bool under_load);

    /* Of the size, for a touch that gives no radius. 0 takes the common one. */
    float touch_radius;
    /* In place of adding the velocity to the particles there. */
    void (*poke)(lmb_body *body, lmb_touch at, lmb_vec3 velocity);
    /* The body has a new `hold`, on the particles there. */
    void (*grab)(lmb_body *body, lmb_touch at);
    /* The caller has overwritten the particles' positions, or velocities, or both. */
    void (*particles_set)(lmb_body *body);
    /* The particles, `origin` and the pins' place have been turned by `turn` and moved; or, if `reset`, put at rest. */
    void (*teleport)(lmb_body *body, lmb_quat turn, bool reset);
    /* The origin has moved by `move`, which has been taken from the particles. */
    void (*recenter)(lmb_body *body, lmb_vec3 move);
    /* Visits all in `own` and `state` that carries over between steps. A load has put the common state back by then. */
    void (*archive)(lmb_body *body, lmb_archive *archive);

    /* The pose in which the next step ends: the shape's `joint_count` finite matrices. It wakes the body if need be. */
    void (*set_joints)(lmb_body *body, const lmb_mat4 *joints);
    /* As `lmb_body_add_offsets`. The streams are checked, and a stride of 0 is still to be resolved. */
    void (*add_offsets)(lmb_body *body, float blend, const lmb_vertex_streams *parts);
    /* Between steps: a sheet has torn, or been mended. It may allocate and fail. */
    bool (*reshape)(lmb_body *body, const lmb_reshape *change, lmb_error *error);
};

/* For a shape made from a surface. NULL for a kind that is made some other way. */
const lmb_soft_rules *lmb_soft_rules_for(const lmb_soft_surface_desc *desc);

#endif
