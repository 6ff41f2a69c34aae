#include "io/three/three.h"

#include <inttypes.h>

/* RFC 9562's version 8, whose bits are the maker's own. The count keeps those of one file apart, and the hash those of
 * different trees that are loaded into one scene. */
json_t *lmb_three_uuid(lmb_three_writer *writer) {
    uint64_t hash = writer->tree_hash;
    return json_sprintf("%08" PRIx64 "-%04" PRIx64 "-8%03" PRIx64 "-8000-%012" PRIx64, hash >> 32, hash >> 16 & 0xFFFF,
                        hash >> 4 & 0xFFF, writer->uuid_count++);
}

json_t *lmb_three_name(const lmb_three_writer *writer, const char *name) {
    json_t *text = json_string(name);
    if (text) return text;
    lmb_error cleaned; /* For the way it makes any text valid UTF-8. */
    lmb_error_set(&cleaned, LMB_OK, "%s", name);
    lmb_warn(writer->context, "a name that is not UTF-8 is written as \"%s\"", cleaned.message);
    return json_string(cleaned.message);
}

json_t *lmb_three_floats(const float *values, size_t count) {
    json_t *list = json_array();
    bool complete = list != NULL;
    for (size_t i = 0; complete && i < count; i++) complete = json_array_append_new(list, json_real(values[i])) == 0;
    return lmb_three_finish(list, complete);
}
