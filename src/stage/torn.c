#include "stage/torn.h"

#include "soft/tear/tear.h"

#include <string.h>

/* One part's mesh in the making. */
typedef struct remaking {
    const lmb_part *part;
    lmb_torn_part *torn;
    lmb_tears_view tears;
    uint32_t whole_count; /* Of the body's vertices. */
    uint32_t *in_part;    /* Per vertex of the body that is a copy: its number in its part. */
    lmb_arena *arena, *scratch;
} remaking;

static bool is_own(const remaking *r, uint32_t vertex) {
    return r->tears.sources[vertex] - r->part->first_vertex < r->part->vertices.count;
}

static bool list_copies(remaking *r, lmb_error *error) {
    lmb_torn_part *torn = r->torn;
    torn->copies = lmb_arena_allocate(r->arena, r->tears.vertex_count - r->whole_count, 2 * sizeof(uint32_t), error);
    if (!torn->copies) return false;
    torn->sources = torn->copies + (r->tears.vertex_count - r->whole_count);
    for (uint32_t v = r->whole_count; v < r->tears.vertex_count; v++) {
        if (!is_own(r, v)) continue;
        r->in_part[v] = r->part->vertices.count + torn->copy_count;
        torn->copies[torn->copy_count] = v;
        torn->sources[torn->copy_count++] = r->tears.sources[v] - r->part->first_vertex;
    }
    return true;
}

/* The body has a mirrored part's faces rewound. */
static bool list_indices(const remaking *r, lmb_mesh_desc *desc, lmb_error *error) {
    const lmb_mesh *mesh = r->part->vertices.mesh;
    uint32_t(*faces)[3] = lmb_arena_allocate(r->scratch, lmb_mesh_face_count(mesh), sizeof *faces, error), count = 0;
    for (size_t t = 0; faces && t < r->tears.triangle_count && count < lmb_mesh_face_count(mesh); t++) {
        const uint32_t *c = r->tears.triangles + 3 * t;
        if (!is_own(r, c[0])) continue;
        uint32_t first = r->part->first_vertex, was[3];
        bool rewound = lmb_mesh_face_vertices(mesh, count, was) ? r->tears.sources[c[1]] != first + was[1]
                                                                : r->part->vertices.mirrored;
        for (int k = 0; k < 3; k++)
            faces[count][rewound ? (3 - k) % 3 : k] = c[k] < r->whole_count ? c[k] - first : r->in_part[c[k]];
        count++;
    }
    desc->indices = (lmb_array){.data = faces, .type = LMB_U32};
    desc->index_count = 3 * count;
    return faces != NULL;
}

/* One that was released comes back as zeros. */
static bool copy_attribute(const remaking *r, lmb_array from, lmb_array *to, lmb_error *error) {
    size_t size = (size_t)from.components * lmb_scalar_size(from.type), own = r->part->vertices.count;
    char *values = lmb_arena_allocate(r->scratch, own + r->torn->copy_count, size, error);
    for (size_t v = 0; values && from.data && v < own + r->torn->copy_count; v++)
        memcpy(values + v * size, (const char *)from.data + (v < own ? v : r->torn->sources[v - own]) * from.stride,
               size);
    *to = (lmb_array){.data = values, .components = from.components, .type = from.type};
    return values != NULL;
}

static bool remake_part(remaking *r, lmb_error *error) {
    const lmb_vertices *whole = &r->part->vertices;
    if (!list_copies(r, error)) return false;
    if (!r->torn->copy_count) return true;
    lmb_mesh_desc desc = {.context = r->arena->context,
                          .name = lmb_mesh_name(whole->mesh),
                          .vertex_count = whole->count + r->torn->copy_count};
    for (lmb_attribute a = 0; a < LMB_ATTRIBUTE_COUNT; a++) {
        lmb_array array = lmb_mesh_array(whole->mesh, a);
        bool wanted = array.components && a != LMB_BONE_WEIGHTS && a != LMB_BONE_INDICES;
        if (wanted && !copy_attribute(r, array, &desc.attributes[a], error)) return false;
    }
    r->torn->vertices.mesh = list_indices(r, &desc, error) ? lmb_mesh_create(&desc, error) : NULL;
    return r->torn->vertices.mesh && lmb_vertex_arrays_allocate(desc.context, desc.vertex_count, whole->normals,
                                                                whole->tangents, &r->torn->out, error);
}

static void destroy(lmb_torn *torn, uint32_t part_count) {
    if (!torn) return;
    lmb_arena arena = torn->arena;
    for (uint32_t p = 0; torn->parts && p < part_count; p++) {
        lmb_mesh_unref(torn->parts[p].vertices.mesh);
        lmb_vertex_arrays_free(arena.context, &torn->parts[p].out);
    }
    lmb_vertex_arrays_free(arena.context, &torn->all);
    lmb_arena_clear(&arena);
}

static bool fill(lmb_torn *torn, const lmb_soft_binding *binding, lmb_tears_view tears, lmb_arena *scratch,
                 lmb_error *error) {
    remaking r = {.tears = tears,
                  .whole_count = lmb_rest_shape_data(*binding->shape)->vertex_count,
                  .in_part = lmb_arena_allocate(scratch, tears.vertex_count, sizeof(uint32_t), error),
                  .arena = &torn->arena,
                  .scratch = scratch};
    torn->parts = lmb_arena_allocate(&torn->arena, binding->part_count, sizeof *torn->parts, error);
    if (!r.in_part || !torn->parts) return false;
    for (uint32_t p = 0; tears.sources && p < binding->part_count; p++) {
        r.part = binding->parts[p];
        r.torn = &torn->parts[p];
        if (!remake_part(&r, error)) return false;
    }
    return binding->kind != &lmb_surface_binding ||
           lmb_vertex_arrays_allocate(scratch->context, tears.vertex_count, binding->out.normals, binding->out.tangents,
                                      &torn->all, error);
}

