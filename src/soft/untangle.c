/* Cells push themselves the right way out, but a badly mangled body can knot, with each of its inverted or squeezed
 * cells held by the others. One that stays so is eased towards its rest shape. Under a load that is tried only once,
 * since the load may be the cause and the body would twitch. */
#include "soft/untangle.h"

#include "soft/island/member.h"
#include "soft/plastic/dents.h"

enum { STEPS_BETWEEN_CHECKS = 12, CHECKS_BEFORE_EASING = 3, CLEAN_CHECKS_BEFORE_REARMING = 8, EASING_STEPS = 16 };
#define EASING_SHARE 0.25f
/* With nothing pressing on it, only a knot keeps a cell this small, or its |F|² this far above 3. */
#define SQUEEZED_VOLUME 0.6f
#define WRUNG_STRETCH 5.5f
/* A few cells may give way where a body stands. */
#define SHARE_INVERTED_BY_CONTACT 0.03

static lmb_vec3 position_at(const lmb_body *body, uint32_t offset) {
    return lmb_xyz(body->positions[lmb_particle_index(offset)]);
}

static bool is_mangled(const lmb_vec3 axes[3], float inverse_determinant, float stretch, bool under_load) {
    float volume = lmb_v3_dot(axes[0], lmb_v3_cross(axes[1], axes[2])) * inverse_determinant;
    return under_load ? volume < 0 : volume < SQUEEZED_VOLUME || stretch > WRUNG_STRETCH;
}

static bool cell_is_mangled(const lmb_body *body, uint32_t g, size_t lane, bool under_load) {
    const lmb_cell_group *group = &body->shape->cells[g];
    lmb_vec3 axes[3];
    for (int i = 0; i < 3; i++)
        axes[i] =
            lmb_v3_sub(position_at(body, group->corners[i + 1][lane]), position_at(body, group->corners[0][lane]));
    float stretch = 0;
    for (int i = 0; i < 9; i++)
        stretch += group->metric[lmb_metric_row(i / 3, i % 3)][lane] * lmb_v3_dot(axes[i / 3], axes[i % 3]);
    if (body->dents) stretch = lmb_dented_stretch(&body->dents[g], lane, axes);
    return is_mangled(axes, group->inverse_determinant[lane], stretch, under_load);
}

/* By its three modes of even stretch. */
static bool block_is_mangled(const lmb_body *body, uint32_t g, size_t lane, bool under_load) {
    const lmb_block_group *group = &body->shape->blocks[g];
    const lmb_block_scales *scales = &body->shape->block_scales;
    lmb_vec3 axes[3] = {{0}};
    float stretch = 0;
    for (int a = 0; a < 3; a++) {
        for (int c = 0; c < 8; c++)
            axes[a] = lmb_v3_add_scaled(axes[a], position_at(body, group->corners[c][lane]), c >> a & 1 ? 1.0f : -1.0f);
        stretch += scales->of_mode[1 << a] * lmb_v3_dot(axes[a], axes[a]);
    }
    if (body->dents) stretch = lmb_dented_stretch(&body->dents[g], lane, axes);
    return is_mangled(axes, scales->inverse_determinant, stretch, under_load);
}

/* In tetrahedra. */
static uint32_t count_mangled(const lmb_body *body, bool under_load) {
    const lmb_rest_shape *shape = body->shape;
    uint32_t count = 0;
    for (uint32_t g = 0; g < shape->cell_colors.group_count; g++)
        for (size_t lane = 0; lane < shape->cell_colors.lanes[g]; lane++)
            count += cell_is_mangled(body, g, lane, under_load);
    for (uint32_t g = 0; g < shape->block_colors.group_count; g++)
        for (size_t lane = 0; lane < shape->block_colors.lanes[g]; lane++)
            count += LMB_TETRAHEDRA_PER_BLOCK * block_is_mangled(body, g, lane, under_load);
    return count;
}

/* Müller et al. 2016, "A Robust Method to Extract the Rotational Part of Deformations". */
static lmb_quat nearest_rotation(const lmb_vec3 columns[3], lmb_quat rotation) {
    static const lmb_vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    float scale = lmb_v3_length(columns[0]) + lmb_v3_length(columns[1]) + lmb_v3_length(columns[2]);
    for (int iteration = 0; iteration < 30 && scale > 0; iteration++) {
        lmb_vec3 torque = {0, 0, 0};
        for (int a = 0; a < 3; a++)
            torque = lmb_v3_add(torque, lmb_v3_cross(lmb_quat_rotate(rotation, axes[a]), columns[a]));
        torque = lmb_v3_scale(torque, 0.5f / scale);
        rotation = lmb_quat_unit(lmb_quat_mul((lmb_quat){torque.x, torque.y, torque.z, 1}, rotation));
    }
    return rotation;
}

