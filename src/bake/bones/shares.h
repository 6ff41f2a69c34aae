/* One point's weights: the least of a quadratic, with few weights, none negative, and a fixed sum for each joint. */
#ifndef LMB_BAKE_BONES_SHARES_H
#define LMB_BAKE_BONES_SHARES_H

#include "bake/bones/fit.h"

enum { LMB_SHARES_MOST = 10 };

/* The cost of weights w is w · (quadratic w) + linear · w. */
typedef struct lmb_shares {
    uint32_t count;
    uint32_t slots[LMB_SHARES_MOST]; /* The total that each draws on. Every total above 0 has a candidate. */
    double totals[LMB_FIT_INFLUENCES];
    double quadratic[LMB_SHARES_MOST][LMB_SHARES_MOST], linear[LMB_SHARES_MOST];
} lmb_shares;

/* Replaces `weights`, which must keep the rules, if it finds better. */
void lmb_shares_improve(const lmb_shares *shares, double weights[LMB_SHARES_MOST]);

#endif
