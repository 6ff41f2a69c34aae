/* A fluid's surface has a vertex in every cell that it crosses, however flat it is there. This merges vertices into
 * their neighbours. Each face remembers the lost vertices that lie near it, so the error is checked against the first
 * surface, and does not build up. */
#include "bake/shapes/pages.h"
#include "base/parallel.h"
#include "soft/collider/triangles.h"

enum { MOST_FAN = 14, MOST_LOST = 128, TRIES = 3, PASSES = 16, BATCH = 16 };
/* What interpolation may do to a lost vertex's normal, as a cosine, and to its colour. */
static const float least_shading = 0.98f, most_tint = 1.0f / 64;

typedef enum vertex_state { UNTRIED, TOUCHED, SETTLED, LOST } vertex_state;

/* Its lists are linked, and end in `LMB_NONE`. */
typedef struct surface {
    lmb_page *page;
    float tolerance;
    uint32_t vertex_count, corner_count;
    lmb_vec3 *positions, *normals;
    float *colors;
    uint32_t *corners; /* The first of a face that has gone is `LMB_NONE`. */
    uint32_t *first_corner, *next_corner, *first_lost, *next_lost, *states;
} surface;

/* The faces round a vertex. Each goes on to `after` and comes back from `before`. */
typedef struct fan {
    uint32_t count, corners[MOST_FAN], after[MOST_FAN], before[MOST_FAN];
    uint32_t lost_count, lost[MOST_LOST], homes[MOST_LOST];
} fan;

static bool is_gone(const surface *s, uint32_t corner) { return s->corners[corner - corner % 3] == LMB_NONE; }
static uint32_t turned(const surface *s, uint32_t corner, uint32_t by) {
    return s->corners[corner - corner % 3 + (corner + by) % 3];
}

static uint32_t count_of(const uint32_t *list, uint32_t count, uint32_t item) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) found += list[i] == item;
    return found;
}

/* False at a border or a pinch, or where there is too much to check. */
static bool find_fan(const surface *s, uint32_t vertex, fan *f) {
    f->count = 0;
    f->lost[0] = vertex;
    f->lost_count = 1;
    for (uint32_t c = s->first_corner[vertex]; c != LMB_NONE; c = s->next_corner[c]) {
        if (is_gone(s, c)) continue;
        if (f->count == MOST_FAN) return false;
        f->after[f->count] = turned(s, c, 1);
        f->before[f->count] = turned(s, c, 2);
        f->corners[f->count++] = c;
        for (uint32_t v = s->first_lost[c / 3]; v != LMB_NONE; v = s->next_lost[v]) {
            if (f->lost_count == MOST_LOST) return false;
            f->lost[f->lost_count++] = v;
        }
    }
    for (uint32_t i = 0; i < f->count; i++)
        if (count_of(f->before, f->count, f->after[i]) != 1 || count_of(f->after, f->count, f->after[i]) != 1)
            return false;
    return f->count >= 3;
}

/* The two may share only the far corners of the faces between them, or the surface would be pinched. */
static bool stays_a_surface(const surface *s, const fan *f, uint32_t into) {
    uint32_t faces = 0, shared = 0;
    for (uint32_t c = s->first_corner[into]; c != LMB_NONE; c = s->next_corner[c]) {
        if (is_gone(s, c)) continue;
        faces++;
        shared += count_of(f->after, f->count, turned(s, c, 1));
    }
    return shared == 2 && faces + f->count > 6 && faces + f->count - 4 <= MOST_FAN;
}

/* How well a face agrees with its corners' normals. */
static float facing(const surface *s, uint32_t a, uint32_t b, uint32_t c) {
    const lmb_vec3 *p = s->positions, *n = s->normals;
    lmb_vec3 normal = lmb_v3_cross(lmb_v3_sub(p[b], p[a]), lmb_v3_sub(p[c], p[a]));
    return lmb_v3_dot(lmb_v3_unit(normal), lmb_v3_unit(lmb_v3_add(n[a], lmb_v3_add(n[b], n[c]))));
}

static lmb_vec3 blend(const lmb_vec3 *values, const uint32_t face[3], lmb_vec3 weights) {
    lmb_vec3 sum = lmb_v3_add_scaled(lmb_v3_scale(values[face[0]], weights.x), values[face[1]], weights.y);
    return lmb_v3_add_scaled(sum, values[face[2]], weights.z);
}

