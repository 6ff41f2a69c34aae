/* What thin contact keeps for each body.
 *
 * A search lists the pairs of features that could touch within a window of substeps, if every point keeps within its
 * `slack` of a straight path. Each substep then measures those pairs exactly. It also follows each from where all were
 * last safe, so one that has passed through is put back, however fast it went. */
#ifndef LMB_SOFT_THIN_STATE_H
#define LMB_SOFT_THIN_STATE_H

#include "soft/island/hull.h"
#include "soft/thin/thin.h"

/* Each has one corner more than its number. */
typedef enum lmb_feature_kind { LMB_POINT, LMB_EDGE, LMB_FACE, LMB_FEATURE_KINDS } lmb_feature_kind;

/* In the order of their patches, and padded by a group. */
typedef struct lmb_features {
    uint32_t *corners[3];    /* Byte offsets into the arrays of points. */
    float *low[3], *high[3]; /* Their boxes through the window. Only a search has them. */
    uint32_t count;
} lmb_features;

enum { LMB_PATCH_FACES = 16, LMB_PATCH_FEATURES = 3 * LMB_PATCH_FACES, LMB_PATCH_NEIGHBOURS = 14 };

/* A leaf of the tree: a few faces, and those of their points and edges that no earlier patch has. */
typedef struct lmb_patch {
    uint32_t first[LMB_FEATURE_KINDS], count[LMB_FEATURE_KINDS];
    uint32_t neighbours[LMB_PATCH_NEIGHBOURS], neighbour_count; /* Later patches that share a point with it. */
    bool in_one_piece;
    lmb_vec3 axis; /* Through the window, its faces' normals are within `spread` of this. */
    float spread;
} lmb_patch;

typedef struct lmb_thin lmb_thin;

/* Points of `a` with faces of `b`, or edges of both. The masks have a bit for each lane. */
typedef struct lmb_pair_group {
    uint32_t corners[4][LMB_GROUP];
    float normal[3 * LMB_GROUP]; /* From b to a. */
    float (*along)[LMB_GROUP]; /* Two rows: the weights of the face's last two corners, or of each edge's second end. */
    float gap[LMB_GROUP];      /* To keep. */
    float found_at[LMB_GROUP]; /* How far apart the search found them, if they are to be eased apart. */
    lmb_thin *a, *b;
    bool of_edges;
    uint32_t live, touching, crossed;
    float clearance; /* How much closer any must come before it touches. */
} lmb_pair_group;

/* An edge of `a` that was through a face of `b` as the step began. */
typedef struct lmb_crossing {
    lmb_thin *a, *b;
    uint32_t corners[5];
    float weights[5];
    lmb_vec3 way_out; /* For the edge. */
} lmb_crossing;

/* Points on crossed features, as disjoint sets. */
typedef struct lmb_knots {
    uint32_t *sets;  /* `LMB_NONE` for a point in none. */
    lmb_vec3 *pulls; /* Per root. */
} lmb_knots;

struct lmb_thin {
    const struct lmb_thin_kernels *kernels;
    const lmb_embedding *embedding; /* NULL where the points are the particles. */
    uint32_t point_count;
    bool is_sheet;
    bool reserved;        /* Until it is, it has no arrays and no nodes. */
    const uint32_t *skin; /* A solid's triangles, wound outwards. */
    uint32_t skin_count;
    lmb_features features[LMB_FEATURE_KINDS]; /* A solid has points and sharp edges, unless it meets itself. */
    uint32_t (*wings)[2];                     /* Per edge: the far corners of its faces, or `LMB_NONE`. */
    lmb_box_node *nodes;
    lmb_bounds *boxes;  /* Per node, */
    lmb_patch *patches; /* as these are. */
    uint32_t node_count;
    lmb_vec4 *normals[2]; /* Per face, as the window starts and ends. They lie over `groups`, until any is found. */

    /* Per point, padded. All but the first are relative to the origin of the island's first body. */
    lmb_vec4 *rest; /* The w is its radius. */
    lmb_vec4 *at;
    lmb_vec4 *safe;      /* Where it was when nothing had crossed. */
    lmb_vec4 *from, *to; /* Its path through the window, less the island's drift. */
    lmb_vec3 *outward;   /* For a solid, or NULL. */
    lmb_vec4 *was;       /* Per particle: its shift after the last substep's contacts. */

    lmb_pair_group *groups;
    float (
        *alongs)[2][LMB_GROUP]; /* Per group. They lie over the features' boxes, and last from measuring to pushing. */
    uint32_t group_count, group_capacity;
    lmb_crossing *crossings;
    uint32_t crossing_count, crossing_capacity;
    lmb_knots knots;
    bool knotted;
    /* Left after it was placed, torn or knotted. Easing at other times would make layers under a load tremble. */
    uint32_t easing_steps;

    /* For this step. */
    lmb_body *body;
    bool engaged; /* It is near a sheet, or collides with itself. */
    lmb_vec3 offset;
    float gap, slack;
    float travel; /* The furthest that a point has moved since it was last located, less the drift. */

    /* The island's window, which its first body keeps. */
    struct lmb_window {
        uint32_t start, length; /* In substeps. */
        lmb_vec3 drift;         /* In each. */
    } window;
};

typedef struct lmb_thin_island {
    lmb_body *const *bodies;
    uint32_t count;
} lmb_thin_island;

static inline const lmb_vec4 *lmb_point_at(const lmb_vec4 *points, uint32_t offset) {
    return (const lmb_vec4 *)((const char *)points + offset);
}

static inline bool lmb_thin_meet(const lmb_thin *a, const lmb_thin *b) {
    return a == b ? a->body->self_collision && a->features[LMB_FACE].count
                  : (a->is_sheet || b->is_sheet) && lmb_filters_meet(a->body->filter, b->body->filter);
}

/* search.c: fills the groups from the paths, and the crossings too if asked. False if it ran out of room for groups. */
bool lmb_thin_search(lmb_thin_island island, bool for_crossings);

/* knots.c */
void lmb_knots_clear(lmb_thin *thin);
void lmb_knots_add(lmb_thin *a, uint32_t edge, lmb_thin *b, uint32_t face);
/* Once all are added. */
void lmb_knots_aim(lmb_thin_island island);
/* Drops the pairs that would hold a crossing in place. */
void lmb_knots_release(lmb_pair_group *group);

/* push.c */
void lmb_thin_push_apart(const lmb_pair_group *group, uint32_t lanes, float progress, float share_of_gap);
void lmb_thin_ease_out(const lmb_crossing *crossing);

/* What starts too close is eased apart through the window, by this share of its gap. */
#define LMB_THIN_EASING 0.25f
enum { LMB_THIN_EASING_STEPS = 8 };

#endif
