static lmb_model *knight;
static lmb_vec3 exit_position, start_position, eye, forward;
static lmb_quat exit_rotation, start_rotation;
static void (*draw)(const lmb_vertices *);
static void (*set_uniforms)(const float *, uint32_t, const lmb_mat4 *, uint32_t, const lmb_mat4 *);
static void (*pick)(lmb_actor_id, int, lmb_vec3);
