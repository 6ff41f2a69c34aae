#include "gl/items.h"

#include "gl/compute/compute.h"

#include <stdlib.h>
#include <string.h>

/* Solids are drawn this far inside their surface, in studio space, so that draped cloth covers them between its
 * vertices. */
#define SOLID_INSET 0.004

bool lmb_gl_items_init(lmb_gl_items *items, const lmb_renderer_desc *desc, lmb_gl_programs *programs,
                       lmb_error *error) {
    items->context = items->face_stream.context = desc->context;
    lmb_gl_meshes_init(&items->meshes, desc->context);
    items->textures = lmb_gl_textures_empty(desc->context);
    glGenBuffers(1, &items->stream);
    if (!lmb_gl_poses_init(&items->poses, desc, items->meshes.bone_budgets, error)) return false;
    memcpy(programs->bone_budgets, items->meshes.bone_budgets, sizeof programs->bone_budgets);
    return lmb_gl_solids_init(&items->solids, desc->context, error);
}

void lmb_gl_items_clear(lmb_gl_items *items) {
    lmb_gl_cache_clear(&items->meshes.copies);
    lmb_gl_poses_clear(&items->poses);
    lmb_gl_textures_clear(&items->textures);
    lmb_gl_face_stream_clear(&items->face_stream);
    lmb_mesh_unref(items->solids.mesh);
    lmb_free(items->context, items->storage.items);
    lmb_free(items->context, items->joints.items);
    glDeleteBuffers(1, &items->stream);
}

static bool has_array(const lmb_mesh *mesh, lmb_attribute attribute) {
    return lmb_mesh_residence(mesh).present & LMB_CONTENT(attribute);
}

/* What to stream in place of the mesh's own array, or NULL. */
static const void *deformed_array(const lmb_vertices *part, lmb_attribute attribute) {
    const void *arrays[] = {part->positions, part->normals, part->tangents};
    if (part->remeshed && attribute == LMB_COLOR) return part->colors;
    return (part->deformed || part->remeshed) && attribute <= LMB_TANGENT ? arrays[attribute] : NULL;
}

bool lmb_gl_part_has(const lmb_vertices *part, lmb_attribute attribute) {
    bool is_streamed = part->remeshed || (attribute <= LMB_TANGENT && deformed_array(part, LMB_POSITION));
    return is_streamed ? deformed_array(part, attribute) != NULL : has_array(part->mesh, attribute);
}

static bool can_read(const lmb_vertices *part, const lmb_texture *texture) {
    return texture->image && lmb_image_data(texture->image)->pixels && texture->uv_set < LMB_UV_SETS &&
           lmb_gl_part_has(part, LMB_UV0 + texture->uv_set);
}

static uint32_t features_of(const lmb_vertices *part, GLenum mode) {
    uint32_t features = mode == GL_TRIANGLES ? LMB_GL_TRIANGLES : mode == GL_POINTS ? LMB_GL_POINTS : 0;
    if (lmb_gl_part_has(part, LMB_COLOR)) features |= LMB_GL_COLORS;
    /* As glTF recommends, lines and points are lit only if they have normals. */
    bool normals = lmb_gl_part_has(part, LMB_NORMAL), lit = !part->material->unlit && (normals || mode == GL_TRIANGLES);
    for (int role = 0; role < LMB_TEXTURE_ROLE_COUNT; role++) {
        bool matters = role == LMB_TEXTURE_COLOR || (lit && (role != LMB_TEXTURE_NORMAL || mode == GL_TRIANGLES));
        if (matters && can_read(part, &part->material->textures[role])) features |= 1u << role;
    }
    if (!lit) return features | LMB_GL_UNLIT;
    if (normals) features |= LMB_GL_NORMALS;
    if (normals && lmb_gl_part_has(part, LMB_TANGENT) && features & 1u << LMB_TEXTURE_NORMAL)
        features |= LMB_GL_TANGENTS;
    return features;
}

static void set_uv_rows(const lmb_texture *texture, lmb_vec4 rows[2]) {
    bool scaled = texture->uv_scale[0] != 0 || texture->uv_scale[1] != 0;
    float u = scaled ? texture->uv_scale[0] : 1, v = scaled ? texture->uv_scale[1] : 1;
    float cosine = cosf(texture->uv_rotation), sine = sinf(texture->uv_rotation);
    rows[0] = (lmb_vec4){cosine * u, sine * v, texture->uv_offset[0], 0};
    rows[1] = (lmb_vec4){-sine * u, cosine * v, texture->uv_offset[1], 0};
}

