/* Touches: those that a soft desc scripts, and those at a ray's hit. */
#include "base/check.h"
#include "deform/ray.h"
#include "stage/stage.h"

typedef struct lmb_scripted_poke {
    lmb_poke_desc desc;
    const lmb_part *part;
    lmb_ray_hit hit;   /* On the part as it was added, in the shape's space. */
    lmb_vec3 velocity; /* In the shape's space. */
    uint32_t particle; /* What it lands on if the body has not the part's vertices. */
    double landed;     /* How many of its repeats are past. */
} lmb_scripted_poke;

static bool check_poke(const lmb_poke_desc *desc, lmb_error *error) {
    return lmb_check_range("lmb_poke_desc.time", desc->time, 0, 1e9, error) &&
           (desc->period == 0 || lmb_check_range("lmb_poke_desc.period", desc->period, 1e-6, 1e9, error)) &&
           lmb_check_vec3("lmb_poke_desc.point", desc->point, 1e9, error) &&
           lmb_check_vec3("lmb_poke_desc.direction", desc->direction, 1e9, error) &&
           lmb_check_range("lmb_poke_desc.strength", desc->strength, -1e4, 1e4, error) &&
           lmb_check_range("lmb_poke_desc.radius", desc->radius, 0, 1e6, error);
}

static void find_nearest_vertex(const lmb_soft_binding *binding, lmb_vec3 point, lmb_scripted_poke *poke) {
    for (uint32_t p = 0; p < binding->part_count; p++) {
        const lmb_vertices *part = &binding->parts[p]->vertices;
        for (uint32_t v = 0; v < part->count; v++) {
            lmb_vec3 at = lmb_mat4_point(&part->transform, part->positions[v]);
            float distance = lmb_v3_length(lmb_v3_sub(at, point));
            if (poke->part && distance >= poke->hit.distance) continue;
            poke->part = binding->parts[p];
            poke->hit = (lmb_ray_hit){.distance = distance, .point = at, .vertices = {v, v, v}, .weights = {1}};
        }
    }
}

static bool find_hit(const lmb_soft_binding *binding, const lmb_ray *ray, lmb_scripted_poke *poke, lmb_error *error) {
    lmb_ray_search search;
    if (!lmb_ray_search_start(&search, ray, error)) return false;
    for (uint32_t p = 0; p < binding->part_count; p++) {
        const lmb_vertices *part = &binding->parts[p]->vertices;
        lmb_ray_target target = {part->mesh, (const float *)part->positions, 0, &part->transform, NULL};
        if (lmb_ray_search_try(&search, &target, part->mirrored)) poke->part = binding->parts[p];
    }
    poke->hit = search.hit;
    return true;
}

static bool aim(const lmb_soft_binding *binding, const lmb_mat4 *model_to_shape, lmb_bounds bounds,
                lmb_scripted_poke *poke, lmb_error *error) {
    const lmb_poke_desc *desc = &poke->desc;
    if (!check_poke(desc, error)) return false;
    lmb_ray ray = {.origin = lmb_mat4_point(model_to_shape, desc->point), .direction = desc->direction};
    if (lmb_v3_is_zero(ray.direction)) {
        find_nearest_vertex(binding, ray.origin, poke);
        ray.direction = lmb_v3_sub(lmb_bounds_center(bounds), poke->hit.point);
    } else if (!find_hit(binding, &ray, poke, error)) {
        return false;
    }
    float strength = lmb_or_default(desc->strength, 3 * lmb_bounds_size(bounds));
    poke->velocity = lmb_v3_scale(lmb_v3_unit(ray.direction), strength);
    return poke->part || LMB_FAIL(error, LMB_ERROR_ARGUMENT, "its ray misses the body");
}

