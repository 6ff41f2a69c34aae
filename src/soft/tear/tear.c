#include "soft/tear/tear.h"

#include "soft/collider/meeting.h"
#include "soft/island/islands.h"
#include "soft/rules.h"

#include <string.h>

bool lmb_shape_can_tear(const lmb_rest_shape *shape) {
    const lmb_particles_desc *p = &shape->view.particles;
    if (shape->view.kind == LMB_SOFT_NONE) return p->triangle_count && !p->tetrahedron_count;
    return shape->faces && (shape->rules->reshape || !shape->rules->create);
}

static lmb_tear *create(const lmb_body *body, lmb_error *error) {
    lmb_arena arena = {.context = body->arena.context};
    lmb_tear *tear = lmb_arena_allocate(&arena, 1, sizeof *tear, error);
    if (tear && lmb_chart_build(&tear->chart, body->shape, &arena, error))
        tear->cuts = lmb_arena_allocate(&arena, tear->chart.seam_count, 2, error);
    if (!tear || !tear->cuts) {
        lmb_arena_clear(&arena);
        return NULL;
    }
    tear->wanted = tear->cuts + tear->chart.seam_count;
    tear->arena = arena;
    lmb_rest_shape_ref(body->shape);
    return tear;
}

static void discard(lmb_body *body) {
    lmb_reshaped *next = &body->tear->next;
    lmb_rest_shape_unref(next->torn.shape);
    lmb_free(body->arena.context, next->body.meeting);
    lmb_arena_clear(&next->arena);
    *next = (lmb_reshaped){0};
}

bool lmb_tear_open(lmb_body *body, lmb_error *error) {
    lmb_soft_kind kind = body->shape->view.kind;
    if (!lmb_shape_can_tear(body->shape))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s cannot be cut; only a sheet of triangles can",
                        kind == LMB_SOFT_NONE ? "a body with tetrahedra, or without triangles,"
                                              : lmb_soft_kind_name(kind));
    if (!body->tear) body->tear = create(body, error);
    if (!body->tear) return false;
    discard(body);
    memcpy(body->tear->wanted, body->tear->cuts, body->tear->chart.seam_count);
    return true;
}

void lmb_tear_free(lmb_body *body) {
    if (!body->tear) return;
    discard(body);
    lmb_rest_shape_unref(body->tear->chart.whole);
    lmb_arena_clear(&body->tear->body_arena);
    lmb_arena arena = body->tear->arena;
    lmb_arena_clear(&arena);
}

/* Corners are the same in every shape, so they say which particle continues which. */
static void match_particles(const lmb_reshaped *next, const lmb_body *body, uint32_t *before) {
    const lmb_particles_desc *now = &next->torn.shape->view.particles, *was = &body->shape->view.particles;
    for (uint32_t i = 0; i < body->tear->chart.whole->view.particles.particle_count; i++)
        before[i] = next->successor[i] = i;
    for (size_t c = 3 * (size_t)now->triangle_count; c-- > 0;) {
        before[now->triangles[c]] = was->triangles[c];
        next->successor[was->triangles[c]] = now->triangles[c];
    }
}

static void carry_particles(lmb_body *to, const lmb_body *from, const uint32_t *before) {
    for (uint32_t i = 0; i < to->shape->view.particles.particle_count; i++) {
        uint32_t was = before[i];
        float inverse_mass = from->positions[was].w == 0 ? 0 : 1 / (to->material.mass * to->shape->mass_share[i]);
        to->positions[i] = lmb_with_w(lmb_xyz(from->positions[was]), inverse_mass);
        to->last_positions[i] = from->last_positions[was];
        to->velocities[i] = from->velocities[was];
        to->grip[i] = from->grip[was] * (to->shape->mass_share[i] / from->shape->mass_share[was]);
    }
}

static bool carry_pins(lmb_body *to, const lmb_body *from, const uint32_t *before, lmb_error *error) {
    uint32_t count = to->shape->view.particles.particle_count;
    bool *pinned = lmb_arena_allocate(&to->arena, from->shape->view.particles.particle_count, sizeof *pinned, error);
    to->pins = pinned ? lmb_arena_allocate(&to->arena, count, sizeof *to->pins, error) : NULL;
    if (!to->pins) return false;
    for (uint32_t p = 0; p < from->pin_count; p++) pinned[from->pins[p]] = true;
    to->pin_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (pinned[before[i]]) to->pins[to->pin_count++] = i;
    return true;
}

