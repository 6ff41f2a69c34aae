/* But for the tree, which the library writes, the text is a layout of the JSON, so the two cannot disagree. */
#include "commands.h"
#include "summary.h"

#include <stdio.h>
#include <string.h>

static void print_text(const json_t *string) {
    lmb_error line; /* For the way it cleans a name of control characters. */
    lmb_error_set(&line, LMB_OK, "%s", json_string_length(string) ? json_string_value(string) : "(unnamed)");
    print_utf8(stdout, "%s", line.message);
}

static double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static void print_counts(json_t *summary) {
    for (void *entry = json_object_iter(summary); entry; entry = json_object_iter_next(summary, entry)) {
        long long count = json_integer_value(json_object_iter_value(entry));
        if (count) printf("  %-14s %lld\n", json_object_iter_key(entry), count);
    }
}

static void print_placement(const json_t *summary) {
    double a[3], b[3];
    if (json_unpack(json_object_get(summary, "bounds"), "{s[FFF]s[FFF]}", "min", a, a + 1, a + 2, "max", b, b + 1,
                    b + 2) == 0) {
        printf("  %-14s %g %g %g to %g %g %g\n", "bounds", a[0], a[1], a[2], b[0], b[1], b[2]);
        printf("  %-14s %g x %g x %g\n", "size", b[0] - a[0], b[1] - a[1], b[2] - a[2]);
    } else {
        printf("  %-14s empty\n", "bounds");
    }
    if (json_object_get(summary, "floor")) printf("  %-14s y = %g\n", "floor", number_at(summary, "floor"));
    if (json_object_get(summary, "scale")) printf("  %-14s %g m per unit\n", "scale", number_at(summary, "scale"));
}

static void print_bodies(const json_t *bodies) {
    for (size_t i = 0; i < json_array_size(bodies); i++) {
        const json_t *body = json_array_get(bodies, i);
        printf("  %-14s %s of %.0f particles\n", "body", json_string_value(json_object_get(body, "kind")),
               number_at(body, "particles"));
    }
}

static void print_clips(const json_t *clips) {
    printf("  %-14s %zu\n", "clips", json_array_size(clips));
    for (size_t i = 0; i < json_array_size(clips); i++) {
        const json_t *clip = json_array_get(clips, i);
        printf("    %zu: ", i);
        print_text(json_object_get(clip, "name"));
        printf(", %g s%s\n", number_at(clip, "duration"),
               json_is_true(json_object_get(clip, "playing")) ? " (playing)" : "");
    }
}

/* In a graph of its own, so that the ids are the summary's. */
static char *describe_model(const lmb_model *model, lmb_error *error) {
    lmb_graph *graph = lmb_graph_create(NULL, error);
    lmb_node_id root;
    bool placed = graph && lmb_model_instantiate(model, graph, (lmb_node_id){0}, &root, NULL, error);
    size_t size = placed ? lmb_node_describe(graph, root, 0, NULL, 0, error) : 0;
    char *text = size ? lmb_allocate(NULL, size, 1, error) : NULL;
    if (text && !lmb_node_describe(graph, root, 0, text, size, error)) {
        lmb_free(NULL, text);
        text = NULL;
    }
    lmb_graph_destroy(graph);
    return text;
}

static bool print_tree(const lmb_model *model, lmb_error *error) {
    char *text = describe_model(model, error);
    if (!text) return false;
    printf("  %-14s %u\n", "nodes", lmb_model_data(model)->node_count);
    for (const char *line = text, *end; (end = strchr(line, '\n')); line = end + 1)
        print_utf8(stdout, "    %.*s\n", (int)(end - line), line);
    lmb_free(NULL, text);
    return true;
}

/* `model` is NULL for a scene's own section. */
static bool print_section(json_t *summary, const char *title_key, const lmb_model *model, lmb_error *error) {
    print_text(json_object_get(summary, title_key));
    putchar('\n');
    print_counts(summary);
    print_placement(summary);
    if (!model) return true;
    print_bodies(json_object_get(summary, "bodies"));
    print_clips(json_object_get(summary, "clips"));
    return print_tree(model, error);
}

static bool print_summary(const input *in, json_t *summary, lmb_error *error) {
    if (!summary) return LMB_FAIL(error, LMB_ERROR_MEMORY, "out of memory");
    if (in->given->json) {
        json_dumpf(summary, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9));
        putchar('\n');
        return true;
    }
    const json_t *objects = json_object_get(summary, "objects");
    bool printed = print_section(summary, "file", in->model, error);
    for (size_t i = 0; printed && i < json_array_size(objects); i++) {
        printf("\nobject %zu: ", i);
        printed = print_section(json_array_get(objects, i), "name", in->scene.objects[i].model, error);
    }
    return printed;
}

exit_status run_info(const options *given) {
    lmb_error error;
    input in;
    bool opened = open_input(&in, given, false, &error);
    json_t *summary = opened ? summarize(&in) : NULL;
    bool printed = opened && print_summary(&in, summary, &error);
    json_decref(summary);
    close_input(&in);
    return printed ? SUCCEEDED : report(&error, FAILED);
}
