/* Peers that run in Node, each in a process of its own that takes a step when it is told to. */
#ifndef BENCHMARK_NODE_PEER_H
#define BENCHMARK_NODE_PEER_H

#include "bench.h"

#include <jansson.h>

/* The settings of a case that runs in Node. */
typedef struct node_scene {
    const char *script; /* In this folder, without its extension. */
    const void *settings;
    json_t *(*describe)(const void *settings, lmb_error *error);
    /* Takes what the script reads out after the last step. It fails if the peer did other work than limber. */
    bool (*judge)(const void *settings, const float *values, size_t count, double *measure, lmb_error *error);
} node_scene;

extern const bench_engine rapier_engine, three_engine, three_vrm_engine;
double node_step_seconds(void *state);

extern const node_scene pile_in_node, drape_in_node, pose_in_node, pose_blend_in_node, springs_in_node,
    metaballs_in_node;

json_t *json_floats(const float *values, size_t count);
bool expect_values(size_t count, size_t wanted, lmb_error *error);

#endif
