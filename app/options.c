#include "options.h"

#include "arguments.h"

#include <stdio.h>
#include <string.h>

static const double LONGEST_TIME = 1e9, FASTEST_SPEED = 1e4;

static bool set_output(options *to, const char *text, lmb_error *error) {
    to->output = text;
    return *text || LMB_FAIL(error, LMB_ERROR_ARGUMENT, "expected a path");
}

static bool set_time(options *to, const char *text, lmb_error *error) {
    to->has_time = true;
    return parse_number(text, 0, LONGEST_TIME, &to->time, error);
}

static bool set_seconds(options *to, const char *text, lmb_error *error) {
    return parse_number(text, 0.001, LONGEST_TIME, &to->seconds, error);
}

static bool set_fps(options *to, const char *text, lmb_error *error) {
    return parse_number(text, 0.01, 1000, &to->fps, error);
}

static bool set_size(options *to, const char *text, lmb_error *error) {
    double sides[2];
    if (!scan_numbers(text, "xX", 2, 1, UINT32_MAX, sides) || sides[0] != floor(sides[0]) ||
        sides[1] != floor(sides[1]))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "expected a width and a height in pixels, as in 800x600");
    to->width = (uint32_t)sides[0];
    to->height = (uint32_t)sides[1];
    return true;
}

static const char *kind_name(int kind) { return lmb_soft_kind_name((lmb_soft_kind)kind); }

static bool add_soft(options *to, const char *text, lmb_error *error) {
    int kind;
    if (!parse_choice(text, kind_name, LMB_SOFT_NONE + 1, &kind, error)) return false;
    /* The lists of parts lie end to end in one array, and those of bones in another. */
    soft_option *soft = &to->softs[to->soft_count++];
    soft->kind = (lmb_soft_kind)kind;
    to->latest_amount = &soft->amount;
    if (soft == to->softs) return true;
    soft->parts.names = soft[-1].parts.names + soft[-1].parts.count;
    soft->bones.names = soft[-1].bones.names + soft[-1].bones.count;
    return true;
}

static bool parse_float(const char *text, double least, double most, float *value, lmb_error *error) {
    double number;
    if (!parse_number(text, least, most, &number, error)) return false;
    *value = (float)number;
    return true;
}

static bool parse_count(const char *text, uint32_t *value, lmb_error *error) {
    double count;
    if (!parse_whole_number(text, UINT32_MAX, &count, error)) return false;
    *value = (uint32_t)count;
    return true;
}

static bool set_amount(options *to, const char *text, lmb_error *error) {
    return parse_float(text, 0.001, 100, to->latest_amount ? to->latest_amount : &to->amount, error);
}

static bool add_name(name_list *list, const char *text, lmb_error *error) {
    list->names[list->count++] = text;
    return *text || LMB_FAIL(error, LMB_ERROR_ARGUMENT, "expected a name");
}

/* The last --soft, if it is of either kind. */
static soft_option *last_soft(options *to, lmb_soft_kind kind, lmb_soft_kind other, lmb_error *error) {
    soft_option *last = to->soft_count ? &to->softs[to->soft_count - 1] : NULL;
    if (last && (last->kind == kind || last->kind == other)) return last;
    lmb_error_set(error, LMB_ERROR_ARGUMENT, "it must come after --soft %s%s%s", lmb_soft_kind_name(kind),
                  other ? " or " : "", other ? lmb_soft_kind_name(other) : "");
    return NULL;
}

static bool check_follows_soft(const options *to, lmb_error *error) {
    return to->soft_count || LMB_FAIL(error, LMB_ERROR_ARGUMENT, "it must come after a --soft");
}

static bool add_part(options *to, const char *text, lmb_error *error) {
    return check_follows_soft(to, error) && add_name(&to->softs[to->soft_count - 1].parts, text, error);
}

