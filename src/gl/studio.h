/* The camera, lights and planes of one frame, in studio space: the world moved and scaled so that the subject just
 * fits the unit sphere. No shader sees the subject's real size or place, so neither can change its look. */
#ifndef LIMBER_GL_STUDIO_H
#define LIMBER_GL_STUDIO_H

#include "gl/blocks.h"

#include <limber/gl.h>

typedef struct lmb_gl_studio {
    lmb_vec3 center; /* Of the subject, in the world. */
    double scale;
    float blend;        /* The stage's, between its last two steps. */
    lmb_bounds casters; /* The subject and the solid colliders near it. */
    lmb_mat4 to_clip, to_shadow_clip;
    lmb_mat4 to_overlay_clip; /* The same view, with depths a little nearer, for marks that lie on a surface. */
    lmb_gl_frame_block frame;
    bool has_floor;
    lmb_vec4 floor;                 /* Planes are (normal, w), with a point's height being normal · point + w. */
    lmb_collider_id floor_collider; /* None if the floor is the view's ground. */
} lmb_gl_studio;

/* Steps `*id`, starting from "none", and gives that collider where it is shown. False after the last. */
static inline bool lmb_gl_next_collider(const lmb_world *world, float blend, lmb_collider_id *id,
                                        lmb_collider_desc *shown) {
    *id = lmb_world_next_collider(world, *id);
    if (!id->generation) return false;
    lmb_transform place = lmb_collider_place(world, *id, blend);
    *shown = *lmb_collider_data(world, *id);
    shown->position = place.position;
    shown->rotation = place.rotation;
    shown->scale = place.scale;
    return true;
}

lmb_gl_studio lmb_gl_studio_for(const lmb_view_desc *view, const lmb_stage *stage);
lmb_vec3 lmb_gl_studio_point(const lmb_gl_studio *studio, lmb_vec3 point);
lmb_mat4 lmb_gl_studio_matrix(const lmb_gl_studio *studio, const lmb_mat4 *to_world);
/* Sets the block's matrices for vertices that lie round `pivot` and that `to_world` places. */
void lmb_gl_studio_place(const lmb_gl_studio *studio, const lmb_mat4 *to_world, lmb_vec3 pivot,
                         lmb_gl_item_block *block);
/* False if the collider is not a plane, or the camera is behind it. */
bool lmb_gl_studio_plane(const lmb_gl_studio *studio, const lmb_collider_desc *collider, lmb_vec4 *plane);
/* To the clip space of a square map on the plane, onto which the casters fall along `to_light`. */
lmb_mat4 lmb_gl_studio_footprint(const lmb_gl_studio *studio, lmb_vec4 plane, lmb_vec3 to_light, float margin,
                                 float *half_width);

#endif
