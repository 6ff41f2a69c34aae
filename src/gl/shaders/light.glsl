// The studio's lights. Each colour is what a white matte surface that faces the light gives back.
const vec3 KEY = vec3(0.8, 0.75, 0.67);
const vec3 FILL = vec3(0.17, 0.175, 0.19);
const vec3 RIM = vec3(0.36, 0.39, 0.44);
const vec3 SKY = vec3(0.25, 0.27, 0.31);
const vec3 BOUNCE = vec3(0.135, 0.14, 0.16);

uniform sampler2DShadow shadow_map;

// Six texels along one axis under a bell that slides with the point, as three taps that each blend a pair. Every texel
// is weighed, so there is no noise to hide.
void shadow_taps(float texel, out vec3 offsets, out vec3 weights) {
    vec3 first = vec3(-2, 0, 2) - fract(texel - 0.5), second = first + 1.0;
    vec3 a = 1.0 - first * first / 9.0, b = 1.0 - second * second / 9.0;
    weights = a * a + b * b;
    offsets = first + b * b / weights;
    weights /= dot(weights, vec3(1));
}

float key_visibility(vec3 position, vec3 normal) {
    float size = float(textureSize(shadow_map, 0).x);
    // The map's axes share one scale, so slopes in it are true. Each tap is compared with the surface's own plane there
    // rather than pushed off it by the filter's whole width, which would lift shadows off their casters.
    vec3 facing = normalize(mat3(frame.to_shadow) * normal * vec3(1, 1, SHADOW_DEPTH));
    vec3 place = (frame.to_shadow * vec4(position, 1)).xyz;
    vec3 texel = vec3(1, 1, 1.0 / SHADOW_DEPTH) / size;
    place += (facing * 1.5 - vec3(0, 0, 1)) * texel;
    vec2 slope = facing.xy / max(-facing.z, 0.2);
    vec3 across, up, across_weights, up_weights;
    shadow_taps(place.x * size, across, across_weights);
    shadow_taps(place.y * size, up, up_weights);
    float lit = 0.0;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            vec2 offset = vec2(across[column], up[row]);
            vec3 tap = place + vec3(offset, min(dot(offset, slope), 0.0)) * texel;
            lit += across_weights[column] * up_weights[row] * texture(shadow_map, tap);
        }
    }
    return mix(1.0, lit, inside_map(place.xy));
}

// GGX with Smith's height-correlated masking, times pi and the cosine, without the Fresnel term.
float highlight(vec3 normal, vec3 to_eye, vec3 to_light, float roughness) {
    float alpha = max(roughness * roughness, 0.03); // The lights have a size, so a mirror shows more than a point.
    float n_l = saturate(dot(normal, to_light)), n_v = max(dot(normal, to_eye), 0.05);
    float n_h = saturate(dot(normal, unit_or(to_eye + to_light, normal)));
    float spread = alpha / (n_h * n_h * (alpha * alpha - 1.0) + 1.0);
    return spread * spread * n_l * 0.5 / mix(2.0 * n_l * n_v, n_l + n_v, alpha);
}

// A round panel seen in a reflection: roughness widens it and dims it to match.
float panel(vec3 direction, vec3 to_panel, float roughness) {
    float blur = 0.02 + 0.8 * roughness;
    return smoothstep(0.88 - 1.4 * blur, min(0.88 + blur, 1.0), dot(direction, to_panel)) * 5.0 / (1.0 + 5.0 * blur);
}

vec3 surroundings(vec3 direction, float roughness, float key) {
    float blur = 0.08 + roughness;
    vec3 room = mix(BOUNCE, SKY * 1.3, smoothstep(-blur, blur, direction.y));
    return room + KEY * 0.35 * key * panel(direction, frame.to_key.xyz, roughness) +
           FILL * panel(direction, frame.to_fill.xyz, roughness) + RIM * panel(direction, frame.to_rim.xyz, roughness);
}

// How much of the room's light reaches a point, given that the floor beneath it is in shade.
float open_above_floor(vec3 position, vec3 normal) {
    float height = max(dot(plane.heights, vec4(position, 1)), 0.0);
    float sees_floor = saturate(0.55 - 0.55 * dot(normal, plane.heights.xyz));
    return mix(1.0, sky_on_plane(footprint_uv(plane.to_sky_footprint, position + normal * 0.04)),
               sees_floor / (1.0 + 12.0 * height * height));
}

// `smooth_normal` is the surface's before any normal map.
vec3 shade(vec3 position, vec3 smooth_normal, vec3 normal, vec3 color, float metallic, float roughness, float open) {
    vec3 to_eye = normalize(frame.eye.xyz - position), to_key = frame.to_key.xyz;
    float key = key_visibility(position, smooth_normal) * smoothstep(0.0, 0.25, dot(smooth_normal, to_key));
    open *= open_above_floor(position, smooth_normal);

    vec3 room = mix(BOUNCE, SKY, 0.5 + 0.5 * normal.y) + FILL * saturate(0.2 + 0.8 * dot(normal, frame.to_fill.xyz)) +
                RIM * saturate(dot(normal, frame.to_rim.xyz));
    vec3 matte = color * (1.0 - metallic) * (KEY * key * saturate(dot(normal, to_key)) + room * open);

    vec3 head_on = mix(vec3(0.04), color, metallic);
    float glancing = pow(1.0 - saturate(dot(normal, to_eye)), 5.0) * (1.0 - roughness) * (1.0 - roughness);
    vec3 reflected = normalize(mix(reflect(-to_eye, normal), normal, 0.6 * roughness * roughness));
    vec3 gloss = mix(head_on, vec3(1), glancing) * surroundings(reflected, roughness, key) * open +
                 head_on * KEY * key * highlight(normal, to_eye, to_key, roughness);
    return matte * 0.96 + gloss;
}

// Leaves colours alone up to the knee. Past it they keep their hue as they near white, and only glints bleach.
vec3 roll_off(vec3 color) {
    const float KNEE = 0.75;
    float peak = max(max(color.r, color.g), max(color.b, KNEE));
    float shown = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(color * (shown / peak), vec3(shown), smoothstep(1.0, 6.0, peak));
}
