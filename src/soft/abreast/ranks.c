#include "soft/abreast/ranks.h"

#include "soft/abreast/rank.h"
#include "soft/island/islands.h"

enum {
    NARROWEST = 4,
    FEWEST_BODIES = 3,  /* Fewer are quicker alone. */
    SEARCH_LENGTH = 128 /* Islands that are looked through for each one's like. */
};

typedef struct member_list {
    lmb_body *bodies[LMB_GROUP];
    uint32_t count;
} member_list;

typedef struct room {
    uint32_t lanes, ranks;
    size_t rows;
} room;

/* One block. */
typedef struct lmb_ranks {
    room room;
    uint32_t count;
    lmb_atomic next;
    member_list *list;
    float *workspaces; /* One a thread. */
} lmb_ranks;

/* The widest that leaves no thread idle, or 0. */
static uint32_t lanes_for(const lmb_world *world, uint32_t widest, uint64_t body_count) {
    uint64_t threads = lmb_context_thread_count(world->settings.context);
    while (widest >= NARROWEST && widest * threads > body_count) widest /= 2;
    return widest >= NARROWEST ? widest : 0;
}

static size_t workspace_floats(room r) { return (r.rows * r.lanes + LMB_GROUP - 1) / LMB_GROUP * LMB_GROUP; }

/* A shape's references tell how many bodies may have it, without a search. */
bool lmb_ranks_reserve(lmb_world *world, const lmb_body *body, lmb_error *error) {
    uint64_t slots = world->bodies.count + 1, alike = lmb_atomic_load((lmb_atomic *)&body->shape->references);
    uint32_t lanes =
        lanes_for(world, LMB_PICK_SIMD(lmb_rank_kernels, body->simd)->lanes, alike < slots ? alike : slots);
    room old = world->ranks ? world->ranks->room : (room){0, 1, 0}, r = old;
    if (lanes && lmb_rank_suits(body->shape)) {
        if (lanes > r.lanes) r.lanes = lanes;
        if (lmb_rank_rows(body->shape) > r.rows) r.rows = lmb_rank_rows(body->shape);
    }
    while (r.ranks < slots / FEWEST_BODIES) r.ranks *= 2;
    if (!r.lanes || (r.lanes == old.lanes && r.rows == old.rows && r.ranks == old.ranks)) return true;

    size_t head = (sizeof(lmb_ranks) + r.ranks * sizeof(member_list) + 63) / 64 * 64;
    size_t floats = workspace_floats(r) * lmb_context_thread_count(world->settings.context);
    lmb_ranks *ranks = lmb_allocate(world->settings.context, head / sizeof(float) + floats, sizeof(float), error);
    if (!ranks) return false;
    *ranks = (lmb_ranks){.room = r, .list = (void *)(ranks + 1), .workspaces = (void *)((char *)ranks + head)};
    lmb_free(world->settings.context, world->ranks);
    world->ranks = ranks;
    return true;
}

/* NULL unless the island is one body that meets no other, nor itself. */
static lmb_body *lone_body(const lmb_island *island) {
    return island->count == 1 && !island->bodies[0]->member->neighbor_count ? island->bodies[0] : NULL;
}

/* Empties the islands that it takes. */
static bool gather(member_list *rank, lmb_island *first, const lmb_island *end, uint32_t lanes) {
    lmb_island *taken[LMB_GROUP];
    rank->count = 0;
    for (lmb_island *island = first; island < end && island - first < SEARCH_LENGTH && rank->count < lanes; island++) {
        lmb_body *body = lone_body(island);
        if (!body || !lmb_rank_matches(first->bodies[0], body)) continue;
        taken[rank->count] = island;
        rank->bodies[rank->count++] = body;
    }
    if (rank->count < FEWEST_BODIES) return false;
    for (uint32_t b = 0; b < rank->count; b++) taken[b]->count = 0;
    return true;
}

static void form(const lmb_world *world) {
    lmb_ranks *ranks = world->ranks;
    lmb_islands *islands = world->islands;
    uint32_t lanes = lanes_for(world, ranks->room.lanes, islands->count), kept = 0;
    ranks->count = 0;
    const lmb_island *end = islands->list + islands->count;
    for (lmb_island *island = islands->list; island < end; island++) {
        const lmb_body *body = lanes && ranks->count < ranks->room.ranks ? lone_body(island) : NULL;
        if (body && lmb_rank_admits(body) && lmb_rank_rows(body->shape) <= ranks->room.rows)
            ranks->count += gather(&ranks->list[ranks->count], island, end, lanes);
        if (island->count) islands->list[kept++] = *island;
    }
    islands->count = kept;
}

static void work(void *data, uint32_t first, uint32_t end) {
    (void)end;
    const lmb_world *world = data;
    lmb_ranks *ranks = world->ranks;
    for (int64_t next; (next = lmb_atomic_add(&ranks->next, 1)) < ranks->count;) {
        lmb_rank rank = {.count = ranks->list[next].count};
        for (uint32_t b = 0; b < rank.count; b++) rank.bodies[b] = ranks->list[next].bodies[b];
        lmb_rank_step(world, rank, ranks->workspaces + first * workspace_floats(ranks->room));
    }
}

void lmb_ranks_step(const lmb_world *world) {
    lmb_ranks *ranks = world->ranks;
    if (!ranks) return;
    form(world);
    lmb_atomic_store(&ranks->next, 0);
    uint32_t threads = lmb_context_thread_count(world->settings.context);
    lmb_parallel_for(world->settings.context, threads < ranks->count ? threads : ranks->count, 1, work, (void *)world);
}
