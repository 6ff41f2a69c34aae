// Hands a deformed vertex back. The outputs mirror fed_vertex in read_back.c.
out vec3 fed_position, fed_normal;
out vec4 fed_tangent;
out float fed_in_section;

void main() {
    Vertex vertex = deformed_vertex();
    fed_position = vertex.position;
    fed_normal = unit_or(vertex.normal, vec3(0));
    fed_tangent = vec4(unit_or(vertex.tangent.xyz, vec3(0)), vertex.tangent.w);
    fed_in_section = float(vertex.in_section);
    gl_Position = vec4(0, 0, 0, 1);
    gl_PointSize = 1.0;
}
