#include "twin.h"

#include "expect.h"
#include "flipbooks.h"
#include "transcript.h"

#include <string.h>

enum { MOST_WEIGHTS = 4096, TRANSFORM_FLOATS = sizeof(lmb_transform) / sizeof(float), LOOK_VALUES = 6 };

static double skin_number(const twin *pair, const lmb_image *image) {
    for (int s = 0; s < TWIN_SKINS + TWIN_MOST_PARTS; s++)
        if (pair->skins[s] == image) return s;
    return -1;
}

static void compare_parts(const twin *pair, const lmb_md2_character_view *view) {
    float weights[MOST_WEIGHTS];
    lmb_transform transforms[1 + TWIN_MOST_PARTS] = {lmb_node_transform(pair->graph, view->root)};
    double looks[TWIN_MOST_PARTS][LOOK_VALUES];
    size_t weight_count = 0, part_count = 1 + view->weapon_count;
    for (size_t p = 0; p < part_count; p++) {
        lmb_node_id node = p ? view->weapons[p - 1] : view->body;
        uint32_t count;
        const float *own = lmb_node_weights(pair->graph, node, &count);
        expect(weight_count + count <= MOST_WEIGHTS);
        memcpy(weights + weight_count, own, count * sizeof *own);
        weight_count += count;
        transforms[1 + p] = lmb_node_transform(pair->graph, node);
        const lmb_material *material = lmb_node_material(pair->graph, node);
        const double look[] = {lmb_node_is_visible(pair->graph, node),
                               material->wireframe,
                               material->color.x,
                               material->color.y,
                               material->color.z,
                               skin_number(pair, material->textures[LMB_TEXTURE_COLOR].image)};
        memcpy(looks[p], look, sizeof look);
    }
    transcript_expect_floats("weights", weights, weight_count);
    transcript_expect_floats("transforms", (const float *)transforms, (1 + part_count) * TRANSFORM_FLOATS);
    transcript_expect("looks", (const double *)looks, part_count * LOOK_VALUES);
}

static void compare(const twin *pair) {
    lmb_md2_character_view view =
        pair->walker ? lmb_walker_data(pair->walker) : lmb_md2_character_data(pair->character);
    compare_parts(pair, &view);
    transcript_expect("activeWeapon", &(double){(int32_t)view.weapon}, 1);
    transcript_expect("time", &view.time, 1);
    if (!pair->walker) return;
    lmb_walk_settings settings = lmb_walker_settings(pair->walker);
    transcript_expect("motion", (double[]){settings.speed, settings.orientation}, 2);
}

static void describe_part(const lmb_model *model, const char *path) {
    const lmb_mesh *mesh = lmb_model_data(model)->meshes[0].primitives[0].mesh;
    if (path)
        transcript_call("addFile", "\"%s\"", path);
    else
        transcript_call("addPart", "%s,%.17g", target_names_json(mesh), lmb_mesh_bounds(mesh).min.y);
}

static void create(twin *pair, const lmb_md2_character_desc *desc, const lmb_walker_animations *names) {
    lmb_error error;
    if (!names) {
        pair->character = lmb_md2_character_create(desc, &error);
        expect_ok(pair->character, &error);
        transcript_call("load", "%.17g,%d", desc->scale, TWIN_SKINS);
        return;
    }
    pair->walker = lmb_walker_create(&(lmb_walker_desc){.character = *desc, .animations = *names}, &error);
    expect_ok(pair->walker, &error);
    transcript_call("load",
                    "%.17g,%d,{\"move\":\"%s\",\"idle\":\"%s\",\"jump\":\"%s\",\"attack\":\"%s\","
                    "\"crouchMove\":\"%s\",\"crouchIdle\":\"%s\",\"crouchAttack\":\"%s\"}",
                    desc->scale, TWIN_SKINS, names->move, names->idle, names->jump, names->attack, names->crouch_move,
                    names->crouch_idle, names->crouch_attack);
}

twin twin_start(const twin_desc *desc) {
    transcript_start(desc->animations ? "walker" : "character", desc->seed);
    twin pair = {.graph = lmb_graph_create(NULL, NULL)};
    for (int s = 0; s < TWIN_SKINS + TWIN_MOST_PARTS; s++) pair.skins[s] = one_pixel_image();
    lmb_md2_weapon_desc weapons[TWIN_MOST_PARTS];
    lmb_md2_character_desc parts = {.graph = pair.graph,
                                    .body = desc->models[0],
                                    .skins = (const lmb_image *const *)pair.skins,
                                    .skin_count = TWIN_SKINS,
                                    .weapons = weapons,
                                    .scale = desc->scale};
    for (int p = 0; p < TWIN_MOST_PARTS && desc->models[p]; p++) {
        describe_part(desc->models[p], desc->paths[p]);
        if (p)
            weapons[parts.weapon_count++] =
                (lmb_md2_weapon_desc){NULL, desc->models[p], pair.skins[TWIN_SKINS + p - 1]};
    }
    create(&pair, &parts, desc->animations);
    for (int p = 0; p < TWIN_MOST_PARTS; p++) lmb_model_unref(desc->models[p]);
    compare(&pair);
    return pair;
}

