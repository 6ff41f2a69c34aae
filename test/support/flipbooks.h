/* Made-up flip-book models. Their targets' names are given as one string, with spaces between. */
#ifndef TEST_SUPPORT_FLIPBOOKS_H
#define TEST_SUPPORT_FLIPBOOKS_H

#include <limber/limber.h>

enum { MOST_FRAMES = 128, FRAME_NAMES_SIZE = 2048 };

/* Targets 0 to 3, and 4 to 9. */
#define STAND_AND_RUN "stand1 stand2 stand3 stand4 run1 run2 run3 run4 run5 run6"
/* Two frames of each of a walker's usual animations. */
#define ALL_MOVES                                                                                                      \
    "stand1 stand2 run1 run2 jump1 jump2 attack1 attack2 crwalk1 crwalk2 crstand1 crstand2 crattack1 crattack2"

/* A triangle whose lowest point at rest is at `lowest`. Each frame lies lower still. */
lmb_mesh *flipbook_mesh(const char *names, float lowest);
/* That mesh on the second of two nodes, with clips made by `desc`, which may be NULL. */
lmb_model *flipbook_model(const char *names, float lowest, const lmb_flipbook_desc *desc);
enum { FLIPBOOK_NODE = 1 };
lmb_image *one_pixel_image(void);

/* Appends `least` to 7 frames of that word, each numbered differently from all before. */
void add_random_frames(char names[FRAME_NAMES_SIZE], const char *word, uint32_t least, uint64_t *seed);
/* Words of every form that the two naming rules tell apart, some in several runs, and strays between. No name is
 * only digits, since JavaScript lists such keys first and three.js's blender then miscounts. */
void random_frame_names(char names[FRAME_NAMES_SIZE], uint32_t least, uint64_t *seed);
/* Mostly a frame's length; sometimes round, none, long or negative. */
double random_time_step(uint64_t *seed);
/* The mesh's target names as a JSON list. Valid until the next call. */
const char *target_names_json(const lmb_mesh *mesh);

/* The weights listed as `[target] = weight` must be so, and the rest 0. */
#define expect_weights(weights, count, ...)                                                                            \
    check_weights(weights, count, (const double[MOST_FRAMES]){__VA_ARGS__}, __FILE__, __LINE__)
#define expect_node_weights(graph, node, ...)                                                                          \
    expect_weights(lmb_node_weights(graph, node, NULL), lmb_mesh_morphs(lmb_node_mesh(graph, node))->target_count,     \
                   __VA_ARGS__)
void check_weights(const float *weights, uint32_t count, const double *expected, const char *file, int line);

#endif
