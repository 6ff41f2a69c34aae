static lmb_model *duck;
static const lmb_vec4 *balls, *colors;
static lmb_vec3 center;
static uint32_t count;
static void (*my_grow)(lmb_surface_buffers *, uint32_t, uint32_t);
