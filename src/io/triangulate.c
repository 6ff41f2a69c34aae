/* A corner is an ear if it is convex and its triangle holds no corner that is not (Meisters 1975). Two things keep this
 * far from quadratic: clipping an ear changes only its two neighbours, so only they are tried again; and the corners
 * that can block an ear sit in a tree of boxes. */
#include "io/triangulate.h"

#include <stdlib.h>

typedef struct point {
    double x, y;
} point;

typedef struct corner {
    point at;
    uint32_t previous, next;
    uint32_t turn; /* Its latest place in the queue. */
    uint32_t leaf; /* Its box in the tree while it can block an ear, or 0. */
} corner;

typedef struct box {
    point min, max;
} box;

struct lmb_triangulator {
    corner *corners;
    uint32_t *queue;    /* Each corner once, and two more for each that is clipped. */
    uint64_t *blockers; /* Position along a Z curve, then index. */
    box *tree;          /* Box n holds boxes 2n and 2n + 1. Those from `first_leaf` on are points. */
    uint32_t first_leaf;
};

static const box no_box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

static uint32_t power_of_two_from(uint32_t count) {
    uint32_t power = 1;
    while (power < count) power *= 2;
    return power;
}

lmb_triangulator *lmb_triangulator_create(lmb_loader *loader, uint32_t most_corners) {
    lmb_triangulator *t = lmb_loader_allocate(loader, 1, sizeof *t);
    if (!t) return NULL;
    t->corners = lmb_loader_allocate(loader, most_corners, sizeof *t->corners);
    t->queue = lmb_loader_allocate(loader, most_corners, 3 * sizeof *t->queue);
    t->blockers = lmb_loader_allocate(loader, most_corners, sizeof *t->blockers);
    t->tree = lmb_loader_allocate(loader, power_of_two_from(most_corners), 2 * sizeof *t->tree);
    return t->tree ? t : NULL;
}

