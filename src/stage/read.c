/* A part's vertices on demand. */
#include "deform/streams.h"
#include "stage/stage.h"

#include <string.h>

static bool work_out(const lmb_context *context, const lmb_vertices *part, lmb_contents contents,
                     lmb_vertex_arrays *out, lmb_error *error) {
    lmb_decoded_mesh decoded = {0};
    if (lmb_pose_morphs(part)) contents |= LMB_CONTENT_MORPHS;
    bool done = lmb_decoded_read(context, part->mesh, contents, &decoded, error) &&
                (!part->joint_count || lmb_decoded_make_skinner(context, part->mesh, &decoded, error));
    /* The morpher and the skinner have their own copies, so the rest arrays can take the result. */
    done = done && (!part->deformed ||
                    lmb_decoded_deform(context, &decoded, &(lmb_vertex_arrays){0}, part, &decoded.rest, error));
    if (done) {
        *out = decoded.rest;
        decoded.rest = (lmb_vertex_arrays){0};
    }
    lmb_decoded_free(context, &decoded);
    return done;
}

bool lmb_reading_start(const lmb_stage *stage, const lmb_vertices *part, lmb_contents contents, lmb_reading *reading,
                       lmb_error *error) {
    *reading = (lmb_reading){.positions = part->positions, .normals = part->normals, .tangents = part->tangents};
    if (part->positions || part->remeshed) return true;
    if (part->offloaded) return lmb_reading_from_body(stage, part, reading, error);
    lmb_vertex_arrays owned;
    if (!work_out(stage->context, part, contents | LMB_CONTENT(LMB_POSITION), &owned, error)) return false;
    *reading = (lmb_reading){owned.positions, owned.normals, owned.tangents, owned};
    return true;
}

void lmb_reading_end(const lmb_stage *stage, lmb_reading *reading) {
    lmb_vertex_arrays_free(stage->context, &reading->owned);
}

static void copy_out(const lmb_reading *reading, uint32_t count, const lmb_stream streams[LMB_CHANNELS]) {
    const void *sources[LMB_CHANNELS] = {reading->positions, reading->normals, reading->tangents};
    for (int c = 0; c < LMB_CHANNELS; c++) {
        size_t size = lmb_channel_width(c) * sizeof(float);
        for (size_t v = 0; streams[c].data && v < count; v++)
            memcpy(streams[c].data + v * streams[c].stride, (const char *)sources[c] + v * size, size);
    }
}

static bool has_channel(const lmb_vertices *part, int channel) {
    if (!part->remeshed) return lmb_mesh_residence(part->mesh).present & LMB_CONTENT(channel);
    const void *arrays[LMB_CHANNELS] = {part->positions, part->normals, part->tangents};
    return !part->count || arrays[channel];
}

static const lmb_vertices *find_part(const lmb_stage *stage, lmb_actor_id id, int part, lmb_error *error) {
    const lmb_vertices *vertices = lmb_actor_vertices(stage, id, part);
    if (!vertices) lmb_error_set(error, LMB_ERROR_ARGUMENT, "the actor was removed, or has no part %d", part);
    return vertices;
}

bool lmb_actor_read_vertices(const lmb_stage *stage, lmb_actor_id id, int part, const lmb_vertex_streams *out,
                             uint32_t capacity, lmb_error *error) {
    const lmb_vertices *vertices = find_part(stage, id, part, error);
    if (!vertices || !lmb_check_vertex_room(vertices->count, capacity, error)) return false;
    lmb_stream streams[LMB_CHANNELS];
    if (!lmb_streams_resolve("out", out, streams, error)) return false;
    lmb_contents wanted = 0;
    for (int c = 0; c < LMB_CHANNELS; c++) {
        if (!streams[c].data) continue;
        if (!has_channel(vertices, c)) return lmb_refuse_missing_channel(c, error);
        wanted |= LMB_CONTENT(c);
    }
    lmb_reading reading;
    if (!lmb_reading_start(stage, vertices, wanted, &reading, error))
        return lmb_blame_actor(error, lmb_actor_name(stage, id));
    copy_out(&reading, vertices->count, streams);
    lmb_reading_end(stage, &reading);
    return true;
}

bool lmb_actor_remesh(lmb_stage *stage, lmb_actor_id id, int part, lmb_error *error) {
    const lmb_vertices *vertices = find_part(stage, id, part, error);
    if (!vertices || !vertices->droplet_count) return vertices != NULL;
    const lmb_actor *actor = lmb_stage_actor(stage, id, error);
    const lmb_soft_binding *binding = actor->parts[part].binding;
    return binding->kind->remesh(stage, binding, error) || lmb_blame_actor(error, actor->name);
}
