#include "booth.h"

#include "support/random.h"

lmb_error error;

static lmb_mesh *new_grid(uint32_t cells) {
    lmb_mesh *mesh = lmb_mesh_create_shape(&(lmb_shape_desc){.columns = cells, .rows = cells}, &error);
    expect_ok(mesh, &error);
    return mesh;
}

static lmb_model *model_round(lmb_mesh *mesh, lmb_model_desc desc) {
    desc.meshes = &(lmb_model_mesh){"sheet", &(lmb_model_primitive){mesh, LMB_NONE}, 1};
    desc.mesh_count = 1;
    lmb_model *model = lmb_model_create(&desc, &error);
    expect_ok(model, &error);
    lmb_mesh_unref(mesh);
    return model;
}

lmb_model *model_of(lmb_mesh *mesh) {
    lmb_model_node node = lmb_model_node_default();
    node.mesh = 0;
    return model_round(mesh, (lmb_model_desc){.nodes = &node, .node_count = 1});
}

lmb_model *new_sheet(uint32_t cells) { return model_of(new_grid(cells)); }

static lmb_mesh *new_ribbon_mesh(void) {
    enum { CELLS = 12, SIDE = CELLS + 1, COUNT = SIDE * SIDE };
    float weights[COUNT][2], joints[COUNT][2];
    uint32_t columns[COUNT];
    lmb_vec3 arch[SIDE], tilt[SIDE];
    for (uint32_t v = 0; v < COUNT; v++) {
        float along = (float)(v % SIDE) / CELLS;
        columns[v] = v % SIDE;
        weights[v][0] = 1 - along;
        weights[v][1] = along;
        joints[v][0] = 0;
        joints[v][1] = 1;
        arch[v % SIDE] = lmb_v3(0, 0.4f * along * (1 - along), 0);
        tilt[v % SIDE] = lmb_v3(0.8f * along - 0.4f, 0, 0);
    }
    lmb_morph_target targets[] = {
        {"arch", .positions.data = arch, .normals.data = tilt},
        {"notch", .positions.data = arch + 5, .sparse_indices = (const uint32_t[]){2, 9}, .sparse_count = 2}};
    lmb_mesh *grid = new_grid(CELLS);
    lmb_mesh_desc desc = {.vertex_count = COUNT,
                          .attributes = {[LMB_POSITION] = lmb_mesh_array(grid, LMB_POSITION),
                                         [LMB_NORMAL] = lmb_mesh_array(grid, LMB_NORMAL),
                                         [LMB_BONE_WEIGHTS] = {weights, .components = 2},
                                         [LMB_BONE_INDICES] = {joints, .components = 2}},
                          .indices = lmb_mesh_indices(grid),
                          .index_count = lmb_mesh_index_count(grid),
                          .morphs = {targets, 2, columns, SIDE}};
    lmb_mesh *mesh = lmb_mesh_create(&desc, &error);
    expect_ok(mesh, &error);
    lmb_mesh_unref(grid);
    return mesh;
}

lmb_model *new_ribbon(float angle) {
    lmb_model_node nodes[3] = {lmb_model_node_default(), lmb_model_node_default(), lmb_model_node_default()};
    nodes[0].mesh = nodes[0].skin = 0;
    nodes[1].transform.scale = lmb_v3(2, 2, 2);
    nodes[2].parent = 1;
    const float times[] = {0, 0.25f, 0.5f, 0.75f, 1}, blends[] = {0, 0, 1, 0, 0.5f, 1, 0, 0.5f, 0, 0};
    lmb_quat turns[5];
    for (int k = 0; k < 5; k++)
        turns[k] = lmb_quat_from_axis_angle(lmb_v3(1, 0, 0), angle * (1 - fabsf(2 * times[k] - 1)));
    lmb_track tracks[] = {{0, LMB_CHANNEL_WEIGHTS, LMB_LINEAR, 5, times, blends, 0, 2},
                          {2, LMB_CHANNEL_ROTATION, LMB_LINEAR, 5, times, (const float *)turns, 0, 0}};
    const lmb_clip *clips[] = {
        lmb_clip_create(&(lmb_clip_desc){.name = "twist", .tracks = tracks, .track_count = 2}, &error),
        lmb_clip_create(&(lmb_clip_desc){.name = "nod", .tracks = tracks, .track_count = 1}, &error)};
    expect_ok(clips[0] && clips[1], &error);
    lmb_model_skin skin = {.joints = (const uint32_t[]){1, 2}, .joint_count = 2};
    lmb_model *model = model_round(
        new_ribbon_mesh(),
        (lmb_model_desc){
            .nodes = nodes, .node_count = 3, .skins = &skin, .skin_count = 1, .clips = clips, .clip_count = 2});
    lmb_clip_unref(clips[0]);
    lmb_clip_unref(clips[1]);
    return model;
}

