/* Where a stretched sheet gives way.
 *
 * A particle fails when an edge of it, and the material round it as a whole, are stretched past the limit. A crack
 * runs from there, across the stretch, for as long as it meets particles that fail: so its speed is not set by the
 * mesh. Cracks that are open take the load first, and a new one starts only in a step when none of them ran. Failing
 * every such particle at once would shatter the sheet. */
#include "base/check.h"
#include "soft/tear/tear.h"

/* The cosine with the stretch that a crack may have: further off, it would relieve nothing. */
#define MOST_SLANT 0.8f
/* How much a crack prefers going straight on to lying across the stretch. */
#define STRAIGHTNESS 0.35f
/* As a share of the size. A crack starts only where a patch is stretched too far, or a particle by that factor more. */
#define PATCH_RADIUS 0.07f
#define SNAPPING_FACTOR 4.0f
/* The spacing, as a share of the size, at which a crack's tip fails at the limit itself. */
#define TIP_SPACING 0.012f
#define LEAST_TIP_SHARE 0.5f
enum { POWER_ITERATIONS = 8, MOST_PATCHES = 6 };

/* The triangles round a particle. */
typedef struct fan {
    const lmb_body *body;
    uint32_t particle;
    const uint32_t *first, *end; /* Corners, which are its own or a copy's. */
} fan;

typedef struct spoke {
    uint32_t seam, far_end;
} spoke;

static const lmb_particles_desc *particles_of(const lmb_body *body) { return &body->shape->view.particles; }

static lmb_vec3 span_now(const lmb_body *body, uint32_t from, uint32_t to) {
    return lmb_v3_sub(lmb_xyz(body->positions[to]), lmb_xyz(body->positions[from]));
}

/* Fills `scratch` with each particle's most stretched edge, and in w its length ÷ its rest length, squared; or zeros if
 * none is past `limit`. Returns whether any is. */
static bool find_taut_edges(const lmb_body *body, float limit) {
    const lmb_particles_desc *p = particles_of(body);
    bool any = false;
    for (const uint32_t *e = p->edges; e < p->edges + 2 * (size_t)p->edge_count; e += 2) {
        lmb_vec3 now = span_now(body, e[0], e[1]), rest = lmb_v3_sub(p->positions[e[1]], p->positions[e[0]]);
        float squared = lmb_v3_dot(now, now), rest_squared = lmb_v3_dot(rest, rest);
        if (!(squared > limit * rest_squared && rest_squared > 0)) continue;
        for (uint32_t i = 0; !any && i < p->particle_count; i++) body->scratch[i] = (lmb_vec4){0, 0, 0, 0};
        any = true;
        for (int end = 0; end < 2; end++)
            if (squared / rest_squared > body->scratch[e[end]].w)
                body->scratch[e[end]] = lmb_with_w(now, squared / rest_squared);
    }
    return any;
}

static fan fan_of(const lmb_body *body, uint32_t particle) {
    const lmb_buckets *corners = &body->tear->chart.corners;
    uint32_t source = body->tear->whole_particle ? body->tear->whole_particle[particle] : particle;
    return (fan){body, particle, corners->items + corners->first[source], corners->items + corners->first[source + 1]};
}

/* Adds F Fᵀ × area to the rows, and returns the area, both doubled. */
static float add_stretch(const lmb_body *body, uint32_t corner, lmb_vec3 rows[3]) {
    const lmb_particles_desc *p = particles_of(body);
    uint32_t a = p->triangles[corner], b = p->triangles[lmb_corner_after(corner, 1)],
             c = p->triangles[lmb_corner_after(corner, 2)];
    lmb_vec3 along = lmb_v3_sub(p->positions[b], p->positions[a]), other = lmb_v3_sub(p->positions[c], p->positions[a]);
    float length = lmb_v3_length(along), area = lmb_v3_length(lmb_v3_cross(along, other));
    if (!(area > 0.01f * length * length && area > 0.01f * lmb_v3_dot(other, other))) return 0;
    lmb_vec3 columns[2] = {lmb_v3_scale(span_now(body, a, b), 1 / length)};
    columns[1] = lmb_v3_scale(lmb_v3_add_scaled(span_now(body, a, c), columns[0], -lmb_v3_dot(along, other) / length),
                              length / area);
    for (int i = 0; i < 2; i++) {
        rows[0] = lmb_v3_add_scaled(rows[0], columns[i], area * columns[i].x);
        rows[1] = lmb_v3_add_scaled(rows[1], columns[i], area * columns[i].y);
        rows[2] = lmb_v3_add_scaled(rows[2], columns[i], area * columns[i].z);
    }
    return area;
}

