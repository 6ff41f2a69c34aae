#include "puppet.h"

#include "support/expect.h"
#include "support/random.h"

lmb_vec3 puppet_rest(const puppet *sheet, uint32_t point) {
    expect(sheet->columns > 1 && sheet->rows > 1);
    uint32_t row = point / sheet->columns;
    return lmb_v3((float)(point % sheet->columns) / (float)(sheet->columns - 1),
                  0.25f * (float)row / (float)(sheet->rows - 1), 0);
}

lmb_mat4 wanderer(uint64_t seed, uint32_t index, float frame, float reach) {
    seed = seed * 1000 + index;
    lmb_transform transform = lmb_transform_identity();
    for (int i = 0; i < 3; i++) {
        float swing = reach * sinf(random_between(&seed, 0.05f, 0.4f) * frame);
        transform.rotation =
            lmb_quat_mul(transform.rotation, lmb_quat_from_axis_angle(random_vec3(&seed, -1, 1), swing));
        transform.position = lmb_v3_add_scaled(transform.position, random_vec3(&seed, -0.3f, 0.3f), swing);
    }
    return lmb_mat4_from_transform(&transform);
}

lmb_vec3 flutter(const puppet *sheet, lmb_vec3 rest, uint32_t frame) {
    float along = lmb_max(rest.x - 0.25f, 0), phase = 0.4f * (float)frame + (float)sheet->seed;
    return lmb_v3(rest.x, rest.y, 0.2f * along * along * sinf(9 * rest.x + 4 * rest.y - phase));
}

static lmb_vec3 target_of(const void *user, uint32_t point, uint32_t frame) {
    const puppet *sheet = user;
    const lmb_fit_weights *source = &sheet->problem.points[point].source;
    const lmb_mat4 *joints = sheet->problem.joints + (size_t)frame * sheet->problem.joint_count;
    lmb_vec3 bent = sheet->bend(sheet, puppet_rest(sheet, point), frame), sum = {0};
    for (uint32_t i = 0; i < lmb_fit_weight_count(source); i++)
        sum = lmb_v3_add_scaled(sum, lmb_mat4_point(&joints[source->handles[i]], bent), source->weights[i]);
    return sum;
}

static bool always(const void *user, double fraction, lmb_error *error) {
    (void)user;
    return (fraction >= 0 && fraction <= 1) || LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%g is done", fraction);
}

static lmb_fit_point make_point(const puppet *sheet, lmb_vec3 rest) {
    lmb_fit_point point = {.source.weights = {1}, .places = {rest, rest, rest, rest}};
    float sum = 0;
    uint32_t count = 0;
    for (uint32_t j = 0; j < sheet->joint_count && count < LMB_FIT_INFLUENCES; j++) {
        float weight = (float)sheet->overlap / 2 - fabsf(rest.x * (float)(sheet->joint_count - 1) - (float)j);
        if (weight <= 0) continue;
        point.source.handles[count] = j;
        point.source.weights[count++] = weight;
        sum += weight;
    }
    for (uint32_t i = 0; i < count; i++) point.source.weights[i] /= sum;
    return point;
}

bool puppet_fit(puppet *sheet, const lmb_context *context, lmb_error *error) {
    lmb_arena *arena = &sheet->arena;
    uint32_t count = sheet->columns * sheet->rows, joint_count = sheet->joint_count ? sheet->joint_count : 1;
    arena->context = context;
    lmb_fit_point *points = lmb_arena_allocate(arena, count, sizeof *points, error);
    lmb_mat4 *joints =
        points ? lmb_arena_allocate(arena, joint_count, sheet->frame_count * sizeof *joints, error) : NULL;
    uint32_t *pairs = joints ? lmb_arena_allocate(arena, count, 4 * sizeof *pairs, error) : NULL;
    if (!pairs) return false;
    for (uint32_t p = 0; p < count; p++) {
        points[p] = make_point(sheet, puppet_rest(sheet, p));
        uint32_t *two = pairs + 4 * (size_t)p;
        two[0] = two[2] = p;
        two[1] = p % (sheet->piece_columns ? sheet->piece_columns : sheet->columns) ? p - 1 : p;
        two[3] = p >= sheet->columns ? p - sheet->columns : p;
    }
    for (uint32_t f = 0; f < sheet->frame_count; f++)
        for (uint32_t j = 0; j < joint_count; j++)
            joints[f * joint_count + j] = wanderer(sheet->seed, 100 + j, (float)f, sheet->joint_count ? 0.2f : 0);
    sheet->problem =
        (lmb_fit_problem){context,          points,    {0},    count, joint_count,        sheet->frame_count,
                          joints,           target_of, always, sheet, sheet->bone_budget, 1,
                          sheet->tolerance, NULL};
    return lmb_fit_link(arena, pairs, 2 * (size_t)count, count, &sheet->problem.links, error) &&
           lmb_fit_bones(&sheet->problem, arena, &sheet->fit, error);
}

static lmb_vec3 between(lmb_vec3 from, lmb_vec3 to, float fraction) {
    return lmb_v3_add_scaled(from, lmb_v3_sub(to, from), fraction);
}

lmb_vec3 puppet_play(const puppet *sheet, uint32_t point, float time) {
    const lmb_fit_result *fit = &sheet->fit;
    const lmb_fit_weights *weights = &fit->weights[point];
    size_t frame = (size_t)time, joint_count = sheet->problem.joint_count;
    float fraction = time - (float)frame;
    lmb_vec3 sum = {0};
    for (uint32_t i = 0; i < lmb_fit_weight_count(weights); i++) {
        size_t joint = weights->handles[i];
        lmb_vec3 place = puppet_rest(sheet, point);
        if (joint >= joint_count) {
            const lmb_fit_bone *bone = &fit->bones[joint - joint_count];
            const lmb_transform *from = &fit->keys[frame * fit->bone_count + joint - joint_count];
            const lmb_transform *to = fraction > 0 ? from + fit->bone_count : from;
            lmb_mat4 local = lmb_mat4_from_transform(&(lmb_transform){
                between(from->position, to->position, fraction), lmb_quat_slerp(from->rotation, to->rotation, fraction),
                between(from->scale, to->scale, fraction)});
            place = lmb_mat4_point(&local, lmb_v3_sub(place, bone->pivot));
            joint = bone->joint;
        }
        place = lmb_mat4_point(&sheet->problem.joints[frame * joint_count + joint], place);
        sum = lmb_v3_add_scaled(sum, place, weights->weights[i]);
    }
    return sum;
}

float puppet_worst_error(const puppet *sheet) {
    float worst = 0;
    for (uint32_t f = 0; f < sheet->frame_count; f++)
        for (uint32_t p = 0; p < sheet->problem.point_count; p++) {
            float miss = lmb_v3_length(lmb_v3_sub(puppet_play(sheet, p, (float)f), target_of(sheet, p, f)));
            if (isnan(miss)) return INFINITY;
            worst = lmb_max(worst, miss);
        }
    return worst;
}
