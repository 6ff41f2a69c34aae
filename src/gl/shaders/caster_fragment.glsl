// Marks where an item stops light. A footprint sorts it into four layers by height, each three times the last.
out vec4 layers;

void main() {
#if CUTOUT
    if (base_color().a < item.alpha_cutoff) discard;
#endif
#if FOOTPRINT
    float height = max(dot(pass.heights, vec4(v_position, 1)), 1e-4);
    float layer = clamp(log2(height / 0.035) / log2(3.0), 0.0, 3.0);
    layers = clamp(2.0 - 2.0 * abs(layer - vec4(0, 1, 2, 3)), 0.0, 1.0) * pass.caster_opacity;
#else
    layers = vec4(1);
#endif
}
