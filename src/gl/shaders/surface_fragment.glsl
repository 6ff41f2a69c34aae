// glTF's metal-roughness material.
centroid in vec3 v_normal;
centroid in vec4 v_tangent;
in vec2 v_normal_uv, v_metal_uv, v_occlusion_uv, v_emissive_uv;
uniform sampler2D normal_map, metal_map, occlusion_map, emissive_map;
out vec4 pixel;

// On the side that is seen.
vec3 surface_normal() {
#if TRIANGLES
    vec3 face = unit_or(cross(dFdx(v_position), dFdy(v_position)), vec3(0, 1, 0));
#else
    vec3 face = frame.to_key.xyz;
#endif
#if NORMALS
    return unit_or(gl_FrontFacing ? v_normal : -v_normal, face);
#else
    return face;
#endif
}

vec3 mapped_normal(vec3 normal) {
    float side = gl_FrontFacing ? 1.0 : -1.0;
#if TANGENTS
    vec3 right = v_tangent.xyz;
    vec3 up = cross(normal * side, right) * v_tangent.w;
#else
    // The directions in which u rises and v falls, since the image's top row is at v = 0.
    vec3 dx = dFdx(v_position), dy = dFdy(v_position);
    vec2 uv_dx = dFdx(v_normal_uv), uv_dy = dFdy(v_normal_uv);
    float turn = sign(uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x);
    vec3 right = (dx * uv_dy.y - dy * uv_dx.y) * turn;
    vec3 up = (dx * uv_dy.x - dy * uv_dx.x) * turn;
#endif
    right = unit_or(right - normal * dot(normal, right), vec3(0));
    up = unit_or(up - normal * dot(normal, up), vec3(0));
    vec3 tilt = texture(normal_map, v_normal_uv).xyz * 2.0 - 1.0;
    return unit_or((right * tilt.x + up * tilt.y) * (item.normal_scale * side) + normal * tilt.z, normal);
}

vec3 lit_color(vec3 color) {
    vec3 smooth_normal = surface_normal(), normal = smooth_normal, emissive = item.emissive.rgb;
    vec2 finish = vec2(item.metallic, item.roughness);
    float open = 1.0;
#if NORMAL_MAP
    normal = mapped_normal(normal);
#endif
#if METAL_MAP
    finish *= texture(metal_map, v_metal_uv).bg;
#endif
#if OCCLUSION_MAP
    open = mix(1.0, texture(occlusion_map, v_occlusion_uv).r, item.occlusion_strength);
#endif
#if EMISSIVE_MAP
    emissive *= texture(emissive_map, v_emissive_uv).rgb;
#endif
    return roll_off(shade(v_position, smooth_normal, normal, color, saturate(finish.x), saturate(finish.y), open) +
                    emissive);
}

void main() {
    pixel = base_color();
#if !UNLIT
    pixel.rgb = lit_color(pixel.rgb);
#endif
#if CUTOUT
    // A ramp one pixel wide, which becomes sample coverage, so that cut edges are as smooth as real ones.
    float past_cutoff = pixel.a - item.alpha_cutoff, ramp = fwidth(pixel.a);
    pixel.a = ramp > 1e-5 ? saturate(past_cutoff / ramp + 0.5) : step(0.0, past_cutoff);
    if (pixel.a == 0.0) discard;
#endif
#if POINTS
    if (length(gl_PointCoord - 0.5) > 0.5) discard;
#endif
}
