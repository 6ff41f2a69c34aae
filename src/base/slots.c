#include "base/slots.h"

#include <limber/support.h>

#include <string.h>

static bool grow(lmb_slots *table, lmb_error *error) {
    if (table->capacity > UINT32_MAX / 2)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "more than %u items", table->capacity);
    uint32_t capacity = table->capacity + table->capacity / 2 + 8;
    /* One block, the slots after the items. A capacity that is a multiple of 4 keeps them aligned. */
    capacity -= capacity % 4;
    char *items = lmb_allocate(table->context, capacity, table->item_size + sizeof(lmb_slot), error);
    if (!items) return false;
    lmb_slot *slots = (lmb_slot *)(items + capacity * table->item_size);
    if (table->count) {
        memcpy(items, table->items, table->count * table->item_size);
        memcpy(slots, table->slots, table->count * sizeof *slots);
    }
    lmb_free(table->context, table->items);
    table->items = items;
    table->slots = slots;
    table->capacity = capacity;
    return true;
}

bool lmb_slots_reserve(lmb_slots *table, uint32_t count, lmb_error *error) {
    while (table->capacity < count)
        if (!grow(table, error)) return false;
    return true;
}

void *lmb_slots_add(lmb_slots *table, uint32_t *index, uint32_t *generation, lmb_error *error) {
    if (table->first_free) {
        *index = table->first_free - 1;
        table->first_free = table->slots[*index].next_free;
    } else {
        if (table->count == table->capacity && !grow(table, error)) return NULL;
        *index = table->count++;
        table->slots[*index] = (lmb_slot){0}; /* A restore may have shortened the table. */
    }
    *generation = ++table->slots[*index].generation;
    return memset(table->items + *index * table->item_size, 0, table->item_size);
}

void lmb_slots_remove(lmb_slots *table, uint32_t index) {
    table->slots[index].generation++;
    table->slots[index].next_free = table->first_free;
    table->first_free = index + 1;
}

void lmb_slots_destroy(lmb_slots *table) {
    lmb_free(table->context, table->items);
    *table = (lmb_slots){.context = table->context, .item_size = table->item_size};
}

void lmb_slots_next(const lmb_slots *table, uint32_t *index, uint32_t *generation) {
    uint32_t next = *generation ? *index + 1 : 0;
    while (next < table->count && !lmb_slots_at(table, next)) next++;
    *index = next < table->count ? next : 0;
    *generation = next < table->count ? table->slots[next].generation : 0;
}
