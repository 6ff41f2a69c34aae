/* A contact is a plane, which is only true near where it was found. So a body looks again whenever it may have moved
 * part of a grain against a neighbour: once a step in a pile, and every few substeps in a crash. */
#include "soft/island/look.h"

#include "base/check.h"
#include "soft/island/encounters.h"
#include "soft/island/nearest.h"
#include "soft/island/ridges.h"

/* In grains. */
#define TRAVEL_BETWEEN_LOOKS 0.75f
#define OPPOSING_BIAS 0.02f
#define BURIED_DEPTH 1.0f
#define DEEPEST_CROSSING 0.5f /* Of two ridges, or of a body in itself. */
#define FURTHEST_STAND_OFF 0.12f

#define STAND_OFF 0.4f /* In spacings, for each radian. */

/* Cosines between a point's normal and a face's. */
#define SAME_WAY 0.9f
#define NOT_OPPOSED 0.3f
#define OPPOSED (-0.2f)

#define BLUNT_COSINE 0.5f
#define WING_SINE 0.25f /* How far a ridge's face may rise over the plane of its contact. */

/* Only some of a fine hull's points look for a way out from any depth, which is the dearest search. */
enum { FEWEST_BURIED = 3, MOST_THAT_ALL_SOUND = 64, ONE_SOUNDS_IN = 4 };

enum { FIRST_FACADE_FEATURE = 1 << 30 };

typedef struct pair {
    lmb_body *own, *other;
    const lmb_hull_pose *ours, *theirs;
    uint32_t first_feature;
    lmb_vec3 offset; /* From the own body's origin to the other's. */
    float grain, margin, slack;
    float seconds;      /* That speeds are multiplied by, for how far things may get. */
    float reach, radii; /* How far apart they may be and still meet: the hulls, and the balls round their points. */
    uint32_t buried;
} pair;

static float radius_at(const lmb_body *body, const lmb_embedding *point) {
    return body->shape->radii ? body->shape->radii[point->particles[0]] : 0;
}

static lmb_vec3 velocity_of(const lmb_spot *spot) {
    lmb_vec3 sum = {0, 0, 0};
    for (int p = 0; p < 3; p++)
        if (spot->points[p] && spot->weights[p] != 0)
            sum = lmb_v3_add_scaled(sum, lmb_embedded(spot->points[p], spot->body->velocities), spot->weights[p]);
    return sum;
}

static lmb_encounter *meet_if_near(const pair *two, const lmb_spot *own, const lmb_spot *other, lmb_vec3 normal,
                                   float gap, uint32_t feature) {
    if (gap > two->slack &&
        gap > two->slack + two->seconds * lmb_v3_dot(lmb_v3_sub(velocity_of(other), velocity_of(own)), normal))
        return NULL;
    return lmb_meet(own, other, normal, gap, two->first_feature + feature);
}

/* The nearest way out is not the way that a point came in if it faces as the point does, as at the rim of a stack.
 * Returns whether it is too far in to tell. */
static bool find_way_in(const pair *two, lmb_search search, lmb_nearest *nearest) {
    float alike = lmb_v3_dot(search.facing, nearest->normal);
    search.radius = BURIED_DEPTH * two->grain;
    if (alike <= NOT_OPPOSED) return nearest->distance < -search.radius && !lmb_v3_is_zero(search.facing);
    if (nearest->distance > (alike > SAME_WAY ? search.bias : 0)) return false;
    search.most_alike = OPPOSED;
    lmb_nearest opposed;
    if (!lmb_hull_nearest(two->theirs, &search, &opposed) || lmb_v3_dot(search.facing, opposed.normal) > 0) return true;
    *nearest = opposed;
    return false;
}

static bool sounds(const lmb_hull *hull, uint32_t point) {
    return !hull || hull->point_count <= MOST_THAT_ALL_SOUND || point % ONE_SOUNDS_IN == 0;
}

/* A sheet's edges cut the corner between its particles, so those stand further off where the hull curves. */
static float stand_off(const pair *two, const lmb_nearest *nearest) {
    if (two->ours->hull || !two->own->shape->view.particles.triangle_count) return 0;
    const lmb_hull_pose *pose = two->theirs;
    float tilt = 0;
    for (int c = 0; c < 3; c++)
        tilt += nearest->weights[c] * lmb_v3_length(lmb_v3_cross(pose->normals[pose->hull->faces[nearest->face][c]],
                                                                 pose->face_normals[nearest->face]));
    return lmb_min(STAND_OFF * tilt * two->own->shape->spacing, FURTHEST_STAND_OFF * two->grain);
}

