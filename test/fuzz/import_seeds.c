/* Seeds of what limber screens and mends before assimp reads it. */
#include "imports/fbx_writer.h"
#include "imports/rig_files.h"
#include "targets.h"

#include <string.h>

/* The last two keys share their flags. */
static void put_curve(fbx_writer *out, bool has_float_data, const int32_t flags[4]) {
    const int64_t beat = FBX_SECOND / 10;
    float data[16] = {0.5f, -2, 0, 0, 3, 0.25f, 0, 0, 1, 1, 0, 0, -1};
    memcpy(&data[6], &(int32_t){7000 | 1000 << 16}, sizeof *data);
    int32_t bits[16];
    memcpy(bits, data, sizeof bits);
    record(out, "AnimationCurve", "L{", INT64_C(5));
    record(out, "KeyTime", "l", 5, (int64_t[]){0, beat, 2 * beat, 3 * beat, 4 * beat});
    record(out, "KeyValueFloat", "f", 5, (float[]){0, 10, 40, 40, 5});
    record(out, "KeyAttrFlags", "i", 4, flags);
    record(out, "KeyAttrDataFloat", has_float_data ? "f" : "i", 16, has_float_data ? (void *)data : bits);
    record(out, "KeyAttrRefCount", "i", 4, (int32_t[]){1, 1, 1, 2});
    record(out, "Post-Extrapolation", "I", 1);
    close_record(out);
}

static void put_shape(fbx_writer *out, bool has_normals) {
    record(out, "Geometry", "LS{", INT64_C(6), "Shape");
    record(out, "Indexes", "i", 1, (int32_t[]){0});
    record(out, "Vertices", "f", 3, (float[]){1, 2, 3});
    if (has_normals) record(out, "Normals", "f", 3, (float[]){0, 1, 0});
    close_record(out);
}

static void take_fbx(seed_taker *take, int32_t version, bool is_binary, bool deflates) {
    /* Steps, straight lines, stored and weighted slopes; automatic slopes; tension, continuity and bias. */
    static const int32_t flags[][4] = {
        {0x2, 0x3000408, 0x4, 0x102}, {0x2108, 0x6108, 0x1108, 0x6108}, {0x208, 0x408, 0x108, 0x208}};
    fbx_writer out = start_fbx(version, is_binary);
    out.deflates = deflates;
    record(&out, "Objects", "{");
    for (int64_t id = 1; id <= 3; id++) {
        record(&out, "Model", "LS", id, "Model::a");
        record(&out, id == 1 ? "AnimationStack" : "AnimationLayer", "L", 10 + id);
        put_shape(&out, id == 2);
        put_curve(&out, is_binary || version < 7200, flags[id - 1]);
    }
    close_record(&out);
    record(&out, "Connections", "{");
    for (int64_t id = 1; id <= 3; id++) record(&out, "C", "SLL", "OO", id, id - 1);
    close_record(&out);
    take((input){(const uint8_t *)out.bytes, fbx_size(&out)});
}

static const char COLLADA[] =
    "<COLLADA><!-- <node> --><![CDATA[ <node> ]]><animation_clip/>\n"
    "<controller><morph source='#g'><float_array id=\"a\" count = \"3\">\n\t1 2 3</float_array>"
    "<accessor source='#a' count='1' offset='1' stride='2'/></morph></controller>\n"
    "<polylist count='2'><input offset='1'/><vcount> 3 4</vcount><p>0</p></polylist><lines count='1'><p/></lines>\n"
    "<node id='n'><node/></node><visual_scene id='s'><node id='n'><instance_node url='#n'/></node>"
    "<instance_node url='#n'/></visual_scene></COLLADA>";

/* Two signed attributes take two runs of assimp. */
static gltf_file draco_primitive(bool two_runs) {
    gltf_file file = gltf_start();
    gltf_view(&file, "DRACO\2\2\1", 8);
    static const int types[] = {FLOAT, FLOAT, UNSIGNED_BYTE, SHORT};
    for (int i = 0; i < 4; i++)
        gltf_add(&file, "accessors", "{'count': 3, 'type': 'VEC3', 'componentType': %d, 'normalized': %s}", types[i],
                 types[i] == FLOAT ? "false" : "true");
    gltf_add(&file, "accessors", "{'count': 3, 'type': 'SCALAR', 'componentType': %d}", UNSIGNED_SHORT);
    const char *attributes = two_runs ? "{'POSITION': 0, 'NORMAL': 3, 'COLOR_0': 3}"
                                      : "{'POSITION': 0, 'NORMAL': 1, 'COLOR_0': 2, '_OWN': 3}";
    gltf_add(&file, "meshes",
             "{'primitives': [{'attributes': %s, 'indices': 4, 'extensions': {'KHR_draco_mesh_compression':"
             " {'bufferView': 0, 'attributes': %s}}}]}",
             attributes, attributes);
    gltf_add(&file, "nodes", "{'mesh': 0}");
    return file;
}

void seed_import(seed_taker *take) {
    take_fbx(take, 7100, false, false);
    take_fbx(take, 7400, false, false);
    take_fbx(take, 7400, true, false);
    take_fbx(take, 7500, true, true);
    take_file(take, save_fbx_rig("rig.fbx", (fbx_options){.morphs = true, .bare_shapes = true}));
    take_file(take, save_collada_rig("rig.dae", 1));
    take((input){(const uint8_t *)COLLADA, sizeof COLLADA - 1});
    for (int two_runs = 0; two_runs < 2; two_runs++) take_gltf(take, draco_primitive(two_runs));
}