static bool set_material(lmb_gl_items *items, lmb_gl_item *item, const lmb_material *material, lmb_error *error) {
    lmb_gl_item_block *block = &item->block;
    block->color = material->color;
    block->emissive = lmb_gl_v4(material->emissive, 0);
    block->metallic = material->metallic;
    block->roughness = material->roughness;
    block->normal_scale = material->normal_scale;
    block->occlusion_strength = material->occlusion_strength;
    block->alpha_cutoff = material->alpha_cutoff;
    for (int role = 0; role < LMB_TEXTURE_ROLE_COUNT; role++) {
        if (!(item->features & 1u << role)) continue;
        set_uv_rows(&material->textures[role], block->uv_rows[role]);
        if (!lmb_gl_texture_get(&items->textures, &material->textures[role], role, &item->textures[role], error))
            return false;
    }
    return true;
}

static bool set_source(lmb_gl_items *items, lmb_gl_item *item, const lmb_vertices *part, int slot,
                       lmb_attribute attribute, lmb_error *error) {
    const void *deformed = deformed_array(part, attribute);
    GLint components = (GLint)lmb_gl_components(attribute);
    if (!deformed && !(part->offloaded && attribute <= LMB_TANGENT)) {
        if (!lmb_gl_mesh_array(item->mesh, attribute, error)) return false;
        item->sources[slot] = (lmb_gl_source){item->mesh->arrays[attribute].name, components, 0};
        return true;
    }
    item->sources[slot] = (lmb_gl_source){items->stream, components, items->streamed};
    size_t size = sizeof(float) * (size_t)components * part->count;
    items->streamed += size;
    if (!deformed) return true;
    glBindBuffer(GL_ARRAY_BUFFER, items->stream);
    glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)item->sources[slot].offset, (GLsizeiptr)size, deformed);
    items->meshes.stores.streamed_bytes += size;
    return true;
}

/* Has the solver fill the room that the item has in the stream. */
static bool take_from_solver(const lmb_gl_items *items, const lmb_gl_item *item, const lmb_vertices *part,
                             lmb_error *error) {
    lmb_world *world = lmb_stage_world(items->stage);
    lmb_compute *compute = lmb_gl_compute_of(world);
    if (!compute)
        return LMB_FAIL(error, LMB_ERROR_UNSUPPORTED, "a part is offloaded to a solver that is not limber-gl's");
    lmb_buffer_stream streams[3];
    for (int slot = 0; slot < 3; slot++)
        streams[slot] =
            (lmb_buffer_stream){item->sources[slot].offset, (uint32_t)item->sources[slot].components * sizeof(float)};
    lmb_vertex_buffer_desc out = {items->stream,           streams[0], streams[1], streams[2],
                                  part->first_body_vertex, part->count};
    return lmb_compute_vertices(compute, world, items->body, lmb_stage_fraction(items->stage), &out, error);
}

/* The vertices that the item's features call for, and the pose if that is left to the shader. */
static bool set_vertices(lmb_gl_items *items, lmb_gl_item *item, const lmb_vertices *part, lmb_error *error) {
    static const struct {
        uint32_t feature;
        lmb_attribute attribute;
    } slots[LMB_GL_UV] = {
        {0, LMB_POSITION}, {LMB_GL_NORMALS, LMB_NORMAL}, {LMB_GL_TANGENTS, LMB_TANGENT}, {LMB_GL_COLORS, LMB_COLOR}};
    if (!part->remeshed && !(item->mesh = lmb_gl_mesh_get(&items->meshes, part->mesh, error))) return false;
    for (int slot = 0; slot < LMB_GL_UV; slot++)
        if (!(slots[slot].feature & ~item->features) &&
            !set_source(items, item, part, slot, slots[slot].attribute, error))
            return false;
    for (int role = 0; role < LMB_TEXTURE_ROLE_COUNT; role++)
        if (item->features & 1u << role &&
            !set_source(items, item, part, LMB_GL_UV + role, LMB_UV0 + part->material->textures[role].uv_set, error))
            return false;
    if (part->offloaded) return take_from_solver(items, item, part, error);
    if (part->positions) return true;
    item->waves = part->waves;
    if (!lmb_gl_poses_add(&items->poses, item->mesh, part, &item->pose, error)) return false;
    if (item->pose.skin) item->mirrored = item->pose.mirrored;
    return true;
}

static bool set_faces(lmb_gl_items *items, lmb_gl_item *item, const lmb_vertices *part, lmb_error *error) {
    if (part->remeshed) {
        item->loose_faces = lmb_gl_face_stream_add(&items->face_stream, part->indices, part->index_count);
        items->meshes.stores.streamed_bytes += part->index_count * sizeof *part->indices;
        return true;
    }
    lmb_gl_skin *skin = item->pose.skin;
    bool is_split = skin && skin->faces.runs;
    if (!is_split && !lmb_gl_mesh_faces(item->mesh, error)) return false;
    item->faces = is_split ? &skin->faces : &item->mesh->faces;
    if (item->pose.features & LMB_GL_MATRIX_BONES) items->matrix_sections += item->faces->run_count;
    if (item->pose.features & LMB_GL_RIGID_BONES) items->rigid_sections += item->faces->run_count;
    if (item->pose.features & LMB_GL_DUAL_BONES) items->dual_quaternion_sections += item->faces->run_count;
    return true;
}

