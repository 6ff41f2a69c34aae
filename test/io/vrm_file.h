/* Small VRMs for tests, with every spring feature of their version. */
#ifndef TEST_IO_VRM_FILE_H
#define TEST_IO_VRM_FILE_H

#include "gltf_file.h"

/* Node 0 is a body, 1 its head at twice the scale, 2 to 5 a branching lock of hair and 6 to 8 a tail. */
gltf_file vrm_0x(void);
gltf_file vrm_1(void);

#endif
