/* The pointer over the picture: it moves the camera, selects, pokes and pulls. */
#include "viewer.h"

static const float CLICK_SLACK = 4;     /* Points that a click may wander before it is a drag. */
static const float POKE_RADIUS = 0.35f; /* Of the body's size. */
/* m/s for a body 1 m across. They grow with the root of its size, which keeps the look the same. */
static const float POKE_SPEED = 10, FASTEST_SHOVE = 0.25f;

static lmb_world *world_of(const viewer *v) { return lmb_stage_world(v->open->in.stage); }

static lmb_ray pointer_ray(const viewer *v) {
    lmb_camera camera = orbit_camera(&v->orbit);
    rect area = picture_area(v);
    return lmb_camera_ray(&camera, picture_aspect(v), v->ui.x / area.width, v->ui.y / area.height);
}

/* Under the pointer, on the plane that faces the camera through the point first touched. */
static lmb_vec3 pull_target(const viewer *v) {
    lmb_ray ray = pointer_ray(v);
    lmb_vec3 back = orbit_back(&v->orbit);
    float along = lmb_v3_dot(lmb_v3_sub(v->hand.hit.surface.point, ray.origin), back) / lmb_v3_dot(ray.direction, back);
    return lmb_v3_add_scaled(ray.origin, ray.direction, along);
}

/* It holds from the press, so that a moving body can be caught. A pinned spot cannot be held. */
static void touch(viewer *v) {
    hand *h = &v->hand;
    lmb_ray ray = pointer_ray(v);
    if (v->player.seeking || !lmb_stage_ray_cast(v->open->in.stage, &ray, &h->hit, NULL)) return;
    lmb_body_id body = lmb_actor_body(v->open->in.stage, h->hit.actor, h->hit.part);
    if (body.generation && lmb_body_grab(world_of(v), body, h->hit.surface.point, 0, NULL)) h->body = body;
}

void press_hand(viewer *v, int mouse_button, int modifiers) {
    v->hand = (hand){PRESSING, .x = v->ui.x, .y = v->ui.y};
    if (mouse_button != GLFW_MOUSE_BUTTON_LEFT || (modifiers & GLFW_MOD_SHIFT))
        v->hand.gesture = PANNING;
    else if (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT))
        v->hand.gesture = ORBITING;
    else
        touch(v);
}

void move_hand(viewer *v) {
    hand *h = &v->hand;
    float x = v->ui.x - h->x, y = v->ui.y - h->y, height = picture_area(v).height;
    if (h->gesture == PRESSING) {
        if (hypotf(x, y) < CLICK_SLACK) return;
        h->gesture = h->body.generation ? PULLING : ORBITING;
        if (h->gesture == PULLING) {
            select_part(v, h->hit.actor, h->hit.part);
            v->player.playing = true;
        }
    }
    if (h->gesture == ORBITING) turn_orbit(&v->orbit, x / height, y / height);
    if (h->gesture == PANNING) pan_orbit(&v->orbit, x / height, y / height);
    if (h->gesture == PULLING) lmb_body_drag(world_of(v), h->body, pull_target(v), NULL);
    h->x = v->ui.x, h->y = v->ui.y;
}

/* Of the centre of mass of what is not pinned. */
static lmb_vec3 mean_velocity(const viewer *v) {
    lmb_body_view body = lmb_body_data(world_of(v), v->hand.body);
    lmb_vec3 momentum = {0};
    float mass = 0;
    for (uint32_t i = 0; i < body.particle_count; i++) {
        if (body.positions[i].w == 0) continue;
        lmb_vec4 velocity = body.velocities[i];
        momentum = lmb_v3_add_scaled(momentum, lmb_v3(velocity.x, velocity.y, velocity.z), 1 / body.positions[i].w);
        mass += 1 / body.positions[i].w;
    }
    return lmb_v3_scale(momentum, 1 / mass);
}

/* Into the surface, as a dent along the line of sight would hardly show. A poke that sets a firm body wobbling would
 * also knock it over, so a second one, wide enough to be even, takes back most of the shove. */
static void poke(viewer *v) {
    const hand *h = &v->hand;
    float size = lmb_bounds_size(lmb_rest_shape_data(lmb_body_data(world_of(v), h->body).shape)->bounds);
    lmb_vec3 point = h->hit.surface.point, normal = h->hit.surface.normal, before = mean_velocity(v);
    float speed = copysignf(POKE_SPEED * sqrtf(size), lmb_v3_dot(normal, pointer_ray(v).direction));
    lmb_body_poke(world_of(v), h->body, point, POKE_RADIUS * size, lmb_v3_scale(normal, speed), NULL);
    lmb_vec3 shove = lmb_v3_sub(mean_velocity(v), before);
    float excess = lmb_v3_length(shove) - FASTEST_SHOVE * sqrtf(size);
    if (excess > 0)
        lmb_body_poke(world_of(v), h->body, point, 100 * size, lmb_v3_scale(lmb_v3_unit(shove), -excess), NULL);
}

void release_hand(viewer *v) {
    const hand *h = &v->hand;
    if (h->gesture == PRESSING && h->hit.surface.found) {
        select_part(v, h->hit.actor, h->hit.part);
        if (h->body.generation && v->player.playing) poke(v);
    }
    cancel_hand(v);
}

void cancel_hand(viewer *v) {
    if (v->hand.body.generation) lmb_body_let_go(world_of(v), v->hand.body);
    v->hand = (hand){0};
}

/* Where the spot that was touched has gone. */
static lmb_vec3 held_point(const viewer *v) {
    const lmb_stage_hit *hit = &v->hand.hit;
    const lmb_vertices *part = lmb_actor_vertices(v->open->in.stage, hit->actor, hit->part);
    lmb_vec3 point = {0};
    for (int i = 0; i < 3; i++)
        point = lmb_v3_add_scaled(point, part->positions[hit->surface.vertices[i]], hit->surface.weights[i]);
    return lmb_mat4_point(&part->transform, point);
}

/* x and y in the window, and z in front of the camera. */
static lmb_vec3 project(const viewer *v, lmb_vec3 point) {
    rect area = picture_area(v);
    lmb_vec3 sight = lmb_v3_sub(point, orbit_camera(&v->orbit).position);
    float depth = -lmb_v3_dot(sight, orbit_back(&v->orbit));
    float scale = area.height / (2 * depth * tanf(v->orbit.field_of_view / 2));
    return lmb_v3(area.width / 2 + scale * lmb_v3_dot(sight, orbit_right(&v->orbit)),
                  area.height / 2 - scale * lmb_v3_dot(sight, orbit_up(&v->orbit)), depth);
}

static void draw_knob(canvas *c, float x, float y, float radius) {
    fill_disc(c, x, y, radius + 1.5f, CARD_COLOR);
    fill_disc(c, x, y, radius, ACCENT_COLOR);
}

void draw_hand(viewer *v) {
    if (!v->hand.body.generation) return;
    canvas *c = &v->ui.canvas;
    lmb_vec3 held = project(v, held_point(v));
    if (held.z > 0) {
        stroke(c, held.x, held.y, v->ui.x, v->ui.y, 4, CARD_COLOR);
        stroke(c, held.x, held.y, v->ui.x, v->ui.y, 2, ACCENT_COLOR);
        draw_knob(c, held.x, held.y, 4);
    }
    draw_knob(c, v->ui.x, v->ui.y, 7);
}
