// Each group of a dispatch that is `sum_groups` wide and a set high leaves its part of that set.
shared vec4 lanes[4 * GROUP_SIZE];

void main() {
    uint set = work.z + gl_WorkGroupID.y, lane = gl_LocalInvocationID.x;
    uint count = set == VOLUME_SET ? seal_count : set > EXTREMES_SET ? point_count : particle_count;
    vec4 least = vec4(set == EXTREMES_SET ? -HUGE_NUMBER : 0.0);
    mat4 sums = mat4(least, least, least, vec4(0));
    for (uint i = gl_GlobalInvocationID.x; i < count; i += sum_groups * gl_WorkGroupSize.x) {
        mat4 terms = terms_of(set, i);
        for (int c = 0; c < 4; c++) sums[c] = joined(set, uint(c), sums[c], terms[c]);
    }
    for (int c = 0; c < 4; c++) lanes[4u * lane + uint(c)] = sums[c];
    memoryBarrierShared();
    barrier();
    if (lane >= 4u) return;
    vec4 sum = lanes[lane];
    for (uint other = 1u; other < gl_WorkGroupSize.x; other++) sum = joined(set, lane, sum, lanes[4u * other + lane]);
    put_sum(part_at(set, gl_WorkGroupID.x) + 4u * lane, sum);
}
