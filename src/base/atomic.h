/* Sequentially consistent counters. MSVC's C has no <stdatomic.h> without an experimental switch. */
#ifndef LMB_BASE_ATOMIC_H
#define LMB_BASE_ATOMIC_H

#include <stdbool.h>
#include <stdint.h>

typedef struct lmb_atomic {
    _Alignas(8) int64_t value;
} lmb_atomic;

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
static inline int64_t lmb_atomic_load(lmb_atomic *a) { return _InterlockedOr64(&a->value, 0); }
static inline void lmb_atomic_store(lmb_atomic *a, int64_t value) { _InterlockedExchange64(&a->value, value); }
static inline int64_t lmb_atomic_add(lmb_atomic *a, int64_t amount) {
    return _InterlockedExchangeAdd64(&a->value, amount);
}
static inline bool lmb_atomic_replace(lmb_atomic *a, int64_t expected, int64_t value) {
    return _InterlockedCompareExchange64(&a->value, value, expected) == expected;
}
#else
static inline int64_t lmb_atomic_load(lmb_atomic *a) { return __atomic_load_n(&a->value, __ATOMIC_SEQ_CST); }
static inline void lmb_atomic_store(lmb_atomic *a, int64_t value) {
    __atomic_store_n(&a->value, value, __ATOMIC_SEQ_CST);
}
/* Returns the value before. */
static inline int64_t lmb_atomic_add(lmb_atomic *a, int64_t amount) {
    return __atomic_fetch_add(&a->value, amount, __ATOMIC_SEQ_CST);
}
static inline bool lmb_atomic_replace(lmb_atomic *a, int64_t expected, int64_t value) {
    return __atomic_compare_exchange_n(&a->value, &expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}
#endif

/* A reference count holds the references beyond the first, so zeroed memory starts with one. It may change on an object
 * that is otherwise read-only. */
static inline void lmb_count_reference(const lmb_atomic *extra) { lmb_atomic_add((lmb_atomic *)extra, 1); }
/* True when that was the last one. */
static inline bool lmb_drop_reference(const lmb_atomic *extra) { return lmb_atomic_add((lmb_atomic *)extra, -1) == 0; }

#endif
