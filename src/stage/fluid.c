/* A fluid on the stage. Its first part shows the droplets, meshed or as they are, and the others show nothing. */
#include <limber/surface.h>

#include "base/check.h"
#include "base/exact.h"
#include "base/placement.h"
#include "soft/shape.h"
#include "stage/fluid_colors.h"

#include <string.h>

#define ROUGHNESS 0.15f
/* A smooth minimum needs this much more blend to melt a filled shape as metaballs do. */
#define RAYMARCHED_BLEND 2.0f
/* The cell ÷ the mean radius is the cube root of the count ÷ this, within these bounds: a few droplets get fine cells,
 * and many get cells that can still hold each one. */
#define CELLS_ACROSS 16
#define FINEST_CELL 0.1f
#define COARSEST_CELL 0.8f
/* A splash has several times the surface of the blob. */
enum { ROOM_TO_GROW = 3 };
/* A root that has moved by less, in spacings or as a quaternion, has only been rounded. */
#define LEAST_MOVE 1e-4f

typedef struct fluid {
    lmb_mesher *mesher;
    lmb_metaballs_desc metaballs;
    lmb_vec4 *balls, *colors; /* Copies, since the user may take the body out of the world while they are on show. */
    lmb_arena arena;          /* Of the buffers. */
    lmb_surface_buffers buffers;
    lmb_material material;
    bool filled, raymarch, meshed, warned;
} fluid;

static bool grow_buffers(fluid *own, lmb_error *error) {
    lmb_arena arena = {.context = own->arena.context};
    lmb_surface_buffers grown = {.vertex_capacity = ROOM_TO_GROW * own->buffers.vertex_count,
                                 .triangle_capacity = ROOM_TO_GROW * own->buffers.triangle_count};
    grown.positions = lmb_arena_allocate(&arena, grown.vertex_capacity, sizeof *grown.positions, error);
    grown.normals = lmb_arena_allocate(&arena, grown.vertex_capacity, sizeof *grown.normals, error);
    grown.colors = lmb_arena_allocate(&arena, grown.vertex_capacity, sizeof *grown.colors, error);
    grown.triangles = lmb_arena_allocate(&arena, grown.triangle_capacity, sizeof(uint32_t[3]), error);
    bool ok = grown.positions && grown.normals && grown.colors && grown.triangles;
    lmb_arena_clear(ok ? &own->arena : &arena);
    if (!ok) return false;
    own->arena = arena;
    own->buffers = grown;
    return true;
}

static void show_surface(lmb_vertices *vertices, lmb_surface_buffers surface) {
    vertices->faces_revision += vertices->count || surface.vertex_count;
    vertices->count = surface.vertex_count;
    vertices->positions = surface.positions;
    vertices->normals = surface.normals;
    vertices->tangents = NULL;
    vertices->colors = surface.colors;
    vertices->indices = surface.triangles;
    vertices->index_count = 3 * surface.triangle_count;
}

static bool mesh_droplets(fluid *own, lmb_error *error) {
    lmb_error why;
    if (lmb_mesher_build(own->mesher, &own->metaballs, &own->buffers, &why)) return true;
    if (!own->buffers.vertex_count) return LMB_FAIL(error, why.code, "%s", why.message);
    return grow_buffers(own, error) && lmb_mesher_build(own->mesher, &own->metaballs, &own->buffers, error);
}

static bool remesh(const lmb_stage *stage, const lmb_soft_binding *binding, lmb_error *error) {
    (void)stage;
    fluid *own = binding->state;
    if (own->meshed) return true;
    if (!mesh_droplets(own, error)) return false;
    own->meshed = true;
    lmb_vertices *vertices = &binding->parts[0]->vertices;
    show_surface(vertices, own->buffers);
    for (uint32_t v = 0; own->raymarch && v < vertices->count; v++)
        vertices->bounds = lmb_bounds_with_point(vertices->bounds, vertices->positions[v]);
    return true;
}

static void show_droplets(lmb_vertices *vertices, const lmb_metaballs_desc *metaballs, bool filled) {
    vertices->droplets = metaballs->balls;
    vertices->droplet_colors = metaballs->colors;
    vertices->droplet_count = metaballs->count;
    vertices->droplet_blend = (filled ? RAYMARCHED_BLEND : 1) * metaballs->blend;
    vertices->bounds = lmb_bounds_empty();
    for (const lmb_vec4 *ball = metaballs->balls; ball < metaballs->balls + metaballs->count; ball++) {
        lmb_vec3 reach = lmb_v3_scale(lmb_v3(1, 1, 1), ball->w + vertices->droplet_blend / 2);
        lmb_bounds own = {lmb_v3_sub(lmb_xyz(*ball), reach), lmb_v3_add(lmb_xyz(*ball), reach)};
        vertices->bounds = lmb_bounds_union(vertices->bounds, own);
    }
}

/* Forgets what was shown, and takes the body's droplets as they are now. */
static bool take_droplets(lmb_stage *stage, const lmb_soft_binding *binding) {
    fluid *own = binding->state;
    lmb_vertices *vertices = &binding->parts[0]->vertices;
    lmb_droplets droplets = {0};
    bool alive = lmb_body_droplets(stage->world, binding->body, stage->clock.blend, &droplets, NULL);
    if (alive) memcpy(own->balls, droplets.balls, droplets.count * sizeof *own->balls);
    own->metaballs =
        (lmb_metaballs_desc){own->balls, own->colors, droplets.count, droplets.blend, own->metaballs.cell_size};
    own->meshed = false;
    show_surface(vertices, (lmb_surface_buffers){0});
    if (own->raymarch) show_droplets(vertices, &own->metaballs, own->filled);
    return alive;
}

