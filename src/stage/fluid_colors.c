#include "stage/fluid_colors.h"

#include "base/exact.h"
#include "soft/fluid_shape.h"

enum { SAMPLES_PER_DROPLET = 24 };
#define REACH 1.5f /* In spacings. */

typedef struct painter {
    const lmb_vec3 *droplets;
    uint32_t count;
    lmb_vec4 *colors;
    float *weights;
    uint32_t *queue;
    lmb_point_grid grid;
    lmb_scatter scatter;
    double area_each;
    float linear[256]; /* For each sRGB byte. */
} painter;

/* x^2.4 is x² times the fifth root of x², which Newton's method finds without libm. */
static float linear_from_srgb(double value) {
    if (value <= 0.04045) return (float)(value / 12.92);
    double x = (value + 0.055) / 1.055, root = sqrt(x);
    for (int i = 0; i < 6; i++) root = (4 * root + x * x / (root * root * root * root)) / 5;
    return (float)(x * x * root);
}

static size_t texel_along(double at, lmb_wrap wrap, uint32_t size) {
    if (wrap == LMB_WRAP_REPEAT) at -= floor(at);
    if (wrap == LMB_WRAP_MIRROR) at = 1 - fabs(at - 2 * floor(at / 2) - 1);
    return at > 0 ? (at < 1 ? (size_t)(at * size) : size - 1) : 0;
}

static lmb_vec4 texture_color(const painter *paint, const lmb_texture *texture, lmb_vec4 uv) {
    const lmb_image_desc *image = lmb_image_data(texture->image);
    bool scaled = texture->uv_scale[0] != 0 || texture->uv_scale[1] != 0;
    double u = uv.x * (scaled ? texture->uv_scale[0] : 1), v = uv.y * (scaled ? texture->uv_scale[1] : 1);
    double cosine = lmb_cos(texture->uv_rotation), sine = lmb_sin(texture->uv_rotation);
    size_t x = texel_along(cosine * u + sine * v + texture->uv_offset[0], texture->wrap_u, image->width);
    size_t y = texel_along(cosine * v - sine * u + texture->uv_offset[1], texture->wrap_v, image->height);
    const uint8_t *texel = image->pixels + 4 * (y * image->width + x);
    return (lmb_vec4){paint->linear[texel[0]], paint->linear[texel[1]], paint->linear[texel[2]], (float)texel[3] / 255};
}

static lmb_vec4 product(lmb_vec4 a, lmb_vec4 b) { return (lmb_vec4){a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w}; }

static lmb_vec4 add_scaled(lmb_vec4 a, lmb_vec4 b, float s) {
    return lmb_with_w(lmb_v3_add_scaled(lmb_xyz(a), lmb_xyz(b), s), a.w + b.w * s);
}

static lmb_vec4 interpolated(const lmb_array *array, const uint32_t vertices[3], const float weights[3]) {
    lmb_vec4 sum = {0, 0, 0, 0}, value;
    for (int c = 0; c < 3; c++) {
        lmb_array_read(array, vertices[c], 1, 4, &value.x);
        sum = add_scaled(sum, value, weights[c]);
    }
    return sum;
}

static lmb_vec4 color_at(const painter *paint, const lmb_vertices *part, const uint32_t vertices[3],
                         const float weights[3]) {
    lmb_vec4 color = part->material->color;
    lmb_array own = lmb_mesh_array(part->mesh, LMB_COLOR);
    if (own.data) color = product(color, interpolated(&own, vertices, weights));
    const lmb_texture *texture = &part->material->textures[LMB_TEXTURE_COLOR];
    if (!texture->image || !lmb_image_data(texture->image)->pixels) return color;
    lmb_array uvs = lmb_mesh_array(part->mesh, (lmb_attribute)(LMB_UV0 + texture->uv_set));
    return uvs.data ? product(color, texture_color(paint, texture, interpolated(&uvs, vertices, weights))) : color;
}

