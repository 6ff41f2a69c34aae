// A square on the plane, from four vertices with no arrays. It has faded into the backdrop before its edges.
out vec3 v_position;
out vec2 v_across;

void main() {
    v_across = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * PLANE_REACH;
    v_position = (plane.to_studio * vec4(v_across, 0, 1)).xyz;
    gl_Position = pass.to_clip * vec4(v_position, 1);
}