static bool furnish(lmb_reshaped *next, const lmb_body *body, lmb_error *error) {
    lmb_body *copy = &next->body;
    uint32_t *before =
        lmb_arena_allocate(&copy->arena, copy->shape->view.particles.particle_count, sizeof *before, error);
    next->successor =
        lmb_arena_allocate(&copy->arena, body->shape->view.particles.particle_count, sizeof *next->successor, error);
    if (!before || !next->successor || !lmb_body_allocate_state(copy, error)) return false;
    if (copy->shape == body->tear->chart.whole) {
        /* Each particle and vertex is its own source, which is how sets start. */
        const lmb_rest_shape_view *view = &copy->shape->view;
        next->torn.whole_particle = next->torn.whole_vertex =
            lmb_sets_new(&copy->arena, (size_t)view->vertex_count + view->particles.particle_count, error);
        if (!next->torn.whole_vertex) return false;
    } else {
        next->scraps = lmb_find_scraps(copy->shape, &copy->arena, error);
        if (!next->scraps) return false;
    }
    match_particles(next, body, before);
    carry_particles(copy, body, before);
    copy->step_seconds = 0;
    if (!copy->shape->gas.first_step) copy->material.pressure = 0;
    lmb_reshape change = {body, body->tear->chart.whole, before, next->torn.whole_particle, next->torn.whole_vertex};
    return carry_pins(copy, body, before, error) &&
           (!copy->shape->rules->reshape || copy->shape->rules->reshape(copy, &change, error));
}

static bool check_room(const lmb_world *world, const lmb_body *body, const lmb_rest_shape *shape, lmb_error *error) {
    uint32_t limit = lmb_context_limits(body->arena.context).particles;
    uint32_t others = world->particle_count - body->shape->view.particles.particle_count;
    return shape->view.particles.particle_count <= limit - others ||
           LMB_FAIL(error, LMB_ERROR_LIMIT, "the tear needs more particles than the limit of %u in a world", limit);
}

static bool admit(lmb_world *world, lmb_body *copy, const lmb_body *body, lmb_error *error) {
    copy->meeting = lmb_allocate(body->arena.context, 1, sizeof *copy->meeting, error);
    if (!copy->meeting) return false;
    *copy->meeting = *body->meeting;
    copy->meeting->room = (lmb_meeting_room){0};
    return lmb_islands_admit(world, copy, body, error) && lmb_colliders_admit(world, copy, error);
}

/* More cuts that make no more particles leave the shape as it is. */
static uint32_t count_if_unchanged(const lmb_body *body) {
    for (uint32_t seam = 0; seam < body->tear->chart.seam_count; seam++)
        if (body->tear->cuts[seam] > body->tear->wanted[seam]) return 0;
    return body->shape->view.particles.particle_count;
}

bool lmb_tear_prepare(lmb_world *world, lmb_body *body, lmb_error *error) {
    lmb_tear *tear = body->tear;
    lmb_reshaped *next = &tear->next;
    if (!memcmp(tear->cuts, tear->wanted, tear->chart.seam_count)) return true;
    if (!lmb_torn_shape_build(&next->torn, &tear->chart, tear->wanted, count_if_unchanged(body), error)) return false;
    if (!next->torn.shape) return true;
    next->body = *body;
    next->body.shape = next->torn.shape;
    next->body.arena = (lmb_arena){.context = body->arena.context};
    next->body.meeting = NULL;
    bool ready = check_room(world, body, next->torn.shape, error) && furnish(next, body, error) &&
                 admit(world, &next->body, body, error);
    next->arena = next->body.arena;
    if (!ready) discard(body);
    return ready;
}

void lmb_tear_commit(lmb_world *world, lmb_body *body) {
    lmb_tear *tear = body->tear;
    lmb_reshaped *next = &tear->next;
    memcpy(tear->cuts, tear->wanted, tear->chart.seam_count);
    if (!next->torn.shape) return;
    world->particle_count +=
        next->body.shape->view.particles.particle_count - body->shape->view.particles.particle_count;
    for (uint32_t i = 0; body->hold && i < body->hold->count; i++)
        body->hold->held[i].particle = next->successor[body->hold->held[i].particle];
    lmb_rest_shape_unref(body->shape);
    lmb_arena_clear(&tear->body_arena);
    lmb_free(body->arena.context, body->meeting);
    next->body.arena = body->arena;
    *body = next->body;
    tear->body_arena = next->arena;
    tear->whole_vertex = next->torn.whole_vertex;
    tear->whole_particle = next->torn.whole_particle;
    tear->scraps = next->scraps;
    tear->revision++;
    *next = (lmb_reshaped){0};
    lmb_body_wake(body);
}

lmb_tears_view lmb_body_tears(const lmb_world *world, lmb_body_id id) {
    const lmb_body *body = lmb_world_find_body(world, id, NULL);
    if (!body) return (lmb_tears_view){0};
    const lmb_rest_shape *shape = body->shape;
    bool own_particles = shape->view.kind == LMB_SOFT_NONE;
    lmb_tears_view view = {.vertex_count = shape->view.vertex_count,
                           .triangles = own_particles ? shape->view.particles.triangles : shape->faces,
                           .triangle_count = own_particles ? shape->view.particles.triangle_count : shape->face_count};
    if (!body->tear) return view;
    view.revision = body->tear->revision;
    if (view.vertex_count > body->tear->chart.whole->view.vertex_count) view.sources = body->tear->whole_vertex;
    return view;
}
