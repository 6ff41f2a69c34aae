/* From the cage round a skin to the rest shape of flesh. */
#include "soft/flesh/build.h"
#include "soft/flesh/flesh.h"
#include "soft/lists.h"

/* A particle far lighter than the rest would be flung by a contact. */
#define LIGHTEST_SHARE_OF_MEAN 0.2f
/* Skin is rigid where props make up this share of what is near, so that a head stays in its helmet. */
#define FIRMING_PROP_SHARE 0.33f
#define LEAST_CORNER_SHARE 1e-3f
/* The longest offset at a softness of 1, as a share of the depth and of the size. */
#define REACH_OF_DEPTH 0.7f
#define REACH_OF_SIZE 0.07f

/* Over the samples near a particle, each by its area and nearness. */
typedef struct particle_sums {
    lmb_bone_blend blend;
    float area, depth, softness, prop;
} particle_sums;

typedef struct builder {
    lmb_rest_shape *shape;
    lmb_flesh_shape *flesh;
    const lmb_soft_skin *skin;
    lmb_flesh_cage cage;
    particle_sums *sums;
    uint32_t *by_bones; /* The particles, in the order that they are skinned. */
    lmb_arena *scratch;
    lmb_error *error;
} builder;

static void *keep(const builder *b, size_t count, size_t size) {
    return lmb_arena_allocate(&b->shape->arena, count, size, b->error);
}

static lmb_vec3 within_piece(const lmb_flesh_cage *cage, const lmb_skin_sample *sample) {
    const uint32_t *cell = cage->pieces[sample->piece].cell;
    return lmb_v3_sub(lmb_flesh_lattice_point(cage, sample->position),
                      lmb_v3((float)cell[0], (float)cell[1], (float)cell[2]));
}

static void sum_samples(const builder *b) {
    const lmb_flesh_cage *cage = &b->cage;
    for (const lmb_skin_sample *s = cage->samples; s < cage->samples + cage->sample_count; s++) {
        lmb_vec3 at = within_piece(cage, s);
        for (uint32_t c = 0; c < 8; c++) {
            float share = (c & 1 ? at.x : 1 - at.x) * (c & 2 ? at.y : 1 - at.y) * (c & 4 ? at.z : 1 - at.z);
            float area = lmb_max(share, LEAST_CORNER_SHARE) * s->area / (cage->cell * cage->cell);
            particle_sums *sums = &b->sums[cage->pieces[s->piece].corners[c]];
            lmb_blend_add(&sums->blend, &s->blend, area);
            sums->area += area;
            sums->depth += area * s->depth;
            sums->softness += area * s->softness;
            sums->prop += s->is_prop ? area : 0;
        }
    }
}

static bool place_particles(const builder *b) {
    const lmb_flesh_cage *cage = &b->cage;
    lmb_vec3 *positions = keep(b, cage->node_count, sizeof *positions);
    if (!positions) return false;
    for (const lmb_piece *piece = cage->pieces; piece < cage->pieces + cage->piece_count; piece++)
        for (uint32_t c = 0; c < 8; c++) {
            lmb_vec3 at = {(float)(piece->cell[0] + (c & 1)), (float)(piece->cell[1] + (c >> 1 & 1)),
                           (float)(piece->cell[2] + (c >> 2))};
            positions[piece->corners[c]] = lmb_v3_add_scaled(cage->origin, at, cage->cell);
        }
    b->shape->view.particles.positions = positions;
    b->shape->view.particles.particle_count = cage->node_count;
    b->shape->spacing = cage->cell;
    return true;
}

/* Skin round a bone holds half its area × its depth. */
static bool weigh_particles(const builder *b) {
    lmb_flesh_shape *flesh = b->flesh;
    uint32_t count = b->cage.node_count;
    float *masses = lmb_arena_allocate(b->scratch, count, sizeof *masses, b->error);
    flesh->depths = keep(b, count, sizeof(float[2]));
    if (!masses || !flesh->depths) return false;
    flesh->softness = flesh->depths + count;
    double all = 0, soft = 0, soft_depth = 0;
    for (uint32_t i = 0; i < count; i++) {
        const particle_sums *sums = &b->sums[i];
        float bare = lmb_max(1 - sums->prop / sums->area / FIRMING_PROP_SHARE, 0);
        flesh->depths[i] = sums->depth / sums->area;
        flesh->softness[i] = bare * sums->softness / sums->area;
        double weight = (double)sums->depth * lmb_min(flesh->softness[i], 1);
        all += sums->depth, soft += weight, soft_depth += weight * flesh->depths[i];
    }
    flesh->mean_depth = soft > 0 ? (float)(soft_depth / soft) : b->cage.cell;
    for (uint32_t i = 0; i < count; i++)
        masses[i] = lmb_max(b->sums[i].depth, LIGHTEST_SHARE_OF_MEAN * (float)(all / count));
    if (!lmb_shape_finish(b->shape, &(lmb_shape_details){.relative_masses = masses}, b->scratch, b->error))
        return false;
    b->shape->volume = (float)(all / 2 * b->cage.cell * b->cage.cell);
    return true;
}

