/* Worn cloth's rules: its pins, its poses and its part in a step. */
#include "base/archive.h"
#include "soft/worn/worn.h"

#include <string.h>

/* A lined wool cloak: 0.4 kg a square metre. */
#define DENSITY 400.0f
/* As a share of the size. */
#define MARGIN 0.01f
/* Metres a second at which cloth of a metre is eased out of an overlap. */
#define EASING_SPEED 0.5f

static lmb_soft_material defaults(const lmb_rest_shape *shape) {
    const lmb_worn_shape *own = shape->own;
    return (lmb_soft_material){.density = DENSITY, .collision_margin = MARGIN * shape->size + own->bulk};
}

static size_t palette_size(const lmb_body *body) { return body->shape->joint_count * sizeof(lmb_mat4); }

static void skin_pose(const lmb_body *body, int pose) {
    const lmb_worn *worn = body->own;
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        const lmb_worn_particle *particle = lmb_worn_particle_of(body, i);
        lmb_vec3 sum = {0, 0, 0};
        for (const lmb_influence *at = particle->influences; at < particle->influences + particle->influence_count;
             at++)
            sum = lmb_v3_add_scaled(sum, lmb_mat4_point(&worn->joints[pose][at->joint], particle->bound), at->weight);
        worn->skinned[pose][i] = sum;
    }
}

bool lmb_worn_is_mirrored(const lmb_body *body, int pose) {
    const lmb_worn_particle *particle = lmb_worn_particle_of(body, body->pin_count ? body->pins[0] : 0);
    lmb_mat4 rest = lmb_worn_matrix(particle, ((const lmb_worn_shape *)body->shape->own)->rest_joints);
    lmb_mat4 posed = lmb_worn_matrix(particle, ((const lmb_worn *)body->own)->joints[pose]);
    return lmb_mat4_mirrors(&rest) != lmb_mat4_mirrors(&posed);
}

static void copy_pose(const lmb_body *body, int to, int from) {
    lmb_worn *worn = body->own;
    worn->places[to] = worn->places[from];
    memcpy(worn->joints[to], worn->joints[from], palette_size(body));
    memcpy(worn->skinned[to], worn->skinned[from], body->shape->view.particles.particle_count * sizeof(lmb_vec3));
}

static void aim(const lmb_body *body) {
    lmb_worn *worn = body->own;
    const double position[3] = {body->pin_position.x, body->pin_position.y, body->pin_position.z};
    worn->places[LMB_POSE_NEXT] = (lmb_worn_place){lmb_body_from_origin(body, position), body->pin_rotation};
    skin_pose(body, LMB_POSE_NEXT);
}

static void stand_in_next_pose(lmb_body *body) {
    const lmb_worn *worn = body->own;
    aim(body);
    copy_pose(body, LMB_POSE_BEFORE, LMB_POSE_NEXT);
    copy_pose(body, LMB_POSE_NOW, LMB_POSE_NEXT);
    for (uint32_t i = 0; i < body->shape->view.particles.particle_count; i++) {
        lmb_vec3 at = lmb_worn_placed(&worn->places[LMB_POSE_NOW], worn->skinned[LMB_POSE_NOW][i]);
        body->last_positions[i] = body->positions[i] = lmb_with_w(at, body->positions[i].w);
    }
}

/* The caller's pins stand in for those that were found, and are joined by those that were painted. */
static bool choose_pins(lmb_body *body, lmb_error *error) {
    const lmb_worn_shape *shape = body->shape->own;
    uint32_t count = body->shape->view.particles.particle_count, kept = 0, given = 0;
    uint32_t *pins = lmb_arena_allocate(&body->arena, count, sizeof *pins, error);
    if (!pins) return false;
    for (uint32_t i = 0; i < count; i++) {
        bool is_given = given < body->pin_count && body->pins[given] == i;
        given += is_given;
        if (is_given || shape->particles[i].freedom == 0 || (shape->particles[i].hangs && !body->pin_count))
            pins[kept++] = i;
    }
    if (shape->meets_nothing && !body->pin_count)
        lmb_warn(body->arena.context,
                 "%s%sthe top of the cloth does not meet its wearer, so it hangs by its top edge; paint it or give it "
                 "pins to choose the place",
                 body->name, *body->name ? ": " : "");
    body->pins = pins;
    body->pin_count = kept;
    return true;
}

/* Takes its own state from the arena, with the joints and guards of `model`. */
static bool set_up(lmb_body *body, const lmb_worn *model, lmb_error *error) {
    lmb_worn *worn = body->own = lmb_arena_copy(&body->arena, model, 1, sizeof *model, error);
    if (!worn) return false;
    for (int pose = 0; pose < LMB_POSES; pose++) {
        worn->joints[pose] = lmb_arena_copy(&body->arena, model->joints[pose], 1, palette_size(body), error);
        worn->skinned[pose] =
            lmb_arena_allocate(&body->arena, body->shape->view.particles.particle_count, sizeof(lmb_vec3), error);
        if (!worn->joints[pose] || !worn->skinned[pose]) return false;
        skin_pose(body, pose);
    }
    return lmb_leashes_create(body, error) && lmb_guards_create(body, model->guards, model->guard_count, error) &&
           lmb_worn_output_create(body, error);
}

