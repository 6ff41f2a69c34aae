#include "support/gltf_judges.h"

#include "support/child.h"
#include "support/expect.h"
#include "support/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define JUDGES LIMBER_SOURCE_DIR "/test/judges/"

void expect_valid_gltf(const char *path) { expect_valid_gltfs(&path, 1); }

void expect_valid_gltfs(const char *const *paths, size_t count) {
    const char **arguments = calloc(count + 3, sizeof *arguments);
    expect(arguments);
    arguments[0] = "node";
    arguments[1] = JUDGES "validate.js";
    memcpy(arguments + 2, paths, count * sizeof *paths);
    int status = run_to_end(arguments);
    free(arguments);
    expect_that(status == 0, "the glTF validator found errors");
}

void play_in_three_js(played_pose *poses, size_t count) {
    const char *requests = scratch_path("poses-wanted.txt"), *answers = scratch_path("poses-played.bin");
    FILE *file = fopen(requests, "w");
    expect(file);
    for (size_t i = 0; i < count; i++) fprintf(file, "%d %.17g %s\n", poses[i].clip, poses[i].time, poses[i].path);
    expect(fclose(file) == 0);
    const char *script = JUDGES "play.js";
    expect(run_to_end((const char *[]){"node", script, requests, answers, NULL}) == 0);
    file = fopen(answers, "rb");
    expect(file);
    for (played_pose *pose = poses; pose < poses + count; pose++) {
        expect(fread(&pose->vertex_count, sizeof pose->vertex_count, 1, file) == 1);
        pose->vertices = calloc((size_t)pose->vertex_count + 1, sizeof(lmb_vec3));
        expect(pose->vertices);
        expect(fread(pose->vertices, sizeof(lmb_vec3), pose->vertex_count, file) == pose->vertex_count);
    }
    fclose(file);
    remove(requests);
    remove(answers);
}
