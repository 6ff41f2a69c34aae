static const float *bind_positions, *weights;
static const uint8_t *bones;
static lmb_mat4 *palette;
static float fraction, *skinned, *normals;
