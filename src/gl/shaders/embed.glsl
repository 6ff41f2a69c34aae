// From a body's particles to the vertices that are drawn, as in the core's soft/vertices.c. Here `words` is the
// caller's vertex buffer, and a cage's gradients take the room of arrays that are idle between steps.
#define gradient_of(i, column) state[(3u + (column)) * particle_count + (i)].xyz

vec3 shown(uint i) { return blend == 1.0 ? position_of(i).xyz : last_of(i).xyz + (position_of(i).xyz - last_of(i).xyz) * blend; }

// The mean deformation of the cells round a particle, up to a scale.
void average_gradient(uint i) {
    mat3 sum = mat3(0);
    for (uint k = word_at(tetrahedra_round_at, i), end = word_at(tetrahedra_round_at, i + 1u); k < end; k++) {
        uvec4 at = table[tetrahedra_at + word_at(tetrahedra_round_at, k)];
        vec3 rest = rest_of(at.x).xyz, now = shown(at.x);
        vec3 a = rest_of(at.y).xyz - rest, b = rest_of(at.z).xyz - rest, c = rest_of(at.w).xyz - rest;
        mat3 faces = mat3(cross(b, c), cross(c, a), cross(a, b));
        mat3 spans = mat3(shown(at.y) - now, shown(at.z) - now, shown(at.w) - now);
        sum += spans * transpose(faces) * (sign(dot(a, faces[0])) * block_modes[0].x);
    }
    for (int c = 0; c < 3; c++) gradient_of(i, uint(c)) = sum[c];
}

mat3 cage_frame(uvec4 at, vec4 weights) {
    mat3 sum = mat3(0);
    for (int c = 0; c < 4; c++)
        sum += mat3(gradient_of(at[c], 0u), gradient_of(at[c], 1u), gradient_of(at[c], 2u)) * max(weights[c], 0.0);
    return sum;
}

mat3 fan_frame(vec3 center, uint first_rim, uint rim_count) {
    if (rim_count == 0u) return mat3(1);
    vec3 up = vec3(0);
    for (uint r = first_rim; r < first_rim + rim_count; r++)
        up += cross(shown(word_at(rims_at, 2u * r)) - center, shown(word_at(rims_at, 2u * r + 1u)) - center);
    up = unit(up);
    vec3 side = unit(cross(up, shown(word_at(rims_at, 2u * first_rim)) - center));
    return dot(side, side) > 0.5 ? mat3(cross(side, up), side, up) : mat3(1);
}

// Keeps the authored direction where the surface has collapsed and has none.
vec3 carried(mat3 frame, vec3 authored) {
    vec3 direction = unit(frame * authored);
    return direction == vec3(0) ? authored : direction;
}

void put(int stream, uint vertex, vec4 value) {
    uint at = stream_offsets[stream] + (vertex - work.x) * stream_strides[stream];
    for (int k = 0; k < (stream == 2 ? 4 : 3) && stream_strides[stream] > 0u; k++) words[at + uint(k)] = floatBitsToUint(value[k]);
}

void write_vertex(uint v) {
    uvec4 at = table[embedding_at + 2u * v];
    vec4 weights = floats_at(embedding_at + 2u * v + 1u), tangent = vec4(0);
    vec3 position = mat4x3(shown(at.x), shown(at.y), shown(at.z), shown(at.w)) * weights, normal = vec3(0);
    if (vertices_at > 0u) {
        uvec4 middle = table[vertices_at + 3u * v + 1u], end = table[vertices_at + 3u * v + 2u];
        mat3 along = block_count > 0u ? cage_frame(at, weights) : fan_frame(position, end.z, end.w);
        mat3 across = mat3(cross(along[1], along[2]), cross(along[2], along[0]), cross(along[0], along[1]));
        tangent = floats_at(vertices_at + 3u * v);
        tangent.xyz = carried(along, tangent.xyz);
        normal = carried(across, uintBitsToFloat(middle.xyz));
        if (block_count == 0u) position += along * uintBitsToFloat(uvec3(middle.w, end.xy));
    }
    put(0, v, vec4(position, 0));
    put(1, v, vec4(normal, 0));
    put(2, v, tangent);
}
