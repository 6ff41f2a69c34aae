// Morphs, skins and waves a vertex as the CPU does, for drawing and for reading back. The locations mirror lmb_gl_slot.
layout(location = 0) in vec3 rest_position;
layout(location = 1) in vec3 rest_normal;
layout(location = 2) in vec4 rest_tangent;

struct Vertex {
    vec3 position, normal;
    vec4 tangent;
    bool in_section;
};

#define SKINNED (MATRIX_BONES + RIGID_BONES + DUAL_BONES)

#if SKINNED || MORPHS
layout(std140) uniform Pose {
    mat4 before_bones, after_bones;
    ivec4 morphs;
    uint section, has_map;
    float tangent_sign;
#if RIGID_BONES
    vec4 bones[2 * RIGID_BONE_BUDGET];
#elif SKINNED
    vec4 bones[4 * BONE_BUDGET];
#endif
} pose;
#endif

#if MORPHS
uniform highp usampler2D targets, active_morphs; // See morphs.h.

uint word(uint index) { return look_up(targets, index).x; }

// Turns `value` into its place among the ascending indices, if it is one of them.
bool find_sparse(uint first, uint count, inout uint value) {
    if (value < word(first) || value > word(first + count - 1u)) return false;
    uint low = 0u;
    for (uint high = count - 1u; low < high;) {
        uint middle = (low + high) >> 1;
        if (word(first + middle) < value)
            low = middle + 1u;
        else
            high = middle;
    }
    bool found = word(first + low) == value;
    value = low;
    return found;
}

vec3 stored_value(uint at, uint words) {
    if (words == 1u) return vec3(ivec3(uvec3(word(at)) << uvec3(22, 12, 2)) >> 22);
    return uintBitsToFloat(uvec3(word(at), word(at + 1u), word(at + 2u)));
}

vec3 morphed(vec3 rest, int first, int end) {
    uint mapped = pose.has_map != 0u ? word(uint(gl_VertexID)) : uint(gl_VertexID);
    vec3 sum = vec3(0);
    for (uint at = 3u * uint(first); at < 3u * uint(end); at += 3u) {
        uvec4 places = look_up(active_morphs, at + 2u);
        uint value = mapped;
        if (places.w != 0u && !find_sparse(places.z, places.w, value)) continue;
        vec4 scale = uintBitsToFloat(look_up(active_morphs, at));
        vec4 offset = uintBitsToFloat(look_up(active_morphs, at + 1u));
        vec3 stored = stored_value(places.x + value * places.y, places.y);
        sum += scale.w * (stored * scale.xyz + offset.xyz - rest * offset.w);
    }
    return rest + sum;
}
#endif

#if SKINNED
uniform highp usampler2D influences; // See sections.h.

vec3 turned(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }

// The vertex's position, normal and tangent, as columns, after one bone alone.
mat3 moved_by(int bone, mat3 columns) {
#if RIGID_BONES
    vec4 q = pose.bones[2 * bone];
    return mat3(turned(q, columns[0]) + pose.bones[2 * bone + 1].xyz, turned(q, columns[1]), turned(q, columns[2]));
#else
    mat3x4 rows = mat3x4(pose.bones[4 * bone], pose.bones[4 * bone + 1], pose.bones[4 * bone + 2]);
    return mat3(vec4(columns[0], 1) * rows, vec4(columns[1], 0) * rows, vec4(columns[2], 0) * rows);
#endif
}

// The two halves of the dual-quaternion sum in docs/skinning.md.
vec4 times(vec3 p, vec4 q) { return vec4(p * q.w + cross(p, q.xyz), -dot(p, q.xyz)); }
vec3 over(vec4 dual, vec4 real) {
    return (dual.xyz * real.w - real.xyz * dual.w + cross(real.xyz, dual.xyz)) / max(dot(real, real), 1e-30);
}

void skin(inout Vertex vertex) {
    mat3 columns = mat3(vertex.position, vertex.normal, vertex.tangent.xyz), sum = mat3(0);
#if RIGID_BONES
    columns = mat3(pose.before_bones) * columns;
#endif
    mat3x4 dual = mat3x4(0);
    vec4 real = vec4(0);
    vertex.in_section = false;
    uvec2 span = look_up(influences, uint(gl_VertexID)).xy;
    for (uint at = span.x; at < span.y; at++) {
        uvec2 influence = look_up(influences, at).xy;
        if (influence.x / MOST_BONES != pose.section) continue;
        vertex.in_section = true;
        int bone = int(influence.x % MOST_BONES);
        float weight = uintBitsToFloat(influence.y);
        mat3 moved = moved_by(bone, columns);
#if DUAL_BONES
        vec4 q = pose.bones[4 * bone + 3];
        q *= dot(real, q) < 0.0 ? -weight : weight;
        real += q;
        dual += mat3x4(times(moved[0], q), times(moved[1], q), times(moved[2], q));
#else
        sum += weight * moved;
#endif
    }
#if DUAL_BONES
    sum = mat3(over(dual[0], real), over(dual[1], real), over(dual[2], real));
#elif RIGID_BONES
    sum = mat3(pose.after_bones) * sum;
    sum[0] += pose.after_bones[3].xyz;
#endif
    vertex.position = sum[0];
    vertex.normal = sum[1];
    vertex.tangent = vec4(sum[2], vertex.tangent.w * pose.tangent_sign);
}
#endif

// Its normal and tangent may have any length.
Vertex deformed_vertex() {
    Vertex vertex = Vertex(rest_position, rest_normal, rest_tangent, true);
#if MORPHS
    vertex.position = morphed(rest_position, pose.morphs.x, pose.morphs.y);
#if NORMALS
    vertex.normal = morphed(unit_or(rest_normal, vec3(0)), pose.morphs.y, pose.morphs.z);
#endif
#if TANGENTS
    vertex.tangent.xyz = morphed(unit_or(rest_tangent.xyz, vec3(0)), pose.morphs.z, pose.morphs.w);
#endif
#endif
#if SKINNED
    skin(vertex);
#endif
#if WAVES
    wave(vertex.position, vertex.normal, vertex.tangent.xyz);
#endif
    return vertex;
}
