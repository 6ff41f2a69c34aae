/* A stage's posed geometry as OBJ. */
#include <limber/io.h>

#include "io/c_locale.h"
#include "io/output.h"

#include <inttypes.h>

typedef struct obj_writer {
    lmb_output output;
    lmb_stage *stage;
    lmb_obj_desc desc;
    uint64_t vertex_count; /* Written so far. */
} obj_writer;

/* A run of one actor's parts that go under one `o`. */
typedef struct obj_group {
    lmb_actor_id actor;
    int first, end;
} obj_group;

/* The bytes taken by a character that would end the line or drive a terminal, or 0. */
static int control_length(const unsigned char *c) {
    if (c[0] < 0x20 || c[0] == 0x7F) return 1;
    if (c[0] == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0) return 2;
    if (c[0] == 0xE2 && c[1] == 0x80 && (c[2] == 0xA8 || c[2] == 0xA9)) return 3; /* Unicode's line separators. */
    return c[0] == '\\' && (!c[1] || c[1] == ' ');                                /* It would join the next line on. */
}

static void write_name(lmb_output *output, const char *name) {
    lmb_output_print(output, "o ");
    for (const unsigned char *c = (const unsigned char *)name; *c;) {
        int length = control_length(c);
        lmb_output_write(output, length ? (const unsigned char *)"_" : c, 1);
        c += length ? length : 1;
    }
    lmb_output_print(output, "\n");
}

static void write_node_name(lmb_output *output, const lmb_model *model, uint32_t index) {
    const lmb_model_desc *data = lmb_model_data(model);
    const lmb_model_node *node = &data->nodes[index];
    const char *name = *node->name ? node->name : data->meshes[node->mesh].name;
    if (*name)
        write_name(output, name);
    else
        lmb_output_print(output, "o node_%" PRIu32 "\n", index);
}

/* Sets `numbers[v]` to the OBJ number of each vertex that a face uses. */
static bool write_positions(obj_writer *writer, const lmb_vertices *part, const lmb_vec3 *positions, uint64_t *numbers,
                            lmb_error *error) {
    uint32_t corners[3];
    for (uint32_t face = 0, count; (count = lmb_vertices_face(part, face, corners)); face++)
        while (count) numbers[corners[--count]] = 1;
    const float *m = part->transform.m;
    for (uint32_t v = 0; v < part->count; v++) {
        if (!numbers[v]) continue;
        numbers[v] = ++writer->vertex_count;
        double x = positions[v].x, y = positions[v].y, z = positions[v].z, world[3];
        for (int i = 0; i < 3; i++)
            world[i] = (m[i] * x + m[4 + i] * y + m[8 + i] * z + m[12 + i]) * writer->desc.scale;
        if (!isfinite(world[0] + world[1] + world[2]))
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "vertex %" PRIu32 " of mesh \"%s\" is not at a finite position",
                            v, lmb_mesh_name(part->mesh));
        lmb_output_print(&writer->output, "v %.9g %.9g %.9g\n", world[0], world[1], world[2]);
    }
    return true;
}

static bool write_vertices(obj_writer *writer, lmb_actor_id actor, int index, uint64_t *numbers, lmb_error *error) {
    const lmb_vertices *part = lmb_actor_vertices(writer->stage, actor, index);
    if (part->remeshed) return write_positions(writer, part, part->positions, numbers, error);
    if (!lmb_mesh_check_readable(part->mesh, LMB_CONTENT_INDICES, error)) return false;
    if (part->positions) return write_positions(writer, part, part->positions, numbers, error);
    lmb_vec3 *positions = lmb_allocate(writer->desc.context, part->count, sizeof *positions, error);
    lmb_vertex_streams out = {.positions = (float *)positions};
    bool written = positions && lmb_actor_read_vertices(writer->stage, actor, index, &out, part->count, error) &&
                   write_positions(writer, part, positions, numbers, error);
    lmb_free(writer->desc.context, positions);
    return written;
}

