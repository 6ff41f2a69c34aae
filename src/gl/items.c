#include "gl/items.h"

#include <stdlib.h>

/* Solids are drawn this far inside their surface, in studio space, so that draped cloth covers them between its
 * vertices. */
#define SOLID_INSET 0.004

static uint32_t components_of(int slot) { return slot >= LMB_GL_UV ? 2 : slot >= LMB_GL_TANGENT ? 4 : 3; }

bool lmb_gl_items_init(lmb_gl_items *items, const lmb_context *context, lmb_error *error) {
    items->context = context;
    items->meshes = lmb_gl_mesh_cache(context);
    items->textures = lmb_gl_textures_empty(context);
    glGenBuffers(1, &items->stream);
    return lmb_gl_solids_init(&items->solids, context, error);
}

void lmb_gl_items_clear(lmb_gl_items *items) {
    lmb_gl_cache_clear(&items->meshes);
    lmb_gl_textures_clear(&items->textures);
    lmb_mesh_unref(items->solids.mesh);
    lmb_free(items->context, items->storage.items);
    glDeleteBuffers(1, &items->stream);
}

static bool has_array(const lmb_mesh *mesh, lmb_attribute attribute) { return lmb_mesh_array(mesh, attribute).data; }

static bool can_read(const lmb_mesh *mesh, const lmb_texture *texture) {
    return texture->image && lmb_image_data(texture->image)->pixels && texture->uv_set < LMB_UV_SETS &&
           has_array(mesh, LMB_UV0 + texture->uv_set);
}

static uint32_t features_of(const lmb_vertices *part, GLenum mode) {
    uint32_t features = mode == GL_TRIANGLES ? LMB_GL_TRIANGLES : mode == GL_POINTS ? LMB_GL_POINTS : 0;
    if (has_array(part->mesh, LMB_COLOR)) features |= LMB_GL_COLORS;
    /* As glTF recommends, lines and points are lit only if they have normals. */
    bool lit = !part->material->unlit && (part->normals || mode == GL_TRIANGLES);
    for (int role = 0; role < LMB_TEXTURE_ROLE_COUNT; role++) {
        bool matters = role == LMB_TEXTURE_COLOR || (lit && (role != LMB_TEXTURE_NORMAL || mode == GL_TRIANGLES));
        if (matters && can_read(part->mesh, &part->material->textures[role])) features |= 1u << role;
    }
    if (!lit) return features | LMB_GL_UNLIT;
    if (part->normals) features |= LMB_GL_NORMALS;
    if (part->normals && part->tangents && features & 1u << LMB_TEXTURE_NORMAL) features |= LMB_GL_TANGENTS;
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

/* `deformed` is what to stream in place of the mesh's own array, or NULL. */
static lmb_gl_source source_of(lmb_gl_items *items, lmb_gl_mesh *copy, int slot, lmb_attribute attribute,
                               const void *deformed) {
    if (!deformed) return (lmb_gl_source){lmb_gl_mesh_array(copy, attribute, components_of(slot)), 0};
    lmb_gl_source source = {items->stream, items->streamed};
    size_t size = sizeof(float) * components_of(slot) * lmb_mesh_vertex_count(copy->entry.asset);
    glBindBuffer(GL_ARRAY_BUFFER, items->stream);
    glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)source.offset, (GLsizeiptr)size, deformed);
    items->streamed += size;
    return source;
}

static void set_sources(lmb_gl_items *items, lmb_gl_item *item, lmb_gl_mesh *copy, const lmb_vertices *part) {
    const struct {
        bool wanted;
        lmb_attribute attribute;
        const void *deformed;
    } slots[LMB_GL_UV] = {{true, LMB_POSITION, part->positions},
                          {item->features & LMB_GL_NORMALS, LMB_NORMAL, part->normals},
                          {item->features & LMB_GL_TANGENTS, LMB_TANGENT, part->tangents},
                          {item->features & LMB_GL_COLORS, LMB_COLOR, NULL}};
    for (int slot = 0; slot < LMB_GL_UV; slot++)
        if (slots[slot].wanted)
            item->sources[slot] =
                source_of(items, copy, slot, slots[slot].attribute, part->deformed ? slots[slot].deformed : NULL);
    for (int role = 0; role < LMB_TEXTURE_ROLE_COUNT; role++)
        if (item->features & 1u << role)
            item->sources[LMB_GL_UV + role] =
                source_of(items, copy, LMB_GL_UV, LMB_UV0 + part->material->textures[role].uv_set, NULL);
}

