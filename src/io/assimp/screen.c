/* assimp reserves whatever a count claims, and recurses as deep as a file nests, without end if its nodes form a loop.
 * A quick pass over the file finds these first. What it cannot make sense of, it leaves for assimp to report. */
#include "io/assimp/records.h"
#include "io/assimp/scene.h"

#include <stdlib.h>
#include <string.h>

/* XML may nest this much deeper than its nodes do. */
enum { XML_MARGIN = 16 };

/* Nodes and what lies beneath what, which in both formats may be several things. */
typedef struct links {
    lmb_loader *loader;
    lmb_arena arena;
    json_t *numbers;                            /* By id. */
    uint32_t (*pairs)[2], pair_count, capacity; /* Parent, child. */
    uint32_t node_count;
} links;

static uint32_t number_of(links *graph, const void *id, size_t length) {
    const json_t *known = json_object_getn(graph->numbers, id, length);
    if (known) return (uint32_t)json_integer_value(known);
    if (json_object_setn_new_nocheck(graph->numbers, id, length, json_integer(graph->node_count)) != 0)
        lmb_error_set(&graph->loader->error, LMB_ERROR_MEMORY, "out of memory");
    return graph->node_count++;
}

static void add_link(links *graph, uint32_t parent, uint32_t child) {
    if (graph->pair_count == graph->capacity) {
        uint32_t capacity = 2 * graph->capacity + 256;
        void *longer = lmb_arena_allocate(&graph->arena, capacity, sizeof *graph->pairs, &graph->loader->error);
        if (!longer) return;
        if (graph->pairs) memcpy(longer, graph->pairs, graph->pair_count * sizeof *graph->pairs);
        graph->pairs = longer;
        graph->capacity = capacity;
    }
    graph->pairs[graph->pair_count][0] = parent;
    graph->pairs[graph->pair_count++][1] = child;
}

static bool fail_as_too_deep(lmb_loader *loader) {
    return LMB_FAIL(&loader->error, LMB_ERROR_LIMIT,
                    "its nodes are nested deeper than the limit of %u (lmb_limits.node_depth)",
                    loader->limits.node_depth);
}

typedef struct tally {
    uint32_t first_pair, waiting, depth; /* Pairs count from 1. */
    uint64_t copies;
} tally;

/* Visits parents before children. A node beneath several parents is copied for each, with all beneath it. */
static bool check_links(links *graph) {
    lmb_loader *loader = graph->loader;
    tally *nodes = lmb_arena_allocate(&graph->arena, graph->node_count, sizeof *nodes, &loader->error);
    size_t count = (size_t)graph->node_count + graph->pair_count;
    uint32_t *queue = nodes ? lmb_arena_allocate(&graph->arena, count, sizeof *queue, &loader->error) : NULL;
    if (!queue) return false;
    uint32_t *next_pair = queue + graph->node_count, queued = 0;
    for (uint32_t i = 0; i < graph->pair_count; i++) {
        next_pair[i] = nodes[graph->pairs[i][0]].first_pair;
        nodes[graph->pairs[i][0]].first_pair = i + 1;
        nodes[graph->pairs[i][1]].waiting++;
    }
    for (uint32_t i = 0; i < graph->node_count; i++)
        if (!nodes[i].waiting) nodes[queue[queued++] = i].copies = 1;
    uint64_t total = 0;
    for (uint32_t i = 0; i < queued; i++) {
        const tally *node = &nodes[queue[i]];
        if (node->depth > loader->limits.node_depth) return fail_as_too_deep(loader);
        if (!lmb_loader_check_nodes(loader, total += node->copies)) return false;
        for (uint32_t pair = node->first_pair; pair; pair = next_pair[pair - 1]) {
            tally *child = &nodes[graph->pairs[pair - 1][1]];
            child->copies += node->copies;
            if (child->depth <= node->depth) child->depth = node->depth + 1;
            if (!--child->waiting) queue[queued++] = graph->pairs[pair - 1][1];
        }
    }
    return queued == graph->node_count || LMB_FAIL(&loader->error, LMB_ERROR_FORMAT, "a node lies beneath itself");
}

/* Counts an array against the decoded limit, and holds it to the `most` that the file has room for. */
static void claim(lmb_loader *loader, uint64_t count, uint64_t most, size_t at) {
    if (!lmb_loader_ok(loader)) return;
    if (lmb_loader_spend(loader, count, sizeof(float)) && count > most)
        lmb_error_set(&loader->error, LMB_ERROR_FORMAT, "an array claims %llu values, more than the file can hold",
                      (unsigned long long)count);
    if (!lmb_loader_ok(loader)) lmb_error_prefix(&loader->error, "byte %zu", at);
}

