#ifndef LMB_BAKE_BONES_BONES_H
#define LMB_BAKE_BONES_BONES_H

#include "bake/draft.h"

/* Adds bones beneath the motion's joints, with weights and keys that play it. */
bool lmb_bake_bones(lmb_draft *draft, const lmb_motion *motion, lmb_error *error);

#endif
