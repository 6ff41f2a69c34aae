/* A small engine with joint transforms of its own, for the spring bone tests. */
#ifndef TEST_SOFT_SPRING_HOST_H
#define TEST_SOFT_SPRING_HOST_H

#include "support/expect.h"

#define DEGREES (LMB_PI / 180)

enum { HOST_NODES = 64 };

typedef struct host {
    uint32_t parents[HOST_NODES], count;
    lmb_transform root, animated[HOST_NODES], posed[HOST_NODES];
    lmb_spring_joint joints[HOST_NODES];
    lmb_spring_collider colliders[HOST_NODES];
    lmb_spring_link links[HOST_NODES];
    lmb_springs_desc desc; /* The counts of its rig are those of the lists above. */
    lmb_springs *springs;
    double time;
} host;

/* With node 0, a body that does not swing. */
host host_new(void);
uint32_t host_add_node(host *h, uint32_t parent, lmb_vec3 position);
/* Springs `bones` nodes in a line that starts at `start` on the parent. Returns the last. */
uint32_t host_add_chain(host *h, uint32_t parent, lmb_vec3 start, lmb_vec3 span, int bones,
                        lmb_spring_settings settings);
void host_add_collider(host *h, lmb_spring_collider collider);
/* A ring of eight linked chains of four bones, 0.45 m long, round a leg that hangs from the node it returns. */
uint32_t host_add_skirt(host *h);
lmb_spring_skeleton host_skeleton(const host *h);
/* Points the desc at the host's lists. */
const lmb_springs_desc *host_desc(host *h);
void host_start(host *h);
void host_finish(host *h);

void host_frame(host *h, double seconds);
/* Frames of 1/60 s with nothing moving. */
void host_wait(host *h, double seconds);
/* Moves and turns the root along a figure of eight of that size, which starts at rest. */
void host_dance(host *h, double time, float size);

/* In the world's axes, measured from the root. */
lmb_vec3 host_point(const host *h, uint32_t node, lmb_vec3 point);
lmb_vec3 host_tip(const host *h, uint32_t node);
/* Of the node's swing. */
double host_angle(const host *h, uint32_t node);
/* The most that any node's rotation differs. */
double host_difference(const host *a, const host *b);

float distance_to_segment(lmb_vec3 point, lmb_vec3 from, lmb_vec3 to);

#endif