static bool set_reaches(const builder *b) {
    float *reaches = b->flesh->reaches = keep(b, b->shape->group_count, LMB_GROUP * sizeof *reaches);
    for (uint32_t i = 0; reaches && i < b->cage.node_count; i++)
        reaches[i] = lmb_min(REACH_OF_DEPTH * b->flesh->depths[i], REACH_OF_SIZE * b->cage.size);
    return reaches != NULL;
}

/* These come after `lmb_shape_finish`, which would make constraints of them. */
static bool list_tetrahedra(const builder *b) {
    lmb_particles_desc *p = &b->shape->view.particles;
    uint32_t(*tetrahedra)[LMB_TETRAHEDRA_PER_BLOCK][4] = keep(b, b->cage.piece_count, sizeof *tetrahedra);
    if (!tetrahedra) return false;
    for (uint32_t i = 0; i < b->cage.piece_count; i++) lmb_piece_tetrahedra(&b->cage.pieces[i], tetrahedra[i][0]);
    p->tetrahedra = tetrahedra[0][0];
    p->tetrahedron_count = LMB_TETRAHEDRA_PER_BLOCK * b->cage.piece_count;
    return true;
}

/* Where a joint's matrix takes the point from. Nothing can be said of one that flattens its skin. */
static lmb_vec3 unposed(const lmb_mat4 *joint, lmb_vec3 point) {
    lmb_mat4 inverse;
    if (!lmb_mat4_inverse(joint, &inverse)) return lmb_v3(0, 0, 0);
    point = lmb_mat4_point(&inverse, point);
    return lmb_v3_length(point) < (float)LMB_LARGEST_COORDINATE ? point : lmb_v3(0, 0, 0);
}

/* By their heaviest bone, and then by the next. */
static bool sort_by_bones(builder *b) {
    uint32_t count = b->cage.node_count, padded = b->shape->group_count * LMB_GROUP;
    uint32_t *keys = lmb_arena_allocate(b->scratch, count, sizeof *keys, b->error);
    b->flesh->skin_order = keep(b, padded, sizeof *b->flesh->skin_order);
    if (!keys || !b->flesh->skin_order) return false;
    lmb_buckets by_next, by_heaviest;
    for (uint32_t i = 0; i < count; i++) keys[i] = b->sums[i].blend.bones[1];
    if (!lmb_buckets_build(&by_next, keys, count, b->shape->joint_count, b->scratch, b->error)) return false;
    for (uint32_t i = 0; i < count; i++) keys[i] = b->sums[by_next.items[i]].blend.bones[0];
    if (!lmb_buckets_build(&by_heaviest, keys, count, b->shape->joint_count, b->scratch, b->error)) return false;
    b->by_bones = keys;
    for (uint32_t i = 0; i < count; i++) b->by_bones[i] = by_next.items[by_heaviest.items[i]];
    for (uint32_t i = 0; i < padded; i++)
        b->flesh->skin_order[i] = lmb_particle_offset(i < count ? b->by_bones[i] : count);
    return true;
}

/* Returns its place in the list, which it joins if it is new. */
static uint32_t list_joint(uint32_t *joints, uint32_t *count, uint32_t joint) {
    uint32_t at = 0;
    while (at < *count && joints[at] != joint) at++;
    *count += at == *count;
    joints[at] = joint;
    return at;
}