bool lmb_binding_aim_pokes(lmb_actor *actor, lmb_soft_binding *binding, const lmb_soft_desc *desc,
                           const lmb_mat4 *model_to_shape, lmb_error *error) {
    if (!desc->poke_count) return true;
    binding->pokes = lmb_arena_allocate(&actor->arena, desc->poke_count, sizeof *binding->pokes, error);
    if (!binding->pokes) return false;
    lmb_bounds bounds = lmb_bounds_empty();
    for (uint32_t p = 0; p < binding->part_count; p++) {
        const lmb_vertices *part = &binding->parts[p]->vertices;
        bounds = lmb_bounds_union(bounds, lmb_bounds_transform(part->bounds, &part->transform));
    }
    for (; binding->poke_count < desc->poke_count; binding->poke_count++) {
        lmb_scripted_poke *poke = &binding->pokes[binding->poke_count];
        poke->desc = desc->pokes[binding->poke_count];
        if (aim(binding, model_to_shape, bounds, poke, error)) continue;
        lmb_error_prefix(error, "poke %u", binding->poke_count);
        return false;
    }
    return true;
}

static lmb_vec3 particle_at(const lmb_body_view *body, uint32_t index) {
    return lmb_v3(body->positions[index].x, body->positions[index].y, body->positions[index].z);
}

static bool body_has_vertices(const lmb_part *part) {
    return part->dented.positions || (part->soft && !part->vertices.remeshed);
}

void lmb_binding_anchor_pokes(const lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding) {
    lmb_body_view body = lmb_body_data(stage->world, binding->body);
    for (uint32_t i = 0; i < binding->poke_count; i++) {
        lmb_scripted_poke *poke = &binding->pokes[i];
        if (body_has_vertices(poke->part)) continue;
        lmb_vec3 point = lmb_v3_add(lmb_quat_rotate(actor->placement.rotation, poke->hit.point),
                                    lmb_v3_sub(actor->placement.position, body.origin));
        float least = INFINITY;
        for (uint32_t p = 0; p < body.particle_count; p++) {
            float distance = lmb_v3_length(lmb_v3_sub(particle_at(&body, p), point));
            if (distance < least) poke->particle = p;
            least = lmb_min(distance, least);
        }
    }
}

/* The corners of the face that was hit, as the body has them now, relative to its origin. */
static void corners_in_body(const lmb_body_view *body, const lmb_part *part, const lmb_ray_hit *hit,
                            lmb_vec3 corners[3]) {
    const lmb_embedding *embedding = lmb_rest_shape_data(body->shape)->embedding + part->first_vertex;
    for (int c = 0; c < 3; c++) {
        const lmb_embedding *rides = &embedding[hit->vertices[c]];
        corners[c] = lmb_v3(0, 0, 0);
        for (int i = 0; i < 4; i++)
            corners[c] = lmb_v3_add_scaled(corners[c], particle_at(body, rides->particles[i]), rides->weights[i]);
    }
}

static lmb_vec3 point_in_body(const lmb_body_view *body, const lmb_part *part, const lmb_ray_hit *hit) {
    lmb_vec3 corners[3], point = {0};
    corners_in_body(body, part, hit, corners);
    for (int c = 0; c < 3; c++) point = lmb_v3_add_scaled(point, corners[c], hit->weights[c]);
    return lmb_v3_add(body->origin, point);
}

/* How many of its repeats fall before the end of that many steps. A time that is a whole number of steps, but for
 * rounding, belongs to the step that starts then. */
static double repeats_within(const lmb_poke_desc *desc, double steps, double step_seconds) {
    double since = (steps - 1e-4) * step_seconds - desc->time;
    return since <= 0 ? 0 : desc->period == 0 ? 1 : ceil(since / desc->period);
}

void lmb_binding_land_pokes(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding) {
    for (uint32_t i = 0; i < binding->poke_count; i++) {
        lmb_scripted_poke *poke = &binding->pokes[i];
        double due = repeats_within(&poke->desc, actor->steps, stage->clock.step_seconds);
        if (!(due > poke->landed)) continue;
        poke->landed = due;
        lmb_body_view body = lmb_body_data(stage->world, binding->body);
        if (!body.shape) return;
        lmb_vec3 point = body_has_vertices(poke->part) ? point_in_body(&body, poke->part, &poke->hit)
                                                       : lmb_v3_add(body.origin, particle_at(&body, poke->particle));
        lmb_vec3 velocity = lmb_quat_rotate(actor->placement.rotation, poke->velocity);
        lmb_error error;
        if (!lmb_body_poke(stage->world, binding->body, point, poke->desc.radius, velocity, &error))
            lmb_warn(stage->context, "actor \"%s\": poke %u is left out: %s", actor->name, i, error.message);
    }
}

