// A poke body's step, as in the core's soft/poke*.c. Through it, shifts and predictions hold each particle's offset
// from rest and its rate, in the space of the shape.
#define offset_of(i) shift_of(i).xyz
#define rate_of(i) predicted_of(i).xyz
// For each collider: the deepest press, its particle, and the share of its blow that fits. They are taken by atomics,
// as positive floats are ordered as their bits are.
#define swell_word words[0]
#define depth_word words[4u * work.z + 4u]
#define deepest_word words[4u * work.z + 5u]
#define share_word words[4u * work.z + 6u]

const float CONTACT_SLACK = 1e-4;

vec3 swell_normal_of(uint i) { return seal_count > 0u ? uintBitsToFloat(triple_at(normals_at, i)) : vec3(0); }
vec3 swollen_rest_of(uint i, float swell) { return rest_of(i).xyz + swell_normal_of(i) * swell; }

void swing_on(uint i) {
    vec4 position = position_of(i);
    vec3 rate = turned_back(last_rotation, velocity_of(i).xyz);
    vec3 offset = turned_back(last_rotation, position.xyz - last_place.xyz) - swollen_rest_of(i, uintBitsToFloat(swell_word));
    last_of(i) = position;
    offset_of(i) = offset * swing.x + rate * swing.y;
    rate_of(i) = offset * swing.z + rate * swing.w;
    for (uint n = 0u; i == 0u && n < collider_count; n++) {
        words[4u * n + 4u] = 0u;
        words[4u * n + 5u] = particle_count;
        words[4u * n + 6u] = floatBitsToUint(1.0);
    }
}

// The rate that would bring the surface there up to its share of the speed at which the body came in.
float lacking_rate(uint i, Motion motion, vec3 normal) {
    vec3 rest = rest_of(i).xyz;
    vec3 back = turned_back(rotation, last_place.xyz - place.xyz + turned(last_rotation, rest)) - rest;
    vec3 coming = turned_back(rotation, velocity_at(work.z, motion, position_of(i).xyz));
    float approach = dot(back + coming * seconds, normal);
    return approach < CONTACT_SLACK * size ? 0.0 : max(impact * approach / seconds - dot(rate_of(i), normal), 0.0);
}

// Leaves its blow and its depth in the anchor.
void press(uint i) {
    Motion motion = motion_after(work.z, 1u);
    vec3 at = place.xyz + turned(rotation, swollen_rest_of(i, uintBitsToFloat(swell_word)) + offset_of(i));
    vec4 way = way_out_now(work.z, motion, at);
    float depth = margin - CONTACT_SLACK * size - way.w, inverse_mass = position_of(i).w;
    anchor_of(work.z, i) = effect_of(work.z, i) = vec4(0);
    if (depth <= 0.0 || inverse_mass == 0.0) return;
    vec3 normal = turned_back(rotation, way.xyz), offset = offset_of(i) + normal * depth;
    offset_of(i) = offset * (deepest_dent / max(length(offset), deepest_dent));
    rate_of(i) += normal * max(-dot(rate_of(i), normal), 0.0);
    effect_of(work.z, i) = vec4(way.xyz, 1) * (depth / inverse_mass);
    anchor_of(work.z, i) = vec4(normal * lacking_rate(i, motion, normal), depth);
    atomicMax(depth_word, floatBitsToUint(depth));
}

void find_deepest(uint i) {
    if (depth_word > 0u && floatBitsToUint(anchor_of(work.z, i).w) == depth_word) atomicMin(deepest_word, i);
}

// The rate that the deepest press gives a particle, by Wendland's function.
vec3 blow_at(uint i) {
    if (deepest_word == particle_count || position_of(i).w == 0.0) return vec3(0);
    float away = distance(position_of(i).xyz, position_of(deepest_word).xyz) / impact_radius, left = max(1.0 - away, 0.0);
    return anchor_of(work.z, deepest_word).xyz * (left * left * left * left * (1.0 + 4.0 * away));
}

// Too hard a blow is weakened as a whole, so that no particle swings past the deepest dent.
void fit_blow(uint i) {
    vec3 blow = blow_at(i), offset = offset_of(i), rate = rate_of(i);
    float room = max((deepest_dent * deepest_dent - dot(offset, offset)) * frequency * frequency - dot(rate, rate), 0.0);
    float along = dot(rate, blow), squared = dot(blow, blow);
    if (squared > TINY && squared + 2.0 * along > room)
        atomicMin(share_word, floatBitsToUint(max((sqrt(along * along + squared * room) - along) / squared, TINY)));
}

void land_blow(uint i) { rate_of(i) += blow_at(i) * uintBitsToFloat(share_word); }

// Six times the volume that a triangle of the seal has gained, as a cubic in the swell.
vec4 gain_of_volume(uint triangle) {
    uvec3 at = triple_at(seal_at, triangle);
    mat3 rest = mat3(rest_of(at.x).xyz, rest_of(at.y).xyz, rest_of(at.z).xyz);
    mat3 offsets = mat3(offset_of(at.x), offset_of(at.y), offset_of(at.z)), x = rest + offsets;
    mat3 n = mat3(swell_normal_of(at.x), swell_normal_of(at.y), swell_normal_of(at.z));
    return vec4(dot(offsets[0], cross(x[1], x[2])) + dot(offsets[1], cross(x[2], rest[0])) + dot(offsets[2], cross(rest[0], rest[1])),
                dot(n[0], cross(x[1], x[2])) + dot(n[1], cross(x[2], x[0])) + dot(n[2], cross(x[0], x[1])),
                dot(x[0], cross(n[1], n[2])) + dot(x[1], cross(n[2], n[0])) + dot(x[2], cross(n[0], n[1])),
                dot(n[0], cross(n[1], n[2])));
}

float swell_to_keep_volume() {
    vec4 cubic = sum_at(SUMS_AT + 16u * VOLUME_SET);
    float swell = 0.0;
    for (int i = 0; i < 8 && seal_count > 0u; i++) {
        float slope = cubic.y + swell * (2.0 * cubic.z + swell * 3.0 * cubic.w);
        if (!(slope > 0.0)) break;
        swell -= (cubic.x + swell * (cubic.y + swell * (cubic.z + swell * cubic.w))) / slope;
        swell = clamp(swell, -deepest_dent, deepest_dent);
    }
    return swell;
}

void place_dent(uint i) {
    float swell = swell_to_keep_volume();
    position_of(i).xyz = place.xyz + turned(rotation, swollen_rest_of(i, swell) + offset_of(i));
    velocity_of(i) = vec4(turned(rotation, rate_of(i)), 0);
    acceleration_of(i) = vec4(0);
    if (i == 0u) swell_word = floatBitsToUint(swell);
}
