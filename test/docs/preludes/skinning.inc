static lmb_mat4 *matrices, to_world;
static lmb_vertex_streams shape;
static lmb_model *dragon;
static const float *positions;
static uint32_t stride;
static lmb_vec3 eye, forward;
static void (*leave_mark)(lmb_vec3, lmb_vec3);
