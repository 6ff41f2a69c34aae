// What the surface and its shadows both need of a material.
in vec3 v_position;
in vec4 v_color;
in vec2 v_color_uv;
uniform sampler2D color_map;

vec4 base_color() {
    vec4 color = item.color;
#if COLORS
    color *= max(v_color, 0.0); // At an edge pixel the value is extrapolated from outside the triangle.
#endif
#if COLOR_MAP
    color *= texture(color_map, v_color_uv);
#endif
    return color;
}