static bool add_bone(options *to, const char *text, lmb_error *error) {
    soft_option *soft = last_soft(to, LMB_SOFT_RIG, LMB_SOFT_FLESH, error);
    return soft && add_name(&soft->bones, text, error);
}

static bool set_self_collision(options *to, const char *text, lmb_error *error) {
    (void)text;
    return check_follows_soft(to, error) && (to->softs[to->soft_count - 1].self_collision = true);
}

static bool set_tear(options *to, const char *text, lmb_error *error) {
    soft_option *soft = last_soft(to, LMB_SOFT_CLOTH, LMB_SOFT_BALLOON, error);
    return soft && parse_float(text, 0.001, 1000, &soft->tear_strain, error);
}

static bool set_yield(options *to, const char *text, lmb_error *error) {
    soft_option *soft = last_soft(to, LMB_SOFT_JELLY, LMB_SOFT_NONE, error);
    return soft && parse_float(text, 0.0001, 1000, &soft->yield_strain, error);
}

static const char *channel_name(int channel) {
    static const char *const names[] = {"red", "green", "blue", "alpha", NULL};
    return names[channel];
}

static bool set_paint(options *to, const char *text, lmb_error *error) {
    soft_option *soft = last_soft(to, LMB_SOFT_FLESH, LMB_SOFT_CLOTH, error);
    int channel;
    if (!soft || !parse_choice(text, channel_name, 0, &channel, error)) return false;
    soft->paint.source = (lmb_paint_source)(LMB_PAINT_RED + channel);
    return true;
}

const char *structure_name(int structure) {
    static const char *const names[] = {"cage", "pairs", "edges", NULL};
    return names[structure];
}

static bool set_structure(options *to, const char *text, lmb_error *error) {
    soft_option *soft = last_soft(to, LMB_SOFT_JELLY, LMB_SOFT_NONE, error);
    int structure;
    if (!soft || !parse_choice(text, structure_name, 0, &structure, error)) return false;
    soft->structure = (lmb_jelly_structure)structure;
    return true;
}

static bool set_raymarch(options *to, const char *text, lmb_error *error) {
    (void)text;
    soft_option *soft = last_soft(to, LMB_SOFT_FLUID, LMB_SOFT_NONE, error);
    if (soft) soft->raymarch = true;
    return soft != NULL;
}

static bool add_spring(options *to, const char *text, lmb_error *error) {
    spring_option *spring = &to->springs[to->spring_count++];
    spring->bone = text;
    to->latest_amount = &spring->amount;
    return *text || LMB_FAIL(error, LMB_ERROR_ARGUMENT, "expected the name of a bone");
}

static bool add_hide(options *to, const char *text, lmb_error *error) { return add_name(&to->hide, text, error); }

static bool add_clip_file(options *to, const char *text, lmb_error *error) {
    return add_name(&to->clip_files, text, error);
}

static bool set_skin(options *to, const char *text, lmb_error *error) {
    to->md2.skin = text;
    return *text || LMB_FAIL(error, LMB_ERROR_ARGUMENT, "expected the path of a picture");
}

static bool add_split(options *to, const char *text, lmb_error *error) {
    if (strcmp(text, "quake2") == 0) return to->md2.quake2_clips = true;
    const char *equals = strrchr(text, '=');
    double ends[2];
    if (!equals || equals == text || !scan_numbers(equals + 1, "-", 2, 0, UINT32_MAX, ends) ||
        ends[0] != floor(ends[0]) || ends[1] != floor(ends[1]) || ends[0] > ends[1])
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "expected quake2, or NAME=FIRST-LAST as in run=40-45");
    char *name = lmb_arena_string(to->arena, text, error);
    if (!name) return false;
    name[equals - text] = '\0';
    lmb_md2_range *range = (lmb_md2_range *)&to->md2.ranges[to->md2.range_count++];
    *range = (lmb_md2_range){name, (uint32_t)ends[0], (uint32_t)ends[1]};
    return true;
}

