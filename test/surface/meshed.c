#include "meshed.h"

#include "support/expect.h"
#include "support/random.h"

#include <stdlib.h>

bool try_meshing(const lmb_context *context, const lmb_metaballs_desc *desc, lmb_surface_buffers *out,
                 lmb_error *error) {
    *out = (lmb_surface_buffers){0};
    lmb_mesher *mesher = lmb_mesher_create(context, error);
    bool done = mesher && lmb_mesher_build(mesher, desc, out, error);
    if (!done && out->vertex_count) {
        *out = (lmb_surface_buffers){.positions = calloc(out->vertex_count, sizeof(lmb_vec3)),
                                     .normals = calloc(out->vertex_count, sizeof(lmb_vec3)),
                                     .colors = calloc(out->vertex_count, sizeof(lmb_vec4)),
                                     .triangles = calloc(out->triangle_count, sizeof(uint32_t[3])),
                                     .vertex_capacity = out->vertex_count,
                                     .triangle_capacity = out->triangle_count};
        done = lmb_mesher_build(mesher, desc, out, error);
    }
    lmb_mesher_destroy(mesher);
    return done;
}

lmb_surface_buffers meshed(const lmb_context *context, const lmb_metaballs_desc *desc) {
    lmb_error error;
    lmb_surface_buffers out;
    expect_ok(try_meshing(context, desc, &out, &error), &error);
    return out;
}

void free_meshed(lmb_surface_buffers *out) {
    free(out->positions);
    free(out->normals);
    free(out->colors);
    free(out->triangles);
}

void scatter_balls(uint64_t seed, uint32_t count, float least, lmb_vec4 *balls, lmb_vec4 *colors) {
    for (uint32_t i = 0; i < count; i++) {
        lmb_vec3 at = random_vec3(&seed, -1, 1), color = random_vec3(&seed, 0, 1);
        balls[i] = (lmb_vec4){at.x, at.y, at.z, random_between(&seed, least, 2 * least)};
        if (colors) colors[i] = (lmb_vec4){color.x, color.y, color.z, 1};
    }
}
