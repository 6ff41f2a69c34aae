#include "scene/node.h"

#include <string.h>

/* three.js takes the plain world matrix apart and puts the local rotation in. That comes to stretching each local axis
 * as much as the parent would, with a mirror above showing in x. Put this way it divides by no scale, which may be 0.
 */
void lmb_gyroscope_steady(const lmb_graph *graph, uint32_t index) {
    const lmb_transform *own = lmb_transform_at(graph, index);
    lmb_mat4 above = lmb_node_world(graph, lmb_node_id_at(graph, lmb_parent_at(graph, index)));
    above.m[12] = above.m[13] = above.m[14] = 0;
    lmb_mat4 turn = lmb_mat4_from_transform(&(lmb_transform){.rotation = own->rotation, .scale = {1, 1, 1}});
    lmb_mat4 turned = lmb_mat4_mul(&above, &turn);
    lmb_vec3 stretch = lmb_transform_from_mat4(&turned).scale;
    lmb_vec3 axes[3] = {lmb_mat4_direction(&turn, lmb_v3(own->scale.x * stretch.x, 0, 0)),
                        lmb_mat4_direction(&turn, lmb_v3(0, own->scale.y * stretch.y, 0)),
                        lmb_mat4_direction(&turn, lmb_v3(0, 0, own->scale.z * stretch.z))};
    memcpy(graph->worlds[index].axes, axes, sizeof axes);
}
