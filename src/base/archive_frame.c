/* What surrounds a snapshot's fields: the header, the checksum, and the passes of a restore. */
#include "base/archive.h"
#include "base/check.h"

#include <string.h>

enum { VERSION = 1 };

static const uint8_t MAGIC[8] = {0x89, 'L', 'M', 'B', 'S', '\r', '\n', 0x1A};

/* The magic and the version stay where they are in every release. */
typedef struct header {
    uint8_t magic[8];
    uint32_t version, subject;
    uint64_t size;     /* Of the whole snapshot. */
    uint64_t checksum; /* Of all that follows. */
} header;

_Static_assert(sizeof(header) == 32, "the header has no padding");

struct lmb_archive_block {
    struct lmb_archive_block *next;
    void *memory;
    bool is_scratch;
};

/* One to one in each argument, so a change to any one word changes the result. */
static uint64_t fold(uint64_t print, uint64_t word) {
    print = (print ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return print ^ print >> 32;
}

/* Four chains, so that the multiplications overlap. */
uint64_t lmb_fingerprint(uint64_t print, const void *words, size_t count) {
    const uint8_t *at = words;
    uint64_t chains[4] = {1, 2, 3, 4};
    print = fold(print, (uint64_t)count + 1);
    for (; count >= 8; count -= 8, at += sizeof chains) {
        uint64_t next[4];
        memcpy(next, at, sizeof next);
        for (int i = 0; i < 4; i++) chains[i] = fold(chains[i], next[i]);
    }
    for (int i = 0; i < 4; i++) print = fold(print, chains[i]);
    for (size_t i = 0; i < count; i++) {
        uint32_t word;
        memcpy(&word, at + i * sizeof word, sizeof word);
        print = fold(print, word);
    }
    return print;
}

uint64_t lmb_fingerprint_text(uint64_t print, const char *text) {
    for (; text && *text; text++) print = fold(print, (uint8_t)*text);
    return fold(print, UINT8_MAX + 1);
}

static uint64_t checksum(const uint8_t *bytes, size_t size) {
    return lmb_fingerprint(0, bytes + sizeof(header), (size - sizeof(header)) / sizeof(uint32_t));
}

bool lmb_archive_save(lmb_archive_root root, void *bytes, size_t capacity, size_t *size, lmb_error *error) {
    lmb_archive archive = {
        .version = VERSION, .context = root.context, .out = bytes, .size = bytes ? capacity : 0, .at = sizeof(header)};
    root.visit(root.object, &archive);
    if (size) *size = archive.at;
    if (!bytes && !capacity) return true;
    if (!lmb_check_list("bytes", bytes, capacity, error) || !bytes) return false;
    if (archive.at > capacity) {
        memset(bytes, 0, capacity < sizeof(header) ? capacity : sizeof(header));
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "the snapshot takes %zu bytes; the buffer holds %zu", archive.at,
                        capacity);
    }
    header head = {{0}, VERSION, root.subject, archive.at, checksum(bytes, archive.at)};
    memcpy(head.magic, MAGIC, sizeof MAGIC);
    memcpy(bytes, &head, sizeof head);
    return true;
}

static const char *subject_name(uint32_t subject) {
    switch (subject) {
    case LMB_ARCHIVE_STAGE: return "a stage";
    case LMB_ARCHIVE_WORLD: return "a world";
    case LMB_ARCHIVE_SPRINGS: return "spring bones";
    default: return "something unknown";
    }
}

static bool read_header(lmb_archive_root root, const uint8_t *bytes, size_t size, header *head, lmb_error *error) {
    if (!lmb_check_list("bytes", bytes, size, error)) return false;
    if (size && memcmp(bytes, MAGIC, size < sizeof MAGIC ? size : sizeof MAGIC) != 0)
        return LMB_FAIL(error, LMB_ERROR_FORMAT, "these bytes are not a snapshot, or its start is damaged");
    if (size < sizeof *head)
        return LMB_FAIL(error, LMB_ERROR_FORMAT, "the snapshot is cut short at %zu bytes, inside its header", size);
    memcpy(head, bytes, sizeof *head);
    if (head->version > VERSION)
        return LMB_FAIL(error, LMB_ERROR_UNSUPPORTED,
                        "the snapshot is of version %u, from a later release; this one reads up to version %d",
                        head->version, VERSION);
    if (head->size > size)
        return LMB_FAIL(error, LMB_ERROR_FORMAT, "the snapshot is cut short: %zu of its %llu bytes are here", size,
                        (unsigned long long)head->size);
    if (!head->version || head->size < sizeof *head || head->size % sizeof(uint32_t) ||
        head->checksum != checksum(bytes, (size_t)head->size))
        return LMB_FAIL(error, LMB_ERROR_FORMAT, "the snapshot is damaged: its checksum or header is wrong");
    if (head->subject != (uint32_t)root.subject)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the snapshot is of %s, not of %s", subject_name(head->subject),
                        subject_name(root.subject));
    return true;
}

/* The load meets the blocks in the order that the check made them. */
static void *next_block(lmb_archive *archive, size_t count, size_t size, bool is_scratch) {
    if (lmb_archive_checks(archive)) {
        struct lmb_archive_block *made = lmb_arena_allocate(&archive->scratch, 1, sizeof *made, archive->error);
        if (made) {
            made->is_scratch = is_scratch;
            made->memory = is_scratch ? lmb_arena_allocate(&archive->scratch, count, size, archive->error)
                                      : lmb_allocate(archive->context, count, size, archive->error);
        }
        if (lmb_archive_done(archive, made && made->memory)) *archive->next_block = made;
    }
    struct lmb_archive_block *block = lmb_archive_saves(archive) || archive->failed ? NULL : *archive->next_block;
    if (!block) return NULL;
    archive->next_block = &block->next;
    return block->memory;
}

void *lmb_archive_allocate(lmb_archive *archive, size_t count, size_t size) {
    void *memory = next_block(archive, count, size, false);
    return lmb_archive_loads(archive) ? memory : NULL;
}

void *lmb_archive_scratch(lmb_archive *archive, size_t count, size_t size) {
    return next_block(archive, count, size, true);
}

static void run_pass(lmb_archive_root root, lmb_archive *archive, lmb_archive_pass pass) {
    archive->pass = pass;
    archive->at = sizeof(header);
    archive->next_block = &archive->blocks;
    root.visit(root.object, archive);
}

bool lmb_archive_restore(lmb_archive_root root, const void *bytes, size_t size, lmb_error *error) {
    header head;
    if (!read_header(root, bytes, size, &head, error)) return false;
    lmb_archive archive = {.version = head.version,
                           .error = error,
                           .context = root.context,
                           .in = bytes,
                           .size = (size_t)head.size,
                           .scratch.context = root.context};
    run_pass(root, &archive, LMB_ARCHIVE_CHECK);
    if (lmb_archive_require(&archive, archive.at == archive.size, "an end")) {
        run_pass(root, &archive, LMB_ARCHIVE_LOAD);
        LMB_ASSERT(!archive.failed && !*archive.next_block && archive.at == archive.size);
    }
    for (struct lmb_archive_block *block = archive.blocks; block && archive.failed; block = block->next)
        if (!block->is_scratch) lmb_free(archive.context, block->memory);
    lmb_arena_clear(&archive.scratch);
    return !archive.failed;
}