static bool read_fluid(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding) {
    fluid *own = binding->state;
    if (!take_droplets(stage, binding)) return false;
    binding->transform = lmb_binding_to_world(stage, actor, binding);
    lmb_error error;
    bool failed = !own->raymarch && !remesh(stage, binding, &error);
    if (failed && !own->warned)
        lmb_warn(stage->context, "actor \"%s\": its fluid cannot be shown: %s", actor->name, error.message);
    own->warned = failed;
    return true;
}

/* The centre is free until the root first moves. */
static void follow_root(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding, uint32_t steps_left) {
    const lmb_rest_shape *shape = lmb_body_data(stage->world, binding->body).shape;
    lmb_quat turn = lmb_quat_mul(actor->placement.rotation, lmb_quat_conjugate(binding->pins_after.rotation));
    float moved = lmb_v3_length(lmb_v3_sub(actor->placement.position, binding->pins_after.position));
    if (shape && (moved > LEAST_MOVE * shape->spacing || lmb_v3_length(lmb_v3(turn.x, turn.y, turn.z)) > LEAST_MOVE))
        binding->pinned = true;
    lmb_binding_move_pins(stage, actor, binding, steps_left);
}

static bool add_body(lmb_stage *stage, lmb_actor *actor, lmb_soft_binding *binding, const lmb_soft_desc *desc,
                     lmb_error *error) {
    if (!desc->droplets) {
        binding->shape = lmb_soft_shape_take(stage, actor, binding->parts, binding->part_count, desc, error);
        return binding->shape && lmb_binding_add_body(stage, actor, binding, *binding->shape, desc, error);
    }
    lmb_droplets_desc droplets = *desc->droplets;
    droplets.context = stage->context;
    lmb_rest_shape *shape = lmb_rest_shape_from_droplets(&droplets, error);
    bool added = shape && lmb_binding_add_body(stage, actor, binding, shape, desc, error);
    lmb_rest_shape_unref(shape);
    return added;
}

static bool copy_droplets(lmb_stage *stage, lmb_actor *actor, const lmb_soft_binding *binding, lmb_error *error) {
    fluid *own = binding->state;
    lmb_droplets droplets;
    if (!lmb_body_droplets(stage->world, binding->body, 1, &droplets, error)) return false;
    own->balls = lmb_arena_allocate(&actor->arena, droplets.count, 2 * sizeof *own->balls, error);
    if (!own->balls) return false;
    own->colors = own->balls + droplets.count;
    if (!own->filled) memcpy(own->colors, droplets.colors, droplets.count * sizeof *own->colors);
    return !own->filled || lmb_color_droplets(stage->context, binding, own->colors, error);
}

static float default_cell_size(const lmb_rest_shape *shape) {
    float share = (float)lmb_cube_root(shape->view.vertex_count) / CELLS_ACROSS;
    return lmb_clamp(share, FINEST_CELL, COARSEST_CELL) * shape->spacing / 2;
}

/* The droplets' colours hold the source's already. */
static void hand_over(const lmb_stage *stage, const lmb_soft_binding *binding) {
    fluid *own = binding->state;
    own->material = lmb_material_default();
    own->material.color = (lmb_vec4){1, 1, 1, 1};
    own->material.roughness = ROUGHNESS;
    own->material.unlit = binding->parts[0]->vertices.material->unlit;
    for (uint32_t p = 0; p < binding->part_count; p++) {
        lmb_vertices *vertices = &binding->parts[p]->vertices;
        lmb_part_hand_over(stage, binding->parts[p]);
        show_surface(vertices, (lmb_surface_buffers){0});
        vertices->remeshed = true;
        vertices->mirrored = false;
        vertices->material = &own->material;
    }
}

static bool bind_fluid(lmb_stage *stage, lmb_actor *actor, lmb_soft_binding *binding, const lmb_soft_desc *desc,
                       lmb_error *error) {
    fluid *own = binding->state = lmb_arena_allocate(&actor->arena, 1, sizeof *own, error);
    if (!own || !lmb_check_range("cell_size", desc->cell_size, 0, LMB_LARGEST_COORDINATE, error)) return false;
    *own = (fluid){.filled = !desc->droplets, .raymarch = desc->raymarch, .arena.context = stage->context};
    own->mesher = lmb_mesher_create(stage->context, error);
    if (!own->mesher || !add_body(stage, actor, binding, desc, error) || !copy_droplets(stage, actor, binding, error))
        return false;
    own->metaballs.cell_size =
        desc->cell_size ? desc->cell_size : default_cell_size(lmb_body_data(stage->world, binding->body).shape);
    binding->large = true;
    hand_over(stage, binding);
    /* Meshed once now, so that what would go wrong in every update is an error here. */
    return take_droplets(stage, binding) && (own->raymarch || remesh(stage, binding, error));
}

static void free_fluid(lmb_stage *stage, lmb_soft_binding *binding) {
    (void)stage;
    fluid *own = binding->state;
    if (!own) return;
    lmb_mesher_destroy(own->mesher);
    lmb_arena_clear(&own->arena);
}

const lmb_binding_kind lmb_fluid_binding = {
    .bind = bind_fluid, .before_step = follow_root, .read = read_fluid, .remesh = remesh, .free = free_fluid};
