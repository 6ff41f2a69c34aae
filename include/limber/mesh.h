/* Meshes: typed vertex arrays, the faces over them, morph targets, and ready-made shapes. */
#ifndef LIMBER_MESH_H
#define LIMBER_MESH_H

#include <limber/math.h>

#ifdef __cplusplus
extern "C" {
#endif

/** How one number is stored. `NORM` types read as -1..1 (signed) or 0..1, as in glTF. */
typedef enum lmb_scalar {
    LMB_F32,
    LMB_I8,
    LMB_U8,
    LMB_I16,
    LMB_U16,
    LMB_U32,
    LMB_I8_NORM,
    LMB_U8_NORM,
    LMB_I16_NORM,
    LMB_U16_NORM
} lmb_scalar;

/** A view of one value per vertex, in anyone's memory and at any alignment. `{.data = floats}` is enough for packed
 *  floats with the usual number of components. */
typedef struct lmb_array {
    const void *data;    /**< NULL if there is no such array. */
    uint32_t stride;     /**< Bytes from one value to the next. 0 means packed. */
    uint32_t components; /**< 0 means the usual number for what it holds. */
    lmb_scalar type;     /**< 0 means floats, for bone indices too. */
} lmb_array;

/** In bytes; 0 if there is no such type. */
LMB_API uint32_t lmb_scalar_size(lmb_scalar type);
/** Decodes values `first` to `first + count - 1` into packed floats, `components` each. Components that the array lacks
 *  read as 0, except that a missing fourth reads as 1. If `array->components` is 0 it is taken as `components`. Nothing
 *  is checked. */
LMB_API void lmb_array_read(const lmb_array *array, uint32_t first, uint32_t count, uint32_t components, float *out);
/** The reverse, for memory that may be written: rounds each float to the nearest that the type holds. Components that
 *  only one side has are skipped. After writing to a mesh's own array, call `lmb_mesh_mark_edited`. */
LMB_API bool lmb_array_write(const lmb_array *array, uint32_t first, uint32_t count, uint32_t components,
                             const float *values, lmb_error *error);

#define LMB_UV_SETS 8

typedef enum lmb_attribute {
    LMB_POSITION,     /**< 3 components. */
    LMB_NORMAL,       /**< 3. */
    LMB_TANGENT,      /**< 4, the last being the bitangent's sign; or 3. */
    LMB_BITANGENT,    /**< 3. */
    LMB_COLOR,        /**< 4, linear RGBA; or 3. */
    LMB_BONE_WEIGHTS, /**< 4, or any number of influences. */
    LMB_BONE_INDICES, /**< As many as the weights. They index the skin's joints. */
    LMB_UV0,          /**< 2, with v = 0 at the image's top row; or 3. Set n is `LMB_UV0 + n`. */
    LMB_ATTRIBUTE_COUNT = LMB_UV0 + LMB_UV_SETS
} lmb_attribute;

typedef enum lmb_topology {
    LMB_TRIANGLES,
    LMB_TRIANGLE_STRIP,
    LMB_TRIANGLE_FAN,
    LMB_LINES,
    LMB_LINE_STRIP,
    LMB_LINE_LOOP,
    LMB_POINTS
} lmb_topology;

/** One shape that a mesh can blend towards. Each array has 3 components, and any may be absent. */
typedef struct lmb_morph_target {
    const char *name;
    lmb_array positions, normals, tangents;
    /** If set, the target is sparse: the arrays hold `sparse_count` values, for these vertices, in ascending order. */
    const uint32_t *sparse_indices;
    uint32_t sparse_count;
    bool absolute; /**< The values are the shape itself, not its difference from the rest shape. */
    /** For quantized shapes: a position is its stored value × scale + offset. A scale of all zeros means 1. */
    lmb_vec3 position_scale, position_offset;
} lmb_morph_target;

typedef struct lmb_morph_set {
    const lmb_morph_target *targets;
    uint32_t target_count;
    /** If set, vertex v reads the targets' value `vertex_map[v]`, so vertices split at a seam store one value. */
    const uint32_t *vertex_map;
    uint32_t mapped_count; /**< With a map, how many values it indexes. */
} lmb_morph_set;

/** Reference-counted and shared. Any number of threads may read one, but none while another edits it. */
typedef struct lmb_mesh lmb_mesh;

typedef struct lmb_mesh_desc {
    const lmb_context *context;
    const char *name;
    uint32_t vertex_count;
    lmb_array attributes[LMB_ATTRIBUTE_COUNT]; /**< Copied, keeping their types. Positions are required. */
    bool separate; /**< Store each attribute in its own block. By default they are interleaved in one. */
    lmb_topology topology;
    lmb_array indices; /**< `LMB_U8`, `LMB_U16` or `LMB_U32`, which the default type also means. Absent: 0, 1, 2... */
    uint32_t index_count;
    lmb_morph_set morphs;
} lmb_mesh_desc;

/** Copies the desc, refusing indices out of range and numbers that are not finite. The caller holds one reference. */
LMB_API lmb_mesh *lmb_mesh_create(const lmb_mesh_desc *desc, lmb_error *error);

/** Each is centred on the origin, with y as its axis. */
typedef enum lmb_shape_kind {
    LMB_SHAPE_GRID, /**< Faces +y. The vertex in column c (along x) of line r (along z) is r × (columns + 1) + c. */
    LMB_SHAPE_BOX,
    LMB_SHAPE_SPHERE,
    LMB_SHAPE_CAPSULE,
    LMB_SHAPE_CYLINDER,
    LMB_SHAPE_TORUS
} lmb_shape_kind;

typedef struct lmb_shape_desc {
    const lmb_context *context;
    lmb_shape_kind kind;
    lmb_vec3 size;     /**< A box's sides, or in x and z a grid's. Each 0 means 1. */
    float radius;      /**< For a torus, to the middle of the tube. 0 means 0.5. */
    float height;      /**< Of a cylinder, or a capsule's straight part. 0 means 1. */
    float tube_radius; /**< Of a torus; less than `radius`. 0 means a third of it. */
    /** Cells round the axis (0 means 32); or along a grid's x, or a box's x and z (0 means 1). */
    uint32_t columns;
    /** Cells from pole to pole or round the tube (0 means 16); or along a grid's z or another's height (0 means 1). */
    uint32_t rows;
    bool separate; /**< As in `lmb_mesh_desc`. */
} lmb_shape_desc;

/** Indexed triangles, counter-clockwise from outside, with normals, tangents and UVs. Vertices that are split at a seam
 *  or an edge have equal positions. */
LMB_API lmb_mesh *lmb_mesh_create_shape(const lmb_shape_desc *desc, lmb_error *error);

/** Takes another reference, and returns the mesh. */
LMB_API lmb_mesh *lmb_mesh_ref(const lmb_mesh *mesh);
/** Drops a reference; the last one frees the mesh. */
LMB_API void lmb_mesh_unref(const lmb_mesh *mesh);

/** Never NULL. */
LMB_API const char *lmb_mesh_name(const lmb_mesh *mesh);
LMB_API lmb_topology lmb_mesh_topology(const lmb_mesh *mesh);
LMB_API uint32_t lmb_mesh_vertex_count(const lmb_mesh *mesh);
/** 0 for a mesh without indices. */
LMB_API uint32_t lmb_mesh_index_count(const lmb_mesh *mesh);
/** Triangles, line segments or points, by the topology. */
LMB_API uint32_t lmb_mesh_face_count(const lmb_mesh *mesh);
/** Of the rest positions. */
LMB_API lmb_bounds lmb_mesh_bounds(const lmb_mesh *mesh);
LMB_API bool lmb_mesh_is_interleaved(const lmb_mesh *mesh);

/** The mesh's own storage, with stride and components filled in; all zeros if it has no such attribute. Once it is
 *  released, `data` is NULL and `stride` is `LMB_NONE`, and a call that is given such an array fails. */
LMB_API lmb_array lmb_mesh_array(const lmb_mesh *mesh, lmb_attribute attribute);
/** Packed `LMB_U16` if the mesh has under 65,536 vertices, and `LMB_U32` otherwise; all zeros if the mesh has none. */
LMB_API lmb_array lmb_mesh_indices(const lmb_mesh *mesh);
/** Never NULL. */
LMB_API const lmb_morph_set *lmb_mesh_morphs(const lmb_mesh *mesh);

/** Writes the face's vertices and returns how many it has: 3, 2 or 1; 0 past the last face, or if the indices
 *  were released, which `lmb_mesh_check_readable` tells. All triangles of a strip or fan wind the same way. */
LMB_API uint32_t lmb_mesh_face_vertices(const lmb_mesh *mesh, uint32_t face, uint32_t vertices[3]);

/** A face at rest, in the mesh's space. */
typedef struct lmb_face {
    uint32_t corner_count; /**< 3, 2 or 1. */
    uint32_t vertices[3];
    lmb_vec3 corners[3];
    lmb_vec3 center; /**< The corners' mean. */
    lmb_vec3 normal; /**< Unit (b - a) × (c - a); zero for a face without area. */
    lmb_vec4 plane;  /**< The normal, and the w that makes normal · p + w zero on the face. */
} lmb_face;

/** Fails past the last face, or if the positions or indices were released. */
LMB_API bool lmb_mesh_face(const lmb_mesh *mesh, uint32_t index, lmb_face *face, lmb_error *error);

/** Decodes `count` values of an attribute into packed floats with the array's own number of components. Fails if the
 *  mesh lacks it, it was released, or the run goes past the last vertex. */
LMB_API bool lmb_mesh_read(const lmb_mesh *mesh, lmb_attribute attribute, uint32_t first, uint32_t count, float *values,
                           lmb_error *error);
/** Overwrites `count` values of an attribute from packed floats with the array's own number of components, rounding
 *  them to its type, and raises its revision. Fails as `lmb_mesh_read` does, and for a number that is not finite. */
LMB_API bool lmb_mesh_write(lmb_mesh *mesh, lmb_attribute attribute, uint32_t first, uint32_t count,
                            const float *values, lmb_error *error);
/** Raises the revision, and renews the bounds, after a write straight to the mesh's array. It does nothing for one
 *  that is absent or released. */
LMB_API void lmb_mesh_mark_edited(lmb_mesh *mesh, lmb_attribute attribute);
/** Starts at 1 and rises with each edit, so whatever was derived from the array can tell that it is stale. */
LMB_API uint64_t lmb_mesh_revision(const lmb_mesh *mesh, lmb_attribute attribute);

/** Subtracts `origin` from every position, and from absolute morph targets; make any morpher of the mesh anew.
 *  Positions stored as integers become floats, which moves every array of their block and raises its revision. */
LMB_API bool lmb_mesh_move_origin(lmb_mesh *mesh, lmb_vec3 origin, lmb_error *error);
/** `lmb_mesh_move_origin` to the centre of the bounds. */
LMB_API bool lmb_mesh_center_origin(lmb_mesh *mesh, lmb_error *error);

/** The part of a skinned mesh that one draw call takes. Both lists ascend. */
typedef struct lmb_section {
    const uint32_t *faces;
    const uint32_t *bones; /**< The bone indices that have weight in those faces. */
    uint32_t face_count, bone_count;
} lmb_section;

typedef struct lmb_sections {
    const lmb_section *sections;
    uint32_t count;
} lmb_sections;

/** Puts each face in one section, of at most `bone_budget` bones. If some face alone needs more, the error names the
 *  least budget that works. The result is allocated from the mesh's context, and does not need the mesh. The mesh must
 *  have bone indices and weights. */
LMB_API lmb_sections *lmb_mesh_split(const lmb_mesh *mesh, uint32_t bone_budget, lmb_error *error);
LMB_API void lmb_sections_destroy(lmb_sections *sections);

/** Keeps each vertex's `keep` largest influences and scales them to sum to 1, for a renderer with a fixed number.
 *  `out_indices` and `out_weights` take `keep` values a vertex, largest first and padded with zeros. `*worst_dropped`,
 *  unless NULL, gets the largest share of weight that any vertex lost: no vertex moves by more than that share of the
 *  gap between its joints' results. */
LMB_API bool lmb_reduce_influences(const lmb_array *bone_indices, const lmb_array *bone_weights, uint32_t vertex_count,
                                   uint32_t keep, uint32_t *out_indices, float *out_weights, float *worst_dropped,
                                   lmb_error *error);

/** A set of a mesh's contents, joined with `|`. An interleaved block goes whole: naming one of its arrays names all. */
typedef uint32_t lmb_contents;
#define LMB_CONTENT(attribute) (1u << (attribute))
#define LMB_CONTENT_INDICES (1u << 30)
#define LMB_CONTENT_MORPHS (1u << 31)
#define LMB_CONTENT_ALL UINT32_MAX

/** Where a mesh's contents live. */
typedef struct lmb_residence {
    lmb_contents present;    /**< What it was made with, released or not. */
    lmb_contents retained;   /**< Spared by a release. */
    lmb_contents unbuffered; /**< Kept off the GPU, and so spared too. */
    lmb_contents released;   /**< Gone from CPU memory. */
} lmb_residence;

LMB_API lmb_residence lmb_mesh_residence(const lmb_mesh *mesh);
/** Each replaces the set. Naming content that was released is an error. */
LMB_API bool lmb_mesh_set_retained(lmb_mesh *mesh, lmb_contents contents, lmb_error *error);
LMB_API bool lmb_mesh_set_unbuffered(lmb_mesh *mesh, lmb_contents contents, lmb_error *error);
/** Frees the CPU copies of those contents, unless they are retained or unbuffered: call it once you have uploaded them.
 *  Counts, bounds, the arrays' types and the morph targets' names survive; their `data` becomes NULL, and any call that
 *  would read them fails with `LMB_ERROR_RELEASED`. The mesh itself goes with `lmb_mesh_unref`. */
LMB_API bool lmb_mesh_release(lmb_mesh *mesh, lmb_contents contents, lmb_error *error);
/** Fails, naming the mesh and the content, if any of those was released. */
LMB_API bool lmb_mesh_check_readable(const lmb_mesh *mesh, lmb_contents contents, lmb_error *error);

/** Finds the vertices that share a place, as those on either side of a UV seam or hard edge do. `place_of[v]` gets a
 *  number below `*place_count`, in order of first appearance. Vertices within `tolerance` of a place's first vertex
 *  join it, or the earliest of several. The positions must be finite. */
LMB_API bool lmb_weld(const lmb_context *context, const lmb_vec3 *positions, uint32_t count, float tolerance,
                      uint32_t *place_of, uint32_t *place_count, lmb_error *error);

#ifdef __cplusplus
}
#endif
#endif