static void ease_to_rest(lmb_body *body, float fraction) {
    const lmb_particles_desc *rest = &body->shape->view.particles;
    const float *share = body->shape->mass_share;
    lmb_vec3 center = {0, 0, 0}, rest_center = center, columns[3] = {center, center, center};
    for (uint32_t i = 0; i < rest->particle_count; i++) {
        center = lmb_v3_add_scaled(center, lmb_xyz(body->positions[i]), share[i]);
        rest_center = lmb_v3_add_scaled(rest_center, rest->positions[i], share[i]);
    }
    for (uint32_t i = 0; i < rest->particle_count; i++) {
        lmb_vec3 now = lmb_v3_scale(lmb_v3_sub(lmb_xyz(body->positions[i]), center), share[i]),
                 was = lmb_v3_sub(rest->positions[i], rest_center);
        columns[0] = lmb_v3_add_scaled(columns[0], now, was.x);
        columns[1] = lmb_v3_add_scaled(columns[1], now, was.y);
        columns[2] = lmb_v3_add_scaled(columns[2], now, was.z);
    }
    lmb_quat rotation = body->tangle.rotation = nearest_rotation(columns, lmb_quat_unit(body->tangle.rotation));
    for (uint32_t i = 0; i < rest->particle_count; i++) {
        lmb_vec3 at = lmb_xyz(body->positions[i]);
        lmb_vec3 goal =
            body->pin_count
                ? lmb_body_place(body, i, body->pin_position, body->pin_rotation)
                : lmb_v3_add(center, lmb_quat_rotate(rotation, lmb_v3_sub(rest->positions[i], rest_center)));
        if (body->positions[i].w > 0)
            body->positions[i] =
                lmb_with_w(lmb_v3_add_scaled(at, lmb_v3_sub(goal, at), fraction), body->positions[i].w);
    }
    lmb_body_measure(body);
}

static bool is_tangled(const lmb_body *body, bool under_load) {
    const lmb_rest_shape *shape = body->shape;
    double allowed = under_load ? SHARE_INVERTED_BY_CONTACT : 0;
    if (!shape->rules->count_folded)
        return count_mangled(body, under_load) > allowed * shape->view.particles.tetrahedron_count;
    return !body->hold && shape->rules->count_folded(body, under_load) > allowed * shape->view.particles.triangle_count;
}

static void check(lmb_body *body) {
    lmb_tangle *tangle = &body->tangle;
    bool excused = (body->near_count || body->member->touched || body->pin_count || body->hold) && !tangle->expected;
    bool tangled = is_tangled(body, excused);
    tangle->tangled_checks = tangled ? tangle->tangled_checks + 1 : 0;
    tangle->clean_checks = tangled ? 0 : tangle->clean_checks + 1;
    if (tangle->clean_checks == CLEAN_CHECKS_BEFORE_REARMING) tangle->tried = tangle->expected = false;
    if (tangle->tangled_checks < CHECKS_BEFORE_EASING || (tangle->tried && excused)) return;
    tangle->tried = true;
    tangle->under_load = excused;
    tangle->expected = false;
    tangle->tangled_checks = 0;
    tangle->easing_steps = EASING_STEPS;
}

bool lmb_body_untangles_next(const lmb_body *body) {
    return body->tangle.easing_steps || (body->tangle.steps + 1) % STEPS_BETWEEN_CHECKS == 0;
}

bool lmb_body_untangle(lmb_body *body) {
    if (++body->tangle.steps % STEPS_BETWEEN_CHECKS == 0) check(body);
    if (!body->tangle.easing_steps) return false;
    /* A tight knot pulls back as fast as it is eased, so the last step goes all the way, if no load can be to blame. */
    ease_to_rest(body, --body->tangle.easing_steps || body->tangle.under_load ? EASING_SHARE : 1);
    return true;
}

/* Springs are as content folded as not, so a fold that a hand leaves is not blamed on the floor. */
void lmb_body_rearm_untangling(lmb_body *body) {
    lmb_tangle *tangle = &body->tangle;
    tangle->tried = false;
    tangle->tangled_checks = tangle->clean_checks = 0;
    tangle->expected |= body->shape->rules->count_folded && !body->pin_count;
}
