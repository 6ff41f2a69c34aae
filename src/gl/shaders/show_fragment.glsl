// Copies the finished picture into the host's framebuffer, as sRGB.
in vec2 v_uv;
uniform sampler2D color_map;
out vec4 pixel;

void main() {
    vec3 light = texelFetch(color_map, ivec2(v_uv * vec2(textureSize(color_map, 0))), 0).rgb;
    vec3 encoded = mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
    pixel = vec4(pass.target_encodes > 0.0 ? light : encoded, 1);
}
