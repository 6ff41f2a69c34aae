/* A step must not allocate, so each body has room set aside for the colliders that it may meet. */
#include "soft/collider/meeting.h"
#include "soft/collider/pairs.h"
#include "soft/world.h"

#include <string.h>

enum {
    FEWEST_NEAR = 64,
    MOST_NEAR = 4096,
    MOST_ROW_SETS = 4,
    SPARE_CONTACTS = 64,
    SPARE_FACE_CONTACTS = 256,
    MOST_FACE_CONTACTS = 4096
};

static uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }

static lmb_meeting_room room_for(const lmb_body *body, const lmb_colliders *colliders) {
    const lmb_rest_shape *shape = body->shape;
    uint32_t particles = shape->view.particles.particle_count;
    lmb_meeting_room room = {.groups = shape->group_count};
    if (!colliders->capacity) return room;
    room.near = least(colliders->capacity, least(FEWEST_NEAR + particles / 4, MOST_NEAR));
    room.points = shape->probe_count ? LMB_CONTACTS_PER_PROBE * shape->probe_count
                                     : least(2 * particles + SPARE_CONTACTS, room.near * particles);
    room.patches = colliders->has_meshes ? room.points : 0;
    room.faces = colliders->has_convex ? least(lmb_body_face_count(body) + SPARE_FACE_CONTACTS, MOST_FACE_CONTACTS) : 0;
    room.row_sets = shape->probe_count ? 0 : least(room.near, MOST_ROW_SETS);
    return room;
}

/* Each list starts on a cache line. */
static size_t claim(size_t *end, size_t count, size_t size) {
    size_t start = (*end + 63) / 64 * 64;
    *end = start + count * size;
    return start;
}

bool lmb_colliders_admit(lmb_world *world, lmb_body *body, lmb_error *error) {
    if (!lmb_pairs_reserve(world, 0, error)) return false;
    lmb_meeting_room room = room_for(body, &world->colliders);
    if (body->meeting && !memcmp(&room, &body->meeting->room, sizeof room)) return true;
    size_t size = sizeof(lmb_meeting), near = claim(&size, room.near, sizeof(lmb_near));
    size_t points = claim(&size, room.points, sizeof(lmb_point_contact));
    size_t patches = claim(&size, room.patches, sizeof(lmb_facet_patch));
    size_t faces = claim(&size, room.faces, sizeof(lmb_face_contact));
    size_t rows = claim(&size, (size_t)room.row_sets * room.groups, sizeof(lmb_push_row));
    char *block = lmb_allocate(world->settings.context, 1, size, error);
    if (!block) return false;
    lmb_meeting *meeting = (void *)block;
    if (body->meeting) *meeting = *body->meeting;
    meeting->world = world;
    meeting->longest_side = lmb_body_longest_side(body);
    meeting->room = room;
    meeting->near = (void *)(block + near);
    meeting->points = (void *)(block + points);
    meeting->patches = (void *)(block + patches);
    meeting->faces = (void *)(block + faces);
    meeting->rows = (void *)(block + rows);
    meeting->stepped = false;
    lmb_free(world->settings.context, body->meeting);
    body->meeting = meeting;
    return true;
}
