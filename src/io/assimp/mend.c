/* assimp joins an FBX's keys by straight lines, without passing their tangents on, and silently drops a blend shape
 * that has no normals, as Maya's have not. So it is given a copy of the file in which each curve has keys enough and
 * each shape has normals. What this cannot make sense of, it leaves as it is. */
#include "io/assimp/curve.h"
#include "io/assimp/records.h"
#include "io/assimp/scene.h"

#include <stb_image.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum { TIMES, VALUES, FLAGS, DATA, REPEATS, ARRAYS };
static const char *const ARRAY_NAMES[ARRAYS] = {"KeyTime", "KeyValueFloat", "KeyAttrFlags", "KeyAttrDataFloat",
                                                "KeyAttrRefCount"};
/* A binary array starts with its type, its count, whether it is deflated, and its size. */
enum { ARRAY_HEADER = 13 };
/* The most that a number takes as text, and roughly what a key takes in assimp. */
enum { LONGEST_NUMBER = 24, KEY_BYTES = 128 };

typedef struct edit {
    size_t start, end; /* The same for a new record. */
    lmb_bytes bytes;
    size_t moved_end; /* Where `end` is in the copy. */
} edit;

typedef struct rewriter {
    lmb_loader *loader;
    lmb_bytes file;
    bool is_binary;
    size_t word;
    bool has_float_data;      /* Before 7.2, text has a key's data as numbers, and not as their bits. */
    lmb_bytes arrays[ARRAYS]; /* Of the curve being read. */
    struct {
        bool has_indices, has_normals;
        lmb_bytes vertices; /* If that was the last record. */
    } geometry;
    lmb_arena scratch; /* Cleared after each curve. */
    edit *edits;
    size_t edit_count, edit_capacity;
    size_t takes, layers, extrapolations;
} rewriter;

typedef struct numbers {
    double *items;
    size_t count;
} numbers;

static void *scratch(rewriter *self, size_t count, size_t size) {
    if (!lmb_loader_ok(self->loader) || !lmb_loader_spend(self->loader, count, size)) return NULL;
    return lmb_arena_allocate(&self->scratch, count, size, &self->loader->error);
}

static uint32_t bits_of(double value) {
    uint32_t bits;
    memcpy(&bits, &(float){(float)value}, sizeof bits);
    return bits;
}

static numbers read_binary(rewriter *self, int which) {
    lmb_bytes array = self->arrays[which];
    size_t width = which == TIMES ? 8 : 4;
    if (array.size <= ARRAY_HEADER || array.size > INT_MAX || array.data[0] != (uint8_t) "lfifi"[which])
        return (numbers){0};
    size_t count = lmb_little_u32(array.data + 1), size = array.size - ARRAY_HEADER;
    const uint8_t *bytes = array.data + ARRAY_HEADER;
    if (count > INT_MAX / width) return (numbers){0};
    if (lmb_little_u32(array.data + 5)) {
        char *inflated = scratch(self, count, width);
        if (!inflated) return (numbers){0};
        size = (size_t)stbi_zlib_decode_buffer(inflated, (int)(count * width), (const char *)bytes, (int)size);
        bytes = (const uint8_t *)inflated;
    }
    double *items = size == count * width ? scratch(self, count, sizeof *items) : NULL;
    for (size_t i = 0; items && i < count; i++) {
        uint64_t whole = lmb_fbx_number(bytes + i * width, width);
        float real;
        memcpy(&real, &(uint32_t){(uint32_t)whole}, sizeof real);
        items[i] = which == VALUES ? real : (double)(int64_t)whole;
    }
    return (numbers){items, items ? count : 0};
}

/* As `*2 { a: 1,2 }`. */
static numbers read_text(rewriter *self, int which) {
    lmb_bytes array = self->arrays[which];
    char *at = memchr(array.data, ':', array.size), *end;
    uint64_t count = strtoull((const char *)array.data + 1, NULL, 10);
    double *items = at && count < array.size ? scratch(self, (size_t)count, sizeof *items) : NULL;
    for (size_t i = 0; items && i < count; i++, at = end) {
        at += strspn(at, ":, \t\r\n");
        bool is_real = which == VALUES || (which == DATA && self->has_float_data);
        items[i] = is_real          ? strtod(at, &end)
                   : which == TIMES ? (double)strtoll(at, &end, 10)
                                    : (uint32_t)strtoll(at, &end, 10);
        if (is_real && which == DATA) items[i] = bits_of(items[i]);
        if (end == at) return (numbers){0};
    }
    return (numbers){items, items ? (size_t)count : 0};
}

