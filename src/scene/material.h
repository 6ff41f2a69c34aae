/* What anything that stores a material needs. */
#ifndef LMB_SCENE_MATERIAL_H
#define LMB_SCENE_MATERIAL_H

#include <limber/scene.h>

bool lmb_material_check(const lmb_material *material, lmb_error *error);
void lmb_material_ref_images(const lmb_material *material);
void lmb_material_unref_images(const lmb_material *material);

#endif
