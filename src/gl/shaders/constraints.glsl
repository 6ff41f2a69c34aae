// One pass of each kind of constraint. The core's kernels of the same names give the reasons.

void pull(uint i, vec4 shift, vec3 impulse) { shift_of(i) = vec4(shift.xyz - impulse * shift.w, shift.w); }

// The two differences are taken apart, since a shift is far finer than a position.
vec3 span_between(uint from, vec4 from_shift, uint to, vec4 to_shift) {
    AS_WRITTEN vec3 span = (position_of(to).xyz - position_of(from).xyz) + (to_shift.xyz - from_shift.xyz);
    return span;
}

void solve_edge(uint i) {
    uvec4 edge = table[edges_at + i];
    vec4 a = shift_of(edge.x), b = shift_of(edge.y);
    vec3 span = span_between(edge.x, a, edge.y, b);
    float now = sqrt(max(dot(span, span), TINY));
    vec3 impulse = span * ((now - uintBitsToFloat(edge.z)) / now * uintBitsToFloat(edge.w));
    pull(edge.x, a, -impulse);
    pull(edge.y, b, impulse);
}

// Held forces are those where the particle will be, on average, in that many substeps.
vec4 foreseen_shift(uint i, float held) {
    vec4 shift = shift_of(i);
    if (bend_hold > 1u)
        shift.xyz += (shift.xyz - predicted_of(i).xyz + velocity_of(i).xyz * substep_seconds) * ((held + 1.0) / 2.0);
    return shift;
}

void straighten(uint i, vec4 shift, vec3 impulse) {
    if (bend_hold > 1u)
        held_of(i).xyz -= impulse * (shift.w / (substep_seconds * substep_seconds));
    else
        pull(i, shift, impulse);
}

void solve_bend(uint i) {
    uvec4 at = table[bends_at + 2u * i];
    vec4 rest = floats_at(bends_at + 2u * i + 1u); // The cosine, the sine, the gain and the crowd.
    float held = float(min(bend_hold, substeps - work.z));
    vec4 a = foreseen_shift(at.x, held), b = foreseen_shift(at.y, held);
    vec4 c = foreseen_shift(at.z, held), d = foreseen_shift(at.w, held);
    vec3 hinge = span_between(at.x, a, at.y, b);
    vec3 to_near = span_between(at.x, a, at.z, c), to_far = span_between(at.x, a, at.w, d);
    float squared = max(dot(hinge, hinge), TINY), per_length = inversesqrt(squared), least = max(squared * 1e-6, 1e-16);
    vec3 axis = hinge * per_length, near = cross(axis, to_near), far = cross(to_far, axis);
    float per_near = 1.0 / max(dot(near, near), least), per_far = 1.0 / max(dot(far, far), least);
    vec2 angle = vec2(dot(near, far), dot(near, to_far)) * sqrt(per_near * per_far);
    float bent = angle.y * rest.x - angle.x * rest.y;
    if (dot(angle, rest.xy) < 0.0) bent = (bent < 0.0 ? -2.0 : 2.0) - bent;

    vec3 of_c = near * per_near, of_d = far * per_far;
    vec3 of_b = (of_c * dot(to_near, axis) + of_d * dot(to_far, axis)) * -per_length, of_a = -(of_b + of_c + of_d);
    float mobility = a.w * dot(of_a, of_a) + b.w * dot(of_b, of_b) + c.w * dot(of_c, of_c) + d.w * dot(of_d, of_d);
    float torque = rest.z * bent / max(rest.z * mobility * (bend_hold > 1u ? held * held * rest.w / 2.0 : 2.5), 1.0);
    straighten(at.x, a, of_a * torque);
    straighten(at.y, b, of_b * torque);
    straighten(at.z, c, of_c * torque);
    straighten(at.w, d, of_d * torque);
}

