/* A character or a walker, with its twin in three.js. Each call is made on both, and then all that can be seen of them
 * is compared. End with `transcript_verdict`. */
#ifndef TEST_SUPPORT_TWIN_H
#define TEST_SUPPORT_TWIN_H

#include <limber/md2_character.h>

enum { TWIN_SKINS = 3, TWIN_MOST_PARTS = 6 };

typedef struct twin_desc {
    lmb_model *models[TWIN_MOST_PARTS]; /* The body and then the weapons. The twin takes these references over. */
    const char *paths[TWIN_MOST_PARTS]; /* Of their MD2 files; NULL for one from `flipbook_model`. */
    double scale;
    const lmb_walker_animations *animations; /* Makes it a walker. Give all seven. */
    unsigned seed;
} twin_desc;

typedef struct twin {
    lmb_graph *graph;
    lmb_md2_character *character;
    lmb_walker *walker;
    lmb_image *skins[TWIN_SKINS + TWIN_MOST_PARTS];
} twin;

twin twin_start(const twin_desc *desc);
void twin_finish(twin *pair);

void twin_set_weapon(twin *pair, uint32_t weapon);
void twin_set_skin(twin *pair, uint32_t skin);
void twin_set_wireframe(twin *pair, bool wireframe);
void twin_set_animation(twin *pair, const char *name);
void twin_update(twin *pair, lmb_walker_controls controls, double seconds, int times);
/* For a character. */
void twin_set_playback_rate(twin *pair, double rate);
/* For a walker. */
void twin_set(twin *pair, const lmb_walk_settings *settings);
void twin_place(twin *pair, lmb_vec3 position);

/* Set runs. The first needs a weapon, and goes through these animations, which end with NULL, and every switch. The
 * second takes a walker through every move. */
void twin_show_off(twin *pair, const char *const *animations);
void twin_walk_about(twin *pair);

#endif
