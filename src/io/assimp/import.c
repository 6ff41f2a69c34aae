#include "io/assimp/import.h"

#include "io/system/system.h"

#include <assimp/cfileio.h>
#include <assimp/config.h>
#include <stdlib.h>
#include <string.h>

typedef struct stream {
    struct aiFile file; /* First, so that it converts to the stream. */
    lmb_bytes bytes;
    size_t at;
} stream;

static size_t read_stream(struct aiFile *file, char *out, size_t size, size_t count) {
    stream *in = (stream *)file;
    size_t most = size ? (in->bytes.size - in->at) / size : 0;
    if (count > most) count = most;
    if (count) memcpy(out, in->bytes.data + in->at, count * size);
    in->at += count * size;
    return count;
}

static enum aiReturn seek_stream(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    stream *in = (stream *)file;
    size_t to = offset + (origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? in->at : in->bytes.size);
    if (to > in->bytes.size) return aiReturn_FAILURE;
    in->at = to;
    return aiReturn_SUCCESS;
}

static size_t tell_stream(struct aiFile *file) { return ((stream *)file)->at; }
static size_t measure_stream(struct aiFile *file) { return ((stream *)file)->bytes.size; }

/* Streams count as assimp's own memory, which does not come from the context. */
static struct aiFile *open_stream(struct aiFileIO *files, const char *path, const char *mode) {
    const lmb_import_desc *desc = (const lmb_import_desc *)(void *)files->UserData;
    bool is_model = strcmp(path, desc->name) == 0;
    bool is_buffer = desc->buffer.data && strcmp(lmb_path_name(path), LMB_IMPORT_BUFFER) == 0;
    stream *in = mode[0] == 'r' && (is_model || is_buffer) ? malloc(sizeof *in) : NULL;
    if (!in) return NULL;
    struct aiFile file = {
        .ReadProc = read_stream, .TellProc = tell_stream, .FileSizeProc = measure_stream, .SeekProc = seek_stream};
    *in = (stream){file, is_model ? desc->bytes : desc->buffer, 0};
    return &in->file;
}

static void close_stream(struct aiFileIO *files, struct aiFile *file) { (void)files, free(file); }

static void explain(const char *cause, lmb_error *error) {
    if (strstr(cause, "bad_alloc"))
        lmb_error_set(error, LMB_ERROR_MEMORY, "out of memory");
    else
        lmb_error_set(error, LMB_ERROR_FORMAT, "%.*s", (int)strcspn(cause, "\n"), *cause ? cause : "no cause given");
}

const struct aiScene *lmb_import(const lmb_import_desc *desc, lmb_error *error) {
    struct aiFileIO files = {open_stream, close_stream, (char *)desc};
    struct aiPropertyStore *options = aiCreatePropertyStore();
    /* assimp's own way of dropping pivots changes the motion. */
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, true);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_FBX_EMBEDDED_TEXTURES_LEGACY_NAMING, true);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, false);
    aiSetImportPropertyInteger(options, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, desc->collada_names);
    lmb_system_lock(); /* assimp keeps its last error in one string for the whole process. */
    const struct aiScene *scene = aiImportFileExWithProperties(desc->name, 0, &files, options);
    if (!scene) explain(aiGetErrorString(), error);
    lmb_system_unlock();
    aiReleasePropertyStore(options);
    return scene;
}
