// Planes and rounded boxes, as in the core's soft/collider. Contacts work in the frame of each as the step began.
const float ESCAPE_SPEED = 1.0;

// How far a collider has moved and turned.
struct Motion {
    vec3 shift;
    vec4 turn;
};

bool is_plane(uint n) { return colliders[n].center.w > 0.0; }
bool is_ball(uint n) { return colliders[n].pivot.w > 0.0; }
float rounding_of(uint n) { return colliders[n].velocity.w; }
float thinnest_of(uint n) {
    return rounding_of(n) + min(colliders[n].axes[0].w, min(colliders[n].axes[1].w, colliders[n].axes[2].w));
}

vec4 combined(vec4 a, vec4 b) { return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz)); }

// By squaring, since a GPU's sine is too coarse for small angles. A ball's spin shows only in its friction.
Motion motion_after(uint n, uint taken) {
    Motion motion = Motion(colliders[n].velocity.xyz * (substep_seconds * float(taken)), vec4(0, 0, 0, 1));
    if (is_ball(n) || colliders[n].spin.xyz == vec3(0)) return motion;
    for (vec4 power = normalize(vec4(colliders[n].spin.xyz * (substep_seconds / 2.0), 1)); taken > 0u; taken /= 2u) {
        if (taken % 2u == 1u) motion.turn = normalize(combined(power, motion.turn));
        power = combined(power, power);
    }
    return motion;
}

// The shift of a point that began at `start` from the centre, as the collider sees it.
vec3 seen_by(uint n, Motion motion, vec3 start, vec3 shift) {
    shift -= motion.shift;
    return shift + turn_change(vec4(-motion.turn.xyz, motion.turn.w), start - colliders[n].pivot.xyz + shift);
}

// The way out from a point relative to the centre, and in w its distance from the surface.
vec4 way_out(uint n, vec3 point) {
    if (is_plane(n)) return vec4(colliders[n].axes[1].xyz, dot(point, colliders[n].axes[1].xyz));
    vec3 outside = vec3(0);
    vec4 face = vec4(0, 0, 0, -HUGE_NUMBER);
    for (int a = 0; a < 3; a++) {
        vec4 axis = colliders[n].axes[a];
        float along = dot(point, axis.xyz);
        outside += axis.xyz * (along - clamp(along, -axis.w, axis.w));
        if (abs(along) - axis.w > face.w) face = vec4(along < 0.0 ? -axis.xyz : axis.xyz, abs(along) - axis.w);
    }
    float gap = length(outside);
    return (gap > 0.0 ? vec4(outside / gap, gap) : face) - vec4(0, 0, 0, rounding_of(n));
}

// The same where it is now, from a point relative to the body's origin.
vec4 way_out_now(uint n, Motion motion, vec3 point) {
    point -= colliders[n].center.xyz;
    vec4 way = way_out(n, point + seen_by(n, motion, point, vec3(0)));
    return vec4(turned(motion.turn, way.xyz), way.w);
}

vec3 velocity_at(uint n, Motion motion, vec3 point) {
    vec3 arm = point - colliders[n].center.xyz - colliders[n].pivot.xyz - motion.shift;
    return colliders[n].velocity.xyz + cross(colliders[n].spin.xyz, arm);
}

// A point is a probe, or a particle of a body that has none. `array` is where those start in `state`.
vec3 of_point(uint point, uint array) {
    if (probe_count == 0u) return state[array + point].xyz;
    uvec4 at = table[probes_at + 2u * point] + array;
    return mat4x3(state[at.x].xyz, state[at.y].xyz, state[at.z].xyz, state[at.w].xyz) * floats_at(probes_at + 2u * point + 1u);
}
