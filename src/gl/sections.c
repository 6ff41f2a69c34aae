#include "gl/sections.h"

#include <limber/deform.h>

#include <stdlib.h>
#include <string.h>

typedef struct builder {
    lmb_gl_stores *stores;
    lmb_gl_skin *skin;
    const lmb_mesh *mesh;
    lmb_arena scratch;
    uint32_t vertex_count, budget;
    /* `width` places for each vertex, of which `counts` are used. */
    uint32_t width, *joints, *counts;
    float *weights;
    /* Each section's vertices, without repeats, one section after another. */
    uint32_t *members, member_count, *member_ends;
    uint32_t *last_section; /* For each vertex, one more than the last that took it. */
    lmb_error *error;
} builder;

static uint32_t *new_numbers(builder *build, size_t count) {
    return lmb_arena_allocate(&build->scratch, count, sizeof(uint32_t), build->error);
}

/* Dual quaternions need the CPU's order. Returns how many have weight. */
static uint32_t sort_by_joint(uint32_t *joints, float *weights, uint32_t width) {
    uint32_t count = 0;
    for (; count < width && weights[count] > 0; count++) {
        uint32_t joint = joints[count], at = count;
        float weight = weights[count];
        for (; at && joints[at - 1] > joint; at--) {
            joints[at] = joints[at - 1];
            weights[at] = weights[at - 1];
        }
        joints[at] = joint;
        weights[at] = weight;
    }
    return count;
}

static bool read_influences(builder *build) {
    lmb_array joints = lmb_mesh_array(build->mesh, LMB_BONE_INDICES);
    lmb_array weights = lmb_mesh_array(build->mesh, LMB_BONE_WEIGHTS);
    size_t width = build->width = weights.components, count = build->vertex_count;
    build->joints = lmb_arena_allocate(&build->scratch, count, width * sizeof(uint32_t), build->error);
    build->weights = lmb_arena_allocate(&build->scratch, count, width * sizeof(float), build->error);
    build->counts = new_numbers(build, count);
    build->last_section = new_numbers(build, count);
    if (!build->joints || !build->weights || !build->counts || !build->last_section ||
        !lmb_reduce_influences(&joints, &weights, build->vertex_count, build->width, build->joints, build->weights,
                               NULL, build->error))
        return false;
    build->skin->main_joint = build->joints[0];
    for (size_t v = 0; v < count; v++) {
        build->counts[v] = sort_by_joint(build->joints + v * width, build->weights + v * width, build->width);
        uint32_t highest = build->joints[v * width + build->counts[v] - 1];
        if (highest >= build->skin->joint_count) build->skin->joint_count = highest + 1;
    }
    return true;
}

/* Keeps the sections made so far. */
static bool make_room(builder *build, size_t more_sections) {
    lmb_gl_skin *skin = build->skin;
    size_t count = skin->section_count + more_sections;
    if (count > UINT32_MAX / LMB_GL_MOST_BONES)
        return LMB_FAIL(build->error, LMB_ERROR_LIMIT, "a bone budget of %u makes too many sections", build->budget);
    lmb_gl_section *sections = lmb_arena_allocate(&skin->arena, count, sizeof *sections, build->error);
    uint32_t *ends = new_numbers(build, count);
    if (!sections || !ends) return false;
    if (skin->section_count) {
        memcpy(sections, skin->sections, skin->section_count * sizeof *sections);
        memcpy(ends, build->member_ends, skin->section_count * sizeof *ends);
    }
    skin->sections = sections;
    build->member_ends = ends;
    return true;
}

static void open_section(builder *build, const uint32_t *joints, uint32_t joint_count) {
    build->member_ends[build->skin->section_count] = build->member_count;
    build->skin->sections[build->skin->section_count++] = (lmb_gl_section){joints, joint_count, UINT32_MAX, 0};
}

static void add_member(builder *build, uint32_t vertex) {
    uint32_t number = build->skin->section_count;
    if (build->last_section[vertex] == number) return;
    build->last_section[vertex] = number;
    build->members[build->member_count++] = vertex;
    build->member_ends[number - 1] = build->member_count;
    lmb_gl_section *section = &build->skin->sections[number - 1];
    if (vertex < section->first_vertex) section->first_vertex = vertex;
    if (vertex >= section->end_vertex) section->end_vertex = vertex + 1;
}

static bool keep_whole(builder *build) {
    uint32_t count = build->skin->joint_count;
    uint32_t *joints = lmb_arena_allocate(&build->skin->arena, count, sizeof *joints, build->error);
    build->members = new_numbers(build, build->vertex_count);
    if (!joints || !build->members || !make_room(build, 1)) return false;
    for (uint32_t joint = 0; joint < count; joint++) joints[joint] = joint;
    open_section(build, joints, count);
    for (uint32_t vertex = 0; vertex < build->vertex_count; vertex++) add_member(build, vertex);
    return true;
}

