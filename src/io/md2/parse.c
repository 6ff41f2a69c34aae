/* Finds the file's lists and checks all that is in them. */
#include "io/md2/md2.h"

#include <inttypes.h>
#include <string.h>

/* The header's fields, of four bytes each. */
enum { MAGIC, VERSION, SKIN_WIDTH, SKIN_HEIGHT, FRAME_SIZE, SKIN_COUNT, VERTEX_COUNT, UV_COUNT, TRIANGLE_COUNT };
enum { COMMAND_COUNT = 9, FRAME_COUNT, SKINS_AT, UVS_AT, TRIANGLES_AT, FRAMES_AT, COMMANDS_AT, END_AT };
enum { HEADER_SIZE = 4 * (END_AT + 1), UV_SIZE = 4, TRIANGLE_SIZE = 12, COMMAND_SIZE = 4, VERTEX_SIZE = 4 };
enum { FRAME_NAME_AT = 24, FRAME_NAME_SIZE = 16, FRAME_HEADER_SIZE = 40, NORMAL_COUNT = 162, KNOWN_VERSION = 8 };

#define REFUSE(md2, ...) LMB_FAIL(&(md2)->loader->error, LMB_ERROR_FORMAT, __VA_ARGS__)

static int32_t field_of(lmb_bytes file, size_t field) { return (int32_t)lmb_little_u32(file.data + 4 * field); }

/* The file is z-up. Swapping y and z also mirrors it, which turns its clockwise faces counter-clockwise. */
static lmb_vec3 vector_at(const uint8_t *bytes) {
    uint32_t bits[3] = {lmb_little_u32(bytes), lmb_little_u32(bytes + 8), lmb_little_u32(bytes + 4)};
    lmb_vec3 vector;
    memcpy(&vector, bits, sizeof vector);
    return vector;
}

lmb_md2_frame lmb_md2_frame_at(const lmb_md2 *md2, uint32_t index) {
    const uint8_t *record = lmb_md2_record(&md2->frames, index);
    const char *name = (const char *)record + FRAME_NAME_AT;
    return (lmb_md2_frame){vector_at(record), vector_at(record + 12), name, strnlen(name, FRAME_NAME_SIZE),
                           record + FRAME_HEADER_SIZE};
}

lmb_md2_corner lmb_md2_corner_at(const lmb_md2 *md2, size_t index) {
    const uint8_t *vertex = lmb_md2_record(&md2->triangles, index / 3) + 2 * (index % 3);
    return (lmb_md2_corner){lmb_little_u16(vertex), lmb_little_u16(vertex + 6)};
}

static bool read_count(const lmb_md2 *md2, int32_t value, int32_t least, const char *what, uint32_t *count) {
    *count = (uint32_t)value;
    return value >= least || REFUSE(md2, "the header's %s is %d; expected at least %d", what, value, least);
}

static bool read_counts(lmb_md2 *md2, lmb_bytes file, lmb_md2_list *commands) {
    if (!read_count(md2, field_of(file, SKIN_WIDTH), 1, "skin width", &md2->skin_width) ||
        !read_count(md2, field_of(file, SKIN_HEIGHT), 1, "skin height", &md2->skin_height) ||
        !read_count(md2, field_of(file, SKIN_COUNT), 0, "count of skins", &md2->skins.count) ||
        !read_count(md2, field_of(file, VERTEX_COUNT), 1, "count of vertices", &md2->vertex_count) ||
        !read_count(md2, field_of(file, UV_COUNT), 1, "count of UVs", &md2->uvs.count) ||
        !read_count(md2, field_of(file, TRIANGLE_COUNT), 1, "count of triangles", &md2->triangles.count) ||
        !read_count(md2, field_of(file, COMMAND_COUNT), 0, "count of GL commands", &commands->count) ||
        !read_count(md2, field_of(file, FRAME_COUNT), 1, "count of frames", &md2->frames.count))
        return false;
    int32_t stated = field_of(file, FRAME_SIZE);
    int64_t needed = FRAME_HEADER_SIZE + (int64_t)VERTEX_SIZE * md2->vertex_count;
    md2->frames.stride = (uint32_t)stated;
    return stated >= needed || REFUSE(md2, "the header's frame size is %d, but a frame of %u vertices takes %" PRId64,
                                      stated, md2->vertex_count, needed);
}

