#include "io/assimp/curve.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum {
    STEPS = 0x2,
    CUBIC = 0x8,
    STEPS_AT_ONCE = 0x100,
    TENSION_CONTINUITY_BIAS = 0x200,
    STORED_SLOPES = 0x400,
    FLAT_BESIDE_EQUALS = 0x1000,
    CHORD_SLOPE = 0x2000,
    NO_OVERSHOOT = 0x4000,
    WEIGHTED = 0x1000000 /* Out of this key. The next bit is for the way into the next. */
};

typedef enum side { OUT, IN } side;

static const double SECOND = 46186158000, FRAME = SECOND / 60, INSTANT = SECOND / 1000;
/* Keys nearer than this were baked, one for each frame, and there is nothing to see between them. */
static const double BAKED_SPAN = SECOND / 20;
static const double MOST_FRAMES_A_SPAN = 600;

static double number(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : 0;
}

/* Slopes are per second. */
static double chord(const lmb_fbx_key *from, const lmb_fbx_key *to) {
    return (to->value - from->value) * SECOND / (to->time - from->time);
}

/* The share of the span from `key` that a handle covers. */
static double weight(const lmb_fbx_key *key, side of) {
    return key->flags & (uint32_t)WEIGHTED << of ? fmin((key->data[2] >> 16 * of & 0xFFFF) / 10000.0, 1) : 1.0 / 3;
}

/* Kochanek and Bartels's. */
static double spline_slope(const lmb_fbx_key *key, const lmb_fbx_key *before, const lmb_fbx_key *after, side of) {
    double continuity = of == OUT ? number(key->data[1]) : -number(key->data[1]), bias = number(key->data[2]);
    double sum = (before ? chord(before, key) * (1 + bias) * (1 + continuity) : 0) +
                 (after ? chord(key, after) * (1 - bias) * (1 - continuity) : 0);
    return (1 - number(key->data[0])) * sum / (before && after ? 2 : 1);
}

static double automatic_slope(const lmb_fbx_key *key, const lmb_fbx_key *before, const lmb_fbx_key *after) {
    if (!before || !after) return key->flags & NO_OVERSHOOT ? 0 : before ? chord(before, key) : chord(key, after);
    double in = chord(before, key), out = chord(key, after), slope = chord(before, after);
    if (key->flags & FLAT_BESIDE_EQUALS && (in == 0 || out == 0)) return 0;
    if (!(key->flags & CHORD_SLOPE)) slope = (in + out) / 2;
    if (!(key->flags & NO_OVERSHOOT)) return slope;
    if (in * out <= 0) return 0;
    return copysign(fmin(fabs(slope), fmin(fabs(in) / weight(before, IN), fabs(out) / weight(key, OUT))), slope);
}

/* The file holds only those slopes that were set by hand. */
static double slope_at(const lmb_fbx_key *keys, size_t count, size_t k, side of) {
    const lmb_fbx_key *key = &keys[k], *before = k ? key - 1 : NULL, *after = k + 1 < count ? key + 1 : NULL;
    bool is_cubic = key->flags & CUBIC;
    if (is_cubic && key->flags & TENSION_CONTINUITY_BIAS) return spline_slope(key, before, after, of);
    if (is_cubic && !(key->flags & STORED_SLOPES)) return automatic_slope(key, before, after);
    if (of == OUT) return number(key->data[0]);
    return before && !(before->flags & TENSION_CONTINUITY_BIAS) ? number(before->data[1]) : 0;
}

/* From 0 to `end`. */
static double bezier(double first, double second, double end, double u) {
    return 3 * (1 - u) * u * ((1 - u) * first + u * second) + u * u * u * end;
}

static double value_within(const lmb_fbx_key *key, const double slopes[2], double time) {
    double span = key[1].time - key->time, rise = key[1].value - key->value, share = (time - key->time) / span;
    double out = weight(key, OUT), in = weight(key, IN), u = share;
    if (key->flags & CUBIC && key->flags & 3 * WEIGHTED) {
        u = 0.5;
        for (int halving = 2; halving < 32; halving++) u += ldexp(bezier(out, 1 - in, 1, u) < share ? 1 : -1, -halving);
    }
    if (!(key->flags & CUBIC)) return key->value + rise * share;
    return key->value + bezier(slopes[OUT] * out * span / SECOND, rise - slopes[IN] * in * span / SECOND, rise, u);
}

typedef struct trace {
    double *times, *values;
    uint64_t count;
} trace;

static void add(trace *out, double time, double value) {
    if (out->times) out->times[out->count] = time, out->values[out->count] = value;
    out->count++;
}

/* Even a straight span gains keys: three angles that change evenly do not make the shortest turn. All curves use the
 * same frames, so that a node's keys fall together. */
static void trace_span(const lmb_fbx_key *keys, size_t count, size_t k, trace *out) {
    const lmb_fbx_key *key = &keys[k];
    double span = key[1].time - key->time, slopes[2] = {0};
    bool rises = key->value != key[1].value, at_once = key->flags & STEPS_AT_ONCE;
    if (key->flags & STEPS && rises && span > 2 * INSTANT)
        add(out, at_once ? key->time + INSTANT : key[1].time - INSTANT, key[at_once].value);
    if (key->flags & STEPS || span < BAKED_SPAN) return;
    for (side of = OUT; key->flags & CUBIC && of <= IN; of++) slopes[of] = slope_at(keys, count, k + of, of);
    if (!rises && slopes[OUT] == 0 && slopes[IN] == 0) return;
    double stride = FRAME * ceil(span / (FRAME * MOST_FRAMES_A_SPAN)), first = ceil((key->time + INSTANT) / stride);
    for (int frame = 0; (first + frame) * stride < key[1].time - INSTANT; frame++) {
        double time = (first + frame) * stride;
        add(out, time, out->times ? value_within(key, slopes, time) : 0);
    }
}

uint64_t lmb_fbx_trace_curve(const lmb_fbx_key *keys, size_t count, double *times, double *values) {
    /* Keys out of order are assimp's to report. Past 2^53 a double loses ticks. */
    for (size_t k = 0; k < count; k++)
        if (!(fabs(keys[k].time) < 0x1p53) || (k && keys[k].time <= keys[k - 1].time)) return count;
    trace out = {0};
    out.times = times;
    out.values = values;
    for (size_t k = 0; k < count; k++) {
        add(&out, keys[k].time, keys[k].value);
        if (k + 1 < count) trace_span(keys, count, k, &out);
    }
    return out.count;
}
