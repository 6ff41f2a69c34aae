/* The command line, parsed. */
#ifndef LIMBER_APP_OPTIONS_H
#define LIMBER_APP_OPTIONS_H

#include <limber/bake.h>
#include <limber/io.h>
#include <limber/support.h>

typedef enum command_id {
    INFO = 1,
    POSE = 2,
    RENDER = 4,
    VIEW = 8,
    BAKE = 16,
    SHOWING = INFO | POSE | RENDER | VIEW,
    EVERY_COMMAND = SHOWING | BAKE
} command_id;

typedef struct name_list {
    const char **names;
    uint32_t count;
} name_list;

/* A --soft, with the options that follow it. */
typedef struct soft_option {
    lmb_soft_kind kind;
    float amount; /* 0 if not given. */
    name_list parts, bones;
    lmb_jelly_structure structure;
    float tear_strain, yield_strain;
    lmb_soft_paint paint; /* Unless its source is `LMB_PAINT_VALUES`. */
    bool raymarch, self_collision;
} soft_option;

typedef struct spring_option {
    const char *bone;
    float amount; /* 0 if not given. */
} spring_option;

/* What keeps a slip of the finger from running for hours. */
typedef struct tool_limits {
    uint32_t seconds, frames, size;
    lmb_bake_limits bake;
    lmb_limits library;
} tool_limits;

/* What was not given is zero, unless it has a default that does not depend on the input. */
typedef struct options {
    const char *input, *output, *clip, *asset_root;
    soft_option *softs;
    uint32_t soft_count;
    spring_option *springs;
    uint32_t spring_count;
    name_list hide, baked_clips, clip_files;
    lmb_md2_desc md2;
    lmb_arena *arena;     /* What the lists are in. */
    float amount;         /* Given before any --soft or --spring. */
    float *latest_amount; /* While parsing: that of the last --soft or --spring. */
    float scale, travel, orbit;
    lmb_vec3 wind;
    command_id command;
    bool has_time, has_wind, json, gpu, help;
    uint32_t overlays; /* Any of `lmb_overlay`. */
    double time, seconds, fps;
    uint32_t width, height, threads;
    lmb_simd simd;
    lmb_bake_form form; /* These five are for bake. */
    uint32_t bone_count;
    float tolerance;
    double pre_roll;
    bool loop, has_form;
    tool_limits limits;
} options;

/* `words` are those after the command. The result points into them and into the arena. */
bool parse_options(command_id command, char **words, int word_count, lmb_arena *arena, options *parsed,
                   lmb_error *error);
void print_options(command_id command);
/* The name of the overlay `1 << index`; NULL past the last one. */
const char *overlay_name(int index);
/* The same for an `lmb_jelly_structure`. */
const char *structure_name(int structure);
/* `what` is in `unit`s, and `name` is the limit's for --limit. */
bool check_limit(double what, const char *unit, const char *name, uint32_t limit, lmb_error *error);

#endif
