/* One scene that must give the same bits everywhere. It needs only the core and the C library.
 *
 *     same-bits            prints "<instruction set> <hash>" for each that this build and CPU have
 *     same-bits save       prints a snapshot from half way, in hexadecimal
 *     same-bits restore    reads one, plays the second half from it, and prints the same lines
 *
 * Every hash must be the one in hash.txt. A hash of a scene in which nothing moved would agree too, so a whole run
 * fails unless each feature had its effect. */
#include <limber/limber.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof *(array)))
/* Not the simulation's step, so that vertices are interpolated. */
#define FRAME_SECONDS 0.02

enum { FRAMES = 40, JOINTS = 4, MOST_VERTICES = 256, MOST_SNAPSHOT_BYTES = 1 << 20, JELLIES = 6 };

typedef struct scene {
    lmb_context *context;
    lmb_stage *stage;
    lmb_actor_id plain, sprung, fleshy, cloth, jellies[JELLIES];
    uint32_t tip, foot; /* Vertices of the worm that only skinning moves, and only morphing. */
    lmb_vec3 tip_at_rest, foot_at_rest;
} scene;

/* The most that each was seen to do, in metres or events. */
typedef struct effects {
    float skinning, morphing, springs, flesh, cloth_sag, jelly_squash;
    int collider_contacts, body_contacts;
} effects;

static lmb_error error;
static unsigned char snapshot[MOST_SNAPSHOT_BYTES];

static void require(bool ok, const char *what) {
    if (ok) return;
    fprintf(stderr, "same-bits: %s\n", what);
    exit(1);
}

static void must(bool ok) { require(ok, error.message); }

static lmb_mesh *make_shape(const scene *s, lmb_shape_desc desc) {
    desc.context = s->context;
    lmb_mesh *mesh = lmb_mesh_create_shape(&desc, &error);
    must(mesh != NULL);
    return mesh;
}

/* Gives the desc its one mesh, and drops the caller's reference to that. */
static lmb_model *make_model(const scene *s, lmb_model_desc desc, const lmb_mesh *mesh) {
    lmb_model_primitive primitive = {mesh, LMB_NONE};
    lmb_model_mesh drawn = {"mesh", &primitive, 1};
    desc.context = s->context;
    desc.meshes = &drawn;
    desc.mesh_count = 1;
    lmb_model *model = lmb_model_create(&desc, &error);
    must(model != NULL);
    lmb_mesh_unref(mesh);
    return model;
}

static lmb_model *make_prop(const scene *s, lmb_shape_desc shape) {
    lmb_model_node node = lmb_model_node_default();
    node.mesh = 0;
    return make_model(s, (lmb_model_desc){.nodes = &node, .node_count = 1}, make_shape(s, shape));
}

