#include "deform/waves.h"

#include "base/check.h"
#include "base/exact.h"
#include "base/parallel.h"

enum { VERTICES_PER_TASK = 1024, RIPPLE_LIFE = 12, MOST_GUESSES = 64 };

static const double gravity = 9.81, shortest = 1e-6, longest = 1e9, latest = 1e12;
/* The most that swaying may squeeze the surface. At 1 a crest would be a cusp, and beyond it a loop. */
static const double tightest = 0.8;

static double speed_of(float speed, float wavelength) {
    return speed == 0 ? sqrt(gravity * wavelength / (2 * LMB_PI)) : speed == LMB_ZERO ? 0 : speed;
}

lmb_waves lmb_waves_sea(float size) {
    /* Wavelengths in no simple ratio, so that the pattern does not repeat, and shorter waves farther off the wind. */
    static const float headings[] = {0.5f, 1.05f, -0.1f, 1.6f, 0.3f, -0.75f, 2.2f, 0.9f, -0.4f, 1.35f};
    lmb_waves sea = {.wave_count = sizeof headings / sizeof *headings, .sharpness = 1};
    float wavelength = 0.43f * size, steepness = 0.018f;
    for (uint32_t w = 0; w < sea.wave_count; w++) {
        sea.waves[w] = (lmb_wave){steepness * wavelength, wavelength, headings[w], 0, 2.4f * (float)(w * w)};
        wavelength *= 0.79f;
        steepness *= 0.92f;
    }
    return sea;
}

typedef struct limited {
    const char *name;
    double value, low, high;
} limited;

static bool check_fields(const char *list, uint32_t index, const limited *fields, size_t count, lmb_error *error) {
    for (const limited *field = fields; field < fields + count; field++)
        if (!(field->value >= field->low && field->value <= field->high))
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_waves.%s[%u].%s is %g; expected a value from %g to %g",
                            list, index, field->name, field->value, field->low, field->high);
    return true;
}

static bool check_wave(const lmb_wave *wave, uint32_t index, lmb_error *error) {
    const limited fields[] = {{"amplitude", wave->amplitude, -longest, longest},
                              {"wavelength", wave->wavelength, shortest, longest},
                              {"heading", wave->heading, -longest, longest},
                              {"speed", lmb_or_default(wave->speed, 0), -longest, longest},
                              {"phase", wave->phase, -longest, longest}};
    return check_fields("waves", index, fields, sizeof fields / sizeof *fields, error);
}

static bool check_ripple(const lmb_ripple *ripple, uint32_t index, lmb_error *error) {
    const limited fields[] = {{"start", ripple->start, -latest, latest},
                              {"x", ripple->x, -longest, longest},
                              {"z", ripple->z, -longest, longest},
                              {"amplitude", ripple->amplitude, -longest, longest},
                              {"wavelength", ripple->wavelength, shortest, longest},
                              {"speed", lmb_or_default(ripple->speed, 0), 0, longest}};
    return check_fields("ripples", index, fields, sizeof fields / sizeof *fields, error);
}

static bool check_waves(const lmb_waves *waves, lmb_error *error) {
    if (!waves) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "waves is NULL");
    bool ok = lmb_check_range("lmb_waves.wave_count", waves->wave_count, 0, LMB_MAX_WAVES, error) &&
              lmb_check_range("lmb_waves.ripple_count", waves->ripple_count, 0, LMB_MAX_RIPPLES, error) &&
              lmb_check_range("lmb_waves.sharpness", waves->sharpness, 0, 1, error);
    for (uint32_t w = 0; ok && w < waves->wave_count; w++) ok = check_wave(&waves->waves[w], w, error);
    for (uint32_t r = 0; ok && r < waves->ripple_count; r++) ok = check_ripple(&waves->ripples[r], r, error);
    return ok;
}

bool lmb_waves_add_ripple(lmb_waves *waves, const lmb_ripple *ripple, lmb_error *error) {
    if (!check_waves(waves, error) || !lmb_check_list("ripple", ripple, 1, error)) return false;
    uint32_t slot = waves->ripple_count;
    if (slot == LMB_MAX_RIPPLES) {
        slot = 0;
        for (uint32_t r = 1; r < LMB_MAX_RIPPLES; r++)
            if (waves->ripples[r].start < waves->ripples[slot].start) slot = r;
    }
    if (!check_ripple(ripple, slot, error)) return false;
    waves->ripples[slot] = *ripple;
    waves->ripple_count += slot == waves->ripple_count;
    return true;
}

