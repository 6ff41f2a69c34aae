static lmb_model *fox;
static lmb_renderer *renderer;