/* The direction in which the fan is stretched most, and in w by how much, squared. */
static lmb_vec4 principal_stretch(fan f, lmb_vec3 guess) {
    lmb_vec3 rows[3] = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}}, way = lmb_v3_unit(guess);
    float area = 0;
    for (const uint32_t *c = f.first; c < f.end; c++)
        if (particles_of(f.body)->triangles[*c] == f.particle) area += add_stretch(f.body, *c, rows);
    if (!(area > 0)) return (lmb_vec4){0, 0, 0, 0};
    /* Both stretches in the plane are near 1. Taking most of that away sets the larger far enough apart to be found. */
    lmb_vec3 image = way;
    for (int i = 0; i <= POWER_ITERATIONS; i++) {
        if (i) way = lmb_v3_unit(lmb_v3_add_scaled(image, way, -0.5f * lmb_v3_dot(image, way)));
        image = lmb_v3_scale(lmb_v3(lmb_v3_dot(rows[0], way), lmb_v3_dot(rows[1], way), lmb_v3_dot(rows[2], way)),
                             1 / area);
    }
    return lmb_with_w(way, lmb_v3_dot(image, way));
}

/* Each of the fan's corners has two, so this counts to twice their number. The seam is `LMB_NONE` for a copy's. */
static spoke spoke_at(fan f, size_t index) {
    const uint32_t *triangles = particles_of(f.body)->triangles;
    uint32_t corner = f.first[index / 2], far = lmb_corner_after(corner, 1 + index % 2);
    if (triangles[corner] != f.particle) return (spoke){LMB_NONE, LMB_NONE};
    return (spoke){f.body->tear->chart.seam_after[index % 2 ? far : corner], triangles[far]};
}

static size_t spoke_count(fan f) { return 2 * (size_t)(f.end - f.first); }

static bool is_open(const lmb_tear *tear, uint32_t seam) {
    return tear->wanted[seam] || lmb_seam_side_count(&tear->chart, seam) == 1;
}

/* Whether cutting the seam would leave a triangle hanging by a corner or nothing. One that is pinned may be left. */
static bool frees_a_triangle(const lmb_body *body, uint32_t seam) {
    const lmb_chart *chart = &body->tear->chart;
    for (uint32_t i = chart->first_side[seam]; i < chart->first_side[seam + 1]; i++) {
        int open = 0;
        bool pinned = false;
        for (uint32_t c = 3 * chart->sides[i].triangle; c < 3 * chart->sides[i].triangle + 3; c++) {
            open += is_open(body->tear, chart->seam_after[c]);
            pinned |= body->positions[particles_of(body)->triangles[c]].w == 0;
        }
        if (open == 2 && !pinned) return true;
    }
    return false;
}

/* The spoke that lies best across the stretch, and does not turn back from `heading`, which may be zero. */
static spoke best_spoke(fan f, lmb_vec3 heading) {
    spoke best = {LMB_NONE, LMB_NONE};
    float best_score = -INFINITY;
    for (size_t i = 0; i < spoke_count(f); i++) {
        spoke s = spoke_at(f, i);
        if (s.seam == LMB_NONE || is_open(f.body->tear, s.seam)) continue;
        lmb_vec3 way = lmb_v3_unit(span_now(f.body, f.particle, s.far_end));
        float slant = fabsf(lmb_v3_dot(way, lmb_xyz(f.body->scratch[f.particle]))), onward = lmb_v3_dot(way, heading);
        float score = STRAIGHTNESS * onward - slant;
        if (slant > MOST_SLANT || onward < -0.2f || score <= best_score || frees_a_triangle(f.body, s.seam)) continue;
        best = s;
        best_score = score;
    }
    return best;
}

static bool is_on_a_border(fan f, uint32_t except) {
    for (size_t i = 0; i < spoke_count(f); i++) {
        uint32_t seam = spoke_at(f, i).seam;
        if (seam != LMB_NONE && seam != except && is_open(f.body->tear, seam)) return true;
    }
    return false;
}

/* Cuts on from the particle until the crack runs out of stretch, or into a border or another crack. */
static bool run_crack(const lmb_body *body, uint32_t particle, lmb_vec3 heading) {
    bool ran = false;
    while (body->scratch[particle].w != 0) {
        spoke s = best_spoke(fan_of(body, particle), heading);
        body->scratch[particle].w = 0;
        if (s.seam == LMB_NONE) break;
        body->tear->wanted[s.seam] = 1;
        ran = true;
        heading = lmb_v3_unit(span_now(body, particle, s.far_end));
        particle = s.far_end;
        if (is_on_a_border(fan_of(body, particle), s.seam)) break;
    }
    return ran;
}

/* The way that a crack which ends at the particle was going, or zero. Such a seam has both its sides in the fan. */
static lmb_vec3 heading_of_tip(fan f) {
    spoke cut = {LMB_NONE, LMB_NONE};
    int sides = 0;
    for (size_t i = 0; i < spoke_count(f); i++) {
        spoke s = spoke_at(f, i);
        if (s.seam == LMB_NONE || !is_open(f.body->tear, s.seam)) continue;
        if (sides++ && s.seam != cut.seam) return lmb_v3(0, 0, 0);
        cut = s;
    }
    if (sides < 2) return lmb_v3(0, 0, 0);
    const lmb_body *body = f.body;
    lmb_vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < spoke_count(f); i++)
        if (spoke_at(f, i).seam == cut.seam) sum = lmb_v3_add(sum, span_now(body, spoke_at(f, i).far_end, f.particle));
    return lmb_v3_unit(sum);
}

