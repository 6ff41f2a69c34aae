#include "soft/room.h"

#include "base/exact.h"
#include "soft/shape.h"

enum { MOVES = 40 };
#define FIRST_MOVE 0.6f /* Of the room there, so that it cannot leave the shape. */
#define MOVE_DECAY 0.95f
/* Less is not worth a symmetrical body's balance. */
#define WORTHWHILE_GAIN 1.1f

/* Sides of an outline, or triangles. */
typedef struct walls {
    const lmb_vec3 *positions;
    const uint32_t *corners;
    size_t arity, count;
} walls;

static void corners_from(const walls *w, size_t wall, lmb_vec3 point, lmb_vec3 x[3]) {
    for (size_t i = 0; i < 3; i++) x[i] = lmb_v3_sub(w->positions[w->corners[wall * w->arity + i % w->arity]], point);
}

static lmb_vec3 shorter(lmb_vec3 a, lmb_vec3 b) { return lmb_v3_dot(a, a) < lmb_v3_dot(b, b) ? a : b; }

/* To the origin. */
static lmb_vec3 nearest_on_wall(const lmb_vec3 x[3]) {
    lmb_vec3 normal = lmb_v3_unit(lmb_face_vector(x[0], x[1], x[2])), nearest = x[0];
    bool over_it = true;
    for (int i = 0; i < 3; i++) {
        lmb_vec3 side = lmb_v3_sub(x[(i + 1) % 3], x[i]);
        float along = -lmb_v3_dot(x[i], side), squared = lmb_v3_dot(side, side);
        nearest = shorter(lmb_v3_add_scaled(x[i], side, along > 0 ? lmb_min(along / squared, 1) : 0), nearest);
        over_it &= lmb_v3_dot(lmb_v3_cross(x[i], side), normal) > 0;
    }
    return over_it ? lmb_v3_scale(normal, lmb_v3_dot(x[0], normal)) : nearest;
}

static lmb_vec3 way_to_nearest_wall(const walls *w, lmb_vec3 point) {
    lmb_vec3 way = lmb_v3_sub(w->positions[w->corners[0]], point), x[3];
    for (size_t wall = 0; wall < w->count; wall++) {
        corners_from(w, wall, point, x);
        way = shorter(nearest_on_wall(x), way);
    }
    return way;
}

/* By the winding number, with Van Oosterom and Strackee's solid angle, which forgives small holes. */
static bool is_inside(const walls *w, lmb_vec3 point) {
    double angle = 0;
    for (size_t wall = 0; wall < w->count; wall++) {
        lmb_vec3 x[3];
        corners_from(w, wall, point, x);
        lmb_vec3 a = lmb_v3_unit(x[0]), b = lmb_v3_unit(x[1]), c = lmb_v3_unit(x[2]), across = lmb_v3_cross(a, b);
        angle += w->arity == 2
                     ? lmb_atan2(across.z, lmb_v3_dot(a, b))
                     : lmb_atan2(lmb_v3_dot(across, c), 1 + lmb_v3_dot(a, b) + lmb_v3_dot(b, c) + lmb_v3_dot(c, a));
    }
    return fabs(angle) > LMB_PI;
}

/* Backing away from the nearest wall, again and again, zigzags up the middle of the shape to where it is widest. */
float lmb_find_roomiest(const lmb_rest_shape_view *shape, lmb_vec3 *point) {
    const lmb_particles_desc *p = &shape->particles;
    walls w = shape->outline ? (walls){p->positions, shape->outline, 2, shape->outline_count}
                             : (walls){p->positions, p->triangles, 3, p->triangle_count};
    if (!is_inside(&w, *point)) return 0;
    lmb_vec3 at = *point, way = way_to_nearest_wall(&w, at);
    float room = lmb_v3_length(way), to_beat = WORTHWHILE_GAIN * room, stride = FIRST_MOVE;
    for (int move = 0; move < MOVES; move++) {
        at = lmb_v3_add_scaled(at, way, -stride);
        way = way_to_nearest_wall(&w, at);
        stride *= MOVE_DECAY;
        if (lmb_v3_length(way) <= to_beat) continue;
        room = to_beat = lmb_v3_length(way);
        *point = at;
    }
    return room;
}
