// A rectangle round one stroke, from four vertices. The attributes mirror lmb_gl_stroke.
layout(location = 0) in vec4 from;
layout(location = 1) in vec4 to;
layout(location = 2) in vec4 color;
layout(location = 3) in vec4 style;

out vec2 v_place; // In pixels, along the stroke from its start and across it.
flat out vec4 v_color, v_shape;

void main() {
    float span = distance(from.xy, to.xy), reach = max(from.w, to.w) + style.x + 1.0;
    vec2 along = span > 1e-3 ? (to.xy - from.xy) / span : vec2(1, 0);
    bool at_end = gl_VertexID >= 2;
    v_place = vec2(at_end ? span + reach : -reach, (gl_VertexID & 1) == 0 ? reach : -reach);
    vec2 pixel = from.xy + along * v_place.x + vec2(-along.y, along.x) * v_place.y;
    gl_Position = vec4(pixel * pass.pixel_size, at_end ? to.z : from.z, 1);
    v_color = vec4(color.rgb, color.a * (pass.hidden > 0.0 ? style.y : 1.0));
    v_shape = vec4(span, from.w, to.w, style.x);
}
