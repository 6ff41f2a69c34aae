#include "gl/items.h"

void lmb_gl_item_bind(const lmb_gl_item *item) {
    for (GLuint slot = 0; slot < LMB_GL_SLOT_COUNT; slot++) {
        lmb_gl_source source = item->sources[slot];
        if (!source.buffer) {
            glDisableVertexAttribArray(slot);
            continue;
        }
        glBindBuffer(GL_ARRAY_BUFFER, source.buffer);
        glVertexAttribPointer(slot, source.components, GL_FLOAT, GL_FALSE, 0, lmb_gl_as_pointer(source.offset));
        glEnableVertexAttribArray(slot);
    }
}

static bool draw_sections(const lmb_gl_item *item, lmb_error *error) {
    lmb_gl_faces *faces = item->faces;
    GLenum mode = lmb_gl_mode_of(item->mesh->entry.asset);
    bool edges = item->as_edges && mode == GL_TRIANGLES;
    if (edges && !lmb_gl_faces_send_edges(&item->mesh->owner->stores, faces, error)) return false;
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, edges ? faces->edges.name : faces->corners.name);
    for (uint32_t section = 0; section < faces->run_count; section++) {
        lmb_gl_span span = edges ? faces->runs[section].edges : faces->runs[section].corners;
        lmb_gl_pose_bind(&item->pose, section);
        glDrawElements(edges ? GL_LINES : mode, (GLsizei)span.count, GL_UNSIGNED_INT,
                       lmb_gl_as_pointer(span.first * sizeof(uint32_t)));
    }
    return true;
}

bool lmb_gl_item_use(const lmb_gl_item *item, lmb_gl_programs *programs, lmb_gl_shader shader, uint32_t features,
                     lmb_error *error) {
    if (item->waves) lmb_gl_block_set(programs, LMB_GL_WATER, item->waves, sizeof *item->waves);
    return lmb_gl_program_use(programs, shader, features | item->pose.features | (item->waves ? LMB_GL_WAVES : 0),
                              error);
}

bool lmb_gl_item_draw(const lmb_gl_item *item, lmb_gl_programs *programs, lmb_gl_shader shader, uint32_t features,
                      float alpha_cutoff, lmb_error *error) {
    if (!lmb_gl_item_use(item, programs, shader, features, error)) return false;
    lmb_gl_item_block block = item->block;
    block.alpha_cutoff = alpha_cutoff;
    lmb_gl_block_set(programs, LMB_GL_ITEM, &block, sizeof block);
    for (int role = 0; role < LMB_TEXTURE_ROLE_COUNT; role++)
        if (features & 1u << role) lmb_gl_texture_bind(role, item->textures[role]);
    lmb_gl_item_bind(item);
    glFrontFace(item->mirrored ? GL_CW : GL_CCW);
    return item->faces ? draw_sections(item, error)
                       : lmb_gl_loose_faces_draw(&item->loose_faces, item->as_edges, error);
}

/* Only lights look along parallel rays. */
bool lmb_gl_item_march(const lmb_gl_item *item, lmb_gl_programs *programs, lmb_gl_bins *bins, const lmb_mat4 *to_clip,
                       lmb_gl_target target, uint32_t features, lmb_error *error) {
    if (!lmb_gl_bins_fill(bins, &item->droplets, to_clip, target, error)) return false;
    if (!bins->tile_count) return true;
    if (!lmb_gl_program_use(programs, bins->parallel ? LMB_GL_MARCH_CASTER_SHADER : LMB_GL_MARCH_SHADER,
                            features | LMB_GL_DROPLETS | (bins->parallel ? LMB_GL_PARALLEL : 0), error))
        return false;
    lmb_gl_block_set(programs, LMB_GL_ITEM, &item->block, sizeof item->block);
    lmb_gl_block_set(programs, LMB_GL_FLUID, &bins->block, sizeof bins->block);
    lmb_gl_texture_bind(LMB_GL_BIN_UNIT, (lmb_gl_texture){bins->table, 0});
    lmb_gl_draw_without_arrays(GL_TRIANGLES, (GLsizei)(6 * bins->tile_count));
    return true;
}

void lmb_gl_draw_without_arrays(GLenum mode, GLsizei count) {
    for (GLuint slot = 0; slot < LMB_GL_SLOT_COUNT; slot++) glDisableVertexAttribArray(slot);
    glDrawArrays(mode, 0, count);
}