static bool set_wind(options *to, const char *text, lmb_error *error) {
    double wind[3];
    if (!scan_numbers(text, ",", 3, -FASTEST_SPEED, FASTEST_SPEED, wind))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "expected three speeds of at most %g, as in 2,0,-0.5",
                        FASTEST_SPEED);
    to->wind = lmb_v3((float)wind[0], (float)wind[1], (float)wind[2]);
    to->has_wind = true;
    return true;
}

static bool set_travel(options *to, const char *text, lmb_error *error) {
    return parse_float(text, -FASTEST_SPEED, FASTEST_SPEED, &to->travel, error);
}

static bool set_orbit(options *to, const char *text, lmb_error *error) {
    return parse_float(text, -360, 360, &to->orbit, error);
}

const char *overlay_name(int index) {
    static const char *const names[] = {"wireframe", "skeleton", "cage", "colliders", NULL};
    return names[index];
}

static bool add_overlay(options *to, const char *text, lmb_error *error) {
    int index;
    if (!parse_choice(text, overlay_name, 0, &index, error)) return false;
    to->overlays |= 1u << index;
    return true;
}

static bool set_scale(options *to, const char *text, lmb_error *error) {
    return parse_float(text, 1e-12, 1e12, &to->scale, error);
}

static bool add_baked_clip(options *to, const char *text, lmb_error *error) {
    return add_name(&to->baked_clips, text, error);
}

static const char *form_name(int form) {
    static const char *const names[] = {"bones", "morphs", NULL};
    return names[form];
}

static bool set_form(options *to, const char *text, lmb_error *error) {
    int form;
    if (!parse_choice(text, form_name, 0, &form, error)) return false;
    to->form = (lmb_bake_form)form;
    to->has_form = true;
    return true;
}

static bool set_bone_count(options *to, const char *text, lmb_error *error) {
    return parse_count(text, &to->bone_count, error);
}

static bool set_tolerance(options *to, const char *text, lmb_error *error) {
    char digits[64];
    size_t length = strlen(text);
    bool percent = length > 0 && length < sizeof digits && text[length - 1] == '%';
    if (percent) snprintf(digits, sizeof digits, "%.*s", (int)length - 1, text);
    if (!parse_float(percent ? digits : text, percent ? 1e-5 : 1e-7, percent ? 100 : 1, &to->tolerance, NULL))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "expected a share of the model's size, as in 0.002 or 0.2%%");
    if (percent) to->tolerance /= 100;
    return true;
}

static bool set_pre_roll(options *to, const char *text, lmb_error *error) {
    return parse_number(text, 0, LONGEST_TIME, &to->pre_roll, error);
}

static bool set_key_rate(options *to, const char *text, lmb_error *error) {
    return parse_number(text, 1, 1000, &to->fps, error);
}

static bool set_threads(options *to, const char *text, lmb_error *error) {
    return parse_count(text, &to->threads, error);
}

static const char *simd_name(int simd) { return lmb_simd_name((lmb_simd)simd); }

static bool set_simd(options *to, const char *text, lmb_error *error) {
    int simd;
    if (!parse_choice(text, simd_name, LMB_SIMD_BEST, &simd, error)) return false;
    to->simd = (lmb_simd)simd;
    return true;
}

#define LIMIT(name, member)                                                                                            \
    { name, offsetof(tool_limits, member), sizeof((tool_limits *)0)->member }
static const struct limit {
    const char *name;
    size_t offset, size;
} limits[] = {
    LIMIT("seconds", seconds),
    LIMIT("frames", frames),
    LIMIT("size", size),
    LIMIT("baked_frames", bake.baked_frames),
    LIMIT("baked_bytes", bake.baked_bytes),
    LIMIT("bones", bake.bones),
    LIMIT("file_bytes", library.file_bytes),
    LIMIT("decoded_bytes", library.decoded_bytes),
    LIMIT("nodes", library.nodes),
    LIMIT("node_depth", library.node_depth),
    LIMIT("image_side", library.image_side),
    LIMIT("particles", library.particles),
    LIMIT("substeps", library.substeps),
    LIMIT("threads", library.threads),
    {0},
};

