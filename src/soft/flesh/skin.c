#include "soft/flesh/skin.h"

#include "base/check.h"
#include "mesh/array.h"
#include "mesh/mesh.h"

#define MOST_SOFTNESS 100

typedef struct read_part {
    lmb_skinned_part given; /* With its mesh's arrays and counts. */
    lmb_influence_table table;
} read_part;

static bool take_from_mesh(lmb_skinned_part *part, lmb_error *error) {
    const lmb_mesh *mesh = part->mesh;
    part->vertex_count = lmb_mesh_vertex_count(mesh);
    part->triangle_count = lmb_mesh_topology(mesh) <= LMB_TRIANGLE_FAN ? lmb_mesh_face_count(mesh) : 0;
    part->positions = lmb_mesh_array(mesh, LMB_POSITION);
    part->bone_indices = lmb_mesh_array(mesh, LMB_BONE_INDICES);
    part->bone_weights = lmb_mesh_array(mesh, LMB_BONE_WEIGHTS);
    return lmb_mesh_check_readable(mesh, LMB_CONTENT(LMB_POSITION) | LMB_CONTENT_BONES | LMB_CONTENT_INDICES, error);
}

static bool check_part(read_part *part, uint32_t joint_count, lmb_arena *scratch, lmb_error *error) {
    lmb_skinned_part *p = &part->given;
    if (p->mesh ? !take_from_mesh(p, error) : !lmb_check_list("triangles", p->triangles, p->triangle_count, error))
        return false;
    if (!lmb_array_check_readable("positions", &p->positions, error) ||
        !lmb_check_list("positions", p->positions.data, p->vertex_count, error) ||
        !lmb_array_resolve("positions", &p->positions, lmb_attribute_shape(LMB_POSITION), error) ||
        !lmb_array_check_readable("softness", &p->softness, error) ||
        !lmb_array_resolve("softness", &p->softness, (lmb_array_shape){1, 1, LMB_MOST_COMPONENTS}, error))
        return false;
    part->table.joint_count = 1;
    bool skinned = p->bone_indices.data || p->bone_weights.data || lmb_array_is_released(&p->bone_weights);
    if (skinned &&
        !lmb_influence_table_build(scratch, p->bone_indices, p->bone_weights, p->vertex_count, &part->table, error))
        return false;
    uint64_t needed = (uint64_t)p->first_joint + part->table.joint_count;
    return needed <= joint_count || LMB_FAIL(error, LMB_ERROR_ARGUMENT, "it follows joint %.0f, but joint_count is %u",
                                             (double)needed - 1, joint_count);
}

static bool allocate_joined(lmb_joined_parts *all, const read_part *parts, uint32_t count, lmb_arena *scratch,
                            lmb_error *error) {
    uint64_t vertices = 0, triangles = 0, influences = 0;
    for (const read_part *p = parts; p < parts + count; p++) {
        vertices += p->given.vertex_count;
        triangles += p->given.triangle_count;
        influences += p->table.starts ? p->table.starts[p->given.vertex_count] : p->given.vertex_count;
    }
    if (vertices > INT32_MAX || triangles > INT32_MAX / 3)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "the parts have too many vertices or triangles for one body");
    size_t n = (size_t)vertices;
    all->surface.positions = lmb_arena_allocate(scratch, 2 * n, sizeof(lmb_vec3), error);
    all->surface.used = lmb_arena_allocate(scratch, 2 * n, sizeof(bool), error);
    all->surface.triangles = lmb_arena_allocate(scratch, (size_t)triangles, sizeof(uint32_t[3]), error);
    all->influences.influences = lmb_arena_allocate(scratch, (size_t)influences, sizeof(lmb_influence), error);
    all->influences.starts = lmb_arena_allocate(scratch, n + 1, sizeof(size_t), error);
    all->first_vertex = lmb_arena_allocate(scratch, (size_t)count + 1, sizeof(uint32_t), error);
    all->softness = lmb_arena_allocate(scratch, n, sizeof(float), error);
    if (!all->surface.positions || !all->surface.used || !all->surface.triangles || !all->influences.influences ||
        !all->influences.starts || !all->first_vertex || !all->softness)
        return false;
    all->bind_positions = all->surface.positions + n;
    all->is_prop = all->surface.used + n;
    return true;
}

