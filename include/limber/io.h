/* limber-io: model files and scene files in, pictures and geometry out. Paths are UTF-8. Every error and warning names
 * the file, the place in it and the cause. The rules in <limber/limber.h> hold here, so any number of threads may load
 * at once. A file that cannot be opened is `LMB_ERROR_FILE`, and one that is damaged is `LMB_ERROR_FORMAT`. */
#ifndef LIMBER_IO_H
#define LIMBER_IO_H

#include <limber/stage.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Frames `first` to `last` of an MD2, counted from 0, as a clip. */
typedef struct lmb_md2_range {
    const char *name;
    uint32_t first, last;
} lmb_md2_range;

/** What an MD2 file leaves open. By default its skin is looked for beside it, and it has a clip for each stem of its
 *  frames' names, so `pain101` to `pain304` are one. Setting any of this for another format is an error. */
typedef struct lmb_md2_desc {
    const char *skin;            /**< The path of a picture, in any folder. It is an error if it cannot be read. */
    bool quake2_clips;           /**< Split by Quake II's table of a player's frames, whatever their names. */
    const lmb_md2_range *ranges; /**< Split into these clips, after Quake II's if both are asked for. */
    uint32_t range_count;
} lmb_md2_desc;

typedef struct lmb_path_list {
    const char **paths;
    uint32_t count;
} lmb_path_list;

typedef struct lmb_load_desc {
    const lmb_context *context;
    /** Files named inside a model are looked for in its folder and below, and also in this one and below. */
    const char *asset_root;
    bool skip_pixels; /**< Keep images encoded, for a caller that will not draw them. */
    lmb_md2_desc md2; /**< For a scene file, a skin or a split here replaces that of each MD2 in it. */
    /** Files whose clips are added in turn, as by `lmb_model_with_clips_from`. A scene file names its own. */
    lmb_path_list clip_files;
} lmb_load_desc;

/** Loads glTF, GLB, VRM, FBX, Collada, MD2, OBJ or POD, chosen by the extension in any letter case. `desc` may be NULL.
 *  A texture that is missing or unreadable is a warning. Drop the result with `lmb_model_unref`. */
LMB_API lmb_model *lmb_model_load(const char *path, const lmb_load_desc *desc, lmb_error *error);
/** Loads a PNG, JPEG, WebP, BMP, TGA or PCX. `desc` may be NULL. Drop the result with `lmb_image_unref`. */
LMB_API lmb_image *lmb_image_load(const char *path, const lmb_load_desc *desc, lmb_error *error);
/** A new model: `model`, with the clips of the file at `path` after its own. The file may be of any format that loads,
 *  and needs no mesh. Bones are matched by name, ignoring prefixes such as `mixamorig:`, and lengths are converted to
 *  the model's. A clip whose name is taken is named after the file. Bones with no match are a warning, and it is an
 *  error if none has one. `desc` may be NULL. Drop the result with `lmb_model_unref`. */
LMB_API lmb_model *lmb_model_with_clips_from(const lmb_model *model, const char *path, const lmb_load_desc *desc,
                                             lmb_error *error);

/** One of the built-in shapes, in one colour. */
typedef struct lmb_shape_model_desc {
    lmb_shape_desc shape;
    lmb_quat rotation; /**< Turns it within the model, as to stand a grid up in the xy plane. */
    lmb_vec3 color;    /**< Linear RGB. All zeros means light grey. */
    float roughness;   /**< 0 means 0.5. */
    float metallic;
} lmb_shape_model_desc;

/** A model that needs no file. It and its one node are named after the kind, as "sphere". `desc` may be NULL. */
LMB_API lmb_model *lmb_model_create_shape(const lmb_shape_model_desc *desc, lmb_error *error);

/** A scene file as descs, which own their models. Edit them freely before making a stage. */
typedef struct lmb_scene_file {
    lmb_stage_desc stage;
    lmb_collider_desc *colliders;
    uint32_t collider_count;
    lmb_actor_desc *objects;
    uint32_t object_count;
    const char *path;         /**< For messages. May be NULL. */
    const char **model_paths; /**< One per object, as `lmb_model_load` takes it. Only saving needs them. */
    lmb_md2_desc *md2;        /**< One per object, or NULL: how its model was loaded. Only saving needs them. */
    /** One per object, or NULL: what an object is whose path is NULL. Only saving needs them. */
    lmb_shape_model_desc *shapes;
    /** One per collider, or NULL: the model that a mesh collider was made from. Only saving needs them. */
    const char **collider_paths;
    /** One per object, or NULL: the files whose clips were added to its model. Only saving needs them. */
    lmb_path_list *clip_files;
} lmb_scene_file;

