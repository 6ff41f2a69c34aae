static lmb_body_id id;
static void (*add_segment)(lmb_vec3, lmb_vec4, lmb_vec4);