static bool add_item(lmb_gl_items *items, const lmb_vertices *part, bool is_soft, const lmb_gl_studio *studio,
                     lmb_error *error) {
    if (!part->visible || lmb_mesh_face_count(part->mesh) == 0) return true;
    lmb_gl_mesh *copy = lmb_gl_mesh_get(&items->meshes, part->mesh, error);
    if (!copy) return false;
    lmb_gl_item *item = &items->list[items->count];
    /* A soft body may fold over and show a side that its author never expected to be seen. */
    *item = (lmb_gl_item){.mesh = copy,
                          .features = features_of(part, copy->mode),
                          .alpha_mode = part->material->alpha_mode,
                          .two_sided = part->material->double_sided || is_soft,
                          .mirrored = part->mirrored,
                          .order = items->count};
    items->count++;
    lmb_gl_studio_place(studio, &part->transform, lmb_bounds_center(part->bounds), &item->block);
    lmb_vec3 middle = lmb_mat4_point(&item->block.to_studio, lmb_v3(0, 0, 0));
    item->distance = lmb_max(lmb_v3_length(lmb_v3_sub(middle, lmb_gl_xyz(studio->frame.eye))), 0);
    set_sources(items, item, copy, part);
    return set_material(items, item, part->material, error);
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

static bool make_room(lmb_gl_items *items, const lmb_stage *stage, lmb_error *error) {
    size_t count = 0, deformed_vertices = 0;
    for (lmb_actor_id actor = {0}; next_actor(stage, &actor);) {
        for (int index = 0; index < lmb_actor_part_count(stage, actor); index++, count++) {
            const lmb_vertices *part = lmb_actor_vertices(stage, actor, index);
            if (part->visible && part->deformed) deformed_vertices += part->count;
        }
    }
    for (lmb_collider_id id = {0}; lmb_gl_next_collider(lmb_stage_world(stage), &id); count++)
        deformed_vertices += LMB_GL_SOLID_VERTICES;
    glBindBuffer(GL_ARRAY_BUFFER, items->stream);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(deformed_vertices * (2 * sizeof(lmb_vec3) + sizeof(lmb_vec4))), NULL,
                 GL_STREAM_DRAW);
    items->count = items->streamed = 0;
    items->list = lmb_gl_scratch_reserve(&items->storage, items->context, count, sizeof *items->list, error);
    return items->list != NULL;
}

bool lmb_gl_items_collect(lmb_gl_items *items, const lmb_stage *stage, const lmb_gl_studio *studio, lmb_error *error) {
    if (!make_room(items, stage, error)) return false;
    for (lmb_actor_id actor = {0}; next_actor(stage, &actor);) {
        for (int index = 0; index < lmb_actor_part_count(stage, actor); index++) {
            bool is_soft = lmb_actor_body(stage, actor, index).generation != 0;
            if (!add_item(items, lmb_actor_vertices(stage, actor, index), is_soft, studio, error)) return false;
        }
    }
    const lmb_collider_desc *collider;
    for (lmb_collider_id id = {0}; (collider = lmb_gl_next_collider(lmb_stage_world(stage), &id));) {
        if (collider->shape == LMB_COLLIDER_PLANE) continue;
        lmb_vertices solid = lmb_gl_solid_vertices(&items->solids, collider, (float)(SOLID_INSET / studio->scale));
        if (!add_item(items, &solid, false, studio, error)) return false;
    }
    qsort(items->list, items->count, sizeof *items->list, compare_items);
    lmb_gl_cache_sweep(&items->meshes);
    lmb_gl_cache_sweep(&items->textures.images);
    return true;
}

bool lmb_gl_item_draw(const lmb_gl_item *item, lmb_gl_programs *programs, lmb_gl_shader shader, uint32_t features,
                      float alpha_cutoff, lmb_error *error) {
    if (!lmb_gl_program_use(programs, shader, features, error)) return false;
    lmb_gl_item_block block = item->block;
    block.alpha_cutoff = alpha_cutoff;
    lmb_gl_block_set(programs, LMB_GL_ITEM, &block, sizeof block);
    for (int role = 0; role < LMB_TEXTURE_ROLE_COUNT; role++)
        if (features & 1u << role) lmb_gl_texture_bind(role, item->textures[role]);
    for (int slot = 0; slot < LMB_GL_SLOT_COUNT; slot++) {
        lmb_gl_source source = item->sources[slot];
        if (!source.buffer) {
            glDisableVertexAttribArray((GLuint)slot);
            continue;
        }
        const void *offset = (const void *)source.offset; /* NOLINT(performance-no-int-to-ptr): as OpenGL takes it. */
        glBindBuffer(GL_ARRAY_BUFFER, source.buffer);
        glVertexAttribPointer((GLuint)slot, (GLint)components_of(slot), GL_FLOAT, GL_FALSE, 0, offset);
        glEnableVertexAttribArray((GLuint)slot);
    }
    glFrontFace(item->mirrored ? GL_CW : GL_CCW);
    lmb_gl_faces *faces = &item->mesh->faces;
    bool edges = item->as_edges && item->mesh->mode == GL_TRIANGLES;
    if (edges && !lmb_gl_faces_send_edges(&item->mesh->stores, faces, error)) return false;
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, edges ? faces->edges.name : faces->corners.name);
    glDrawElements(edges ? GL_LINES : item->mesh->mode,
                   (GLsizei)(edges ? faces->runs->edges : faces->runs->corners).count, GL_UNSIGNED_INT, NULL);
    return true;
}

void lmb_gl_draw_without_arrays(GLenum mode, GLsizei count) {
    for (GLuint slot = 0; slot < LMB_GL_SLOT_COUNT; slot++) glDisableVertexAttribArray(slot);
    glDrawArrays(mode, 0, count);
}
