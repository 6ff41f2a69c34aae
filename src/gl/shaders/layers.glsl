// A footprint sorts what stops light into four layers by height, each three times the last.
vec4 layers_at(vec3 position) {
#if FOOTPRINT
    float height = max(dot(pass.heights, vec4(position, 1)), 1e-4);
    float layer = clamp(log2(height / 0.035) / log2(3.0), 0.0, 3.0);
    return clamp(2.0 - 2.0 * abs(layer - vec4(0, 1, 2, 3)), 0.0, 1.0) * pass.caster_opacity;
#else
    return vec4(1);
#endif
}
