static lmb_actor_id fox;
static uint8_t *pixels;
static GLsizei width, height;
static float mouse_x, mouse_y;
static lmb_stage_hit hit;
static void (*draw_my_interface)(void);
