#include "soft/island/member.h"

#include <string.h>

enum { SPARE_ENCOUNTERS = 64, MOST_ENCOUNTERS = 16384, PLACES_PER_STRAY = 4 };

static size_t encounters_for(const lmb_hull *hull) {
    return hull ? hull->point_count + 2 * (size_t)hull->sharp_count : 0;
}

bool lmb_member_create(lmb_body *body, lmb_error *error) {
    const lmb_hull *hull = body->shape->hull, *facade = hull ? hull->facade : NULL;
    lmb_member *member = body->member = lmb_allocate(body->arena.context, 1, sizeof *member, error);
    if (!member) return false;
    member->arena.context = body->arena.context;
    member->next_sleeper = LMB_NONE;
    size_t wanted = SPARE_ENCOUNTERS + (hull ? encounters_for(hull) + encounters_for(facade)
                                             : (size_t)body->shape->view.particles.particle_count);
    member->encounter_capacity = wanted < MOST_ENCOUNTERS ? (uint32_t)wanted : MOST_ENCOUNTERS;
    for (member->stray_capacity = 1; member->stray_capacity < member->encounter_capacity;) member->stray_capacity *= 2;
    return lmb_hull_pose_create(&member->hull, hull, body->shape, &member->arena, error) &&
           lmb_hull_pose_create(&member->facade, facade, body->shape, &member->arena, error);
}

bool lmb_member_reserve(lmb_member *member, lmb_error *error) {
    if (!member->encounters)
        member->encounters =
            lmb_arena_allocate(&member->arena, member->encounter_capacity, sizeof *member->encounters, error);
    if (member->encounters && !member->strays)
        member->strays = lmb_arena_allocate(&member->arena, member->stray_capacity + 1, sizeof *member->strays, error);
    return member->strays != NULL;
}

void lmb_member_destroy(lmb_body *body) {
    if (body->member) lmb_arena_clear(&body->member->arena);
    lmb_free(body->arena.context, body->member);
}

void lmb_strays_clear(lmb_member *member, uint32_t coming) {
    size_t used = (size_t)member->stray_mask + member->stray_count, most = member->stray_capacity;
    if (member->stray_count) memset(member->strays, 0, (used < most ? used : most) * sizeof *member->strays);
    uint32_t size = 1;
    while (size < member->stray_capacity && size < PLACES_PER_STRAY * coming) size *= 2;
    member->stray_mask = size - 1;
    member->stray_count = 0;
}

/* Its own place, or the free one where it would go. The search does not wrap round, so putting them back in
 * the table's order gives the same table; the place past the end stays free. */
static lmb_stray *find_stray(const lmb_member *member, uint32_t key) {
    uint32_t at = (uint32_t)((uint64_t)key * 0x9E3779B1u >> 16) & member->stray_mask;
    while (member->strays[at].key && member->strays[at].key != key) at++;
    return &member->strays[at];
}

static uint32_t most_strays(const lmb_member *member) { return member->stray_capacity / 4 * 3; }

void lmb_strays_put(lmb_member *member, lmb_stray stray) {
    lmb_stray *place = find_stray(member, stray.key);
    if (member->stray_count == most_strays(member) || place == member->strays + member->stray_capacity) return;
    member->stray_count += !place->key;
    *place = stray;
}

lmb_vec3 lmb_strays_get(const lmb_member *member, uint32_t key) { return find_stray(member, key)->way; }

static lmb_stray archive_stray(lmb_stray stray, lmb_archive *archive) {
    stray.key = lmb_archive_value(archive, stray.key, UINT32_MAX);
    stray.way = lmb_archive_vec3(archive, &stray.way);
    lmb_archive_require(archive, stray.key != 0, "a contact between bodies");
    return stray;
}

void lmb_member_archive(lmb_body *body, lmb_archive *archive) {
    lmb_member *member = body->member;
    lmb_archive_u32(archive, &member->next_sleeper, LMB_NONE);
    lmb_archive_bool(archive, &member->touched);
    uint32_t count = lmb_archive_value(archive, member->stray_count, most_strays(member));
    if (lmb_archive_saves(archive)) {
        for (uint32_t i = 0; i < member->stray_capacity && count; i++)
            if (member->strays[i].key) archive_stray(member->strays[i], archive);
        return;
    }
    if (lmb_archive_loads(archive)) lmb_strays_clear(member, count);
    for (uint32_t i = 0; i < count; i++) {
        lmb_stray stray = archive_stray((lmb_stray){0}, archive);
        if (lmb_archive_loads(archive) && member->strays) lmb_strays_put(member, stray);
    }
}
