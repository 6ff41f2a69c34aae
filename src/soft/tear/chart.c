#include "soft/tear/chart.h"

static uint32_t *take(lmb_arena *arena, size_t count, bool *ok, lmb_error *error) {
    uint32_t *items = *ok ? lmb_arena_allocate(arena, count, sizeof *items, error) : NULL;
    *ok = items != NULL;
    return items;
}

/* A side from a to b, with that apex unless it is `LMB_NONE`. */
static const lmb_side *find_side(const lmb_chart *chart, uint32_t a, uint32_t b, uint32_t apex) {
    uint32_t low = a < b ? a : b, high = a < b ? b : a, least_apex = apex == LMB_NONE ? 0 : apex;
    size_t first = 0, count = chart->first_side[chart->seam_count];
    for (size_t end = count; first < end;) {
        size_t middle = (first + end) / 2;
        const lmb_side *s = &chart->sides[middle];
        if (s->low != low ? s->low < low : s->high != high ? s->high < high : s->apex < least_apex)
            first = middle + 1;
        else
            end = middle;
    }
    const lmb_side *s = chart->sides + first;
    return first < count && s->low == low && s->high == high && (apex == LMB_NONE || s->apex == apex) ? s : NULL;
}

static uint32_t find_triangle(const lmb_chart *chart, uint32_t a, uint32_t b, uint32_t apex) {
    const lmb_side *side = find_side(chart, a, b, apex);
    return side ? side->triangle : LMB_NONE;
}

static uint32_t first_corner(const lmb_chart *chart, const lmb_side *side) {
    return lmb_chart_corner(chart, side->triangle, side->rising ? side->low : side->high);
}

static void number_seams(lmb_chart *chart, size_t side_count) {
    for (size_t first = 0, end; first < side_count; first = end) {
        end = lmb_edge_end(chart->sides, first, side_count);
        for (size_t i = first; i < end; i++)
            chart->seam_after[first_corner(chart, &chart->sides[i])] = chart->seam_count;
        chart->first_side[++chart->seam_count] = (uint32_t)end;
    }
}

void lmb_chart_join_corners(const lmb_chart *chart, const uint8_t *cuts, uint32_t *sets) {
    for (uint32_t seam = 0; seam < chart->seam_count; seam++) {
        if (cuts && cuts[seam]) continue;
        const lmb_side *first = chart->sides + chart->first_side[seam];
        for (const lmb_side *side = first + 1; side < chart->sides + chart->first_side[seam + 1]; side++) {
            lmb_sets_join(sets, lmb_chart_corner(chart, first->triangle, first->low),
                          lmb_chart_corner(chart, side->triangle, first->low));
            lmb_sets_join(sets, lmb_chart_corner(chart, first->triangle, first->high),
                          lmb_chart_corner(chart, side->triangle, first->high));
        }
    }
}

static bool glue_points(lmb_chart *chart, size_t corner_count, lmb_arena *arena, lmb_error *error) {
    chart->glued = lmb_sets_new(arena, corner_count, error);
    if (!chart->glued) return false;
    lmb_chart_join_corners(chart, NULL, chart->glued);
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        uint32_t first = chart->corners.items[chart->corners.first[chart->whole->view.particles.triangles[corner]]];
        chart->glued[corner] = chart->glued[corner] == corner ? first : corner;
    }
    return true;
}

static void find_constraints(lmb_chart *chart) {
    const lmb_particles_desc *p = &chart->whole->view.particles;
    for (size_t e = 0; e < p->edge_count; e++) {
        const lmb_side *side = find_side(chart, p->edges[2 * e], p->edges[2 * e + 1], LMB_NONE);
        chart->edge_seams[e] = side ? chart->seam_after[first_corner(chart, side)] : LMB_NONE;
    }
    for (size_t b = 0; b < p->bend_count; b++)
        for (size_t wing = 0; wing < 2; wing++)
            chart->wings[b][wing] =
                find_triangle(chart, p->bends[4 * b], p->bends[4 * b + 1], p->bends[4 * b + 2 + wing]);
}

static uint32_t home_of_face(const lmb_chart *chart, const uint32_t face[3]) {
    uint32_t at[3];
    for (int k = 0; k < 3; k++) {
        if (chart->vertex_homes[face[k]] != LMB_NONE) return chart->vertex_homes[face[k]];
        at[k] = chart->whole->view.embedding[face[k]].particles[0];
    }
    /* One that the weld collapsed to a line goes with any triangle along it. */
    if (at[0] == at[1] || at[1] == at[2] || at[2] == at[0])
        return find_triangle(chart, at[0], at[0] == at[1] ? at[2] : at[1], LMB_NONE);
    return find_triangle(chart, at[0], at[1], at[2]);
}

static void find_homes(lmb_chart *chart) {
    const lmb_rest_shape *whole = chart->whole;
    for (uint32_t v = 0; v < whole->view.vertex_count; v++) {
        const uint32_t *at = whole->view.embedding[v].particles;
        chart->vertex_homes[v] = at[0] == at[1] ? LMB_NONE : find_triangle(chart, at[0], at[1], at[2]);
    }
    for (size_t f = 0; f < whole->face_count; f++) chart->face_homes[f] = home_of_face(chart, whole->faces + 3 * f);
}

bool lmb_chart_build(lmb_chart *chart, const lmb_rest_shape *whole, lmb_arena *arena, lmb_error *error) {
    const lmb_particles_desc *p = &whole->view.particles;
    size_t corner_count = 3 * (size_t)p->triangle_count;
    *chart = (lmb_chart){.context = arena->context,
                         .whole = whole,
                         .sides = lmb_sort_sides(p->triangles, p->triangle_count, arena, error)};
    bool ok =
        chart->sides && lmb_buckets_build(&chart->corners, p->triangles, corner_count, p->particle_count, arena, error);
    chart->first_side = take(arena, corner_count + 1, &ok, error);
    chart->seam_after = take(arena, corner_count, &ok, error);
    chart->edge_seams = take(arena, p->edge_count, &ok, error);
    chart->wings = (uint32_t(*)[2])take(arena, 2 * (size_t)p->bend_count, &ok, error);
    chart->face_homes = take(arena, whole->face_count, &ok, error);
    chart->vertex_homes = take(arena, whole->view.vertex_count, &ok, error);
    if (!ok) return false;
    number_seams(chart, corner_count);
    find_constraints(chart);
    find_homes(chart);
    return glue_points(chart, corner_count, arena, error);
}
