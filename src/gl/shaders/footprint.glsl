// Reads the shadows on the current plane (see shadows.c).
uniform sampler2D key_footprint, sky_footprint;

vec2 footprint_uv(mat4 to_footprint, vec3 position) { return (to_footprint * vec4(position, 1)).xy * 0.5 + 0.5; }

// The key light is small, so what hides it at one height mostly hides the same part of it at another.
float key_on_plane(vec2 uv) {
    vec4 hidden = texture(key_footprint, uv) * inside_map(uv);
    hidden *= hidden;
    return 1.0 - smoothstep(0.0, 1.0, sqrt(sqrt(dot(hidden, hidden))));
}

// The sky is wide, so each layer hides its own part of it.
float sky_on_plane(vec2 uv) {
    vec4 hidden = texture(sky_footprint, uv) * inside_map(uv);
    hidden.xy *= 1.6 - 0.6 * hidden.xy; // So that something as small as a paw still leaves a mark.
    vec4 open = 1.0 - hidden * vec4(0.6, 0.35, 0.4, 0.35) * plane.sky_share;
    return open.x * open.y * open.z * open.w;
}
