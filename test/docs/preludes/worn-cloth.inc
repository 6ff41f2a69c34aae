static lmb_skinned_part cape, body;
static lmb_body_id id;
static lmb_mat4 *rest, *joints, *joints_at_frame_time;
static float fraction, *vertices;
static void (*my_skin)(const lmb_skinned_part *, const lmb_mat4 *, float *);
