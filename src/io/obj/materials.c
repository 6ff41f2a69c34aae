/* MTL files. The geometry is whole without them, so every fault in one is a warning. */
#include "io/obj/obj.h"

#include "io/asset.h"
#include "io/obj/textures.h"

#include <string.h>

typedef struct library_reader {
    lmb_obj *obj;
    lmb_mtl_images images;
    bool *defined; /* For each material. */
    bool lacks_library;
    const char *path; /* Of the file being read. */
    lmb_scanner scanner;
    lmb_material *material; /* NULL within one that the model does not use. */
    bool has_dissolve, has_roughness, has_cutout;
} library_reader;

static bool scan_color(lmb_scanner *scanner, lmb_vec3 *color) {
    float rgb[3];
    size_t count = lmb_scan_numbers(scanner, rgb, 1, 3);
    if (count)
        *color =
            lmb_v3_max(count < 3 ? lmb_v3(rgb[0], rgb[0], rgb[0]) : lmb_v3(rgb[0], rgb[1], rgb[2]), lmb_v3(0, 0, 0));
    return count > 0;
}

static bool scan_fraction(lmb_scanner *scanner, float whole, float *fraction) {
    float value;
    if (!lmb_scan_numbers(scanner, &value, 1, 1)) return false;
    *fraction = lmb_clamp(value / whole, 0, 1);
    return true;
}

static void read_value(library_reader *r, lmb_word keyword) {
    lmb_material *material = r->material;
    lmb_vec3 color;
    float value;
    if (lmb_word_is(keyword, "Kd") && scan_color(&r->scanner, &color)) {
        color = lmb_v3_min(color, lmb_v3(1, 1, 1));
        material->color = (lmb_vec4){color.x, color.y, color.z, material->color.w};
    } else if (lmb_word_is(keyword, "Ke")) {
        scan_color(&r->scanner, &material->emissive);
    } else if (lmb_word_is(keyword, "d")) {
        r->has_dissolve = scan_fraction(&r->scanner, 1, &material->color.w);
    } else if (lmb_word_is(keyword, "Tr") && !r->has_dissolve && scan_fraction(&r->scanner, 1, &value)) {
        /* Some exporters write `Tr 1` for opaque, and none means a material to be invisible. */
        material->color.w = value < 1 ? 1 - value : 1;
    } else if (lmb_word_is(keyword, "Ns") && !r->has_roughness && scan_fraction(&r->scanner, 1000, &value)) {
        material->roughness = 1 - sqrtf(value); /* The inverse of what Blender writes. */
    } else if (lmb_word_is(keyword, "Pr")) {
        r->has_roughness = scan_fraction(&r->scanner, 1, &material->roughness);
    } else if (lmb_word_is(keyword, "Pm")) {
        scan_fraction(&r->scanner, 1, &material->metallic);
    }
}

static void read_property(library_reader *r, lmb_word keyword) {
    lmb_texture *textures = r->material->textures;
    bool bump = lmb_word_is(keyword, "bump") || lmb_word_is(keyword, "map_Bump");
    float unused;
    if (lmb_word_is(keyword, "map_Kd"))
        lmb_mtl_read_texture(&r->images, &r->scanner, r->path, false, &textures[LMB_TEXTURE_COLOR], &unused);
    else if (lmb_word_is(keyword, "map_Ke"))
        lmb_mtl_read_texture(&r->images, &r->scanner, r->path, false, &textures[LMB_TEXTURE_EMISSIVE], &unused);
    else if (lmb_word_is(keyword, "norm") || (bump && !textures[LMB_TEXTURE_NORMAL].image))
        lmb_mtl_read_texture(&r->images, &r->scanner, r->path, bump, &textures[LMB_TEXTURE_NORMAL],
                             &r->material->normal_scale);
    else if (lmb_word_is(keyword, "map_d"))
        r->has_cutout = true;
    else
        read_value(r, keyword);
}

