// Reads the shadows on the current plane (see shadows.c).
uniform sampler2D key_footprint, sky_footprint;

vec4 footprint_layers(sampler2D footprint, mat4 to_footprint, vec3 position) {
    vec2 uv = (to_footprint * vec4(position, 1)).xy * 0.5 + 0.5;
    return textureLod(footprint, uv, 0.0) * inside_map(uv);
}

// The key light is small, so what hides it at one height mostly hides the same part of it at another.
float key_on_plane(vec3 position) {
    vec4 hidden = footprint_layers(key_footprint, plane.to_key_footprint, position);
    hidden *= hidden;
    return 1.0 - smoothstep(0.0, 1.0, sqrt(sqrt(dot(hidden, hidden))));
}

// The sky is wide, so each layer hides its own part of it.
float sky_on_plane(vec3 position) {
    vec4 hidden = footprint_layers(sky_footprint, plane.to_sky_footprint, position);
    vec4 open = 1.0 - hidden * vec4(0.6, 0.45, 0.4, 0.35) * plane.sky_share;
    return open.x * open.y * open.z * open.w;
}
