/* limber-gl: draws a stage with OpenGL 3.3 or OpenGL ES 3.0, in the host's context or with no display at all. The
 * rules in <limber/limber.h> hold here. */
#ifndef LIMBER_GL_H
#define LIMBER_GL_H

#include <limber/gl_compute.h>
#include <limber/stage.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A GL context with no window, through EGL. */
typedef struct lmb_headless lmb_headless;

/** Makes one, on a GPU if there is one, and makes it current on this thread. Without a driver it fails with
 *  `LMB_ERROR_UNSUPPORTED`. To keep Mesa from printing, it sets EGL_LOG_LEVEL in the environment unless that is set
 *  already, so no other thread may use the environment meanwhile. */
LMB_API lmb_headless *lmb_headless_create(const lmb_context *context, lmb_error *error);
/** Destroy the renderers and solvers that were made in it first. */
LMB_API void lmb_headless_destroy(lmb_headless *headless);

typedef struct lmb_camera {
    lmb_vec3 position, target; /**< Up is +y. */
    float field_of_view;       /**< Vertical, in radians. */
} lmb_camera;

/** A three-quarter view from the front (+z) that shows all of `bounds` in a picture `aspect` times as wide as high.
 *  Empty bounds or a single point are framed as a unit box. */
LMB_API lmb_camera lmb_camera_framing(lmb_bounds bounds, float aspect);

/** The ray through a point of the picture, where x and y run from 0 to 1, rightwards and downwards. */
LMB_API lmb_ray lmb_camera_ray(const lmb_camera *camera, float aspect, float x, float y);

/** Holds shaders, targets, and GPU copies of meshes and images. It belongs to the GL context that was current when it
 *  was made, which must be current for every call; each leaves that context's state as it found it, but for what
 *  docs/rendering.md lists. It keeps a reference to each mesh and image that it has a copy of, so the contexts that
 *  made them must last that long. A copy made only to draw is dropped after a frame without it. */
typedef struct lmb_renderer lmb_renderer;

typedef struct lmb_renderer_desc {
    const lmb_context *context;
    /** The most bones in one draw call, as matrices; a mesh with more is drawn in sections. 0 means as many as the GL
     *  context holds. */
    uint32_t bone_budget;
    /** The same for a rigid skeleton, whose bones travel in a smaller form. 0 means as many as fit in the same room. */
    uint32_t rigid_bone_budget;
} lmb_renderer_desc;

/** `desc` may be NULL. Fails if no GL context is current, or it is too old. */
LMB_API lmb_renderer *lmb_renderer_create(const lmb_renderer_desc *desc, lmb_error *error);
/** Deletes its GL objects, and drops its references. */
LMB_API void lmb_renderer_destroy(lmb_renderer *renderer);

/** Drawn over the picture. */
typedef enum lmb_overlay {
    LMB_OVERLAY_WIREFRAME = 1,
    LMB_OVERLAY_SKELETON = 2,
    LMB_OVERLAY_CAGE = 4, /**< Soft bodies' cells and edges, and their pins. */
    LMB_OVERLAY_COLLIDERS = 8
} lmb_overlay;

typedef struct lmb_view_desc {
    uint32_t width, height;
    lmb_camera camera;
    lmb_bounds subject; /**< What shadows and depth are fitted to: the whole motion, so that they hold still. */
    /** Draw a ground under the subject. The world's colliders are always drawn, and a plane among them that faces up
     *  takes its place. */
    bool ground;
    uint32_t overlays; /**< Any of `lmb_overlay`. */
} lmb_view_desc;

/** Draws the stage's actors, the mesh nodes that you added to its graph, and its colliders, into the host's current
 *  draw framebuffer, from the lower left corner of its viewport. A size past the driver's limit is an error. */
LMB_API bool lmb_renderer_draw(lmb_renderer *renderer, const lmb_stage *stage, const lmb_view_desc *view,
                               lmb_error *error);
/** The same picture as width × height opaque sRGB pixels, 4 bytes each, top row first. It waits for the GPU. */
LMB_API bool lmb_renderer_capture(lmb_renderer *renderer, const lmb_stage *stage, const lmb_view_desc *view,
                                  uint8_t *pixels, lmb_error *error);

/* Each of these four takes every mesh in the subtree or, for "no node", in the graph. */

/** Uploads each mesh once, but for its unbuffered content. The copies last until they are deleted. */
LMB_API bool lmb_renderer_create_buffers(lmb_renderer *renderer, const lmb_graph *graph, lmb_node_id root,
                                         lmb_error *error);
/** Uploads the arrays that were edited since. Drawing does so too; this chooses when. */
LMB_API bool lmb_renderer_update_buffers(lmb_renderer *renderer, const lmb_graph *graph, lmb_node_id root,
                                         lmb_error *error);
/** `lmb_mesh_release` for the content that `lmb_renderer_create_buffers` uploaded, after any edits to it. Only this
 *  renderer can draw those meshes afterwards. */
LMB_API bool lmb_renderer_release_redundant(lmb_renderer *renderer, lmb_graph *graph, lmb_node_id root,
                                            lmb_error *error);
/** Frees the GPU copies. A mesh that was released cannot be drawn again. */
LMB_API void lmb_renderer_delete_buffers(lmb_renderer *renderer, const lmb_graph *graph, lmb_node_id root);
/** `lmb_renderer_update_buffers` for one mesh. */
LMB_API bool lmb_renderer_update_mesh(lmb_renderer *renderer, const lmb_mesh *mesh, lmb_error *error);

/** As `lmb_actor_read_vertices`, but through the shaders and buffers that draw the part. It waits for the GPU. */
LMB_API bool lmb_renderer_read_vertices(lmb_renderer *renderer, const lmb_stage *stage, lmb_actor_id actor, int part,
                                        const lmb_vertex_streams *out, lmb_error *error);

typedef struct lmb_renderer_stats {
    uint32_t bone_budget, rigid_bone_budget; /**< In force. */
    uint64_t buffer_bytes;                   /**< Of mesh content now on the GPU. */
    uint64_t uploaded_bytes;                 /**< Of mesh content sent to those buffers, ever. */
    /** Of the last frame: the vertex bytes sent for it alone, and the sections that each skinning shader drew. */
    uint64_t streamed_bytes;
    uint32_t matrix_sections, rigid_sections, dual_quaternion_sections;
} lmb_renderer_stats;

LMB_API lmb_renderer_stats lmb_renderer_statistics(const lmb_renderer *renderer);

#ifdef __cplusplus
}
#endif
#endif
