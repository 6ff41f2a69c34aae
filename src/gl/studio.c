#include "gl/studio.h"

#include "gl/camera.h"
#include "gl/solids.h"

/* Planes are drawn this far below their place, so that cloth lying on one does not flicker through it. */
#define PLANE_SINK 0.002f
/* Solid colliders cast shadows up to this far from the subject's centre. Further would blur the subject's own. */
#define CASTER_REACH 2.5f
/* A line keeps one depth across its width, so on a slope it needs lifting out of the surface. */
#define OVERLAY_LIFT 0.002f

static lmb_vec3 point_in_studio(const lmb_gl_studio *studio, double x, double y, double z) {
    return lmb_v3((float)((x - studio->center.x) * studio->scale), (float)((y - studio->center.y) * studio->scale),
                  (float)((z - studio->center.z) * studio->scale));
}

lmb_vec3 lmb_gl_studio_point(const lmb_gl_studio *studio, lmb_vec3 point) {
    return point_in_studio(studio, point.x, point.y, point.z);
}

static lmb_mat4 from_rows(lmb_vec4 x, lmb_vec4 y, lmb_vec4 z, lmb_vec4 w) {
    return (lmb_mat4){{x.x, y.x, z.x, w.x, x.y, y.y, z.y, w.y, x.z, y.z, z.z, w.z, x.w, y.w, z.w, w.w}};
}

/* The row that gives (axis · point - origin) × scale. */
static lmb_vec4 row(lmb_vec3 axis, float origin, float scale) {
    return lmb_gl_v4(lmb_v3_scale(axis, scale), -origin * scale);
}

/* With no far limit, so that a floor shows however far below the subject it is. Depths are as if every point were
 * nearer by `lift` of its distance. */
static lmb_mat4 perspective(const lmb_view_desc *view, lmb_vec3 eye, lmb_gl_axes axes, float lift) {
    float zoom = 1 / tanf(view->camera.field_of_view / 2), nearest = 0.02f * lmb_max(lmb_v3_length(eye), 0.5f);
    float depth = lmb_v3_dot(axes.back, eye);
    return from_rows(row(axes.right, lmb_v3_dot(axes.right, eye), zoom * (float)view->height / (float)view->width),
                     row(axes.up, lmb_v3_dot(axes.up, eye), zoom), row(axes.back, depth - 2 * nearest / (1 - lift), -1),
                     row(axes.back, depth, -1));
}

/* Projects along two directions onto a square that holds the box with a margin. */
static lmb_mat4 fit_square(lmb_bounds box, lmb_vec3 across, lmb_vec3 up, float margin, float *half_width) {
    lmb_bounds seen = lmb_bounds_empty();
    for (int index = 0; index < 8; index++) {
        lmb_vec3 corner = lmb_gl_corner(box, index);
        seen = lmb_bounds_with_point(seen, lmb_v3(lmb_v3_dot(corner, across), lmb_v3_dot(corner, up), 0));
    }
    lmb_vec3 middle = lmb_bounds_center(seen);
    *half_width = lmb_bounds_size(seen) / 2 + margin;
    return from_rows(row(across, middle.x, 1 / *half_width), row(up, middle.y, 1 / *half_width), (lmb_vec4){0},
                     (lmb_vec4){0, 0, 0, 1});
}

static void set_depth_row(lmb_mat4 *matrix, lmb_vec4 depth) {
    matrix->m[2] = depth.x, matrix->m[6] = depth.y, matrix->m[10] = depth.z, matrix->m[14] = depth.w;
}

