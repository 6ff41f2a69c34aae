/* Models built in code, and short forms of the calls that every test of the stage makes. */
#ifndef TEST_STAGE_CAST_H
#define TEST_STAGE_CAST_H

#include "support/expect.h"
#include "support/shapes.h"

extern lmb_error error;

/* A skeleton under a turned parent of scale 0.01, with a knee of uneven scale. Its parts are one box three times:
 * "body" and "fin" on different skins, and "prop" on the knee. Over the 2 s of its clip "bend", the knee turns
 * 1.5 radians about z and the body's morph weight goes from 0 to 1. */
lmb_model *new_rig(int divisions);
enum { RIG_BODY, RIG_FIN, RIG_PROP, RIG_PARTS };
/* Where a vertex of that box is at that time, worked out in doubles with none of the library's maths. */
lmb_vec3 rig_reference(int part, lmb_vec3 rest, double time);

/* "base" holds the chain "bone0" to "bone4", which runs 0.5 m along +z and ends in "tip", a small cube. The clip "wag"
 * turns the base to and fro about y twice a second, and "dash" moves it along x in surges, 1 m each second. If `own` is
 * set, the model brings a spring rig for the chain. */
lmb_model *new_tail(bool own);
enum { TAIL_BASE, TAIL_BONE, TAIL_TIP = TAIL_BONE + 5, TAIL_NODES };

/* One node with the soup as its mesh. Frees the soup's content unless `keep`. */
lmb_model *model_of_soup(soup *shape, bool keep);
/* A root node for each mesh. `nodes` may be NULL; only its names, transforms and `hidden` are read. */
lmb_model *model_of_meshes(lmb_mesh *const *meshes, const lmb_model_node *nodes, uint32_t count);
lmb_model *new_cube(float side);

lmb_stage *new_stage(const lmb_context *context);
/* With a floor at that height. */
lmb_stage *new_stage_with_floor(const lmb_context *context, float height);
lmb_actor_id add_actor(lmb_stage *stage, lmb_actor_desc desc);
void run(lmb_stage *stage, int frames, double seconds);
lmb_node_id actor_node(const lmb_stage *stage, lmb_actor_id actor, const char *name);
void set_transform(lmb_stage *stage, lmb_node_id node, lmb_vec3 position, lmb_quat rotation, lmb_vec3 scale);

lmb_vec3 world_vertex(const lmb_vertices *part, uint32_t vertex);
/* Of every part's vertices, transform and bounds. */
uint64_t hash_actors(const lmb_stage *stage);
/* Its bounds are tight, its normals unit, and its triangles wind as its normals and `mirrored` say. */
void expect_sound(const lmb_vertices *part);

#endif
