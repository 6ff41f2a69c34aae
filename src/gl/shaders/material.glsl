// What the surface and its shadows both need of a material.
in vec3 v_position;
centroid in vec4 v_color;
in vec2 v_color_uv;
uniform sampler2D color_map;

vec4 base_color() {
    vec4 color = item.color;
#if COLORS
    color *= v_color;
#endif
#if COLOR_MAP
    color *= texture(color_map, v_color_uv);
#endif
    return color;
}
