#include "soft/plastic/dents.h"

static const lmb_colors *colors_of(const lmb_rest_shape *shape) {
    return shape->block_colors.count ? &shape->block_colors : &shape->cell_colors;
}

static uint32_t cell_count(const lmb_rest_shape *shape) {
    if (shape->view.kind != LMB_SOFT_NONE && shape->view.kind != LMB_SOFT_JELLY) return 0;
    return shape->view.particles.tetrahedron_count / (shape->block_colors.count ? LMB_TETRAHEDRA_PER_BLOCK : 1);
}

static void clear_cell(const lmb_rest_shape *shape, lmb_dents *dents, size_t slot) {
    size_t g = slot / LMB_GROUP, lane = slot % LMB_GROUP;
    double m[3][3], cofactors[3][3], determinant = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            m[i][j] = !shape->block_colors.count ? shape->cells[g].metric[lmb_metric_row(i, j)][lane]
                      : i == j                   ? shape->block_scales.of_mode[1 << i]
                                                 : 0;
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++)
            cofactors[i][j] = m[(i + 1) % 3][(j + 1) % 3] * m[(i + 2) % 3][(j + 2) % 3] -
                              m[(i + 1) % 3][(j + 2) % 3] * m[(i + 2) % 3][(j + 1) % 3];
        determinant += m[i][0] * cofactors[i][0];
    }
    for (int i = 0; i < 3; i++) {
        for (int j = i; j < 3; j++) {
            dents[g].metric[lmb_metric_row(i, j)][lane] = (float)m[i][j];
            dents[g].undented[lmb_metric_row(i, j)][lane] =
                determinant > 0 ? (float)(cofactors[i][j] / determinant) : 0;
        }
        for (int mode = 0; mode < LMB_BENDING_MODES; mode++) dents[g].bends[mode][i][lane] = 0;
    }
}

void lmb_dents_clear(lmb_body *body) {
    for (uint32_t cell = 0; body->dents && cell < cell_count(body->shape); cell++)
        clear_cell(body->shape, body->dents, body->shape->cell_slots[cell]);
}

bool lmb_dents_prepare(lmb_body *body, const lmb_soft_material *material, lmb_error *error) {
    if (body->dents || !(material->yield_strain > 0) || !cell_count(body->shape)) return true;
    body->dents = lmb_allocate(body->arena.context, colors_of(body->shape)->group_count, sizeof *body->dents, error);
    lmb_dents_clear(body);
    return body->dents != NULL;
}

float lmb_dented_stretch(const lmb_dents *dents, size_t lane, const lmb_vec3 axes[3]) {
    float stretch = 0;
    for (int i = 0; i < 9; i++)
        stretch += dents->metric[lmb_metric_row(i / 3, i % 3)][lane] * lmb_v3_dot(axes[i / 3], axes[i % 3]);
    return stretch;
}

void lmb_dents_archive(lmb_body *body, lmb_archive *archive) {
    const lmb_rest_shape *shape = body->shape;
    bool dented = lmb_archive_value(archive, body->dents != NULL, cell_count(shape) != 0);
    if (dented != (body->dents != NULL)) {
        lmb_dents *made = dented ? lmb_archive_allocate(archive, colors_of(shape)->group_count, sizeof *made) : NULL;
        if (lmb_archive_loads(archive)) {
            lmb_free(body->arena.context, body->dents);
            body->dents = made;
            lmb_dents_clear(body);
        }
    }
    lmb_dents unused = {0};
    for (uint32_t cell = 0; dented && cell < cell_count(shape); cell++) {
        size_t lane = shape->cell_slots[cell] % LMB_GROUP;
        lmb_dents *own = body->dents ? &body->dents[shape->cell_slots[cell] / LMB_GROUP] : &unused;
        for (int row = 0; row < 6; row++) lmb_archive_floats(archive, &own->metric[row][lane], 1);
        for (int row = 0; row < 3 * LMB_BENDING_MODES && shape->block_colors.count; row++)
            lmb_archive_float(archive, &own->bends[row / 3][row % 3][lane], -1, 1);
    }
}
