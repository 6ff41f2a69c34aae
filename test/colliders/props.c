#include "colliders/props.h"

rig prop_start(prop kind, lmb_world_desc world, lmb_body_desc body) {
    static const lmb_soft_kind KINDS[] = {LMB_SOFT_JELLY, LMB_SOFT_CLOTH, LMB_SOFT_BALLOON,
                                          LMB_SOFT_JELLY, LMB_SOFT_FLUID, LMB_SOFT_RIG};
    soup surface = kind == PROP_CLOTH                           ? sheet_soup(0.5f, 6)
                   : kind == PROP_BALLOON || kind == PROP_FLUID ? sphere_soup(0.25f, 8)
                                                                : box_soup(lmb_v3(0.5f, 0.5f, 0.5f), 2);
    rig r = rig_start(&(rig_desc){.world = world,
                                  .surface = &surface,
                                  .kind = KINDS[kind],
                                  .cell_size = 0.125f,
                                  .structure = kind == PROP_SPRINGS ? LMB_JELLY_PAIRS : LMB_JELLY_CAGE,
                                  .droplet_count = 40,
                                  .body = body});
    soup_free(&surface);
    return r;
}

float prop_depth(prop kind) { return kind == PROP_CLOTH ? 0.002f : 0.25f; }

lmb_body_id add_twin(const rig *r, lmb_body_desc body) {
    lmb_error error;
    lmb_body_id id;
    body.shape = lmb_body_data(r->world, r->body).shape;
    expect_ok(lmb_world_add_body(r->world, &body, &id, &error), &error);
    return id;
}

lmb_collider_id add_collider(const rig *r, lmb_collider_desc desc) {
    lmb_error error;
    lmb_collider_id id;
    expect_ok(lmb_world_add_collider(r->world, &desc, &id, &error), &error);
    return id;
}

lmb_collider_desc mesh_collider(const soup *triangles) {
    return (lmb_collider_desc){.shape = LMB_COLLIDER_MESH,
                               .vertices = triangles->positions,
                               .vertex_count = triangles->vertex_count,
                               .triangles = triangles->triangles,
                               .triangle_count = triangles->triangle_count};
}

lmb_collider_desc box_collider(lmb_vec3 position, lmb_vec3 half_extents) {
    return (lmb_collider_desc){.shape = LMB_COLLIDER_BOX, .position = position, .half_extents = half_extents};
}

lmb_impulse body_momentum(const lmb_world *world, lmb_body_id id) {
    lmb_body_view body = lmb_body_data(world, id);
    lmb_impulse sum = {{0, 0, 0}, {0, 0, 0}};
    for (uint32_t i = 0; i < body.particle_count; i++) {
        lmb_vec4 p = body.positions[i], v = body.velocities[i];
        if (p.w == 0) continue;
        lmb_vec3 momentum = lmb_v3_scale(lmb_v3(v.x, v.y, v.z), 1 / p.w);
        sum.linear = lmb_v3_add(sum.linear, momentum);
        sum.angular = lmb_v3_add(sum.angular, lmb_v3_cross(lmb_v3_add(body.origin, lmb_v3(p.x, p.y, p.z)), momentum));
    }
    return sum;
}

void pull_down(lmb_world *world, lmb_collider_id id) {
    lmb_error error;
    lmb_collider_desc desc = *lmb_collider_data(world, id);
    desc.velocity.y -= (float)GRAVITY * STEP;
    expect_ok(lmb_collider_set_settings(world, id, &desc, &error), &error);
}
