/* The keys that drive the selected object over the ground: a loose body by its velocity, anything else by its root. */
#include "viewer.h"

/* m/s for an object 1 m across. It grows with the root of the size, which keeps the look the same. */
static const float SPEED = 1.5f;
static const float ACCELERATION = 25; /* Enough to beat friction and climb a step. */
static const double LONGEST_MOVE = 0.1;

static float key_axis(unsigned keys, unsigned forwards, unsigned backwards) {
    return (float)((keys & forwards) != 0) - (float)((keys & backwards) != 0);
}

static lmb_vec3 wanted_velocity(const viewer *v) {
    unsigned keys = v->steering.keys;
    lmb_vec3 right = orbit_right(&v->orbit), away = lmb_v3_cross(lmb_v3(0, 1, 0), right);
    lmb_vec3 heading = lmb_v3_add_scaled(lmb_v3_scale(right, key_axis(keys, STEER_RIGHT, STEER_LEFT)), away,
                                         key_axis(keys, STEER_AWAY, STEER_NEARER));
    float size = lmb_bounds_size(lmb_actor_bounds(v->open->in.stage, selected_actor(v)));
    return lmb_v3_length(heading) > 0 ? lmb_v3_scale(lmb_v3_unit(heading), SPEED * sqrtf(size)) : heading;
}

static bool is_loose(const viewer *v) {
    lmb_body_view body = lmb_body_data(lmb_stage_world(v->open->in.stage), selected_body(v));
    return motion_of_body(&body) == FALLING && !selected_soft(v)->pin_count;
}

void steer(viewer *v, double seconds) {
    lmb_stage *stage = v->open->in.stage;
    lmb_world *world = lmb_stage_world(stage);
    if (v->steering.body.generation) lmb_body_set_target_velocity(world, v->steering.body, NULL, NULL);
    v->steering.body = (lmb_body_id){0};
    if (!v->steering.keys || !v->open->in.simulated || !selected_object(v)) return;
    lmb_vec3 velocity = wanted_velocity(v);
    if (is_loose(v)) {
        v->steering.body = selected_body(v);
        lmb_body_set_target_velocity(world, v->steering.body, &(lmb_target_velocity){velocity, ACCELERATION, true},
                                     NULL);
        return;
    }
    lmb_transform root = lmb_node_transform(lmb_stage_graph(stage), lmb_actor_root(stage, selected_actor(v)));
    root.position = lmb_v3_add_scaled(root.position, velocity, (float)fmin(seconds, LONGEST_MOVE));
    lmb_actor_move(stage, selected_actor(v), root.position, root.rotation, NULL);
}
