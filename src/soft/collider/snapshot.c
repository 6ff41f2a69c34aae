/* A world's colliders, and the pairs that touch, in a snapshot. */
#include "soft/collider/pairs.h"
#include "soft/collider/triangles.h"
#include "soft/world.h"

#define LONGEST_WAIT 1e7

static lmb_birth *birth_of_solid(void *item) { return &((lmb_solid *)item)->birth; }

static void archive_desc(lmb_collider_desc *desc, lmb_archive *archive) {
    desc->shape = (lmb_collider_shape)lmb_archive_value(archive, desc->shape, LMB_COLLIDER_MESH);
    lmb_archive_quat(archive, &desc->rotation);
    lmb_vec3 *vectors[] = {&desc->normal,   &desc->half_extents,     &desc->scale,
                           &desc->velocity, &desc->angular_velocity, &desc->inertia};
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++) lmb_archive_vec3(archive, vectors[i]);
    float *numbers[] = {&desc->radius, &desc->half_height, &desc->friction, &desc->mass};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) lmb_archive_floats(archive, numbers[i], 1);
    lmb_archive_words(archive, &desc->filter, 3);
}

static void archive_impulse(lmb_impulse *impulse, lmb_archive *archive) {
    lmb_archive_vec3(archive, &impulse->linear);
    lmb_archive_vec3(archive, &impulse->angular);
}

static void archive_motion(lmb_solid *solid, lmb_archive *archive) {
    lmb_archive_vec3(archive, &solid->last_move);
    lmb_archive_vec3(archive, &solid->last_turn);
    archive_impulse(&solid->received, archive);
    lmb_archive_bool(archive, &solid->jumped);
    lmb_solid_goal *goal = &solid->goal;
    if (!lmb_archive_bool(archive, &goal->is_set)) return;
    lmb_archive_vec3(archive, &goal->position);
    lmb_archive_quat(archive, &goal->rotation);
    lmb_archive_vec3(archive, &goal->velocity);
    lmb_archive_vec3(archive, &goal->spin);
    lmb_archive_double(archive, &goal->due, -LONGEST_WAIT, LONGEST_WAIT);
    lmb_archive_bool(archive, &goal->follows);
    lmb_archive_bool(archive, &goal->arrived);
}

/* `solid` is NULL in the check, unless it is a mesh. Returns its shape. */
static lmb_collider_shape archive_solid(lmb_solid *solid, lmb_archive *archive) {
    lmb_solid was = solid ? *solid : (lmb_solid){0}, made = was;
    archive->on_copy = true;
    archive_desc(&was.desc, archive);
    for (int a = 0; a < 3; a++)
        lmb_archive_double(archive, &was.place[a], -LMB_LARGEST_COORDINATE, LMB_LARGEST_COORDINATE);
    archive->on_copy = false;
    bool has_facets = was.facets != NULL;
    if (!lmb_archive_saves(archive))
        lmb_archive_require(
            archive, lmb_solid_init(&made, &was.desc, NULL) && has_facets == (was.desc.shape == LMB_COLLIDER_MESH),
            "a collider");
    archive_motion(&made, archive);
    if (!lmb_archive_loads(archive) || !solid) return was.desc.shape;
    if (has_facets) lmb_solid_use_facets(&made, was.facets, solid->desc.scale);
    /* Normalising twice would change the last bits. */
    made.desc.normal = was.desc.normal;
    lmb_solid_put(&made, was.place, was.desc.rotation);
    made.birth = was.birth;
    *solid = made;
    return was.desc.shape;
}

static void settle(lmb_world *world, const lmb_roster *solids) {
    for (uint32_t i = 0; i < world->solids.count; i++)
        if (lmb_roster_drops(solids, i)) lmb_facets_destroy(((lmb_solid *)lmb_slots_at(&world->solids, i))->facets);
    lmb_roster_settle(solids);
    world->colliders.listed = false;
}

void lmb_colliders_archive(lmb_world *world, double time, lmb_archive *archive) {
    static const lmb_roster_kind SOLIDS = {"collider", "world", birth_of_solid, NULL};
    lmb_roster solids = lmb_roster_archive(&world->solids, &SOLIDS, time, archive);
    if (lmb_archive_loads(archive)) settle(world, &solids);
    for (uint32_t i = 0; i < solids.count && !archive->failed; i++) {
        if (!(lmb_roster_generation(&solids, i) & 1)) continue;
        lmb_collider_shape shape = archive_solid(
            lmb_archive_checks(archive) ? lmb_roster_item(&solids, i) : lmb_slots_at(&world->solids, i), archive);
        if (lmb_archive_checks(archive))
            lmb_archive_done(archive, lmb_colliders_reserve(world, i, shape, archive->error));
    }
}

static void archive_event(lmb_contact_event *event, lmb_archive *archive) {
    uint32_t kind = lmb_archive_value(archive, event->kind, LMB_CONTACT_ENDED);
    if (lmb_archive_loads(archive)) event->kind = (lmb_contact_event_kind)kind;
    lmb_archive_words(archive, &event->body, 2);
    lmb_archive_words(archive, &event->collider, 2);
    lmb_archive_words(archive, &event->other_body, 2);
    lmb_archive_vec3(archive, &event->point);
    lmb_archive_vec3(archive, &event->normal);
    lmb_archive_floats(archive, &event->impulse, 1);
}

void lmb_pairs_archive(lmb_world *world, lmb_archive *archive) {
    lmb_pair_list *list = &world->colliders.touching;
    /* Damaged counts must not ask for more than the bytes could hold. */
    uint32_t most =
        archive->size < UINT32_MAX && !lmb_archive_saves(archive) ? (uint32_t)archive->size / 32 : UINT32_MAX;
    uint32_t pairs = lmb_archive_value(archive, list->count, most);
    uint32_t events = lmb_archive_value(archive, list->event_count, most);
    bool checks = lmb_archive_checks(archive);
    if (checks)
        lmb_archive_done(archive,
                         lmb_pairs_reserve(world, pairs > events / 2 ? pairs : (events + 1) / 2, archive->error));
    for (uint32_t i = 0; i < pairs && !archive->failed; i++) {
        lmb_touching *pair = checks ? &(lmb_touching){0} : &list->pairs[i];
        archive_event(&pair->event, archive);
        archive_impulse(&pair->given, archive);
        lmb_archive_u32(archive, &pair->idle_steps, UINT8_MAX);
        for (int side = 0; side < 2; side++) lmb_archive_bool(archive, &pair->bears[side]);
    }
    for (uint32_t i = 0; i < events && !archive->failed; i++)
        archive_event(checks ? &(lmb_contact_event){0} : &list->events[(list->first_event + i) % list->event_capacity],
                      archive);
    if (!lmb_archive_loads(archive)) return;
    list->count = pairs;
    list->event_count = events;
    lmb_pairs_mark_support(world);
}
