/* Normals for faces that have none. The corners that meet at one place fall into fans, joined across smooth edges, and
 * each fan takes the mean of its faces' normals, weighted by angle (Thürmer and Wüthrich 1998). Places are found by
 * position, so neither UV seams nor repeated vertices show. */
#include "io/obj/obj.h"

#include "io/triangulate.h"

#include <stdlib.h>

/* The cosine of 50 degrees: without smoothing groups, a sharper edge is hard. */
#define CREASE_COSINE 0.643f

/* Where more faces than this share one edge, each is compared with only so many of the others. */
enum { FACES_ON_AN_EDGE = 8 };

/* One of the two edges of a corner. */
typedef struct spoke {
    uint32_t far_place, corner;
    bool outgoing;
} spoke;

typedef struct smoother {
    lmb_obj *obj;
    uint32_t *place_of; /* For each position. */
    uint32_t *face_of;  /* For each corner, its element. */
    uint32_t *fan_of;   /* For each corner, another of its fan, leading to the one that stands for it. */
    uint32_t *next_at_place, *first_at_place; /* The corners at each place, as a linked list. */
    lmb_vec3 *face_normals;                   /* Zero where a face has no area. */
    spoke *spokes;
    uint32_t place_count;
} smoother;

/* In doubles, whose squares cannot overflow or vanish for any float. */
static lmb_vec3 direction(double x, double y, double z) {
    double length = sqrt(x * x + y * y + z * z);
    return length > 0 ? lmb_v3((float)(x / length), (float)(y / length), (float)(z / length)) : lmb_v3(0, 0, 0);
}

static bool is_zero(lmb_vec3 v) { return v.x == 0 && v.y == 0 && v.z == 0; }

static uint32_t neighbour(const smoother *s, uint32_t corner, bool next) {
    const lmb_obj_element *face = &s->obj->elements[s->face_of[corner]];
    uint32_t step = next ? 1 : face->corner_count - 1;
    return face->first_corner + (corner - face->first_corner + step) % face->corner_count;
}

static lmb_vec3 edge_direction(const smoother *s, uint32_t corner, bool next) {
    const lmb_obj *obj = s->obj;
    lmb_vec3 from = obj->positions[obj->corners[corner].position];
    lmb_vec3 to = obj->positions[obj->corners[neighbour(s, corner, next)].position];
    return direction((double)to.x - from.x, (double)to.y - from.y, (double)to.z - from.z);
}

/* Within 2 degrees of the corner's angle, from a square root alone, so that every platform makes the same normals. */
static float corner_weight(const smoother *s, uint32_t corner) {
    float cosine = lmb_v3_dot(edge_direction(s, corner, true), edge_direction(s, corner, false));
    float size = lmb_min(fabsf(cosine), 1), acute = sqrtf(1 - size) * (1.5708f - 0.17f * size);
    return (cosine < 0 ? (float)LMB_PI - acute : acute) + 1e-6f;
}

static uint32_t find_fan(smoother *s, uint32_t corner) {
    while (s->fan_of[corner] != corner) corner = s->fan_of[corner] = s->fan_of[s->fan_of[corner]];
    return corner;
}

static bool is_smooth(const smoother *s, spoke a, spoke b) {
    uint32_t face_a = s->face_of[a.corner], face_b = s->face_of[b.corner];
    const lmb_obj_element *first = &s->obj->elements[face_a], *second = &s->obj->elements[face_b];
    /* Faces that run the same way along an edge face opposite sides. */
    if (a.outgoing == b.outgoing || first->node != second->node || first->smoothing != second->smoothing) return false;
    if (first->smoothing != LMB_OBJ_BY_ANGLE) return first->smoothing != LMB_OBJ_FLAT;
    return lmb_v3_dot(s->face_normals[face_a], s->face_normals[face_b]) >= CREASE_COSINE;
}

static int compare_spokes(const void *left, const void *right) {
    const spoke *a = left, *b = right;
    if (a->far_place != b->far_place) return a->far_place < b->far_place ? -1 : 1;
    if (a->corner != b->corner) return a->corner < b->corner ? -1 : 1;
    return a->outgoing - b->outgoing;
}

static void join_fans(smoother *s, uint32_t place) {
    size_t count = 0;
    for (uint32_t corner = s->first_at_place[place]; corner != LMB_NONE; corner = s->next_at_place[corner]) {
        if (is_zero(s->face_normals[s->face_of[corner]])) continue;
        for (int next = 0; next < 2; next++)
            s->spokes[count++] =
                (spoke){s->place_of[s->obj->corners[neighbour(s, corner, next)].position], corner, next};
    }
    qsort(s->spokes, count, sizeof *s->spokes, compare_spokes);
    for (size_t i = 0; i < count; i++) {
        spoke a = s->spokes[i];
        for (size_t j = i + 1; j < count && j <= i + FACES_ON_AN_EDGE && s->spokes[j].far_place == a.far_place; j++) {
            if (!is_smooth(s, a, s->spokes[j])) continue;
            uint32_t fan = find_fan(s, a.corner);
            s->fan_of[find_fan(s, s->spokes[j].corner)] = fan;
        }
    }
}

