/* Positions, normals and tangents as numbered channels, so that one loop serves all three. */
#ifndef LMB_DEFORM_STREAMS_H
#define LMB_DEFORM_STREAMS_H

#include <limber/deform.h>

/* Channels are numbered as the attributes are: `LMB_POSITION`, `LMB_NORMAL`, `LMB_TANGENT`. */
enum { LMB_CHANNELS = 3 };

static inline uint32_t lmb_channel_width(int channel) { return channel == LMB_TANGENT ? 4 : 3; }

typedef struct lmb_stream {
    char *data;
    size_t stride;
} lmb_stream;

typedef struct lmb_rest_arrays {
    uint32_t vertex_count;
    lmb_array channels[LMB_CHANNELS];
} lmb_rest_arrays;

/* Replaces the shape with the mesh's, if there is a mesh; otherwise checks it and resolves its arrays. */
bool lmb_rest_arrays_resolve(lmb_rest_arrays *shape, const lmb_mesh *mesh, lmb_error *error);

/* Checks the strides and fills in the defaults. */
bool lmb_streams_resolve(const char *field, const lmb_vertex_streams *given, lmb_stream streams[LMB_CHANNELS],
                         lmb_error *error);

/* Fails, saying that a channel was asked for which nothing supplies. */
bool lmb_refuse_missing_channel(int channel, lmb_error *error);
bool lmb_check_vertex_room(uint32_t count, uint32_t capacity, lmb_error *error);

#endif