static bool create(lmb_body *body, const lmb_body_desc *desc, lmb_error *error) {
    (void)desc;
    const lmb_worn_shape *shape = body->shape->own;
    lmb_worn model = {.joints = {shape->rest_joints, shape->rest_joints, shape->rest_joints},
                      .guards = shape->guards,
                      .guard_count = shape->guard_count,
                      .guards_fitted = true};
    if (!choose_pins(body, error) || !set_up(body, &model, error)) return false;
    stand_in_next_pose(body);
    body->birth.fingerprint = lmb_fingerprint(0, (const float[]){shape->max_distance, shape->backstop}, 2);
    return true;
}

static bool reshape(lmb_body *body, const lmb_reshape *change, lmb_error *error) {
    lmb_worn model = *(const lmb_worn *)change->before->own;
    model.whole_particle = change->whole_particle;
    model.whole_vertex = change->whole_vertex;
    return set_up(body, &model, error);
}

static void set_joints(lmb_body *body, const lmb_mat4 *joints) {
    lmb_worn *worn = body->own;
    bool changed = false;
    for (uint32_t j = 0; j < body->shape->joint_count; j++)
        for (int i = 0; i < 16; i++) {
            float *kept = &worn->joints[LMB_POSE_NEXT][j].m[i];
            if (i % 4 != 3 && *kept != joints[j].m[i]) *kept = joints[j].m[i], changed = true;
        }
    if (changed) lmb_body_wake(body);
    /* No motion leads to a mirror image, and the cloth would be wrung through itself on the way. */
    bool flips = lmb_worn_is_mirrored(body, LMB_POSE_NEXT) != lmb_worn_is_mirrored(body, LMB_POSE_NOW);
    if (worn->is_posed && !flips) return;
    if (flips) memset(body->velocities, 0, body->shape->view.particles.particle_count * sizeof *body->velocities);
    worn->is_posed = true;
    stand_in_next_pose(body);
    lmb_body_measure(body);
}

static void start(const lmb_world *world, lmb_body *body) {
    (void)world;
    lmb_worn *worn = body->own;
    worn->is_posed = true;
    worn->easing = EASING_SPEED * sqrtf(body->shape->size) * body->step_seconds;
    body->mirrored = lmb_worn_is_mirrored(body, LMB_POSE_NEXT);
    aim(body);
    lmb_leashes_start(body);
    lmb_guards_start(body);
}

static void substep(const lmb_world *world, lmb_body *body, uint32_t index, lmb_team *team) {
    (void)world;
    float share = (float)(index + 1) / (float)body->substeps;
    lmb_leashes_solve(body, share, team);
    lmb_guards_solve(body, share);
}

static void finish(const lmb_world *world, lmb_body *body) {
    (void)world;
    lmb_leashes_finish(body);
    copy_pose(body, LMB_POSE_BEFORE, LMB_POSE_NOW);
    copy_pose(body, LMB_POSE_NOW, LMB_POSE_NEXT);
}

static void teleport(lmb_body *body, lmb_quat turn, bool reset) {
    lmb_worn *worn = body->own;
    for (lmb_worn_place *place = worn->places; place < worn->places + LMB_POSES; place++)
        *place = (lmb_worn_place){lmb_quat_rotate(turn, place->position),
                                  lmb_quat_unit(lmb_quat_mul(turn, place->rotation))};
    if (!reset) return;
    worn->is_posed = false;
    stand_in_next_pose(body);
}

static void recenter(lmb_body *body, lmb_vec3 move) {
    lmb_worn *worn = body->own;
    for (int pose = 0; pose < LMB_POSES; pose++)
        worn->places[pose].position = lmb_v3_sub(worn->places[pose].position, move);
}

static void archive_poses(lmb_body *body, lmb_archive *archive) {
    lmb_worn *worn = body->own;
    lmb_archive_same(archive, body->shape->joint_count, "the number of joints");
    lmb_archive_bool(archive, &worn->is_posed);
    for (int pose = 0; pose < LMB_POSES; pose++) {
        lmb_archive_vec3(archive, &worn->places[pose].position);
        lmb_archive_quat(archive, &worn->places[pose].rotation);
        for (uint32_t j = 0; j < body->shape->joint_count; j++)
            lmb_archive_floats(archive, worn->joints[pose][j].m, 16);
        if (lmb_archive_loads(archive)) skin_pose(body, pose);
    }
}

const lmb_soft_rules lmb_worn_rules = {.build_on_skin = lmb_worn_build,
                                       .create = create,
                                       .defaults = defaults,
                                       .start = start,
                                       .substep = substep,
                                       .finish = finish,
                                       .teleport = teleport,
                                       .recenter = recenter,
                                       .reshape = reshape,
                                       .archive = archive_poses,
                                       .set_joints = set_joints,
                                       .add_offsets = lmb_worn_add_offsets};
