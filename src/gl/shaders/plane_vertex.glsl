// A square on the plane, from four vertices with no arrays. It has faded into the backdrop before its edges.
out vec2 v_across, v_key_uv, v_sky_uv;

void main() {
    v_across = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * PLANE_REACH;
    vec3 position = (plane.to_studio * vec4(v_across, 0, 1)).xyz;
    v_key_uv = footprint_uv(plane.to_key_footprint, position);
    v_sky_uv = footprint_uv(plane.to_sky_footprint, position);
    gl_Position = pass.to_clip * vec4(position, 1);
}
