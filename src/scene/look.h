/* A mesh with its material. A model's are read-only, and its instances share them until they are given materials. */
#ifndef LMB_SCENE_LOOK_H
#define LMB_SCENE_LOOK_H

#include <limber/scene.h>

#include "base/atomic.h"

typedef struct lmb_look {
    lmb_material material;
    lmb_mesh *mesh;
    const lmb_context *context;
    lmb_atomic references;
    bool shared; /* Otherwise one node has it, and may change it. */
} lmb_look;

/* The material is not checked. NULL means the default. */
lmb_look *lmb_look_create(const lmb_context *context, const lmb_mesh *mesh, const lmb_material *material,
                          lmb_error *error);
lmb_look *lmb_look_ref(lmb_look *look);
/* It may be NULL. */
void lmb_look_unref(lmb_look *look);

#endif