/* How far a wave moves vertices sideways, for each unit that it lifts them. */
static double sway_share(const lmb_waves *waves) {
    double squeeze = 0;
    for (uint32_t w = 0; w < waves->wave_count; w++)
        squeeze += 2 * LMB_PI * fabsf(waves->waves[w].amplitude) / waves->waves[w].wavelength;
    return waves->sharpness * (squeeze > tightest ? tightest / squeeze : 1);
}

static void pose_wave(lmb_wave_pose *pose, const lmb_wave *wave, double share, double seconds) {
    uint32_t w = pose->wave_count++;
    double x = lmb_cos(wave->heading), z = lmb_sin(wave->heading), sway = share * wave->amplitude;
    double turns = wave->phase / (2 * LMB_PI) - speed_of(wave->speed, wave->wavelength) * seconds / wave->wavelength;
    pose->waves[w].turns_per_x = (float)(x / wave->wavelength);
    pose->waves[w].turns_per_z = (float)(z / wave->wavelength);
    pose->waves[w].turns = (float)(turns - floor(turns));
    pose->waves[w].amplitude = wave->amplitude;
    pose->waves[w].sway_x = (float)(sway * x);
    pose->waves[w].sway_z = (float)(sway * z);
    pose->rise += fabsf(wave->amplitude);
    pose->sway += (float)fabs(sway);
}

static void pose_ripple(lmb_wave_pose *pose, const lmb_ripple *ripple, double seconds) {
    double gone = speed_of(ripple->speed, ripple->wavelength) * (seconds - ripple->start) / ripple->wavelength;
    if (gone <= 0 || gone >= RIPPLE_LIFE) return;
    uint32_t r = pose->ripple_count++;
    double left = 1 - gone / RIPPLE_LIFE;
    pose->ripples[r].x = ripple->x;
    pose->ripples[r].z = ripple->z;
    pose->ripples[r].turns_per_length = 1 / ripple->wavelength;
    pose->ripples[r].turns = (float)(gone + LMB_RIPPLE_ROUNDING);
    pose->ripples[r].amplitude = (float)(ripple->amplitude * left * left);
    pose->rise += fabsf(pose->ripples[r].amplitude);
}

bool lmb_waves_pose(const lmb_waves *waves, double seconds, lmb_wave_pose *pose, lmb_error *error) {
    if (!check_waves(waves, error) || !lmb_check_range("seconds", seconds, -latest, latest, error)) return false;
    *pose = (lmb_wave_pose){0};
    double share = sway_share(waves);
    for (uint32_t w = 0; w < waves->wave_count; w++) pose_wave(pose, &waves->waves[w], share, seconds);
    for (uint32_t r = 0; r < waves->ripple_count; r++) pose_ripple(pose, &waves->ripples[r], seconds);
    return true;
}

bool lmb_wave_pose_apply(const lmb_wave_pose *pose, const lmb_wave_job *job, lmb_error *error) {
    lmb_wave_work work = {.pose = pose};
    if (!lmb_check_range("lmb_wave_pose.wave_count", pose->wave_count, 0, LMB_MAX_WAVES, error) ||
        !lmb_check_range("lmb_wave_pose.ripple_count", pose->ripple_count, 0, LMB_MAX_RIPPLES, error) ||
        !lmb_check_list("source.positions", job->source.positions, job->vertex_count, error) ||
        !lmb_streams_resolve("source", &job->source, work.source, error) ||
        !lmb_streams_resolve("out", &job->out, work.out, error))
        return false;
    const lmb_wave_kernels *kernels = LMB_PICK_SIMD(lmb_wave_kernels, lmb_context_simd(job->context));
    lmb_parallel_for(job->context, job->vertex_count, VERTICES_PER_TASK, kernels->apply, &work);
    return true;
}

static lmb_vec3 move_point(const lmb_wave_pose *pose, lmb_vec3 still, lmb_vec3 *normal) {
    lmb_vec3 moved;
    lmb_wave_work work = {pose, {{(char *)&still, 0}}, {{(char *)&moved, 0}, {(char *)normal, 0}}};
    LMB_PICK_SIMD(lmb_wave_kernels, LMB_SIMD_SCALAR)->apply(&work, 0, 1);
    return moved;
}

/* Looks for the point of still water that sways to x and z. Each guess misses by at most `tightest` of the last. */
float lmb_wave_pose_height(const lmb_wave_pose *pose, float x, float z, lmb_vec3 *normal) {
    lmb_vec3 still = {x, 0, z}, moved;
    float last = INFINITY;
    for (int guess = 0; guess < MOST_GUESSES; guess++) {
        moved = move_point(pose, still, normal);
        lmb_vec3 miss = {x - moved.x, 0, z - moved.z};
        float length = lmb_v3_length(miss);
        if (length <= 1e-5f * pose->sway || !(length < last)) break;
        still = lmb_v3_add(still, miss);
        last = length;
    }
    return moved.y;
}
