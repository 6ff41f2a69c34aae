// Moves a vertex as lmb_waves_apply does. The block is an lmb_wave_pose.
#if WAVES
struct Wave {
    vec2 turns_per_length;
    float turns, amplitude;
    vec2 sway;
};

struct Ripple {
    vec2 center;
    float turns_per_length, turns, amplitude;
};

layout(std140) uniform Water {
    Wave waves[MAX_WAVES];
    Ripple ripples[MAX_RIPPLES];
    int wave_count, ripple_count;
} water;

const float TURN = 6.283185307, RIPPLE_ROUNDING = 0.25, RIPPLE_CRESTS = 3.0;

// Sine and cosine. A GPU's are accurate only within half a turn of 0.
vec2 phasor(float turns) {
    float angle = TURN * (turns - round(turns));
    return vec2(sin(angle), cos(angle));
}

void wave(inout vec3 position, inout vec3 normal, inout vec3 tangent) {
    vec3 shift = vec3(0), along_x = vec3(1, 0, 0), up = vec3(0, 1, 0), along_z = vec3(0, 0, 1);
    for (int index = 0; index < water.wave_count; index++) {
        Wave each = water.waves[index];
        vec2 now = phasor(dot(position.xz, each.turns_per_length) + each.turns);
        vec3 size = vec3(each.sway.x, each.amplitude, each.sway.y), rate = TURN * size * vec3(-now.x, now.y, -now.x);
        shift += size * now.yxy;
        along_x += rate * each.turns_per_length.x;
        along_z += rate * each.turns_per_length.y;
    }
    for (int index = 0; index < water.ripple_count; index++) {
        Ripple each = water.ripples[index];
        vec2 away = (position.xz - each.center) * each.turns_per_length;
        float reach = length(vec3(away, RIPPLE_ROUNDING)), behind = each.turns - reach;
        float s = saturate(behind / RIPPLE_CRESTS), arch = 4.0 * s * (1.0 - s);
        vec2 now = phasor(behind);
        float rate = 8.0 / RIPPLE_CRESTS * (1.0 - 2.0 * s) * now.x + arch * TURN * now.y;
        vec2 slope = each.amplitude * arch * rate * each.turns_per_length / reach * away;
        shift.y -= each.amplitude * arch * arch * now.x;
        along_x.y += slope.x;
        along_z.y += slope.y;
    }
    position += shift;
    normal = mat3(cross(up, along_z), cross(along_z, along_x), cross(along_x, up)) * normal;
    tangent = mat3(along_x, up, along_z) * tangent;
}
#endif