/* `mesh` has the vertices of the one in hand. */
static bool add_sections(builder *build, const lmb_mesh *mesh, const lmb_sections *split) {
    if (!make_room(build, split->count)) return false;
    for (const lmb_section *section = split->sections; section < split->sections + split->count; section++) {
        const uint32_t *joints =
            lmb_arena_copy(&build->skin->arena, section->bones, section->bone_count, sizeof *joints, build->error);
        if (!joints) return false;
        open_section(build, joints, section->bone_count);
        for (uint32_t face = 0; face < section->face_count; face++) {
            uint32_t vertices[3], corners = lmb_mesh_face_vertices(mesh, section->faces[face], vertices);
            for (uint32_t corner = 0; corner < corners; corner++) add_member(build, vertices[corner]);
        }
    }
    return true;
}

/* Vertices of no face are split as a mesh of points. */
static bool add_loose_vertices(builder *build) {
    uint32_t *loose = new_numbers(build, build->vertex_count), count = 0;
    if (!loose) return false;
    for (uint32_t vertex = 0; vertex < build->vertex_count; vertex++)
        if (!build->last_section[vertex]) loose[count++] = vertex;
    if (!count) return true;
    lmb_mesh_desc desc = {.context = build->stores->context,
                          .vertex_count = build->vertex_count,
                          .topology = LMB_POINTS,
                          .indices.data = loose,
                          .index_count = count};
    desc.attributes[LMB_POSITION] = (lmb_array){.data = loose, .type = LMB_U8}; /* Required, but never read. */
    desc.attributes[LMB_BONE_WEIGHTS] = lmb_mesh_array(build->mesh, LMB_BONE_WEIGHTS);
    desc.attributes[LMB_BONE_INDICES] = lmb_mesh_array(build->mesh, LMB_BONE_INDICES);
    lmb_mesh *points = lmb_mesh_create(&desc, build->error);
    lmb_sections *split = points ? lmb_mesh_split(points, build->budget, build->error) : NULL;
    bool added = split && add_sections(build, points, split);
    lmb_sections_destroy(split);
    lmb_mesh_unref(points);
    return added;
}

static bool cut_up(builder *build) {
    build->members = new_numbers(build, 3 * (size_t)lmb_mesh_face_count(build->mesh) + build->vertex_count);
    lmb_sections *split = build->members ? lmb_mesh_split(build->mesh, build->budget, build->error) : NULL;
    bool done = split && lmb_gl_faces_stage(build->stores, &build->skin->faces, build->mesh, split, build->error) &&
                add_sections(build, build->mesh, split) && add_loose_vertices(build);
    lmb_sections_destroy(split);
    return done;
}

static int compare_joints(const void *first, const void *second) {
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

static void append_influences(const builder *build, uint32_t index, size_t vertex, uint32_t *table) {
    const lmb_gl_section *section = &build->skin->sections[index];
    for (size_t at = vertex * build->width, end = at + build->counts[vertex]; at < end; at++) {
        const uint32_t *joint =
            bsearch(&build->joints[at], section->joints, section->joint_count, sizeof *joint, compare_joints);
        uint32_t *pair = table + 2 * (size_t)table[2 * vertex + 1]++;
        pair[0] = index * LMB_GL_MOST_BONES + (uint32_t)(joint - section->joints);
        memcpy(&pair[1], &build->weights[at], sizeof(float));
    }
}

static bool stage_table(builder *build) {
    uint64_t pairs = build->vertex_count;
    for (uint32_t member = 0; member < build->member_count; member++) pairs += build->counts[build->members[member]];
    uint32_t *table =
        lmb_gl_store_stage(build->stores, &build->skin->influences, LMB_GL_TABLE_OF_PAIRS, 2 * pairs, build->error);
    if (!table) return false;
    for (uint32_t member = 0; member < build->member_count; member++)
        table[2 * (size_t)build->members[member]] += build->counts[build->members[member]];
    for (uint32_t *pair = table, start = build->vertex_count; pair < table + 2 * (size_t)build->vertex_count;
         pair += 2) {
        uint32_t count = pair[0];
        pair[0] = pair[1] = start;
        start += count;
    }
    for (uint32_t index = 0, member = 0; index < build->skin->section_count; index++)
        while (member < build->member_ends[index]) append_influences(build, index, build->members[member++], table);
    return true;
}

bool lmb_gl_skin_stage(lmb_gl_stores *stores, lmb_gl_skin *skin, const lmb_mesh *mesh, uint32_t bone_budget,
                       lmb_error *error) {
    lmb_gl_skin_clear(stores, skin);
    skin->arena.context = stores->context;
    builder build = {.stores = stores,
                     .skin = skin,
                     .mesh = mesh,
                     .scratch.context = stores->context,
                     .vertex_count = lmb_mesh_vertex_count(mesh),
                     .budget = bone_budget,
                     .error = error};
    bool done = read_influences(&build) && (skin->joint_count <= bone_budget ? keep_whole(&build) : cut_up(&build)) &&
                stage_table(&build);
    lmb_arena_clear(&build.scratch);
    if (!done) lmb_gl_skin_clear(stores, skin);
    return done;
}

void lmb_gl_skin_clear(lmb_gl_stores *stores, lmb_gl_skin *skin) {
    lmb_gl_store_clear(stores, &skin->influences);
    lmb_gl_faces_clear(stores, &skin->faces);
    lmb_arena_clear(&skin->arena);
    skin->sections = NULL;
    skin->section_count = skin->joint_count = 0;
}
