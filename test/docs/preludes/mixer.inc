static uint32_t count, node_count, hips;
static lmb_transform *pose;
static lmb_clip *walk_clip, *run_clip, *wave_clip, *idle_clip;
static lmb_action_id jump, layer;
static lmb_quat heading;
