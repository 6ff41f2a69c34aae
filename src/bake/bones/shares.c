#include "bake/bones/shares.h"

#include <string.h>

/* A smaller share of its joint's weight is not worth an influence. */
static const double LEAST_SHARE = 1e-4;

/* Solves a symmetric system whose right side is its last column. An unknown that the others leave open is 0. */
static void solve_system(double rows[][LMB_SHARES_MOST + 1], uint32_t count, double *unknowns) {
    double inverses[LMB_SHARES_MOST];
    for (uint32_t i = 0; i < count; i++) {
        inverses[i] = rows[i][i] > 0 ? 1 / rows[i][i] : 0;
        for (uint32_t r = i + 1; r < count; r++) {
            double factor = rows[i][r] * inverses[i];
            for (uint32_t c = r; c <= count; c++) rows[r][c] -= factor * rows[i][c];
        }
    }
    for (uint32_t i = count; i--;) {
        double rest = rows[i][count];
        for (uint32_t c = i + 1; c < count; c++) rest -= rows[i][c] * unknowns[c];
        unknowns[i] = rest * inverses[i];
    }
}

/* The best weights of any sign on the candidates whose bits are set. The first of each total holds it all, and the
 * unknowns are what the others take from that one. */
static void solve_on(const lmb_shares *shares, uint32_t set, double *weights) {
    uint32_t firsts[LMB_FIT_INFLUENCES] = {LMB_NONE, LMB_NONE, LMB_NONE, LMB_NONE};
    uint32_t takers[LMB_SHARES_MOST], givers[LMB_SHARES_MOST], count = 0;
    for (uint32_t i = 0; i < shares->count; i++) {
        weights[i] = 0;
        if (!(set >> i & 1)) continue;
        uint32_t slot = shares->slots[i];
        if (firsts[slot] == LMB_NONE) {
            firsts[slot] = i;
            weights[i] = shares->totals[slot];
        } else {
            givers[count] = firsts[slot];
            takers[count++] = i;
        }
    }
    double rows[LMB_SHARES_MOST][LMB_SHARES_MOST + 1], taken[LMB_SHARES_MOST];
    for (uint32_t r = 0; r < count; r++) {
        const double *taker = shares->quadratic[takers[r]], *giver = shares->quadratic[givers[r]];
        for (uint32_t c = r; c < count; c++)
            rows[r][c] = taker[takers[c]] - taker[givers[c]] - giver[takers[c]] + giver[givers[c]];
        rows[r][count] = (shares->linear[givers[r]] - shares->linear[takers[r]]) / 2;
        for (uint32_t slot = 0; slot < LMB_FIT_INFLUENCES && firsts[slot] != LMB_NONE; slot++)
            rows[r][count] += (giver[firsts[slot]] - taker[firsts[slot]]) * shares->totals[slot];
    }
    solve_system(rows, count, taken);
    for (uint32_t r = 0; r < count; r++) {
        weights[takers[r]] = taken[r];
        weights[givers[r]] -= taken[r];
    }
}

/* Drops the weakest candidate until the rest keep the rules. */
static void solve_within(const lmb_shares *shares, uint32_t set, double *weights) {
    for (;;) {
        solve_on(shares, set, weights);
        uint32_t sizes[LMB_FIT_INFLUENCES] = {0}, count = 0, weakest = LMB_NONE;
        for (uint32_t i = 0; i < shares->count; i++) sizes[shares->slots[i]] += set >> i & 1;
        bool too_small = false;
        for (uint32_t i = 0; i < shares->count; i++) {
            count += set >> i & 1;
            if (!(set >> i & 1) || sizes[shares->slots[i]] < 2) continue;
            too_small |= !(weights[i] >= LEAST_SHARE * shares->totals[shares->slots[i]]);
            if (weakest == LMB_NONE || weights[i] < weights[weakest]) weakest = i;
        }
        if (weakest == LMB_NONE || (count <= LMB_FIT_INFLUENCES && !too_small)) return;
        set &= ~(1u << weakest);
    }
}

static double cost_of(const lmb_shares *shares, const double *weights) {
    double cost = 0;
    for (uint32_t i = 0; i < shares->count; i++) {
        if (weights[i] == 0) continue;
        double slope = shares->linear[i];
        for (uint32_t j = 0; j < shares->count; j++) slope += shares->quadratic[i][j] * weights[j];
        cost += slope * weights[i];
    }
    return cost;
}

void lmb_shares_improve(const lmb_shares *shares, double weights[LMB_SHARES_MOST]) {
    uint32_t sets[2] = {0, (1u << shares->count) - 1};
    for (uint32_t i = 0; i < shares->count; i++) sets[0] |= (uint32_t)(weights[i] > 0) << i;
    double least = cost_of(shares, weights), tried[LMB_SHARES_MOST];
    for (int i = sets[0] == sets[1]; i < 2; i++) {
        solve_within(shares, sets[i], tried);
        double cost = cost_of(shares, tried);
        if (!(cost < least)) continue;
        least = cost;
        memcpy(weights, tried, shares->count * sizeof *weights);
    }
}