/* A capsule that stands 1 m tall, with a joint every quarter. Its morph target swells the lowest quarter. */
static lmb_mesh *make_worm_mesh(scene *s) {
    lmb_mesh *capsule = make_shape(
        s, (lmb_shape_desc){.kind = LMB_SHAPE_CAPSULE, .radius = 0.15f, .height = 0.7f, .columns = 9, .rows = 7});
    uint32_t count = lmb_mesh_vertex_count(capsule);
    require(count <= MOST_VERTICES, "the worm has too many vertices");
    lmb_vec3 positions[MOST_VERTICES], swelling[MOST_VERTICES];
    float weights[MOST_VERTICES][2];
    uint8_t joints[MOST_VERTICES][2];
    must(lmb_mesh_read(capsule, LMB_POSITION, 0, count, &positions[0].x, &error));
    s->tip_at_rest = s->foot_at_rest = lmb_v3(0, 0.5f, 0);
    for (uint32_t v = 0; v < count; v++) {
        positions[v].y += 0.5f;
        lmb_vec3 p = positions[v];
        float along = lmb_clamp(p.y * JOINTS - 0.5f, 0, JOINTS - 1);
        joints[v][0] = (uint8_t)lmb_min(along, JOINTS - 2);
        joints[v][1] = (uint8_t)(joints[v][0] + 1);
        weights[v][1] = along - (float)joints[v][0];
        weights[v][0] = 1 - weights[v][1];
        swelling[v] = p.y < 0.25f ? lmb_v3(p.x / 2, -0.1f, p.z / 2) : lmb_v3(0, 0, 0);
        if (p.y > s->tip_at_rest.y) s->tip = v, s->tip_at_rest = p;
        if (p.y < s->foot_at_rest.y) s->foot = v, s->foot_at_rest = p;
    }
    lmb_morph_target target = {.positions.data = swelling};
    lmb_mesh_desc desc = {.context = s->context,
                          .vertex_count = count,
                          .indices = lmb_mesh_indices(capsule),
                          .index_count = lmb_mesh_index_count(capsule),
                          .morphs = {.targets = &target, .target_count = 1}};
    desc.attributes[LMB_POSITION].data = positions;
    desc.attributes[LMB_NORMAL] = lmb_mesh_array(capsule, LMB_NORMAL);
    desc.attributes[LMB_TANGENT] = lmb_mesh_array(capsule, LMB_TANGENT);
    desc.attributes[LMB_BONE_WEIGHTS] = (lmb_array){.data = weights, .components = 2};
    desc.attributes[LMB_BONE_INDICES] = (lmb_array){.data = joints, .components = 2, .type = LMB_U8};
    lmb_mesh *mesh = lmb_mesh_create(&desc, &error);
    must(mesh != NULL);
    lmb_mesh_unref(capsule);
    return mesh;
}

/* The lowest joint stays still. */
static lmb_clip *make_sway(const scene *s) {
    static const float times[] = {0, 0.17f, 0.45f, 0.6f}, swell[] = {0, 1, 0.3f, 0};
    static const float ends[] = {0, 0.6f};
    static const float curve[] = {0, 0, 0, 0, 0.25f, 0, 0.4f, 0.1f, 0, 0, 0, 0.5f, 0, 0.25f, 0, 0, 0, 0};
    lmb_quat turns[] = {{0, 0, 0, 1},
                        lmb_quat_from_axis_angle(lmb_v3(0.2f, 0.1f, 1), 0.6f),
                        lmb_quat_from_axis_angle(lmb_v3(1, 0.5f, 0), -0.5f),
                        {0, 0, 0, 1}};
    lmb_track tracks[] = {
        {1, LMB_CHANNEL_ROTATION, LMB_LINEAR, COUNT(times), times, &turns[0].x, 0, 0},
        {2, LMB_CHANNEL_POSITION, LMB_CUBIC, COUNT(ends), ends, curve, 0, 0},
        {JOINTS, LMB_CHANNEL_WEIGHTS, LMB_LINEAR, COUNT(times), times, swell, 0, 1},
    };
    lmb_clip *clip = lmb_clip_create(
        &(lmb_clip_desc){.context = s->context, .tracks = tracks, .track_count = COUNT(tracks)}, &error);
    must(clip != NULL);
    return clip;
}

static lmb_model *make_worm(scene *s) {
    static const char *const names[JOINTS] = {"foot", "waist", "neck", "head"};
    static const uint32_t joints[JOINTS] = {0, 1, 2, 3};
    lmb_model_node nodes[JOINTS + 1];
    lmb_mat4 binds[JOINTS];
    for (uint32_t j = 0; j < JOINTS; j++) {
        nodes[j] = lmb_model_node_default();
        nodes[j].name = names[j];
        nodes[j].parent = j ? j - 1 : LMB_NONE;
        nodes[j].transform.position.y = j ? 0.25f : 0;
        binds[j] = lmb_mat4_identity();
        binds[j].m[13] = -0.25f * (float)j;
    }
    nodes[JOINTS] = lmb_model_node_default();
    nodes[JOINTS].mesh = nodes[JOINTS].skin = 0;
    lmb_model_skin skin = {"skin", joints, binds, JOINTS};
    const lmb_clip *clip = make_sway(s);
    lmb_model_desc desc = {
        .nodes = nodes, .node_count = COUNT(nodes), .skins = &skin, .skin_count = 1, .clips = &clip, .clip_count = 1};
    lmb_model *model = make_model(s, desc, make_worm_mesh(s));
    lmb_clip_unref(clip);
    return model;
}

