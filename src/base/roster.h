/* A table of slots in a snapshot. The items themselves cannot be made from bytes, so each saved one is matched with one
 * that was built the same way, wherever that is now. The load then gives them their saved ids, and leaves the table to
 * hand out the ids that it did after the save. */
#ifndef LMB_BASE_ROSTER_H
#define LMB_BASE_ROSTER_H

#include "base/archive.h"
#include "base/slots.h"

typedef struct lmb_birth {
    uint64_t fingerprint; /* Of all that a restore cannot change. 0 if the bytes are enough to make the item from. */
    double time;          /* When it was added, on a clock that is restored too. */
} lmb_birth;

typedef struct lmb_roster_kind {
    const char *noun, *home; /* For messages: "actor" and "stage". */
    lmb_birth *(*birth)(void *item);
    const char *(*name)(void *item); /* May be NULL. */
} lmb_roster_kind;

typedef struct lmb_roster {
    lmb_slots *table;
    const lmb_roster_kind *kind;
    uint32_t count, first_free;  /* As saved. */
    struct lmb_roster_row *rows; /* NULL in a save. */
    bool *kept;                  /* By the index now. */
    char *spare;
} lmb_roster;

/* `time` is the snapshot's. An item that has no match is an error, unless it was added since then. */
lmb_roster lmb_roster_archive(lmb_slots *table, const lmb_roster_kind *kind, double time, lmb_archive *archive);
/* Odd if the saved slot is in use. */
uint32_t lmb_roster_generation(const lmb_roster *roster, uint32_t index);
/* The item for a saved slot, until the table is settled. NULL if the slot is free, or its item is yet to be made. */
void *lmb_roster_item(const lmb_roster *roster, uint32_t index);
/* For the load: whether that slot of the table holds an item which the owner must now free. */
bool lmb_roster_drops(const lmb_roster *roster, uint32_t index);
/* Then this moves the items to their saved slots. One that is yet to be made is zeroed. */
void lmb_roster_settle(const lmb_roster *roster);

#endif