/* Lists the joints that move a group of particles, fills a row for each unless `rows` is NULL, and counts them. */
static uint32_t bind_group(const builder *b, uint32_t group, uint32_t *joints, lmb_flesh_influence *rows) {
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < LMB_GROUP && group * LMB_GROUP + lane < b->cage.node_count; lane++) {
        uint32_t i = b->by_bones[group * LMB_GROUP + lane];
        const lmb_bone_blend *blend = &b->sums[i].blend;
        for (int k = 0; k < LMB_BONES_PER_PARTICLE && blend->weights[k] > 0; k++) {
            uint32_t at = list_joint(joints, &count, blend->bones[k]);
            if (!rows) continue;
            float weight = blend->weights[k] / lmb_blend_total(blend, LMB_BONES_PER_PARTICLE);
            lmb_vec3 bind =
                unposed(&b->skin->desc->rest_joints[blend->bones[k]], b->shape->view.particles.positions[i]);
            rows[at].weight[lane] = weight;
            rows[at].bind[lane] = weight * bind.x;
            rows[at].bind[LMB_GROUP + lane] = weight * bind.y;
            rows[at].bind[2 * LMB_GROUP + lane] = weight * bind.z;
        }
    }
    return count;
}

static bool bind_particles(const builder *b) {
    lmb_flesh_shape *flesh = b->flesh;
    uint32_t groups = b->shape->group_count, joints[LMB_GROUP * LMB_BONES_PER_PARTICLE];
    uint32_t *first = flesh->first_influence = keep(b, (size_t)groups + 1, sizeof *first);
    if (!first) return false;
    for (uint32_t g = 0; g < groups; g++) first[g + 1] = first[g] + bind_group(b, g, joints, NULL);
    flesh->influences = keep(b, first[groups], sizeof *flesh->influences);
    flesh->joints = keep(b, first[groups], sizeof *flesh->joints);
    if (!flesh->influences || !flesh->joints) return false;
    for (uint32_t g = 0; g < groups; g++) bind_group(b, g, flesh->joints + first[g], flesh->influences + first[g]);
    return true;
}

enum { MOST_TIES = 16 };

typedef struct neighbors {
    uint32_t count, others[MOST_TIES];
    uint8_t axes[MOST_TIES], along[3];
} neighbors;

static void add_neighbor(neighbors *list, uint32_t other, int axis) {
    for (uint32_t i = 0; i < list->count; i++)
        if (list->others[i] == other) return;
    if (list->count == MOST_TIES) return;
    list->others[list->count] = other;
    list->axes[list->count++] = (uint8_t)axis;
    list->along[axis]++;
}

static void fill_ties(const builder *b, const neighbors *lists, uint32_t group) {
    const float *mass = b->shape->mass_share;
    float totals[LMB_GROUP] = {0};
    for (uint32_t t = b->flesh->first_tie[group], k = 0; t < b->flesh->first_tie[group + 1]; t++, k++) {
        lmb_flesh_tie *tie = &b->flesh->ties[t];
        for (uint32_t lane = 0, i = group * LMB_GROUP; lane < LMB_GROUP; lane++, i++) {
            uint32_t other = k < lists[i].count ? lists[i].others[k] : b->cage.node_count;
            tie->other[lane] = lmb_particle_offset(other);
            if (k >= lists[i].count) continue;
            tie->pull[lane] = 2 * mass[other] / (mass[i] + mass[other]);
            b->flesh->most_pull = lmb_max(b->flesh->most_pull, totals[lane] += tie->pull[lane]);
            tie->slope[lane] = 1.0f / (float)lists[i].along[lists[i].axes[k]];
        }
    }
}

static bool tie_particles(const builder *b) {
    uint32_t groups = b->shape->group_count;
    neighbors *lists = lmb_arena_allocate(b->scratch, groups, LMB_GROUP * sizeof *lists, b->error);
    uint32_t *first = b->flesh->first_tie = keep(b, (size_t)groups + 1, sizeof *first);
    if (!lists || !first) return false;
    for (const lmb_piece *piece = b->cage.pieces; piece < b->cage.pieces + b->cage.piece_count; piece++)
        for (int c = 0; c < 8; c++)
            for (int a = 0; a < 3; a++) add_neighbor(&lists[piece->corners[c]], piece->corners[c ^ 1 << a], a);
    for (uint32_t g = 0; g < groups; g++) {
        uint32_t most = 0;
        for (uint32_t i = g * LMB_GROUP; i < (g + 1) * LMB_GROUP; i++)
            most = lists[i].count > most ? lists[i].count : most;
        first[g + 1] = first[g] + most;
    }
    b->flesh->ties = keep(b, first[groups], sizeof *b->flesh->ties);
    for (uint32_t g = 0; b->flesh->ties && g < groups; g++) fill_ties(b, lists, g);
    return b->flesh->ties != NULL;
}