static void average_fans(smoother *s, uint32_t place) {
    lmb_vec3 *normals = s->obj->made_normals, any = lmb_v3(0, 1, 0);
    uint32_t first = s->first_at_place[place];
    for (uint32_t corner = first; corner != LMB_NONE; corner = s->next_at_place[corner]) {
        lmb_vec3 *sum = &normals[find_fan(s, corner)], face = s->face_normals[s->face_of[corner]];
        /* Unweighted, flat faces in one plane get the same bits, and so share their vertices. */
        bool alone = s->obj->elements[s->face_of[corner]].smoothing == LMB_OBJ_FLAT;
        *sum = lmb_v3_add_scaled(*sum, face, alone ? 1 : corner_weight(s, corner));
    }
    for (uint32_t corner = first; corner != LMB_NONE; corner = s->next_at_place[corner]) {
        if (s->fan_of[corner] != corner || is_zero(normals[corner])) continue;
        any = normals[corner] = direction(normals[corner].x, normals[corner].y, normals[corner].z);
    }
    /* A face with no area borrows a neighbour's normal, so that it splits no vertex. */
    for (uint32_t corner = first; corner != LMB_NONE; corner = s->next_at_place[corner]) {
        lmb_vec3 normal = normals[find_fan(s, corner)];
        normals[corner] = is_zero(normal) ? any : normal;
    }
}

static lmb_vec3 face_normal(const smoother *s, const lmb_obj_element *face) {
    double area[3];
    lmb_polygon_area(lmb_obj_outline(s->obj, face), face->corner_count, area);
    return direction(area[0], area[1], area[2]);
}

/* Returns the most corners that one place has. `counts` is zeroed scratch for each place. */
static uint32_t list_corners(smoother *s, uint32_t *counts) {
    const lmb_obj *obj = s->obj;
    uint32_t most = 0;
    for (uint32_t place = 0; place < s->place_count; place++) s->first_at_place[place] = LMB_NONE;
    for (uint32_t index = 0; index < obj->element_count; index++) {
        const lmb_obj_element *face = &obj->elements[index];
        if (face->topology != LMB_TRIANGLES) continue;
        s->face_normals[index] = face_normal(s, face);
        for (uint32_t corner = face->first_corner; corner < face->first_corner + face->corner_count; corner++) {
            uint32_t place = s->place_of[obj->corners[corner].position];
            s->face_of[corner] = index;
            s->fan_of[corner] = corner;
            s->next_at_place[corner] = s->first_at_place[place];
            s->first_at_place[place] = corner;
            if (++counts[place] > most) most = counts[place];
        }
    }
    return most;
}

/* Also forgets the file's normals that have no direction. */
static bool lacks_normals(lmb_obj *obj) {
    bool lacking = false;
    for (const lmb_obj_element *face = obj->elements; face < obj->elements + obj->element_count; face++) {
        for (uint32_t i = 0; face->topology == LMB_TRIANGLES && i < face->corner_count; i++) {
            uint32_t *normal = &obj->corners[face->first_corner + i].normal;
            if (*normal != LMB_NONE && is_zero(obj->normals[*normal])) *normal = LMB_NONE;
            lacking |= *normal == LMB_NONE;
        }
    }
    return lacking;
}

bool lmb_obj_make_normals(lmb_obj *obj) {
    if (!lacks_normals(obj)) return true;
    lmb_loader *loader = obj->loader;
    smoother s = {.obj = obj};
    s.place_of = lmb_loader_allocate(loader, obj->position_count, sizeof *s.place_of);
    if (!s.place_of ||
        !lmb_weld(loader->context, obj->positions, obj->position_count, 0, s.place_of, &s.place_count, &loader->error))
        return false;
    obj->made_normals = lmb_loader_allocate(loader, obj->corner_count, sizeof *obj->made_normals);
    s.face_of = lmb_loader_allocate(loader, obj->corner_count, sizeof *s.face_of);
    s.fan_of = lmb_loader_allocate(loader, obj->corner_count, sizeof *s.fan_of);
    s.next_at_place = lmb_loader_allocate(loader, obj->corner_count, sizeof *s.next_at_place);
    s.first_at_place = lmb_loader_allocate(loader, s.place_count, sizeof *s.first_at_place);
    s.face_normals = lmb_loader_allocate(loader, obj->element_count, sizeof *s.face_normals);
    uint32_t *counts = lmb_loader_allocate(loader, s.place_count, sizeof *counts);
    if (!counts) return false;
    s.spokes = lmb_loader_allocate(loader, list_corners(&s, counts), 2 * sizeof *s.spokes);
    if (!s.spokes) return false;
    for (uint32_t place = 0; place < s.place_count; place++) {
        join_fans(&s, place);
        average_fans(&s, place);
    }
    return true;
}