/* From a border it runs inwards; from anywhere else, both ways. */
static bool start_crack(const lmb_body *body, uint32_t particle) {
    fan f = fan_of(body, particle);
    bool inside = !is_on_a_border(f, LMB_NONE);
    lmb_vec4 stretch = body->scratch[particle];
    if (!run_crack(body, particle, lmb_v3(0, 0, 0))) return false;
    body->scratch[particle] = stretch;
    if (inside) run_crack(body, particle, heading_of_tip(f));
    return true;
}

static bool is_near(const lmb_body *body, uint32_t particle, uint32_t other) {
    lmb_vec3 gap = lmb_v3_sub(particles_of(body)->positions[other], particles_of(body)->positions[particle]);
    float reach = PATCH_RADIUS * body->shape->size;
    return lmb_v3_dot(gap, gap) <= reach * reach;
}

/* At a pin or a corner the strain rises without bound as the mesh gets finer, and its mean over a patch does not. */
static bool patch_fails(const lmb_body *body, uint32_t particle) {
    float sum = 0, count = 0, limit = body->material.tear_strain;
    if (sqrtf(body->scratch[particle].w) - 1 > SNAPPING_FACTOR * limit) return true;
    for (uint32_t i = 0; i < particles_of(body)->particle_count; i++) {
        if (!is_near(body, particle, i)) continue;
        sum += lmb_max(sqrtf(principal_stretch(fan_of(body, i), lmb_xyz(body->scratch[particle])).w) - 1, 0);
        count++;
    }
    return sum > count * limit;
}

static uint32_t worst_particle(const lmb_body *body) {
    uint32_t worst = LMB_NONE;
    float limit = (1 + body->material.tear_strain) * (1 + body->material.tear_strain);
    for (uint32_t i = 0; i < particles_of(body)->particle_count; i++)
        if (body->scratch[i].w > (worst == LMB_NONE ? limit : body->scratch[worst].w) && body->positions[i].w > 0 &&
            best_spoke(fan_of(body, i), lmb_v3(0, 0, 0)).seam != LMB_NONE)
            worst = i;
    return worst;
}

/* The first patch that fails, from the most stretched down. Those that hold are marked by a negative stretch. */
static uint32_t find_weak_spot(const lmb_body *body) {
    uint32_t count = particles_of(body)->particle_count;
    for (int tries = 0; tries < MOST_PATCHES; tries++) {
        uint32_t worst = worst_particle(body);
        if (worst == LMB_NONE || patch_fails(body, worst)) return worst;
        for (uint32_t i = 0; i < count; i++)
            if (is_near(body, worst, i)) body->scratch[i].w = -fabsf(body->scratch[i].w);
    }
    return LMB_NONE;
}

static bool choose_cuts(const lmb_body *body, float limit) {
    uint32_t count = particles_of(body)->particle_count;
    for (uint32_t i = 0; i < count; i++) {
        lmb_vec4 *stretch = &body->scratch[i];
        if (stretch->w > 0) *stretch = principal_stretch(fan_of(body, i), lmb_xyz(*stretch));
        if (!(stretch->w > limit)) stretch->w = 0;
    }
    bool ran = false;
    for (uint32_t i = 0; i < count; i++) {
        lmb_vec3 heading = body->scratch[i].w > 0 ? heading_of_tip(fan_of(body, i)) : lmb_v3(0, 0, 0);
        if (!lmb_v3_is_zero(heading)) ran |= run_crack(body, i, heading);
    }
    uint32_t start = ran ? LMB_NONE : find_weak_spot(body);
    return ran || (start != LMB_NONE && start_crack(body, start));
}

/* The strain ahead of a tip falls with the root of the distance, so a coarse mesh sees less of it. Returns a stretch,
 * squared. */
static float limit_at_tips(const lmb_body *body) {
    float share = lmb_clamp(sqrtf(TIP_SPACING * body->shape->size / body->shape->spacing), LEAST_TIP_SHARE, 1);
    float stretch = 1 + share * body->material.tear_strain;
    return stretch * stretch;
}

void lmb_world_tear(lmb_world *world) {
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        lmb_body *body = lmb_world_body_at(world, i);
        if (!body || !(body->material.tear_strain > 0) || body->asleep || !lmb_shape_can_tear(body->shape)) continue;
        float limit = limit_at_tips(body);
        /* Opened at once, so that a later step allocates only if it tears. */
        if ((body->tear || lmb_tear_open(body, NULL)) && find_taut_edges(body, limit) && lmb_tear_open(body, NULL) &&
            choose_cuts(body, limit) && lmb_tear_prepare(world, body, NULL))
            lmb_tear_commit(world, body);
    }
}
