/* Reads an OBJ's statements in two passes. The first only counts, so that sizes are checked before they are allocated
 * and a face may name a vertex that comes after it. */
#include "io/obj/obj.h"

#include <stdlib.h>
#include <string.h>

typedef struct tally {
    uint64_t positions, uvs, normals, corners, most_corners, elements, objects, groups, materials;
    bool colored;
} tally;

typedef struct parser {
    lmb_obj *obj;
    lmb_scanner scanner;
    tally total;
    lmb_obj_element current; /* The node, material and smoothing in force. */
    lmb_word group;          /* Becomes a node at its first element. */
    json_t *group_nodes;
    float brightest;
    bool has_warned;
} parser;

static uint64_t count_words(lmb_scanner *scanner) {
    uint64_t count = 0;
    while (lmb_scan_word(scanner).length) count++;
    return count;
}

static tally count_statements(lmb_scanner scanner) {
    tally total = {0};
    for (lmb_word keyword; lmb_scan_statement(&scanner, &keyword);) {
        if (lmb_word_is(keyword, "v")) {
            total.positions++;
            total.colored |= count_words(&scanner) >= 6;
        } else if (lmb_word_is(keyword, "f") || lmb_word_is(keyword, "l") || lmb_word_is(keyword, "p")) {
            total.elements++;
            uint64_t count = count_words(&scanner);
            total.corners += count;
            if (count > total.most_corners) total.most_corners = count;
        } else {
            total.uvs += lmb_word_is(keyword, "vt");
            total.normals += lmb_word_is(keyword, "vn");
            total.objects += lmb_word_is(keyword, "o");
            total.groups += lmb_word_is(keyword, "g");
            total.materials += lmb_word_is(keyword, "usemtl");
        }
    }
    return total;
}

static bool allocate(lmb_obj *obj, tally total) {
    lmb_loader *loader = obj->loader;
    if ((total.positions | total.uvs | total.normals | total.corners | total.elements) > UINT32_MAX / 4)
        return LMB_FAIL(&loader->error, LMB_ERROR_LIMIT, "it has more vertices or faces than a mesh can index");
    if (!lmb_loader_check_nodes(loader, total.objects)) return false;
    /* A group that no element uses takes no place. */
    uint64_t groups = total.groups < total.elements ? total.groups : total.elements;
    obj->positions = lmb_loader_allocate(loader, total.positions, sizeof *obj->positions);
    if (total.colored) obj->colors = lmb_loader_allocate(loader, total.positions, sizeof *obj->colors);
    obj->normals = lmb_loader_allocate(loader, total.normals, sizeof *obj->normals);
    obj->uvs = lmb_loader_allocate(loader, total.uvs, sizeof *obj->uvs);
    obj->corners = lmb_loader_allocate(loader, total.corners, sizeof *obj->corners);
    obj->most_corners = (uint32_t)total.most_corners;
    obj->outline = lmb_loader_allocate(loader, total.most_corners, sizeof *obj->outline);
    obj->elements = lmb_loader_allocate(loader, total.elements, sizeof *obj->elements);
    obj->nodes = lmb_loader_allocate(loader, 1 + (total.objects ? total.objects : groups), sizeof *obj->nodes);
    obj->materials = lmb_loader_allocate(loader, total.materials, sizeof *obj->materials);
    obj->material_indices = lmb_loader_json(loader, json_object());
    obj->libraries = lmb_loader_json(loader, json_object());
    return lmb_loader_ok(loader);
}

static void read_position(parser *p) {
    lmb_obj *obj = p->obj;
    float v[6] = {0};
    size_t count = lmb_scan_numbers(&p->scanner, v, 3, 6);
    lmb_vec3 color = count >= 6 ? lmb_v3(v[3], v[4], v[5]) : lmb_v3(INFINITY, INFINITY, INFINITY);
    if (count >= 6) p->brightest = lmb_max(lmb_max(p->brightest, color.x), lmb_max(color.y, color.z));
    if (obj->colors) obj->colors[obj->position_count] = color;
    obj->positions[obj->position_count++] = lmb_v3(v[0], v[1], v[2]);
}

static void read_uv(parser *p) {
    float *uv = p->obj->uvs[p->obj->uv_count++];
    lmb_scan_numbers(&p->scanner, uv, 1, 2);
    uv[1] = 1 - uv[1];
}

