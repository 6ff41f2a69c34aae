/* Vertices gather round nodes that are a spacing apart in space, not along the surface. So the two sides of a shell,
 * and pieces that lie against each other, fall into one sheet. */
#include "soft/worn/proxy.h"

#include "soft/lists.h"
#include "soft/sides.h"

#include <limber/mesh.h>

/* The area ÷ the default spacing squared. It gives about two thirds as many nodes. */
#define PATCHES 500.0f
#define WELD_TOLERANCE 1e-5f
/* The least spacing ÷ a closed shell's thickness. */
#define SHELL_ROOM 1.5f
#define WIDEST_SPACING 0.2f
/* Two triangles on one edge that are folded closer than this are two sides of the same cloth. */
#define OVERLAP_COSINE 0.5f

enum { FEW_PLACES = 600, MOST_TRIANGLES_AT_NODE = 16 };

typedef struct gathering {
    const lmb_soft_surface *source;
    const bool *pinned;
    lmb_proxy *proxy;
    lmb_arena *scratch;
    uint32_t *place_of, place_count;
    uint32_t *corners; /* The source's triangles, by place. */
    uint8_t *rank;     /* Per place: 0 is in no triangle, 1 is inside, and a higher one becomes a node sooner. */
    uint32_t *node_of; /* Per place. */
    float spacing;
    bool is_closed;
    uint32_t *heads, *next, head_mask; /* A hash grid of nodes, each stored as one more than its number. */
} gathering;

enum { INSIDE = 1, ON_BORDER, AT_CORNER, PINNED };

static bool rank_places(gathering *g, lmb_error *error) {
    const lmb_soft_surface *s = g->source;
    size_t side_count = 3 * (size_t)s->triangle_count, open_count = 0;
    for (size_t i = 0; i < side_count; i++) g->rank[g->corners[i] = g->place_of[s->triangles[i]]] = INSIDE;
    const lmb_side *sides = lmb_sort_sides(g->corners, s->triangle_count, g->scratch, error);
    lmb_vec3 *at = lmb_arena_allocate(g->scratch, g->place_count, 2 * sizeof *at, error);
    if (!sides || !at) return false;
    lmb_vec3 *turn = at + g->place_count; /* The sum of the unit vectors along the border from a place. */
    for (uint32_t v = 0; v < s->vertex_count; v++) at[g->place_of[v]] = s->positions[v];
    for (size_t first = 0, end; first < side_count; first = end) {
        end = lmb_edge_end(sides, first, side_count);
        uint32_t low = sides[first].low, high = sides[first].high;
        if (sides[first].apex != sides[end - 1].apex || low == high) continue;
        lmb_vec3 along = lmb_v3_unit(lmb_v3_sub(at[high], at[low]));
        turn[low] = lmb_v3_add(turn[low], along);
        turn[high] = lmb_v3_sub(turn[high], along);
        g->rank[low] = g->rank[high] = ON_BORDER;
        open_count++;
    }
    for (uint32_t v = 0; v < s->vertex_count; v++) {
        uint32_t place = g->place_of[v];
        if (g->rank[place] == ON_BORDER && lmb_v3_length(turn[place]) > 1) g->rank[place] = AT_CORNER;
        if (g->rank[place] && g->pinned[v]) g->rank[place] = PINNED;
    }
    g->is_closed = !open_count;
    return true;
}

static float pick_spacing(const gathering *g) {
    const lmb_soft_surface *s = g->source;
    lmb_vec3 center = lmb_bounds_center(g->source->bounds);
    double area = 0, volume = 0;
    for (const uint32_t *c = s->triangles; c < s->triangles + 3 * (size_t)s->triangle_count; c += 3) {
        lmb_vec3 face = lmb_face_vector(s->positions[c[0]], s->positions[c[1]], s->positions[c[2]]);
        area += lmb_v3_length(face) / 2;
        volume += lmb_v3_dot(face, lmb_v3_sub(s->positions[c[0]], center)) / 6;
    }
    float size = lmb_bounds_size(g->source->bounds),
          spacing = sqrtf((float)area / PATCHES / (g->is_closed ? 2.0f : 1.0f));
    if (s->desc->cell_size > 0) spacing = s->desc->cell_size;
    if (g->is_closed && area > 0) spacing = lmb_max(spacing, SHELL_ROOM * (float)(2 * fabs(volume) / area));
    return lmb_clamp(spacing, WELD_TOLERANCE * size, WIDEST_SPACING * size);
}