/* Droplets are always solid. */
static void set_droplets(lmb_gl_item *item, const lmb_vertices *part) {
    item->features = LMB_GL_DROPLETS | (part->material->unlit ? LMB_GL_UNLIT : 0);
    item->as_edges = false;
    item->alpha_mode = LMB_ALPHA_OPAQUE;
    item->droplets = (lmb_gl_droplets){part->droplets,      part->droplet_colors,  part->droplet_count,
                                       part->droplet_blend, item->block.to_studio, lmb_gl_xyz(item->block.pivot)};
}

static bool add_item(lmb_gl_items *items, const lmb_vertices *part, bool shows_back, const lmb_gl_studio *studio,
                     lmb_error *error) {
    if (!part->visible || (!lmb_vertices_face_count(part) && !part->droplet_count)) return true;
    lmb_gl_item *item = &items->list[items->count];
    GLenum mode = part->remeshed ? GL_TRIANGLES : lmb_gl_mode_of(part->mesh);
    bool as_edges = part->material->wireframe && mode == GL_TRIANGLES;
    /* A soft body may fold over and show a side that its author never expected to be seen. */
    *item = (lmb_gl_item){.features = features_of(part, as_edges ? GL_LINES : mode),
                          .as_edges = as_edges,
                          .alpha_mode = part->material->alpha_mode,
                          .two_sided = part->material->double_sided || shows_back,
                          .mirrored = part->mirrored,
                          .is_collider = part->material == &items->solids.material,
                          .order = items->count};
    items->count++;
    lmb_gl_studio_place(studio, &part->transform, lmb_bounds_center(part->bounds), &item->block);
    lmb_vec3 middle = lmb_mat4_point(&item->block.to_studio, lmb_v3(0, 0, 0));
    item->distance = lmb_max(lmb_v3_length(lmb_v3_sub(middle, lmb_gl_xyz(studio->frame.eye))), 0);
    if (part->droplet_count)
        set_droplets(item, part);
    else if (!set_vertices(items, item, part, error) || !set_faces(items, item, part, error))
        return false;
    return set_material(items, item, part->material, error);
}

/* A skinned node goes where its joints go, and the first says roughly where that is. */
static bool set_node_skin(lmb_gl_items *items, const lmb_graph *graph, lmb_vertices *part, lmb_error *error) {
    part->joint_count = has_array(part->mesh, LMB_BONE_WEIGHTS) ? lmb_node_skin(graph, part->node).joint_count : 0;
    if (!part->joint_count) return true;
    lmb_mat4 *joints = lmb_gl_scratch_reserve(&items->joints, items->context, part->joint_count, sizeof *joints, error);
    if (!joints) return false;
    lmb_node_joint_matrices(graph, part->node, joints);
    part->joints = joints;
    part->transform = lmb_mat4_identity();
    part->bounds = lmb_bounds_transform(part->bounds, joints);
    return true;
}

static bool add_node(lmb_gl_items *items, const lmb_graph *graph, lmb_node_id node, const lmb_gl_studio *studio,
                     lmb_error *error) {
    const lmb_mesh *mesh = lmb_node_mesh(graph, node);
    lmb_vertices part = {.mesh = mesh,
                         .material = lmb_node_material(graph, node),
                         .node = node,
                         .count = lmb_mesh_vertex_count(mesh),
                         .transform = lmb_node_world(graph, node),
                         .bounds = lmb_mesh_bounds(mesh),
                         .visible = lmb_node_is_visible(graph, node)};
    part.weights = lmb_node_weights(graph, node, &part.weight_count);
    part.mirrored = lmb_mat4_mirrors(&part.transform);
    return set_node_skin(items, graph, &part, error) && add_item(items, &part, false, studio, error);
}

/* Ties keep the model's order, which is how authors stack decals and layers of hair. Solid items keep it always, so
 * that faces in one plane do not swap from frame to frame. */
static int compare_items(const void *first, const void *second) {
    const lmb_gl_item *a = first, *b = second;
    bool a_blends = a->alpha_mode == LMB_ALPHA_BLEND, b_blends = b->alpha_mode == LMB_ALPHA_BLEND;
    if (a_blends != b_blends) return a_blends ? 1 : -1;
    if (a_blends && a->distance != b->distance) return a->distance < b->distance ? 1 : -1;
    return (a->order > b->order) - (a->order < b->order);
}

