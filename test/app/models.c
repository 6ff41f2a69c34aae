#include "app/models.h"

#include "support/expect.h"
#include "support/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RINGS = 9, SEGMENTS = 12 };

void write_lump(const char *name, double scale) {
    FILE *file = fopen(scratch_path(name), "w");
    expect(file);
    for (int ring = 0; ring <= RINGS; ring++) {
        for (int segment = 0; segment < SEGMENTS; segment++) {
            double down = LMB_PI * ring / RINGS, around = 2 * LMB_PI * segment / SEGMENTS;
            double x = sin(down) * cos(around), y = cos(down), z = sin(down) * sin(around);
            fprintf(file, "v %.9g %.9g %.9g\n", (3 + x) * scale, (0.57 * y + 0.11 * x * x - 5) * scale,
                    (0.83 * z + 0.07 * x * x) * scale);
        }
    }
    for (int a = 1; a <= RINGS * SEGMENTS; a++) {
        int b = a % SEGMENTS ? a + 1 : a + 1 - SEGMENTS;
        if (a > SEGMENTS) fprintf(file, "f %d %d %d\n", a, b, b + SEGMENTS);
        if (a <= (RINGS - 1) * SEGMENTS) fprintf(file, "f %d %d %d\n", a, b + SEGMENTS, a + SEGMENTS);
    }
    expect(fclose(file) == 0);
}

static void write_boxes(void) {
    FILE *file = fopen(scratch_path("boxes.obj"), "w");
    expect(file);
    for (int box = 0; box < 2; box++) {
        fprintf(file, "o %s\n", box ? "high" : "low");
        for (int i = 0; i < 8; i++) fprintf(file, "v %d %d %d\n", 3 * box + i % 2, 1 + box + i / 2 % 2, i / 4);
        fputs("f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n", file);
    }
    expect(fclose(file) == 0);
}

void write_json(const char *name, const char *quoted) {
    char *text = strdup(quoted);
    expect(text);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    scratch_text(name, text);
    free(text);
}

static void write_slider(void) {
    const float data[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, /* times */ 0, 0.5f, /* Slide */ 0, 0, 0, 2, 0, 0, /* Rise */ 0,
                          0, 0, 0, 2, 0};
    scratch_bytes("slider.bin", data, sizeof data);
    write_json("slider.gltf",
               "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [1]}],"
               "'nodes': [{'name': 'sail', 'mesh': 0}, {'name': 'mast', 'children': [0]}],"
               "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
               "'buffers': [{'uri': 'slider.bin', 'byteLength': 92}], 'bufferViews': [{'buffer': 0, 'byteLength': 92}],"
               "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'},"
               "{'bufferView': 0, 'byteOffset': 36, 'componentType': 5126, 'count': 2, 'type': 'SCALAR'},"
               "{'bufferView': 0, 'byteOffset': 44, 'componentType': 5126, 'count': 2, 'type': 'VEC3'},"
               "{'bufferView': 0, 'byteOffset': 68, 'componentType': 5126, 'count': 2, 'type': 'VEC3'}],"
               "'animations': [{'name': 'Slide', 'samplers': [{'input': 1, 'output': 2}],"
               "'channels': [{'sampler': 0, 'target': {'node': 1, 'path': 'translation'}}]},"
               "{'name': 'Rise', 'samplers': [{'input': 1, 'output': 3}],"
               "'channels': [{'sampler': 0, 'target': {'node': 1, 'path': 'translation'}}]}]}");
}

int write_models(void **state) {
    (void)state;
    write_lump("lump.obj", 1);
    write_boxes();
    write_slider();
    return 0;
}
