/* An OBJ file as it is written, and the steps that turn it into a model. */
#ifndef LIMBER_IO_OBJ_OBJ_H
#define LIMBER_IO_OBJ_OBJ_H

#include "io/obj/scanner.h"

/* Indices from 0. The last two are `LMB_NONE` where the file gives none. */
typedef struct lmb_obj_corner {
    uint32_t position, uv, normal;
} lmb_obj_corner;

enum { LMB_OBJ_FLAT = 0, LMB_OBJ_BY_ANGLE = INT32_MAX };

/* A polygon, a polyline or a run of points. */
typedef struct lmb_obj_element {
    uint32_t node, material;
    lmb_topology topology;
    uint32_t smoothing; /* The group that `s` gave, or one of the two above. */
    uint32_t first_corner, corner_count;
} lmb_obj_element;

typedef struct lmb_obj {
    lmb_loader *loader;
    lmb_vec3 *positions, *normals;
    lmb_vec3 *colors; /* For each position, or NULL. */
    float (*uvs)[2];
    lmb_obj_corner *corners;
    lmb_obj_element *elements;
    uint32_t position_count, normal_count, uv_count, corner_count, element_count;
    uint32_t most_corners; /* Of any one element. */
    lmb_vec3 *outline;     /* Room for that many. */
    /* For each corner, the unit normal made for it if it is a face's and has none. NULL if no face needs one. */
    lmb_vec3 *made_normals;
    lmb_model_node *nodes;         /* `loader->model` has these two counts. */
    lmb_model_material *materials; /* Those that `usemtl` names, still with default values. */
    json_t *material_indices;      /* By name. */
    json_t *libraries;             /* Its keys are what `mtllib` names. */
} lmb_obj;

bool lmb_obj_parse(lmb_obj *obj, lmb_bytes file);
bool lmb_obj_make_normals(lmb_obj *obj);
bool lmb_obj_make_meshes(lmb_obj *obj);
bool lmb_obj_read_materials(lmb_obj *obj);

/* The element's positions, valid until the next call. */
static inline const lmb_vec3 *lmb_obj_outline(const lmb_obj *obj, const lmb_obj_element *element) {
    for (uint32_t i = 0; i < element->corner_count; i++)
        obj->outline[i] = obj->positions[obj->corners[element->first_corner + i].position];
    return obj->outline;
}

#endif
