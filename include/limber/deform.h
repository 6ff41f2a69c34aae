/* Morphing, skinning and waves, on any arrays. The first two are prepared once from rest data, which they copy; they
 * are then read-only, so any number of instances and threads may apply one at once. Applying allocates nothing.
 * Bounds and ray casts take the result, whatever deformed it. */
#ifndef LIMBER_DEFORM_H
#define LIMBER_DEFORM_H

#include <limber/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Floats in the caller's memory, with room for every vertex: 3 for a position or normal, 4 for a tangent. They may be
 *  separate or interleaved, and NULL leaves that attribute out. Strides are in bytes, multiples of 4; 0 means packed.
 *  Bytes between values are not touched. Unless a call says otherwise, it is an error to ask for an attribute that the
 *  input lacks. */
typedef struct lmb_vertex_streams {
    float *positions, *normals, *tangents;
    uint32_t position_stride, normal_stride, tangent_stride;
} lmb_vertex_streams;

typedef struct lmb_morpher lmb_morpher;

typedef struct lmb_morpher_desc {
    const lmb_context *context;
    const lmb_mesh *mesh; /**< If set, it supplies all the fields below, and its targets are shared, not copied. */
    uint32_t vertex_count;
    lmb_array positions, normals, tangents; /**< The rest shape. Positions are required. */
    lmb_morph_set morphs;
} lmb_morpher_desc;

/** Copies the rest shape, so later edits to a mesh's attributes do not show. */
LMB_API lmb_morpher *lmb_morpher_create(const lmb_morpher_desc *desc, lmb_error *error);
LMB_API void lmb_morpher_destroy(lmb_morpher *morpher);
/** Writes rest + Σ weight × difference, given one weight per target. Targets of weight 0 cost nothing. Normals and
 *  tangents that a target moved are made unit; the rest keep their bits. Fails if a weight is not finite, or the mesh's
 *  targets were released. */
LMB_API bool lmb_morpher_apply(const lmb_morpher *morpher, const float *weights, uint32_t weight_count,
                               const lmb_vertex_streams *out, lmb_error *error);

typedef struct lmb_skinner lmb_skinner;

typedef struct lmb_skinner_desc {
    const lmb_context *context;
    const lmb_mesh *mesh; /**< If set, it supplies all the fields below. */
    uint32_t vertex_count;
    lmb_array positions, normals, tangents; /**< The bind pose. Positions are required. */
    /** Any number of influences. Weights are scaled to sum to 1; a vertex with none follows its first joint.
     *  Weights from -0.001 to 0 count as 0, and lower ones are refused. */
    lmb_array bone_indices, bone_weights;
} lmb_skinner_desc;

typedef struct lmb_skin_job {
    const lmb_mat4 *joints; /**< Each joint's transform × its inverse bind matrix. The last row is not read. */
    uint32_t joint_count;   /**< At least `lmb_skinner_joint_count`. */
    /** If its positions are set, these are skinned in place of the bind pose: a morpher's output, say. They are only
     *  read, and may be the same streams as `out`. Normals or tangents left out here come from the bind pose. */
    lmb_vertex_streams source;
    lmb_vertex_streams out;
    bool unit_normals; /**< Rescale normals and tangents, which blending shortens. Most shaders do so anyway. */
    /** Blend the joints as dual quaternions, so that a twisted or bent limb keeps its thickness. They may still scale,
     *  shear and mirror. */
    bool dual_quaternions;
} lmb_skin_job;

/** Copies the bind pose and its influences, so later edits to a mesh do not show. */
LMB_API lmb_skinner *lmb_skinner_create(const lmb_skinner_desc *desc, lmb_error *error);
LMB_API void lmb_skinner_destroy(lmb_skinner *skinner);
/** One more than the highest joint that moves a vertex. */
LMB_API uint32_t lmb_skinner_joint_count(const lmb_skinner *skinner);
/** Skins in the input's vertex order, into the space that the joints lead to, by default with a linear blend. Normals
 *  and tangents follow the blended matrix. */
LMB_API bool lmb_skinner_apply(const lmb_skinner *skinner, const lmb_skin_job *job, lmb_error *error);
/** The turn in a joint's matrix, which is all that dual-quaternion skinning needs beside the matrix: docs/skinning.md
 *  gives the sum for a shader. It is the nearest rotation to the matrix, or to its negative if it mirrors. */
LMB_API lmb_quat lmb_joint_rotation(const lmb_mat4 *joint);

enum { LMB_MAX_WAVES = 12, LMB_MAX_RIPPLES = 8 };

/** Raises y by amplitude × sin(2π (s − speed × time) / wavelength + phase), where s is the distance along its heading.
 *  Lengths are in the vertices' own units. */