static const char *limit_name(int index) { return limits[index].name; }

static bool set_limit(options *to, const char *text, lmb_error *error) {
    char name[32];
    size_t length = strcspn(text, "=");
    if (!text[length]) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "expected NAME=NUMBER, as in seconds=1200");
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    int index;
    double value;
    if (!parse_choice(name, limit_name, 0, &index, error)) return false;
    bool wide = limits[index].size == sizeof(uint64_t);
    if (!parse_whole_number(text + length + 1, wide ? 1e15 : UINT32_MAX, &value, error)) return false;
    void *limit = (char *)&to->limits + limits[index].offset;
    if (wide)
        *(uint64_t *)limit = (uint64_t)value;
    else
        *(uint32_t *)limit = (uint32_t)value;
    return true;
}

typedef struct option {
    const char *name, *value_name; /* A flag has no value. */
    unsigned commands;
    const char *help;
    bool (*set)(options *to, const char *text, lmb_error *error);
    size_t offset; /* Of a flag's bool, or of text that is kept as it is. */
} option;

static const option known_options[] = {
    {"-o", "OUT", POSE | RENDER | BAKE, "the file to write; also --output", .set = set_output},
    {"-o", "OUT.json", VIEW, "the scene file that Save writes; also --output", .set = set_output},
    {"--json", NULL, INFO, "print JSON", .offset = offsetof(options, json)},
    {"--time", "S", POSE | RENDER, "the time in seconds (0)", .set = set_time},
    {"--time", "S", VIEW, "open paused at this time", .set = set_time},
    {"--seconds", "S", RENDER, "an animation's length (the clip's, or 3 when simulating)", .set = set_seconds},
    {"--fps", "N", RENDER, "frames a second (30)", .set = set_fps},
    {"--size", "WxH", RENDER, "pixels (800x600)", .set = set_size},
    {"--size", "WxH", VIEW, "the window's size (1200x760)", .set = set_size},
    {"--orbit", "DEGREES", RENDER | VIEW, "move the camera round the subject; 180 shows its other side",
     .set = set_orbit},
    {"--overlay", "NAME", RENDER | VIEW, "show the wireframe, skeleton, cage or colliders; repeatable",
     .set = add_overlay},
    {"--gpu", NULL, EVERY_COMMAND & ~INFO, "step soft bodies in compute shaders, and skin in the vertex shader",
     .offset = offsetof(options, gpu)},
    {"--seconds", "S", BAKE, "each simulated clip's length (its own, or 3 without one)", .set = set_seconds},
    {"--fps", "N", BAKE, "keys a second, before those that are not needed are dropped (60)", .set = set_key_rate},
    {"--loop", NULL, BAKE, "make seamless each clip whose own ends match", .offset = offsetof(options, loop)},
    {"--pre-roll", "S", BAKE, "simulate this long before the first key (0)", .set = set_pre_roll},
    {"--as", "FORM", BAKE, "what moving vertices become: bones or morphs (bones)", .set = set_form},
    {"--bones", "N", BAKE, "the most bones to add (32)", .set = set_bone_count},
    {"--tolerance", "X", BAKE, "the error to aim for, as a share of the model's size (0.2%)", .set = set_tolerance},
    {"--clip", "NAME", BAKE, "a clip to simulate, or none; repeatable; the rest are kept (all)", .set = add_baked_clip},
    {"--clip", "NAME", SHOWING, "the clip to loop: a name, an index or none (the first)",
     .offset = offsetof(options, clip)},
    {"--clips-from", "FILE", EVERY_COMMAND, "add this file's clips, by the names of their bones; repeatable",
     .set = add_clip_file},
    {"--skin", "FILE", EVERY_COMMAND, "an MD2's skin (the one found beside it)", .set = set_skin},
    {"--split", "HOW", EVERY_COMMAND, "cut an MD2's frames into clips: quake2, or NAME=FIRST-LAST; repeatable",
     .set = add_split},
    {"--soft", "KIND", EVERY_COMMAND, "simulate as jelly, cloth, balloon, poke, fluid, rig or flesh; repeatable",
     .set = add_soft},
    {"--part", "NAME", EVERY_COMMAND, "limit the --soft before it to this mesh node; repeatable", .set = add_part},
    {"--structure", "HOW", EVERY_COMMAND, "hold the jelly before it by a cage, or springs: pairs or edges (cage)",
     .set = set_structure},
    {"--raymarch", NULL, EVERY_COMMAND, "draw the fluid before it from its droplets, with no mesh",
     .set = set_raymarch},
    {"--bone", "NAME", EVERY_COMMAND, "limit the rig or flesh before it to this joint; repeatable", .set = add_bone},
    {"--paint", "CHANNEL", EVERY_COMMAND, "vertex colours say where the flesh or cloth before it is free: red to alpha",
     .set = set_paint},
    {"--self-collision", NULL, EVERY_COMMAND, "the --soft before it collides with itself", .set = set_self_collision},
    {"--tear", "STRAIN", EVERY_COMMAND, "the cloth or balloon before it tears when stretched by this share",
     .set = set_tear},
    {"--yield", "STRAIN", EVERY_COMMAND, "the jelly before it keeps any strain past this as a dent", .set = set_yield},
    {"--spring", "BONE", EVERY_COMMAND, "make the chain from this bone swing; repeatable", .set = add_spring},
    {"--amount", "X", EVERY_COMMAND, "for the --soft or --spring before it: above 1 is softer, below 1 firmer (1)",
     .set = set_amount},
    {"--hide", "NAME", EVERY_COMMAND, "leave this mesh node out; repeatable", .set = add_hide},
    {"--wind", "X,Y,Z", EVERY_COMMAND, "the air's velocity in m/s", .set = set_wind},
    {"--travel", "SPEED", EVERY_COMMAND, "motion along +z in m/s that is felt but not shown", .set = set_travel},
    {"--scale", "X", EVERY_COMMAND, "metres per model unit (a lone model is simulated as 1 m across)",
     .set = set_scale},
    {"--asset-root", "DIR", EVERY_COMMAND, "let models refer to files in this folder too",
     .offset = offsetof(options, asset_root)},
    {"--threads", "N", EVERY_COMMAND, "threads to use (one per core)", .set = set_threads},
    {"--simd", "SET", EVERY_COMMAND, "scalar, sse2, avx2, avx512 or neon (the best)", .set = set_simd},
    {"--limit", "NAME=N", EVERY_COMMAND, "change a limit, such as seconds (600), frames (3600) or size (4096)",
     .set = set_limit},
    {"--help", NULL, EVERY_COMMAND, "print this", .offset = offsetof(options, help)},
    {0},
};

