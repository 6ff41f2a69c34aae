// A small blur for going up or down a pyramid. Going down, its taps weigh the texels 1, 3, 3, 1 each way.
in vec2 v_uv;
uniform sampler2D color_map;
out vec4 blurred;

void main() {
    vec3 reach = vec3(0.75, -0.75, 0) / float(textureSize(color_map, 0).x);
    blurred = 0.25 * (texture(color_map, v_uv + reach.xx) + texture(color_map, v_uv + reach.xy) +
                      texture(color_map, v_uv + reach.yx) + texture(color_map, v_uv + reach.yy));
}
