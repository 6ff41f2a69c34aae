/* What limber reads through assimp. In a build without it, each of these fails, saying what to install. */
#ifndef LIMBER_IO_ASSIMP_ASSIMP_H
#define LIMBER_IO_ASSIMP_ASSIMP_H

#include "io/gltf/gltf.h"

#define LMB_DRACO "KHR_draco_mesh_compression"

bool lmb_fbx_read(lmb_loader *loader, lmb_bytes file);
bool lmb_collada_read(lmb_loader *loader, lmb_bytes file);

/* Points the primitive's accessors at the data that its Draco `extension` holds. */
bool lmb_draco_decode(lmb_gltf *gltf, const lmb_field *primitive, const lmb_field *extension);

#endif
