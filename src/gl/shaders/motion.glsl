// What a step does to each particle on its own, as in the core's soft/motion_kernels.c and air.c.

void move_origin(uint i) { position_of(i).xyz -= origin_move.xyz; }

// Its share of the surface, as an area along its normal. Faces may be wound either way.
vec3 sail_of(uint i) {
    vec3 sail = vec3(0);
    for (uint k = word_at(triangles_round_at, i), end = word_at(triangles_round_at, i + 1u); k < end; k++) {
        uvec3 corners = triple_at(triangles_at, word_at(triangles_round_at, k));
        vec3 first = position_of(corners.x).xyz;
        vec3 face = cross(position_of(corners.y).xyz - first, position_of(corners.z).xyz - first);
        sail += face * (dot(sail, face) < 0.0 ? -1.0 / 6.0 : 1.0 / 6.0);
    }
    return sail;
}

vec3 scatter_of(uint i) {
    uint bits = (i + 1u) * 0x9E3779B1u;
    bits = (bits ^ bits >> 15) * 0x85EBCA6Bu;
    return vec3(uvec3(bits >> 8, bits >> 16, bits >> 24) & 255u) / 127.5 - 1.0;
}

// Returns the acceleration by the wind.
vec3 feel_air(uint i, inout vec3 velocity) {
    vec3 sail = sail_of(i);
    float area = length(sail);
    vec3 normal = unit(sail + scatter_of(i) * (0.03 * area));
    float rate = 0.6 * air_drag * area * position_of(i).w * length(wind.xyz - velocity) * seconds;
    float across = rate / (1.0 + rate), along = 0.04 * rate / (1.0 + 0.04 * rate);
    velocity -= velocity * along + normal * ((across - along) * dot(velocity, normal));
    return (wind.xyz * along + normal * ((across - along) * dot(wind.xyz, normal))) / seconds;
}

void start_particle(uint i) {
    vec4 position = position_of(i), rest = rest_of(i);
    vec3 velocity = velocity_of(i).xyz, pull = vec3(0);
    vec3 wobble = velocity - rigid[0].xyz - cross(rigid[1].xyz, position.xyz);
    if (position.w > 0.0) {
        velocity = (velocity - wobble * wobble_lost - brake[0].xyz - cross(brake[1].xyz, position.xyz)) * kept;
        pull = acceleration.xyz;
        if (air_drag > 0.0) pull += feel_air(i, velocity);
    } else {
        velocity = (place.xyz + turned(rotation, rest.xyz) - position.xyz) * (pins_move / seconds);
    }
    last_of(i) = position;
    velocity_of(i) = vec4(velocity, 0);
    shift_of(i) = vec4(0, 0, 0, position.w);
    predicted_of(i) = vec4(0);
    acceleration_of(i) = vec4(pull, rest.w * dot(wobble, wobble));
}

// Item i is a particle, a point, or both.
void start(uint i) {
    if (i < particle_count) start_particle(i);
    for (uint n = 0u; n < collider_count && i < point_count; n++) {
        anchor_of(n, i) = probe_count > 0u ? stray_of(i) : vec4(0);
        effect_of(n, i) = vec4(0);
    }
}

// Only what constraints did to a particle changes its velocity. Differencing whole shifts would round gravity away.
vec3 corrected_velocity(uint i) { return velocity_of(i).xyz + (shift_of(i).xyz - predicted_of(i).xyz) / substep_seconds; }

void release_bends(uint i) { held_of(i) = vec4(0); }

void advance(uint i) {
    vec4 shift = shift_of(i);
    vec3 pull = shift.w > 0.0 ? acceleration.xyz : vec3(0);
    if (air_drag > 0.0) pull = acceleration_of(i).xyz;
    if (bend_hold > 1u) pull += held_of(i).xyz;
    vec3 velocity = corrected_velocity(i) + pull * substep_seconds;
    shift.xyz += velocity * substep_seconds;
    velocity_of(i) = vec4(velocity, velocity_of(i).w);
    shift_of(i) = shift;
    predicted_of(i) = shift;
}

vec3 plane_normal() { return turned(rotation, vec3(0, 0, 1)); }

void flatten(uint i) {
    vec4 shift = shift_of(i);
    if (shift.w > 0.0) shift_of(i).xyz = shift.xyz - plane_normal() * dot(shift.xyz, plane_normal());
}

void finish_particle(uint i) {
    vec4 position = position_of(i);
    vec3 velocity = corrected_velocity(i);
    position.xyz += shift_of(i).xyz;
    if (planar > 0.0 && position.w > 0.0) {
        position.xyz += plane_normal() * dot(place.xyz - position.xyz, plane_normal());
        velocity -= plane_normal() * dot(velocity, plane_normal());
    }
    position_of(i) = position;
    velocity_of(i).xyz = velocity;
}

// A probe carries the way to its anchor into the next step, so that it cannot creep.
void keep_stray(uint probe) {
    vec3 stray = vec3(0);
    for (uint n = 0u; n < collider_count; n++) {
        if (effect_of(n, probe).w <= 0.0) continue;
        Motion motion = motion_after(n, substeps);
        vec3 start = of_point(probe, particle_count) - colliders[n].center.xyz;
        vec3 shift = seen_by(n, motion, start, of_point(probe, 3u * particle_count));
        stray = turned(motion.turn, anchor_of(n, probe).xyz - shift);
    }
    stray_of(probe) = vec4(stray, 0);
}

void finish(uint i) {
    if (i < particle_count) finish_particle(i);
    if (i < probe_count) keep_stray(i);
}