static lmb_actor_id add(const scene *s, const lmb_model *model, lmb_vec3 position, lmb_actor_desc desc) {
    lmb_actor_id id;
    desc.model = model;
    desc.position = position;
    must(lmb_stage_add(s->stage, &desc, &id, &error));
    return id;
}

static void add_worms(scene *s) {
    lmb_model *worm = make_worm(s);
    lmb_bone_chain chain = {.bone = "neck", .settings.radius = 0.05f};
    lmb_bone_collider ball = {"foot", {.position = {0.3f, 0.9f, 0}, .radius = 0.15f}};
    lmb_actor_springs_desc springs = {.chains = &chain, .chain_count = 1, .colliders = &ball, .collider_count = 1};
    s->plain = add(s, worm, lmb_v3(0, 0.5f, -4), (lmb_actor_desc){0});
    s->sprung = add(s, worm, lmb_v3(2, 0.5f, -4), (lmb_actor_desc){.springs = springs});
    s->fleshy =
        add(s, worm, lmb_v3(4, 0.5f, -4), (lmb_actor_desc){.soft = {.kind = LMB_SOFT_FLESH, .cell_size = 0.12f}});
    add(s, worm, lmb_v3(6, 0.5f, -4), (lmb_actor_desc){.dual_quaternions = true});
    add(s, worm, lmb_v3(8, 0.5f, -4), (lmb_actor_desc){.soft.kind = LMB_SOFT_RIG});
    lmb_model_unref(worm);
}

/* One swings down on to a ball, a blade cuts the next on its way down, and the last is water. */
static void add_sheets(scene *s) {
    lmb_model *sheet = make_prop(s, (lmb_shape_desc){.kind = LMB_SHAPE_GRID, .columns = 10, .rows = 9});
    lmb_bounds edge = {{-1, -1, -1}, {1, 1, -0.49f}};
    lmb_soft_desc cloth = {.kind = LMB_SOFT_CLOTH, .pins = &edge, .pin_count = 1, .self_collision = true};
    s->cloth = add(s, sheet, lmb_v3(-3, 1.2f, 0), (lmb_actor_desc){.soft = cloth});
    lmb_cut_desc cut = {0.2, {{{0.03f, -2, -0.3f}, {0.03f, 1, -0.3f}, {0.03f, 1, 1}, {0.03f, -2, 1}}}};
    cloth.cuts = &cut;
    cloth.cut_count = 1;
    add(s, sheet, lmb_v3(-5, 1.2f, 0), (lmb_actor_desc){.soft = cloth});
    lmb_waves sea = lmb_waves_sea(1);
    add(s, sheet, lmb_v3(-7, 1, 0), (lmb_actor_desc){.waves = &sea});
    lmb_collider_desc ball = {.shape = LMB_COLLIDER_SPHERE, .position = {-2.8f, 0.6f, -0.3f}, .radius = 0.25f};
    must(lmb_world_add_collider(lmb_stage_world(s->stage), &ball, NULL, &error));
    lmb_model_unref(sheet);
}

/* The second lands on the first. The rest meet only the floor, and so are stepped side by side in the lanes. */
static void add_jellies(scene *s) {
    lmb_model *cube = make_prop(s, (lmb_shape_desc){.kind = LMB_SHAPE_BOX, .columns = 2, .rows = 2});
    for (int i = 0; i < JELLIES; i++) {
        lmb_actor_desc desc = {.scale = 0.4f, .soft = {.kind = LMB_SOFT_JELLY, .cell_size = 0.14f}};
        if (i) desc.rotation = lmb_quat_from_axis_angle(lmb_v3(1, 2, 3), 0.1f * (float)i);
        s->jellies[i] = add(s, cube, i == 1 ? lmb_v3(0.05f, 0.9f, 0) : lmb_v3((float)i, 0.35f, 0), desc);
    }
    lmb_model_unref(cube);
}

