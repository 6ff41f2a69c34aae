/* Outside opinions of a glTF file that limber wrote. The program needs `require_node_judges`. Each call starts Node,
 * which takes a few tenths of a second, so ask for many files or poses at once. */
#ifndef TEST_SUPPORT_GLTF_JUDGES_H
#define TEST_SUPPORT_GLTF_JUDGES_H

#include <limber/math.h>

/* These fail the test if the Khronos validator finds an error. */
void expect_valid_gltf(const char *path);
void expect_valid_gltfs(const char *const *paths, size_t count);

typedef struct played_pose {
    const char *path;
    int clip;              /* Its index, or -1 for the rest pose. */
    uint32_t vertex_count; /* Of the answer. */
    double time;           /* Not wrapped: past its end a clip holds its last pose. */
    /* The answer, to `free`: in world space, every vertex of each shown mesh node, in the order of the file's nodes and
     * their primitives. */
    lmb_vec3 *vertices;
} played_pose;

/* Fills in what three.js makes of each pose. Keep those of one file together. */
void play_in_three_js(played_pose *poses, size_t count);

#endif
