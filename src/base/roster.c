#include "base/roster.h"

#include "base/sort.h"

#include <float.h>

typedef struct lmb_roster_row {
    lmb_slot slot;
    lmb_birth birth;
    uint32_t source; /* The index now, or `LMB_NONE`. */
} row;

static bool in_use(lmb_slot slot) { return slot.generation & 1; }

static lmb_birth *birth_at(const lmb_roster *roster, uint32_t index) {
    void *item = index < roster->table->count ? lmb_slots_at(roster->table, index) : NULL;
    return item ? roster->kind->birth(item) : NULL;
}

static void archive_row(const lmb_roster *roster, uint32_t index, lmb_archive *archive) {
    row saved = {.source = LMB_NONE};
    if (lmb_archive_saves(archive)) saved.slot = roster->table->slots[index];
    saved.slot.generation = lmb_archive_value(archive, saved.slot.generation, UINT32_MAX);
    if (in_use(saved.slot)) {
        if (lmb_archive_saves(archive)) saved.birth = *birth_at(roster, index);
        saved.birth.fingerprint = lmb_archive_u64(archive, &saved.birth.fingerprint);
        saved.birth.time = lmb_archive_double(archive, &saved.birth.time, 0, DBL_MAX);
    } else {
        saved.slot.next_free = lmb_archive_value(archive, saved.slot.next_free, roster->count);
    }
    if (lmb_archive_checks(archive)) roster->rows[index] = saved;
}

/* It must pass through every free slot once, and through no other. */
static bool free_list_is_whole(const lmb_roster *roster) {
    uint32_t left = 0, next = roster->first_free;
    for (uint32_t i = 0; i < roster->count; i++) left += !in_use(roster->rows[i].slot);
    for (; next && left && !in_use(roster->rows[next - 1].slot); left--) next = roster->rows[next - 1].slot.next_free;
    return !next && !left;
}

static bool saved_precedes(const void *data, uint32_t a, uint32_t b) {
    const row *rows = ((const lmb_roster *)data)->rows;
    return rows[a].birth.fingerprint < rows[b].birth.fingerprint;
}

static bool present_precedes(const void *data, uint32_t a, uint32_t b) {
    return birth_at(data, a)->fingerprint < birth_at(data, b)->fingerprint;
}

static void pair(const lmb_roster *roster, uint32_t saved, uint32_t present) {
    roster->rows[saved].source = present;
    roster->kept[present] = true;
}

static bool is_wanting(const row *saved) {
    return in_use(saved->slot) && saved->source == LMB_NONE && saved->birth.fingerprint;
}

/* `lists` has room for three times the larger count. */
static void match(const lmb_roster *roster, uint32_t *lists, size_t room) {
    uint32_t *wanting = lists, *spare = lists + room, wanting_count = 0, spare_count = 0;
    for (uint32_t i = 0; i < roster->count; i++) {
        const lmb_birth *here = birth_at(roster, i);
        if (in_use(roster->rows[i].slot) && here && here->fingerprint == roster->rows[i].birth.fingerprint)
            pair(roster, i, i);
        if (is_wanting(&roster->rows[i])) wanting[wanting_count++] = i;
    }
    for (uint32_t i = 0; wanting_count && i < roster->table->count; i++)
        if (lmb_roster_drops(roster, i)) spare[spare_count++] = i;
    lmb_sort_stable(wanting, lists + 2 * room, wanting_count, saved_precedes, roster);
    lmb_sort_stable(spare, lists + 2 * room, spare_count, present_precedes, roster);
    for (uint32_t w = 0, s = 0; w < wanting_count && s < spare_count;) {
        uint64_t wanted = roster->rows[wanting[w]].birth.fingerprint, found = birth_at(roster, spare[s])->fingerprint;
        if (wanted == found) pair(roster, wanting[w], spare[s]);
        w += wanted <= found;
        s += found <= wanted;
    }
}

/* Its id is one that the snapshot has, and it was there by then. */
static bool is_built_otherwise(const lmb_roster *roster, uint32_t index, double time) {
    if (index >= roster->table->count || !lmb_roster_drops(roster, index)) return false;
    const lmb_birth *birth = birth_at(roster, index);
    return birth->fingerprint && (birth->time < time || birth->time == 0) &&
           roster->table->slots[index].generation == roster->rows[index].slot.generation;
}

