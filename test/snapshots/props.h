/* Small models for snapshots and random scenes, and the calls that those tests share. */
#ifndef TEST_SNAPSHOTS_PROPS_H
#define TEST_SNAPSHOTS_PROPS_H

#include "support/expect.h"

#define STEP (1.0 / 60)

extern lmb_error error;

/* Each is about 1 across and centred on the origin. The flag hangs in the xy plane, and the pond lies flat. The puppet
 * is a column "body" on the joints "hip", "waist" and "chest", with a morph, a skinned "cape" behind it, and the bones
 * "tail" and "tuft" with a "bobble". Its clips are "sway", "stride", which carries the hip along z, and "bow". */
typedef enum prop { PROP_CUBE, PROP_BALL, PROP_FLAG, PROP_POND, PROP_PUPPET, PROP_COUNT } prop;

typedef struct props {
    lmb_model *models[PROP_COUNT];
} props;

props props_make(void);
void props_free(props *all);

typedef struct snapshot {
    uint8_t *bytes;
    size_t size;
} snapshot;

enum { VERSION_AT = 8, SIZE_AT = 16, CHECKSUM_AT = 24, HEADER_SIZE = 32 };

snapshot save(const lmb_stage *stage);
void restore(lmb_stage *stage, snapshot saved);
uint64_t hash_snapshot(const lmb_stage *stage);
/* Makes the header agree with the rest. `size` is a multiple of 4, and at least the header's. */
void mend_checksum(uint8_t *bytes, size_t size);
/* Of what a host sees: ids, vertices, transforms and bodies. It does not go through a snapshot. */
uint64_t hash_shown(const lmb_stage *stage);
lmb_actor_id add_actor(lmb_stage *stage, lmb_actor_desc desc);
/* None if there is none. */
lmb_actor_id find_actor(const lmb_stage *stage, const char *name);
void run(lmb_stage *stage, int steps);
/* From an environment variable, or else the fallback. */
int setting(const char *name, int fallback);

/* A floor, and an actor of every kind, by these names: "jelly", which dents, "flag", which tears, "balloon", "poke",
 * "fluid", "rig", "dancer", with flesh and a worn cape, "walker", with springs and root motion, and "pond". */
lmb_stage *new_troupe(const props *all, const lmb_context *context);
/* Updates from one step to another, with a player's input at fixed steps up to 200. */
void play_troupe(lmb_stage *stage, int from, int to);

#endif