/* Returns the part's area. It only measures while `area_each` is 0. */
static double paint_part(painter *paint, const lmb_vertices *part) {
    double total = 0;
    uint32_t vertices[3];
    for (uint32_t face = 0; lmb_mesh_face_vertices(part->mesh, face, vertices) == 3; face++) {
        lmb_vec3 corners[3];
        for (int c = 0; c < 3; c++) corners[c] = lmb_mat4_point(&part->transform, part->positions[vertices[c]]);
        float area = lmb_face_area(corners, (const uint32_t[]){0, 1, 2});
        total += area;
        if (paint->area_each > 0) paint->scatter.owed += area / paint->area_each;
        for (float weights[3]; lmb_scatter_next(&paint->scatter, weights);) {
            uint32_t i =
                lmb_grid_nearest(&paint->grid, paint->droplets, lmb_weighted_point(corners, weights), LMB_NONE);
            if (i == LMB_NONE) continue;
            paint->colors[i] = add_scaled(paint->colors[i], color_at(paint, part, vertices, weights), 1);
            paint->weights[i]++;
        }
    }
    return total;
}

/* The droplets within take after their neighbours, from the outside in. */
static void soak_inwards(painter *paint, lmb_vec4 otherwise) {
    uint32_t end = 0, found[LMB_MOST_NEAR_POINTS];
    for (uint32_t i = 0; i < paint->count; i++) {
        if (paint->weights[i] > 0) paint->queue[end++] = i;
        paint->colors[i] = paint->weights[i] > 0
                               ? add_scaled((lmb_vec4){0, 0, 0, 0}, paint->colors[i], 1 / paint->weights[i])
                               : otherwise;
    }
    /* Meanwhile a weight is minus the distance to the droplet whose colour was taken. */
    for (uint32_t next = 0; next < end; next++) {
        uint32_t from = paint->queue[next];
        paint->weights[from] = 1;
        for (uint32_t n = lmb_grid_near(&paint->grid, paint->droplets[from], found); n--;) {
            uint32_t to = found[n];
            float nearness = -lmb_v3_length(lmb_v3_sub(paint->droplets[to], paint->droplets[from])) - LMB_ZERO;
            if (nearness * paint->grid.per_metre < -1 || (paint->weights[to] != 0 && paint->weights[to] >= nearness))
                continue;
            if (paint->weights[to] == 0) paint->queue[end++] = to;
            paint->weights[to] = nearness;
            paint->colors[to] = paint->colors[from];
        }
    }
}

bool lmb_color_droplets(const lmb_context *context, const lmb_soft_binding *binding, lmb_vec4 *colors,
                        lmb_error *error) {
    const lmb_rest_shape *shape = *binding->shape;
    painter paint = {.droplets = shape->view.particles.positions, .count = shape->view.vertex_count, .colors = colors};
    lmb_arena scratch = {.context = context};
    paint.weights = lmb_arena_allocate(&scratch, paint.count, sizeof *paint.weights, error);
    paint.queue = lmb_arena_allocate(&scratch, paint.count, sizeof *paint.queue, error);
    bool ok = paint.weights && paint.queue && lmb_grid_create(&paint.grid, paint.count, &scratch, error);
    if (ok) {
        for (int i = 0; i < 256; i++) paint.linear[i] = linear_from_srgb(i / 255.0);
        lmb_grid_fill(&paint.grid, REACH * shape->spacing, paint.droplets, paint.count);
        double area = 0;
        for (uint32_t p = 0; p < binding->part_count; p++) area += paint_part(&paint, &binding->parts[p]->vertices);
        paint.area_each = area / SAMPLES_PER_DROPLET / paint.count;
        for (uint32_t p = 0; p < binding->part_count; p++) paint_part(&paint, &binding->parts[p]->vertices);
        soak_inwards(&paint, binding->parts[0]->vertices.material->color);
    }
    lmb_arena_clear(&scratch);
    return ok;
}
