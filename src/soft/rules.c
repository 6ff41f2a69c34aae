#include "soft/rules.h"

#include "soft/fluid_shape.h"
#include "soft/point_jelly.h"
#include "soft/poke.h"

static const lmb_soft_rules CAGE = {.build = lmb_build_cage}, SHEET = {.build = lmb_build_sheet};

const lmb_soft_rules *lmb_soft_rules_for(const lmb_soft_surface_desc *desc) {
    switch (desc->kind) {
    case LMB_SOFT_JELLY:
        if (desc->structure == LMB_JELLY_CAGE) return &CAGE;
        return desc->planar ? &lmb_planar_jelly_rules : &lmb_point_jelly_rules;
    case LMB_SOFT_CLOTH:
    case LMB_SOFT_BALLOON: return &SHEET;
    case LMB_SOFT_POKE: return &lmb_poke_rules;
    case LMB_SOFT_FLUID: return &lmb_fluid_rules;
    default: return NULL;
    }
}
