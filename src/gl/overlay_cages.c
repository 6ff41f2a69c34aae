/* A soft body's particles as it is shown: its edges, the outlines of a jelly's cells or of a rig's bones, or else a dot
 * on each; and a dot on each pin. */
#include "gl/faces.h"
#include "gl/overlays.h"

#include <limber/tearing.h>

typedef struct cage {
    lmb_gl_entry entry;
    const lmb_context *context;
    uint64_t *edges; /* NULL until they are listed. */
    uint32_t edge_count;
    uint64_t revision; /* Of the body's tears, when they were. */
    float spacing;     /* Their mean length at rest or, with none, about the gap between particles. */
} cage;

typedef struct shown_body {
    lmb_body_view view;
    lmb_mat4 to_studio;
    float blend;
} shown_body;

static const lmb_gl_pen edge_pen = {{1, 0.22f, 0.01f, 0.95f}, .hidden_alpha = 0.22f};
/* Droplets and bones are inside their body, so they show through it more. */
static const lmb_gl_pen inner_pen = {{1, 0.22f, 0.01f, 0.95f}, .rim = 0.5f, .hidden_alpha = 0.7f};
static const lmb_gl_pen pin_pen = {{1, 0.02f, 0.1f, 1}, .rim = 1, .hidden_alpha = 0.8f};

static void release_cage(lmb_gl_entry *entry) {
    lmb_free(((cage *)entry)->context, ((cage *)entry)->edges);
    lmb_rest_shape_unref(entry->asset);
}

lmb_gl_cache lmb_gl_cage_cache(const lmb_context *context) {
    return (lmb_gl_cache){.context = context, .release = release_cage};
}

/* A jelly's cells are boxes cut into tetrahedra, whose diagonals would only be clutter. */
static bool is_along_an_axis(lmb_vec3 a, lmb_vec3 b) { return (a.x != b.x) + (a.y != b.y) + (a.z != b.z) == 1; }

static bool list_edges(cage *listed, const lmb_rest_shape_view *shape, lmb_error *error) {
    const lmb_particles_desc *rest = &shape->particles;
    size_t bones = shape->kind == LMB_SOFT_RIG ? rest->particle_count / 4 : 0; /* Each is four particles in a row. */
    uint64_t *edges =
        lmb_allocate(listed->context, rest->edge_count + 6 * (rest->tetrahedron_count + bones), sizeof *edges, error);
    if (!edges) return false;
    uint32_t count = 0;
    for (const uint32_t *ends = rest->edges; count < rest->edge_count; ends += 2)
        edges[count++] = lmb_gl_edge(ends[0], ends[1]);
    for (size_t cell = 0; cell < rest->tetrahedron_count; cell++) {
        const uint32_t *corners = rest->tetrahedra + 4 * cell;
        for (int a = 0; a < 4; a++)
            for (int b = 0; b < a; b++)
                if (is_along_an_axis(rest->positions[corners[a]], rest->positions[corners[b]]))
                    edges[count++] = lmb_gl_edge(corners[a], corners[b]);
    }
    for (size_t a = 0; a < 4 * bones; a++)
        for (size_t b = a - a % 4; b < a; b++) edges[count++] = lmb_gl_edge(a, b);
    if (!count) listed->spacing = lmb_bounds_size(shape->bounds) / sqrtf((float)rest->particle_count);
    listed->edges = edges;
    listed->edge_count = lmb_gl_edges_keep_distinct(edges, count);
    for (uint32_t edge = 0; edge < listed->edge_count; edge++) {
        lmb_vec3 span = lmb_v3_sub(rest->positions[edges[edge] >> 32], rest->positions[(uint32_t)edges[edge]]);
        listed->spacing += lmb_v3_length(span) / (float)listed->edge_count;
    }
    return true;
}

static const cage *cage_of(lmb_gl_cache *cache, const lmb_rest_shape *shape, uint64_t revision, lmb_error *error) {
    cage *found = lmb_gl_cache_find(cache, shape);
    if (!found) {
        found = lmb_gl_cache_add(cache, shape, sizeof *found, error);
        if (!found) return NULL;
        found->context = cache->context;
        lmb_rest_shape_ref(shape);
    }
    if (found->revision != revision) {
        lmb_free(found->context, found->edges);
        found->edges = NULL;
        found->spacing = 0;
        found->revision = revision;
    }
    return found->edges || list_edges(found, lmb_rest_shape_data(shape), error) ? found : NULL;
}

