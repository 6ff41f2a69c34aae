#include "deform/streams.h"

#include "mesh/array.h"
#include "mesh/mesh.h"

bool lmb_rest_arrays_resolve(lmb_rest_arrays *shape, const lmb_mesh *mesh, lmb_error *error) {
    if (mesh) {
        shape->vertex_count = lmb_mesh_vertex_count(mesh);
        for (int c = 0; c < LMB_CHANNELS; c++) shape->channels[c] = lmb_mesh_array(mesh, c);
        return lmb_mesh_check_readable(mesh, LMB_CONTENT_SHAPE, error);
    }
    if (!shape->channels[LMB_POSITION].data && !lmb_array_is_released(&shape->channels[LMB_POSITION]))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the desc has neither a mesh nor positions");
    if (!shape->vertex_count) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "vertex_count is 0");
    for (int c = 0; c < LMB_CHANNELS; c++)
        if (!lmb_array_resolve(lmb_attribute_name(c), &shape->channels[c], lmb_attribute_shape(c), error) ||
            !lmb_array_check_finite(lmb_attribute_name(c), &shape->channels[c], shape->vertex_count, error))
            return false;
    return true;
}

bool lmb_streams_resolve(const char *field, const lmb_vertex_streams *given, lmb_stream streams[LMB_CHANNELS],
                         lmb_error *error) {
    if (!given) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "%s is NULL", field);
    streams[LMB_POSITION] = (lmb_stream){(char *)given->positions, given->position_stride};
    streams[LMB_NORMAL] = (lmb_stream){(char *)given->normals, given->normal_stride};
    streams[LMB_TANGENT] = (lmb_stream){(char *)given->tangents, given->tangent_stride};
    for (int c = 0; c < LMB_CHANNELS; c++) {
        size_t size = lmb_channel_width(c) * sizeof(float);
        if (!streams[c].stride) streams[c].stride = size;
        if (streams[c].data && (streams[c].stride < size || streams[c].stride % sizeof(float)))
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the stride of %s.%s is %zu; expected a multiple of 4 from %zu",
                            field, lmb_attribute_name(c), streams[c].stride, size);
    }
    return true;
}

bool lmb_refuse_missing_channel(int channel, lmb_error *error) {
    return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "out.%s is set, but the input has none", lmb_attribute_name(channel));
}

bool lmb_check_vertex_room(uint32_t count, uint32_t capacity, lmb_error *error) {
    return count <= capacity ||
           LMB_FAIL(error, LMB_ERROR_LIMIT, "there are %u vertices, but capacity is %u", count, capacity);
}
