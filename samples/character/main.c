/* Walk a character with the keyboard. The camera hangs from a gyroscope, so it follows without turning.
 * Usage: limber-character [BODY.md2 [SKIN.png]... [WEAPON.md2 [SKIN.png]]...] */
#include "outfit.h"
#include "window.h"

#include <stdio.h>
#include <string.h>

#define USAGE "usage: limber-character [BODY.md2 [SKIN.png]... [WEAPON.md2 [SKIN.png]]...]\n"
#define KEYS "arrows or WASD walk, space jumps, C crouches, F attacks; 1 weapon, 2 skin, 3 wireframe; Esc quits"

/* Lengths are in MD2's units, in which a person is about 50 tall. */
enum { TILE = 40, TILES = 200 };
/* A walker's blends are counted in updates, so it is updated at one rate on any display. */
#define TICK_SECONDS (1.0 / 120)

typedef struct game {
    lmb_stage *stage;
    lmb_graph *graph;
    lmb_walker *walker;
    lmb_node_id gyroscope, camera, floor;
    uint32_t weapon; /* One past the last is none. */
    double unspent_seconds;
} game;

static lmb_error error;

static lmb_node_id add_node(const game *g, lmb_node_desc desc) {
    lmb_node_id id;
    require(lmb_graph_add(g->graph, &desc, &id, &error), &error);
    return id;
}

static lmb_node_id add_floor(const game *g) {
    static const uint8_t squares[] = {150, 190, 215, 255, 132, 174, 204, 255, 132, 174, 204, 255, 150, 190, 215, 255};
    lmb_image *image = lmb_image_create(&(lmb_image_desc){.width = 2, .height = 2, .pixels = squares}, &error);
    lmb_mesh *grid = lmb_mesh_create_shape(&(lmb_shape_desc){.size = {TILE * TILES, 0, TILE * TILES}}, &error);
    require(image && grid, &error);
    lmb_material ice = lmb_material_default();
    ice.roughness = 0.9f;
    ice.textures[LMB_TEXTURE_COLOR] = (lmb_texture){image, .nearest = true, .uv_scale = {TILES / 2.0f, TILES / 2.0f}};
    lmb_node_id floor = add_node(g, (lmb_node_desc){"floor", .mesh = grid, .material = &ice});
    lmb_mesh_unref(grid);
    lmb_image_unref(image);
    return floor;
}

static game start_game(char **paths, int path_count) {
    game g = {.stage = lmb_stage_create(NULL, &error)};
    require(g.stage, &error);
    g.graph = lmb_stage_graph(g.stage);
    g.walker = create_walker(g.graph, paths, path_count);
    lmb_md2_character_view character = lmb_walker_data(g.walker);
    if (character.weapon_count) require(lmb_walker_set_weapon(g.walker, 0, &error), &error);

    lmb_vec3 chest = {0, 32 - lmb_node_transform(g.graph, character.root).position.y, 0};
    g.gyroscope = add_node(&g, (lmb_node_desc){"gyroscope", character.root, .position = chest, .gyroscope = true});
    g.camera = add_node(&g, (lmb_node_desc){"camera", g.gyroscope, .position = {60, 75, 175}});
    g.floor = add_floor(&g);
    return g;
}

static void change_looks(game *g, const window *w) {
    lmb_md2_character_view now = lmb_walker_data(g->walker);
    bool wireframe = now.wireframe != w->pressed[GLFW_KEY_3];
    if (!w->pressed[GLFW_KEY_1] && !w->pressed[GLFW_KEY_2] && !w->pressed[GLFW_KEY_3]) return;
    /* A wireframe takes no skin, and does not pass to the next weapon. */
    lmb_walker_set_wireframe(g->walker, false);
    if (w->pressed[GLFW_KEY_1]) {
        g->weapon = (g->weapon + 1) % (now.weapon_count + 1);
        require(lmb_walker_set_weapon(g->walker, g->weapon < now.weapon_count ? g->weapon : LMB_NONE, &error), &error);
    }
    if (w->pressed[GLFW_KEY_2] && now.skin_count)
        require(lmb_walker_set_skin(g->walker, (now.skin + 1) % now.skin_count, &error), &error);
    lmb_walker_set_wireframe(g->walker, wireframe);
}

static void walk(game *g, const window *w) {
    lmb_walker_controls controls = {.forward = is_held(w, GLFW_KEY_UP) || is_held(w, GLFW_KEY_W),
                                    .backward = is_held(w, GLFW_KEY_DOWN) || is_held(w, GLFW_KEY_S),
                                    .left = is_held(w, GLFW_KEY_LEFT) || is_held(w, GLFW_KEY_A),
                                    .right = is_held(w, GLFW_KEY_RIGHT) || is_held(w, GLFW_KEY_D),
                                    .crouch = is_held(w, GLFW_KEY_C),
                                    .jump = is_held(w, GLFW_KEY_SPACE),
                                    .attack = is_held(w, GLFW_KEY_F)};
    g->unspent_seconds += w->seconds;
    while (g->unspent_seconds > 0) {
        require(lmb_walker_update(g->walker, &controls, TICK_SECONDS, &error), &error);
        g->unspent_seconds -= TICK_SECONDS;
    }
    /* The floor keeps up by whole pairs of tiles, so it seems endless. */
    lmb_vec3 at = lmb_node_transform(g->graph, lmb_walker_data(g->walker).root).position;
    lmb_transform floor = lmb_transform_identity();
    floor.position = lmb_v3(at.x - fmodf(at.x, 2 * TILE), 0, at.z - fmodf(at.z, 2 * TILE));
    require(lmb_node_set_transform(g->graph, g->floor, &floor, &error), &error);
    require(lmb_stage_update(g->stage, w->seconds, &error), &error);
}

static lmb_vec3 world_position(const game *g, lmb_node_id node) {
    lmb_mat4 world = lmb_node_world(g->graph, node);
    return lmb_mat4_point(&world, lmb_v3(0, 0, 0));
}

static void show(const game *g, window *w) {
    char title[256];
    const char *animation = lmb_walker_data(g->walker).animation;
    snprintf(title, sizeof title, KEYS " [%s]", animation ? animation : "at rest");
    set_title(w, title);
    lmb_vec3 chest = world_position(g, g->gyroscope);
    lmb_view_desc view = {.camera = {world_position(g, g->camera), chest, 0.62f},
                          .subject = {{chest.x - 60, 0, chest.z - 60}, {chest.x + 60, 100, chest.z + 60}}};
    draw_stage(w, g->stage, view);
}

int main(int argc, char **argv) {
    if (argc > 1 && argv[1][0] == '-') {
        bool asked = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0;
        fputs(USAGE KEYS "\n", asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    game g = start_game(argv + 1, argc - 1);
    window w;
    open_window(&w, KEYS);
    puts(KEYS);
    while (next_frame(&w)) {
        change_looks(&g, &w);
        walk(&g, &w);
        show(&g, &w);
    }
    close_window(&w);
    lmb_walker_destroy(g.walker);
    lmb_stage_destroy(g.stage);
    return 0;
}
