#include "io/meshopt/meshopt.h"

#include "io/lacking.h"

#ifdef LIMBER_WITH_MESHOPT
#include <inttypes.h>
#include <meshoptimizer.h>

enum { ATTRIBUTES, TRIANGLES, INDICES };
enum { NO_FILTER, OCTAHEDRAL, QUATERNION, EXPONENTIAL };
static const char *const mode_names[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
static const char *const filter_names[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};

/* At its best, the attribute codec spends 2 bits on 16 bytes. The index codecs spend more. */
enum { BEST_RATIO = 64 };

typedef struct packing {
    int mode, filter;
    uint64_t count, stride;
} packing;

/* meshoptimizer asserts each of these. */
static bool check_packing(const lmb_field *extension, packing how) {
    bool fits = how.mode == ATTRIBUTES ? how.stride % 4 == 0 : how.stride == 2 || how.stride == 4;
    if (!fits)
        return lmb_field_fail_at(extension, "byteStride", "is %" PRIu64 ", which the mode %s does not allow",
                                 how.stride, mode_names[how.mode]);
    if (how.mode == TRIANGLES && how.count % 3)
        return lmb_field_fail_at(extension, "count", "is %" PRIu64 ", which is not whole triangles", how.count);
    if (how.filter != NO_FILTER && how.mode != ATTRIBUTES)
        return lmb_field_fail_at(extension, "filter", "must be NONE for indices");
    if ((how.filter == OCTAHEDRAL && how.stride > 8) || (how.filter == QUATERNION && how.stride != 8))
        return lmb_field_fail_at(extension, "byteStride", "is %" PRIu64 ", which the filter %s does not allow",
                                 how.stride, filter_names[how.filter]);
    return true;
}

static bool unpack(packing how, lmb_bytes packed, void *out) {
    size_t count = (size_t)how.count, stride = (size_t)how.stride;
    int status = how.mode == ATTRIBUTES  ? meshopt_decodeVertexBuffer(out, count, stride, packed.data, packed.size)
                 : how.mode == TRIANGLES ? meshopt_decodeIndexBuffer(out, count, stride, packed.data, packed.size)
                                         : meshopt_decodeIndexSequence(out, count, stride, packed.data, packed.size);
    if (status != 0) return false;
    if (how.filter == OCTAHEDRAL) meshopt_decodeFilterOct(out, count, stride);
    if (how.filter == QUATERNION) meshopt_decodeFilterQuat(out, count, stride);
    if (how.filter == EXPONENTIAL) meshopt_decodeFilterExp(out, count, stride);
    return true;
}

bool lmb_meshopt_decode(const lmb_field *extension, lmb_bytes packed, uint64_t size, lmb_bytes *bytes) {
    lmb_loader *loader = extension->loader;
    packing how;
    how.mode = lmb_field_choice(extension, "mode", mode_names, -1);
    how.filter = lmb_field_choice(extension, "filter", filter_names, NO_FILTER);
    how.count = lmb_field_integer(extension, "count", 1, UINT32_MAX, LMB_FIELD_REQUIRED);
    how.stride = lmb_field_integer(extension, "byteStride", 2, 256, LMB_FIELD_REQUIRED);
    if (!lmb_loader_ok(loader) || !check_packing(extension, how)) return false;
    if (how.count * how.stride != size)
        return lmb_field_fail(extension, "decodes to %" PRIu64 " bytes, but the view's byteLength is %" PRIu64,
                              how.count * how.stride, size);
    if (!lmb_loader_spend(loader, size, 1)) return lmb_field_blame(extension);
    if (size / BEST_RATIO > packed.size)
        return lmb_field_fail_at(extension, "count", "is %" PRIu64 ", more than %zu packed bytes can hold", how.count,
                                 packed.size);
    *bytes = (lmb_bytes){lmb_arena_allocate(&loader->arena, (size_t)size, 1, &loader->error), (size_t)size};
    if (!bytes->data) return false;
    return unpack(how, packed, bytes->data) ||
           lmb_field_fail(extension, "has data that is damaged, or of a later version of the codec");
}

#else

bool lmb_meshopt_decode(const lmb_field *extension, lmb_bytes packed, uint64_t size, lmb_bytes *bytes) {
    (void)packed, (void)size, (void)bytes;
    return LMB_FAIL(&extension->loader->error, LMB_ERROR_UNSUPPORTED,
                    "reading " LMB_MESHOPT " needs " LMB_LACKING("meshoptimizer", "libmeshoptimizer-dev"));
}

#endif
