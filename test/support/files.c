#include "support/files.h"

#include "support/expect.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SHARED_MODELS LIMBER_SOURCE_DIR "/../shared/models"
#define ASSIMP_MODELS "/usr/share/assimp/models"

enum { EXIT_SKIPPED = 77 };

typedef struct kept_path {
    struct kept_path *next;
    char text[];
} kept_path;

static kept_path *kept_paths;
static char scratch_folder[] = LIMBER_BINARY_DIR "/test/scratch-XXXXXX";

static void require(const char *path, const char *what) {
    if (access(path, R_OK) == 0) return;
    const char *ci = getenv("CI");
    bool must_run = ci && strcmp(ci, "true") == 0;
    fprintf(stderr, "%s: needs %s\n", must_run ? "FAILED" : "skipped", what);
    exit(must_run ? EXIT_FAILURE : EXIT_SKIPPED);
}

void require_shared_models(void) { require(SHARED_MODELS, "the models in ../shared/models"); }

void require_assimp_models(void) { require(ASSIMP_MODELS, "the assimp-testmodels package"); }

void require_node_judges(void) {
    require(LIMBER_SOURCE_DIR "/test/judges/node_modules/three/package.json", "Node, and `npm ci` in test/judges");
}

static char *joined(const char *folder, const char *name) {
    size_t size = strlen(folder) + strlen(name) + 2;
    kept_path *path = malloc(sizeof *path + size);
    expect(path);
    snprintf(path->text, size, "%s/%s", folder, name);
    path->next = kept_paths;
    kept_paths = path;
    return path->text;
}

const char *shared_model(const char *name) {
    require_shared_models();
    return joined(SHARED_MODELS, name);
}

const char *assimp_model(const char *name) { return joined(ASSIMP_MODELS, name); }

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)kind, (void)position;
    return remove(path);
}

static void remove_scratch_folder(void) { nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

const char *scratch_path(const char *name) {
    static bool made;
    if (!made) {
        expect(mkdtemp(scratch_folder));
        atexit(remove_scratch_folder);
        made = true;
    }
    return joined(scratch_folder, name);
}

const char *scratch_bytes(const char *name, const void *bytes, size_t size) {
    char *path = (char *)scratch_path(name);
    for (char *slash = path + sizeof scratch_folder; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(path, 0777);
    }
    remove(path); /* Some file systems wait for the disk when a file is rewritten in place. */
    FILE *file = fopen(path, "wb");
    expect_that(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write %s", path);
    return path;
}

const char *scratch_text(const char *name, const char *text) { return scratch_bytes(name, text, strlen(text)); }

char *read_whole_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    struct stat status;
    expect(fstat(fileno(file), &status) == 0);
    size_t length = (size_t)status.st_size;
    char *bytes = calloc(length + 1, 1);
    expect(bytes && fread(bytes, 1, length, file) == length);
    fclose(file);
    if (size) *size = length;
    return bytes;
}
