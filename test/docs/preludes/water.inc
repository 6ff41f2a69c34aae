static lmb_model *sheet;
static lmb_actor_id water;
static lmb_vec3 boat, normal, velocity;
static lmb_stage_hit hit;
static float height, x, z;
static double seconds;
static uint32_t count;
static float *still;
static lmb_vertex_streams streams;