static bool append_vertex(lmb_joined_parts *all, const read_part *part, uint32_t own, const lmb_soft_skin_desc *desc,
                          lmb_error *error) {
    static const lmb_influence rigid = {0, 1};
    const lmb_skinned_part *p = &part->given;
    uint32_t v = all->surface.vertex_count++;
    all->is_prop[v] = !part->table.starts;
    uint32_t count = all->is_prop[v] ? 1 : lmb_influence_count(&part->table, own);
    const lmb_influence *from = all->is_prop[v] ? &rigid : lmb_influences_of(&part->table, own);
    lmb_influence *to = all->influences.influences + all->influences.starts[v];
    all->influences.starts[v + 1] = all->influences.starts[v] + count;
    float of_joints = desc->joint_softness ? 0 : 1;
    for (uint32_t i = 0; i < count; i++) {
        to[i] = (lmb_influence){p->first_joint + from[i].joint, from[i].weight};
        lmb_vec3 moved = lmb_mat4_point(&desc->rest_joints[to[i].joint], all->bind_positions[v]);
        all->surface.positions[v] = lmb_v3_add_scaled(all->surface.positions[v], moved, to[i].weight);
        if (desc->joint_softness) of_joints += to[i].weight * desc->joint_softness[to[i].joint];
    }
    double painted = p->softness.data ? lmb_array_number(&p->softness, own, 0) : 1;
    all->softness[v] = (float)painted * of_joints;
    return lmb_check_range("a vertex's softness", painted, 0, MOST_SOFTNESS, error) &&
           lmb_check_vec3("a position", all->surface.positions[v], LMB_LARGEST_COORDINATE, error);
}

static bool append_triangles(lmb_soft_surface *surface, const lmb_skinned_part *p, uint32_t first, lmb_error *error) {
    for (uint32_t t = 0; t < p->triangle_count; t++) {
        uint32_t *corners = (uint32_t *)surface->triangles + 3 * (size_t)surface->triangle_count++;
        if (p->mesh) lmb_mesh_face_vertices(p->mesh, t, corners);
        for (size_t c = 0; c < 3; c++) {
            uint32_t own = p->mesh ? corners[c] : p->triangles[3 * (size_t)t + c];
            if (own >= p->vertex_count)
                return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "triangles[%u] names vertex %u of %u", t, own,
                                p->vertex_count);
            corners[c] = first + own;
            surface->used[corners[c]] = true;
            surface->bounds = lmb_bounds_with_point(surface->bounds, surface->positions[corners[c]]);
        }
    }
    return true;
}

static bool append_part(lmb_joined_parts *all, const read_part *part, const lmb_soft_skin_desc *desc,
                        lmb_error *error) {
    const lmb_skinned_part *p = &part->given;
    uint32_t first = all->surface.vertex_count;
    all->painted |= p->softness.data != NULL;
    if (p->vertex_count) lmb_array_read(&p->positions, 0, p->vertex_count, 3, &all->bind_positions[first].x);
    for (uint32_t v = 0; v < p->vertex_count; v++)
        if (!append_vertex(all, part, v, desc, error)) return false;
    return append_triangles(&all->surface, p, first, error);
}

static bool blame(const char *field, uint32_t index, lmb_error *error) {
    lmb_error_prefix(error, "%s[%u]", field, index);
    return false;
}

