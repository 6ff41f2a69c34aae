/* An envelope's boxes for joints, and for the pairs of them that share vertices. */
#include "base/sort.h"
#include "mesh/envelope.h"
#include "mesh/influences.h"
#include "mesh/mesh.h"

typedef struct measurer {
    lmb_envelope *envelope;
    const lmb_mesh *mesh;
    lmb_arena *scratch;
    lmb_influence_table table;
    uint32_t *box_of;      /* By joint: one more than its place among the envelope's. */
    uint32_t *main_joints; /* By vertex. */
    lmb_error *error;
} measurer;

bool lmb_mesh_main_joint(const lmb_mesh *mesh, uint32_t *joint, lmb_error *error) {
    float weight;
    return lmb_reduce_influences(&mesh->attributes[LMB_BONE_INDICES].array, &mesh->attributes[LMB_BONE_WEIGHTS].array,
                                 1, 1, joint, &weight, NULL, error);
}

static bool measure_joints(measurer *m) {
    lmb_envelope *envelope = m->envelope;
    for (size_t i = 0; i < m->table.starts[m->mesh->vertex_count]; i++) {
        uint32_t *number = &m->box_of[m->table.influences[i].joint];
        if (!*number) *number = ++envelope->joint_box_count;
    }
    envelope->joints = lmb_arena_allocate(&envelope->arena, envelope->joint_box_count, sizeof(lmb_joint_box), m->error);
    if (!envelope->joints) return false;
    for (uint32_t j = 0; j < envelope->joint_box_count; j++) envelope->joints[j].rest = lmb_bounds_empty();
    for (uint32_t v = 0; v < m->mesh->vertex_count; v++) {
        lmb_vec3 position = lmb_mesh_position(m->mesh, v);
        const lmb_influence *influences = lmb_influences_of(&m->table, v), *heaviest = influences;
        for (uint32_t i = 0; i < lmb_influence_count(&m->table, v); i++) {
            lmb_joint_box *box = &envelope->joints[m->box_of[influences[i].joint] - 1];
            *box = (lmb_joint_box){lmb_bounds_with_point(box->rest, position), influences[i].joint};
            if (influences[i].weight > heaviest->weight) heaviest = &influences[i];
        }
        m->main_joints[v] = heaviest->joint;
    }
    return true;
}

/* With p for where each joint puts the vertex, c for their linear blend and Q = Σ w q, a dual-quaternion blend is
 * c + Σ w (p - c)(q - Q) / Q. By Cauchy-Schwarz that last term is at most √(Σ w |p - c|²) × √(1 / |Q|² - 1). The first
 * root is at most √drift × gap; and |Q|² is at least Σ w², since each q is signed to agree with the sum before it. */
static lmb_blend_box blend_of_vertex(const measurer *m, uint32_t vertex) {
    const lmb_influence *influences = lmb_influences_of(&m->table, vertex);
    double drift = 0, squares = 0;
    for (uint32_t i = 0; i < lmb_influence_count(&m->table, vertex); i++) {
        double weight = influences[i].weight;
        squares += weight * weight;
        if (influences[i].joint != m->main_joints[vertex]) drift += weight;
    }
    lmb_vec3 position = lmb_mesh_position(m->mesh, vertex);
    return (lmb_blend_box){.rest = {position, position},
                           .main = m->main_joints[vertex],
                           .drift = (float)drift,
                           .bulge = (float)sqrt(drift * fabs(1 / squares - 1))};
}

/* The vertices come in order of main joint, so `latest`, each joint's last box as `other`, finds any pair. Without
 * `blends`, it only counts. */
static size_t gather_blends(const measurer *m, const uint32_t *order, size_t *latest, lmb_blend_box *blends) {
    size_t count = 0, first_of_main = 0;
    memset(latest, 0, m->envelope->joint_box_count * sizeof *latest);
    for (uint32_t at = 0; at < m->mesh->vertex_count; at++) {
        uint32_t v = order[at];
        if (at && m->main_joints[v] != m->main_joints[order[at - 1]]) first_of_main = count;
        lmb_blend_box own = blend_of_vertex(m, v);
        for (uint32_t i = 0; i < lmb_influence_count(&m->table, v); i++) {
            own.other = lmb_influences_of(&m->table, v)[i].joint;
            if (own.other == own.main) continue;
            size_t *number = &latest[m->box_of[own.other] - 1];
            bool is_new = *number <= first_of_main;
            if (is_new) *number = ++count;
            if (!blends) continue;
            lmb_blend_box *box = &blends[*number - 1];
            if (is_new) *box = own;
            box->rest = lmb_bounds_union(box->rest, own.rest);
            box->drift = lmb_max(box->drift, own.drift);
            box->bulge = lmb_max(box->bulge, own.bulge);
        }
    }
    return count;
}

static bool has_lower_main_joint(const void *data, uint32_t a, uint32_t b) {
    const uint32_t *main_joints = data;
    return main_joints[a] < main_joints[b];
}

static bool measure_blends(measurer *m) {
    lmb_envelope *envelope = m->envelope;
    uint32_t count = m->mesh->vertex_count, *order = lmb_arena_allocate(m->scratch, count, 2 * sizeof *order, m->error);
    size_t *latest = lmb_arena_allocate(m->scratch, envelope->joint_box_count, sizeof *latest, m->error);
    if (!order || !latest) return false;
    for (uint32_t v = 0; v < count; v++) order[v] = v;
    lmb_sort_stable(order, order + count, count, has_lower_main_joint, m->main_joints);
    envelope->blend_count = gather_blends(m, order, latest, NULL);
    envelope->blends = lmb_arena_allocate(&envelope->arena, envelope->blend_count, sizeof(lmb_blend_box), m->error);
    if (envelope->blends) gather_blends(m, order, latest, envelope->blends);
    return envelope->blends != NULL;
}

bool lmb_envelope_measure_joints(lmb_envelope *envelope, const lmb_mesh *mesh, lmb_arena *scratch, lmb_error *error) {
    measurer m = {.envelope = envelope, .mesh = mesh, .scratch = scratch, .error = error};
    if (!lmb_influence_table_build(scratch, lmb_mesh_array(mesh, LMB_BONE_INDICES),
                                   lmb_mesh_array(mesh, LMB_BONE_WEIGHTS), mesh->vertex_count, &m.table, error))
        return false;
    envelope->joint_count = m.table.joint_count;
    m.box_of = lmb_arena_allocate(scratch, m.table.joint_count, sizeof *m.box_of, error);
    m.main_joints = lmb_arena_allocate(scratch, mesh->vertex_count, sizeof *m.main_joints, error);
    return m.box_of && m.main_joints && measure_joints(&m) && measure_blends(&m) &&
           lmb_mesh_main_joint(mesh, &envelope->main_joint, error);
}