/* A map takes the place of its colour, as in Blender: exporters leave the colour at anything, black included. */
static void finish_material(library_reader *r) {
    lmb_material *material = r->material;
    if (!material) return;
    bool textured = material->textures[LMB_TEXTURE_COLOR].image != NULL;
    if (textured) material->color = (lmb_vec4){1, 1, 1, material->color.w};
    if (material->textures[LMB_TEXTURE_EMISSIVE].image) material->emissive = lmb_v3(1, 1, 1);
    material->alpha_mode = material->color.w < 1       ? LMB_ALPHA_BLEND
                           : r->has_cutout && textured ? LMB_ALPHA_MASK
                                                       : LMB_ALPHA_OPAQUE;
    material->double_sided = true; /* OBJ does not say which side shows. */
    r->material = NULL;
}

static void start_material(library_reader *r) {
    finish_material(r);
    lmb_word word = lmb_scan_name(&r->scanner);
    const char *name = lmb_loader_text(r->obj->loader, word.text, word.length);
    json_t *index = name ? json_object_get(r->obj->material_indices, name) : NULL;
    if (!index || r->defined[json_integer_value(index)]) return;
    r->defined[json_integer_value(index)] = true;
    r->material = &r->obj->materials[json_integer_value(index)].material;
    r->has_dissolve = r->has_roughness = r->has_cutout = false;
}

static void warn_of_fault(library_reader *r) {
    lmb_loader *loader = r->obj->loader;
    if (lmb_loader_ok(loader)) return;
    lmb_error_prefix(&loader->error, "%s", lmb_path_name(r->path));
    lmb_loader_tolerate(loader);
}

static void read_statements(library_reader *r, lmb_bytes file) {
    if (lmb_scanner_start(&r->scanner, r->obj->loader, file)) {
        for (lmb_word keyword; lmb_scan_statement(&r->scanner, &keyword); warn_of_fault(r)) {
            if (lmb_word_is(keyword, "newmtl"))
                start_material(r);
            else if (r->material)
                read_property(r, keyword);
        }
        finish_material(r);
    } else {
        r->lacks_library = true;
        warn_of_fault(r);
    }
}

static bool read_library(library_reader *r, const char *name) {
    lmb_loader *loader = r->obj->loader;
    lmb_bytes file;
    r->path = lmb_asset_find(loader, loader->path, name, LMB_ASSET_NEARBY);
    if (!r->path || !lmb_asset_read(loader, r->path, &file)) return false;
    read_statements(r, file);
    lmb_free(loader->context, file.data);
    return lmb_loader_ok(loader);
}

/* The end of the first name, if the text is a list of several. */
static char *end_of_first_name(char *names) {
    for (char *space = names; (space = strpbrk(space, " \t")); space++)
        if (space - names > 4 && lmb_starts_ignoring_case(space - 4, ".mtl")) return space;
    return NULL;
}

/* The format has spaces separate names, but people's file names have spaces in them. */
static void read_libraries(library_reader *r, const char *statement) {
    lmb_loader *loader = r->obj->loader;
    char *name = lmb_arena_string(&loader->arena, statement, &loader->error);
    while (name && lmb_loader_ok(loader)) {
        char *end = end_of_first_name(name);
        if (end) *end++ = '\0';
        if (!read_library(r, name)) {
            r->lacks_library = true;
            lmb_error_prefix(&loader->error, "mtllib");
            lmb_loader_tolerate(loader);
        }
        name = end ? end + strspn(end, " \t") : NULL;
    }
}

static void warn_of_undefined(const library_reader *r) {
    const lmb_loader *loader = r->obj->loader;
    uint32_t count = 0, first = 0;
    for (uint32_t i = loader->model.material_count; i-- > 0;)
        if (!r->defined[i]) count++, first = i;
    if (count && !r->lacks_library)
        lmb_warn(loader->context, "%s: usemtl: no mtllib defines \"%s\"%s; the default material stands in",
                 loader->path, r->obj->materials[first].name, count > 1 ? " and others" : "");
}

bool lmb_obj_read_materials(lmb_obj *obj) {
    lmb_loader *loader = obj->loader;
    library_reader r = {.obj = obj, .images = {.loader = loader, .indices = lmb_loader_json(loader, json_object())}};
    r.defined = lmb_loader_allocate(loader, loader->model.material_count, sizeof *r.defined);
    json_t *libraries = obj->libraries;
    for (void *at = json_object_iter(libraries); at && lmb_loader_ok(loader); at = json_object_iter_next(libraries, at))
        read_libraries(&r, json_object_iter_key(at));
    if (!lmb_loader_ok(loader)) return false;
    warn_of_undefined(&r);
    return true;
}
