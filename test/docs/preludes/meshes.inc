static const float *floats, *weights;
static struct { lmb_vec3 position; uint8_t rgba[4]; } *vertices;
static const uint16_t *triangles;
static float *out_positions, *out_normals;
static uint32_t target_count;
static void (*draw)(lmb_section);