static void add_balls(const scene *s) {
    static const lmb_soft_kind kinds[] = {LMB_SOFT_BALLOON, LMB_SOFT_POKE, LMB_SOFT_FLUID};
    lmb_model *ball = make_prop(s, (lmb_shape_desc){.kind = LMB_SHAPE_SPHERE, .radius = 0.3f, .columns = 9, .rows = 6});
    lmb_poke_desc poke = {.time = 0.1, .period = 0.25, .point = {0.1f, 0.3f, 0}};
    for (uint32_t i = 0; i < COUNT(kinds); i++) {
        lmb_soft_desc soft = {.kind = kinds[i], .pokes = &poke, .poke_count = 1, .droplet_count = 12};
        add(s, ball, lmb_v3(2 * (float)i, 0.5f, 4), (lmb_actor_desc){.soft = soft});
    }
    lmb_model_unref(ball);
}

static scene make_scene(lmb_simd simd) {
    scene s = {0};
    s.context =
        lmb_context_create(&(lmb_context_desc){.simd = simd, .thread_count = simd == LMB_SIMD_SCALAR ? 1 : 2}, &error);
    must(s.context != NULL);
    s.stage = lmb_stage_create(&(lmb_stage_desc){.context = s.context, .world.wind = {1, 0, 0.5f}}, &error);
    must(s.stage != NULL);
    must(lmb_world_add_collider(lmb_stage_world(s.stage), &(lmb_collider_desc){0}, NULL, &error));
    add_worms(&s);
    add_sheets(&s);
    add_jellies(&s);
    add_balls(&s);
    return s;
}

static void destroy_scene(const scene *s) {
    lmb_stage_destroy(s->stage);
    lmb_context_destroy(s->context);
}

/* Relative to the actor's root. */
static lmb_vec3 vertex_of(const scene *s, lmb_actor_id id, uint32_t vertex) {
    const lmb_vertices *part = lmb_actor_vertices(s->stage, id, 0);
    lmb_transform root = lmb_node_transform(lmb_stage_graph(s->stage), lmb_actor_root(s->stage, id));
    return lmb_v3_sub(lmb_mat4_point(&part->transform, part->positions[vertex]), root.position);
}

static void note_gap(float *most, lmb_vec3 a, lmb_vec3 b) { *most = lmb_max(*most, lmb_v3_length(lmb_v3_sub(a, b))); }

static void watch(const scene *s, effects *seen) {
    lmb_vec3 tip = vertex_of(s, s->plain, s->tip);
    note_gap(&seen->skinning, tip, s->tip_at_rest);
    note_gap(&seen->morphing, vertex_of(s, s->plain, s->foot), s->foot_at_rest);
    note_gap(&seen->springs, vertex_of(s, s->sprung, s->tip), tip);
    note_gap(&seen->flesh, vertex_of(s, s->fleshy, s->tip), tip);
    lmb_bounds cloth = lmb_actor_bounds(s->stage, s->cloth), jelly = lmb_actor_bounds(s->stage, s->jellies[0]);
    seen->cloth_sag = lmb_max(seen->cloth_sag, cloth.max.y - cloth.min.y);
    seen->jelly_squash = lmb_max(seen->jelly_squash, 0.4f - (jelly.max.y - jelly.min.y));
    require(jelly.min.y > -0.02f, "the jelly sank into the floor");
    for (lmb_contact_event event; lmb_world_take_contact_event(lmb_stage_world(s->stage), &event);) {
        seen->collider_contacts += event.collider.generation != 0;
        seen->body_contacts += event.other_body.generation != 0;
    }
}

static void require_effects(const effects *seen) {
    require(seen->skinning > 0.2f, "the clip did not bend the skin");
    require(seen->morphing > 0.09f, "the clip did not morph the mesh");
    require(seen->springs > 0.05f, "the spring bones did not swing");
    require(seen->flesh > 0.002f, "the flesh did not jiggle");
    require(seen->cloth_sag > 0.5f, "the cloth did not hang");
    require(seen->jelly_squash > 0.02f, "the jelly did not squash");
    require(seen->collider_contacts >= JELLIES, "too few bodies met a collider");
    require(seen->body_contacts > 0, "no two bodies met");
}

