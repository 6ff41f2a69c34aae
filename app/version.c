#include "commands.h"

#include <stdio.h>

typedef enum part { RENDERER, EGL, GLFW, GIF, WEBP, ASSIMP, MESHOPT, PART_COUNT } part;

static const struct {
    const char *name, *purpose;
} parts[PART_COUNT] = {
    [RENDERER] = {"limber-gl", "render, view and --gpu"},       [EGL] = {"EGL", "render with no display"},
    [GLFW] = {"GLFW", "view, and render where EGL is lacking"}, [GIF] = {"giflib", "GIF output"},
    [WEBP] = {"libwebp", "WebP textures and output"},           [ASSIMP] = {"assimp", "FBX, Collada and Draco"},
    [MESHOPT] = {"meshoptimizer", "EXT_meshopt_compression"},
};

static const bool is_built[PART_COUNT + 1] = {
#ifdef LIMBER_WITH_GL
    [RENDERER] = true,
#endif
#ifdef LIMBER_WITH_EGL
    [EGL] = true,
#endif
#ifdef LIMBER_WITH_GLFW
    [GLFW] = true,
#endif
#ifdef LIMBER_WITH_GIF
    [GIF] = true,
#endif
#ifdef LIMBER_WITH_WEBP
    [WEBP] = true,
#endif
#ifdef LIMBER_WITH_ASSIMP
    [ASSIMP] = true,
#endif
#ifdef LIMBER_WITH_MESHOPT
    [MESHOPT] = true,
#endif
    [PART_COUNT] = false, /* C11 has no empty initialiser. */
};

exit_status print_version(void) {
    printf("limber %d.%d.%d\n", LMB_VERSION_MAJOR, LMB_VERSION_MINOR, LMB_VERSION_PATCH);
    for (int i = 0; i < PART_COUNT; i++)
        printf("%-7s %-13s  %s\n", is_built[i] ? "with" : "without", parts[i].name, parts[i].purpose);
    printf("instruction sets on this CPU:");
    for (int simd = LMB_SIMD_BEST + 1; lmb_simd_name((lmb_simd)simd); simd++)
        if (lmb_simd_available((lmb_simd)simd)) printf(" %s", lmb_simd_name((lmb_simd)simd));
    printf("\n");
    return SUCCEEDED;
}
