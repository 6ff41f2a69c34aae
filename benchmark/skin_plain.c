#include "skin.h"

static float dot(const float row[4], lmb_vec3 v) { return row[0] * v.x + row[1] * v.y + row[2] * v.z; }

void skin_plainly(const skin_vertex *rest, const skin_binding *bindings, const skin_matrix *joints, uint32_t count,
                  skin_vertex *out) {
    for (uint32_t v = 0; v < count; v++) {
        const uint16_t *j = bindings[v].joints;
        const float *w = bindings[v].weights;
        float m[3][4];
        for (int r = 0; r < 3; r++)
            for (int c = 0; c < 4; c++)
                m[r][c] = w[0] * joints[j[0]].rows[r][c] + w[1] * joints[j[1]].rows[r][c] +
                          w[2] * joints[j[2]].rows[r][c] + w[3] * joints[j[3]].rows[r][c];
        lmb_vec3 p = rest[v].position, n = rest[v].normal;
        out[v].position = lmb_v3(dot(m[0], p) + m[0][3], dot(m[1], p) + m[1][3], dot(m[2], p) + m[2][3]);
        out[v].normal = lmb_v3(dot(m[0], n), dot(m[1], n), dot(m[2], n));
    }
}
