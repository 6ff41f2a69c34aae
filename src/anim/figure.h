/* What both kinds of character are made of: the nodes of a body and its weapons, and how those look. */
#ifndef LMB_ANIM_FIGURE_H
#define LMB_ANIM_FIGURE_H

#include <limber/md2_character.h>
#include <limber/support.h>

/* Part 0 is the body, and the weapons follow it. */
enum { LMB_BODY = 0, LMB_FIRST_WEAPON = 1 };

typedef struct lmb_figure_part {
    const lmb_model *model;
    uint32_t model_node; /* The one whose mesh it draws. */
    lmb_texture texture;
} lmb_figure_part;

typedef struct lmb_figure {
    lmb_arena arena; /* Its owner may use it too. */
    lmb_graph *graph;
    lmb_node_id root, *nodes;
    lmb_figure_part *parts;
    const lmb_image **skins;
    uint32_t part_count, skin_count;
    uint32_t weapon, skin; /* The active weapon's part is `LMB_FIRST_WEAPON + weapon`. */
    bool wireframe;
} lmb_figure;

/* Takes a zeroed figure, which must be released even after a failure. */
bool lmb_figure_build(lmb_figure *figure, const lmb_md2_character_desc *desc, lmb_error *error);
void lmb_figure_release(lmb_figure *figure);
/* All but the animation and its time. */
lmb_md2_character_view lmb_figure_view(const lmb_figure *figure);

bool lmb_figure_set_weapon(lmb_figure *figure, uint32_t weapon, lmb_error *error);
bool lmb_figure_set_skin(lmb_figure *figure, uint32_t skin, lmb_error *error);
void lmb_figure_set_wireframe(lmb_figure *figure, bool wireframe);

static inline lmb_flipbook_output lmb_figure_output(const lmb_figure *figure, uint32_t part) {
    return (lmb_flipbook_output){.graph = figure->graph, .node = figure->nodes[part]};
}

#endif
