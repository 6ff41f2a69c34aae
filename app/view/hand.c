/* The pointer over the picture: it moves the camera, selects, pokes, pulls and cuts. */
#include "viewer.h"

static const float CLICK_SLACK = 4;     /* Points that a click may wander before it is a drag. */
static const float RIPPLE_GAP = 50;     /* Points between the ripples that a drag leaves on water. */
static const float POKE_RADIUS = 0.35f; /* Of the body's size. */
/* m/s for a body 1 m across. They grow with the root of its size, which keeps the look the same. */
static const float POKE_SPEED = 10, FASTEST_SHOVE = 0.25f;
static const float DENT_SPEED = 5; /* For a poke body, in its sizes a second. */

static lmb_world *world_of(const viewer *v) { return lmb_stage_world(v->open->in.stage); }

static lmb_ray ray_through(const viewer *v, float x, float y) {
    lmb_camera camera = orbit_camera(&v->orbit);
    rect area = picture_area(v);
    return lmb_camera_ray(&camera, picture_aspect(v), x / area.width, y / area.height);
}

static lmb_ray pointer_ray(const viewer *v) { return ray_through(v, v->ui.x, v->ui.y); }

/* Through everything that lies behind the stroke. An actor with no cloth has nothing to say. */
static void cut(viewer *v) {
    lmb_stage *stage = v->open->in.stage;
    lmb_ray from = ray_through(v, v->hand.x, v->hand.y), to = pointer_ray(v);
    for (lmb_actor_id actor = {0}; !v->player.seeking && next_actor(stage, &actor);) {
        lmb_bounds bounds = lmb_actor_bounds(stage, actor);
        float reach = 2 * (lmb_v3_length(lmb_v3_sub(lmb_bounds_center(bounds), from.origin)) + lmb_bounds_size(bounds));
        lmb_blade blade = {{from.origin, lmb_v3_add_scaled(from.origin, lmb_v3_unit(from.direction), reach),
                            lmb_v3_add_scaled(to.origin, lmb_v3_unit(to.direction), reach), to.origin}};
        lmb_actor_cut(stage, actor, &blade, NULL);
    }
    v->player.playing = true;
}

/* Under the pointer, on the plane that faces the camera through the point first touched; moved to where the body is,
 * if a clip has carried its surface elsewhere. */
static lmb_vec3 pull_target(const viewer *v) {
    lmb_ray ray = pointer_ray(v);
    lmb_vec3 back = orbit_back(&v->orbit);
    float along = lmb_v3_dot(lmb_v3_sub(v->hand.hit.surface.point, ray.origin), back) / lmb_v3_dot(ray.direction, back);
    lmb_vec3 to_body = lmb_v3_sub(v->hand.hit.body_point, v->hand.hit.surface.point);
    return lmb_v3_add(lmb_v3_add_scaled(ray.origin, ray.direction, along), to_body);
}

static lmb_vec3 particle_at(const lmb_body_view *body, uint32_t index) {
    lmb_vec4 p = body->positions[index];
    return lmb_v3_add(body->origin, lmb_v3(p.x, p.y, p.z));
}

static uint32_t nearest_particle(lmb_body_view body, lmb_vec3 point) {
    uint32_t nearest = 0;
    float least = INFINITY;
    for (uint32_t i = 0; i < body.particle_count; i++) {
        float distance = lmb_v3_length(lmb_v3_sub(particle_at(&body, i), point));
        if (distance < least) least = distance, nearest = i;
    }
    return nearest;
}

static bool is_water(const viewer *v, const lmb_stage_hit *hit) {
    return hit->surface.found && lmb_actor_vertices(v->open->in.stage, hit->actor, hit->part)->waves;
}

/* Fast enough for the steepest ripple that water of any size holds. */
static void splash(viewer *v) {
    lmb_ray ray = pointer_ray(v);
    lmb_stage *stage = v->open->in.stage;
    lmb_stage_hit hit;
    if (lmb_stage_ray_cast(stage, &ray, &hit, NULL) && is_water(v, &hit))
        lmb_stage_poke(stage, &hit, 0, lmb_v3(0, -lmb_bounds_size(lmb_actor_bounds(stage, hit.actor)), 0), NULL);
}

