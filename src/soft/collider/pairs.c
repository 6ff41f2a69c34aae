#include "soft/collider/pairs.h"

#include "base/check.h"
#include "base/sort.h"
#include "soft/collider/meeting.h"
#include "soft/collider/touches.h"
#include "soft/damping.h"
#include "soft/world.h"

/* The least upward part of a normal that bears a body: a slope of 60°. */
#define BEARING 0.5f

enum {
    GRACE_STEPS = 3, /* A wobbling body lets go for a moment, and that does not end its contact. */
    PAIRS_PER_BODY = 24,
    EVENTS_PER_PAIR = 2,
    FEWEST_PAIRS = 128
};

bool lmb_pairs_reserve(lmb_world *world, uint32_t fewest, lmb_error *error) {
    lmb_pair_list *old = &world->colliders.touching, list = {.arena = {.context = world->settings.context}};
    uint64_t needed = PAIRS_PER_BODY * ((uint64_t)world->bodies.count + 1) + 2 * ((uint64_t)world->solids.count + 1);
    if (needed < fewest) needed = fewest;
    if (needed <= old->capacity) return true;
    for (list.capacity = FEWEST_PAIRS; list.capacity < needed;) list.capacity *= 2;
    list.event_capacity = EVENTS_PER_PAIR * list.capacity;
    list.pairs = lmb_arena_allocate(&list.arena, list.capacity, sizeof *list.pairs, error);
    list.fresh = lmb_arena_allocate(&list.arena, list.capacity, sizeof *list.fresh, error);
    list.merged = lmb_arena_allocate(&list.arena, list.capacity, sizeof *list.merged, error);
    list.order = lmb_arena_allocate(&list.arena, list.capacity, 2 * sizeof *list.order, error);
    list.events = lmb_arena_allocate(&list.arena, list.event_capacity, sizeof *list.events, error);
    if (!list.pairs || !list.fresh || !list.merged || !list.order || !list.events) {
        lmb_arena_clear(&list.arena);
        return false;
    }
    for (; list.count < old->count; list.count++) list.pairs[list.count] = old->pairs[list.count];
    while (lmb_world_take_contact_event(world, &list.events[list.event_count])) list.event_count++;
    lmb_arena_clear(&old->arena);
    *old = list;
    return true;
}

bool lmb_world_take_contact_event(lmb_world *world, lmb_contact_event *event) {
    lmb_pair_list *list = &world->colliders.touching;
    if (!list->event_count) return false;
    if (event) *event = list->events[list->first_event];
    list->first_event = (list->first_event + 1) % list->event_capacity;
    list->event_count--;
    return true;
}

static void announce(lmb_world *world, const lmb_touching *pair, lmb_contact_event_kind kind) {
    lmb_pair_list *list = &world->colliders.touching;
    if (list->event_count == list->event_capacity) lmb_world_take_contact_event(world, NULL);
    lmb_contact_event *event = &list->events[(list->first_event + list->event_count++) % list->event_capacity];
    *event = pair->event;
    event->kind = kind;
}

void lmb_note_touch(lmb_body *body, const lmb_body *other, lmb_vec3 point, lmb_vec3 normal, float impulse) {
    lmb_meeting *meeting = body->meeting;
    if (other == body || !(impulse > 0)) return;
    uint32_t n = 0;
    while (n < meeting->note_count && meeting->notes[n].other != other) n++;
    if (n == LMB_MOST_NOTES) return;
    if (n == meeting->note_count) meeting->notes[meeting->note_count++] = (lmb_note){.other = other};
    lmb_tally_add(&meeting->notes[n].tally, meeting->up, point, normal, impulse);
}

bool lmb_body_is_supported(const lmb_body *body) { return body->meeting->supported; }