/* One for each cell: a point that stands well out from the bone, and is not far from the cell's middle. */
static bool pick_probes(const builder *b) {
    const lmb_flesh_cage *cage = &b->cage;
    float *best = lmb_arena_allocate(b->scratch, cage->piece_count, sizeof *best, b->error);
    b->shape->probes = keep(b, cage->piece_count, sizeof *b->shape->probes);
    if (!best || !b->shape->probes) return false;
    b->shape->probe_count = cage->piece_count;
    for (uint32_t i = 0; i < cage->sample_count; i++) {
        const lmb_skin_sample *s = &cage->samples[i];
        float astray = lmb_v3_length(lmb_v3_sub(within_piece(cage, s), lmb_v3(0.5f, 0.5f, 0.5f)));
        float merit = 1 + s->depth / cage->cell - astray / 2;
        if (merit <= best[s->piece]) continue;
        best[s->piece] = merit;
        lmb_flesh_embed(cage, i, &b->shape->probes[s->piece]);
    }
    return true;
}

static float softness_of(const builder *b, uint32_t vertex) {
    return b->cage.samples[b->cage.sample_of[vertex]].softness;
}

/* Fills the lanes from this one on, so that the last group of a part needs no other padding. */
static void seat_rider(const builder *b, lmb_flesh_riders *riders, uint32_t lane, uint32_t vertex, uint32_t first) {
    const lmb_embedding *at = &b->shape->view.embedding[vertex];
    float own = softness_of(b, vertex), around = 0;
    for (int c = 0; c < 4; c++) around += at->weights[c] * b->flesh->softness[at->particles[c]];
    for (; lane < LMB_GROUP; lane++) {
        riders->vertices[lane] = vertex - first;
        for (int c = 0; c < 4; c++) {
            riders->corners[lane][c] = lmb_particle_offset(at->particles[c]);
            riders->weights[lane][c] = at->weights[c] * (own < around ? own / around : 1);
        }
    }
}

/* Rigid vertices are left out, and so keep their bits. */
static bool seat_riders(const builder *b) {
    const uint32_t *first_vertex = b->shape->first_vertex;
    uint32_t parts = b->shape->part_count, *first = b->flesh->first_riders = keep(b, (size_t)parts + 1, sizeof *first);
    b->flesh->riders = keep(b, (size_t)b->shape->view.vertex_count / LMB_GROUP + parts, sizeof *b->flesh->riders);
    if (!first || !b->flesh->riders) return false;
    for (uint32_t p = 0; p < parts; p++) {
        uint32_t seated = 0;
        for (uint32_t v = first_vertex[p]; v < first_vertex[p + 1]; v++) {
            if (softness_of(b, v) == 0) continue;
            seat_rider(b, &b->flesh->riders[first[p] + seated / LMB_GROUP], seated % LMB_GROUP, v, first_vertex[p]);
            seated++;
        }
        first[p + 1] = first[p] + (seated + LMB_GROUP - 1) / LMB_GROUP;
    }
    return true;
}

bool lmb_build_flesh(lmb_rest_shape *shape, const lmb_soft_skin *skin, lmb_embedding *embedding, lmb_arena *scratch,
                     lmb_error *error) {
    builder b = {.shape = shape, .skin = skin, .scratch = scratch, .error = error};
    shape->own = b.flesh = keep(&b, 1, sizeof *b.flesh);
    if (!b.flesh || !lmb_flesh_sample(&b.cage, skin, scratch, error) ||
        !lmb_flesh_find_depths(&b.cage, skin, scratch, error) || !lmb_flesh_find_pieces(&b.cage, scratch, error))
        return false;
    b.sums = lmb_arena_allocate(scratch, b.cage.node_count, sizeof *b.sums, error);
    if (!b.sums) return false;
    sum_samples(&b);
    for (uint32_t v = 0; v < shape->view.vertex_count; v++)
        lmb_flesh_embed(&b.cage, b.cage.sample_of[v], &embedding[v]);
    return place_particles(&b) && weigh_particles(&b) && set_reaches(&b) && list_tetrahedra(&b) && sort_by_bones(&b) &&
           bind_particles(&b) && tie_particles(&b) && pick_probes(&b) && seat_riders(&b) &&
           lmb_flesh_wrap(shape, &b.cage, &skin->parts.surface, scratch, error);
}
