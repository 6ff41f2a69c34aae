/* For *_kernels.c files: one vector at a time, however wide the instruction set, for work in which each item needs the
 * result of the last. An axis has three floats and a lane that means nothing. A point has three doubles. */
#ifndef LMB_SCENE_QUAD_H
#define LMB_SCENE_QUAD_H

#include "base/wide.h"
#include "scene/place_kernels.h"

#ifdef LMB_X86
typedef __m128 lmb_axis;
typedef struct lmb_point {
    __m128d xy, z;
} lmb_point;

LMB_INLINE lmb_axis lmb_axis_load(const float *four) { return _mm_loadu_ps(four); }
LMB_INLINE void lmb_axis_store(float *four, lmb_axis a) { _mm_storeu_ps(four, a); }
LMB_INLINE lmb_axis lmb_axis_add(lmb_axis a, lmb_axis b) { return _mm_add_ps(a, b); }
LMB_INLINE lmb_axis lmb_axis_scale(lmb_axis a, const float *s) { return _mm_mul_ps(a, _mm_load1_ps(s)); }
LMB_INLINE lmb_point lmb_point_load(const double *from) {
    return (lmb_point){_mm_loadu_pd(from), _mm_load_sd(from + 2)};
}
LMB_INLINE lmb_point lmb_point_move(lmb_point p, lmb_axis by) {
    return (lmb_point){_mm_add_pd(p.xy, _mm_cvtps_pd(by)), _mm_add_sd(p.z, _mm_cvtps_pd(_mm_movehl_ps(by, by)))};
}
LMB_INLINE void lmb_point_store(double *to, lmb_point p) {
    _mm_storeu_pd(to, p.xy);
    _mm_store_sd(to + 2, p.z);
}
#else
typedef lmb_wide lmb_axis;
typedef struct lmb_point {
    double xyz[3];
} lmb_point;

LMB_INLINE lmb_axis lmb_axis_load(const float *four) { return lmb_w_load(four); }
LMB_INLINE void lmb_axis_store(float *four, lmb_axis a) { lmb_w_store(four, a); }
LMB_INLINE lmb_axis lmb_axis_add(lmb_axis a, lmb_axis b) { return lmb_w_add(a, b); }
LMB_INLINE lmb_axis lmb_axis_scale(lmb_axis a, const float *s) { return lmb_w_mul(a, lmb_w_set(*s)); }
LMB_INLINE lmb_point lmb_point_load(const double *from) { return (lmb_point){{from[0], from[1], from[2]}}; }
LMB_INLINE lmb_point lmb_point_move(lmb_point p, lmb_axis by) {
    float step[4];
    lmb_axis_store(step, by);
    return (lmb_point){{p.xyz[0] + step[0], p.xyz[1] + step[1], p.xyz[2] + step[2]}};
}
LMB_INLINE void lmb_point_store(double *to, lmb_point p) {
    for (int i = 0; i < 3; i++) to[i] = p.xyz[i];
}
#endif

/* An `lmb_world_matrix` in registers. */
typedef struct lmb_frame {
    lmb_point position;
    lmb_axis x, y, z;
} lmb_frame;

LMB_INLINE lmb_frame lmb_frame_load(const lmb_world_matrix *from) {
    return (lmb_frame){lmb_point_load(from->position), lmb_axis_load(from->axes), lmb_axis_load(from->axes + 3),
                       lmb_axis_load(from->axes + 6)};
}

LMB_INLINE void lmb_frame_store(lmb_world_matrix *to, lmb_frame frame) {
    lmb_point_store(to->position, frame.position);
    lmb_axis_store(to->axes, frame.x);
    lmb_axis_store(to->axes + 3, frame.y);
    lmb_axis_store(to->axes + 6, frame.z);
}

/* As `lmb_frame_store`, but past the cache. Call `lmb_end_streaming` before another thread reads it. */
#ifdef LMB_X86
LMB_INLINE void lmb_frame_stream(lmb_world_matrix *to, lmb_frame frame) {
    float *line = (float *)to;
    _mm_stream_ps(line, _mm_castpd_ps(frame.position.xy));
    _mm_stream_ps(line + 4, _mm_movelh_ps(_mm_castpd_ps(frame.position.z), frame.x));
    _mm_stream_ps(line + 8, _mm_shuffle_ps(_mm_shuffle_ps(frame.x, frame.y, 0x0A), frame.y, 0x98));
    _mm_stream_ps(line + 12, frame.z);
}
LMB_INLINE void lmb_end_streaming(void) { _mm_sfence(); }
#else
LMB_INLINE void lmb_frame_stream(lmb_world_matrix *to, lmb_frame frame) { lmb_frame_store(to, frame); }
LMB_INLINE void lmb_end_streaming(void) {}
#endif

/* The vector whose coordinates in the frame are `step` floats apart at `v`. */
LMB_INLINE lmb_axis lmb_frame_direction(lmb_frame frame, const float *v, size_t step) {
    return lmb_axis_add(lmb_axis_add(lmb_axis_scale(frame.x, v), lmb_axis_scale(frame.y, v + step)),
                        lmb_axis_scale(frame.z, v + 2 * step));
}

#endif