static void read_normal(parser *p) {
    float v[3] = {0};
    lmb_scan_numbers(&p->scanner, v, 3, 3);
    p->obj->normals[p->obj->normal_count++] = lmb_v3_unit(lmb_v3(v[0], v[1], v[2]));
}

/* Reads one of the three indices of "1/2/3", and steps past it and its slash. */
static bool read_index(parser *p, lmb_word corner, const char **at, const char *kind, uint32_t so_far, uint64_t total,
                       uint32_t *index) {
    const char *end = corner.text + corner.length;
    *index = LMB_NONE;
    if (*at == end) return true;
    if (**at != '/') {
        char *after;
        long long written = strtoll(*at, &after, 10), resolved = written < 0 ? so_far + written : written - 1;
        if (after == *at || (after != end && *after != '/'))
            return lmb_scanner_fail(&p->scanner, "\"%.*s\" is not a vertex index", lmb_word_shown(corner), corner.text);
        if (resolved < 0 || (uint64_t)resolved >= total)
            return lmb_scanner_fail(&p->scanner, "%s index %.*s is out of range: %s %llu, counted from 1", kind,
                                    lmb_word_shown((lmb_word){*at, (size_t)(after - *at)}), *at,
                                    written < 0 ? "so far there are" : "the file has",
                                    (unsigned long long)(written < 0 ? so_far : total));
        *index = (uint32_t)resolved;
        *at = after;
    }
    if (*at != end) ++*at;
    return true;
}

static bool read_corner(parser *p, lmb_word word, lmb_obj_corner *corner) {
    const lmb_obj *obj = p->obj;
    const char *at = word.text;
    if (!read_index(p, word, &at, "vertex", obj->position_count, p->total.positions, &corner->position) ||
        !read_index(p, word, &at, "texture coordinate", obj->uv_count, p->total.uvs, &corner->uv) ||
        !read_index(p, word, &at, "normal", obj->normal_count, p->total.normals, &corner->normal))
        return false;
    if (corner->position != LMB_NONE && at == word.text + word.length) return true;
    return lmb_scanner_fail(&p->scanner, "\"%.*s\" is not v, v/vt, v//vn or v/vt/vn", lmb_word_shown(word), word.text);
}

/* jansson's objects serve as hash tables. Returns the name's number, or `next` having given it that. */
static uint32_t number_for(lmb_loader *loader, json_t *table, const char *name, uint32_t next) {
    json_t *known = json_object_get(table, name);
    if (known) return (uint32_t)json_integer_value(known);
    if (json_object_set_new(table, name, json_integer(next)) != 0)
        lmb_error_set(&loader->error, LMB_ERROR_MEMORY, "out of memory");
    return next;
}

static const char *keep(parser *p, lmb_word name) { return lmb_loader_text(p->obj->loader, name.text, name.length); }

/* Each `o` is a new node, but `g` returns to the group of that name. */
static void enter_node(parser *p, lmb_word word) {
    lmb_loader *loader = p->obj->loader;
    const char *name = word.length ? keep(p, word) : loader->model.name;
    if (!name) return;
    uint32_t next = loader->model.node_count;
    p->current.node = p->total.objects ? next : number_for(loader, p->group_nodes, name, next);
    if (p->current.node != next || !lmb_loader_check_nodes(loader, ++loader->model.node_count)) return;
    p->obj->nodes[next] = lmb_model_node_default();
    p->obj->nodes[next].name = name;
}

static void read_element(parser *p, lmb_topology topology, uint32_t least, const char *kind) {
    lmb_obj *obj = p->obj;
    if (p->current.node == LMB_NONE) enter_node(p, p->group);
    lmb_obj_element element = p->current;
    element.topology = topology;
    element.first_corner = obj->corner_count;
    for (lmb_word word; (word = lmb_scan_word(&p->scanner)).length;)
        if (!read_corner(p, word, &obj->corners[obj->corner_count++])) return;
    element.corner_count = obj->corner_count - element.first_corner;
    if (element.corner_count < least)
        lmb_scanner_fail(&p->scanner, "%s needs %u vertices or more, but has %u", kind, least, element.corner_count);
    obj->elements[obj->element_count++] = element;
}