static bool join_parts(lmb_joined_parts *all, const char *field, const lmb_skinned_part *given, uint32_t count,
                       const lmb_soft_skin_desc *desc, lmb_arena *scratch, lmb_error *error) {
    read_part *parts =
        lmb_check_list(field, given, count, error) ? lmb_arena_allocate(scratch, count, sizeof *parts, error) : NULL;
    if (!parts) return false;
    for (uint32_t i = 0; i < count; i++) {
        parts[i].given = given[i];
        if (!check_part(&parts[i], desc->joint_count, scratch, error)) return blame(field, i, error);
    }
    if (!allocate_joined(all, parts, count, scratch, error)) return false;
    all->surface.bounds = lmb_bounds_empty();
    all->influences.joint_count = desc->joint_count;
    for (uint32_t i = 0; i < count; i++) {
        if (!append_part(all, &parts[i], desc, error)) return blame(field, i, error);
        all->first_vertex[i + 1] = all->surface.vertex_count;
    }
    return true;
}

static bool check_joint(const lmb_soft_skin_desc *desc, uint32_t j, lmb_error *error) {
    const uint32_t *bones = desc->joint_bones, *parents = desc->joint_parents;
    if (bones && (bones[j] > j || bones[bones[j]] != bones[j]))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "joint_bones[%u] is %u; expected the first joint on its bone", j,
                        bones[j]);
    if (parents && parents[j] != LMB_NONE && parents[j] >= desc->joint_count)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "joint_parents[%u] names joint %u of %u", j, parents[j],
                        desc->joint_count);
    return lmb_check_finite("rest_joints", desc->rest_joints[j].m, 16, error) &&
           (!parents || lmb_check_vec3("joint_positions", desc->joint_positions[j], LMB_LARGEST_COORDINATE, error)) &&
           (!desc->joint_softness ||
            lmb_check_range("joint_softness", desc->joint_softness[j], 0, MOST_SOFTNESS, error));
}

static bool read_joints(lmb_soft_skin *skin, lmb_arena *scratch, lmb_error *error) {
    const lmb_soft_skin_desc *desc = skin->desc;
    if (!desc->joint_count) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "joint_count is 0; a skin needs a joint");
    if (!desc->joint_positions != !desc->joint_parents)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "joint_positions and joint_parents must be given together");
    if (!lmb_check_list("rest_joints", desc->rest_joints, desc->joint_count, error)) return false;
    skin->bones = lmb_arena_allocate(scratch, desc->joint_count, sizeof *skin->bones, error);
    for (uint32_t j = 0; skin->bones && j < desc->joint_count; j++) {
        if (!check_joint(desc, j, error)) return false;
        skin->bones[j] = desc->joint_bones ? desc->joint_bones[j] : j;
    }
    return skin->bones != NULL;
}

bool lmb_soft_skin_read(lmb_soft_skin *skin, const lmb_soft_skin_desc *desc, lmb_arena *scratch, lmb_error *error) {
    *skin = (lmb_soft_skin){.desc = desc};
    lmb_soft_surface_desc as_surface = {.context = desc->context, .kind = desc->kind, .cell_size = desc->cell_size};
    skin->parts.surface.desc = skin->wearer.surface.desc =
        lmb_arena_copy(scratch, &as_surface, 1, sizeof as_surface, error);
    if (!skin->parts.surface.desc || !lmb_check_range("cell_size", desc->cell_size, 0, LMB_LARGEST_COORDINATE, error) ||
        !read_joints(skin, scratch, error) ||
        !join_parts(&skin->parts, "parts", desc->parts, desc->part_count, desc, scratch, error) ||
        !join_parts(&skin->wearer, "wearer", desc->wearer, desc->wearer_count, desc, scratch, error))
        return false;
    if (!skin->parts.surface.triangle_count)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the parts have no triangles; %s needs a surface",
                        lmb_soft_kind_name(desc->kind));
    float size = lmb_bounds_size(skin->parts.surface.bounds);
    return size >= LMB_SMALLEST_SIZE ||
           LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the parts are %g m across at rest; expected at least %g m", size,
                    LMB_SMALLEST_SIZE);
}