/* It holds from the press, so that a moving body can be caught. A pinned spot cannot be held. */
static void touch(viewer *v) {
    hand *h = &v->hand;
    lmb_ray ray = pointer_ray(v);
    if (v->player.seeking || !lmb_stage_ray_cast(v->open->in.stage, &ray, &h->hit, NULL)) return;
    lmb_body_id body = lmb_actor_body(v->open->in.stage, h->hit.actor, h->hit.part);
    if (!body.generation || !lmb_body_grab(world_of(v), body, h->hit.body_point, 0, NULL)) return;
    h->body = body;
    h->particle = nearest_particle(lmb_body_data(world_of(v), body), h->hit.body_point);
}

void press_hand(viewer *v, int mouse_button, int modifiers) {
    v->hand = (hand){PRESSING, .x = v->ui.x, .y = v->ui.y};
    if (mouse_button != GLFW_MOUSE_BUTTON_LEFT || (modifiers & GLFW_MOD_SHIFT))
        v->hand.gesture = PANNING;
    else if (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT))
        v->hand.gesture = ORBITING;
    else if (v->knife)
        v->hand.gesture = CUTTING;
    else
        touch(v);
}

void move_hand(viewer *v) {
    hand *h = &v->hand;
    float x = v->ui.x - h->x, y = v->ui.y - h->y, height = picture_area(v).height;
    if (h->gesture == CUTTING) return;
    if (h->gesture == PRESSING) {
        if (hypotf(x, y) < CLICK_SLACK) return;
        h->gesture = h->body.generation ? PULLING : is_water(v, &h->hit) ? STIRRING : ORBITING;
        if (h->gesture != ORBITING) {
            select_part(v, h->hit.actor, h->hit.part);
            v->player.playing = true;
        }
    }
    if (h->gesture == STIRRING) {
        if (hypotf(x, y) < RIPPLE_GAP) return;
        splash(v);
    }
    if (h->gesture == ORBITING) turn_orbit(&v->orbit, x / height, y / height);
    if (h->gesture == PANNING) pan_orbit(&v->orbit, x / height, y / height);
    if (h->gesture == PULLING) lmb_body_drag(world_of(v), h->body, pull_target(v), NULL);
    h->x = v->ui.x, h->y = v->ui.y;
}

static lmb_vec3 mean_velocity(const viewer *v) { return lmb_body_motion(world_of(v), v->hand.body).velocity; }

/* Into the surface, as a dent along the line of sight would hardly show. A poke that sets a firm body wobbling would
 * also knock it over, so a second one, wide enough to be even, takes back most of the shove. */
static void poke(viewer *v) {
    const hand *h = &v->hand;
    const lmb_rest_shape_view *shape = lmb_rest_shape_data(lmb_body_data(world_of(v), h->body).shape);
    float size = lmb_bounds_size(shape->bounds);
    lmb_vec3 point = h->hit.body_point, normal = h->hit.surface.normal, before = mean_velocity(v);
    float speed = copysignf(POKE_SPEED * sqrtf(size), lmb_v3_dot(normal, pointer_ray(v).direction));
    if (shape->kind == LMB_SOFT_POKE || shape->kind == LMB_SOFT_FLESH) { /* It cannot be knocked over. */
        lmb_stage_poke(v->open->in.stage, &h->hit, POKE_RADIUS * size,
                       lmb_v3_scale(normal, copysignf(DENT_SPEED * size, speed)), NULL);
        return;
    }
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
        if (is_water(v, &h->hit) && v->player.playing) splash(v);
    }
    if (h->gesture == CUTTING) cut(v);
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
    if (part->remeshed || !part->positions) { /* The vertices that were hit are gone, or only a shader has them. */
        lmb_body_view body = lmb_body_data(world_of(v), v->hand.body);
        return particle_at(&body, v->hand.particle);
    }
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
    canvas *c = &v->ui.canvas;
    if (v->hand.gesture == CUTTING) stroke(c, v->hand.x, v->hand.y, v->ui.x, v->ui.y, 2, ACCENT_COLOR);
    if (!v->hand.body.generation) return;
    lmb_vec3 held = project(v, held_point(v));
    if (held.z > 0) {
        stroke(c, held.x, held.y, v->ui.x, v->ui.y, 4, CARD_COLOR);
        stroke(c, held.x, held.y, v->ui.x, v->ui.y, 2, ACCENT_COLOR);
        draw_knob(c, held.x, held.y, 4);
    }
    draw_knob(c, v->ui.x, v->ui.y, 7);
}