/* Of the grid's cell that holds the point, or with `neighbour` from 0 to 26, of one round it; 13 is its own. */
static uint32_t *head_at(const gathering *g, lmb_vec3 point, uint32_t neighbour) {
    lmb_vec3 cell = lmb_v3_scale(lmb_v3_sub(point, g->source->bounds.min), 1 / g->spacing);
    uint32_t hash = ((uint32_t)cell.x + neighbour % 3) * 0x9E3779B1u +
                    ((uint32_t)cell.y + neighbour / 3 % 3) * 0x85EBCA6Bu +
                    ((uint32_t)cell.z + neighbour / 9) * 0xC2B2AE35u;
    return &g->heads[(hash ^ hash >> 15) & g->head_mask];
}

static uint32_t node_near(const gathering *g, lmb_vec3 point) {
    uint32_t nearest = LMB_NONE;
    float least = g->spacing;
    for (uint32_t neighbour = 0; neighbour < 27; neighbour++)
        for (uint32_t n = *head_at(g, point, neighbour); n; n = g->next[n - 1]) {
            float distance = lmb_v3_length(lmb_v3_sub(g->proxy->positions[n - 1], point));
            if (distance < least) least = distance, nearest = n - 1;
        }
    return nearest;
}

static void choose_nodes(const gathering *g) {
    const lmb_soft_surface *s = g->source;
    lmb_proxy *proxy = g->proxy;
    for (int rank = PINNED; rank >= INSIDE; rank--)
        for (uint32_t v = 0; v < s->vertex_count; v++) {
            if (g->rank[g->place_of[v]] != rank || node_near(g, s->positions[v]) != LMB_NONE) continue;
            uint32_t *head = head_at(g, s->positions[v], 13);
            proxy->positions[proxy->node_count] = s->positions[v];
            proxy->vertex_of[proxy->node_count] = v;
            g->next[proxy->node_count] = *head;
            *head = ++proxy->node_count;
        }
    for (uint32_t v = 0; v < s->vertex_count; v++)
        if (g->rank[g->place_of[v]]) g->node_of[g->place_of[v]] = node_near(g, s->positions[v]);
}

/* Inner nodes move to the middle of what they stand for, which for a shell is between its sides. */
static bool center_nodes(const gathering *g, lmb_error *error) {
    lmb_proxy *proxy = g->proxy;
    lmb_vec4 *sums = lmb_arena_allocate(g->scratch, proxy->node_count, sizeof *sums, error);
    for (uint32_t v = 0; sums && v < g->source->vertex_count; v++) {
        if (!g->rank[g->place_of[v]]) continue;
        uint32_t n = g->node_of[g->place_of[v]];
        lmb_vec3 arm = lmb_v3_sub(g->source->positions[v], proxy->positions[n]);
        sums[n] = lmb_with_w(lmb_v3_add(lmb_xyz(sums[n]), arm), sums[n].w + 1);
    }
    for (uint32_t n = 0; sums && n < proxy->node_count; n++)
        if (g->rank[g->place_of[proxy->vertex_of[n]]] == INSIDE)
            proxy->positions[n] = lmb_v3_add_scaled(proxy->positions[n], lmb_xyz(sums[n]), 1 / sums[n].w);
    return sums != NULL;
}

typedef struct node_fan {
    uint32_t count, triangles[MOST_TRIANGLES_AT_NODE];
} node_fan;

static bool overlaps(const lmb_proxy *proxy, const node_fan *fan, uint32_t from, uint32_t to, uint32_t apex) {
    const lmb_vec3 *x = proxy->positions;
    lmb_vec3 normal = lmb_v3_unit(lmb_face_vector(x[from], x[to], x[apex]));
    for (uint32_t i = 0; i < fan->count; i++) {
        const uint32_t *c = proxy->triangles + 3 * (size_t)fan->triangles[i];
        if (c[0] != to && c[1] != to && c[2] != to) continue;
        uint32_t other = c[0] + c[1] + c[2] - from - to;
        if (lmb_v3_dot(normal, lmb_v3_unit(lmb_face_vector(x[from], x[to], x[other]))) > OVERLAP_COSINE) return true;
    }
    return fan->count == MOST_TRIANGLES_AT_NODE;
}