static void put_number(uint8_t *bytes, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(value >> 8 * i);
}

static lmb_bytes write_binary(rewriter *self, int which, numbers values) {
    size_t width = which == TIMES ? 8 : 4, size = values.count * width;
    uint8_t *bytes = lmb_loader_allocate(self->loader, ARRAY_HEADER + size, 1);
    if (!bytes) return (lmb_bytes){0};
    bytes[0] = self->arrays[which].data[0];
    put_number(bytes + 1, values.count, 4);
    put_number(bytes + 9, size, 4);
    for (size_t i = 0; i < values.count; i++)
        put_number(bytes + ARRAY_HEADER + i * width,
                   which == TIMES ? (uint64_t)(int64_t)values.items[i] : bits_of(values.items[i]), width);
    return (lmb_bytes){bytes, ARRAY_HEADER + size};
}

static lmb_bytes write_text(rewriter *self, int which, numbers values) {
    char *text = lmb_loader_allocate(self->loader, values.count + 2, LONGEST_NUMBER);
    if (!text) return (lmb_bytes){0};
    char *end = text + snprintf(text, LONGEST_NUMBER, "*%zu {\na: ", values.count);
    for (size_t i = 0; i < values.count; i++)
        end += snprintf(end, LONGEST_NUMBER, which == TIMES ? "%.0f," : "%.9g,", values.items[i]);
    end[-1] = '\n';
    *end++ = '}';
    return (lmb_bytes){(uint8_t *)text, (size_t)(end - text)};
}

static void add_edit(rewriter *self, lmb_bytes old, lmb_bytes bytes) {
    if (!bytes.data) return;
    if (self->edit_count == self->edit_capacity) {
        edit *longer = lmb_loader_allocate(self->loader, 2 * self->edit_count + 64, sizeof *longer);
        if (!longer) return;
        if (self->edits) memcpy(longer, self->edits, self->edit_count * sizeof *longer);
        self->edits = longer;
        self->edit_capacity = 2 * self->edit_count + 64;
    }
    size_t start = (size_t)(old.data - self->file.data);
    if (self->edit_count && start < self->edits[self->edit_count - 1].end) return; /* Records that are mixed up. */
    self->edits[self->edit_count++] = (edit){start, start + old.size, bytes, 0};
}

static void replace(rewriter *self, int which, numbers values) {
    add_edit(self, self->arrays[which], (self->is_binary ? write_binary : write_text)(self, which, values));
}

/* A record of zeros, which leave the mesh's normals as they are. `make_copy` fills in its end. */
static lmb_bytes binary_normals(rewriter *self, lmb_bytes vertices) {
    static const char name[] = "\7Normalsf";
    /* Only an array's count has been held to what the file has room for. */
    if (vertices.size < ARRAY_HEADER || (vertices.data[0] != 'd' && vertices.data[0] != 'f')) return (lmb_bytes){0};
    size_t count = lmb_little_u32(vertices.data + 1);
    size_t header = 3 * self->word + sizeof name - 2;
    uint8_t *bytes = lmb_loader_allocate(self->loader, header + ARRAY_HEADER + 4 * (uint64_t)count, 1);
    if (!bytes) return (lmb_bytes){0};
    put_number(bytes + self->word, 1, self->word);
    put_number(bytes + 2 * self->word, ARRAY_HEADER + 4 * count, self->word);
    memcpy(bytes + 3 * self->word, name, sizeof name - 1);
    put_number(bytes + header + 1, count, 4);
    put_number(bytes + header + 9, 4 * count, 4);
    return (lmb_bytes){bytes, header + ARRAY_HEADER + 4 * count};
}

