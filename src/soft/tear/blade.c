/* A blade cuts a seam if it passes between the middles of the triangles on either side. Each middle is on one side of
 * a stroke or the other, so strokes that join up leave no thread. */
#include "base/check.h"
#include "soft/offload/offload.h"
#include "soft/tear/tear.h"

/* Keeps the middles of a square's two halves apart. */
#define CENTROID_SHARE 0.1f

typedef struct point {
    double x, y, z;
} point;

static point between(lmb_vec3 from, lmb_vec3 to) {
    return (point){(double)to.x - from.x, (double)to.y - from.y, (double)to.z - from.z};
}

static double triple(point a, point b, point c) {
    return a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) + a.z * (b.x * c.y - b.y * c.x);
}

static bool passes_between(const lmb_vec3 blade[3], lmb_vec3 from, lmb_vec3 to) {
    point across = between(blade[0], blade[1]), along = between(blade[0], blade[2]);
    if ((triple(between(blade[0], from), across, along) > 0) == (triple(between(blade[0], to), across, along) > 0))
        return false;
    bool left = false, right = false;
    for (int i = 0; i < 3; i++) {
        double side = triple(between(from, to), between(from, blade[i]), between(from, blade[(i + 1) % 3]));
        left |= side > 0;
        right |= side < 0;
    }
    return !(left && right);
}

/* Near the circumcentre at rest, kept inside. The cut then runs through the particles nearest the blade, where
 * centroids would give it a saw's teeth. */
static lmb_vec3 middle_of(const lmb_particles_desc *p, const lmb_vec4 *positions, size_t triangle) {
    const uint32_t *c = p->triangles + 3 * triangle;
    double squares[3], weights[3], total = 0;
    for (int k = 0; k < 3; k++) {
        lmb_vec3 side = lmb_v3_sub(p->positions[c[(k + 1) % 3]], p->positions[c[(k + 2) % 3]]);
        squares[k] = lmb_v3_dot(side, side);
    }
    for (int k = 0; k < 3; k++) {
        double weight = squares[k] * (squares[(k + 1) % 3] + squares[(k + 2) % 3] - squares[k]);
        total += weights[k] = weight > 0 ? weight : 0;
    }
    lmb_vec3 first = lmb_xyz(positions[c[0]]), middle = first;
    for (int k = 1; k < 3; k++) {
        float weight = total > 0 ? (float)(weights[k] / total) : 1.0f / 3;
        middle = lmb_v3_add_scaled(middle, lmb_v3_sub(lmb_xyz(positions[c[k]]), first),
                                   weight + CENTROID_SHARE * (1.0f / 3 - weight));
    }
    return middle;
}

static void mark_seams(lmb_tear *tear, const lmb_vec3 *middles, const lmb_vec3 corners[4]) {
    const lmb_chart *chart = &tear->chart;
    const lmb_vec3 halves[2][3] = {{corners[0], corners[1], corners[2]}, {corners[0], corners[2], corners[3]}};
    for (uint32_t seam = 0; seam < chart->seam_count; seam++) {
        for (uint32_t i = chart->first_side[seam] + 1; i < chart->first_side[seam + 1]; i++) {
            lmb_vec3 from = middles[chart->sides[i - 1].triangle], to = middles[chart->sides[i].triangle];
            if (passes_between(halves[0], from, to) || passes_between(halves[1], from, to)) tear->wanted[seam] = 1;
        }
    }
}

static bool cut(lmb_world *world, lmb_body *body, const lmb_blade *blade, lmb_error *error) {
    const lmb_particles_desc *p = &body->shape->view.particles;
    if (!lmb_tear_open(body, error)) return false;
    lmb_vec3 *middles = lmb_allocate(body->arena.context, p->triangle_count, sizeof *middles, error);
    if (!middles) return false;
    for (uint32_t t = 0; t < p->triangle_count; t++) middles[t] = middle_of(p, body->positions, t);
    mark_seams(body->tear, middles, blade->corners);
    lmb_free(body->arena.context, middles);
    if (!lmb_tear_prepare(world, body, error)) return false;
    lmb_tear_commit(world, body);
    return true;
}

bool lmb_blade_check(const lmb_blade *blade, lmb_error *error) {
    if (!lmb_check_list("blade", blade, 1, error)) return false;
    for (int i = 0; i < 4; i++)
        if (!lmb_check_vec3("a blade's corner", blade->corners[i], 1e12, error)) return false;
    return true;
}

bool lmb_body_cut(lmb_world *world, lmb_body_id id, const lmb_blade *blade, lmb_error *error) {
    lmb_body *body = lmb_body_reclaim(lmb_world_find_body(world, id, error));
    if (!body || !lmb_blade_check(blade, error)) return false;
    lmb_blade local;
    for (int i = 0; i < 4; i++) {
        lmb_vec3 corner = blade->corners[i];
        local.corners[i] = lmb_body_from_origin(body, (const double[3]){corner.x, corner.y, corner.z});
    }
    return cut(world, body, &local, error);
}
