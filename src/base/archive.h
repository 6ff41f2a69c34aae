/* The visitor behind snapshots. Each owner of state writes one function that names its fields in order, and that one
 * function saves them, checks stored bytes and loads them:
 *
 *     static void archive_dents(lmb_body *body, lmb_archive *archive) {
 *         dents *own = body->own;
 *         uint32_t count = lmb_archive_u32(archive, &own->count, own->capacity);
 *         lmb_archive_indices(archive, own->cells, count, cell_count);
 *         lmb_archive_floats(archive, own->depths, count);
 *         if (lmb_archive_loads(archive)) rebuild_solver_rows(body);
 *     }
 *
 * A restore visits twice: first to check, which writes no field, and then to load, which cannot fail. So steer by the
 * values that the calls return, never by the fields. After a failure the calls do nothing and return 0.
 *
 * The bytes are a stored format that later releases must open. Store logical state in the rest shape's order, never
 * the solver's layout, and nothing that can be worked out again. Add a field under `if (archive->version >= n)`. */
#ifndef LMB_BASE_ARCHIVE_H
#define LMB_BASE_ARCHIVE_H

#include <limber/math.h>
#include <limber/support.h>

typedef enum lmb_archive_pass { LMB_ARCHIVE_SAVE, LMB_ARCHIVE_CHECK, LMB_ARCHIVE_LOAD } lmb_archive_pass;

typedef struct lmb_archive {
    lmb_archive_pass pass;
    uint32_t version;
    bool failed;
    bool on_copy; /* Set while visiting a local copy, which the check then fills too, so that it can be judged whole. */
    lmb_error *error;
    const lmb_context *context;

    uint8_t *out;      /* A save that runs out of room goes on counting. */
    const uint8_t *in; /* For the other passes. */
    size_t size, at;
    lmb_arena scratch;
    struct lmb_archive_block *blocks, **next_block; /* What the check has taken for the load, in order. */
} lmb_archive;

static inline bool lmb_archive_saves(const lmb_archive *archive) { return archive->pass == LMB_ARCHIVE_SAVE; }
static inline bool lmb_archive_loads(const lmb_archive *archive) { return archive->pass == LMB_ARCHIVE_LOAD; }
/* The place to judge values, and to grow whatever the load will need, as long as that changes nothing that shows. */
static inline bool lmb_archive_checks(const lmb_archive *archive) {
    return archive->pass == LMB_ARCHIVE_CHECK && !archive->failed;
}

/* Single values. Each returns what the snapshot holds. Floats and doubles are always finite. */
bool lmb_archive_bool(lmb_archive *archive, bool *value);
uint32_t lmb_archive_u32(lmb_archive *archive, uint32_t *value, uint32_t most);
uint64_t lmb_archive_u64(lmb_archive *archive, uint64_t *value);
float lmb_archive_float(lmb_archive *archive, float *value, float low, float high);
double lmb_archive_double(lmb_archive *archive, double *value, double low, double high);
lmb_vec3 lmb_archive_vec3(lmb_archive *archive, lmb_vec3 *value);
/* Of about unit length. */
lmb_quat lmb_archive_quat(lmb_archive *archive, lmb_quat *value);
lmb_transform lmb_archive_transform(lmb_archive *archive, lmb_transform *value);
/* For a count, flag or enum that is no field of that type: stores `value`, and returns what is stored. */
uint32_t lmb_archive_value(lmb_archive *archive, uint32_t value, uint32_t most);
/* Likewise for the length of a list that follows, whose items take at least `least_words` each. */
uint32_t lmb_archive_count(lmb_archive *archive, uint32_t count, size_t least_words);
/* And for a float. */
float lmb_archive_number(lmb_archive *archive, float value, float low, float high);

/* Lists. `values` is not touched by the check, so it may still be too short then. */
void lmb_archive_floats(lmb_archive *archive, float *values, size_t count);
void lmb_archive_doubles(lmb_archive *archive, double *values, size_t count);
void lmb_archive_vec3s(lmb_archive *archive, lmb_vec3 *values, size_t count);
/* Leaves each w as it is. */
void lmb_archive_xyzs(lmb_archive *archive, lmb_vec4 *values, size_t count);
/* Of 32 bits each, where every value is harmless. */
void lmb_archive_words(lmb_archive *archive, void *values, size_t count);
/* Each is below `end`. */
void lmb_archive_indices(lmb_archive *archive, uint32_t *values, size_t count, uint32_t end);

/* A fact about how the thing was built, which a restore cannot change. If it differs, the error says that `what`, such
 * as "the number of joints", does. */
void lmb_archive_same(lmb_archive *archive, uint64_t value, const char *what);
/* Unless `ok`, fails the check as damaged: "`what` is impossible". Returns whether all is still well. */
bool lmb_archive_require(lmb_archive *archive, bool ok, const char *what);
/* For `lmb_archive_done(archive, grow(list, count, archive->error))`: passes on a failure whose error is set. */
bool lmb_archive_done(lmb_archive *archive, bool ok);

/* Memory for a load, which the check takes in advance: call it in both. It returns NULL except in the load, where the
 * block is zeroed, and the caller's to keep and to `lmb_free`. */
void *lmb_archive_allocate(lmb_archive *archive, size_t count, size_t size);
/* Likewise, but the check gets it too, zeroed, and the load gets it as the check left it. It ends with the restore. */
void *lmb_archive_scratch(lmb_archive *archive, size_t count, size_t size);

/* Folds 32-bit words, or text, into a fingerprint for `lmb_archive_same`. Start from 0. Part of the stored format. */
uint64_t lmb_fingerprint(uint64_t print, const void *words, size_t count);
uint64_t lmb_fingerprint_text(uint64_t print, const char *text);

/* What a snapshot is of. */
typedef enum lmb_archive_subject { LMB_ARCHIVE_STAGE = 1, LMB_ARCHIVE_WORLD, LMB_ARCHIVE_SPRINGS } lmb_archive_subject;

typedef struct lmb_archive_root {
    lmb_archive_subject subject;
    const lmb_context *context;
    void (*visit)(void *object, lmb_archive *archive);
    void *object;
} lmb_archive_root;

/* These keep the contract of the calls in limber/snapshot.h. */
bool lmb_archive_save(lmb_archive_root root, void *bytes, size_t capacity, size_t *size, lmb_error *error);
bool lmb_archive_restore(lmb_archive_root root, const void *bytes, size_t size, lmb_error *error);

#endif
