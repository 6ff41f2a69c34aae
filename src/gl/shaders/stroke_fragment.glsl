// A tapering line with round ends, and a dark rim that sets it off from any surface.
in vec2 v_place;
flat in vec4 v_color, v_shape; // The shape is its length, its two radii and the rim's width.
out vec4 pixel;

void main() {
    float nearest = clamp(v_place.x, 0.0, v_shape.x);
    float radius = mix(v_shape.y, v_shape.z, nearest / max(v_shape.x, 1e-3));
    float outside = distance(v_place, vec2(nearest, 0)) - radius;
    float inked = saturate(0.5 - outside), covered = saturate(0.5 - outside + v_shape.w);
    if (covered == 0.0) discard;
    pixel = vec4(mix(vec3(0.008, 0.012, 0.025), v_color.rgb, inked / covered), v_color.a * covered);
}