/** Reads a scene file, as docs/scene-files.md describes it, and loads its models, each once. `desc` may be NULL. */
LMB_API lmb_scene_file *lmb_scene_file_load(const char *path, const lmb_load_desc *desc, lmb_error *error);
/** Only for one that was loaded. Drops its references to the models. */
LMB_API void lmb_scene_file_destroy(lmb_scene_file *file);
/** A new stage with the colliders and an actor per object that has a model, in order. It does not need the file
 *  afterwards, and the struct may be one that you filled in yourself. */
LMB_API lmb_stage *lmb_stage_from_scene_file(const lmb_scene_file *file, lmb_error *error);

/* Whatever is written replaces the file at its path only once it is complete; until then it is a hidden file in the
 * same folder. A device or a pipe is written in place. */

typedef struct lmb_save_desc {
    const lmb_context *context; /**< For memory and warnings. NULL means the model's. */
    /** Stores linear and step rotation keys in 16 bits: half the size, and up to 0.004 degrees off. */
    bool short_rotations;
    /** Joins the equal corners of a mesh that has a vertex map and no indices, as an MD2 has. That renumbers its
     *  vertices, and makes the file about a quarter of the size. */
    bool join_vertices;
} lmb_save_desc;

/** Writes glTF 2.0, as docs/gltf-output.md describes: binary for `.glb` or `.vrm`, and text with its data embedded for
 *  `.gltf`. What the model's `source_json` holds is merged in by index, and whatever is left out is a warning. `*size`
 *  gets the file's bytes. It and `desc` may be NULL. */
LMB_API bool lmb_model_save(const lmb_model *model, const char *path, const lmb_save_desc *desc, uint64_t *size,
                            lmb_error *error);

/** Writes a scene file that loads as the same descs. Models are named relative to it. */
LMB_API bool lmb_scene_file_save(const lmb_scene_file *file, const char *path, lmb_error *error);

typedef struct lmb_obj_desc {
    const lmb_context *context;
    double scale;        /**< Multiplies every coordinate. 0 means 1. */
    bool group_by_actor; /**< One `o` per actor, not one per mesh node. */
} lmb_obj_desc;

/** Writes the stage's visible geometry in world space, meshing any raymarched fluid. `desc` may be NULL. */
LMB_API bool lmb_stage_write_obj(lmb_stage *stage, const char *path, const lmb_obj_desc *desc, lmb_error *error);

/** Writes the subtree, or for "no node" the whole graph in a `Group`, as JSON for three.js's `ObjectLoader`: names,
 *  local transforms, what is hidden, meshes at rest, and materials without their textures. A gyroscope is written as a
 *  plain node. A tree more than 1,000 nodes deep is refused. */
LMB_API bool lmb_node_write_three_json(const lmb_context *context, const lmb_graph *graph, lmb_node_id root,
                                       const char *path, lmb_error *error);

/** Writes frames as a PNG still, or as a looping GIF or WebP, chosen by the path's extension. */
typedef struct lmb_picture_writer lmb_picture_writer;

typedef struct lmb_picture_writer_desc {
    const lmb_context *context;
    const char *path;
    uint32_t width, height;
    double frames_per_second; /**< 0.01 to 1,000. 0 means 30. A GIF keeps at most 50 of them. */
} lmb_picture_writer_desc;

/** Fails at once if the path cannot be written. */
LMB_API lmb_picture_writer *lmb_picture_writer_create(const lmb_picture_writer_desc *desc, lmb_error *error);
/** Adds a frame of opaque sRGB pixels, 4 bytes each, top row first. A PNG takes exactly one. After a failure,
 *  the picture cannot be finished. */
LMB_API bool lmb_picture_writer_add(lmb_picture_writer *writer, const uint8_t *pixels, lmb_error *error);
/** Puts the file in place. Frees the writer whether or not it succeeds. */
LMB_API bool lmb_picture_writer_finish(lmb_picture_writer *writer, lmb_error *error);
/** Frees the writer and leaves no file. */
LMB_API void lmb_picture_writer_destroy(lmb_picture_writer *writer);

#ifdef __cplusplus
}
#endif
#endif