/* `squared` is its distance from the other's boxes. */
static void meet_point(pair *two, const lmb_embedding *point, uint32_t index, lmb_search search, float squared) {
    const lmb_member *theirs = two->other->member;
    const lmb_hull *hull = two->theirs->hull;
    float clearance = two->margin + radius_at(two->own, point);
    float speed = lmb_v3_length(lmb_v3_sub(lmb_embedded(point, two->own->velocities), theirs->mean_velocity));
    search.radius = clearance + two->other->shape->largest_radius + two->slack + two->seconds * (speed + theirs->stir);
    if (!(squared < search.radius * search.radius)) return;
    bool itself = two->own == two->other;
    if (itself)
        search.radius = lmb_max(search.radius, DEEPEST_CROSSING * two->grain);
    else if (squared == 0 && hull->form != LMB_HULL_BALLS)
        search.radius =
            sounds(two->ours->hull, index) ? INFINITY : lmb_max(search.radius, DEEPEST_CROSSING * two->grain);

    lmb_nearest nearest;
    if (!lmb_hull_nearest(two->theirs, &search, &nearest)) return;
    if (itself && nearest.distance < -DEEPEST_CROSSING * two->grain) return;
    bool buried = !itself && hull->form != LMB_HULL_BALLS && find_way_in(two, search, &nearest);
    if (!buried && lmb_v3_dot(search.facing, nearest.normal) > (itself ? OPPOSED : NOT_OPPOSED)) return;
    const uint32_t *c = hull->faces[nearest.face];
    lmb_spot own = {two->own, {point}, {1}};
    lmb_spot other = {two->other,
                      {&hull->points[c[0]], &hull->points[c[1]], &hull->points[c[2]]},
                      {nearest.weights[0], nearest.weights[1], nearest.weights[2]}};
    float gap = nearest.distance - clearance - radius_at(two->other, other.points[0]) - stand_off(two, &nearest);
    lmb_encounter *encounter = meet_if_near(two, &own, &other, nearest.normal, gap, index);
    if (encounter) encounter->buried = buried || (nearest.distance < 0 && !lmb_v3_is_zero(search.facing));
    two->buried += buried;
}

static void meet_points(pair *two, const lmb_hull_kernels *kernels, float reach) {
    const lmb_body *body = two->own;
    const lmb_hull *hull = two->ours->hull;
    bool itself = body == two->other;
    lmb_approach approach = {two->ours, two->theirs, two->offset, reach};
    lmb_search search = {.bias = OPPOSING_BIAS * two->grain, .most_alike = itself ? OPPOSED : INFINITY};
    uint32_t count = hull ? hull->point_count : body->shape->view.particles.particle_count;
    for (uint32_t first = 0; first < count; first += LMB_GROUP) {
        float squared[LMB_GROUP];
        for (uint32_t near = kernels->near_points(&approach, body, first, squared); near; near &= near - 1) {
            uint32_t i = first + lmb_lowest_bit(near);
            if (i >= count) break;
            lmb_vec3 at =
                hull ? two->ours->places[i] : lmb_v3_add(lmb_xyz(body->positions[i]), lmb_xyz(body->shifts[i]));
            lmb_embedding point = hull ? hull->points[i] : lmb_at_particle(i);
            search.point = lmb_v3_add(at, two->offset);
            search.facing = hull ? two->ours->normals[i] : lmb_v3(0, 0, 0);
            search.own_point = itself ? i : LMB_NONE;
            meet_point(two, &point, i, search, squared[i - first]);
        }
    }
}

static float outwardness(const lmb_hull_pose *pose, const lmb_ridge *ridge, lmb_vec3 way) {
    return lmb_v3_dot(lmb_v3_add(pose->normals[ridge->ends[0]], pose->normals[ridge->ends[1]]), way);
}

/* A blunt ridge need only face that way, since a sharp one presses it into a valley. Otherwise, whether nothing of the
 * ridge's two faces stands further out along `normal` than it does. */
