/* Seeded random numbers for property tests: splitmix64, whose state is any 64-bit seed. Draw in separate statements or
 * with these helpers, since C does not fix the order of a call's arguments. */
#ifndef TEST_SUPPORT_RANDOM_H
#define TEST_SUPPORT_RANDOM_H

#include <limber/math.h>

static inline uint64_t random_bits(uint64_t *seed) {
    uint64_t z = *seed += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

static inline uint32_t random_below(uint64_t *seed, uint32_t end) { return (uint32_t)(random_bits(seed) % end); }

static inline float random_between(uint64_t *seed, float low, float high) {
    return low + (high - low) * ((float)(random_bits(seed) >> 40) / (1 << 24));
}

static inline lmb_vec3 random_vec3(uint64_t *seed, float low, float high) {
    float x = random_between(seed, low, high), y = random_between(seed, low, high);
    return lmb_v3(x, y, random_between(seed, low, high));
}

static inline lmb_quat random_rotation(uint64_t *seed) {
    lmb_vec3 v = random_vec3(seed, -1, 1);
    return lmb_quat_unit((lmb_quat){v.x, v.y, v.z, random_between(seed, -1, 1)});
}

#endif
