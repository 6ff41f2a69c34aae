#include "rig_files.h"

#include "support/expect.h"
#include "support/files.h"
#include "support/random.h"

#include <stdio.h>

enum { BONES = 3, BONE = 10, STRIP = 20, PROP = 21, STRIP_SHAPE = 30, PROP_SHAPE = 31, SKIN = 40, CLUSTER = 41 };
enum { MATERIAL = 50, TEXTURE, VIDEO, TAKE = 60, LAYER, BLEND = 70, CHANNEL = 71, TARGET = 75, CURVES = 100 };
#define FBX_SECOND 46186158000LL

static const char *const bone_names[BONES] = {"Hips", "Spine", "Head"};
static const char *const AXES[3] = {"d|X", "d|Y", "d|Z"};

typedef struct fbx {
    FILE *out;
    fbx_options options;
    char links[4096];
    int length, next_curve;
} fbx;

static void link_objects(fbx *file, int child, int parent, const char *property) {
    file->length += snprintf(file->links + file->length, sizeof file->links - (size_t)file->length,
                             property ? "\tC: \"OP\",%d,%d, \"%s\"\n" : "\tC: \"OO\",%d,%d\n", child, parent, property);
}

static void put_vector(fbx *file, const char *name, float low, float high) {
    lmb_vec3 v = random_vec3(&file->options.seed, low, high);
    fprintf(file->out, "\t\t\tP: \"%s\", \"%s\", \"\", \"A\",%g,%g,%g\n", name, name[0] == 'L' ? name : "Vector3D", v.x,
            v.y, v.z);
}

static void put_array(const fbx *file, const char *name, const char *values) {
    int count = 1;
    for (const char *c = values; *c; c++) count += *c == ',';
    fprintf(file->out, "\t\t%s: *%d {\n\t\t\ta: %s\n\t\t}\n", name, count, values);
}

static void put_curve(fbx *file, int owner, const char *axis, int steps, const float *values) {
    char times[256], numbers[256];
    for (int k = 0, a = 0, b = 0; k <= steps; k++) {
        a += sprintf(times + a, "%s%lld", k ? "," : "", FBX_SECOND * k / steps);
        b += sprintf(numbers + b, "%s%g", k ? "," : "", values[k]);
    }
    fprintf(file->out, "\tAnimationCurve: %d, \"AnimCurve::\", \"\" {\n", file->next_curve);
    put_array(file, "KeyTime", times);
    put_array(file, "KeyValueFloat", numbers);
    fputs("\t}\n", file->out);
    link_objects(file, file->next_curve++, owner, axis);
}

static int put_curve_node(fbx *file, int target, const char *kind, const char *property) {
    fprintf(file->out, "\tAnimationCurveNode: %d, \"AnimCurveNode::%s\", \"\" {\n\t}\n", file->next_curve, kind);
    link_objects(file, file->next_curve, LAYER, NULL);
    link_objects(file, file->next_curve, target, property);
    return file->next_curve++;
}

static void animate(fbx *file, int node, const char *kind, const char *property, float low, float high) {
    int owner = put_curve_node(file, node, kind, property);
    for (int axis = 0; axis < 3; axis++) {
        float values[RIG_KEYS];
        for (int k = 0; k < RIG_KEYS; k++) values[k] = random_between(&file->options.seed, low, high);
        put_curve(file, owner, AXES[axis], RIG_KEYS - 1, values);
    }
}

static void open_model(fbx *file, int id, const char *prefix, const char *name, const char *kind, int parent) {
    fprintf(file->out,
            "\tModel: %d, \"Model::%s%s\", \"%s\" {\n\t\tVersion: 232\n\t\tProperties70:  {\n"
            "\t\t\tP: \"InheritType\", \"enum\", \"\", \"\",%d\n",
            id, prefix, name, kind, file->options.scaled_hips && id > BONE && id < BONE + BONES ? 2 : 1);
    link_objects(file, id, parent, NULL);
}

