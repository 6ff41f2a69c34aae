#include "soft/island/nearest.h"

#include "base/check.h"

/* In grains. A point this little beyond a face's rim still rests on the face, or cubes in a column would slide off each
 * other's edges. */
#define RIM_WIDTH 0.01f
/* In grains, at rest. A body cannot touch itself through its own material, or where it touches already. */
#define OWN_DEPTH 3.0f
#define OWN_CLEARANCE 0.1f

enum { DEEPEST_TREE = 80 };

static void follow_velocities(lmb_body *body) {
    uint32_t count = body->shape->view.particles.particle_count;
    lmb_vec3 mean = {0, 0, 0};
    float squared = 0;
    for (uint32_t i = 0; i < count; i++)
        mean = lmb_v3_add_scaled(mean, lmb_xyz(body->velocities[i]), body->shape->mass_share[i]);
    for (uint32_t i = 0; i < count; i++) {
        lmb_vec3 off = lmb_v3_sub(lmb_xyz(body->velocities[i]), mean);
        squared = lmb_max(squared, lmb_v3_dot(off, off));
    }
    body->member->mean_velocity = mean;
    body->member->stir = sqrtf(squared);
}

static void follow(const lmb_body *body, lmb_hull_pose *pose) {
    if (!pose->hull) return;
    const lmb_embedding *points = pose->hull->points;
    lmb_bounds extent = body->member->extent;
    for (uint32_t i = 0; i < pose->hull->point_count; i++) {
        lmb_vec3 at = lmb_v3_add(lmb_embedded(&points[i], body->positions), lmb_embedded(&points[i], body->shifts));
        extent = lmb_bounds_with_point(extent, at);
        pose->places[i] = at;
    }
    body->member->extent = extent;
    pose->plane_normal = lmb_quat_rotate(body->pin_rotation, lmb_v3(0, 0, 1));
}

void lmb_hull_follow(lmb_body *body) {
    follow_velocities(body);
    body->member->extent = lmb_bounds_empty();
    body->member->fitted = false;
    follow(body, &body->member->hull);
    follow(body, &body->member->facade);
}

void lmb_hull_fit(lmb_member *member) {
    if (member->hull.hull) lmb_hull_pose_fit(&member->hull);
    if (member->facade.hull) lmb_hull_pose_fit(&member->facade);
    member->fitted = true;
}

typedef struct shares {
    float b, c;
} shares;

static inline float share_of(float part, float whole) { return whole > 0 ? part / whole : 0; }

/* The weights of b and c in the triangle's point nearest p, all from a, by its Voronoi regions (Ericson 2005). */
static inline shares nearest_in_triangle(lmb_vec3 b, lmb_vec3 c, lmb_vec3 p) {
    float bb = lmb_v3_dot(b, b), bc = lmb_v3_dot(b, c), cc = lmb_v3_dot(c, c);
    float pb = lmb_v3_dot(p, b), pc = lmb_v3_dot(p, c);
    float u = cc * pb - bc * pc, v = bb * pc - bc * pb, area = bb * cc - bc * bc;
    if (u >= 0 && v >= 0 && u + v <= area && area > 1e-5f * bb * cc) return (shares){u / area, v / area};
    float far_side = bb - 2 * bc + cc, far_along = pc - pb + bb - bc;
    float s = lmb_clamp(share_of(pb, bb), 0, 1), t = lmb_clamp(share_of(pc, cc), 0, 1);
    float r = lmb_clamp(share_of(far_along, far_side), 0, 1);
    /* Each is a squared distance, less p's own. */
    float on_b = s * (s * bb - 2 * pb), on_c = t * (t * cc - 2 * pc);
    float on_far = bb - 2 * pb + r * (r * far_side - 2 * far_along);
    if (on_b <= on_c && on_b <= on_far) return (shares){s, 0};
    return on_c <= on_far ? (shares){0, t} : (shares){1 - r, r};
}

static bool is_own_material(const lmb_hull_pose *pose, uint32_t point, uint32_t face) {
    const lmb_hull *hull = pose->hull;
    lmb_vec3 way = lmb_v3_sub(hull->rest[point], hull->rest[hull->faces[face][0]]);
    float grain = pose->grain;
    return lmb_v3_length(way) < OWN_DEPTH * grain &&
           lmb_v3_dot(way, lmb_unit_or_zero(lmb_hull_face_vector(hull, hull->rest, face))) < OWN_CLEARANCE * grain;
}

