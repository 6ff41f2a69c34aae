/* Writes an FBX record by record, as text or as binary. */
#ifndef TEST_IMPORTS_FBX_WRITER_H
#define TEST_IMPORTS_FBX_WRITER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FBX_SECOND INT64_C(46186158000)

typedef struct fbx_writer {
    char bytes[8192];
    size_t size, word; /* A word of 0 is text. */
    size_t open[8], depth;
    bool deflates; /* Its binary arrays. */
} fbx_writer;

fbx_writer start_fbx(int32_t version, bool is_binary);
/* Of the `types`, L is an int64_t, I and D take an int, and S is a string. l, i and f are a count and an array. A `{`
 * after them opens the record's children. */
void record(fbx_writer *out, const char *name, const char *types, ...);
void close_record(fbx_writer *out);
void put_text(fbx_writer *out, const char *text);

/* With the zeros that end a binary file. */
static inline size_t fbx_size(const fbx_writer *out) { return out->size + (out->word ? 32 : 0); }

#endif
