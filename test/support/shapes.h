/* Small meshes built in code, centred on the origin and wound counter-clockwise seen from outside. */
#ifndef TEST_SUPPORT_SHAPES_H
#define TEST_SUPPORT_SHAPES_H

#include <limber/limber.h>

/* Start one as `{0}`; each `soup_add_...` appends, with its own vertices. */
typedef struct soup {
    lmb_vec3 *positions, *normals;
    lmb_vec4 *tangents;
    float *uvs;
    uint32_t *triangles;
    uint32_t vertex_count, triangle_count;
} soup;

uint32_t soup_add_vertex(soup *shape, lmb_vec3 position, lmb_vec3 normal, lmb_vec3 tangent, float u, float v);
void soup_add_triangle(soup *shape, uint32_t a, uint32_t b, uint32_t c);
/* A parallelogram of `columns` × `rows` quads that faces along across × up. */
void soup_add_sheet(soup *shape, lmb_vec3 center, lmb_vec3 across, lmb_vec3 up, int columns, int rows);
/* Six separate sheets, so with 1 division it has 24 vertices and hard edges. */
void soup_add_box(soup *shape, lmb_vec3 center, lmb_vec3 size, int divisions);
/* With a seam, and a row of vertices at each pole. */
void soup_add_uv_sphere(soup *shape, lmb_vec3 center, float radius, int rings);
lmb_mesh *soup_mesh(const soup *shape, const lmb_context *context);
void soup_free(soup *shape);

/* The volume that the soup's triangles enclose when its vertices are at `positions`. */
double enclosed_volume(const soup *shape, const lmb_vec3 *positions);

#endif
