/* Scenes built in code, pictures of them, and ways to read the pictures. */
#ifndef TEST_GL_SHOTS_H
#define TEST_GL_SHOTS_H

#include "support/expect.h"
#include "support/shapes.h"

#include <limber/gl.h>

enum { SHOT_SIDE = 160 };

typedef struct shot {
    lmb_camera camera;
    uint8_t pixels[SHOT_SIDE][SHOT_SIDE][4];
} shot;

/* A cmocka group's setup and teardown: a headless context, and the renderer that `take` uses. */
int open_renderer(void **state);
int close_renderer(void **state);

lmb_stage *new_stage(void);
/* These add an actor of one node. The first leaves the caller's reference alone; the second frees the soup. */
lmb_actor_id put_mesh(lmb_stage *stage, const lmb_mesh *mesh, lmb_material material, lmb_transform transform);
lmb_actor_id put_soup(lmb_stage *stage, soup *shape, lmb_material material);
/* The actor's model is the shape. */
lmb_actor_id put_shape(lmb_stage *stage, lmb_shape_desc shape, lmb_material material, lmb_actor_desc actor);
lmb_actor_id put_droplets(lmb_stage *stage, lmb_droplets_desc droplets, lmb_material material, bool raymarch);
/* A square of side 2 that faces +z. */
lmb_actor_id put_card(lmb_stage *stage, float z, lmb_material material);
lmb_actor_id put_ball(lmb_stage *stage, lmb_vec3 center, float radius, lmb_material material);
void put_collider(lmb_stage *stage, lmb_collider_desc collider);
/* The card's mesh, with normals, tangents and UVs. Edit the desc, then make a mesh of it. */
lmb_mesh_desc card_desc(void);
lmb_actor_id put_desc(lmb_stage *stage, const lmb_mesh_desc *desc, lmb_material material);

lmb_material matte(float red, float green, float blue);
lmb_material unlit(float red, float green, float blue);
/* Unsmoothed. The image lasts until `close_renderer`. */
lmb_texture texture_of(uint32_t width, uint32_t height, const uint8_t *pixels);

/* Of the box from -1 to 1: from far along +z with no ground, and from straight above with one. */
lmb_view_desc front_view(void);
lmb_view_desc top_view(void);
lmb_view_desc framed_view(lmb_bounds subject);

void take_with(lmb_renderer *renderer, const lmb_stage *stage, lmb_view_desc view, shot *picture);
void take(const lmb_stage *stage, lmb_view_desc view, shot *picture);
/* Takes the picture and destroys the stage. */
void take_last(lmb_stage *stage, lmb_view_desc view, shot *picture);

/* Where a point falls, from -1 to 1 rightwards and upwards, and in z its depth. */
lmb_vec3 project(lmb_camera camera, float aspect, lmb_vec3 point);
/* The pixel that shows a point: as stored, from 0 to 255, and as linear light averaged over its channels. */
lmb_vec3 color_at(const shot *picture, lmb_vec3 point);
float light_at(const shot *picture, lmb_vec3 point);
/* Linear light as sRGB stores it, from 0 to 255. */
lmb_vec3 encoded(float red, float green, float blue);
/* How many pixels differ by more than `tolerance` in some channel. */
int count_differences(const shot *a, const shot *b, int tolerance);

#endif