static bool starts_with_name(const char *word, const char *name) {
    size_t length = strcspn(word, "=");
    return strlen(name) == length && strncmp(word, name, length) == 0;
}

static const option *find_option(command_id command, const char *word, lmb_error *error) {
    if (starts_with_name(word, "--output")) word = "-o";
    if (starts_with_name(word, "-h")) word = "--help";
    const option *found = NULL;
    for (const option *known = known_options; known->name; known++) {
        if (!starts_with_name(word, known->name)) continue;
        if (known->commands & command) return known;
        found = known;
    }
    if (!found)
        lmb_error_set(error, LMB_ERROR_ARGUMENT, "unknown option %s", word);
    else
        lmb_error_set(error, LMB_ERROR_ARGUMENT, "%s does not apply to this command", found->name);
    return NULL;
}

/* Moves `*words` on if the value is a word of its own. */
static bool take_option(command_id command, char ***words, options *to, lmb_error *error) {
    const option *taken = find_option(command, **words, error);
    if (!taken) return false;
    const char *equals = strchr(**words, '=');
    void *member = (char *)to + taken->offset;
    if (!taken->value_name) {
        if (equals) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s takes no value", taken->name);
        if (!taken->set) *(bool *)member = true;
        if (!taken->set || taken->set(to, NULL, error)) return true;
        lmb_error_prefix(error, "%s", taken->name);
        return false;
    }
    const char *text = equals ? equals + 1 : *++*words;
    if (!text || (!equals && strncmp(text, "--", 2) == 0))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s needs a value: %s", taken->name, taken->value_name);
    if (!taken->set) *(const char **)member = text;
    if (!taken->set || taken->set(to, text, error)) return true;
    lmb_error_prefix(error, "%s %s", taken->name, text);
    return false;
}