static void use_material(parser *p) {
    lmb_loader *loader = p->obj->loader;
    const char *name = keep(p, lmb_scan_name(&p->scanner));
    p->current.material = LMB_NONE;
    /* "(null)" is how Blender says that there is none. */
    if (!name || !*name || strcmp(name, "(null)") == 0) return;
    uint32_t next = loader->model.material_count;
    p->current.material = number_for(loader, p->obj->material_indices, name, next);
    if (p->current.material == next)
        p->obj->materials[loader->model.material_count++] = (lmb_model_material){name, lmb_material_default()};
}

static void set_smoothing(parser *p) {
    lmb_word word = lmb_scan_word(&p->scanner);
    unsigned long group = lmb_word_is(word, "on") ? 1 : word.length ? strtoul(word.text, NULL, 10) : 0;
    p->current.smoothing = (uint32_t)(group % LMB_OBJ_BY_ANGLE);
}

/* What is skipped may be a mistyped vertex, which would shift every later index, so the first is reported. */
static void skip_statement(parser *p, lmb_word keyword) {
    static const char *const harmless[] = {"g", "vp", "mg", "lod", "bevel", "c_interp", "d_interp", "usemap", "maplib"};
    for (size_t i = 0; i < sizeof harmless / sizeof *harmless; i++)
        if (lmb_word_is(keyword, harmless[i])) return;
    if (p->has_warned || !p->total.elements) return;
    p->has_warned = true;
    lmb_scanner_fail(&p->scanner, "\"%.*s\" is not a statement that limber reads; such lines are skipped",
                     lmb_word_shown(keyword), keyword.text);
    lmb_loader_tolerate(p->obj->loader);
}

static void read_statement(parser *p, lmb_word keyword) {
    if (lmb_word_is(keyword, "v")) {
        read_position(p);
    } else if (lmb_word_is(keyword, "f")) {
        read_element(p, LMB_TRIANGLES, 3, "a face");
    } else if (lmb_word_is(keyword, "vt")) {
        read_uv(p);
    } else if (lmb_word_is(keyword, "vn")) {
        read_normal(p);
    } else if (lmb_word_is(keyword, "l")) {
        read_element(p, LMB_LINES, 2, "a line");
    } else if (lmb_word_is(keyword, "p")) {
        read_element(p, LMB_POINTS, 1, "a point");
    } else if (lmb_word_is(keyword, "o")) {
        enter_node(p, lmb_scan_name(&p->scanner));
    } else if (lmb_word_is(keyword, "g") && !p->total.objects) {
        p->group = lmb_scan_name(&p->scanner);
        p->current.node = LMB_NONE;
    } else if (lmb_word_is(keyword, "s")) {
        set_smoothing(p);
    } else if (lmb_word_is(keyword, "usemtl")) {
        use_material(p);
    } else if (lmb_word_is(keyword, "mtllib")) {
        const char *name = keep(p, lmb_scan_name(&p->scanner));
        if (name && *name) number_for(p->obj->loader, p->obj->libraries, name, 0);
    } else {
        skip_statement(p, keyword);
    }
}

static float linear_from_srgb(float value) {
    value = lmb_clamp(value, 0, 1);
    /* In doubles, whose last bit, where C libraries differ, is rounded away. */
    return value <= 0.04045f ? value / 12.92f : (float)pow((value + 0.055f) / 1.055f, (double)2.4f);
}

/* Colours are sRGB, up to 1 or up to 255. A vertex without one is white. */
static void convert_colors(lmb_obj *obj, float brightest) {
    for (uint32_t i = 0; obj->colors && i < obj->position_count; i++) {
        lmb_vec3 c = lmb_v3_scale(obj->colors[i], brightest >= 2 ? 1.0f / 255 : 1);
        obj->colors[i] = lmb_v3(linear_from_srgb(c.x), linear_from_srgb(c.y), linear_from_srgb(c.z));
    }
}

bool lmb_obj_parse(lmb_obj *obj, lmb_bytes file) {
    lmb_loader *loader = obj->loader;
    parser p = {.obj = obj, .current = {.node = LMB_NONE, .material = LMB_NONE, .smoothing = LMB_OBJ_BY_ANGLE}};
    if (!lmb_scanner_start(&p.scanner, loader, file)) return false;
    p.total = count_statements(p.scanner);
    p.group_nodes = lmb_loader_json(loader, json_object());
    if (!allocate(obj, p.total)) return false;
    for (lmb_word keyword; lmb_scan_statement(&p.scanner, &keyword);) read_statement(&p, keyword);
    convert_colors(obj, p.brightest);
    return lmb_loader_ok(loader);
}
