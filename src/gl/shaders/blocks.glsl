// Starts every shader. The blocks mirror the structs in blocks.h. Places are in studio space (see studio.h).
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DShadow;

layout(std140) uniform Frame {
    mat4 to_shadow; // To the key light's depth map, each axis from 0 to 1.
    vec4 eye, to_key, to_fill, to_rim;
    vec4 backdrop;
} frame;

layout(std140) uniform Pass {
    mat4 to_clip;
    vec4 heights; // The plane that a footprint measures heights from.
    float point_size;
    float target_encodes; // 1 if writing to the target turns light into sRGB.
    vec2 pixel_size;      // In clip space.
    float hidden;         // 1 while strokes are drawn where a surface hides them.
    float caster_opacity;
} pass;

layout(std140) uniform Item {
    mat4 to_studio, normal_to_studio;
    vec4 pivot, color, emissive;
    vec4 uv_rows[10]; // Two for each texture.
    float metallic, roughness, normal_scale, occlusion_strength;
    float alpha_cutoff, handedness;
} item;

layout(std140) uniform Plane {
    mat4 to_studio, to_key_footprint, to_sky_footprint;
    vec4 heights;
    float key_share, sky_share; // 0 where there is no such footprint.
} plane;

#if DROPLETS
layout(std140) uniform Fluid {
    mat4 to_ray;
    vec2 tile_size;
    float pixel, nearest, blend, stride;
} fluid;
#endif

// A table's width is a power of two, whose exponent as a float gives the shift.
uvec4 look_up(highp usampler2D table, uint index) {
    uint width = uint(textureSize(table, 0).x), shift = (floatBitsToUint(float(width)) >> 23) - 127u;
    return texelFetch(table, ivec2(index & (width - 1u), index >> shift), 0);
}

float saturate(float value) { return clamp(value, 0.0, 1.0); }

vec3 unit_or(vec3 v, vec3 otherwise) {
    float squared = dot(v, v);
    return squared > 1e-30 ? v * inversesqrt(squared) : otherwise;
}

// 1 inside a map, falling to 0 at its border.
float inside_map(vec2 uv) {
    vec2 margin = min(uv, 1.0 - uv);
    return smoothstep(0.0, 0.04, min(margin.x, margin.y));
}