void twin_finish(twin *pair) {
    lmb_md2_character_destroy(pair->character);
    lmb_walker_destroy(pair->walker);
    lmb_graph_destroy(pair->graph);
    for (int s = 0; s < TWIN_SKINS + TWIN_MOST_PARTS; s++) lmb_image_unref(pair->skins[s]);
}

void twin_set_weapon(twin *pair, uint32_t weapon) {
    expect(pair->walker ? lmb_walker_set_weapon(pair->walker, weapon, NULL)
                        : lmb_md2_character_set_weapon(pair->character, weapon, NULL));
    transcript_call("call", "\"setWeapon\",%d", (int32_t)weapon);
    compare(pair);
}

void twin_set_skin(twin *pair, uint32_t skin) {
    expect(pair->walker ? lmb_walker_set_skin(pair->walker, skin, NULL)
                        : lmb_md2_character_set_skin(pair->character, skin, NULL));
    transcript_call("call", "\"setSkin\",%u", skin);
    compare(pair);
}

void twin_set_wireframe(twin *pair, bool wireframe) {
    if (pair->walker)
        lmb_walker_set_wireframe(pair->walker, wireframe);
    else
        lmb_md2_character_set_wireframe(pair->character, wireframe);
    transcript_call("call", "\"setWireframe\",%d", wireframe);
    compare(pair);
}

void twin_set_animation(twin *pair, const char *name) {
    lmb_error error;
    if (pair->walker)
        expect_ok(lmb_walker_set_animation(pair->walker, name, &error), &error);
    else
        lmb_md2_character_set_animation(pair->character, name);
    transcript_call("call", "\"setAnimation\",\"%s\"", name);
    compare(pair);
}

void twin_update(twin *pair, lmb_walker_controls controls, double seconds, int times) {
    if (pair->walker)
        transcript_call("steer", "%d,%d,%d,%d,%d,%d,%d", controls.forward, controls.backward, controls.left,
                        controls.right, controls.crouch, controls.jump, controls.attack);
    while (times--) {
        expect(pair->walker ? lmb_walker_update(pair->walker, &controls, seconds, NULL)
                            : lmb_md2_character_update(pair->character, seconds, NULL));
        transcript_call("call", "\"update\",%.17g", seconds);
        compare(pair);
    }
}

void twin_set_playback_rate(twin *pair, double rate) {
    expect(lmb_md2_character_set_playback_rate(pair->character, rate, NULL));
    transcript_call("call", "\"setPlaybackRate\",%.17g", rate);
}

/* Only what changes is passed on, so that three.js's speed and orientation stay its own. */
static void assign(const char *field, double before, double after) {
    if (after != before) transcript_call("assign", "{\"%s\":%.17g}", field, after);
}

void twin_set(twin *pair, const lmb_walk_settings *settings) {
    lmb_walk_settings before = lmb_walker_settings(pair->walker);
    expect(lmb_walker_set_settings(pair->walker, settings, NULL));
    assign("walkSpeed", before.walk_speed, settings->walk_speed);
    assign("crouchSpeed", before.crouch_speed, settings->crouch_speed);
    assign("frontAcceleration", before.front_acceleration, settings->front_acceleration);
    assign("backAcceleration", before.back_acceleration, settings->back_acceleration);
    assign("frontDeceleration", before.front_deceleration, settings->front_deceleration);
    assign("angularSpeed", before.angular_speed, settings->angular_speed);
    assign("transitionFrames", before.transition_frames, settings->transition_frames);
    assign("speed", before.speed, settings->speed);
    assign("bodyOrientation", before.orientation, settings->orientation);
}

void twin_place(twin *pair, lmb_vec3 position) {
    lmb_node_id root = lmb_walker_data(pair->walker).root;
    lmb_transform transform = lmb_node_transform(pair->graph, root);
    transform.position = position;
    expect(lmb_node_set_transform(pair->graph, root, &transform, NULL));
    transcript_call("place", "%.17g,%.17g,%.17g", position.x, position.y, position.z);
}

void twin_show_off(twin *pair, const char *const *animations) {
    lmb_md2_character_view view =
        pair->walker ? lmb_walker_data(pair->walker) : lmb_md2_character_data(pair->character);
    for (uint32_t a = 0; animations[a]; a++) {
        twin_set_animation(pair, animations[a]);
        twin_update(pair, (lmb_walker_controls){0}, 0.07, 4);
        twin_set_weapon(pair, a % 4 == 3 ? LMB_NONE : a % view.weapon_count);
        twin_set_wireframe(pair, a % 3 == 1);
        twin_set_skin(pair, (a + 1) % TWIN_SKINS);
        if (pair->character) twin_set_playback_rate(pair, a % 5 == 4 ? 0 : 0.5 + a % 3);
        twin_update(pair, (lmb_walker_controls){.forward = a % 2}, 0.13, 6);
    }
}

void twin_walk_about(twin *pair) {
    static const lmb_walker_controls route[] = {{0},
                                                {.forward = true},
                                                {.forward = true, .left = true},
                                                {.forward = true, .jump = true},
                                                {.crouch = true},
                                                {.crouch = true, .right = true},
                                                {.crouch = true, .attack = true},
                                                {.backward = true},
                                                {.attack = true, .jump = true},
                                                {0}};
    for (size_t leg = 0; leg < sizeof route / sizeof *route; leg++) twin_update(pair, route[leg], 0.04, 18);
}