/* Positive if `c` is to the left of the line from `a` to `b`. */
static double side(point a, point b, point c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

static bool same(point a, point b) { return a.x == b.x && a.y == b.y; }

static double bend(const lmb_triangulator *t, uint32_t index) {
    const corner *c = &t->corners[index];
    return side(t->corners[c->previous].at, c->at, t->corners[c->next].at);
}

static box join(box a, box b) {
    return (box){{a.min.x < b.min.x ? a.min.x : b.min.x, a.min.y < b.min.y ? a.min.y : b.min.y},
                 {a.max.x > b.max.x ? a.max.x : b.max.x, a.max.y > b.max.y ? a.max.y : b.max.y}};
}

void lmb_polygon_area(const lmb_vec3 *points, uint32_t count, double area[3]) {
    double a[3] = {0};
    area[0] = area[1] = area[2] = 0;
    for (uint32_t i = 1; i < count; i++) {
        double b[3] = {(double)points[i].x - points[0].x, (double)points[i].y - points[0].y,
                       (double)points[i].z - points[0].z};
        for (int k = 0; k < 3; k++) area[k] += a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
        for (int k = 0; k < 3; k++) a[k] = b[k];
    }
}

/* Drops the axis nearest the normal, which keeps coordinates exact, and mirrors so that the polygon runs anticlockwise.
 */
static box flatten(lmb_triangulator *t, const lmb_vec3 *points, uint32_t count) {
    double area[3];
    lmb_polygon_area(points, count, area);
    int axis = 0;
    for (int k = 1; k < 3; k++)
        if (fabs(area[k]) > fabs(area[axis])) axis = k;
    box bounds = no_box;
    for (uint32_t i = 0; i < count; i++) {
        double p[3] = {points[i].x, points[i].y, points[i].z};
        point at = {p[(axis + 1) % 3], area[axis] < 0 ? -p[(axis + 2) % 3] : p[(axis + 2) % 3]};
        t->corners[i] = (corner){.at = at, .previous = (i + count - 1) % count, .next = (i + 1) % count};
        bounds = join(bounds, (box){at, at});
    }
    return bounds;
}

static uint64_t z_order(point at, box bounds) {
    double size = fmax(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y), scale = size > 0 ? 65535 / size : 0;
    uint64_t x = (uint64_t)((at.x - bounds.min.x) * scale), y = (uint64_t)((at.y - bounds.min.y) * scale), code = 0;
    for (int bit = 0; bit < 16; bit++) code |= (x >> bit & 1) << 2 * bit | (y >> bit & 1) << (2 * bit + 1);
    return code;
}

/* Returns false if there are no blockers, which makes the polygon convex. */
static bool plant_tree(lmb_triangulator *t, uint32_t count, box bounds) {
    uint32_t blocker_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (bend(t, i) <= 0) t->blockers[blocker_count++] = z_order(t->corners[i].at, bounds) << 32 | i;
    if (!blocker_count) return false;
    qsort(t->blockers, blocker_count, sizeof *t->blockers, lmb_compare_keys);
    t->first_leaf = power_of_two_from(blocker_count);
    for (uint32_t i = blocker_count; i < t->first_leaf; i++) t->tree[t->first_leaf + i] = no_box;
    for (uint32_t i = 0; i < blocker_count; i++) {
        corner *blocker = &t->corners[(uint32_t)t->blockers[i]];
        blocker->leaf = t->first_leaf + i;
        t->tree[blocker->leaf] = (box){blocker->at, blocker->at};
    }
    for (size_t n = t->first_leaf - 1; n > 0; n--) t->tree[n] = join(t->tree[2 * n], t->tree[2 * n + 1]);
    return true;
}

static void stop_blocking(lmb_triangulator *t, corner *c) {
    if (!c->leaf) return;
    t->tree[c->leaf] = no_box;
    for (size_t n = c->leaf / 2; n > 0; n /= 2) t->tree[n] = join(t->tree[2 * n], t->tree[2 * n + 1]);
    c->leaf = 0;
}

static bool is_blocked(const lmb_triangulator *t, uint32_t node, const point ear[3], const box *around) {
    const box *b = &t->tree[node];
    if (b->min.x > around->max.x || b->max.x < around->min.x || b->min.y > around->max.y || b->max.y < around->min.y)
        return false;
    for (int i = 0; i < 3; i++) {
        point from = ear[i], to = ear[(i + 1) % 3];
        point leftmost = {to.y > from.y ? b->min.x : b->max.x, to.x > from.x ? b->max.y : b->min.y};
        if (side(from, to, leftmost) < 0) return false;
    }
    /* The ear's own corners do not block it, nor do their twins across a slit. */
    if (same(b->min, b->max)) return !same(b->min, ear[0]) && !same(b->min, ear[1]) && !same(b->min, ear[2]);
    return is_blocked(t, 2 * node, ear, around) || is_blocked(t, 2 * node + 1, ear, around);
}

static bool is_ear(const lmb_triangulator *t, uint32_t index) {
    const corner *c = &t->corners[index];
    point ear[3] = {t->corners[c->previous].at, c->at, t->corners[c->next].at};
    double turn = bend(t, index);
    /* A repeated corner or the tip of a spike can go at once. A corner along a straight side has to stay. */
    if (turn == 0)
        return (ear[0].x - c->at.x) * (ear[2].x - c->at.x) + (ear[0].y - c->at.y) * (ear[2].y - c->at.y) >= 0;
    box around = join(join((box){ear[0], ear[0]}, (box){ear[1], ear[1]}), (box){ear[2], ear[2]});
    return turn > 0 && !is_blocked(t, 1, ear, &around);
}

static uint32_t *write_triangle(uint32_t *out, uint32_t a, uint32_t b, uint32_t c) {
    out[0] = a, out[1] = b, out[2] = c;
    return out + 3;
}

/* Goes round from `*start`, which ends as a corner that is left. Returns how many are. A clipped ear's neighbours go to
 * the back of the queue, which keeps triangles small. */
static uint32_t clip_ears(lmb_triangulator *t, uint32_t *start, uint32_t left, uint32_t **out) {
    uint32_t end = 0;
    for (uint32_t index = *start; end < left; index = t->corners[index].next)
        t->queue[t->corners[index].turn = end++] = index;
    for (uint32_t turn = 0; turn < end && left > 3; turn++) {
        uint32_t index = t->queue[turn];
        corner *c = &t->corners[index];
        if (c->turn != turn || !is_ear(t, index)) continue;
        *out = write_triangle(*out, c->previous, index, c->next);
        t->corners[c->previous].next = *start = c->next;
        t->corners[c->next].previous = c->previous;
        stop_blocking(t, c);
        left--;
        for (int i = 0; i < 2; i++) {
            uint32_t neighbour = i ? c->next : c->previous;
            if (bend(t, neighbour) > 0) stop_blocking(t, &t->corners[neighbour]);
            t->queue[t->corners[neighbour].turn = end++] = neighbour;
        }
    }
    return left;
}

void lmb_triangulate(lmb_triangulator *triangulator, const lmb_vec3 *points, uint32_t count, uint32_t *triangles) {
    lmb_triangulator *t = triangulator;
    box bounds = flatten(t, points, count);
    uint32_t start = 0, left = count;
    /* A spike that goes can free an ear elsewhere, so a polygon that is not quite simple may need another round. */
    if (count > 3 && plant_tree(t, count, bounds))
        for (int round = 0; round < 4 && left > 3; round++) left = clip_ears(t, &start, left, &triangles);
    /* What remains is convex, or crosses itself and has no right answer. */
    for (uint32_t index = t->corners[start].next; left-- > 2; index = t->corners[index].next)
        triangles = write_triangle(triangles, start, index, t->corners[index].next);
}
