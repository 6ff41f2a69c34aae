/* Checking and copying a spring rig, which both models and the solver hold. */
#ifndef LMB_BASE_SPRING_RIG_H
#define LMB_BASE_SPRING_RIG_H

#include <limber/spring_rig.h>
#include <limber/support.h>

bool lmb_spring_settings_check(const lmb_spring_settings *settings, lmb_error *error);
bool lmb_spring_collider_check(const lmb_spring_collider *collider, uint32_t node_count, lmb_error *error);
bool lmb_spring_rig_check(const lmb_context *context, const lmb_spring_rig *rig, uint32_t node_count, lmb_error *error);
/* Points the rig at copies of its lists. */
bool lmb_spring_rig_copy(lmb_spring_rig *rig, lmb_arena *arena, lmb_error *error);

#endif