static bool crests(const lmb_hull_pose *pose, const lmb_ridge *ridge, lmb_vec3 normal) {
    if (!lmb_is_sharp_now(pose, ridge)) return outwardness(pose, ridge, normal) > 2 * BLUNT_COSINE;
    const lmb_vec3 *places = pose->places;
    for (int w = 0; w < 2; w++) {
        lmb_vec3 wing = lmb_v3_sub(places[ridge->wings[w]], places[ridge->ends[0]]);
        float rise = lmb_v3_dot(wing, normal);
        if (rise > 0 && rise * rise > WING_SINE * WING_SINE * lmb_v3_dot(wing, wing)) return false;
    }
    return true;
}

static lmb_spot along_ridge(lmb_body *body, const lmb_hull *hull, const lmb_ridge *ridge, float share) {
    const lmb_embedding *points = hull->points;
    return (lmb_spot){body, {&points[ridge->ends[0]], &points[ridge->ends[1]]}, {1 - share, share}};
}

static void cross_ridges(const void *data, uint32_t own_index, uint32_t other_index) {
    const pair *two = data;
    const lmb_hull *hull = two->ours->hull;
    const lmb_ridge *own = &hull->ridges[own_index], *other = &two->theirs->hull->ridges[other_index];
    if (two->own->member->slot > two->other->member->slot && lmb_is_sharp_now(two->theirs, other))
        return; /* It has its turn. */
    const lmb_vec3 *ours = two->ours->places, *theirs = two->theirs->places;
    lmb_vec3 a = lmb_v3_sub(ours[own->ends[1]], ours[own->ends[0]]);
    lmb_vec3 b = lmb_v3_sub(theirs[other->ends[1]], theirs[other->ends[0]]), across = lmb_v3_cross(a, b);
    lmb_vec3 way = lmb_v3_sub(lmb_v3_add(ours[own->ends[0]], two->offset), theirs[other->ends[0]]);
    float squared = lmb_v3_dot(across, across);
    lmb_vec3 normal = lmb_v3_scale(across, (outwardness(two->theirs, other, across) < 0 ? -1 : 1) / sqrtf(squared));
    float distance = lmb_v3_dot(way, normal);
    if (distance < -DEEPEST_CROSSING * two->grain || outwardness(two->ours, own, normal) > 0 ||
        !crests(two->theirs, other, normal) || !crests(two->ours, own, lmb_v3_scale(normal, -1)))
        return;
    lmb_vec3 turned = lmb_v3_cross(way, across);
    float s = lmb_v3_dot(b, turned), t = lmb_v3_dot(a, turned);
    lmb_spot here = along_ridge(two->own, hull, own, s / squared),
             there = along_ridge(two->other, two->theirs->hull, other, t / squared);
    uint32_t feature = (uint32_t)(hull->point_count + own_index + (uint64_t)hull->ridge_count * other_index);
    meet_if_near(two, &here, &there, normal, distance - two->margin, feature);
}

/* The ways out of a deep overlap point all round, and would crush both bodies. So they all push one way. */
static void part_bodies(const pair *two) {
    lmb_member *member = two->own->member;
    lmb_vec3 axis = lmb_v3_sub(lmb_v3_add(lmb_bounds_center(two->ours->node_bounds[0]), two->offset),
                               lmb_bounds_center(two->theirs->node_bounds[0]));
    if (!(lmb_v3_length(axis) > OPPOSING_BIAS * two->grain))
        axis = lmb_v3(0, member->slot > two->other->member->slot ? 1 : -1, 0);
    axis = lmb_v3_unit(axis);
    uint32_t first = member->encounter_count;
    while (first && member->encounters[first - 1].other == two->other) first--;
    uint32_t kept = first;
    for (lmb_encounter *m = member->encounters + first; m < member->encounters + member->encounter_count; m++) {
        if (m->buried) lmb_encounter_part(two->own, m, axis);
        if (lmb_v3_dot(m->normal, axis) > 0) member->encounters[kept++] = *m;
    }
    member->encounter_count = kept;
}

static float passing_speed(const lmb_body *own, const lmb_body *other) {
    const lmb_member *a = own->member, *b = other->member;
    return lmb_v3_length(lmb_v3_sub(a->mean_velocity, b->mean_velocity)) + a->stir + b->stir;
}

static float common_grain(const lmb_body *a, const lmb_body *b) {
    return lmb_min(a->member->hull.grain, b->member->hull.grain);
}

/* An outline has an inside only for others in its plane. */
static bool can_enter(const lmb_body *own, const lmb_body *other) {
    const lmb_hull *ours = own->shape->hull, *theirs = other->shape->hull;
    return theirs && (theirs->form != LMB_HULL_OUTLINE || (ours && ours->form == LMB_HULL_OUTLINE));
}

