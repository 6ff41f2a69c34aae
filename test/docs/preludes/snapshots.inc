static void *buffer;
static size_t capacity, despawn_count;
static int saved_frame, now;
static void (*apply_input)(lmb_stage *, int);
typedef struct { lmb_actor_desc desc; int spawned_in, frame; } despawn;
static despawn *despawns;
