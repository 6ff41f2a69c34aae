static uint32_t *parents, node_count, tail_bone;
static lmb_transform *animated, *posed, root;
static lmb_spring_joint *joints;
static lmb_actor_id fox;
static void (*my_engine_animate)(lmb_transform *, lmb_transform *);
static void (*my_engine_skin)(const lmb_transform *);
