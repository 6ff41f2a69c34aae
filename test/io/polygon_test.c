/* An OBJ's polygons into triangles. Triangles that all wind as the polygon does, and whose areas add up to its own,
 * cover it exactly. */
#include "loading.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct point {
    int x, y; /* Whole numbers, so that areas are exact and corners often line up. */
} point;

static double turn(point a, point b, point c) {
    return (double)(b.x - a.x) * (c.y - a.y) - (double)(b.y - a.y) * (c.x - a.x);
}

/* `plane` picks one of six ways to lie in space, some of them slanted. */
static const char *write_polygon(const point *points, int count, int plane) {
    const char *path = scratch_text("polygon.obj", "");
    FILE *file = fopen(path, "a");
    expect(file);
    for (int i = 0; i < count; i++) {
        int v[3] = {points[i].x, points[i].y, plane < 3 ? 7 : 2 * points[i].x - points[i].y};
        fprintf(file, "v %d %d %d\n", v[plane % 3], v[(plane + 1) % 3], v[(plane + 2) % 3]);
    }
    fputc('f', file);
    for (int i = 0; i < count; i++) fprintf(file, " %d", i + 1);
    expect(fclose(file) == 0);
    return path;
}

static void expect_covered(const point *points, int count, int plane) {
    double area = 0, covered = 0;
    for (int i = 2; i < count; i++) area += turn(points[0], points[i - 1], points[i]);
    loaded in;
    load(&in, write_polygon(points, count, plane));
    const lmb_mesh *mesh = primitive_of(&in, 0);
    assert_int_equal(lmb_mesh_face_count(mesh), count - 2);
    assert_int_equal(lmb_mesh_vertex_count(mesh), count);
    for (uint32_t face = 0, v[3]; lmb_mesh_face_vertices(mesh, face, v); face++) {
        double own = turn(points[v[0]], points[v[1]], points[v[2]]);
        expect_that(own * area >= 0, "triangle %u of a %d-gon is flipped", face, count);
        covered += own;
    }
    expect_near(covered, area, 0);
    unload(&in);
}

static bool lies_on(point a, point b, point p) {
    return turn(a, b, p) == 0 && (p.x - a.x) * (p.x - b.x) + (p.y - a.y) * (p.y - b.y) <= 0;
}

static bool meet(point a, point b, point c, point d) {
    if (turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0) return true;
    return lies_on(a, b, c) || lies_on(a, b, d) || lies_on(c, d, a) || lies_on(c, d, b);
}

static bool is_simple(const point *p, int count) {
    for (int i = 0; i < count; i++) {
        point a = p[i], b = p[(i + 1) % count], c = p[(i + 2) % count];
        if (lies_on(a, b, c) || lies_on(b, c, a)) return false;
        for (int j = i + 2; j < count - (i == 0); j++)
            if (meet(a, b, p[j], p[(j + 1) % count])) return false;
    }
    return true;
}

/* Grows a triangle by random corners, keeping those that leave it simple. */
static int random_polygon(uint64_t *seed, point *points, int most, uint32_t side) {
    int count = 3, way = (int)random_below(seed, 2);
    points[0] = (point){1, 1}, points[1 + way] = (point){3, 1}, points[2 - way] = (point){1, 3};
    for (int attempt = 0; attempt < 10 * most && count < most; attempt++) {
        int at = (int)random_below(seed, (uint32_t)count);
        for (int i = count; i > at; i--) points[i] = points[i - 1];
        points[at].x = (int)random_below(seed, side);
        points[at].y = (int)random_below(seed, side);
        if (is_simple(points, count + 1))
            count++;
        else
            for (int i = at; i < count; i++) points[i] = points[i + 1];
    }
    return count;
}

TEST(random_simple_polygons_are_covered_exactly) {
    uint64_t seed = 1;
    for (int round = 0; round < 600; round++) {
        point points[41];
        int count = random_polygon(&seed, points, 4 + round % 37, round % 4 ? 8 : 200);
        expect_covered(points, count, (int)random_below(&seed, 6));
    }
}

static void expect_covered_from_each_corner(const point *points, int count) {
    for (int start = 0; start < count; start++) {
        point turned[16];
        for (int i = 0; i < count; i++) turned[i] = points[(start + i) % count];
        expect_covered(turned, count, start % 6);
    }
}

TEST(a_hole_joined_by_a_slit_stays_open) {
    expect_covered_from_each_corner(
        (point[]){{0, 0}, {6, 0}, {6, 6}, {0, 6}, {0, 0}, {2, 2}, {2, 4}, {4, 4}, {4, 2}, {2, 2}}, 10);
}

TEST(repeated_corners_and_spikes_do_no_harm) {
    expect_covered_from_each_corner((point[]){{0, 0}, {4, 0}, {4, 0}, {2, 1}, {2, 1}, {4, 4}, {0, 4}, {0, 0}}, 8);
    expect_covered_from_each_corner((point[]){{0, 0}, {4, 0}, {9, 0}, {4, 0}, {2, 2}, {4, 4}, {0, 4}}, 7);
    expect_covered_from_each_corner((point[]){{0, 0}, {1, 1}, {3, 3}, {2, 2}, {2, 2}}, 5);
}

TEST(huge_polygons_are_covered_exactly) {
    enum { COUNT = 20000 };
    point *points = malloc(COUNT * sizeof *points);
    expect(points);
    for (int i = 0; i < COUNT; i++)
        points[i] = (point){(int)(4e6 * cos(2 * LMB_PI * i / COUNT)), (int)(4e6 * sin(2 * LMB_PI * i / COUNT))};
    expect_covered(points, COUNT, 0); /* A circle, dented by rounding. */
    for (int i = 0; i < COUNT / 2; i++) {
        points[i] = (point){i, i % 2 * 50};
        points[COUNT - 1 - i] = (point){i, i % 2 * 50 + 1};
    }
    expect_covered(points, COUNT, 1); /* A zigzag ribbon, whose only ears are at its ends. */
    free(points);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_simple_polygons_are_covered_exactly),
        cmocka_unit_test(a_hole_joined_by_a_slit_stays_open),
        cmocka_unit_test(repeated_corners_and_spikes_do_no_harm),
        cmocka_unit_test(huge_polygons_are_covered_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