// The impulses that resist a block's mean deformation, by stable neo-Hookean elasticity. The gains are of shear, volume
// and bending, and then the load of shear.
mat3 resist_stretch(mat3 axes, vec4 gains, float mobility) {
    mat3 of_stretch = mat3(axes[0] * block_modes[0].y, axes[1] * block_modes[0].z, axes[2] * block_modes[1].x);
    mat3 of_volume = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1])) * block_modes[0].x;
    float volume = dot(axes[0], of_volume[0]);
    mobility *= dot(of_volume[0], of_volume[0]) + dot(of_volume[1], of_volume[1]) + dot(of_volume[2], of_volume[2]);
    float safe = 1.0 / max(gains.w + gains.y * mobility, 1.0), tension = gains.x * max(safe, 0.5);
    float stretch = dot(axes[0], of_stretch[0]) + dot(axes[1], of_stretch[1]) + dot(axes[2], of_stretch[2]);
    if (volume < 0.1925) tension *= min(2.0 * stretch - 1.0, 1.0);
    return of_stretch * tension + of_volume * ((gains.y * (volume - 1.0) - gains.x) * safe);
}

void solve_block(uint i) {
    uvec4 low = table[blocks_at + 3u * i], high = table[blocks_at + 3u * i + 1u];
    uint at[8] = uint[8](low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w);
    vec4 gains = floats_at(blocks_at + 3u * i + 2u), shifts[8];
    vec3 modes[8], moved[8], first = position_of(at[0]).xyz;
    float mobility = 0.0;
    for (int c = 0; c < 8; c++) {
        shifts[c] = shift_of(at[c]);
        AS_WRITTEN vec3 from_first = position_of(at[c]).xyz - first;
        modes[c] = from_first;
        moved[c] = shifts[c].xyz;
        mobility += shifts[c].w;
    }
    corners_to_modes(modes);
    corners_to_modes(moved);
    mat3 impulses = resist_stretch(mat3(modes[1] + moved[1], modes[2] + moved[2], modes[4] + moved[4]), gains, mobility);
    for (int m = 3; m < 8; m++) modes[m] = (modes[m] + moved[m]) * (gains.z * block_modes[m / 4][m % 4]);
    modes[0] = vec3(0), modes[1] = impulses[0], modes[2] = impulses[1], modes[4] = impulses[2];
    modes_to_corners(modes);
    for (int c = 0; c < 8; c++) pull(at[c], shifts[c], modes[c]);
}

// Each lane takes some of the points of a jelly of springs, and leaves their pull on the core for `solve_core`.
void solve_spokes(uint lane) {
    uint core = particle_count - 1u;
    vec4 center = rest_of(core), center_shift = shift_of(core);
    vec3 total = vec3(0);
    for (uint i = lane; i < core; i += spoke_lanes) {
        vec4 shift = shift_of(i), rest = rest_of(i);
        vec3 span = span_between(core, center_shift, i, shift);
        float now = length(span);
        span *= now > 0.0 ? (now - distance(rest.xyz, center.xyz)) / now : 0.0;
        if (shift.w > 0.0) shift_of(i).xyz = shift.xyz - span * (spoke_share * center.w);
        total += span * rest.w;
    }
    spoke_pull_of(lane) = vec4(total, 0);
}

// The core is a ball without friction, which meets colliders before they take the substep.
void solve_core(uint unused) {
    uint core = particle_count - 1u;
    vec4 shift = shift_of(core);
    if (shift.w == 0.0) return;
    vec3 total = vec3(0);
    for (uint lane = 0u; lane < spoke_lanes; lane++) total += spoke_pull_of(lane).xyz;
    shift.xyz += total * spoke_share;
    for (uint n = 0u; n < collider_count; n++) {
        Motion motion = motion_after(n, work.z);
        vec3 at = position_of(core).xyz + shift.xyz, carried = velocity_at(n, motion, at) * substep_seconds;
        vec4 way = way_out_now(n, motion, at - carried);
        vec3 moved = shift.xyz - predicted_of(core).xyz + velocity_of(core).xyz * substep_seconds - carried;
        float push = max(min(core_radius - way.w, ESCAPE_SPEED * substep_seconds - dot(moved, way.xyz)), 0.0);
        shift.xyz += way.xyz * push;
        effect_of(n, min(core, point_count - 1u)) += vec4(way.xyz, 1) * (push / shift.w);
    }
    shift_of(core) = shift;
}
