/* A subtree as indented text. */
#include "base/check.h"
#include "base/text.h"
#include "scene/node.h"

#include <stdio.h>
#include <string.h>

/* Deeper lines give their depth as a number, or a long chain's text would grow with the square of its length. */
enum { DEEPEST_INDENT = 32 };

typedef struct describer {
    const lmb_graph *graph;
    const bool *is_bone; /* By slot. */
    uint32_t bone_budget;
    char *text;
    size_t size, length;
    size_t kept; /* The length of the whole lines that fit. */
    lmb_error *error;
} describer;

void lmb_node_set_label(lmb_graph *graph, lmb_node_id node, lmb_node_label label) {
    lmb_node *labelled = lmb_node_at(graph, node.index);
    labelled->kind = (uint8_t)label.kind;
    labelled->in_pod = label.pod_number != 0;
    if (labelled->in_pod) labelled->number = label.pod_number;
    if (labelled->has_content) labelled->own_content->section_count = label.section_count;
}

lmb_node_label lmb_node_label_of(const lmb_node *node) {
    return (lmb_node_label){node->kind, node->in_pod ? node->number : 0,
                            node->has_content ? node->own_content->section_count : 0};
}

static void put_bytes(describer *out, const char *bytes, size_t count) {
    if (out->length + count < out->size) memcpy(out->text + out->length, bytes, count);
    out->length += count;
}

static void put(describer *out, const char *text) { put_bytes(out, text, strlen(text)); }

static void put_number(describer *out, const char *before, uint32_t number, const char *after) {
    char digits[16];
    snprintf(digits, sizeof digits, "%u", number);
    put(out, before);
    put(out, digits);
    put(out, after);
}

static void put_name(describer *out, const char *name) {
    put(out, " \"");
    while (*name) {
        size_t length = lmb_printable_length(name);
        if (*name == '"' || *name == '\\') put(out, "\\");
        put_bytes(out, length ? name : "?", length ? length : 1);
        name += length ? length : 1;
    }
    put(out, "\"");
}

static bool put_sections(describer *out, lmb_node_id node, uint32_t count_in_file) {
    uint32_t count = count_in_file && !out->bone_budget ? count_in_file : 1;
    if (out->bone_budget && lmb_node_skin(out->graph, node).joint_count > out->bone_budget) {
        lmb_sections *sections = lmb_mesh_split(lmb_node_mesh(out->graph, node), out->bone_budget, out->error);
        if (!sections) {
            lmb_error_prefix(out->error, "node \"%s\"", lmb_node_name(out->graph, node));
            return false;
        }
        count = sections->count;
        lmb_sections_destroy(sections);
    }
    put_number(out, ", ", count, count == 1 ? " section" : " sections");
    return true;
}

/* What the graph shows now comes before what a model said. */
static lmb_node_kind kind_of(const describer *out, lmb_node_id node, lmb_node_kind labelled) {
    const lmb_mesh *mesh = lmb_node_mesh(out->graph, node);
    if (!mesh) return out->is_bone[node.index] && labelled < LMB_NODE_BONE ? LMB_NODE_BONE : labelled;
    bool has_bones = lmb_mesh_residence(mesh).present & LMB_CONTENT(LMB_BONE_WEIGHTS);
    return has_bones && lmb_node_skin(out->graph, node).joint_count ? LMB_NODE_SKIN : LMB_NODE_MESH;
}

static bool put_line(describer *out, uint32_t index, uint32_t depth) {
    static const char kind_names[][10] = {"node", "resource", "soft-body", "bone", "camera", "light", "mesh", "skin"};
    lmb_node_id node = lmb_node_id_at(out->graph, index);
    lmb_node_label label = lmb_node_label_of(lmb_node_at(out->graph, index));
    lmb_node_kind kind = kind_of(out, node, label.kind);
    for (uint32_t level = 0; level < depth && level < DEEPEST_INDENT; level++) put(out, "  ");
    if (depth > DEEPEST_INDENT) put_number(out, "[", depth, "] ");
    bool gyroscope = lmb_node_at(out->graph, index)->gyroscope;
    put(out, gyroscope && kind == LMB_NODE_PLAIN ? "gyroscope" : kind_names[kind]);
    put_name(out, lmb_node_name(out->graph, node));
    put_number(out, " #", node.index, "");
    if (node.generation > 1) put_number(out, ".", node.generation, "");
    if (kind == LMB_NODE_SKIN && lmb_node_mesh(out->graph, node) && !put_sections(out, node, label.section_count))
        return false;
    if (label.pod_number) put_number(out, ", POD index ", label.pod_number - 1, "");
    if (gyroscope && kind != LMB_NODE_PLAIN) put(out, ", gyroscope");
    put(out, lmb_node_at(out->graph, index)->hidden ? ", hidden\n" : "\n");
    if (out->length < out->size) out->kept = out->length;
    return true;
}

static bool put_tree(describer *out, uint32_t root) {
    const lmb_graph *graph = out->graph;
    uint32_t depth = 0;
    for (uint32_t index = root == LMB_NONE ? graph->first_root : root; index != LMB_NONE;) {
        if (!put_line(out, index, depth++)) return false;
        uint32_t next = lmb_walk_on(graph, root, index);
        for (; next != LMB_NONE && index != lmb_parent_at(graph, next); depth--) index = lmb_parent_at(graph, index);
        index = next;
    }
    return true;
}

/* A bone is a joint of any skin in the graph, since a skeleton's skins are seldom beneath it. */
static bool *find_bones(const lmb_graph *graph, lmb_error *error) {
    bool *is_bone = lmb_allocate(graph->context, graph->count, sizeof *is_bone, error);
    for (uint32_t index = 0; is_bone && index < graph->count; index++) {
        const lmb_node *node = lmb_node_at(graph, index);
        if (!lmb_slot_is_used(graph, index) || !node->has_content || !node->own_content->skin) continue;
        const lmb_skin *skin = &node->own_content->skin->skin;
        for (uint32_t j = 0; j < skin->joint_count; j++)
            if (lmb_node_get(graph, skin->joints[j])) is_bone[skin->joints[j].index] = true;
    }
    return is_bone;
}

size_t lmb_node_describe(const lmb_graph *graph, lmb_node_id root, uint32_t bone_budget, char *text, size_t size,
                         lmb_error *error) {
    if (!lmb_check_list("text", text, size, error)) return 0;
    bool whole_graph = lmb_is_no_node(root);
    bool *is_bone = whole_graph || lmb_node_require(graph, root, error) ? find_bones(graph, error) : NULL;
    describer out = {graph, is_bone, bone_budget, text, size, 0, 0, error};
    bool described = is_bone && put_tree(&out, whole_graph ? LMB_NONE : root.index);
    lmb_free(graph->context, is_bone);
    if (size) text[described ? out.kept : 0] = '\0';
    return described ? out.length + 1 : 0;
}
