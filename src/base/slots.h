/* A growing table of items named by index and generation, behind the public id types. Items move when it grows. */
#ifndef LMB_BASE_SLOTS_H
#define LMB_BASE_SLOTS_H

#include <limber/base.h>

typedef struct lmb_slot {
    uint32_t generation; /* Odd while in use, so the all-zero id is never live. */
    uint32_t next_free;  /* One more than that slot's index; 0 ends the list. */
} lmb_slot;

/* Start one as `{.context = context, .item_size = sizeof(item)}`. */
typedef struct lmb_slots {
    const lmb_context *context;
    size_t item_size;
    char *items;
    lmb_slot *slots;
    uint32_t count; /* Slots ever used: the end of a loop over `lmb_slots_at`. */
    uint32_t capacity, first_free;
} lmb_slots;

/* Returns a zeroed item, or NULL. */
void *lmb_slots_add(lmb_slots *table, uint32_t *index, uint32_t *generation, lmb_error *error);
/* Makes room for that many slots in all. */
bool lmb_slots_reserve(lmb_slots *table, uint32_t count, lmb_error *error);
void lmb_slots_remove(lmb_slots *table, uint32_t index);
void lmb_slots_destroy(lmb_slots *table);

/* NULL if the slot is free. */
static inline void *lmb_slots_at(const lmb_slots *table, uint32_t index) {
    return table->slots[index].generation & 1 ? table->items + index * table->item_size : NULL;
}

/* NULL if the id is stale or was never given out. */
static inline void *lmb_slots_find(const lmb_slots *table, uint32_t index, uint32_t generation) {
    return index < table->count && table->slots[index].generation == generation ? lmb_slots_at(table, index) : NULL;
}

/* Moves an id on to the next item in use. Zeros come before the first and after the last. */
void lmb_slots_next(const lmb_slots *table, uint32_t *index, uint32_t *generation);

#endif
