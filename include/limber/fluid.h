/* Fluid bodies: droplets on springs from a centre, which push one another apart.
 *
 * The centre is free, so the blob falls, splashes and gathers itself where it lands. A body with pins, or one that
 * `lmb_body_move_pins` has been called on, has its centre held there instead, and the centre carries its weight. */
#ifndef LIMBER_FLUID_H
#define LIMBER_FLUID_H

#include <limber/soft.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Your own droplets, about a centre at the origin. To fill a surface with them, use `lmb_rest_shape_from_surface`. */
typedef struct lmb_droplets_desc {
    const lmb_context *context;
    /** Where each one starts, and in w its radius. It collides as if larger by the material's `collision_margin`. */
    const lmb_vec4 *balls;
    const lmb_vec4 *colors; /**< Linear RGBA. NULL means white. */
    uint32_t count;
    float blend; /**< How far past its radius a droplet melts into others when drawn. 0 means the mean radius. */
    /** Every spring pulls to the centre itself, with no rest length, and not to where its droplet starts. */
    bool gather;
} lmb_droplets_desc;

/** The shape's particles and vertices are its droplets. */
LMB_API lmb_rest_shape *lmb_rest_shape_from_droplets(const lmb_droplets_desc *desc, lmb_error *error);

/** Droplets to draw. The fields mean what those of `lmb_metaballs_desc` do, and none is left to default. */
typedef struct lmb_droplets {
    const lmb_vec4 *balls; /**< Each one's centre, and in w its radius. */
    const lmb_vec4 *colors;
    uint32_t count;
    float blend;
} lmb_droplets;

/** A fluid body's droplets, relative to its origin; any other kind fails. They are in the body's own memory, and good
 *  until it is next read or is removed. `fraction` and threads are as for `lmb_body_vertices`. Allocates nothing. */
LMB_API bool lmb_body_droplets(lmb_world *world, lmb_body_id id, float fraction, lmb_droplets *droplets,
                               lmb_error *error);

#ifdef __cplusplus
}
#endif
#endif