static bool stands_for(const surface *s, const uint32_t face[3], size_t vertex) {
    const lmb_vec3 corners[3] = {s->positions[face[0]], s->positions[face[1]], s->positions[face[2]]};
    lmb_vec3 weights = lmb_nearest_on_triangle(corners, s->positions[vertex]);
    lmb_vec3 gap = lmb_v3_sub(blend(s->positions, face, weights), s->positions[vertex]);
    if (!(lmb_v3_dot(gap, gap) <= s->tolerance * s->tolerance) ||
        lmb_v3_dot(lmb_v3_unit(blend(s->normals, face, weights)), s->normals[vertex]) < least_shading)
        return false;
    for (size_t i = 0; i < 4; i++) {
        const float *channel = s->colors + i;
        lmb_vec3 tints = {channel[4 * (size_t)face[0]], channel[4 * (size_t)face[1]], channel[4 * (size_t)face[2]]};
        if (fabsf(lmb_v3_dot(tints, weights) - channel[4 * vertex]) > most_tint) return false;
    }
    return true;
}

static bool survives(const fan *f, uint32_t i, uint32_t into) { return f->after[i] != into && f->before[i] != into; }

/* If it may, this leaves each lost vertex's new face in `homes`. */
static bool may_merge(const surface *s, fan *f, uint32_t into) {
    if (!stays_a_surface(s, f, into)) return false;
    for (uint32_t i = 0; i < f->count; i++) {
        float now = survives(f, i, into) ? facing(s, into, f->after[i], f->before[i]) : 1;
        if (now < 0.8f && now < facing(s, f->lost[0], f->after[i], f->before[i])) return false;
    }
    for (uint32_t l = 0, i = 0; l < f->lost_count; l++) {
        uint32_t left = f->count;
        for (; left; left--, i = i + 1 < f->count ? i + 1 : 0)
            if (survives(f, i, into) && stands_for(s, (const uint32_t[]){into, f->after[i], f->before[i]}, f->lost[l]))
                break;
        if (!left) return false;
        f->homes[l] = f->corners[i] / 3;
    }
    return true;
}

static void push(uint32_t *first, uint32_t *next, uint32_t item) {
    next[item] = *first;
    *first = item;
}

static void merge(const surface *s, const fan *f, uint32_t into) {
    for (uint32_t i = 0; i < f->count; i++) {
        uint32_t corner = f->corners[i];
        s->first_lost[corner / 3] = LMB_NONE;
        s->states[f->after[i]] = TOUCHED;
        if (survives(f, i, into)) {
            s->corners[corner] = into;
            push(&s->first_corner[into], s->next_corner, corner);
        } else {
            s->corners[corner - corner % 3] = LMB_NONE;
        }
    }
    for (uint32_t l = 0; l < f->lost_count; l++) push(&s->first_lost[f->homes[l]], s->next_lost, f->lost[l]);
    s->states[f->lost[0]] = LOST;
}

/* Into one of its nearest neighbours. */
static void try_to_lose(const surface *s, uint32_t vertex) {
    fan f;
    float distances[MOST_FAN] = {0};
    s->states[vertex] = SETTLED;
    if (!find_fan(s, vertex, &f)) return;
    for (uint32_t i = 0; i < f.count; i++)
        distances[i] = lmb_v3_length(lmb_v3_sub(s->positions[f.after[i]], s->positions[vertex]));
    for (int tried = 0; tried < TRIES; tried++) {
        uint32_t nearest = 0;
        for (uint32_t i = 1; i < f.count; i++)
            if (distances[i] < distances[nearest]) nearest = i;
        distances[nearest] = INFINITY;
        if (!may_merge(s, &f, f.after[nearest])) continue;
        merge(s, &f, f.after[nearest]);
        return;
    }
}

/* A merge's neighbours wait for the next pass, so that faces grow evenly. */
static void thin(void *data, uint32_t first, uint32_t end) {
    for (const surface *s = (const surface *)data + first; s < (const surface *)data + end; s++)
        for (int pass = 0; pass < PASSES; pass++) {
            for (uint32_t v = 0; v < s->vertex_count; v++)
                if (s->states[v] == TOUCHED) s->states[v] = UNTRIED;
            for (uint32_t v = 0; v < s->vertex_count; v++)
                if (s->states[v] == UNTRIED) try_to_lose(s, v);
        }
}

