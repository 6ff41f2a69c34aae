/* Touches: those that a soft desc scripts, and those at a ray's hit. */
#include "base/check.h"
#include "deform/ray.h"
#include "stage/stage.h"

typedef struct lmb_scripted_poke {
    lmb_poke_desc desc;
    const lmb_part *part;
    lmb_ray_hit hit;   /* On the part as it was added, in the shape's space. */
    lmb_vec3 velocity; /* In the shape's space. */
    lmb_vec3 velocity_in_mesh;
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

float lmb_influence_at(lmb_array array, uint32_t vertex, uint32_t influence) {
    float value;
    array.data = (const char *)array.data + (size_t)influence * lmb_scalar_size(array.type);
    array.components = 1;
    lmb_array_read(&array, vertex, 1, 1, &value);
    return value;
}

/* The joints' blend at the hit. If the mesh's weights were released, its main joint stands in. */
static lmb_mat4 skin_at(const lmb_part *part, const lmb_ray_hit *hit) {
    const lmb_vertices *pose = &part->vertices;
    lmb_array weights = lmb_mesh_array(pose->mesh, LMB_BONE_WEIGHTS),
              joints = lmb_mesh_array(pose->mesh, LMB_BONE_INDICES);
    lmb_mat4 sum = {{0}};
    float total = 0;
    for (int c = 0; weights.data && joints.data && c < 3; c++)
        for (uint32_t i = 0; i < weights.components; i++) {
            float weight = hit->weights[c] * lmb_influence_at(weights, hit->vertices[c], i);
            float joint = lmb_influence_at(joints, hit->vertices[c], i);
            if (!(weight > 0 && joint >= 0 && joint < (float)pose->joint_count)) continue;
            for (int e = 0; e < 16; e++) sum.m[e] += weight * pose->joints[(uint32_t)joint].m[e];
            total += weight;
        }
    if (total == 0) return pose->joints[part->prepared->decoded.main_joint];
    for (int e = 0; e < 15; e++) sum.m[e] /= total;
    sum.m[15] = 1;
    return sum;
}

/* The direction in the mesh's own space that the part's pose shows as this one. */
static lmb_vec3 direction_in_mesh(const lmb_part *part, const lmb_ray_hit *hit, lmb_vec3 direction) {
    lmb_mat4 skin = part->vertices.joint_count ? skin_at(part, hit) : lmb_mat4_identity(), to_mesh;
    lmb_mat4 to_world = lmb_mat4_mul(&part->vertices.transform, &skin);
    return lmb_mat4_inverse(&to_world, &to_mesh) ? lmb_mat4_direction(&to_mesh, direction) : lmb_v3(0, 0, 0);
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
        lmb_ray_target target = {part->mesh, (const float *)part->positions, .transform = &part->transform};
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
    if (!poke->part) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "its ray misses the body");
    poke->velocity_in_mesh = direction_in_mesh(poke->part, &poke->hit, poke->velocity);
    return true;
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
        /* It was aimed at the clip's first pose, and a poke body is the mesh at rest. */
        if (poke->part->dented.positions)
            poke->velocity = lmb_mat4_direction(poke->part->mesh_to_shape, poke->velocity_in_mesh);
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

/* The place that was hit, as the body has it now. */
static lmb_vec3 point_in_body(const lmb_body_view *body, const lmb_part *part, const lmb_ray_hit *hit) {
    const lmb_embedding *embedding = lmb_rest_shape_data(body->shape)->embedding + part->first_vertex;
    lmb_vec3 point = {0};
    for (int c = 0; c < 3; c++) {
        const lmb_embedding *rides = &embedding[hit->vertices[c]];
        for (int i = 0; i < 4; i++)
            point =
                lmb_v3_add_scaled(point, particle_at(body, rides->particles[i]), hit->weights[c] * rides->weights[i]);
    }
    return lmb_v3_add(body->origin, point);
}

/* How many of its repeats fall before the end of that many steps. */
static double repeats_within(const lmb_stage *stage, const lmb_poke_desc *desc, double steps) {
    double since = lmb_script_time_since(stage, steps, desc->time);
    return since <= 0 ? 0 : desc->period == 0 ? 1 : ceil(since / desc->period);
}

void lmb_binding_land_pokes(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding) {
    for (uint32_t i = 0; i < binding->poke_count; i++) {
        lmb_scripted_poke *poke = &binding->pokes[i];
        double due = repeats_within(stage, &poke->desc, actor->steps);
        if (!(due > poke->landed)) continue;
        poke->landed = due;
        lmb_body_read_back(stage->world, binding->body);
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

void lmb_binding_archive_pokes(lmb_soft_binding *binding, lmb_archive *archive) {
    lmb_archive_same(archive, binding->poke_count, "the number of pokes");
    for (uint32_t i = 0; i < binding->poke_count; i++) lmb_archive_doubles(archive, &binding->pokes[i].landed, 1);
}

lmb_vec3 lmb_hit_body_point(const lmb_stage *stage, const lmb_part *part, const lmb_ray_hit *hit) {
    if (lmb_binding_follows(part->soft)) {
        lmb_transform shown = lmb_transform_from_mat4(&part->vertices.transform);
        return lmb_placement_carried((lmb_placement){hit->point, {.w = 1}},
                                     (lmb_placement){shown.position, shown.rotation}, part->soft->pins_after)
            .position;
    }
    if (!part->dented.positions) return hit->point;
    lmb_body_view body = lmb_body_data(stage->world, part->binding->body);
    return body.shape ? point_in_body(&body, part, hit) : hit->point;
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
    if (part->dented.positions) {
        for (int c = 0; c < 3; c++)
            if (!lmb_check_range("lmb_ray_hit.vertices", hit->surface.vertices[c], 0, part->vertices.count - 1.0,
                                 error))
                return false;
        velocity = direction_in_mesh(part, &hit->surface, velocity);
        if (!part->vertices.offloaded) /* Or that is the body's space already. */
            velocity =
                lmb_quat_rotate(part->binding->pins_after.rotation, lmb_mat4_direction(part->mesh_to_shape, velocity));
    }
    return lmb_body_poke(stage->world, part->binding->body, hit->body_point, radius, velocity, error);
}

bool lmb_stage_poke(lmb_stage *stage, const lmb_stage_hit *hit, float radius, lmb_vec3 velocity, lmb_error *error) {
    if (!hit) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "hit is NULL");
    if (!hit->surface.found) return true;
    lmb_actor *actor = lmb_stage_actor(stage, hit->actor, error);
    return actor && (poke_part(stage, actor, hit, radius, velocity, error) || lmb_blame_actor(error, actor->name));
}