/* Small loose things, such as a clasp, leave nodes in no triangle. Their vertices ride on the cloth nearest them. */
static void drop_lone_nodes(lmb_proxy *proxy, const node_fan *fans, uint32_t *number_of) {
    uint32_t kept = 0;
    for (uint32_t n = 0; n < proxy->node_count; n++) {
        if (!fans[n].count) continue;
        proxy->positions[kept] = proxy->positions[n];
        proxy->vertex_of[kept] = proxy->vertex_of[n];
        number_of[n] = kept++;
    }
    for (size_t i = 0; i < 3 * (size_t)proxy->triangle_count; i++) proxy->triangles[i] = number_of[proxy->triangles[i]];
    proxy->node_count = kept;
}

static bool connect_nodes(const gathering *g, lmb_error *error) {
    lmb_proxy *proxy = g->proxy;
    node_fan *fans = lmb_arena_allocate(g->scratch, proxy->node_count, sizeof *fans, error);
    for (size_t t = 0; fans && t < g->source->triangle_count; t++) {
        uint32_t *c = proxy->triangles + 3 * (size_t)proxy->triangle_count;
        for (size_t i = 0; i < 3; i++) c[i] = g->node_of[g->corners[3 * t + i]];
        bool is_new = lmb_face_area(proxy->positions, c) > g->spacing * g->spacing / 100;
        for (int i = 0; i < 3 && is_new; i++)
            is_new = !overlaps(proxy, &fans[c[i]], c[i], c[(i + 1) % 3], c[(i + 2) % 3]);
        if (!is_new) continue;
        for (int i = 0; i < 3; i++) fans[c[i]].triangles[fans[c[i]].count++] = proxy->triangle_count;
        proxy->triangle_count++;
    }
    if (fans) drop_lone_nodes(proxy, fans, g->next);
    return fans != NULL;
}

static bool is_one_piece(const gathering *g, bool *one, lmb_error *error) {
    uint32_t *sets = lmb_sets_new(g->scratch, g->place_count, error), pieces = 0;
    if (!sets) return false;
    for (uint32_t p = 0; p < g->place_count; p++) pieces += g->rank[p] != 0;
    for (size_t i = 0; i < 3 * (size_t)g->source->triangle_count; i++)
        pieces -= lmb_sets_join(sets, g->corners[i], g->corners[i - i % 3]);
    *one = pieces == 1;
    return true;
}

bool lmb_proxy_build(lmb_proxy *proxy, const lmb_soft_surface *source, const bool *pinned, lmb_arena *scratch,
                     lmb_error *error) {
    uint32_t count = source->vertex_count, head_count = 1;
    gathering g = {.source = source, .proxy = proxy, .scratch = scratch, .pinned = pinned};
    while (head_count < count && head_count < 1u << 24) head_count *= 2;
    g.head_mask = head_count - 1;
    uint32_t *per_vertex = lmb_arena_allocate(scratch, count, 4 * sizeof(uint32_t), error);
    *proxy = (lmb_proxy){.positions = lmb_arena_allocate(scratch, count, sizeof(lmb_vec3), error)};
    g.heads = lmb_arena_allocate(scratch, head_count, sizeof *g.heads, error);
    g.rank = lmb_arena_allocate(scratch, count, sizeof *g.rank, error);
    g.corners = lmb_arena_allocate(scratch, source->triangle_count, 2 * sizeof(uint32_t[3]), error);
    if (!per_vertex || !proxy->positions || !g.heads || !g.rank || !g.corners) return false;
    g.place_of = per_vertex, g.node_of = g.place_of + count, g.next = g.node_of + count;
    proxy->vertex_of = g.next + count;
    proxy->triangles = g.corners + 3 * (size_t)source->triangle_count;
    bool one_piece;
    if (!lmb_weld(scratch->context, source->positions, count, WELD_TOLERANCE * lmb_bounds_size(source->bounds),
                  g.place_of, &g.place_count, error) ||
        !rank_places(&g, error) || !is_one_piece(&g, &one_piece, error))
        return false;
    if (one_piece && !g.is_closed && g.place_count <= FEW_PLACES && source->desc->cell_size == 0) return true;
    g.spacing = pick_spacing(&g);
    choose_nodes(&g);
    if (proxy->node_count == g.place_count) return true;
    if (!center_nodes(&g, error) || !connect_nodes(&g, error)) return false;
    /* A ribbon narrower than the spacing leaves no triangle. */
    proxy->is_needed = proxy->triangle_count > 0;
    return true;
}