typedef struct candidate {
    uint32_t face;
    shares weights;
    lmb_vec3 way; /* From the face to the point. */
    float score;  /* The distance, and the bias against it. */
} candidate;

static inline void try_face(const lmb_hull_pose *pose, const lmb_search *search, uint32_t face, candidate *best) {
    const uint32_t *c = pose->hull->faces[face];
    float alike = lmb_v3_dot(pose->face_normals[face], search->facing), penalty = search->bias * (1 + alike);
    lmb_vec3 a = pose->places[c[0]], p = lmb_v3_sub(search->point, a);
    if (alike > search->most_alike || fabsf(lmb_v3_dot(p, pose->face_normals[face])) + penalty >= best->score) return;
    lmb_vec3 first = lmb_v3_sub(pose->places[c[1]], a), second = lmb_v3_sub(pose->places[c[2]], a);
    shares weights = nearest_in_triangle(first, second, p);
    lmb_vec3 way = lmb_v3_add_scaled(lmb_v3_add_scaled(p, first, -weights.b), second, -weights.c);
    float score = sqrtf(lmb_v3_dot(way, way)) + penalty;
    if (score < best->score && (search->own_point == LMB_NONE || !is_own_material(pose, search->own_point, face)))
        *best = (candidate){face, weights, way, score};
}

/* The nearer child first, so that the other is mostly out of the running by its turn. */
static candidate search_tree(const lmb_hull_pose *pose, const lmb_search *search) {
    const lmb_box_node *nodes = pose->hull->nodes;
    const lmb_bounds *bounds = pose->node_bounds;
    candidate best = {.face = LMB_NONE, .score = search->radius + 2 * search->bias};
    struct waiting {
        uint32_t node;
        float squared;
    } stack[DEEPEST_TREE];
    stack[0] = (struct waiting){0, 0};
    for (int count = 1; count;) {
        struct waiting at = stack[--count];
        while (at.squared < best.score * best.score) {
            const lmb_box_node *node = &nodes[at.node];
            for (uint32_t f = node->first; f < node->first + node->count; f++) try_face(pose, search, f, &best);
            if (node->count) break;
            struct waiting low = {at.node + 1, lmb_box_distance_squared(&bounds[at.node + 1], search->point)};
            struct waiting high = {node[1].after, lmb_box_distance_squared(&bounds[node[1].after], search->point)};
            stack[count++] = low.squared <= high.squared ? high : low;
            at = low.squared <= high.squared ? low : high;
        }
    }
    return best;
}

/* Which side the point is on goes by the points' normals, which a sliver or a folded face cannot mislead. */
static void take_side(const lmb_hull_pose *pose, lmb_vec3 way, lmb_nearest *nearest) {
    const lmb_hull *hull = pose->hull;
    lmb_vec3 smooth = {0, 0, 0}, flat = pose->face_normals[nearest->face];
    for (int c = 0; c < 3; c++)
        smooth = lmb_v3_add_scaled(smooth, pose->normals[hull->faces[nearest->face][c]], nearest->weights[c]);
    float height = lmb_v3_dot(way, flat), squared = lmb_v3_dot(way, way), rim = RIM_WIDTH * pose->grain;
    if (squared - height * height < rim * rim && !lmb_v3_is_zero(flat)) {
        nearest->normal = lmb_v3_dot(flat, smooth) < 0 ? lmb_v3_scale(flat, -1) : flat;
    } else if (squared > 0) {
        nearest->normal = lmb_v3_scale(way, (lmb_v3_dot(way, smooth) < 0 ? -1 : 1) / sqrtf(squared));
    } else {
        nearest->normal = lmb_unit_or_zero(smooth);
    }
    nearest->distance = lmb_v3_dot(way, nearest->normal);
}

bool lmb_hull_nearest(const lmb_hull_pose *pose, const lmb_search *search, lmb_nearest *nearest) {
    candidate best = search_tree(pose, search);
    if (best.face == LMB_NONE) return false;
    if (pose->hull->form == LMB_HULL_OUTLINE) {
        float off_plane = lmb_v3_dot(best.way, pose->plane_normal);
        if (fabsf(off_plane) > OWN_CLEARANCE * pose->grain) return false;
        best.way = lmb_v3_add_scaled(best.way, pose->plane_normal, -off_plane);
    }
    *nearest = (lmb_nearest){.face = best.face,
                             .weights = {1 - best.weights.b - best.weights.c, best.weights.b, best.weights.c}};
    take_side(pose, best.way, nearest);
    return true;
}