/* FNV-1a. An absent array adds nothing. */
static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; bytes && i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001B3);
    return hash;
}

static uint64_t hash_vertices(uint64_t hash, const lmb_stage *stage) {
    for (lmb_actor_id id = {0}; (id = lmb_stage_next_actor(stage, id)).generation;) {
        const lmb_vertices *part = lmb_actor_vertices(stage, id, 0);
        require(part->count && part->positions, "an actor has no vertices");
        for (uint32_t v = 0; v < part->count; v++)
            require(isfinite(lmb_v3_length(part->positions[v])), "a vertex is not finite");
        hash = hash_bytes(hash, part->positions, part->count * sizeof *part->positions);
        hash = hash_bytes(hash, part->normals, part->count * sizeof *part->normals);
        hash = hash_bytes(hash, part->tangents, part->count * sizeof *part->tangents);
        hash = hash_bytes(hash, part->indices, part->index_count * sizeof *part->indices);
        hash = hash_bytes(hash, &part->transform, sizeof part->transform);
        hash = hash_bytes(hash, &part->bounds, sizeof part->bounds);
    }
    return hash;
}

static size_t save(const scene *s) {
    size_t size = 0;
    must(lmb_stage_save(s->stage, snapshot, sizeof snapshot, &size, &error));
    return size;
}

static void play_frame(const scene *s, effects *seen) {
    must(lmb_stage_update(s->stage, FRAME_SECONDS, &error));
    watch(s, seen);
}

static void play_first_half(const scene *s, effects *seen) {
    for (int frame = 0; frame < FRAMES / 2; frame++) play_frame(s, seen);
}

/* Hashes the whole state at either end, and every frame's vertices between. */
static uint64_t play_second_half(const scene *s, effects *seen) {
    uint64_t hash = hash_bytes(UINT64_C(0xCBF29CE484222325), snapshot, save(s));
    for (int frame = FRAMES / 2; frame < FRAMES; frame++) {
        play_frame(s, seen);
        hash = hash_vertices(hash, s->stage);
    }
    return hash_bytes(hash, snapshot, save(s));
}

static void print_snapshot(void) {
    scene s = make_scene(LMB_SIMD_BEST);
    effects seen = {0};
    play_first_half(&s, &seen);
    for (size_t i = 0, size = save(&s); i < size; i++) printf("%02x%s", snapshot[i], i % 32 == 31 ? "\n" : "");
    destroy_scene(&s);
}

static size_t read_snapshot(unsigned char *bytes) {
    size_t size = 0;
    for (char digits[3]; size < MOST_SNAPSHOT_BYTES && scanf("%2s", digits) == 1;)
        bytes[size++] = (unsigned char)strtoul(digits, NULL, 16);
    return size;
}

static void print_hashes(bool restores) {
    static unsigned char given[MOST_SNAPSHOT_BYTES];
    size_t given_size = restores ? read_snapshot(given) : 0;
    for (int i = LMB_SIMD_SCALAR; lmb_simd_name((lmb_simd)i); i++) {
        if (!lmb_simd_available((lmb_simd)i)) continue;
        scene s = make_scene((lmb_simd)i);
        effects seen = {0};
        if (restores)
            must(lmb_stage_restore(s.stage, given, given_size, &error));
        else
            play_first_half(&s, &seen);
        uint64_t hash = play_second_half(&s, &seen);
        if (!restores) require_effects(&seen);
        printf("%s %08x%08x\n", lmb_simd_name((lmb_simd)i), (unsigned)(hash >> 32), (unsigned)hash);
        destroy_scene(&s);
    }
}

int main(int count, char **arguments) {
    bool saves = count == 2 && !strcmp(arguments[1], "save"), restores = count == 2 && !strcmp(arguments[1], "restore");
    require(count == 1 || saves || restores, "usage: same-bits [save | restore]");
    if (saves)
        print_snapshot();
    else
        print_hashes(restores);
    return 0;
}