static lmb_bytes text_normals(rewriter *self, lmb_bytes vertices) {
    enum { MARGIN = 2 * LONGEST_NUMBER };
    size_t count = 1;
    for (size_t i = 0; i < vertices.size; i++) count += vertices.data[i] == ',';
    char *text = lmb_loader_allocate(self->loader, 2 * count + MARGIN, 1);
    if (!text) return (lmb_bytes){0};
    char *end = text + snprintf(text, MARGIN, "\nNormals: *%zu {\na: ", count);
    for (size_t i = 0; i < count; i++) *end++ = '0', *end++ = i + 1 < count ? ',' : '\n';
    *end++ = '}';
    return (lmb_bytes){(uint8_t *)text, (size_t)(end - text)};
}

/* A shape is a geometry with `Indexes`, and its normals follow its vertices. */
static void follow_geometry(rewriter *self, lmb_bytes name, lmb_bytes array) {
    lmb_bytes vertices = self->geometry.vertices;
    self->geometry.has_normals |= lmb_fbx_is_named(name, "Normals");
    if (vertices.size && self->geometry.has_indices && !self->geometry.has_normals)
        add_edit(self, (lmb_bytes){vertices.data + vertices.size, 0},
                 (self->is_binary ? binary_normals : text_normals)(self, vertices));
    self->geometry.has_indices |= lmb_fbx_is_named(name, "Indexes");
    self->geometry.vertices = lmb_fbx_is_named(name, "Vertices") ? array : (lmb_bytes){0};
    if (lmb_fbx_is_named(name, "Geometry")) self->geometry.has_indices = self->geometry.has_normals = false;
}

/* Each set of flags and data serves a run of keys. */
static lmb_fbx_key *read_keys(rewriter *self, size_t *count) {
    numbers in[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) in[i] = (self->is_binary ? read_binary : read_text)(self, i);
    size_t runs = in[REPEATS].count, k = 0;
    *count = in[TIMES].count;
    if (in[VALUES].count != *count || in[FLAGS].count != runs || in[DATA].count != 4 * runs) return NULL;
    lmb_fbx_key *keys = scratch(self, *count, sizeof *keys);
    for (size_t run = 0; keys && run < runs; run++) {
        const double *data = in[DATA].items + 4 * run;
        for (uint32_t left = (uint32_t)in[REPEATS].items[run]; left && k < *count; left--, k++)
            keys[k] = (lmb_fbx_key){in[TIMES].items[k],
                                    in[VALUES].items[k],
                                    (uint32_t)in[FLAGS].items[run],
                                    {(uint32_t)data[0], (uint32_t)data[1], (uint32_t)data[2]}};
    }
    return k == *count ? keys : NULL;
}

static void rewrite_curve(rewriter *self) {
    size_t count;
    const lmb_fbx_key *keys = read_keys(self, &count);
    uint64_t traced = keys ? lmb_fbx_trace_curve(keys, count, NULL, NULL) : count;
    if (traced == count || !lmb_loader_spend(self->loader, traced, KEY_BYTES)) return;
    double *traces = scratch(self, (size_t)traced, 2 * sizeof *traces);
    if (!traces) return;
    lmb_fbx_trace_curve(keys, count, traces, traces + traced);
    int first = self->arrays[TIMES].data < self->arrays[VALUES].data ? TIMES : VALUES;
    for (int i = 0; i < 2 && lmb_loader_ok(self->loader); i++)
        replace(self, first ^ i, (numbers){traces + (size_t)(first ^ i) * traced, (size_t)traced});
}

static void meet_record(rewriter *self, lmb_bytes name, lmb_bytes array) {
    follow_geometry(self, name, array);
    self->takes += lmb_fbx_is_named(name, "AnimationStack");
    self->layers += lmb_fbx_is_named(name, "AnimationLayer");
    self->extrapolations += lmb_fbx_is_named(name, "Pre-Extrapolation") || lmb_fbx_is_named(name, "Post-Extrapolation");
    bool is_whole = true;
    for (int i = 0; i < ARRAYS; i++) {
        if (lmb_fbx_is_named(name, ARRAY_NAMES[i])) self->arrays[i] = array;
        is_whole &= self->arrays[i].size > 0;
    }
    if (is_whole) rewrite_curve(self);
    if (!is_whole && !lmb_fbx_is_named(name, "AnimationCurve")) return;
    memset(self->arrays, 0, sizeof self->arrays);
    lmb_arena_clear(&self->scratch);
}

