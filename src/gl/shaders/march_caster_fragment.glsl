// Marks where droplets stop light. A footprint's rays rise from the plane, and so find the underside.
out vec4 layers;

void main() {
    Ray ray = pixel_ray();
    Touch edge, hit;
    march(ray, edge, hit);
    if (edge.coverage >= 0.5) hit = edge;
    if (hit.coverage == 0.0) discard;
    vec3 position = ray.origin + hit.t * ray.direction;
    gl_FragDepth = clip_depth(position);
    layers = layers_at(position);
}