/* The offset of an empty list may be anything. */
static bool place_list(const lmb_md2 *md2, lmb_bytes file, size_t field, const char *what, lmb_md2_list *list) {
    if (!list->count) return true;
    int32_t offset = field_of(file, field);
    if (offset < HEADER_SIZE)
        return REFUSE(md2, "the header's offset of the %s is %d; expected at least %d", what, offset, HEADER_SIZE);
    uint64_t end = (uint64_t)offset + (uint64_t)list->count * list->stride;
    if (end > file.size)
        return REFUSE(md2,
                      "it is cut short or its header is wrong: the %u %s at offset %d end at byte %" PRIu64
                      ", but the file has %zu",
                      list->count, what, offset, end, file.size);
    list->first = file.data + offset;
    return true;
}

static bool check_triangles(const lmb_md2 *md2) {
    for (size_t c = 0; c < (size_t)3 * md2->triangles.count; c++) {
        lmb_md2_corner corner = lmb_md2_corner_at(md2, c);
        if (corner.vertex >= md2->vertex_count)
            return REFUSE(md2, "triangle %zu: vertex index %u is out of range: the file has %u vertices", c / 3,
                          corner.vertex, md2->vertex_count);
        if (corner.uv >= md2->uvs.count)
            return REFUSE(md2, "triangle %zu: UV index %u is out of range: the file has %u UVs", c / 3, corner.uv,
                          md2->uvs.count);
    }
    return true;
}

static bool check_frame(const lmb_md2 *md2, uint32_t index) {
    lmb_md2_frame frame = lmb_md2_frame_at(md2, index);
    const float scales[] = {frame.scale.x, frame.scale.y, frame.scale.z};
    const float offsets[] = {frame.offset.x, frame.offset.y, frame.offset.z};
    for (int axis = 0; axis < 3; axis++)
        if (!isfinite(UINT8_MAX * scales[axis] + offsets[axis]))
            return REFUSE(md2, "frame %u: a scale of %g and an offset of %g give positions that are not finite", index,
                          scales[axis], offsets[axis]);
    for (uint32_t v = 0; v < md2->vertex_count; v++) {
        uint8_t normal = frame.vertices[(size_t)VERTEX_SIZE * v + 3];
        if (normal >= NORMAL_COUNT)
            return REFUSE(md2, "frame %u: vertex %u: normal index %u is out of range: there are %d", index, v, normal,
                          NORMAL_COUNT);
    }
    return true;
}

static bool check_header(const lmb_md2 *md2, lmb_bytes file) {
    if (memcmp(file.data, "IDP2", file.size < 4 ? file.size : 4) != 0)
        return REFUSE(md2, "it is not an MD2 file: it does not start with \"IDP2\"");
    if (file.size < HEADER_SIZE)
        return REFUSE(md2, "it is cut short: the header takes %d bytes, but the file has %zu", HEADER_SIZE, file.size);
    return field_of(file, VERSION) == KNOWN_VERSION ||
           LMB_FAIL(&md2->loader->error, LMB_ERROR_UNSUPPORTED, "its MD2 version is %d; expected %d",
                    field_of(file, VERSION), KNOWN_VERSION);
}

/* The end offset is not read, as real files get it wrong. The GL commands are not read either, but they come last, so
 * their extent is what shows that a file is whole. */
bool lmb_md2_parse(lmb_md2 *md2, lmb_bytes file) {
    lmb_md2_list commands = {.stride = COMMAND_SIZE};
    md2->skins.stride = LMB_MD2_SKIN_NAME_SIZE;
    md2->uvs.stride = UV_SIZE;
    md2->triangles.stride = TRIANGLE_SIZE;
    if (!check_header(md2, file) || !read_counts(md2, file, &commands) ||
        !place_list(md2, file, SKINS_AT, "skins", &md2->skins) || !place_list(md2, file, UVS_AT, "UVs", &md2->uvs) ||
        !place_list(md2, file, TRIANGLES_AT, "triangles", &md2->triangles) ||
        !place_list(md2, file, FRAMES_AT, "frames", &md2->frames) ||
        !place_list(md2, file, COMMANDS_AT, "GL commands", &commands) || !check_triangles(md2))
        return false;
    for (uint32_t f = 0; f < md2->frames.count; f++)
        if (!check_frame(md2, f)) return false;
    return true;
}
