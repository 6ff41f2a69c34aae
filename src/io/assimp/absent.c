/* Stands in for the rest of this folder in a build without assimp. */
#include "io/assimp/assimp.h"

#include "io/lacking.h"

#ifndef LIMBER_WITH_ASSIMP

static bool refuse(lmb_loader *loader, const char *format) {
    return LMB_FAIL(&loader->error, LMB_ERROR_UNSUPPORTED, "reading %s needs " LMB_LACKING("assimp", "libassimp-dev"),
                    format);
}

bool lmb_fbx_read(lmb_loader *loader, lmb_bytes file) { return (void)file, refuse(loader, "FBX"); }
bool lmb_collada_read(lmb_loader *loader, lmb_bytes file) { return (void)file, refuse(loader, "Collada"); }

bool lmb_draco_decode(lmb_gltf *gltf, const lmb_field *primitive, const lmb_field *extension) {
    (void)primitive, (void)extension;
    return refuse(gltf->loader, LMB_DRACO);
}

#endif
