// The ground, or a plane collider: a pool of light with a faint grid, which fades into the backdrop.
in vec2 v_across, v_key_uv, v_sky_uv;
out vec4 pixel;

const vec3 SKY_LIT = vec3(0.135, 0.168, 0.228), KEY_LIT = vec3(0.2, 0.222, 0.25);

// Lines about a pixel wide, which fade out where they crowd together.
float grid(vec2 place) {
    vec2 per_pixel = fwidth(place);
    vec2 line = 1.0 - smoothstep(0.0, 1.2, abs(fract(place) - 0.5) / per_pixel);
    line *= 1.0 - smoothstep(0.02, 0.2, per_pixel);
    return max(line.x, line.y);
}

void main() {
    vec3 color = SKY_LIT * (0.85 + 0.15 * plane.heights.y) + KEY_LIT * plane.key_share * key_on_plane(v_key_uv);
    color *= mix(1.0, sky_on_plane(v_sky_uv), 0.9) * (1.0 + 0.13 * grid(v_across * 2.5));
    float near = 1.0 - saturate(dot(v_across, v_across) / (PLANE_REACH * PLANE_REACH));
    pixel = vec4(mix(frame.backdrop.rgb, color, near * near * near), 1);
}
