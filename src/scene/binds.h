/* Inverse bind matrices that a model's instances and a skin's copies share. They are reference-counted and read-only.
 */
#ifndef LMB_SCENE_BINDS_H
#define LMB_SCENE_BINDS_H

#include <limber/math.h>

const lmb_mat4 *lmb_binds_create(const lmb_context *context, const lmb_mat4 *matrices, uint32_t count,
                                 lmb_error *error);
/* These take what `lmb_binds_create` returned, or NULL. */
const lmb_mat4 *lmb_binds_ref(const lmb_mat4 *binds);
void lmb_binds_unref(const lmb_mat4 *binds);

#endif