static void put_bone(fbx *file, int bone) {
    const fbx_options *options = &file->options;
    open_model(file, BONE + bone, options->prefix ? options->prefix : "mixamorig:", bone_names[bone], "LimbNode",
               bone ? BONE + bone - 1 : 0);
    put_vector(file, "Lcl Translation", 10, 40);
    put_vector(file, "Lcl Rotation", -30, 30);
    if (bone) put_vector(file, "PreRotation", -80, 80);
    if (options->post_rotations) put_vector(file, "PostRotation", -80, 80);
    const char *pivots[] = {"RotationPivot", "RotationOffset", "ScalingPivot", "ScalingOffset"};
    for (int i = 0; options->pivots && i < 4; i++) put_vector(file, pivots[i], -20, 20);
    fputs("\t\t}\n\t}\n", file->out);
    animate(file, BONE + bone, "R", "Lcl Rotation", -40, 40);
    if (bone == 0) animate(file, BONE, "T", "Lcl Translation", 0, 100);
    if (bone || !options->scaled_hips) return;
    int owner = put_curve_node(file, BONE, "S", "Lcl Scaling");
    for (int axis = 0; axis < 3; axis++)
        put_curve(file, owner, AXES[axis], 2, (float[][3]){{1, 2, 2}, {1, 4, 4}, {1, 0.5f, 0.5f}}[axis]);
}

static void put_strip(fbx *file) {
    open_model(file, STRIP, "", "Body", "Mesh", 0);
    fprintf(file->out, "\t\t}\n\t}\n\tGeometry: %d, \"Geometry::\", \"Mesh\" {\n", STRIP_SHAPE);
    put_array(file, "Vertices", "-10,0,0,10,0,0,-10,50,0,10,50,0,-10,100,0,10,100,0");
    put_array(file, "PolygonVertexIndex", "0,1,3,-3,2,3,5,-5");
    fputs("\t\tLayerElementMaterial: 0 {\n\t\t\tMappingInformationType: \"AllSame\"\n"
          "\t\t\tReferenceInformationType: \"IndexToDirect\"\n\t\t\tMaterials: *1 {\n\t\t\t\ta: 0\n\t\t\t}\n\t\t}\n"
          "\t\tLayer: 0 {\n\t\t\tLayerElement:  {\n\t\t\t\tType: \"LayerElementMaterial\"\n\t\t\t\tTypedIndex: 0\n"
          "\t\t\t}\n\t\t}\n\t}\n",
          file->out);
    link_objects(file, STRIP_SHAPE, STRIP, NULL);
    fprintf(file->out, "\tDeformer: %d, \"Deformer::\", \"Skin\" {\n\t\tVersion: 101\n\t}\n", SKIN);
    link_objects(file, SKIN, STRIP_SHAPE, NULL);
    for (int bone = 0; bone < BONES; bone++) {
        char matrix[64];
        fprintf(file->out, "\tDeformer: %d, \"SubDeformer::\", \"Cluster\" {\n", CLUSTER + bone);
        put_array(file, "Indexes", (const char *[]){"0,1,2,3", "2,3,4", "4,5"}[bone]);
        put_array(file, "Weights", (const char *[]){"1,1,0.5,0.25", "0.5,0.75,0.2", "0.6,1"}[bone]);
        for (int link = 0; link < 2; link++) {
            sprintf(matrix, "1,0,0,0,0,1,0,0,0,0,1,0,0,%d,0,1", bone * (link ? 50 : -50));
            put_array(file, link ? "TransformLink" : "Transform", matrix);
        }
        fputs("\t}\n", file->out);
        link_objects(file, CLUSTER + bone, SKIN, NULL);
        link_objects(file, BONE + bone, CLUSTER + bone, NULL);
    }
}

static void put_prop(fbx *file) {
    open_model(file, PROP, "", "Hat", "Mesh", BONE + BONES - 1);
    put_vector(file, "Lcl Translation", 5, 20);
    if (file->options.geometric_offset) {
        put_vector(file, "GeometricTranslation", 5, 20);
        put_vector(file, "GeometricRotation", -80, 80);
        put_vector(file, "GeometricScaling", 0.5f, 2);
    }
    fprintf(file->out, "\t\t}\n\t}\n\tGeometry: %d, \"Geometry::\", \"Mesh\" {\n", PROP_SHAPE);
    put_array(file, "Vertices", "0,0,0,20,0,0,0,30,0");
    put_array(file, "PolygonVertexIndex", "0,1,-3");
    fputs("\t}\n", file->out);
    link_objects(file, PROP_SHAPE, PROP, NULL);
}

