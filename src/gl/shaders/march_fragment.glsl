// Droplets, lit as a mesh is. Alpha becomes sample coverage.
out vec4 pixel;

// The level is settled first, since the normal is more sensitive to it than the distance was.
vec3 color_of(Ray ray, Touch touch) {
    vec3 point = ray.origin + touch.t * ray.direction, normal;
    vec4 color;
    float level = touch.level;
    for (int count = 0; count < 8; count++) {
        float weights = 0.0, least = 1e30;
        normal = vec3(0), color = vec4(0);
        for (uint index = touch.first; index < v_list.y; index += 2u) {
            vec4 ball = entry(index);
            vec3 away = point - ball.xyz;
            float span = max(length(away), 1e-12), weight = max(level - span + ball.w, 0.0);
            least = min(least, span - ball.w);
            weights += sign(weight);
            normal += weight / span * away;
            color += weight * vec4(entry(index + 1u).rgb, 1);
            if (depth_of(ray, ball.xyz) - ball.w - touch.t > level) break;
        }
        if (abs(color.a - fluid.blend) < 0.01 * fluid.blend) break;
        level = min(weights > 0.0 ? level + (fluid.blend - color.a) / weights : 1e30, least + fluid.blend);
    }
    vec3 base = item.color.rgb * color.rgb / max(color.a, 1e-30);
#if UNLIT
    return base;
#else
    normal = unit_or(normal, -ray.direction);
    // An outline's pixel is mostly short of edge-on, where the whole of it would mirror the room.
    normal = normalize(normal - ray.direction * max(dot(normal, ray.direction) + 0.15, 0.0));
    return roll_off(shade(frame.eye.xyz + point, normal, normal, base, item.metallic, item.roughness, 1.0) +
                    item.emissive.rgb);
#endif
}

void main() {
    Ray ray = pixel_ray();
    Touch edge, hit;
    march(ray, edge, hit);
    float behind = hit.coverage * (1.0 - edge.coverage), covered = edge.coverage + behind;
    if (covered == 0.0) discard;
    Touch touch = edge.coverage > 0.0 ? edge : hit;
    gl_FragDepth = clip_depth(frame.eye.xyz + (behind > 0.5 ? hit.t : touch.t) * ray.direction);
    pixel = vec4(0, 0, 0, covered);
    // A loop, so that only the pixels where one lobe's outline crosses another pay for lighting both.
    for (float share = touch.coverage / covered;; share = behind, touch = hit, behind = 0.0) {
        pixel.rgb += share * color_of(ray, touch);
        if (behind == 0.0 || edge.coverage == 0.0) break;
    }
}
