static lmb_model *fox;
static lmb_mat4 *bone_to_model, *bones, *palette, *inverse_binds;
static uint32_t *parents, bone_count;
static const float *positions, *weights;
static const uint16_t *joints;
static float fraction;
static void (*draw_skinned)(const lmb_mesh *, const lmb_mat4 *, lmb_vec3);