static bool next_actor(const lmb_stage *stage, lmb_actor_id *id) {
    *id = lmb_stage_next_actor(stage, *id);
    return id->generation != 0;
}

/* The mesh nodes that belong to no actor. */
static bool next_node(const lmb_stage *stage, lmb_node_id *id) {
    const lmb_graph *graph = lmb_stage_graph(stage);
    while ((*id = lmb_node_walk(graph, (lmb_node_id){0}, *id)).generation)
        if (lmb_node_mesh(graph, *id) && !lmb_stage_actor_of(stage, *id).generation) return true;
    return false;
}

/* A vertex has room for a position, a normal, and a tangent or a colour. With both it counts twice. */
static size_t streamed_vertices(const lmb_vertices *part) {
    size_t rooms = part->colors && part->tangents ? 2 : 1;
    return part->offloaded || deformed_array(part, LMB_POSITION) ? rooms * part->count : 0;
}

static void begin(lmb_gl_items *items, const lmb_stage *stage, size_t deformed_vertices) {
    glBindBuffer(GL_ARRAY_BUFFER, items->stream);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(deformed_vertices * (2 * sizeof(lmb_vec3) + sizeof(lmb_vec4))), NULL,
                 GL_STREAM_DRAW);
    items->stage = stage;
    items->count = items->streamed = 0;
    items->meshes.stores.drawing = true;
    lmb_gl_poses_begin(&items->poses, lmb_stage_graph(stage));
}

static bool make_room(lmb_gl_items *items, const lmb_stage *stage, lmb_error *error) {
    size_t count = 0, deformed_vertices = 0, loose_corners = 0;
    for (lmb_actor_id actor = {0}; next_actor(stage, &actor);) {
        for (int index = 0; index < lmb_actor_part_count(stage, actor); index++, count++) {
            const lmb_vertices *part = lmb_actor_vertices(stage, actor, index);
            if (part->visible) deformed_vertices += streamed_vertices(part);
            if (part->visible && part->remeshed) loose_corners += part->index_count;
        }
    }
    for (lmb_collider_id id = {0}; (id = lmb_world_next_collider(lmb_stage_world(stage), id)).generation; count++)
        deformed_vertices += LMB_GL_SOLID_VERTICES;
    for (lmb_node_id node = {0}; next_node(stage, &node);) count++;
    begin(items, stage, deformed_vertices);
    lmb_gl_face_stream_begin(&items->face_stream, loose_corners);
    items->meshes.stores.streamed_bytes = 0;
    items->matrix_sections = items->rigid_sections = items->dual_quaternion_sections = 0;
    items->list = lmb_gl_scratch_reserve(&items->storage, items->context, count, sizeof *items->list, error);
    return items->list != NULL;
}

bool lmb_gl_items_collect(lmb_gl_items *items, const lmb_stage *stage, const lmb_gl_studio *studio, lmb_error *error) {
    if (!make_room(items, stage, error)) return false;
    for (lmb_actor_id actor = {0}; next_actor(stage, &actor);) {
        for (int index = 0; index < lmb_actor_part_count(stage, actor); index++) {
            items->body = lmb_actor_body(stage, actor, index);
            bool is_soft = items->body.generation != 0;
            if (!add_item(items, lmb_actor_vertices(stage, actor, index), is_soft, studio, error)) return false;
        }
    }
    for (lmb_node_id node = {0}; next_node(stage, &node);)
        if (!add_node(items, lmb_stage_graph(stage), node, studio, error)) return false;
    lmb_collider_desc collider;
    for (lmb_collider_id id = {0}; lmb_gl_next_collider(lmb_stage_world(stage), studio->blend, &id, &collider);) {
        if (collider.shape == LMB_COLLIDER_PLANE) continue;
        lmb_vertices solid = lmb_gl_solid_vertices(&items->solids, &collider, (float)(SOLID_INSET / studio->scale));
        if (!add_item(items, &solid, collider.shape == LMB_COLLIDER_MESH, studio, error)) return false;
    }
    qsort(items->list, items->count, sizeof *items->list, compare_items);
    lmb_gl_cache_sweep(&items->meshes.copies);
    lmb_gl_cache_sweep(&items->textures.images);
    return lmb_gl_poses_send(&items->poses, error);
}

bool lmb_gl_items_single(lmb_gl_items *items, const lmb_stage *stage, const lmb_vertices *part, uint32_t features,
                         lmb_gl_item *item, lmb_error *error) {
    uint64_t last_frames = items->meshes.stores.streamed_bytes;
    begin(items, stage, streamed_vertices(part));
    *item = (lmb_gl_item){.features = features};
    bool ready = set_vertices(items, item, part, error) && lmb_gl_poses_send(&items->poses, error);
    items->meshes.stores.streamed_bytes = last_frames;
    return ready;
}