/* By body, with its colliders before other bodies. */
static int compare(const lmb_contact_event *a, const lmb_contact_event *b) {
    const lmb_contact_event *both[2] = {a, b};
    uint32_t keys[2][6];
    for (int i = 0; i < 2; i++) {
        const lmb_contact_event *e = both[i];
        memcpy(keys[i],
               (uint32_t[]){e->body.index, e->other_body.index, e->collider.index, e->body.generation,
                            e->other_body.generation, e->collider.generation},
               sizeof keys[i]);
    }
    for (int k = 0; k < 6; k++)
        if (keys[0][k] != keys[1][k]) return keys[0][k] < keys[1][k] ? -1 : 1;
    return 0;
}

static bool precedes(const void *data, uint32_t a, uint32_t b) {
    const lmb_touching *pairs = data;
    return compare(&pairs[a].event, &pairs[b].event) < 0;
}

const lmb_touching *lmb_pairs_find(const lmb_pair_list *list, lmb_body_id body, uint32_t collider) {
    lmb_contact_event sought = {.body = body, .collider = {collider, 0}};
    uint32_t low = 0;
    for (uint32_t high = list->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (compare(&list->pairs[middle].event, &sought) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == list->count) return NULL;
    const lmb_contact_event *found = &list->pairs[low].event;
    bool same = found->body.index == body.index && found->collider.generation && found->collider.index == collider;
    return same ? &list->pairs[low] : NULL;
}

/* The normal is left as a sum, so that two of one pair can be added. */
static lmb_touching from_tally(const lmb_body *body, const lmb_tally *tally) {
    lmb_vec3 at = lmb_v3_scale(tally->point, 1 / tally->pressure);
    at = lmb_v3((float)(body->origin[0] + at.x), (float)(body->origin[1] + at.y), (float)(body->origin[2] + at.z));
    return (lmb_touching){{.body = body->meeting->id, .point = at, .normal = tally->normal, .impulse = tally->pressure},
                          tally->given,
                          0,
                          {tally->highest > BEARING, -tally->lowest > BEARING}};
}

static bool is_sound(const lmb_tally *tally) {
    return tally->pressure > 1e-30f &&
           isfinite(tally->pressure + lmb_v3_length(tally->point) + lmb_v3_length(tally->given.linear) +
                    lmb_v3_length(tally->given.angular));
}

static uint32_t collect(lmb_world *world, const lmb_body *body, uint32_t count) {
    lmb_pair_list *list = &world->colliders.touching;
    lmb_meeting *meeting = body->meeting;
    for (uint32_t n = 0; meeting->stepped && n < body->near_count && count < list->capacity; n++) {
        const lmb_near *near = &meeting->near[n];
        if (!is_sound(&near->tally)) continue;
        list->fresh[count] = from_tally(body, &near->tally);
        list->fresh[count++].event.collider =
            (lmb_collider_id){near->index, world->solids.slots[near->index].generation};
    }
    for (uint32_t n = 0; n < meeting->note_count && count < list->capacity; n++) {
        if (!is_sound(&meeting->notes[n].tally)) continue;
        lmb_touching pair = from_tally(body, &meeting->notes[n].tally);
        pair.event.other_body = meeting->notes[n].other->meeting->id;
        if (pair.event.other_body.index < meeting->id.index) {
            bool borne = pair.bears[0];
            pair.bears[0] = pair.bears[1], pair.bears[1] = borne;
            pair.event.body = pair.event.other_body, pair.event.other_body = meeting->id;
            pair.event.normal = lmb_v3_scale(pair.event.normal, -1);
        }
        list->fresh[count++] = pair;
    }
    meeting->note_count = 0;
    meeting->stepped = false;
    return count;
}

/* The fresh pair at `*next` in order, with its twin from the other body's side. */
static lmb_touching take_fresh(const lmb_pair_list *list, uint32_t *next, uint32_t count) {
    lmb_touching pair = list->fresh[list->order[(*next)++]];
    if (*next < count && !compare(&pair.event, &list->fresh[list->order[*next]].event)) {
        const lmb_touching *twin = &list->fresh[list->order[(*next)++]];
        pair.event.impulse += twin->event.impulse;
        pair.event.point = lmb_v3_add_scaled(pair.event.point, lmb_v3_sub(twin->event.point, pair.event.point),
                                             twin->event.impulse / pair.event.impulse);
        pair.event.normal = lmb_v3_add(pair.event.normal, twin->event.normal);
        for (int side = 0; side < 2; side++) pair.bears[side] |= twin->bears[side];
    }
    pair.event.normal = lmb_v3_unit(lmb_v3_scale(pair.event.normal, 1 / pair.event.impulse));
    return pair;
}

/* For a pair that did not push in this step. */
static bool lingers(lmb_world *world, lmb_touching *pair) {
    const lmb_contact_event *event = &pair->event;
    const lmb_body *body = lmb_world_find_body(world, event->body, NULL);
    const lmb_body *other = lmb_world_find_body(world, event->other_body, NULL);
    lmb_solid *solid = lmb_slots_find(&world->solids, event->collider.index, event->collider.generation);
    if (!body || (!other && !solid)) return false;
    if (!body->asleep || (other && !other->asleep)) return ++pair->idle_steps <= GRACE_STEPS;
    if (solid) solid->received = lmb_impulse_add(solid->received, pair->given);
    return true;
}

static void damp_loads(lmb_world *world) {
    const lmb_pair_list *list = &world->colliders.touching;
    for (uint32_t i = 0; i < list->count; i++) {
        const lmb_contact_event *event = &list->pairs[i].event;
        if (list->pairs[i].idle_steps || !event->other_body.generation) continue;
        lmb_body *a = lmb_world_find_body(world, event->body, NULL);
        lmb_body *b = lmb_world_find_body(world, event->other_body, NULL);
        lmb_body_damp_on(a, b, event->normal, event->impulse);
        lmb_body_damp_on(b, a, event->normal, event->impulse);
    }
}

void lmb_pairs_update(lmb_world *world) {
    lmb_pair_list *list = &world->colliders.touching;
    uint32_t count = 0, kept = 0;
    for (uint32_t i = 0; i < world->bodies.count; i++)
        if (lmb_world_body_at(world, i)) count = collect(world, lmb_world_body_at(world, i), count);
    for (uint32_t i = 0; i < count; i++) list->order[i] = i;
    if (count) lmb_sort_stable(list->order, list->order + list->capacity, count, precedes, list->fresh);
    for (uint32_t old = 0, fresh = 0; old < list->count || fresh < count;) {
        int order = old == list->count ? 1
                    : fresh == count   ? -1
                                       : compare(&list->pairs[old].event, &list->fresh[list->order[fresh]].event);
        lmb_touching pair = order < 0 ? list->pairs[old] : take_fresh(list, &fresh, count);
        old += order <= 0;
        if (order < 0 && !lingers(world, &pair)) {
            announce(world, &pair, LMB_CONTACT_ENDED);
        } else if (order <= 0 || kept + list->count - old < list->capacity) {
            if (order > 0) announce(world, &pair, LMB_CONTACT_BEGAN);
            list->merged[kept++] = pair;
        }
    }
    lmb_touching *spare = list->pairs;
    list->pairs = list->merged, list->merged = spare;
    list->count = kept;
    damp_loads(world);
    lmb_pairs_mark_support(world);
}

void lmb_pairs_mark_support(lmb_world *world) {
    const lmb_pair_list *list = &world->colliders.touching;
    for (uint32_t i = 0; i < world->bodies.count; i++)
        if (lmb_world_body_at(world, i)) lmb_world_body_at(world, i)->meeting->supported = false;
    for (uint32_t i = 0; i < list->count; i++) {
        const lmb_touching *pair = &list->pairs[i];
        for (int side = 0; side < 2; side++) {
            lmb_body *body = lmb_world_find_body(world, side ? pair->event.other_body : pair->event.body, NULL);
            if (body && pair->bears[side] && (pair->idle_steps <= 1 || body->asleep)) body->meeting->supported = true;
        }
    }
}