typedef struct lmb_wave {
    float amplitude;
    float wavelength; /**< Required. */
    float heading;    /**< Radians from +x towards +z. */
    float speed;      /**< Of the crests. 0 means that of deep water, in metres; `LMB_ZERO` stands still. */
    float phase;
} lmb_wave;

/** A ring of three crests that spreads from a point, and has died away when it has gone 12 wavelengths. */
typedef struct lmb_ripple {
    double start; /**< The time at which it appears. */
    float x, z;
    float amplitude, wavelength, speed; /**< As in `lmb_wave`. */
} lmb_ripple;

/** Water: plain data, to copy and edit. All zeros is flat. */
typedef struct lmb_waves {
    lmb_wave waves[LMB_MAX_WAVES];
    lmb_ripple ripples[LMB_MAX_RIPPLES];
    uint32_t wave_count, ripple_count;
    /** From 0, where vertices only rise and fall, to 1, where they move in circles and gather in sharp crests. The
     *  surface never folds over. */
    float sharpness;
} lmb_waves;

/** The water at one moment, laid out as a shader takes it; docs/water.md gives the sum. */
typedef struct lmb_wave_pose {
    struct {
        float turns_per_x, turns_per_z, turns, amplitude;
        float sway_x, sway_z, unused[2];
    } waves[LMB_MAX_WAVES];
    struct {
        float x, z, turns_per_length, turns;
        float amplitude, unused[3];
    } ripples[LMB_MAX_RIPPLES];
    uint32_t wave_count, ripple_count;
    float rise, sway; /**< No vertex moves farther than these: along y, and along x or z. */
} lmb_wave_pose;

typedef struct lmb_wave_job {
    const lmb_context *context;
    uint32_t vertex_count;
    /** The still water. It is only read, and may be the same streams as `out`. Positions are required; without
     *  normals they are +y, and without tangents, +x. */
    lmb_vertex_streams source;
    lmb_vertex_streams out;
} lmb_wave_job;

/** A lively sea for a sheet of water `size` across, which 96 cells a side draw smoothly. */
LMB_API lmb_waves lmb_waves_sea(float size);
/** Adds a ripple, in place of the oldest if there is no room. */
LMB_API bool lmb_waves_add_ripple(lmb_waves *waves, const lmb_ripple *ripple, lmb_error *error);
/** Checks the waves and poses them. The motion is as smooth after weeks as at the start. */
LMB_API bool lmb_waves_pose(const lmb_waves *waves, double seconds, lmb_wave_pose *pose, lmb_error *error);
/** Moves the vertices, and turns their normals and tangents with the surface, making them unit. */
LMB_API bool lmb_wave_pose_apply(const lmb_wave_pose *pose, const lmb_wave_job *job, lmb_error *error);
/** How far above its still level the surface is at x and z, with its unit normal there unless `normal` is NULL. */
LMB_API float lmb_wave_pose_height(const lmb_wave_pose *pose, float x, float z, lmb_vec3 *normal);

/** The smallest box round the positions. The stride is as in `lmb_vertex_streams`. Empty for a count of 0. */
LMB_API lmb_bounds lmb_positions_bounds(const float *positions, uint32_t stride, uint32_t count);

typedef struct lmb_ray {
    lmb_vec3 origin;
    lmb_vec3 direction; /**< Of any length but 0. */
    float max_distance; /**< 0 means no limit. */
} lmb_ray;

/** Triangles, wherever their vertices are now. */
typedef struct lmb_ray_target {
    const lmb_mesh *mesh;      /**< This, or else `triangles`. Only its faces are read. */
    const float *positions;    /**< Required: three floats for each vertex. */
    uint32_t position_stride;  /**< As in `lmb_vertex_streams`. */
    const lmb_mat4 *transform; /**< From the positions to the ray's space. May be NULL. The last row is not read. */
    const lmb_bounds *bounds;  /**< Of the positions. If set, a ray that passes well clear of it reads no faces. */
    const uint32_t *triangles; /**< Three vertices each, below `vertex_count`. */
    uint32_t triangle_count, vertex_count;
} lmb_ray_target;

/** All zeros for a miss. */
typedef struct lmb_ray_hit {
    bool found;
    float distance; /**< From the ray's origin, whatever the length of its direction. */
    lmb_vec3 point;
    lmb_vec3 normal; /**< Unit, out of the face's front, so it points along a ray that came from behind. */
    uint32_t face, vertices[3];
    float weights[3]; /**< Of those vertices at the point, summing to 1. */
} lmb_ray_hit;

/** Finds the nearest triangle along the ray, from either side; of several as near, the first. No ray slips between
 *  triangles that share an edge or a corner. Lines and points are never hit. A miss is not a failure: see `found`. */
LMB_API bool lmb_ray_cast(const lmb_ray_target *target, const lmb_ray *ray, lmb_ray_hit *hit, lmb_error *error);

#ifdef __cplusplus
}
#endif
#endif
