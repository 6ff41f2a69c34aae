// Finds where a pixel's ray meets the blended droplets. docs/rendering.md explains the field and the bins.
//
// Each droplet whose distance d is under a level has the weight (level - d) / blend, and the level is where these sum
// to 1. For two droplets that is the usual polynomial smooth minimum. For more it does not depend on their order, and
// on the surface the level is at most `blend`, so a list that leaves out farther droplets gives the very same surface.
uniform highp usampler2D bins;
in vec2 v_place;
flat in uvec2 v_list;

#define PERSPECTIVE (1 - PARALLEL)
const int MOST_STEPS = 160;
const float PRECISION = PERSPECTIVE == 1 ? 0.05 : 0.25; // In pixels.

// Along it, `t` is a distance from `origin`; droplets are stored relative to the eye, if there is one.
struct Ray {
    vec3 origin, direction;
    float nearest;
};

// A place where the ray meets or grazes the surface, and the first of the tile's droplets that can matter there.
struct Touch {
    float t, level, coverage;
    uint first;
};

vec4 entry(uint index) { return uintBitsToFloat(look_up(bins, index)); }

Ray pixel_ray() {
#if PERSPECTIVE
    vec3 ahead = mat3(fluid.to_ray) * vec3(v_place, 1);
    return Ray(vec3(0), normalize(ahead), fluid.nearest * length(ahead));
#else
    vec4 origin = fluid.to_ray * vec4(v_place, 0, 1), direction = fluid.to_ray[2];
    return Ray(origin.xyz, direction.xyz, (-1.0 - (pass.to_clip * origin).z) / (pass.to_clip * direction).z);
#endif
}

// No point of the ray is nearer to the droplet's centre than `t` is to this. The lists are sorted by it, less radius.
float depth_of(Ray ray, vec3 center) { return PERSPECTIVE == 1 ? length(center) : dot(center, ray.direction); }

float pixel_width(float t) { return fluid.pixel * (PERSPECTIVE == 1 ? t : 1.0); }

float clip_depth(vec3 position) {
    vec4 clip = pass.to_clip * vec4(position, 1);
    return 0.5 + 0.5 * clip.z / clip.w;
}

struct Probe {
    float gap;          // The field.
    vec3 gradient;      // Shorter than 1 where droplets blend.
    float level, drift; // A better level than the one given, and its rate.
    float doubt;        // How wrong `gap` may be for the level having been a guess.
};

Probe probe(Ray ray, float t, float level, float passed, inout uint first) {
    vec3 point = ray.origin + t * ray.direction, depths = vec3(0); // Count, sum and sum of squares.
    vec3 outward = vec3(0), weighted = vec3(0);
    float least = 1e30, k = fluid.blend;
    for (uint index = first; index < v_list.y; index += 2u) {
        vec4 ball = entry(index);
        vec3 away = point - ball.xyz;
        float span = max(length(away), 1e-12), depth = max(level - span + ball.w, 0.0), counts = sign(depth);
        least = min(least, span - ball.w);
        depths += vec3(counts, depth, depth * depth);
        away /= span;
        outward += counts * away;
        weighted += depth * away;
        float ahead = depth_of(ray, ball.xyz);
        if (index == first && ahead + ball.w + k < passed) first += 2u;
        if (ahead - ball.w - t > level) break;
    }
    if (depths.x == 0.0) return Probe(least, vec3(0), least + k, 0.0, 1e30);
    float rise = (k - depths.y) / depths.x, squares = depths.z + rise * (depths.y + k);
    return Probe(level + rise - 0.5 * (k + squares / k), (weighted + rise * outward) / k, min(level + rise, least + k),
                 dot(outward, ray.direction) / depths.x, depths.x * rise * rise / k);
}

// Newton's method, never going much farther than the field says is clear. It seeks the surface half a pixel in, so that
// a ray that only grazes it gives the share of the pixel that is covered. That is the `edge`, in front of the `hit`.
void march(Ray ray, out Touch edge, out Touch hit) {
    uint first = v_list.x;
    vec4 ball = entry(first);
    float t = depth_of(ray, ball.xyz) - ball.w - 0.5 * fluid.blend;
    t = max(t - abs(pixel_width(t)), ray.nearest);
    float level = length(ray.origin + t * ray.direction - ball.xyz) - ball.w + 0.5 * fluid.blend;
    float last_t = t, last_gap = 1e30, last_slope = 0.0, inside = 1e30;
    edge = hit = Touch(t, level, 0.0, first);
    for (int count = 0; count < MOST_STEPS && first < v_list.y; count++) {
        Probe here = probe(ray, t, level, last_t - pixel_width(t), first);
        float pixel = pixel_width(t) * clamp(length(here.gradient), 0.1, 1.0); // As the field measures it.
        float gap = here.gap + 0.5 * pixel, slope = dot(here.gradient, ray.direction);
        level = here.level;
        if (here.doubt > max(0.5 * abs(gap), PRECISION * pixel)) continue;
        if (abs(gap) < PRECISION * pixel || (gap < 0.0 && t - last_t < PRECISION * pixel)) {
            hit = Touch(t, level, 1.0, first);
            break;
        }
        if (gap > 0.0 && last_slope < 0.0 && slope > 0.0 && inside == 1e30) {
            float turn = (t - last_t) * last_slope / (last_slope - slope);
            float coverage = saturate(1.0 - (last_gap + 0.5 * last_slope * turn) / pixel);
            if (coverage > edge.coverage) edge = Touch(last_t + turn, level, coverage, first);
            if (coverage == 1.0) break;
        }
        if (gap > 0.0)
            last_t = t, last_gap = gap, last_slope = slope;
        else
            inside = t;
        float next = t + min(gap / max(-slope, 1e-3), gap + fluid.stride);
        if (next <= last_t || next >= inside) next = 0.5 * (last_t + min(inside, t + fluid.stride));
        level += here.drift * (next - t);
        t = next;
    }
}
