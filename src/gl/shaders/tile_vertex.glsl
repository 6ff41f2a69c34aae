// Two triangles over each tile that droplets may show in. See droplet_bins.h.
uniform highp usampler2D bins;
out vec2 v_place;
flat out uvec2 v_list;

void main() {
    uvec4 tile = look_up(bins, uint(gl_VertexID / 6));
    int corner = gl_VertexID % 6 - (gl_VertexID % 6 > 2 ? 2 : 0);
    v_place = vec2(tile.xy + uvec2(corner & 1, corner >> 1)) * fluid.tile_size - 1.0;
    v_list = tile.zw;
    gl_Position = vec4(v_place, 0, 1);
}
