#include "anim/track.h"
#include "bake/keys/keys.h"

/* Of the largest change from one frame to the next. */
#define NEGLIGIBLE_GAP 0.01f

typedef struct cycle {
    float *samples;
    size_t width;
    uint32_t period; /* The last frame. */
    double side;     /* -1 where a rotation has gone right round, and comes back as its own negative. */
} cycle;

static float *at(const cycle *c, uint32_t frame, size_t column) { return c->samples + frame * c->width + column; }

/* Then a kink at the join is the motion's own, such as a landing, and is kept. */
static bool repeats_already(const cycle *c) {
    float gap = 0, longest_step = 0;
    for (size_t i = 0; i < c->width; i++) {
        gap = lmb_max(gap, fabsf(*at(c, c->period, i) - (float)c->side * *at(c, 0, i)));
        for (uint32_t frame = 0; frame < c->period; frame++)
            longest_step = lmb_max(longest_step, fabsf(*at(c, frame + 1, i) - *at(c, frame, i)));
    }
    return gap <= NEGLIGIBLE_GAP * longest_step;
}

static void spread_gap(const cycle *c) {
    for (uint32_t frame = 1; frame < c->period; frame++)
        for (size_t i = 0; i < c->width; i++) {
            double gap = *at(c, c->period, i) - c->side * *at(c, 0, i);
            *at(c, frame, i) -= (float)(gap * frame / c->period);
        }
    for (size_t i = 0; i < c->width; i++) *at(c, c->period, i) = (float)(c->side * *at(c, 0, i));
}

static double acceleration(const cycle *c, uint32_t frame, size_t column) {
    double before = frame ? *at(c, frame - 1, column) : c->side * *at(c, c->period - 1, column);
    return before - 2.0 * *at(c, frame, column) + *at(c, frame + 1, column);
}

/* The acceleration that the join has over its neighbours'. */
static double kink(const cycle *c, size_t column) {
    return acceleration(c, 0, column) -
           (acceleration(c, 1, column) + c->side * acceleration(c, c->period - 1, column)) / 2;
}

/* Frames on each side of the join: enough that rounding it adds a quarter of the hardest acceleration elsewhere. */
static uint32_t rounding_width(const cycle *c) {
    double kinks = 0, hardest = 0;
    for (size_t i = 0; i < c->width; i++) kinks += kink(c, i) * kink(c, i);
    for (uint32_t frame = 1; frame < c->period; frame++) {
        double sum = 0;
        for (size_t i = 0; i < c->width; i++) sum += acceleration(c, frame, i) * acceleration(c, frame, i);
        if (sum > hardest) hardest = sum;
    }
    uint32_t most = c->period / 2;
    if (!(4 * kinks < hardest * most * most)) return most;
    uint32_t width = (uint32_t)ceil(2 * sqrt(kinks / hardest));
    return width < 2 ? 2 : width;
}

/* Adds half a parabola on each side, which trades the kink for a small steady acceleration. */
static void round_join(const cycle *c) {
    if (c->period < 4) return;
    uint32_t width = rounding_width(c);
    for (size_t i = 0; i < c->width; i++) {
        double steady = kink(c, i) / (2.0 * width);
        for (uint32_t frame = 0; frame < width; frame++) {
            double shift = steady * (width - frame) * (width - frame) / 2;
            *at(c, frame, i) += (float)shift;
            *at(c, c->period - frame, i) += (float)(c->side * shift);
        }
    }
}

void lmb_loop_close(float *samples, uint32_t frame_count, size_t width) {
    if (frame_count < 2) return;
    cycle c = {.width = width, .period = frame_count - 1, .side = 1};
    c.samples = samples;
    bool repeats = repeats_already(&c);
    spread_gap(&c);
    if (!repeats) round_join(&c);
}

static float dot(lmb_quat a, lmb_quat b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

static void make_unit(lmb_quat *samples, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) samples[i] = lmb_quat_unit(samples[i]);
}

void lmb_loop_close_rotations(lmb_quat *samples, uint32_t frame_count) {
    if (frame_count < 2) return;
    for (uint32_t i = 1; i < frame_count; i++) {
        lmb_quat q = samples[i];
        if (dot(samples[i - 1], q) < 0) samples[i] = (lmb_quat){-q.x, -q.y, -q.z, -q.w};
    }
    cycle c = {(float *)samples, 4, frame_count - 1, dot(samples[0], samples[frame_count - 1]) < 0 ? -1 : 1};
    bool repeats = repeats_already(&c);
    spread_gap(&c);
    make_unit(samples, frame_count);
    if (repeats) return;
    round_join(&c);
    make_unit(samples, frame_count);
}