static bool take_words(command_id command, char **words, options *to, lmb_error *error) {
    bool options_ended = false;
    for (; *words && !to->help; words++) {
        if (!options_ended && strcmp(*words, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && **words == '-') {
            if (!take_option(command, &words, to, error)) return false;
        } else if (to->input) {
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "two inputs, %s and %s; expected one", to->input, *words);
        } else {
            to->input = *words;
        }
    }
    return true;
}

static bool check_complete(command_id command, const options *parsed, lmb_error *error) {
    if (!parsed->input) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "no INPUT: name a model or a scene file");
    if ((command & (POSE | RENDER | BAKE)) && !parsed->output)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "no output: give -o OUT");
    uint32_t whole_count = 0;
    for (uint32_t i = 0; i < parsed->soft_count; i++) whole_count += !parsed->softs[i].parts.count;
    return whole_count <= 1 || LMB_FAIL(error, LMB_ERROR_ARGUMENT, "only one --soft may go without a --part");
}

bool parse_options(command_id command, char **words, int word_count, lmb_arena *arena, options *parsed,
                   lmb_error *error) {
    *parsed = (options){.command = command, .arena = arena, .fps = 30, .width = 800, .height = 600};
    if (command == VIEW) parsed->width = 1200, parsed->height = 760;
    if (command == BAKE) parsed->fps = 0;
    parsed->limits = (tool_limits){600, 3600, 4096, {.bones = 256}, lmb_context_limits(NULL)};
    size_t most = (size_t)word_count + 1;
    parsed->softs = lmb_arena_allocate(arena, most, sizeof *parsed->softs, error);
    const char **names = lmb_arena_allocate(arena, 5 * most, sizeof *names, error);
    parsed->md2.ranges = lmb_arena_allocate(arena, most, sizeof *parsed->md2.ranges, error);
    parsed->springs = lmb_arena_allocate(arena, most, sizeof *parsed->springs, error);
    if (!parsed->softs || !parsed->springs || !names || !parsed->md2.ranges) return false;
    parsed->hide.names = names;
    parsed->softs[0].parts.names = names + most;
    parsed->softs[0].bones.names = names + 2 * most;
    parsed->clip_files.names = names + 4 * most;
    parsed->baked_clips.names = names + 3 * most;
    if (!take_words(command, words, parsed, error)) return false;
    if (parsed->baked_clips.count) parsed->clip = parsed->baked_clips.names[0];
    return parsed->help || (check_complete(command, parsed, error) &&
                            check_limit(parsed->threads, "threads", "threads", parsed->limits.library.threads, error));
}

void print_options(command_id command) {
    for (const option *shown = known_options; shown->name; shown++) {
        if (!(shown->commands & command)) continue;
        int width = 17 - (int)strlen(shown->name);
        printf("  %s %-*s %s\n", shown->name, width, shown->value_name ? shown->value_name : "", shown->help);
    }
}

bool check_limit(double what, const char *unit, const char *name, uint32_t limit, lmb_error *error) {
    return what <= limit || LMB_FAIL(error, LMB_ERROR_LIMIT, "%.10g %s is past the limit of %u; --limit %s=N raises it",
                                     what, unit, limit, name);
}
