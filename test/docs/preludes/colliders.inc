static lmb_collider_id platform;
static float seconds;
static void (*play_thud)(lmb_vec3, float);