/* The lights turn with the camera, so that every side of a subject is shown to advantage. */
static void place_lights(lmb_gl_studio *studio, lmb_gl_axes camera) {
    float heading = atan2f(-camera.right.z, camera.right.x) * (float)(180 / LMB_PI), half_width;
    lmb_vec3 to_key = lmb_gl_direction(heading - 48, 50);
    studio->frame.to_key = lmb_gl_v4(to_key, 0);
    studio->frame.to_fill = lmb_gl_v4(lmb_gl_direction(heading + 45, 10), 0);
    studio->frame.to_rim = lmb_gl_v4(lmb_gl_direction(heading + 125, 15), 0);

    lmb_gl_axes key = lmb_gl_axes_facing(to_key);
    studio->to_shadow_clip = fit_square(studio->casters, key.right, key.up, 0.12f, &half_width);
    set_depth_row(&studio->to_shadow_clip, row(to_key, 0, -1 / ((float)LMB_GL_SHADOW_DEPTH * half_width)));
    lmb_mat4 clip_to_map = {{0.5f, 0, 0, 0, 0, 0.5f, 0, 0, 0, 0, 0.5f, 0, 0.5f, 0.5f, 0.5f, 1}};
    studio->frame.to_shadow = lmb_mat4_mul(&clip_to_map, &studio->to_shadow_clip);
}

static void add_caster(lmb_gl_studio *studio, const lmb_collider_desc *collider) {
    lmb_bounds solid = lmb_gl_solid_bounds(collider);
    lmb_vec3 reach = lmb_v3(CASTER_REACH, CASTER_REACH, CASTER_REACH);
    lmb_vec3 low = lmb_v3_max(lmb_gl_studio_point(studio, solid.min), lmb_v3_scale(reach, -1));
    lmb_vec3 high = lmb_v3_min(lmb_gl_studio_point(studio, solid.max), reach);
    if (low.x <= high.x && low.y <= high.y && low.z <= high.z)
        studio->casters = lmb_bounds_union(studio->casters, (lmb_bounds){low, high});
}

/* The floor is the nearest plane that faces up. */
static void survey_colliders(lmb_gl_studio *studio, const lmb_world *world) {
    lmb_collider_desc collider;
    for (lmb_collider_id id = {0}; lmb_gl_next_collider(world, studio->blend, &id, &collider);) {
        lmb_vec4 plane;
        if (collider.shape != LMB_COLLIDER_PLANE) {
            add_caster(studio, &collider);
        } else if (lmb_gl_studio_plane(studio, &collider, &plane) && plane.y > 0.5f &&
                   (!studio->has_floor || plane.w < studio->floor.w)) {
            studio->has_floor = true;
            studio->floor = plane;
            studio->floor_collider = id;
        }
    }
}

lmb_gl_studio lmb_gl_studio_for(const lmb_view_desc *view, const lmb_stage *stage) {
    lmb_bounds subject = lmb_gl_bounds_with_size(view->subject);
    double x = (double)subject.max.x - subject.min.x, y = (double)subject.max.y - subject.min.y;
    double z = (double)subject.max.z - subject.min.z;
    lmb_gl_studio studio = {.center = lmb_bounds_center(subject), .scale = 2 / sqrt(x * x + y * y + z * z)};
    studio.casters = (lmb_bounds){lmb_gl_studio_point(&studio, subject.min), lmb_gl_studio_point(&studio, subject.max)};

    lmb_vec3 eye = lmb_gl_studio_point(&studio, view->camera.position);
    lmb_gl_axes camera =
        lmb_gl_axes_facing(lmb_v3_unit(lmb_v3_sub(eye, lmb_gl_studio_point(&studio, view->camera.target))));
    studio.to_clip = perspective(view, eye, camera, 0);
    studio.to_overlay_clip = perspective(view, eye, camera, OVERLAY_LIFT);
    studio.frame.eye = lmb_gl_v4(eye, 1);
    studio.frame.backdrop = (lmb_vec4){0.075f, 0.098f, 0.142f, 1};

    studio.blend = lmb_stage_fraction(stage);
    survey_colliders(&studio, lmb_stage_world(stage));
    if (view->ground && !studio.has_floor && eye.y > studio.casters.min.y) {
        studio.has_floor = true;
        studio.floor = (lmb_vec4){0, 1, 0, PLANE_SINK - studio.casters.min.y};
    }
    place_lights(&studio, camera);
    return studio;
}

