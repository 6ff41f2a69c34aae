/* The outlines of solid colliders, and for a plane, a patch of grid near the subject with its normal. */
#include "gl/camera.h"
#include "gl/overlays.h"

enum { ARC_STEPS = 16, GRID_CELLS = 4 };

#define LINE_RADIUS 0.9f

static const lmb_gl_pen pen = {{0.1f, 1, 0.45f, 1}, .hidden_alpha = 0.25f};

/* A section of a box grown by a radius, across one of its axes. */
typedef struct loop {
    lmb_vec3 center, u, v; /* The last two are unit. */
    float half_u, half_v, radius;
} loop;

static lmb_vec3 point_on(const loop *section, int quadrant, int step) {
    float angle = (float)(LMB_PI / 2) * ((float)quadrant + (float)step / ARC_STEPS);
    float u = (quadrant % 3 == 0 ? section->half_u : -section->half_u) + section->radius * cosf(angle);
    float v = (quadrant < 2 ? section->half_v : -section->half_v) + section->radius * sinf(angle);
    return lmb_v3_add_scaled(lmb_v3_add_scaled(section->center, section->u, u), section->v, v);
}

/* Each edge of a sharp box is in two loops, so those draw only their sides along u. */
static void stroke_loop(lmb_gl_strokes *strokes, const loop *section) {
    for (int quadrant = 0; quadrant < 4; quadrant++) {
        for (int step = 0; step < ARC_STEPS && section->radius > 0; step++)
            lmb_gl_stroke_line(strokes, &pen, point_on(section, quadrant, step), point_on(section, quadrant, step + 1),
                               LINE_RADIUS);
        if (quadrant % 2 == 0 ? section->half_u > 0 : section->half_v > 0 && section->radius > 0)
            lmb_gl_stroke_line(strokes, &pen, point_on(section, quadrant, ARC_STEPS),
                               point_on(section, (quadrant + 1) % 4, 0), LINE_RADIUS);
    }
}

static void stroke_solid(lmb_gl_strokes *strokes, const lmb_collider_desc *collider) {
    const lmb_gl_studio *studio = strokes->frame->studio;
    lmb_vec3 center = lmb_gl_studio_point(studio, collider->position), axes[3];
    lmb_vec3 core = lmb_v3_scale(lmb_gl_solid_core(collider), (float)studio->scale);
    float halves[3] = {core.x, core.y, core.z}, radius = (float)(collider->radius * studio->scale);
    for (int axis = 0; axis < 3; axis++)
        axes[axis] = lmb_quat_rotate(collider->rotation, lmb_v3(axis == 0, axis == 1, axis == 2));
    for (int axis = 0; axis < 3; axis++) {
        int u = (axis + 1) % 3, v = (axis + 2) % 3;
        for (int side = halves[axis] > 0 ? -1 : 1; side <= 1; side += 2)
            stroke_loop(strokes, &(loop){lmb_v3_add_scaled(center, axes[axis], (float)side * halves[axis]), axes[u],
                                         axes[v], halves[u], halves[v], radius});
    }
}

static void stroke_plane(lmb_gl_strokes *strokes, const lmb_collider_desc *collider) {
    lmb_gl_axes axes = lmb_gl_axes_facing(lmb_v3_unit(lmb_quat_rotate(collider->rotation, collider->normal)));
    lmb_vec3 on_it = lmb_gl_studio_point(strokes->frame->studio, collider->position);
    lmb_vec3 foot = lmb_v3_scale(axes.back, lmb_v3_dot(axes.back, on_it));
    for (int line = 0; line <= GRID_CELLS; line++) {
        float offset = 2 * (float)line / GRID_CELLS - 1, radius = line % GRID_CELLS ? LINE_RADIUS / 4 : LINE_RADIUS;
        lmb_vec3 across = lmb_v3_add_scaled(foot, axes.up, offset), up = lmb_v3_add_scaled(foot, axes.right, offset);
        lmb_gl_stroke_line(strokes, &pen, lmb_v3_sub(across, axes.right), lmb_v3_add(across, axes.right), radius);
        lmb_gl_stroke_line(strokes, &pen, lmb_v3_sub(up, axes.up), lmb_v3_add(up, axes.up), radius);
    }
    lmb_gl_stroke_taper(strokes, &pen, foot, lmb_v3_add_scaled(foot, axes.back, 0.2f), 2.5f, 0.3f);
}

static void stroke_mesh(lmb_gl_strokes *strokes, const lmb_collider_desc *collider) {
    lmb_mat4 to_world =
        lmb_mat4_from_transform(&(lmb_transform){collider->position, collider->rotation, collider->scale});
    lmb_mat4 to_studio = lmb_gl_studio_matrix(strokes->frame->studio, &to_world);
    lmb_face face;
    for (uint32_t f = 0; f < lmb_mesh_face_count(collider->mesh) && lmb_mesh_face(collider->mesh, f, &face, NULL); f++)
        for (int c = 0; c < 3; c++)
            lmb_gl_stroke_line(strokes, &pen, lmb_mat4_point(&to_studio, face.corners[c]),
                               lmb_mat4_point(&to_studio, face.corners[(c + 1) % 3]), LINE_RADIUS / 3);
}

void lmb_gl_stroke_colliders(lmb_gl_strokes *strokes, const lmb_world *world) {
    lmb_collider_desc collider;
    for (lmb_collider_id id = {0}; lmb_gl_next_collider(world, strokes->frame->studio->blend, &id, &collider);) {
        if (collider.shape == LMB_COLLIDER_MESH)
            stroke_mesh(strokes, &collider);
        else
            (collider.shape == LMB_COLLIDER_PLANE ? stroke_plane : stroke_solid)(strokes, &collider);
    }
}
