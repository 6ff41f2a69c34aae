static lmb_rest_shape *cloth;
static lmb_body_id id;
