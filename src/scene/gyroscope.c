/* Apart from the update's loop, which is slower for every node if this is inlined there. */
#include "scene/node.h"

/* three.js takes the plain world matrix apart and puts the local rotation in. That comes to stretching each local axis
 * as much as the parent would, with a mirror above showing in x. Put this way it divides by no scale, which may be 0.
 */
void lmb_gyroscope_steady(lmb_node *node, const lmb_node *parent) {
    lmb_vec3 x = parent->world_axes[0], y = parent->world_axes[1], z = parent->world_axes[2];
    lmb_mat4 above = {{x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, 0, 0, 0, 1}};
    lmb_mat4 turn = lmb_mat4_from_transform(&(lmb_transform){.rotation = node->transform.rotation, .scale = {1, 1, 1}});
    lmb_mat4 turned = lmb_mat4_mul(&above, &turn);
    lmb_vec3 own = node->transform.scale, stretch = lmb_transform_from_mat4(&turned).scale;
    node->world_axes[0] = lmb_mat4_direction(&turn, lmb_v3(own.x * stretch.x, 0, 0));
    node->world_axes[1] = lmb_mat4_direction(&turn, lmb_v3(0, own.y * stretch.y, 0));
    node->world_axes[2] = lmb_mat4_direction(&turn, lmb_v3(0, 0, own.z * stretch.z));
}
