/* Rollback, as a networked game does it: save before every step, guess the other player's input, and when the real one
 * arrives late, go back and step again. The result has the same bits as if nothing had been late. */
#include <limber/limber.h>

#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 90, KICK_FRAME = 30, DELAY = 6, KEPT = DELAY + 1 };

typedef struct game_state {
    lmb_world *world;
    lmb_body_id ball; /* Ids stay good across a restore. */
} game_state;

typedef struct snapshot {
    void *bytes;
    size_t size, capacity;
} snapshot;

static bool start(game_state *game, lmb_error *error) {
    lmb_mesh *mesh = lmb_mesh_create_shape(&(lmb_shape_desc){.kind = LMB_SHAPE_SPHERE}, error);
    lmb_soft_surface_desc surface = {.kind = LMB_SOFT_JELLY, .mesh = mesh, .cell_size = 0.25f};
    lmb_rest_shape *shape = mesh ? lmb_rest_shape_from_surface(&surface, error) : NULL;
    game->world = shape ? lmb_world_create(NULL, error) : NULL;
    bool ok =
        game->world &&
        lmb_world_add_collider(game->world, &(lmb_collider_desc){.shape = LMB_COLLIDER_PLANE}, NULL, error) &&
        lmb_world_add_body(game->world, &(lmb_body_desc){.shape = shape, .position = {0, 1, 0}}, &game->ball, error);
    lmb_rest_shape_unref(shape);
    lmb_mesh_unref(mesh);
    return ok;
}

static bool step(game_state *game, bool kick, lmb_error *error) {
    lmb_vec3 impulse = {lmb_body_motion(game->world, game->ball).mass * 2, 0, 0};
    if (kick && !lmb_body_add_impulse(game->world, game->ball, impulse, NULL, error)) return false;
    return lmb_world_step(game->world, 1.0f / 60, error);
}

/* A snapshot's size changes with contacts, so measure it first. If `malloc` fails, so does the save. */
static bool save(const game_state *game, snapshot *to, lmb_error *error) {
    if (!lmb_world_save(game->world, NULL, 0, &to->size, error)) return false;
    if (to->size > to->capacity) {
        free(to->bytes);
        to->capacity = 2 * to->size;
        to->bytes = malloc(to->capacity);
    }
    return lmb_world_save(game->world, to->bytes, to->capacity, &to->size, error);
}

/* Plays the game, hearing of the kick `delay` frames after it happened. */
static bool play(int delay, uint64_t *hash, lmb_error *error) {
    game_state game = {0};
    snapshot before[KEPT] = {0};
    bool ok = start(&game, error);
    for (int frame = 0; ok && frame < FRAMES; frame++) {
        ok = save(&game, &before[frame % KEPT], error) && step(&game, delay == 0 && frame == KICK_FRAME, error);
        if (!ok || delay == 0 || frame != KICK_FRAME + delay) continue;
        const snapshot *past = &before[KICK_FRAME % KEPT];
        ok = lmb_world_restore(game.world, past->bytes, past->size, error);
        for (int again = KICK_FRAME; ok && again <= frame; again++)
            ok = save(&game, &before[again % KEPT], error) && step(&game, again == KICK_FRAME, error);
    }
    if (ok) *hash = lmb_world_hash(game.world);
    for (int i = 0; i < KEPT; i++) free(before[i].bytes);
    lmb_world_destroy(game.world);
    return ok;
}

int main(void) {
    lmb_error error;
    uint64_t on_time, late, never;
    if (!play(0, &on_time, &error) || !play(DELAY, &late, &error) || !play(FRAMES, &never, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("on time %016llx\nlate    %016llx\nnever   %016llx\n", (unsigned long long)on_time, (unsigned long long)late,
           (unsigned long long)never);
    return late == on_time && never != on_time ? 0 : 1;
}
