/* Characters made of flip-book models, as MD2 files hold them: a body and its weapons under one root. A character plays
 * the clip that it is told to, and a walker is steered. They give the numbers of three.js's MD2Character and
 * MD2CharacterComplex. Only creating one allocates, and nodes of theirs that were removed are skipped. */
#ifndef LIMBER_MD2_CHARACTER_H
#define LIMBER_MD2_CHARACTER_H

#include <limber/flipbook.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lmb_md2_weapon_desc {
    const char *name; /**< Of its node. NULL means the model's. */
    const lmb_model *model;
    const lmb_image *skin; /**< NULL means the model's own. */
} lmb_md2_weapon_desc;

/** Of each model, the first mesh with morph targets is used. References are taken to all that is needed. */
typedef struct lmb_md2_character_desc {
    const lmb_context *context;
    lmb_graph *graph; /**< Required, and must outlive the character. */
    lmb_node_id parent;
    const lmb_model *body;         /**< Required. */
    const lmb_image *const *skins; /**< The body's; it starts with the first. With none it has the model's own. */
    const lmb_md2_weapon_desc *weapons;
    uint32_t skin_count, weapon_count;
    double scale; /**< Of each part. 0 means 1. */
} lmb_md2_character_desc;

typedef struct lmb_md2_character_view {
    /** The root is yours to move. It starts high enough to put the lowest point of the body at rest on y = 0. */
    lmb_node_id root, body;
    const lmb_node_id *weapons;
    uint32_t weapon_count, skin_count;
    uint32_t weapon; /**< The active one, shown or not: at first the last. `LMB_NONE` if there are none. */
    uint32_t skin;
    bool wireframe;        /**< Of the body. */
    const char *animation; /**< The body's, or NULL. */
    double time;           /**< Seconds into it. */
} lmb_md2_character_view;

typedef struct lmb_md2_character lmb_md2_character;

/** Adds the root and a node for each part, with the weapons hidden. */
LMB_API lmb_md2_character *lmb_md2_character_create(const lmb_md2_character_desc *desc, lmb_error *error);
/** Removes its root, and all beneath that. */
LMB_API void lmb_md2_character_destroy(lmb_md2_character *character);
LMB_API lmb_md2_character_view lmb_md2_character_data(const lmb_md2_character *character);

/** Shows that weapon alone and makes it active, in step with the body. `LMB_NONE` hides them all. */
LMB_API bool lmb_md2_character_set_weapon(lmb_md2_character *character, uint32_t weapon, lmb_error *error);
/** Has no effect in wireframe. */
LMB_API bool lmb_md2_character_set_skin(lmb_md2_character *character, uint32_t skin, lmb_error *error);
/** For the body and the active weapon only. */
LMB_API void lmb_md2_character_set_wireframe(lmb_md2_character *character, bool wireframe);
/** Loops the body's clip of that name from its start, and the active weapon's. Returns whether the body has one; if
 *  not, as for NULL, both stop. */
LMB_API bool lmb_md2_character_set_animation(lmb_md2_character *character, const char *name);
/** The time scale becomes 1 / rate, so larger is slower. 0 pauses. */
LMB_API bool lmb_md2_character_set_playback_rate(lmb_md2_character *character, double rate, lmb_error *error);
/** Moves its clips on by any finite time, and writes its nodes' morph weights. */
LMB_API bool lmb_md2_character_update(lmb_md2_character *character, double seconds, lmb_error *error);

/** A character that controls move, and that picks and blends its own animations. */
typedef struct lmb_walker lmb_walker;

/** Words of the body's target names, as `lmb_flipbook_blender_add_by_names` finds them, or else names of its clips; an
 * unknown one is an error that lists them. NULL means the name shown, if the body has it. Where there is none, as for
 * "", the last animation goes on. */
typedef struct lmb_walker_animations {
    const char *move;          /**< "run" */
    const char *idle;          /**< "stand" */
    const char *jump;          /**< "jump" */
    const char *attack;        /**< "attack" */
    const char *crouch_move;   /**< "crwalk" */
    const char *crouch_idle;   /**< "crstand" */
    const char *crouch_attack; /**< "crattack" */
} lmb_walker_animations;

typedef struct lmb_walker_desc {
    lmb_md2_character_desc character;
    lmb_walker_animations animations;
    double fps; /**< 0 means 6. */
} lmb_walker_desc;

/** Every value means itself: read it, change it and write it back. The first values are shown. */
typedef struct lmb_walk_settings {
    double walk_speed, crouch_speed;              /**< The most, either way: 275 and 137.5 a second. */
    double front_acceleration, back_acceleration; /**< 600. The second also brakes it when it coasts backwards. */
    double front_deceleration;                    /**< 600. */
    double angular_speed;                         /**< 2.5 radians a second. */
    uint32_t transition_frames;                   /**< A blend lasts 15 updates, however long they are. */
    double speed;                                 /**< 0. */
    double orientation;                           /**< Radians about y. At 0 it walks along +z. */
} lmb_walk_settings;

/** Left and right also walk forward. A jump is only an animation. */
typedef struct lmb_walker_controls {
    bool forward, backward, left, right, crouch, jump, attack;
} lmb_walker_controls;

/* As the `lmb_md2_character` functions. */
LMB_API lmb_walker *lmb_walker_create(const lmb_walker_desc *desc, lmb_error *error);
LMB_API void lmb_walker_destroy(lmb_walker *walker);
LMB_API lmb_md2_character_view lmb_walker_data(const lmb_walker *walker);
LMB_API bool lmb_walker_set_weapon(lmb_walker *walker, uint32_t weapon, lmb_error *error);
LMB_API bool lmb_walker_set_skin(lmb_walker *walker, uint32_t skin, lmb_error *error);
LMB_API void lmb_walker_set_wireframe(lmb_walker *walker, bool wireframe);

LMB_API lmb_walk_settings lmb_walker_settings(const lmb_walker *walker);
/** Speeds and accelerations are in the units of the root's parent. */
LMB_API bool lmb_walker_set_settings(lmb_walker *walker, const lmb_walk_settings *settings, lmb_error *error);
/** Starts a blend to that animation, unless it is the active one. An unknown name is an error that lists them. */
LMB_API bool lmb_walker_set_animation(lmb_walker *walker, const char *name, lmb_error *error);
/** Moves and turns the root from wherever it is, picks the animation, and blends. NULL `controls` press nothing. */
LMB_API bool lmb_walker_update(lmb_walker *walker, const lmb_walker_controls *controls, double seconds,
                               lmb_error *error);

#ifdef __cplusplus
}
#endif
#endif