static lmb_torn *create(const lmb_context *context, const lmb_soft_binding *binding, lmb_tears_view tears,
                        lmb_error *error) {
    lmb_arena arena = {.context = context}, scratch = arena;
    lmb_torn *torn = lmb_arena_allocate(&arena, 1, sizeof *torn, error);
    if (!torn) return NULL;
    *torn = (lmb_torn){.arena = arena, .revision = tears.revision};
    bool filled = fill(torn, binding, tears, &scratch, error);
    lmb_arena_clear(&scratch);
    if (!filled) destroy(torn, binding->part_count);
    return filled ? torn : NULL;
}

bool lmb_binding_lags_tears(const lmb_stage *stage, const lmb_soft_binding *binding) {
    lmb_tears_view tears = lmb_body_tears(stage->world, binding->body);
    return tears.vertex_count && tears.revision != (binding->torn ? binding->torn->revision : 0);
}

static void follow_tears(const lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding) {
    lmb_error error;
    lmb_torn *torn = create(stage->context, binding, lmb_body_tears(stage->world, binding->body), &error);
    if (!torn) {
        lmb_warn(stage->context, "actor \"%s\": its torn cloth is not shown yet: %s", actor->name, error.message);
        return;
    }
    for (uint32_t p = 0; p < binding->part_count; p++) {
        lmb_part *part = binding->parts[p];
        bool parted = torn->parts[p].copy_count;
        if (parted && !part->torn && !lmb_mesh_check_readable(part->vertices.mesh, ~LMB_CONTENT_MORPHS, &error))
            lmb_warn(stage->context, "actor \"%s\": a torn part has zeros for what was released: %s", actor->name,
                     error.message);
        part->vertices.faces_revision += parted || part->torn;
        part->torn = parted ? &torn->parts[p] : NULL;
    }
    destroy(binding->torn, binding->part_count);
    binding->torn = torn;
    binding->asleep = false;
}

void lmb_actor_follow_tears(const lmb_stage *stage, const lmb_actor *actor) {
    for (uint32_t s = 0; s < actor->soft_count; s++)
        if (lmb_binding_lags_tears(stage, &actor->soft[s])) follow_tears(stage, actor, &actor->soft[s]);
}

void lmb_binding_free_torn(lmb_soft_binding *binding) { destroy(binding->torn, binding->part_count); }

/* Copies `count` vertices, from `first` on or else those listed, to `at` on. */
static void copy_vertices(const lmb_vertex_arrays *to, uint32_t at, const lmb_vertex_arrays *from, uint32_t first,
                          const uint32_t *listed, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t v = listed ? listed[i] : first + i;
        to->positions[at + i] = from->positions[v];
        if (to->normals) to->normals[at + i] = from->normals[v];
        if (to->tangents) to->tangents[at + i] = from->tangents[v];
    }
}

void lmb_binding_deal_torn(const lmb_soft_binding *binding) {
    for (uint32_t p = 0; p < binding->part_count; p++) {
        const lmb_part *part = binding->parts[p];
        const lmb_torn_part *torn = part->torn;
        lmb_vertex_arrays out = torn ? torn->out : lmb_part_slice(part);
        copy_vertices(&out, 0, &binding->torn->all, part->first_vertex, NULL, part->vertices.count);
        if (torn) copy_vertices(&out, part->vertices.count, &binding->torn->all, 0, torn->copies, torn->copy_count);
    }
}

lmb_vertex_arrays lmb_part_spread_torn(const lmb_part *part) {
    lmb_vertex_arrays slice = lmb_part_slice(part);
    copy_vertices(&part->torn->out, 0, &slice, 0, NULL, part->vertices.count);
    copy_vertices(&part->torn->out, part->vertices.count, &slice, 0, part->torn->sources, part->torn->copy_count);
    return part->torn->out;
}

void lmb_part_show_torn(const lmb_part *part) {
    lmb_torn_part *torn = part->torn;
    lmb_vertices shown = part->vertices;
    shown.mesh = torn->vertices.mesh;
    shown.count += torn->copy_count;
    shown.positions = torn->out.positions;
    shown.normals = torn->out.normals;
    shown.tangents = torn->out.tangents;
    torn->vertices = shown;
}

bool lmb_actor_cut(lmb_stage *stage, lmb_actor_id id, const lmb_blade *blade, lmb_error *error) {
    const lmb_actor *actor = lmb_stage_actor(stage, id, error);
    if (!actor || !lmb_blade_check(blade, error)) return false;
    for (const lmb_soft_binding *soft = actor->soft; soft && soft < actor->soft + actor->soft_count; soft++) {
        const lmb_rest_shape *shape = lmb_body_data(stage->world, soft->body).shape;
        if (!shape || !lmb_shape_can_tear(shape)) continue;
        lmb_blade in_body;
        for (int i = 0; i < 4; i++)
            in_body.corners[i] = lmb_hit_body_point(stage, soft->parts[0], &(lmb_ray_hit){.point = blade->corners[i]});
        if (!lmb_body_cut(stage->world, soft->body, &in_body, error)) return lmb_blame_actor(error, actor->name);
    }
    return true;
}
