/* The text is a layout of the JSON, so the two cannot disagree. */
#include "commands.h"
#include "summary.h"

#include <stdio.h>

/* Deeper nodes show their depth as a number. */
enum { DEEPEST_INDENT = 40 };

static void print_text(const json_t *string) {
    lmb_error line; /* For the way it cleans a name of control characters. */
    lmb_error_set(&line, LMB_OK, "%s", json_string_length(string) ? json_string_value(string) : "(unnamed)");
    fputs(line.message, stdout);
}

static double number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static void print_counts(json_t *summary) {
    for (void *entry = json_object_iter(summary); entry; entry = json_object_iter_next(summary, entry)) {
        json_int_t count = json_integer_value(json_object_iter_value(entry));
        if (count) printf("  %-14s %" JSON_INTEGER_FORMAT "\n", json_object_iter_key(entry), count);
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
    if (json_object_get(summary, "floor")) {
        printf("  %-14s y = %g\n", "floor", number_at(summary, "floor"));
        printf("  %-14s %g m per unit\n", "scale", number_at(summary, "scale"));
    }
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

static void print_node(const json_t *node, int depth) {
    printf("    %*s", 2 * (depth < DEEPEST_INDENT ? depth : DEEPEST_INDENT), "");
    if (depth > DEEPEST_INDENT) printf("[%d] ", depth);
    printf("%s \"", json_string_value(json_object_get(node, "kind")));
    print_text(json_object_get(node, "name"));
    printf("\" #%.0f", number_at(node, "id"));
    double sections = number_at(node, "sections");
    if (sections > 0) printf(", %.0f section%s", sections, sections > 1 ? "s" : "");
    if (json_object_get(node, "pod_index")) printf(", POD index %.0f", number_at(node, "pod_index"));
    if (json_object_get(node, "hidden")) fputs(", hidden", stdout);
    putchar('\n');
}

/* Without recursion, since trees can be thousands deep. Nodes count from 1 here, and 0 stands above the roots. */
static bool print_tree(const json_t *root, const json_t *nodes, lmb_error *error) {
    size_t count = json_array_size(nodes);
    struct {
        size_t parent, first_child, next_sibling;
    } *links = lmb_allocate(NULL, count + 1, sizeof *links, error);
    if (!links) return false;
    for (size_t node = count; node > 0; node--) {
        const json_t *parent = json_object_get(json_array_get(nodes, node - 1), "parent");
        size_t above = links[node].parent = json_is_integer(parent) ? (size_t)json_integer_value(parent) + 1 : 0;
        links[node].next_sibling = links[above].first_child;
        links[above].first_child = node;
    }
    printf("  %-14s %zu\n", "nodes", count);
    print_node(root, 0);
    int depth = 1;
    for (size_t node = links[0].first_child; node;) {
        print_node(json_array_get(nodes, node - 1), depth);
        if (links[node].first_child) {
            node = links[node].first_child, depth++;
            continue;
        }
        while (node && !links[node].next_sibling) node = links[node].parent, depth--;
        node = links[node].next_sibling;
    }
    lmb_free(NULL, links);
    return true;
}

static bool print_section(json_t *summary, const char *title_key, lmb_error *error) {
    print_text(json_object_get(summary, title_key));
    putchar('\n');
    print_counts(summary);
    print_placement(summary);
    if (json_object_get(summary, "objects")) return true;
    print_bodies(json_object_get(summary, "bodies"));
    print_clips(json_object_get(summary, "clips"));
    return print_tree(json_object_get(summary, "root"), json_object_get(summary, "nodes"), error);
}

static bool print_summary(json_t *summary, bool as_json, lmb_error *error) {
    if (!summary) return LMB_FAIL(error, LMB_ERROR_MEMORY, "out of memory");
    if (as_json) {
        json_dumpf(summary, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9));
        putchar('\n');
        return true;
    }
    const json_t *objects = json_object_get(summary, "objects");
    bool printed = print_section(summary, "file", error);
    for (size_t i = 0; printed && i < json_array_size(objects); i++) {
        printf("\nobject %zu: ", i);
        printed = print_section(json_array_get(objects, i), "name", error);
    }
    return printed;
}

exit_status run_info(const options *given) {
    lmb_error error;
    input in;
    bool opened = open_input(&in, given, false, &error);
    json_t *summary = opened ? summarize(&in) : NULL;
    bool printed = opened && print_summary(summary, given->json, &error);
    json_decref(summary);
    close_input(&in);
    return printed ? SUCCEEDED : report(&error, FAILED);
}
