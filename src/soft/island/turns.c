#include "soft/island/turns.h"

#include "base/prefetch.h"
#include "soft/island/encounters.h"

/* A heap takes some 15 colours. With fewer bodies, one colour is less work than handing it out. */
enum { FEWEST_TO_COLOR = 64, LAST_COLOR = LMB_TURN_COLORS - 1, BODY_GRAIN = 2 };
enum { CACHE_LINE = 64, FETCHED_BYTES = 2048 };

static bool meets(const lmb_member *member, uint32_t neighbor) { return neighbor >= 64 || member->met >> neighbor & 1; }

static uint32_t take_color(lmb_member *member) {
    uint64_t taken = member->colors;
    for (uint32_t n = 0; n < member->neighbor_count; n++)
        if (meets(member, n)) taken |= member->neighbors[n]->member->colors;
    uint32_t color = 0;
    while (color < LAST_COLOR && taken >> color & 1) color++;
    member->colors |= UINT64_C(1) << color;
    for (uint32_t n = 0; n < member->neighbor_count; n++)
        if (meets(member, n)) member->neighbors[n]->member->colors |= UINT64_C(1) << color;
    return color;
}

void lmb_turns_plan(lmb_turns *turns, const lmb_world *world, const lmb_island *island) {
    *turns = (lmb_turns){.bodies = island->bodies};
    turns->first[LMB_TURN_COLORS] = island->count;
    if (island->count < FEWEST_TO_COLOR) return;
    for (uint32_t b = 0; b < island->count; b++) island->bodies[b]->member->colors = 0;
    for (uint32_t b = 0; b < island->count; b++) {
        lmb_member *member = island->bodies[b]->member;
        member->own_color = take_color(member);
        turns->first[member->own_color]++;
    }
    for (uint32_t c = 1; c < LMB_TURN_COLORS; c++) turns->first[c] += turns->first[c - 1];
    turns->bodies = world->islands->turns + (island->bodies - world->islands->bodies);
    for (uint32_t b = island->count; b--;)
        turns->bodies[--turns->first[island->bodies[b]->member->own_color]] = island->bodies[b];
}

/* Colours jump about a heap, so a large one's next body is seldom in the cache. */
static void fetch_body(const lmb_body *body) {
    for (size_t at = 0; at < FETCHED_BYTES; at += CACHE_LINE) {
        lmb_prefetch(body->shifts, at);
        lmb_prefetch(body->member->encounters, at);
    }
}

static void solve_bodies(void *data, uint32_t first, uint32_t end) {
    lmb_body **bodies = data;
    for (uint32_t b = first; b < end; b++) {
        if (b + 1 < end && bodies[b + 1]->member->encounter_count) fetch_body(bodies[b + 1]);
        lmb_encounters_solve(bodies[b]);
    }
}

void lmb_turns_take(const lmb_turns *turns, lmb_team *team) {
    for (uint32_t c = 0; turns->first[c] < turns->first[LAST_COLOR]; c++)
        lmb_team_for(team, turns->first[c + 1] - turns->first[c], BODY_GRAIN, solve_bodies,
                     (void *)(turns->bodies + turns->first[c]));
    solve_bodies((void *)turns->bodies, turns->first[LAST_COLOR], turns->first[LMB_TURN_COLORS]);
}