lmb_waves random_waves(uint64_t *seed, uint32_t count) {
    lmb_waves waves = {.wave_count = count};
    for (uint32_t i = 0; i < count; i++) {
        lmb_wave *wave = &waves.waves[i];
        wave->amplitude = random_between(seed, 0.01f, 0.02f);
        wave->wavelength = random_between(seed, 0.5f, 0.7f);
        wave->heading = (float)i + random_between(seed, 0, 0.3f);
        wave->speed = wave->wavelength * ((float)i + random_between(seed, 1.2f, 1.4f));
        wave->phase = random_between(seed, 0, 6);
    }
    return waves;
}

lmb_bake_result *bake_actor(const lmb_actor_desc *actor, lmb_bake_desc desc) {
    desc.actors = actor;
    desc.actor_count = 1;
    desc.form = LMB_BAKE_MORPHS;
    lmb_bake_result *baked = lmb_bake(&desc, &error);
    expect_ok(baked, &error);
    return baked;
}

const lmb_track *find_track(const lmb_bake_result *baked, uint32_t clip, lmb_channel channel) {
    const lmb_clip_desc *data = lmb_clip_data(lmb_model_data(baked->model)->clips[clip]);
    for (uint32_t t = data->track_count; t--;)
        if (data->tracks[t].channel == channel) return &data->tracks[t];
    fail_at(__FILE__, __LINE__, "no track on channel %d", channel);
}

booth open_booth(const lmb_stage_desc *desc, const lmb_actor_desc *live, const lmb_model *baked) {
    booth b = {.stage = lmb_stage_create(desc, &error)};
    expect_ok(b.stage, &error);
    expect_ok(lmb_stage_add(b.stage, live, &b.live, &error), &error);
    expect_ok(lmb_stage_add(b.stage, &(lmb_actor_desc){baked, .clip = live->clip}, &b.baked, &error), &error);
    return b;
}

void step_booth(const booth *b) { expect_ok(lmb_stage_update(b->stage, 1.0 / 60, &error), &error); }

lmb_vec3 world_position(const lmb_vertices *part, uint32_t vertex) {
    return lmb_mat4_point(&part->transform, part->positions[vertex]);
}

static void widen(float *gap, lmb_vec3 a, lmb_vec3 b) {
    float distance = lmb_v3_length(lmb_v3_sub(a, b));
    expect(isfinite(distance));
    *gap = lmb_max(*gap, distance);
}

gaps gaps_to(const booth *b, const lmb_vertices *part) {
    const lmb_vertices *live = lmb_actor_vertices(b->stage, b->live, 0);
    assert_int_equal(part->count, live->count);
    gaps worst = {0};
    for (uint32_t v = 0; v < live->count; v++) {
        widen(&worst.position, world_position(live, v), world_position(part, v));
        widen(&worst.normal, lmb_mat4_normal(&live->transform, live->normals[v]),
              lmb_mat4_normal(&part->transform, part->normals[v]));
    }
    return worst;
}

gaps play_both(const lmb_actor_desc *live, const lmb_model *baked, int steps) {
    booth b = open_booth(NULL, live, baked);
    gaps worst = {0};
    for (int step = 0; step < steps; step++) {
        gaps now = gaps_to(&b, lmb_actor_vertices(b.stage, b.baked, 0));
        worst = (gaps){lmb_max(worst.position, now.position), lmb_max(worst.normal, now.normal)};
        step_booth(&b);
    }
    lmb_stage_destroy(b.stage);
    return worst;
}
