/* What the constraint kernels share. Each makes one pass of XPBD a substep (Macklin et al. 2019, "Small Steps in
 * Physics Simulation"), so no multiplier is stored. Pinned particles count as shared in the colouring too, because the
 * scatter rewrites them. */
#ifndef LMB_SOFT_ELASTIC_H
#define LMB_SOFT_ELASTIC_H

#include "base/wide.h"
#include "soft/kernels.h"

/* Keeps a collapsed edge or wing from dividing by zero. Its direction is zero, so it sits the pass out. */
#define LMB_TINY 1e-30f
/* The most that J can be while |F|² is under 1. */
#define LMB_CRUSHED_VOLUME 0.1925f

LMB_INLINE void lmb_push(lmb_vec4 *shifts, const uint32_t *offsets, lmb_wide4 particle, lmb_wide3 impulse) {
    lmb_w4_scatter(shifts, offsets, (lmb_wide4){lmb_w3_add_scaled(particle.xyz, impulse, particle.w), particle.w});
}

LMB_INLINE void lmb_pull(lmb_vec4 *shifts, const uint32_t *offsets, lmb_wide4 particle, lmb_wide3 impulse) {
    lmb_w4_scatter(shifts, offsets, (lmb_wide4){lmb_w3_sub_scaled(particle.xyz, impulse, particle.w), particle.w});
}

/* From each constraint's first particle to its others. */
LMB_INLINE void lmb_store_spans(const lmb_vec4 *positions, const uint32_t corners[][LMB_GROUP], int span_count,
                                size_t lanes, float *spans) {
    for (size_t lane = 0; lane < lanes; lane += LMB_LANES) {
        lmb_wide3 first = lmb_w4_gather(positions, corners[0] + lane).xyz;
        for (int i = 0; i < span_count; i++)
            lmb_w3_store_rows(spans + (size_t)i * 3 * LMB_GROUP, lane,
                              lmb_w3_sub(lmb_w4_gather(positions, corners[i + 1] + lane).xyz, first));
    }
}

LMB_INLINE lmb_wide3 lmb_span_now(const float *span, size_t lane, lmb_wide3 from, lmb_wide3 to) {
    return lmb_w3_add(lmb_w3_load_rows(span, lane), lmb_w3_sub(to, from));
}

typedef struct lmb_wide_gains {
    lmb_wide shear, volume, shear_load;
} lmb_wide_gains;

LMB_INLINE lmb_wide_gains lmb_load_gains(const lmb_elastic_gains *gains, size_t lane) {
    return (lmb_wide_gains){lmb_w_load(gains->shear + lane), lmb_w_load(gains->volume + lane),
                            lmb_w_load(gains->shear_load + lane)};
}

/* Stable neo-Hookean elasticity (Smith et al. 2018): μ/2 (|F|² - 3) - μ (J - 1) + (λ + μ)/2 (J - 1)², with J = det F.
 * It is a polynomial in the corners, so it needs no rotation and pushes an inverted cell back out. Its stretch and
 * volume parts cancel at rest, which is why they are applied together and not as two constraints in turn.
 *
 * F is linear in a cell's three `axes`. `of_stretch` and `of_volume` are the gradients of |F|² / 2 and of the axes'
 * determinant, and the impulses are `tension` × the one + `pressure` × the other. */
typedef struct lmb_stress {
    lmb_wide tension, pressure;
    lmb_mask crushed; /* These still need `lmb_uncrush`. */
} lmb_stress;

/* `mobility` is Σ inverse mass × |`of_volume`|² over the corners. */
LMB_INLINE lmb_stress lmb_find_stress(lmb_wide determinant, lmb_wide per_rest, lmb_wide mobility,
                                      const lmb_wide_gains *gains) {
    lmb_wide one = lmb_w_set(1), shear = gains->shear, bulk = gains->volume, volume = lmb_w_mul(determinant, per_rest);

    /* A stretched cell's volume changes faster, and the correction is scaled back so as never to overshoot. */
    mobility = lmb_w_mul(lmb_w_mul(mobility, per_rest), per_rest);
    lmb_wide safe = lmb_w_div(one, lmb_w_max(lmb_w_add_product(gains->shear_load, bulk, mobility), one));
    lmb_wide pressure = lmb_w_mul(lmb_w_mul(lmb_w_sub(lmb_w_mul(bulk, lmb_w_sub(volume, one)), shear), per_rest), safe);
    return (lmb_stress){
        lmb_w_mul(shear, lmb_w_max(safe, lmb_w_set(0.5f))), pressure,
        lmb_mask_and(lmb_w_less(volume, lmb_w_set(LMB_CRUSHED_VOLUME)), lmb_w_less(lmb_w_zero(), shear))};
}

/* The energy has a pit where a cell is crushed to a point. Below |F|² = 1 the tension turns into a push. */
LMB_INLINE void lmb_uncrush(lmb_stress *stress, const lmb_wide3 axes[3], const lmb_wide3 of_stretch[3]) {
    lmb_wide one = lmb_w_set(1),
             stretch = lmb_w_add(lmb_w_add(lmb_w3_dot(axes[0], of_stretch[0]), lmb_w3_dot(axes[1], of_stretch[1])),
                                 lmb_w3_dot(axes[2], of_stretch[2]));
    lmb_wide share = lmb_w_min(lmb_w_sub(lmb_w_add(stretch, stretch), one), one);
    stress->tension = lmb_w_select(stress->crushed, lmb_w_mul(stress->tension, share), stress->tension);
}

/* The impulses replace `of_stretch`. */
LMB_INLINE void lmb_apply_stress(lmb_stress stress, const lmb_wide3 axes[3], lmb_wide3 of_stretch[3],
                                 const lmb_wide3 of_volume[3]) {
    if (lmb_mask_bits(stress.crushed)) lmb_uncrush(&stress, axes, of_stretch);
    LMB_UNROLL
    for (int i = 0; i < 3; i++)
        of_stretch[i] = lmb_w3_add_scaled(lmb_w3_scale(of_stretch[i], stress.tension), of_volume[i], stress.pressure);
}

LMB_INLINE void lmb_resist(const lmb_wide3 axes[3], lmb_wide3 of_stretch[3], const lmb_wide3 of_volume[3],
                           lmb_wide per_rest, lmb_wide mobility, const lmb_elastic_gains *gains, size_t lane) {
    lmb_wide_gains loaded = lmb_load_gains(gains, lane);
    lmb_apply_stress(lmb_find_stress(lmb_w3_dot(axes[0], of_volume[0]), per_rest, mobility, &loaded), axes, of_stretch,
                     of_volume);
}

#endif
