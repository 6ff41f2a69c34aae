// Marks where an item stops light.
out vec4 layers;

void main() {
#if CUTOUT
    if (base_color().a < item.alpha_cutoff) discard;
#endif
    layers = layers_at(v_position);
}