/* "Wide" rises from 0 to 1 over the take, and "Tall" peaks at 0.5 in its middle. */
static void put_morphs(fbx *file) {
    fprintf(file->out, "\tDeformer: %d, \"Deformer::Shapes\", \"BlendShape\" {\n\t}\n", BLEND);
    link_objects(file, BLEND, PROP_SHAPE, NULL);
    for (int i = 0; i < 2; i++) {
        fprintf(file->out, "\tDeformer: %d, \"SubDeformer::%s\", \"BlendShapeChannel\" {\n\t\tDeformPercent: 0\n",
                CHANNEL + i, i ? "Tall" : "Wide");
        put_array(file, "FullWeights", "100");
        fputs("\t}\n", file->out);
        fprintf(file->out, "\tGeometry: %d, \"Geometry::Shape\", \"Shape\" {\n", TARGET + i);
        put_array(file, "Indexes", i ? "2" : "1");
        put_array(file, "Vertices", i ? "0,40,0" : "30,0,0");
        if (!file->options.bare_shapes) put_array(file, "Normals", "0,0,0");
        fputs("\t}\n", file->out);
        link_objects(file, CHANNEL + i, BLEND, NULL);
        link_objects(file, TARGET + i, CHANNEL + i, NULL);
        int owner = put_curve_node(file, CHANNEL + i, "DeformPercent", "DeformPercent");
        put_curve(file, owner, "d|DeformPercent", i + 1, i ? (float[]){0, 50, 0} : (float[]){0, 100});
    }
}

static void put_material(fbx *file) {
    const char *name = file->options.texture ? file->options.texture : "..\\..\\home\\app\\skins.fbm\\red.tga";
    fprintf(file->out,
            "\tMaterial: %d, \"Material::Skin\", \"\" {\n\t\tShadingModel: \"phong\"\n\t}\n"
            "\tTexture: %d, \"Texture::file1\", \"\" {\n\t\tFileName: \"%s\"\n\t\tRelativeFilename: \"%s\"\n\t}\n",
            MATERIAL, TEXTURE, name, name);
    link_objects(file, MATERIAL, STRIP, NULL);
    link_objects(file, TEXTURE, MATERIAL, "DiffuseColor");
    if (file->options.texture) return;
    fprintf(file->out,
            "\tVideo: %d, \"Video::file1\", \"Clip\" {\n\t\tRelativeFilename: \"%s\"\n"
            "\t\tContent: ,\n \"AAACAAAAAAAAAAAAAQABABgAAAD/\"\n\t}\n",
            VIDEO, name);
    link_objects(file, VIDEO, TEXTURE, NULL);
}

const char *save_fbx_rig(const char *name, fbx_options options) {
    const char *path = scratch_text(name, "");
    fbx file = {.out = fopen(path, "w"), .options = options, .next_curve = CURVES};
    expect(file.out);
    fputs("; FBX 7.4.0 project file\nFBXHeaderExtension:  {\n\tFBXHeaderVersion: 1003\n\tFBXVersion: 7400\n}\n"
          "GlobalSettings:  {\n\tVersion: 1000\n\tProperties70:  {\n\t\tP: \"TimeMode\", \"enum\", \"\", \"\",6\n",
          file.out);
    if (options.z_up)
        fputs("\t\tP: \"UpAxis\", \"int\", \"Integer\", \"\",2\n\t\tP: \"FrontAxis\", \"int\", \"Integer\", \"\",1\n"
              "\t\tP: \"FrontAxisSign\", \"int\", \"Integer\", \"\",-1\n",
              file.out);
    fprintf(file.out, "%s\t}\n}\nObjects:  {\n", options.settings ? options.settings : "");
    for (int bone = 0; bone < BONES; bone++) put_bone(&file, bone);
    if (!options.no_mesh) put_strip(&file), put_prop(&file), put_material(&file);
    if (options.morphs) put_morphs(&file);
    if (options.objects) fputs(options.objects, file.out);
    fprintf(file.out,
            "\tAnimationStack: %d, \"AnimStack::mixamo.com\", \"\" {\n\t\tProperties70:  {\n"
            "\t\t\tP: \"LocalStop\", \"KTime\", \"Time\", \"\",%lld\n\t\t}\n\t}\n"
            "\tAnimationLayer: %d, \"AnimLayer::Layer0\", \"\" {\n\t}\n",
            TAKE, FBX_SECOND, LAYER);
    link_objects(&file, LAYER, TAKE, NULL);
    fprintf(file.out, "}\nConnections:  {\n%s}\n", file.links);
    expect(fclose(file.out) == 0);
    return path;
}

static void put_source(FILE *out, const char *id, int number, const char *values, int count, int stride,
                       const char *parameters) {
    const char *kind = values[0] == 'j' ? "Name" : "float";
    fprintf(out,
            "<source id='%s%d'><%s_array id='%s%d-a' count='%d'>%s</%s_array><technique_common>"
            "<accessor source='#%s%d-a' count='%d' stride='%d'>%s</accessor></technique_common></source>\n",
            id, number, kind, id, number, count * stride, values, kind, id, number, count, stride, parameters);
}

