static lmb_body_id slime;
static lmb_actor_id knight;
static lmb_vec3 stick;
static bool jump;
