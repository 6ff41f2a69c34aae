// Keeps points out of colliders, as the core's soft/collider/points.c does.

// One that is all but pinned would lever its free corners across the room, so it has no mobility.
float mobility_of(uint point) {
    if (probe_count == 0u) return position_of(point).w;
    uvec4 at = table[probes_at + 2u * point];
    vec4 weights = floats_at(probes_at + 2u * point + 1u);
    vec4 inverse_masses = vec4(position_of(at.x).w, position_of(at.y).w, position_of(at.z).w, position_of(at.w).w);
    return dot(weights, sign(inverse_masses)) > 0.1 ? dot(weights * weights, inverse_masses) : 0.0;
}

void shove_particle(uint i, float weight, vec4 effect) {
    vec4 shift = shift_of(i);
    shift_of(i) = vec4(shift.xyz + effect.xyz * (weight * shift.w), shift.w);
    velocity_of(i).w += max(weight, 0.0) * effect.w;
}

void shove_point(uint point, vec4 effect) {
    if (probe_count == 0u) {
        shove_particle(point, 1.0, effect);
        return;
    }
    uvec4 at = table[probes_at + 2u * point];
    vec4 weights = floats_at(probes_at + 2u * point + 1u);
    for (int c = 0; c < 4; c++) shove_particle(at[c], weights[c], effect);
}

// The normal, and in w how deep the end of the way is. A point may safely advance to a tangent plane, so a way that is
// long, or near a sharp edge, is swept.
vec4 depth_after(uint n, vec3 from, vec3 way, vec3 end) {
    bool is_sharp = !is_plane(n) && rounding_of(n) == 0.0;
    float gap = is_sharp ? max(margin, 5e-5 * size) : margin, done = 0.0;
    if (is_plane(n) || (!is_sharp && length(way) < thinnest_of(n) / 2.0)) {
        vec4 found = way_out(n, end);
        return vec4(found.xyz, gap - found.w);
    }
    vec4 deepest = vec4(0);
    for (int i = 0; i < 8; i++) {
        vec4 found = way_out(n, from + way * done);
        float clear = found.w - gap, closing = -dot(way, found.xyz);
        deepest = vec4(found.xyz, closing * (1.0 - done) - clear);
        if (deepest.w <= 0.0 || closing <= 0.0 || clear < thinnest_of(n) / 64.0) break;
        done += clear / closing;
    }
    return deepest;
}

// The move that frees a point, and in w its part along the normal.
vec4 correction(uint n, vec3 moved, vec3 normal, float depth) {
    float rise = dot(moved, normal), push = min(depth, max(ESCAPE_SPEED * substep_seconds - rise, 0.0));
    vec3 slip = moved - normal * rise;
    if (is_ball(n)) slip -= cross(colliders[n].spin.xyz, normal) * (rounding_of(n) * substep_seconds);
    float grip = colliders[n].spin.w * push, slipped = length(slip);
    return vec4(normal * push - slip * (slipped > grip ? grip / slipped : 1.0), push);
}

void meet_point(uint point) {
    float mobility = mobility_of(point);
    vec3 at = of_point(point, 0u);
    for (uint n = 0u; n < collider_count && mobility > 0.0; n++) {
        Motion motion = motion_after(n, work.z + 1u);
        vec3 start = at - colliders[n].center.xyz, anchor = anchor_of(n, point).xyz;
        vec3 shift = seen_by(n, motion, start, of_point(point, 3u * particle_count));
        vec4 depth = depth_after(n, start + anchor, shift - anchor, start + shift);
        vec4 move = depth.w > 0.0 ? correction(n, shift - anchor, depth.xyz, depth.w) : vec4(0);
        anchor_of(n, point) = vec4(shift + move.xyz, 0);
        if (move.w == 0.0) continue;
        vec4 effect = vec4(turned(motion.turn, move.xyz), move.w) / mobility;
        shove_point(point, effect);
        effect_of(n, point) += effect;
    }
}

// A patch of probes, or one particle.
void meet_colliders(uint i) {
    uvec2 points = probe_count == 0u ? uvec2(i, 1) : uvec2(word_at(patches_at, 2u * i), word_at(patches_at, 2u * i + 1u));
    for (uint p = 0u; p < points.y; p++) meet_point(points.x + p);
}
