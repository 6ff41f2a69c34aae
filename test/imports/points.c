#include "points.h"

#include <stdlib.h>
#include <string.h>

static void append(points *list, lmb_vec3 point) {
    if ((list->count & (list->count - 1)) == 0) {
        lmb_vec3 *longer = realloc(list->items, (2 * list->count + 1) * sizeof *longer);
        expect(longer);
        list->items = longer;
    }
    expect(isfinite(point.x + point.y + point.z));
    list->items[list->count++] = point;
}

points points_posed(const lmb_model *model, const char *clip, double time) {
    lmb_error error;
    lmb_actor_id actor;
    lmb_stage *stage = lmb_stage_create(NULL, &error);
    expect_ok(lmb_stage_add(stage, &(lmb_actor_desc){.model = model, .clip = clip ? clip : "none"}, &actor, &error),
              &error);
    expect_ok(lmb_stage_update(stage, time, &error), &error);
    points list = {0};
    for (int part = 0; part < lmb_actor_part_count(stage, actor); part++) {
        const lmb_vertices *vertices = lmb_actor_vertices(stage, actor, part);
        for (uint32_t v = 0; v < vertices->count; v++)
            append(&list, lmb_mat4_point(&vertices->transform, vertices->positions[v]));
    }
    lmb_stage_destroy(stage);
    return list;
}

points points_of_obj(const char *path, float scale) {
    char *text = read_whole_file(path, NULL);
    expect_that(text, "cannot read %s", path);
    points list = {0};
    for (char *at = text; (at = strstr(at, "\nv "));) {
        float x = strtof(at + 3, &at), y = strtof(at, &at), z = strtof(at, &at);
        append(&list, lmb_v3_scale(lmb_v3(x, y, z), scale));
    }
    free(text);
    return list;
}

static float furthest(points from, points to) {
    float worst = 0;
    for (size_t i = 0; i < from.count; i++) {
        float nearest = INFINITY;
        for (size_t j = 0; j < to.count && nearest > worst; j++)
            nearest = lmb_min(nearest, lmb_v3_length(lmb_v3_sub(from.items[i], to.items[j])));
        worst = lmb_max(worst, nearest);
    }
    return worst;
}

double points_apart(points actual, points expected) {
    expect(actual.count && expected.count);
    lmb_bounds bounds = lmb_bounds_empty();
    for (size_t i = 0; i < expected.count; i++) bounds = lmb_bounds_with_point(bounds, expected.items[i]);
    double apart = lmb_max(furthest(actual, expected), furthest(expected, actual)) / lmb_bounds_size(bounds);
    free(actual.items);
    free(expected.items);
    return apart;
}

/* NOLINTBEGIN(*-reserved-identifier): the sanitizer's names. */
void __lsan_disable(void) __attribute__((weak));
void __lsan_enable(void) __attribute__((weak));
/* NOLINTEND(*-reserved-identifier) */

void excuse_assimps_leak(bool on) {
    if (__lsan_disable) (on ? __lsan_disable : __lsan_enable)();
}

void require_assimp_for(const char *path) {
#ifdef LIMBER_WITH_ASSIMP
    (void)path;
#else
    expect_refused(path, LMB_ERROR_UNSUPPORTED, "install it (libassimp-dev");
    exit(77);
#endif
}
