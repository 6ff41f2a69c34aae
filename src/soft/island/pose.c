#include "soft/island/pose.h"

/* Squared sines, below which two directions are too alike to have a third square to them. */
#define LEAST_SINE_SQUARED 0.01f

bool lmb_hull_pose_create(lmb_hull_pose *pose, const lmb_hull *hull, const lmb_rest_shape *shape, lmb_arena *arena,
                          lmb_error *error) {
    *pose = (lmb_hull_pose){.hull = hull, .grain = lmb_shape_grain(shape)};
    if (!hull) return true;
    /* Kernels read whole groups of places. */
    pose->places = lmb_arena_allocate(arena, 2 * (size_t)hull->point_count + hull->face_count + LMB_GROUP,
                                      sizeof(lmb_vec3), error);
    pose->node_bounds = lmb_arena_allocate(arena, hull->node_count, sizeof *pose->node_bounds, error);
    pose->sharp_ridges = lmb_arena_allocate(arena, hull->ridge_count, sizeof *pose->sharp_ridges, error);
    if (!pose->places || !pose->node_bounds || !pose->sharp_ridges) return false;
    pose->normals = pose->places + hull->point_count;
    pose->face_normals = pose->normals + hull->point_count;
    return true;
}

static lmb_vec3 face_vector(const lmb_hull_pose *pose, uint32_t face) {
    const lmb_hull *hull = pose->hull;
    if (hull->form != LMB_HULL_OUTLINE) return lmb_hull_face_vector(hull, pose->places, face);
    const uint32_t *c = hull->faces[face];
    return lmb_v3_cross(lmb_v3_sub(pose->places[c[1]], pose->places[c[0]]), pose->plane_normal);
}

static void fit_normals(lmb_hull_pose *pose) {
    const lmb_hull *hull = pose->hull;
    int corners = hull->form == LMB_HULL_OUTLINE ? 2 : 3;
    for (uint32_t i = 0; i < hull->point_count; i++) pose->normals[i] = lmb_v3(0, 0, 0);
    for (uint32_t f = 0; f < hull->face_count; f++) {
        lmb_vec3 vector = face_vector(pose, f);
        pose->face_normals[f] = lmb_unit_or_zero(vector);
        for (int c = 0; c < corners; c++)
            pose->normals[hull->faces[f][c]] = lmb_v3_add(pose->normals[hull->faces[f][c]], vector);
    }
    for (uint32_t i = 0; i < hull->point_count; i++) pose->normals[i] = lmb_unit_or_zero(pose->normals[i]);
}

static void fit_tree(lmb_hull_pose *pose) {
    const lmb_hull *hull = pose->hull;
    for (uint32_t n = 0; n < hull->node_count; n++) {
        lmb_bounds bounds = lmb_bounds_empty();
        for (uint32_t f = hull->nodes[n].first; f < hull->nodes[n].first + hull->nodes[n].count; f++)
            for (int c = 0; c < 3; c++) bounds = lmb_bounds_with_point(bounds, pose->places[hull->faces[f][c]]);
        pose->node_bounds[n] = bounds;
    }
    lmb_box_tree_fit(hull->nodes, hull->node_count, pose->node_bounds);
}

/* Any axes would be right. Those that the rest shape's have turned into are apt to be snug. */
static void fit_box(lmb_hull_pose *pose) {
    const lmb_hull *hull = pose->hull;
    lmb_vec3 x = {0, 0, 0}, y = x, center = lmb_bounds_center(pose->node_bounds[0]);
    for (uint32_t i = 0; i < hull->point_count; i++) {
        lmb_vec3 arm = lmb_v3_sub(pose->places[i], center);
        x = lmb_v3_add_scaled(x, arm, hull->rest[i].x - hull->middle.x);
        y = lmb_v3_add_scaled(y, arm, hull->rest[i].y - hull->middle.y);
    }
    x = lmb_unit_or_zero(x);
    lmb_vec3 z = lmb_v3_cross(x, lmb_unit_or_zero(y));
    if (!(lmb_v3_dot(z, z) > LEAST_SINE_SQUARED)) x = lmb_v3(1, 0, 0), z = lmb_v3(0, 0, 1);
    z = lmb_unit_or_zero(z);
    lmb_turned_box box = {{x, lmb_v3_cross(z, x), z}, lmb_bounds_empty()};
    for (uint32_t i = 0; i < hull->point_count; i++)
        box.spans = lmb_bounds_with_point(box.spans, lmb_along_axes(&box, pose->places[i]));
    pose->box = box;
}

void lmb_hull_pose_fit(lmb_hull_pose *pose) {
    fit_normals(pose);
    fit_tree(pose);
    fit_box(pose);
    pose->sharp_count = 0;
    for (uint32_t r = 0; r < pose->hull->ridge_count; r++)
        if (lmb_is_sharp_now(pose, &pose->hull->ridges[r])) pose->sharp_ridges[pose->sharp_count++] = r;
}

static lmb_vec3 center_of(const lmb_turned_box *box) {
    lmb_vec3 at = lmb_bounds_center(box->spans);
    return lmb_v3_add_scaled(lmb_v3_add_scaled(lmb_v3_scale(box->axes[0], at.x), box->axes[1], at.y), box->axes[2],
                             at.z);
}

static void to_floats(lmb_vec3 v, float floats[3]) { floats[0] = v.x, floats[1] = v.y, floats[2] = v.z; }

/* Along an axis of either, or square to one of each. All is in the first's axes (Gottschalk et al. 1996). */
bool lmb_turned_boxes_apart(const lmb_turned_box *a, const lmb_turned_box *b, lmb_vec3 offset, float reach) {
    lmb_vec3 between = lmb_v3_sub(lmb_v3_add(center_of(a), offset), center_of(b));
    float way[2][3], halves[2][3], turn[3][3];
    for (int side = 0; side < 2; side++) {
        const lmb_turned_box *box = side ? b : a;
        to_floats(lmb_along_axes(box, between), way[side]);
        to_floats(lmb_v3_scale(lmb_v3_sub(box->spans.max, box->spans.min), 0.5f), halves[side]);
    }
    for (int i = 0; i < 3; i++) to_floats(lmb_along_axes(b, a->axes[i]), turn[i]);
    bool apart = false;
    for (int i = 0; i < 3; i++) {
        float along_a = fabsf(way[0][i]) - halves[0][i], along_b = fabsf(way[1][i]) - halves[1][i];
        for (int j = 0; j < 3; j++)
            along_a -= halves[1][j] * fabsf(turn[i][j]), along_b -= halves[0][j] * fabsf(turn[j][i]);
        apart |= (along_a > reach) | (along_b > reach);
    }
    for (int i = 0, i1 = 1, i2 = 2; i < 3 && !apart; i1 = i2, i2 = i++)
        for (int j = 0, j1 = 1, j2 = 2; j < 3; j1 = j2, j2 = j++) {
            float gap = fabsf(way[0][i2] * turn[i1][j] - way[0][i1] * turn[i2][j]) -
                        halves[0][i1] * fabsf(turn[i2][j]) - halves[0][i2] * fabsf(turn[i1][j]) -
                        halves[1][j1] * fabsf(turn[i][j2]) - halves[1][j2] * fabsf(turn[i][j1]);
            float squared = 1 - turn[i][j] * turn[i][j];
            apart |= (gap > 0) & (squared > LEAST_SINE_SQUARED) & (gap * gap > reach * reach * squared);
        }
    return apart;
}
