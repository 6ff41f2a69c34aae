// Sums over a body, in sets of 16 numbers and always in the same order. Each group leaves a part, and `fold` adds those.

mat4 moments(uint i, float weight) {
    vec3 x = position_of(i).xyz, wx = x * weight, wv = velocity_of(i).xyz * weight;
    return mat4(weight, wx, wv, cross(x, wv), wx * x, wx.x * x.y, wx.x * x.z, wx.y * x.z);
}

float squeeze_at(uint i) {
    uint core = particle_count - 1u;
    if (spoke_lanes > 0u && i < core)
        return 1.0 - distance(position_of(i).xyz, position_of(core).xyz) / max(distance(rest_of(i).xyz, rest_of(core).xyz), TINY);
    if (i >= block_count) return 0.0;
    vec3 modes[8];
    for (int c = 0; c < 8; c++) modes[c] = position_of(word_at(blocks_at + 3u * i, uint(c))).xyz;
    corners_to_modes(modes);
    return 1.0 - dot(modes[1], cross(modes[2], modes[4])) * block_modes[0].x;
}

// The first three columns are maxima. A cage has more particles than blocks.
mat4 extremes(uint i) {
    vec3 x = position_of(i).xyz;
    return mat4(x, length(velocity_of(i).xyz), -x, distance(x, last_of(i).xyz), vec4(squeeze_at(i)), vec4(acceleration_of(i).w));
}

mat4 tally(uint n, uint point) {
    vec4 impulse = effect_of(n, point) / substep_seconds;
    if (impulse.w <= 0.0) return mat4(0);
    vec3 at = of_point(point, 0u), normal = way_out_now(n, motion_after(n, substeps), at).xyz;
    return mat4(impulse.w, at * impulse.w, normal * impulse.w, impulse.xyz, cross(at, impulse.xyz), vec3(0));
}

mat4 terms_of(uint set, uint i) {
    if (set == VOLUME_SET) return mat4(gain_of_volume(i), vec4(0), vec4(0), vec4(0));
    if (set > EXTREMES_SET) return tally(set - EXTREMES_SET - 1u, i);
    if (set == EXTREMES_SET) return extremes(i);
    return moments(i, set == 0u ? rest_of(i).w : set == 1u ? velocity_of(i).w : float(position_of(i).w == 0.0));
}

vec4 joined(uint set, uint column, vec4 a, vec4 b) { return set == EXTREMES_SET && column < 3u ? max(a, b) : a + b; }
uint part_at(uint set, uint group) { return PARTS_AT + 16u * (set * sum_groups + group); }

void put_sum(uint at, vec4 sum) {
    for (int k = 0; k < 4; k++) words[at + uint(k)] = floatBitsToUint(sum[k]);
}

// Item i is a column of a set.
void fold(uint i) {
    uint set = i / 4u, column = i % 4u;
    vec4 sum = sum_at(part_at(set, 0u) + 4u * column);
    for (uint group = 1u; group < sum_groups; group++) sum = joined(set, column, sum, sum_at(part_at(set, group) + 4u * column));
    put_sum(SUMS_AT + 4u * i, sum);
}
