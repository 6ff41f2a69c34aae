/* The geometry of looking at a box. */
#ifndef LIMBER_GL_CAMERA_H
#define LIMBER_GL_CAMERA_H

#include <limber/gl.h>

typedef struct lmb_gl_axes {
    lmb_vec3 right, up, back;
} lmb_gl_axes;

/* Right-handed unit axes round `back`, with `up` as near to +y as it can be. */
lmb_gl_axes lmb_gl_axes_facing(lmb_vec3 back);
/* A unit vector turned from +z towards +x by `heading`, then raised by `elevation`. Both are in degrees. */
lmb_vec3 lmb_gl_direction(float heading, float elevation);
lmb_vec3 lmb_gl_corner(lmb_bounds bounds, int corner);
/* The bounds, or for nothing or a single point, a unit box that stands there. */
lmb_bounds lmb_gl_bounds_with_size(lmb_bounds bounds);

#endif