lmb_vec3 lmb_hit_body_point(const lmb_stage *stage, const lmb_part *part, const lmb_ray_hit *hit) {
    if (!part->dented.positions) return hit->point;
    lmb_body_view body = lmb_body_data(stage->world, part->binding->body);
    return body.shape ? point_in_body(&body, part, hit) : hit->point;
}

/* Along the first edge, across it, and out of the face. False if it has no area. */
static bool axes_of(const lmb_vec3 corners[3], lmb_vec3 axes[3]) {
    axes[0] = lmb_v3_unit(lmb_v3_sub(corners[1], corners[0]));
    axes[2] = lmb_v3_unit(lmb_v3_cross(axes[0], lmb_v3_sub(corners[2], corners[0])));
    axes[1] = lmb_v3_cross(axes[2], axes[0]);
    return !lmb_v3_is_zero(axes[2]);
}

/* Turns a direction at the animated face as that face is turned in the body. */
static lmb_vec3 direction_in_body(const lmb_body_view *body, const lmb_part *part, const lmb_ray_hit *hit,
                                  lmb_vec3 direction) {
    lmb_vec3 shown[3], resting[3], from[3], to[3], turned = {0};
    for (int c = 0; c < 3; c++)
        shown[c] = lmb_mat4_direction(&part->vertices.transform, part->vertices.positions[hit->vertices[c]]);
    corners_in_body(body, part, hit, resting);
    if (!axes_of(shown, from) || !axes_of(resting, to)) return direction;
    if (part->vertices.mirrored != lmb_mat4_mirrors(&part->mesh_to_shape)) to[2] = lmb_v3_scale(to[2], -1);
    for (int a = 0; a < 3; a++) turned = lmb_v3_add_scaled(turned, to[a], lmb_v3_dot(direction, from[a]));
    return turned;
}

static bool poke_part(lmb_stage *stage, lmb_actor *actor, const lmb_stage_hit *hit, float radius, lmb_vec3 velocity,
                      lmb_error *error) {
    if (!lmb_check_range("lmb_stage_hit.part", hit->part, 0, actor->part_count - 1.0, error) ||
        !lmb_check_range("radius", radius, 0, 1e6, error) || !lmb_check_vec3("velocity", velocity, 1e6, error))
        return false;
    const lmb_part *part = &actor->parts[hit->part];
    if (lmb_part_is_water(actor, part))
        return lmb_water_poke(stage, actor->water, &part->vertices, hit->surface.point, radius, velocity, error);
    if (!part->binding) return true;
    lmb_body_view body = lmb_body_data(stage->world, part->binding->body);
    if (body.shape && part->dented.positions) {
        for (int c = 0; c < 3; c++)
            if (!lmb_check_range("lmb_ray_hit.vertices", hit->surface.vertices[c], 0, part->vertices.count - 1.0,
                                 error))
                return false;
        velocity = direction_in_body(&body, part, &hit->surface, velocity);
    }
    return lmb_body_poke(stage->world, part->binding->body, hit->body_point, radius, velocity, error);
}

bool lmb_stage_poke(lmb_stage *stage, const lmb_stage_hit *hit, float radius, lmb_vec3 velocity, lmb_error *error) {
    if (!hit) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "hit is NULL");
    if (!hit->surface.found) return true;
    lmb_actor *actor = lmb_stage_actor(stage, hit->actor, error);
    return actor && (poke_part(stage, actor, hit, radius, velocity, error) || lmb_blame_actor(error, actor->name));
}