static int print_random_matrix(char *text, uint64_t *seed) {
    lmb_transform transform = {random_vec3(seed, -20, 20), random_rotation(seed), lmb_v3(1, 1, 1)};
    lmb_mat4 matrix = lmb_mat4_from_transform(&transform);
    int length = 0;
    for (int i = 0; i < 16; i++) length += sprintf(text + length, "%.7g ", matrix.m[i % 4 * 4 + i / 4]);
    return length;
}

static const char MATRIX[] = "<param name='TRANSFORM' type='float4x4'/>";

static void put_collada_skin(FILE *out, uint64_t *seed) {
    char text[2048];
    fputs("<library_geometries><geometry id='strip' name='Strip'><mesh>", out);
    put_source(out, "points", 0, "-4 0 0 4 0 0 -4 0 20 4 0 20", 4, 3,
               "<param name='X' type='float'/><param name='Y' type='float'/><param name='Z' type='float'/>");
    print_random_matrix(text, seed);
    fprintf(out,
            "<vertices id='corners'><input semantic='POSITION' source='#points0'/></vertices><triangles count='2'>"
            "<input semantic='VERTEX' source='#corners' offset='0'/><p>0 1 3 0 3 2</p></triangles></mesh></geometry>"
            "</library_geometries>\n<library_controllers><controller id='skin'><skin source='#strip'>"
            "<bind_shape_matrix>%s</bind_shape_matrix>",
            text);
    put_source(out, "joints", 0, "j0 j1 j2", BONES, 1, "<param name='JOINT' type='name'/>");
    for (int bone = 0, length = 0; bone < BONES; bone++) length += print_random_matrix(text + length, seed);
    put_source(out, "binds", 0, text, BONES, 16, MATRIX);
    put_source(out, "weights", 0, "1 0.25 0.75", 3, 1, "<param name='WEIGHT' type='float'/>");
    fputs("<joints><input semantic='JOINT' source='#joints0'/><input semantic='INV_BIND_MATRIX' source='#binds0'/>"
          "</joints><vertex_weights count='4'><input semantic='JOINT' source='#joints0' offset='0'/>"
          "<input semantic='WEIGHT' source='#weights0' offset='1'/><vcount>1 2 2 1</vcount>"
          "<v>0 0 0 1 1 2 1 1 2 2 2 0</v></vertex_weights></skin></controller></library_controllers>\n",
          out);
}

const char *save_collada_rig(const char *name, uint64_t seed) {
    const char *path = scratch_text(name, "");
    char text[2048];
    FILE *out = fopen(path, "w");
    expect(out);
    fputs("<?xml version='1.0'?>\n<COLLADA xmlns='http://www.collada.org/2005/11/COLLADASchema' version='1.4.1'>\n"
          "<asset><unit name='inch' meter='0.0254'/><up_axis>Z_UP</up_axis></asset>\n",
          out);
    put_collada_skin(out, &seed);
    fputs("<library_animations>", out);
    for (int bone = 0; bone < BONES; bone++) {
        fprintf(out, "<animation id='move%d'>", bone);
        put_source(out, "times", bone, (const char *[]){"0 0.25 0.5", "0 0.5 1", "0 0.25 0.75"}[bone], 3, 1,
                   "<param name='TIME' type='float'/>");
        for (int k = 0, length = 0; k < 3; k++) length += print_random_matrix(text + length, &seed);
        put_source(out, "poses", bone, text, 3, 16, MATRIX);
        fprintf(out,
                "<sampler id='s%d'><input semantic='INPUT' source='#times%d'/>"
                "<input semantic='OUTPUT' source='#poses%d'/></sampler>"
                "<channel source='#s%d' target='rig_%d/transform'/></animation>\n",
                bone, bone, bone, bone, bone);
    }
    fputs("</library_animations><library_visual_scenes><visual_scene id='scene'>\n", out);
    for (int bone = 0; bone < BONES; bone++) {
        print_random_matrix(text, &seed);
        fprintf(out, "<node id='rig_%d' sid='j%d' name='%s' type='JOINT'><matrix sid='transform'>%s</matrix>\n", bone,
                bone, bone_names[bone], text);
    }
    fputs(
        "</node></node></node><node id='body' name='Body'><instance_controller url='#skin'><skeleton>#rig_0</skeleton>"
        "</instance_controller></node></visual_scene></library_visual_scenes>\n"
        "<scene><instance_visual_scene url='#scene'/></scene></COLLADA>\n",
        out);
    expect(fclose(out) == 0);
    return path;
}
