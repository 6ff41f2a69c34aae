/* Finds a small space that holds every path, by pivoted Gram-Schmidt, and then the principal axes within it. The cost
 * is linear in both vertices and frames, and a pivot on the worst row cannot miss a motion of a few vertices. */
#include "bake/shapes/principal.h"
#include "bake/shapes/rows.h"
#include "base/parallel.h"

enum { MOST_PIVOTS = LMB_MOST_SHAPES + 32, MOST_SWEEPS = 30 };

typedef struct search {
    lmb_arena scratch;
    size_t stride;
    uint32_t row_count, count;
    float *left, *peaks;         /* What the pivots so far leave of each row, and the most of that. */
    float *pivots[MOST_PIVOTS];  /* Orthonormal. */
    float *amounts[MOST_PIVOTS]; /* [pivot][row] */
    double *products, *axes;     /* [pivot][pivot] */
} search;

static void take_last_pivot(void *data, uint32_t first, uint32_t end) {
    const search *s = data;
    for (uint32_t r = first; r < end; r++) {
        float *row = s->left + r * s->stride;
        if (s->count) {
            const float *pivot = s->pivots[s->count - 1];
            float amount = s->amounts[s->count - 1][r] = lmb_row_dot(row, pivot, s->stride);
            lmb_row_add(row, pivot, -amount, s->stride);
        }
        s->peaks[r] = lmb_row_peak(row, s->stride);
    }
}

/* False if the row holds nothing new but rounding. */
static bool make_pivot(const search *s, uint32_t row, float *pivot) {
    lmb_row_add(pivot, s->left + row * s->stride, 1 / s->peaks[row], s->stride);
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t p = 0; p < s->count; p++)
            lmb_row_add(pivot, s->pivots[p], -lmb_row_dot(pivot, s->pivots[p], s->stride), s->stride);
    float length = sqrtf(lmb_row_dot(pivot, pivot, s->stride));
    if (!(length > 0.1f)) return false;
    for (size_t i = 0; i < s->stride; i++) pivot[i] /= length;
    return true;
}

static bool find_pivots(const lmb_draft *draft, search *s, float small, lmb_error *error) {
    for (;; s->count++) {
        if (!lmb_draft_progress(draft, "finding shapes", (double)s->count / MOST_PIVOTS, error)) return false;
        lmb_parallel_for(draft->context, s->row_count, 1 + (uint32_t)(65536 / s->stride), take_last_pivot, s);
        uint32_t worst = 0;
        for (uint32_t r = 1; r < s->row_count; r++)
            if (s->peaks[r] > s->peaks[worst]) worst = r;
        if (s->count == MOST_PIVOTS || !(s->peaks[worst] > small)) return true;
        float *pivot = lmb_arena_allocate(&s->scratch, s->stride + s->row_count, sizeof *pivot, error);
        if (!pivot) return false;
        if (!make_pivot(s, worst, pivot)) return true;
        s->pivots[s->count] = pivot;
        s->amounts[s->count] = pivot + s->stride;
    }
}

static void multiply_amounts(void *data, uint32_t first, uint32_t end) {
    const search *s = data;
    for (size_t i = first; i < end; i++)
        for (size_t j = 0; j <= i; j++) {
            double sum = 0;
            for (uint32_t r = 0; r < s->row_count; r++) sum += (double)s->amounts[i][r] * s->amounts[j][r];
            s->products[i * s->count + j] = s->products[j * s->count + i] = sum;
        }
}

static void turn(double *a, double *b, size_t count, size_t step, double cosine, double sine) {
    for (size_t i = 0; i < count * step; i += step) {
        double first = a[i];
        a[i] = cosine * first - sine * b[i];
        b[i] = sine * first + cosine * b[i];
    }
}

/* Jacobi's method: leaves the variances on the diagonal of `products`, and their directions in the rows of `axes`. */
static void diagonalize(const search *s) {
    size_t n = s->count;
    double *a = s->products;
    for (size_t i = 0; i < n; i++) s->axes[i * n + i] = 1;
    bool turned = true;
    for (int sweep = 0; turned && sweep < MOST_SWEEPS; sweep++) {
        turned = false;
        for (size_t p = 0; p < n; p++)
            for (size_t q = p + 1; q < n; q++) {
                double off = a[p * n + q];
                if (!(off * off > 1e-12 * fabs(a[p * n + p] * a[q * n + q]))) continue;
                double ratio = (a[q * n + q] - a[p * n + p]) / (2 * off);
                double tangent = (ratio < 0 ? -1 : 1) / (fabs(ratio) + sqrt(ratio * ratio + 1));
                double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine;
                turn(a + p * n, a + q * n, n, 1, cosine, sine);
                turn(a + p, a + q, n, n, cosine, sine);
                turn(s->axes + p * n, s->axes + q * n, n, 1, cosine, sine);
                turned = true;
            }
    }
}

static void write_curves(const search *s, const lmb_curves *curves) {
    size_t n = s->count;
    for (uint32_t c = 0; c < curves->count; c++) {
        size_t best = 0;
        for (size_t i = 1; i < n; i++)
            if (s->products[i * n + i] > s->products[best * n + best]) best = i;
        s->products[best * n + best] = -INFINITY;
        for (size_t p = 0; p < n; p++)
            lmb_row_add(curves->rows + c * s->stride, s->pivots[p], (float)s->axes[best * n + p], s->stride);
    }
}

static bool find_curves(const lmb_draft *draft, lmb_arena *arena, search *s, float tolerance, lmb_curves *curves,
                        lmb_error *error) {
    s->peaks = lmb_arena_allocate(&s->scratch, s->row_count, sizeof *s->peaks, error);
    if (!s->peaks || !find_pivots(draft, s, tolerance / 8, error)) return false;
    size_t square = (size_t)s->count * s->count;
    s->products = lmb_arena_allocate(&s->scratch, square, 2 * sizeof *s->products, error);
    if (!s->products) return false;
    s->axes = s->products + square;
    lmb_parallel_for(draft->context, s->count, 1, multiply_amounts, s);
    diagonalize(s);
    curves->count = s->count < LMB_MOST_SHAPES ? s->count : LMB_MOST_SHAPES;
    curves->rows = lmb_arena_allocate(arena, curves->count, s->stride * sizeof *curves->rows, error);
    if (curves->rows) write_curves(s, curves);
    return curves->rows != NULL;
}

bool lmb_curves_find(const lmb_draft *draft, lmb_arena *arena, const lmb_paths *paths, float tolerance,
                     lmb_curves *curves, lmb_error *error) {
    *curves = (lmb_curves){0};
    if (!paths->vertex_count) return true;
    search s = {.scratch = {.context = draft->context}, .stride = paths->stride, .row_count = 3 * paths->vertex_count};
    s.left = lmb_arena_copy(&s.scratch, paths->rows, s.row_count, s.stride * sizeof *s.left, error);
    bool ok = s.left && find_curves(draft, arena, &s, tolerance, curves, error);
    lmb_arena_clear(&s.scratch);
    return ok;
}

bool lmb_paths_create(lmb_arena *arena, uint32_t vertex_count, uint32_t frame_count, lmb_paths *paths,
                      lmb_error *error) {
    *paths =
        (lmb_paths){.stride = lmb_row_length(frame_count), .vertex_count = vertex_count, .frame_count = frame_count};
    paths->rows = lmb_arena_allocate(arena, vertex_count, 3 * paths->stride * sizeof *paths->rows, error);
    return paths->rows != NULL;
}
