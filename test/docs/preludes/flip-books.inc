static lmb_node_id node;
static lmb_clip **clips;
static uint32_t clip_count;
static lmb_model *body, *blaster;
static const lmb_image *skins[2], *blaster_skin;
static bool up_key, left_key;
