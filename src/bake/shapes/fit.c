/* From curves to the shapes that they weigh. */
#include "bake/shapes/principal.h"
#include "bake/shapes/rows.h"
#include "base/parallel.h"

typedef struct fitting {
    const lmb_paths *paths;
    const lmb_curves *curves;
    lmb_vec3 *offsets;
    float *errors; /* [count of curves, from 0][vertex] */
    float extremes[LMB_MOST_SHAPES];
} fitting;

/* The value that is farthest from 0. */
static float extreme(const lmb_paths *paths, const lmb_curves *curves, uint32_t curve) {
    const float *row = curves->rows + curve * paths->stride;
    float farthest = 0;
    for (uint32_t f = 0; f < paths->frame_count; f++)
        if (fabsf(row[f]) > fabsf(farthest)) farthest = row[f];
    return farthest;
}

static void project(void *data, uint32_t first, uint32_t end) {
    const fitting *fit = data;
    size_t stride = fit->paths->stride, vertex_count = fit->paths->vertex_count;
    for (size_t v = first; v < end; v++) {
        float *rows = fit->paths->rows + 3 * v * stride;
        fit->errors[v] = lmb_rows_peak(rows, stride);
        for (size_t c = 0; c < fit->curves->count; c++) {
            const float *curve = fit->curves->rows + c * stride;
            float amounts[3];
            for (size_t axis = 0; axis < 3; axis++) {
                amounts[axis] = lmb_row_dot(rows + axis * stride, curve, stride);
                lmb_row_add(rows + axis * stride, curve, -amounts[axis], stride);
            }
            fit->offsets[c * vertex_count + v] =
                lmb_v3_scale(lmb_v3(amounts[0], amounts[1], amounts[2]), fit->extremes[c]);
            fit->errors[(c + 1) * vertex_count + v] = lmb_rows_peak(rows, stride);
        }
    }
}

static float worst_error(const fitting *fit, size_t count) {
    const float *errors = fit->errors + count * fit->paths->vertex_count;
    float worst = 0;
    for (uint32_t v = 0; v < fit->paths->vertex_count; v++) worst = lmb_max(worst, errors[v]);
    return worst;
}

/* Fades each shape out where the error without it falls from the tolerance to half of that. A sharp edge would show as
 * a crease. The shares never rise from one shape to the next, so a vertex ends as a mean of shorter sums that each meet
 * the tolerance, and meets it too. */
static void fade(const fitting *fit, size_t count, float tolerance) {
    size_t vertex_count = fit->paths->vertex_count;
    for (size_t v = 0; v < vertex_count; v++) {
        float need = fit->errors[count * vertex_count + v];
        for (size_t c = count; c--;) {
            need = lmb_max(need, fit->errors[c * vertex_count + v]);
            if (need >= tolerance) break;
            float share = 2 * need / tolerance - 1;
            lmb_vec3 *offset = &fit->offsets[c * vertex_count + v];
            *offset = share > 0 ? lmb_v3_scale(*offset, share) : lmb_v3(0, 0, 0);
        }
    }
}

bool lmb_shapes_fit(lmb_arena *arena, const lmb_paths *paths, const lmb_curves *curves, float tolerance,
                    lmb_shapes *shapes, lmb_error *error) {
    fitting fit = {.paths = paths, .curves = curves};
    fit.offsets = lmb_arena_allocate(arena, paths->vertex_count, curves->count * sizeof *fit.offsets, error);
    if (!fit.offsets) return false;
    fit.errors = lmb_allocate(arena->context, paths->vertex_count, (curves->count + 1) * sizeof *fit.errors, error);
    if (!fit.errors) return false;
    for (uint32_t c = 0; c < curves->count; c++) fit.extremes[c] = extreme(paths, curves, c);
    lmb_parallel_for(arena->context, paths->vertex_count, 64, project, &fit);
    uint32_t count = 0;
    while (count < curves->count && worst_error(&fit, count) > tolerance) count++;
    fade(&fit, count, tolerance);
    *shapes = (lmb_shapes){fit.offsets, count, worst_error(&fit, count)};
    lmb_free(arena->context, fit.errors);
    return true;
}

float *lmb_curves_weights(lmb_arena *arena, const lmb_paths *paths, const lmb_curves *curves, uint32_t count,
                          lmb_error *error) {
    float *weights = lmb_arena_allocate(arena, paths->frame_count, count * sizeof *weights, error);
    for (uint32_t c = 0; weights && c < count; c++) {
        float farthest = extreme(paths, curves, c);
        for (size_t f = 0; f < paths->frame_count; f++)
            weights[f * count + c] = curves->rows[c * paths->stride + f] / farthest;
    }
    return weights;
}
