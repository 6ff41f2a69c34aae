#include "saved.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

lmb_model *load_model(const char *path, const lmb_context *context) {
    lmb_error error;
    lmb_model *model = lmb_model_load(path, &(lmb_load_desc){.context = context, .skip_pixels = true}, &error);
    expect_ok(model, &error);
    return model;
}

lmb_model *create_model(const lmb_model_desc *desc) {
    lmb_error error;
    lmb_model *model = lmb_model_create(desc, &error);
    expect_ok(model, &error);
    return model;
}

const char *save_model(const lmb_model *model, const char *name, const lmb_save_desc *desc) {
    const char *path = scratch_path(name);
    lmb_error error;
    uint64_t size;
    struct stat status;
    expect_ok(lmb_model_save(model, path, desc, &size, &error), &error);
    expect(stat(path, &status) == 0 && (uint64_t)status.st_size == size);
    return path;
}

json_t *read_json(const char *path) {
    char *bytes = read_whole_file(path, NULL);
    expect(bytes);
    json_t *root = json_loads(bytes + (*bytes == '{' ? 0 : 20), JSON_DISABLE_EOF_CHECK, NULL);
    free(bytes);
    expect(root);
    return root;
}

json_t *json_at(json_t *root, const char *path) {
    for (size_t length; *path; path += length + (path[length] == '.')) {
        length = strcspn(path, ".");
        root =
            json_is_array(root) ? json_array_get(root, strtoul(path, NULL, 10)) : json_object_getn(root, path, length);
    }
    return root;
}

played_pose pose_in_limber(const lmb_model *model, played_pose pose) {
    lmb_error error;
    lmb_stage *stage = lmb_stage_create(NULL, &error);
    expect_ok(stage, &error);
    lmb_actor_desc desc = {.model = model, .clip = "none", .springs.ignore_model = true};
    char index[16];
    snprintf(index, sizeof index, "%d", pose.clip);
    if (pose.clip >= 0) desc.clip = index;
    lmb_actor_id actor;
    expect_ok(lmb_stage_add(stage, &desc, &actor, &error) && lmb_actor_set_clip_time(stage, actor, pose.time, &error) &&
                  lmb_stage_update(stage, 0, &error),
              &error);
    pose.vertices = NULL, pose.vertex_count = 0;
    for (int i = 0; i < lmb_actor_part_count(stage, actor); i++) {
        const lmb_vertices *part = lmb_actor_vertices(stage, actor, i);
        if (!part->visible || !lmb_vertices_face_count(part)) continue;
        lmb_vec3 *grown = realloc(pose.vertices, ((size_t)pose.vertex_count + part->count) * sizeof *grown);
        expect(grown);
        pose.vertices = grown;
        for (uint32_t v = 0; v < part->count; v++)
            grown[pose.vertex_count++] = lmb_mat4_point(&part->transform, part->positions[v]);
    }
    lmb_stage_destroy(stage);
    return pose;
}

float size_of_pose(const played_pose *pose) {
    lmb_bounds bounds = lmb_bounds_empty();
    for (uint32_t v = 0; v < pose->vertex_count; v++) bounds = lmb_bounds_with_point(bounds, pose->vertices[v]);
    return lmb_bounds_size(bounds);
}
