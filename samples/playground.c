#include "playground.h"

/* These suit things about a metre across. */
static const float POKE_RADIUS = 0.3f, POKE_SPEED = 5, GRAB_RADIUS = 0.4f;

static lmb_error error;

void open_playground(playground *p, const char *title, lmb_bounds subject) {
    lmb_vec3 middle = lmb_bounds_center(subject);
    lmb_vec3 eye = lmb_v3_add_scaled(middle, lmb_v3(0.35f, 0.7f, 1.5f), lmb_bounds_size(subject));
    *p = (playground){.view = {.camera = {eye, middle, 0.55f}, .subject = subject}, .poke_radius = POKE_RADIUS};
    open_window(&p->window, title);
    p->stage = lmb_stage_create(NULL, &error);
    require(p->stage && lmb_world_add_collider(lmb_stage_world(p->stage), &(lmb_collider_desc){0}, NULL, &error),
            &error);
}

void close_playground(playground *p) {
    close_window(&p->window);
    lmb_stage_destroy(p->stage);
}

lmb_actor_id add_shape(playground *p, lmb_shape_model_desc shape, lmb_actor_desc desc) {
    lmb_actor_id id = {0};
    desc.model = lmb_model_create_shape(&shape, &error);
    require(desc.model && lmb_stage_add(p->stage, &desc, &id, &error), &error);
    lmb_model_unref(desc.model);
    return id;
}

void place_actor(playground *p, lmb_actor_id actor, lmb_vec3 position, lmb_quat rotation) {
    lmb_transform place = {position, lmb_quat_unit(rotation), {1, 1, 1}};
    require(lmb_node_set_transform(lmb_stage_graph(p->stage), lmb_actor_root(p->stage, actor), &place, &error), &error);
}

void put_back(playground *p, lmb_actor_id actor, lmb_vec3 position, lmb_quat rotation) {
    require(lmb_actor_teleport(p->stage, actor, position, rotation, true, &error), &error);
}

lmb_vec3 pointer_beside(const playground *p, lmb_vec3 point) {
    lmb_ray ray = pointer_ray(&p->window, &p->view.camera);
    lmb_vec3 ahead = lmb_v3_sub(p->view.camera.target, p->view.camera.position);
    float along = lmb_v3_dot(lmb_v3_sub(point, ray.origin), ahead) / lmb_v3_dot(ray.direction, ahead);
    return lmb_v3_add_scaled(ray.origin, ray.direction, along);
}

/* A press pokes whatever is under it, body or water, and keeps hold of a body while the button is down. */
static void press(playground *p) {
    lmb_ray ray = pointer_ray(&p->window, &p->view.camera);
    require(lmb_stage_ray_cast(p->stage, &ray, &p->touched, &error), &error);
    lmb_vec3 inwards = lmb_v3_scale(p->touched.surface.normal, -POKE_SPEED);
    require(lmb_stage_poke(p->stage, &p->touched, p->poke_radius, inwards, &error), &error);
    p->held = lmb_actor_body(p->stage, p->touched.actor, p->touched.part);
    if (!lmb_body_grab(lmb_stage_world(p->stage), p->held, p->touched.body_point, GRAB_RADIUS, NULL))
        p->held = (lmb_body_id){0};
}

static void follow_pointer(playground *p) {
    lmb_world *world = lmb_stage_world(p->stage);
    if (p->window.clicked || !p->window.button_down) {
        lmb_body_let_go(world, p->held);
        p->held = (lmb_body_id){0};
    }
    if (p->window.clicked) press(p);
    /* It may fail, as the sample may have removed what was held. */
    if (p->held.generation) lmb_body_drag(world, p->held, pointer_beside(p, p->touched.body_point), NULL);
}

bool play_frame(playground *p) {
    if (!next_frame(&p->window)) return false;
    follow_pointer(p);
    require(lmb_stage_update(p->stage, p->window.seconds, &error), &error);
    draw_stage(&p->window, p->stage, p->view);
    return true;
}
