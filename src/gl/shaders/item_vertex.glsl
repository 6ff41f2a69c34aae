// Places a mesh's vertex, for the picture and for every shadow. The locations mirror lmb_gl_slot.
layout(location = 3) in vec4 color;
layout(location = 4) in vec2 color_uv;
layout(location = 5) in vec2 normal_uv;
layout(location = 6) in vec2 metal_uv;
layout(location = 7) in vec2 occlusion_uv;
layout(location = 8) in vec2 emissive_uv;

// Centroid, or an edge pixel would extrapolate from a sliver of a triangle and sparkle.
centroid out vec3 v_normal;
centroid out vec4 v_tangent, v_color;
out vec3 v_position;
out vec2 v_color_uv, v_normal_uv, v_metal_uv, v_occlusion_uv, v_emissive_uv;

vec2 transformed(vec2 uv, int role) {
    return vec2(dot(item.uv_rows[2 * role].xyz, vec3(uv, 1)), dot(item.uv_rows[2 * role + 1].xyz, vec3(uv, 1)));
}

void main() {
    Vertex vertex = deformed_vertex();
    v_position = (item.to_studio * vec4(vertex.position - item.pivot.xyz, 1)).xyz;
    gl_Position = pass.to_clip * vec4(v_position, 1);
#if POINTS
    gl_PointSize = pass.point_size;
#endif
    v_normal = unit_or(mat3(item.normal_to_studio) * vertex.normal, vec3(0));
    v_tangent = vec4(unit_or(mat3(item.to_studio) * vertex.tangent.xyz, vec3(0)), vertex.tangent.w * item.handedness);
    v_color = color;
    v_color_uv = transformed(color_uv, 0);
    v_normal_uv = transformed(normal_uv, 1);
    v_metal_uv = transformed(metal_uv, 2);
    v_occlusion_uv = transformed(occlusion_uv, 3);
    v_emissive_uv = transformed(emissive_uv, 4);
}