static void meet_hulls(pair *two) {
    const lmb_hull *own = two->ours->hull;
    float reach = two->reach, radii = two->radii;
    if (own && lmb_turned_boxes_apart(&two->ours->box, &two->theirs->box, two->offset, reach + radii)) return;
    const lmb_hull_kernels *kernels = LMB_PICK_SIMD(lmb_hull_kernels, two->own->simd);
    meet_points(two, kernels, reach + radii);
    if (two->buried < FEWEST_BURIED && two->own != two->other && own && two->theirs->hull->ridge_count)
        lmb_search_ridges(&(lmb_ridge_search){kernels,
                                              {two->ours, two->theirs, two->offset, reach},
                                              lmb_max(reach, DEEPEST_CROSSING * two->grain),
                                              cross_ridges,
                                              two});
}

static const lmb_hull_pose *as_drawn(const lmb_member *member) {
    return member->facade.hull ? &member->facade : &member->hull;
}

static pair pair_up(const lmb_body *own, const lmb_body *other, float seconds, float gravity) {
    pair two = {.ours = &own->member->hull,
                .theirs = &other->member->hull,
                .offset = lmb_origin_offset(own, other),
                .grain = common_grain(own, other)};
    two.margin = own == other ? 0 : lmb_max(own->material.collision_margin, other->material.collision_margin);
    two.slack = LMB_ENCOUNTER_SLACK * two.grain + gravity * seconds * seconds;
    two.seconds = LMB_ENCOUNTER_HASTE * seconds;
    two.reach = two.margin + two.slack + two.seconds * passing_speed(own, other);
    two.radii = own->shape->largest_radius + other->shape->largest_radius;
    return two;
}

/* A body with no hull has no extent, and may be anywhere. */
static bool extents_meet(const lmb_member *own, const lmb_member *other, const pair *two) {
    lmb_bounds box = lmb_box_placed(own->extent, two->offset, two->reach + two->radii);
    return !own->hull.hull || !other->hull.hull || lmb_boxes_overlap(&box, &other->extent);
}

bool lmb_sees_any(const lmb_body *body, float gravity) {
    const lmb_member *member = body->member;
    for (uint32_t n = 0; n < member->neighbor_count; n++) {
        pair two = pair_up(body, member->neighbors[n], body->step_seconds, gravity);
        if (extents_meet(member, member->neighbors[n]->member, &two)) return true;
    }
    return false;
}

static void look_at(lmb_body *own, lmb_body *other, float seconds, float gravity) {
    if (!own->member->fitted || !other->member->fitted || !can_enter(own, other)) return;
    pair two = pair_up(own, other, seconds, gravity);
    if (!extents_meet(own->member, other->member, &two)) return;
    two.own = own, two.other = other;
    meet_hulls(&two);
    if (two.buried >= FEWEST_BURIED) {
        part_bodies(&two);
    } else if (own != other && (own->member->facade.hull || other->member->facade.hull)) {
        two.ours = as_drawn(own->member);
        two.theirs = as_drawn(other->member);
        two.first_feature = FIRST_FACADE_FEATURE;
        meet_hulls(&two);
    }
}

/* At most `most`, and at least 1. */
static uint32_t substeps_to_pass(const lmb_body *own, const lmb_body *other, uint32_t most) {
    float room = TRAVEL_BETWEEN_LOOKS * common_grain(own, other),
          pace = passing_speed(own, other) * own->substep_seconds;
    if (!can_enter(own, other) || !(pace * (float)most > room)) return most;
    return pace < room ? (uint32_t)(room / pace) : 1;
}

void lmb_look_round(lmb_body *body, uint32_t substep, float gravity) {
    lmb_member *member = body->member;
    uint32_t left = body->substeps - substep, span = left;
    for (uint32_t n = 0; n < member->neighbor_count; n++) span = substeps_to_pass(body, member->neighbors[n], span);
    uint32_t looks = (left + span - 1) / span;
    span = (left + looks - 1) / looks;
    member->next_look = substep + span;
    member->widest_gap = INFINITY;
    member->met = 0;
    for (uint32_t n = 0; n < member->neighbor_count; n++) {
        look_at(body, member->neighbors[n], (float)span * body->substep_seconds, gravity);
        if (n < 64 && member->encounter_count &&
            member->encounters[member->encounter_count - 1].other == member->neighbors[n])
            member->met |= UINT64_C(1) << n;
    }
}