/* In doubles, and from a pivot among the vertices, so that large terms cancel here and not in the shader. */
void lmb_gl_studio_place(const lmb_gl_studio *studio, const lmb_mat4 *to_world, lmb_vec3 pivot,
                         lmb_gl_item_block *block) {
    const float *m = to_world->m;
    double at[3];
    float largest = 1e-30f;
    for (int axis = 0; axis < 3; axis++)
        at[axis] =
            (double)m[axis] * pivot.x + (double)m[4 + axis] * pivot.y + (double)m[8 + axis] * pivot.z + m[12 + axis];
    for (int index = 0; index < 12; index++) {
        block->to_studio.m[index] = (float)(m[index] * studio->scale);
        largest = lmb_max(largest, fabsf(m[index]));
    }
    lmb_vec3 place = point_in_studio(studio, at[0], at[1], at[2]), columns[3];
    float *moved = block->to_studio.m + 12;
    moved[0] = place.x, moved[1] = place.y, moved[2] = place.z, moved[3] = 1;
    block->pivot = lmb_gl_v4(pivot, 0);

    /* Cofactors turn normals as the inverse transpose does, and still exist when a part is squashed flat. */
    for (int axis = 0; axis < 3; axis++)
        columns[axis] = lmb_v3_scale(lmb_v3(m[4 * axis], m[4 * axis + 1], m[4 * axis + 2]), 1 / largest);
    block->handedness = lmb_v3_dot(columns[0], lmb_v3_cross(columns[1], columns[2])) < 0 ? -1 : 1;
    for (int axis = 0; axis < 3; axis++) {
        lmb_vec3 turned =
            lmb_v3_scale(lmb_v3_cross(columns[(axis + 1) % 3], columns[(axis + 2) % 3]), block->handedness);
        float *column = block->normal_to_studio.m + 4 * axis;
        column[0] = turned.x, column[1] = turned.y, column[2] = turned.z;
    }
}

lmb_mat4 lmb_gl_studio_matrix(const lmb_gl_studio *studio, const lmb_mat4 *to_world) {
    lmb_gl_item_block block;
    lmb_gl_studio_place(studio, to_world, lmb_v3(0, 0, 0), &block);
    return block.to_studio;
}

bool lmb_gl_studio_plane(const lmb_gl_studio *studio, const lmb_collider_desc *collider, lmb_vec4 *plane) {
    if (collider->shape != LMB_COLLIDER_PLANE) return false;
    lmb_vec3 normal = lmb_v3_unit(lmb_quat_rotate(collider->rotation, collider->normal));
    *plane = lmb_gl_v4(normal, PLANE_SINK - lmb_v3_dot(normal, lmb_gl_studio_point(studio, collider->position)));
    return lmb_v3_dot(normal, lmb_gl_xyz(studio->frame.eye)) + plane->w > 0;
}

lmb_mat4 lmb_gl_studio_footprint(const lmb_gl_studio *studio, lmb_vec4 plane, lmb_vec3 to_light, float margin,
                                 float *half_width) {
    lmb_gl_axes axes = lmb_gl_axes_facing(lmb_gl_xyz(plane));
    lmb_vec3 slide = lmb_v3_scale(to_light, -1 / lmb_v3_dot(to_light, axes.back)); /* For each unit of height. */
    lmb_mat4 matrix =
        fit_square(studio->casters, lmb_v3_add_scaled(axes.right, axes.back, lmb_v3_dot(slide, axes.right)),
                   lmb_v3_add_scaled(axes.up, axes.back, lmb_v3_dot(slide, axes.up)), margin, half_width);
    /* Depth clips away only what is under the plane. */
    float half_depth = fabsf(plane.w) + 2 * CASTER_REACH;
    set_depth_row(&matrix, row(axes.back, half_depth - plane.w - PLANE_SINK, 1 / half_depth));
    return matrix;
}