static void scan_text(rewriter *self) {
    for (char *at = (char *)self->file.data; *at && lmb_loader_ok(self->loader); at += *at != '\0') {
        char *word = at;
        at += strcspn(at, "\";: \t\r\n{}");
        if (*at == '"' || *at == ';') {
            at += 1 + strcspn(at + 1, *at == '"' ? "\"" : "\r\n");
        } else if (*at == ':') {
            lmb_bytes name = {(uint8_t *)word, (size_t)(at - word)};
            char *value = at + 1 + strspn(at + 1, " \t");
            if (lmb_fbx_is_named(name, "FBXVersion")) self->has_float_data = strtol(value, NULL, 10) < 7200;
            if (*value == '*') at = value + strcspn(value, "}");
            meet_record(self, name, (lmb_bytes){(uint8_t *)value, *at == '}' ? (size_t)(at + 1 - value) : 0});
        }
    }
}

/* Where a place outside the edits is in the copy. A new record comes after what ends there, and before what starts. */
static uint64_t moved(const rewriter *self, uint64_t at, bool is_start) {
    size_t low = 0, high = self->edit_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (self->edits[middle].end <= at && (is_start || self->edits[middle].start < at))
            low = middle + 1;
        else
            high = middle;
    }
    return low ? self->edits[low - 1].moved_end + (at - self->edits[low - 1].end) : at;
}

static void move_records(const rewriter *self, uint8_t *copy) {
    for (lmb_fbx_walk walk = lmb_fbx_walk_start(self->file); lmb_fbx_walk_on(&walk);) {
        uint8_t *header = copy + moved(self, walk.at, true);
        uint64_t size = moved(self, walk.next, false) - moved(self, walk.next - walk.properties.size, false);
        put_number(header, moved(self, walk.ends[walk.depth - 1], false), walk.word);
        put_number(header + 2 * walk.word, size, walk.word);
    }
}

static bool make_copy(rewriter *self, lmb_bytes *out) {
    size_t size = self->file.size, from = 0, to = 0;
    for (const edit *e = self->edits; e < self->edits + self->edit_count; e++)
        size += e->bytes.size - (e->end - e->start);
    uint8_t *copy = lmb_loader_allocate(self->loader, size, 1);
    if (!copy) return false;
    for (edit *e = self->edits; e < self->edits + self->edit_count; e++) {
        memcpy(copy + to, self->file.data + from, e->start - from);
        to += e->start - from;
        memcpy(copy + to, e->bytes.data, e->bytes.size);
        e->moved_end = to += e->bytes.size;
        if (self->is_binary && e->start == e->end) put_number(copy + to - e->bytes.size, to, self->word);
        from = e->end;
    }
    memcpy(copy + to, self->file.data + from, self->file.size - from);
    if (self->is_binary) move_records(self, copy);
    *out = (lmb_bytes){copy, size};
    return true;
}

bool lmb_fbx_mend(lmb_loader *loader, lmb_bytes *file) {
    rewriter self = {
        .loader = loader, .file = *file, .is_binary = lmb_fbx_is_binary(*file), .scratch.context = loader->context};
    lmb_fbx_walk walk = lmb_fbx_walk_start(*file);
    self.word = walk.word;
    while (self.is_binary && lmb_loader_ok(loader) && lmb_fbx_walk_on(&walk))
        meet_record(&self, walk.name, walk.properties);
    if (!self.is_binary) scan_text(&self);
    lmb_arena_clear(&self.scratch);
    if (!lmb_loader_ok(loader)) return false;
    if (self.takes && self.layers > self.takes)
        lmb_warn(loader->context,
                 "%s: a take has several layers, which are not blended; if it needs them, bake it on export",
                 loader->path);
    if (self.extrapolations)
        lmb_warn(loader->context, "%s: curves that go on past their keys are held still; bake the animation on export",
                 loader->path);
    return !self.edit_count || make_copy(&self, file);
}