/* It was built before the first step, and the snapshot, from after that, has never had its place in the table. */
static bool is_stranger(const lmb_roster *roster, uint32_t index, double time) {
    if (time == 0 || index < roster->count || !lmb_roster_drops(roster, index)) return false;
    const lmb_birth *birth = birth_at(roster, index);
    return birth->fingerprint && birth->time == 0;
}

static const char *name_at(const lmb_roster *roster, uint32_t index) {
    return roster->kind->name ? roster->kind->name(lmb_slots_at(roster->table, index)) : "";
}

static bool check_matches(const lmb_roster *roster, double time, lmb_error *error) {
    const char *noun = roster->kind->noun, *home = roster->kind->home;
    for (uint32_t i = 0; i < roster->count; i++) {
        if (!is_wanting(&roster->rows[i])) continue;
        if (is_built_otherwise(roster, i, time))
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT,
                            "the snapshot is from another %s: %s %u \"%s\" is not built as the snapshot's was", home,
                            noun, i, name_at(roster, i));
        return LMB_FAIL(error, LMB_ERROR_NOT_FOUND,
                        "the snapshot's %s %u is not in this %s; if it was removed, add it as before and restore again",
                        noun, i, home);
    }
    for (uint32_t i = 0; i < roster->table->count; i++)
        if (is_stranger(roster, i, time))
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT,
                            "the snapshot is from a %s without %s %u \"%s\"; remove that and restore again", home, noun,
                            i, name_at(roster, i));
    return true;
}

lmb_roster lmb_roster_archive(lmb_slots *table, const lmb_roster_kind *kind, double time, lmb_archive *archive) {
    lmb_roster roster = {.table = table, .kind = kind, .count = lmb_archive_count(archive, table->count, 2)};
    roster.first_free = lmb_archive_value(archive, table->first_free, roster.count);
    size_t room = roster.count > table->count ? roster.count : table->count;
    roster.rows = lmb_archive_scratch(archive, roster.count, sizeof *roster.rows);
    roster.kept = lmb_archive_scratch(archive, table->count, sizeof *roster.kept);
    roster.spare = lmb_archive_scratch(archive, room, table->item_size + 3 * sizeof(uint32_t));
    for (uint32_t i = 0; i < roster.count && !archive->failed; i++) archive_row(&roster, i, archive);
    if (lmb_archive_checks(archive) && lmb_archive_require(archive, free_list_is_whole(&roster), "a list of ids")) {
        match(&roster, (uint32_t *)roster.spare, room);
        lmb_archive_done(archive, check_matches(&roster, time, archive->error) &&
                                      lmb_slots_reserve(table, roster.count, archive->error));
    }
    if (archive->failed) roster.count = 0;
    return roster;
}

uint32_t lmb_roster_generation(const lmb_roster *roster, uint32_t index) {
    if (index >= roster->count) return 0;
    return roster->rows ? roster->rows[index].slot.generation : roster->table->slots[index].generation;
}

void *lmb_roster_item(const lmb_roster *roster, uint32_t index) {
    uint32_t source = roster->rows ? roster->rows[index].source : index;
    return source == LMB_NONE ? NULL : lmb_slots_at(roster->table, source);
}

bool lmb_roster_drops(const lmb_roster *roster, uint32_t index) {
    return lmb_slots_at(roster->table, index) && !roster->kept[index];
}

void lmb_roster_settle(const lmb_roster *roster) {
    lmb_slots *table = roster->table;
    size_t size = table->item_size;
    if (table->count) memcpy(roster->spare, table->items, table->count * size);
    table->count = roster->count;
    table->first_free = roster->first_free;
    for (uint32_t i = 0; i < roster->count; i++) {
        const row *saved = &roster->rows[i];
        table->slots[i] = saved->slot;
        if (saved->source == LMB_NONE) {
            memset(table->items + i * size, 0, size);
        } else {
            memcpy(table->items + i * size, roster->spare + saved->source * size, size);
            *roster->kind->birth(table->items + i * size) = saved->birth;
        }
    }
}