static lmb_vec3 place_of(const shown_body *body, uint32_t particle) {
    lmb_vec3 last = lmb_gl_xyz(body->view.last_positions[particle]), now = lmb_gl_xyz(body->view.positions[particle]);
    return lmb_mat4_point(&body->to_studio, lmb_v3_add_scaled(last, lmb_v3_sub(now, last), body->blend));
}

/* Marks thin out as they crowd together, so that the surface still shows between them. */
static void stroke_body(lmb_gl_strokes *strokes, const shown_body *body, const cage *listed) {
    float gap =
        lmb_gl_stroke_size(strokes, place_of(body, 0), (float)(listed->spacing * strokes->frame->studio->scale));
    const lmb_gl_pen *pen = lmb_rest_shape_data(body->view.shape)->kind == LMB_SOFT_RIG ? &inner_pen : &edge_pen;
    for (const uint64_t *edge = listed->edges; edge < listed->edges + listed->edge_count; edge++)
        lmb_gl_stroke_line(strokes, pen, place_of(body, (uint32_t)(*edge >> 32)), place_of(body, (uint32_t)*edge),
                           lmb_clamp(0.03f * gap, 0.1f, 0.75f));
    for (uint32_t particle = 0; particle < body->view.particle_count; particle++) {
        lmb_vec3 place = place_of(body, particle);
        if (body->view.positions[particle].w == 0)
            lmb_gl_stroke_line(strokes, &pin_pen, place, place, lmb_clamp(0.25f * gap, 2, 4));
        else if (!listed->edge_count)
            lmb_gl_stroke_line(strokes, &inner_pen, place, place, lmb_clamp(0.12f * gap, 0.75f, 3));
    }
}

/* A part of a poke body, or of one on bones, keeps a space of its own. Any other shares that of its particles. */
static lmb_mat4 particles_to_world(const lmb_body_view *view, const lmb_vertices *part) {
    lmb_soft_kind kind = lmb_rest_shape_data(view->shape)->kind;
    if (part->offloaded || (kind != LMB_SOFT_RIG && kind != LMB_SOFT_POKE && !view->joint_count))
        return part->transform;
    lmb_transform at_origin = lmb_transform_identity();
    at_origin.position = view->origin;
    return lmb_mat4_from_transform(&at_origin);
}

/* Several parts may share one body. */
static bool is_first_to_show_its_body(const lmb_stage *stage, lmb_actor_id actor, int part) {
    lmb_body_id body = lmb_actor_body(stage, actor, part);
    if (!body.generation || !lmb_actor_vertices(stage, actor, part)->visible) return false;
    while (part-- > 0) {
        lmb_body_id other = lmb_actor_body(stage, actor, part);
        if (other.generation && other.index == body.index && lmb_actor_vertices(stage, actor, part)->visible)
            return false;
    }
    return true;
}

bool lmb_gl_stroke_cages(lmb_gl_overlays *overlays, const lmb_stage *stage) {
    const lmb_gl_frame *frame = overlays->strokes.frame;
    for (lmb_actor_id actor = {0}; (actor = lmb_stage_next_actor(stage, actor)).generation;) {
        for (int part = 0; part < lmb_actor_part_count(stage, actor); part++) {
            lmb_body_read_back(lmb_stage_world(stage), lmb_actor_body(stage, actor, part));
            lmb_body_view view = lmb_body_data(lmb_stage_world(stage), lmb_actor_body(stage, actor, part));
            if (!view.shape || !is_first_to_show_its_body(stage, actor, part)) continue;
            uint64_t revision = lmb_body_tears(lmb_stage_world(stage), lmb_actor_body(stage, actor, part)).revision;
            const cage *listed = cage_of(&overlays->cages, view.shape, revision, frame->error);
            if (!listed) return false;
            lmb_mat4 to_world = particles_to_world(&view, lmb_actor_vertices(stage, actor, part));
            lmb_mat4 to_studio = lmb_gl_studio_matrix(frame->studio, &to_world);
            stroke_body(&overlays->strokes, &(shown_body){view, to_studio, lmb_stage_fraction(stage)}, listed);
        }
    }
    return true;
}
