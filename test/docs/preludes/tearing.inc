static lmb_vec3 last_near, last_far, far, near;
static lmb_actor_id flag;
static uint64_t shown_revision;
static uint32_t original_count;
static struct { float u, v; } *my_uvs;
static void (*resize_my_vertices)(uint32_t);
static void (*upload_my_indices)(const uint32_t *, uint32_t);