static bool starts(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

/* Objects come before connections, and only those between two models are links. */
static void connect_models(links *graph, uint64_t child, uint64_t parent) {
    if (json_object_getn(graph->numbers, (const char *)&child, sizeof child) &&
        json_object_getn(graph->numbers, (const char *)&parent, sizeof parent))
        add_link(graph, number_of(graph, &parent, sizeof parent), number_of(graph, &child, sizeof child));
}

static void nest_record(lmb_loader *loader, int depth, size_t at) {
    if (depth > LMB_FBX_DEEPEST_RECORD)
        lmb_error_set(&loader->error, LMB_ERROR_LIMIT, "byte %zu: its records are nested more than %d deep", at,
                      LMB_FBX_DEEPEST_RECORD);
}

static void scan_text_record(links *graph, const char *at) {
    char *end;
    if (starts(at, "Model:")) number_of(graph, &(uint64_t){(uint64_t)strtoll(at + 6, NULL, 10)}, sizeof(uint64_t));
    if (!starts(at, "C:")) return;
    at += 2 + strspn(at + 2, " \t");
    if (!starts(at, "\"OO\"")) return;
    uint64_t child = (uint64_t)strtoll(at + 4 + strspn(at + 4, ", \t\r\n"), &end, 10);
    connect_models(graph, child, (uint64_t)strtoll(end + strspn(end, ", \t\r\n"), NULL, 10));
}

static void scan_text_fbx(links *graph, lmb_bytes file) {
    const char *text = (const char *)file.data;
    int depth = 0;
    for (const char *at = text; *at && lmb_loader_ok(graph->loader); at += *at != '\0') {
        size_t offset = (size_t)(at - text);
        if (*at == '"' || *at == ';')
            at += 1 + strcspn(at + 1, *at == '"' ? "\"" : "\r\n");
        else if (*at == '{')
            nest_record(graph->loader, ++depth, offset);
        else if (*at == '}')
            depth -= depth > 0;
        else if (*at == '*')
            claim(graph->loader, strtoull(at + 1, NULL, 10), file.size, offset);
        else if (depth == 1 && (*at == 'M' || *at == 'C'))
            scan_text_record(graph, at);
    }
}

/* The arrays that matter are alone in their records. */
static void scan_properties(links *graph, lmb_bytes name, lmb_bytes properties, size_t at) {
    enum { BEST_DEFLATE_RATIO = 1032, ID = 9, OBJECT_TO_OBJECT = 7 };
    const uint8_t *bytes = properties.data;
    if (properties.size >= 5 && bytes[0] && strchr("fdlibc", bytes[0]))
        claim(graph->loader, lmb_little_u32(bytes + 1), (uint64_t)properties.size * BEST_DEFLATE_RATIO, at);
    if (lmb_fbx_is_named(name, "Model") && properties.size >= ID && bytes[0] == 'L')
        number_of(graph, &(uint64_t){lmb_fbx_number(bytes + 1, 8)}, sizeof(uint64_t));
    if (lmb_fbx_is_named(name, "C") && properties.size >= OBJECT_TO_OBJECT + 2 * ID &&
        memcmp(bytes, "S\2\0\0\0OO", OBJECT_TO_OBJECT) == 0)
        connect_models(graph, lmb_fbx_number(bytes + OBJECT_TO_OBJECT + 1, 8),
                       lmb_fbx_number(bytes + OBJECT_TO_OBJECT + ID + 1, 8));
}

static void scan_binary_fbx(links *graph, lmb_bytes file) {
    for (lmb_fbx_walk walk = lmb_fbx_walk_start(file); lmb_loader_ok(graph->loader) && lmb_fbx_walk_on(&walk);) {
        scan_properties(graph, walk.name, walk.properties, walk.at);
        nest_record(graph->loader, walk.depth, walk.at);
    }
}

/* The value of an attribute of the tag from `tag` to `end`, or NULL. */
static const char *attribute(const char *tag, const char *end, const char *name, size_t *length) {
    for (const char *at = tag; at < end; at++) {
        if (!strchr(" \t\r\n", *at) || !starts(at + 1, name)) continue;
        const char *quote = at + 1 + strlen(name);
        quote += strspn(quote, "= \t\r\n");
        if (*quote != '"' && *quote != '\'') continue;
        *length = strcspn(quote + 1, "\"'>");
        return quote + 1;
    }
    return NULL;
}

static bool is_tag(const char *tag, const char *name) {
    return starts(tag, name) && strchr(" \t\r\n/>", tag[strlen(name)]);
}

/* Returns the node that the element is, or lies in. */
static uint32_t scan_element(links *graph, const char *tag, const char *end, uint32_t parent) {
    size_t length;
    bool is_instance = is_tag(tag, "instance_node");
    if (!is_instance && !is_tag(tag, "node") && !is_tag(tag, "visual_scene")) return parent;
    const char *id = attribute(tag, end, is_instance ? "url" : "id", &length);
    size_t skip = id && *id == '#';
    /* Exporters repeat ids, and an instance names only the first. */
    bool is_named = id && (is_instance || !json_object_getn(graph->numbers, id, length) || parent == LMB_NONE);
    uint32_t node = is_named ? number_of(graph, id + skip, length - skip) : graph->node_count++;
    if (parent != LMB_NONE) add_link(graph, parent, node);
    return node;
}

static double whole_attribute(const char *tag, const char *end, const char *name, double fallback) {
    size_t length;
    const char *text = attribute(tag, end, name, &length);
    return text ? (double)strtoull(text, NULL, 10) : fallback;
}

/* assimp reads wherever an accessor points. `sizes` has the count of each array of numbers so far, by its id. */
static void check_accessor(lmb_loader *loader, json_t *sizes, const char *tag, const char *end, size_t at) {
    size_t length;
    bool is_array = is_tag(tag, "float_array");
    const char *id =
        is_array || is_tag(tag, "accessor") ? attribute(tag, end, is_array ? "id" : "source", &length) : NULL;
    if (!id || !lmb_loader_ok(loader)) return;
    double count = whole_attribute(tag, end, "count", 0);
    if (is_array && json_object_setn_new_nocheck(sizes, id, length, json_real(count)) != 0)
        lmb_error_set(&loader->error, LMB_ERROR_MEMORY, "out of memory");
    const json_t *size = !is_array && *id == '#' ? json_object_getn(sizes, id + 1, length - 1) : NULL;
    double last = whole_attribute(tag, end, "offset", 0) + (count - 1) * whole_attribute(tag, end, "stride", 1);
    if (size && count > 0 && last >= json_real_value(size))
        lmb_error_set(&loader->error, LMB_ERROR_FORMAT,
                      "byte %zu: an accessor's last value starts at number %.0f, but its array has %.0f", at, last,
                      json_real_value(size));
}

/* Primitives and skins list indices, as many for each corner as their inputs' offsets call for. */
typedef struct index_list {
    double corners, width;
} index_list;

/* assimp reserves the whole list before it reads any. */
static void check_indices(lmb_loader *loader, index_list *list, const char *tag, const char *end, lmb_bytes file) {
    if (attribute(tag, end, "count", &(size_t){0})) *list = (index_list){whole_attribute(tag, end, "count", 0), 1};
    if (is_tag(tag, "input")) list->width = fmax(list->width, whole_attribute(tag, end, "offset", 0) + 1);
    if (is_tag(tag, "vcount")) {
        list->corners = 0;
        for (char *at = (char *)end + 1, *before = NULL; at != before;)
            list->corners += (double)strtoull(before = at, &at, 10);
    } else if (!is_tag(tag, "p")) {
        return;
    }
    claim(loader, (uint64_t)fmin(list->corners * list->width, 1e18), file.size,
          (size_t)(tag - (const char *)file.data));
    list->corners = 0;
}

static void scan_xml(links *graph, lmb_bytes file) {
    lmb_loader *loader = graph->loader;
    const char *text = (const char *)file.data;
    uint64_t deepest = (uint64_t)loader->limits.node_depth + XML_MARGIN, depth = 0;
    size_t room = (size_t)(deepest < file.size ? deepest : file.size) + 2, length;
    uint32_t *open = lmb_arena_allocate(&graph->arena, room, sizeof *open, &loader->error);
    json_t *sizes = open ? lmb_loader_json(loader, json_object()) : NULL;
    if (!sizes) return;
    open[0] = LMB_NONE;
    index_list indices = {0, 1};
    for (const char *tag = text, *end; lmb_loader_ok(loader) && (tag = strchr(tag, '<')); tag = end) {
        tag++;
        end = starts(tag, "!--") ? strstr(tag, "-->") : starts(tag, "![") ? strstr(tag, "]]>") : strchr(tag, '>');
        if (!end) return;
        if (*tag == '/') depth -= depth > 0;
        if (strchr("/!?", *tag)) continue;
        const char *count = attribute(tag, end, "count", &length);
        if (count) claim(loader, strtoull(count, NULL, 10), file.size, (size_t)(tag - text));
        check_accessor(loader, sizes, tag, end, (size_t)(tag - text));
        check_indices(loader, &indices, tag, end, file);
        open[depth + 1] = scan_element(graph, tag, end, open[depth]);
        if (end[-1] != '/' && ++depth > deepest) fail_as_too_deep(loader);
    }
}

static bool screen(lmb_loader *loader, lmb_bytes file, void (*scan)(links *, lmb_bytes)) {
    if (!lmb_check_not_utf16(file.data, file.size, &loader->error)) return false;
    links graph = {.loader = loader, .arena.context = loader->context, .numbers = json_object()};
    if (!graph.numbers) return LMB_FAIL(&loader->error, LMB_ERROR_MEMORY, "out of memory");
    scan(&graph, file);
    bool ok = lmb_loader_ok(loader) && check_links(&graph);
    json_decref(graph.numbers);
    lmb_arena_clear(&graph.arena);
    return ok;
}

bool lmb_fbx_screen(lmb_loader *loader, lmb_bytes file) {
    return screen(loader, file, lmb_fbx_is_binary(file) ? scan_binary_fbx : scan_text_fbx);
}

bool lmb_collada_screen(lmb_loader *loader, lmb_bytes file) { return screen(loader, file, scan_xml); }
