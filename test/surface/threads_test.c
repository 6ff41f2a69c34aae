#include "meshed.h"
#include "support/expect.h"
#include "support/watch.h"

static uint64_t hash_surface(const lmb_context *context) {
    lmb_vec4 balls[64], colors[64];
    scatter_balls(5, 64, 0.1f, balls, colors);
    lmb_surface_buffers out = meshed(context, &(lmb_metaballs_desc){balls, colors, 64, .cell_size = 0.05f});
    expect(out.vertex_count > 5000);
    uint64_t hash = hash_bytes(0, out.positions, out.vertex_count * sizeof *out.positions);
    hash = hash_bytes(hash, out.normals, out.vertex_count * sizeof *out.normals);
    hash = hash_bytes(hash, out.colors, out.vertex_count * sizeof *out.colors);
    hash = hash_bytes(hash, out.triangles, out.triangle_count * sizeof(uint32_t[3]));
    free_meshed(&out);
    return hash;
}

TEST(metaballs_mesh_to_the_same_bits_everywhere) { expect_same_bits_everywhere(hash_surface); }

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(metaballs_mesh_to_the_same_bits_everywhere)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
