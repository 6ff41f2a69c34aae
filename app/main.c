#include "commands.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* One without `run` is known but not supported. */
typedef struct command {
    const char *name, *synopsis, *summary;
    command_id id;
    exit_status (*run)(const options *given);
} command;

#ifndef LIMBER_WITH_GLFW
exit_status run_view(const options *given) {
    (void)given;
    lmb_error error;
    lmb_error_set(&error, LMB_ERROR_UNSUPPORTED,
                  "this build has no viewer; install GLFW 3.3 (libglfw3-dev on Debian or Ubuntu) and build again with "
                  "LIMBER_GL on");
    return report(&error, FAILED);
}
#endif

static const command commands[] = {
    {"info", "INPUT [--json]", "Prints counts, clips, bounds and the node tree.", INFO, run_info},
    {"pose", "INPUT [--time S] -o OUT.obj", "Writes the world-space geometry at that time.", POSE, run_pose},
#ifdef LIMBER_WITH_GL
    {"render", "INPUT [--time S] [--seconds S] [--fps N] [--size WxH] -o OUT",
     "Draws a .png still, or a .gif or .webp animation. Needs no display.", RENDER, run_render},
#else
    {.name = "render"},
#endif
    {"view", "INPUT [-o OUT.json]", "Opens a window to orbit, play, poke, drag and tune in.", VIEW, run_view},
    {"bake", "INPUT [--seconds S] [--fps N] [--loop] [--as bones|morphs] -o OUT.glb",
     "Writes the motion as plain glTF; with nothing to simulate, converts the model.", BAKE, run_bake},
    {0},
};

static const char INPUT_HELP[] =
    "INPUT is a model (.gltf, .glb, .vrm, .md2, .obj, .pod, .fbx, .dae) or a scene file (.json).";

static void print_overview(FILE *to) {
    fprintf(to, "limber plays, simulates, draws and bakes deforming meshes.\n\nusage:\n");
    for (const command *shown = commands; shown->name; shown++)
        if (shown->run) fprintf(to, "  limber %s %s\n      %s\n", shown->name, shown->synopsis, shown->summary);
    fprintf(to, "  limber COMMAND --help\n  limber --version\n\n%s\n\n", INPUT_HELP);
    fprintf(to, "example:\n  limber render model.obj --soft jelly -o jelly.gif\n");
}

static exit_status print_help(const command *chosen) {
    printf("usage: limber %s %s [options]\n\n%s\n%s\n\noptions (defaults in brackets):\n", chosen->name,
           chosen->synopsis, chosen->summary, INPUT_HELP);
    print_options(chosen->id);
    return SUCCEEDED;
}

static exit_status run_command(const command *chosen, char **words, int word_count) {
    lmb_arena arena = {0};
    lmb_error error;
    options given;
    exit_status status;
    if (parse_options(chosen->id, words, word_count, &arena, &given, &error)) {
        status = given.help ? print_help(chosen) : chosen->run(&given);
    } else {
        status = report(&error, BAD_USAGE);
        fprintf(stderr, "usage: limber %s %s\n`limber %s --help` lists the options.\n", chosen->name, chosen->synopsis,
                chosen->name);
    }
    lmb_arena_clear(&arena);
    return status;
}

static exit_status dispatch(char **words, int word_count) {
    if (word_count < 1) {
        print_overview(stderr);
        return BAD_USAGE;
    }
    if (strcmp(words[0], "--version") == 0) return print_version();
    bool help = strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 || strcmp(words[0], "help") == 0;
    if (help && word_count == 1) {
        print_overview(stdout);
        return SUCCEEDED;
    }
    const char *name = words[help ? 1 : 0];
    const command *chosen = commands;
    while (chosen->name && strcmp(chosen->name, name) != 0) chosen++;
    if (chosen->run) return help ? print_help(chosen) : run_command(chosen, words + 1, word_count - 1);
    lmb_error error;
    if (chosen->name)
        lmb_error_set(&error, LMB_ERROR_UNSUPPORTED, "`limber %s` is not supported by this build", name);
    else
        lmb_error_set(&error, LMB_ERROR_ARGUMENT, "unknown command %s; `limber --help` lists them", name);
    return report(&error, BAD_USAGE);
}

int main(int argc, char **argv) {
    argv = start_program(&argc, argv);
    if (!argv) return report(&(lmb_error){LMB_ERROR_MEMORY, "out of memory"}, FAILED);
    exit_status status = dispatch(argv + 1, argc - 1);
    clear_progress();
    end_if_interrupted();
    if (fflush(stdout) == 0 && !ferror(stdout)) return (int)status;
    fprintf(stderr, "error: cannot write to standard output: %s\n", strerror(errno));
    return FAILED;
}