static void write_faces(lmb_output *output, const lmb_vertices *part, const uint64_t *numbers) {
    uint32_t c[3];
    int second = part->mirrored ? 2 : 1;
    for (uint32_t face = 0, count; (count = lmb_vertices_face(part, face, c)); face++) {
        if (count == 1) lmb_output_print(output, "p %" PRIu64 "\n", numbers[c[0]]);
        if (count == 2) lmb_output_print(output, "l %" PRIu64 " %" PRIu64 "\n", numbers[c[0]], numbers[c[1]]);
        if (count == 3)
            lmb_output_print(output, "f %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", numbers[c[0]], numbers[c[second]],
                             numbers[c[3 - second]]);
    }
}

/* All the group's vertices come first, then its triangles, then its lines and points. */
static bool write_geometry(obj_writer *writer, obj_group group, uint64_t *numbers, lmb_error *error) {
    enum { VERTICES, TRIANGLES, OTHER_FACES };
    for (int pass = VERTICES; pass <= OTHER_FACES; pass++) {
        uint64_t *own = numbers;
        for (int i = group.first; i < group.end; i++) {
            const lmb_vertices *part = lmb_actor_vertices(writer->stage, group.actor, i);
            if (!part->visible) continue;
            if (pass == VERTICES && !write_vertices(writer, group.actor, i, own, error)) return false;
            if (pass == (part->remeshed || lmb_mesh_topology(part->mesh) < LMB_LINES ? TRIANGLES : OTHER_FACES))
                write_faces(&writer->output, part, own);
            own += part->count;
        }
    }
    return lmb_output_check(&writer->output, error);
}

static bool write_group(obj_writer *writer, obj_group group, lmb_error *error) {
    const lmb_vertices *shown = NULL;
    size_t vertex_count = 0;
    for (int i = group.first; i < group.end; i++) {
        const lmb_vertices *part = lmb_actor_vertices(writer->stage, group.actor, i);
        if (!part->visible) continue;
        if (!lmb_actor_remesh(writer->stage, group.actor, i, error)) return false;
        shown = part, vertex_count += part->count;
    }
    if (writer->desc.group_by_actor)
        write_name(&writer->output, lmb_actor_name(writer->stage, group.actor));
    else if (shown)
        write_node_name(&writer->output, lmb_actor_model(writer->stage, group.actor), shown->model_node);
    uint64_t *numbers = lmb_allocate(writer->desc.context, vertex_count, sizeof *numbers, error);
    bool written = numbers && write_geometry(writer, group, numbers, error);
    lmb_free(writer->desc.context, numbers);
    return written;
}

static bool write_actor(obj_writer *writer, lmb_actor_id actor, lmb_error *error) {
    int count = lmb_actor_part_count(writer->stage, actor);
    if (writer->desc.group_by_actor) return write_group(writer, (obj_group){actor, 0, count}, error);
    for (obj_group group = {actor, 0, 0}; group.first < count; group.first = group.end) {
        uint32_t node = lmb_actor_vertices(writer->stage, actor, group.first)->model_node;
        while (group.end < count && lmb_actor_vertices(writer->stage, actor, group.end)->model_node == node)
            group.end++;
        if (!write_group(writer, group, error)) return false;
    }
    return true;
}

static bool write_actors(obj_writer *writer, lmb_error *error) {
    lmb_c_locale locale;
    if (!lmb_c_locale_enter(&locale, error)) return false;
    bool written = true;
    lmb_actor_id actor = {0};
    while (written && (actor = lmb_stage_next_actor(writer->stage, actor)).generation)
        written = write_actor(writer, actor, error);
    lmb_c_locale_leave(&locale);
    return written;
}

bool lmb_stage_write_obj(lmb_stage *stage, const char *path, const lmb_obj_desc *desc, lmb_error *error) {
    if (!stage || !path) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_stage_write_obj needs a stage and a path");
    obj_writer writer = {.stage = stage, .desc = desc ? *desc : (lmb_obj_desc){0}};
    if (writer.desc.scale == 0) writer.desc.scale = 1;
    if (!(writer.desc.scale > 0 && isfinite(writer.desc.scale)))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_obj_desc.scale is %g; expected a finite value > 0",
                        writer.desc.scale);
    bool written = lmb_output_open(&writer.output, writer.desc.context, path, error) && write_actors(&writer, error) &&
                   lmb_output_commit(&writer.output, error);
    lmb_output_discard(&writer.output);
    if (!written) lmb_error_prefix(error, "%s", path);
    return written;
}
