/* Cloth on a wearer of rigid parts, in a world of its own. Joint 0 carries the cloth, and joint n the wearer's part n.
 */
#ifndef TEST_WORN_OUTFIT_H
#define TEST_WORN_OUTFIT_H

#include "support/expect.h"
#include "support/shapes.h"

#include <limber/skinned.h>

#define STEP (1.0f / 60)
/* Of a cape's top edge and hem, and how far behind the origin it hangs. */
#define CAPE_TOP 1.5f
#define CAPE_HEM 0.5f
#define CAPE_Z (-0.17f)

enum { WEARER_PARTS = 3 };

typedef struct outfit {
    /* Set these, and then put it on. */
    soup cloth, wearer[WEARER_PARTS];
    const float *paint;
    lmb_soft_skin_desc skin;
    lmb_body_desc body;
    lmb_world_desc settings;

    lmb_mat4 joints[WEARER_PARTS];
    lmb_world *world;
    lmb_body_id id;
    lmb_vec3 *drawn, *normals; /* In the body's space. */
} outfit;

/* A box for a torso, and a cape 0.6 m by 1 m just behind it. With a thickness, the cape is a closed shell. */
outfit caped(int columns, int rows, float thickness);
/* Hips, two legs that hang from (±0.1, 0.9, 0), and a flared tube round them from y = 1.05 down to 0.45. */
outfit skirted(void);
bool try_on(outfit *worn, const lmb_context *context, lmb_error *error);
void put_on(outfit *worn, const lmb_context *context);
void take_off(outfit *worn);

/* Steps to the pose in `joints`, and draws that. */
void step(outfit *worn);
void run(outfit *worn, int steps);
void draw(outfit *worn, float blend);
lmb_mat4 moved_by(lmb_vec3 move);
lmb_mat4 turned_about(lmb_vec3 pivot, lmb_vec3 axis, float angle);

/* How far a drawn vertex is from its skinned place. */
float strayed(const outfit *worn, uint32_t vertex);
/* The drawn middle of the vertices that are lowest at rest. */
lmb_vec3 hem(const outfit *worn);
/* Of the deepest drawn vertex that is not pinned, inside any of the wearer's parts. */
double deepest(const outfit *worn);

#endif