static bool read_surface(lmb_arena *arena, surface *s, lmb_error *error) {
    const lmb_mesh *mesh = s->page->poses[0];
    uint32_t count = s->vertex_count = lmb_mesh_vertex_count(mesh), faces = lmb_mesh_face_count(mesh);
    s->corner_count = 3 * faces;
    s->positions = lmb_arena_allocate(arena, count, 2 * sizeof(lmb_vec3) + sizeof(lmb_vec4), error);
    s->corners =
        s->positions ? lmb_arena_allocate(arena, 7 * (size_t)faces + 3 * (size_t)count, sizeof(uint32_t), error) : NULL;
    if (!s->corners) return false;
    s->normals = s->positions + count;
    s->colors = (float *)(s->normals + count);
    s->next_corner = s->corners + s->corner_count;
    s->first_lost = s->next_corner + s->corner_count;
    s->first_corner = s->first_lost + faces;
    s->next_lost = s->first_corner + count;
    s->states = s->next_lost + count;
    for (uint32_t *first = s->first_lost; first < s->next_lost; first++) *first = LMB_NONE;
    for (size_t f = 0; f < faces; f++) lmb_mesh_face_vertices(mesh, (uint32_t)f, s->corners + 3 * f);
    for (uint32_t c = 0; c < s->corner_count; c++) push(&s->first_corner[s->corners[c]], s->next_corner, c);
    for (size_t i = 0; i < 4 * (size_t)count; i++) s->colors[i] = 1;
    lmb_array colors = lmb_mesh_array(mesh, LMB_COLOR);
    if (colors.data) lmb_array_read(&colors, 0, count, 4, s->colors);
    return lmb_mesh_read(mesh, LMB_POSITION, 0, count, (float *)s->positions, error) &&
           lmb_mesh_read(mesh, LMB_NORMAL, 0, count, (float *)s->normals, error);
}

/* Colours take 16 bits, and none if they are all white. */
static bool write_surface(lmb_draft *draft, lmb_arena *arena, const surface *s, lmb_error *error) {
    uint16_t *colors = lmb_arena_allocate(arena, s->vertex_count, 4 * sizeof *colors, error);
    if (!colors) return false;
    uint32_t *numbers = s->first_corner, count = 0, corner_count = 0;
    bool tinted = false;
    for (size_t v = 0; v < s->vertex_count; v++) {
        if (s->states[v] == LOST) continue;
        s->positions[count] = s->positions[v];
        s->normals[count] = s->normals[v];
        for (size_t i = 0; i < 4; i++) {
            float channel = lmb_clamp(s->colors[4 * v + i], 0, 1);
            colors[4 * (size_t)count + i] = (uint16_t)floorf(channel * UINT16_MAX + 0.5f);
            tinted |= channel < 0.999f;
        }
        numbers[v] = count++;
    }
    for (uint32_t c = 0; c < s->corner_count; c += 3) {
        if (is_gone(s, c)) continue;
        for (uint32_t i = 0; i < 3; i++) s->corners[corner_count++] = numbers[s->corners[c + i]];
    }
    lmb_mesh_desc desc = {.context = draft->context,
                          .name = lmb_mesh_name(s->page->poses[0]),
                          .vertex_count = count,
                          .indices = {.data = s->corners, .type = LMB_U32},
                          .index_count = corner_count};
    desc.attributes[LMB_POSITION].data = s->positions;
    desc.attributes[LMB_NORMAL].data = s->normals;
    if (tinted) desc.attributes[LMB_COLOR] = (lmb_array){.data = colors, .type = LMB_U16_NORM};
    s->page->poses[0] = lmb_draft_create_mesh(draft, &desc, error);
    return s->page->poses[0] != NULL;
}

bool lmb_pages_thin(lmb_draft *draft, const lmb_pages *pages, float tolerance, lmb_error *error) {
    lmb_arena scratch = {.context = draft->context};
    bool ok = true;
    for (uint32_t p = 0; ok && p < pages->count;) {
        surface batch[BATCH];
        uint32_t count = 0;
        ok = lmb_draft_progress(draft, "thinning surfaces", (double)p / pages->count, error);
        for (; ok && p < pages->count && count < BATCH; p++) {
            if (pages->pages[p].pose_count > 1) continue;
            batch[count] = (surface){.page = &pages->pages[p], .tolerance = tolerance};
            ok = read_surface(&scratch, &batch[count++], error);
        }
        if (ok) lmb_parallel_for(draft->context, count, 1, thin, batch);
        for (uint32_t i = 0; ok && i < count; i++) ok = write_surface(draft, &scratch, &batch[i], error);
        lmb_arena_clear(&scratch);
    }
    draft->flipbook_error = lmb_max(draft->flipbook_error, tolerance);
    return ok;
}
