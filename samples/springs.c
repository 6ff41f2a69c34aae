/* Spring bones on a skeleton of the host's own, with no model or clip: a stalk of beads whose foot follows the pointer.
 * The springs see only the arrays of parents and transforms; the stage is here to draw. */
#include "playground.h"

enum { BONES = 9 };

static lmb_error error;

static lmb_springs *create_stalk(const lmb_spring_skeleton *skeleton) {
    lmb_spring_settings limp = {.frequency = 1.5f, .damping_ratio = 0.15f, .gravity_scale = LMB_ZERO};
    lmb_spring_joint joints[BONES];
    lmb_springs_desc desc = {.skeleton = *skeleton, .rig.joints = joints};
    require(lmb_spring_fill_chain(NULL, skeleton, 1, &limp, joints, &desc.rig.joint_count, &error), &error);
    lmb_springs *springs = lmb_springs_create(&desc, &error);
    require(springs, &error);
    return springs;
}

static lmb_actor_id add_bead(playground *p, int bone) {
    float share = (float)bone / (BONES - 1);
    lmb_shape_model_desc bead = {.shape = {.kind = LMB_SHAPE_SPHERE, .radius = 0.12f - 0.055f * share},
                                 .color = {0.5f + 0.5f * share, 0.03f + 0.5f * share * share, 0.5f * (1 - share)},
                                 .roughness = 0.25f};
    return add_shape(p, bead, (lmb_actor_desc){0});
}

int main(void) {
    playground p;
    open_playground(&p, "Spring bones: click or drag to move the foot", (lmb_bounds){{-1.2f, 0, -1}, {1.2f, 1.4f, 1}});
    uint32_t parents[BONES];
    lmb_transform animated[BONES], posed[BONES];
    lmb_actor_id beads[BONES];
    for (int bone = 0; bone < BONES; bone++) {
        parents[bone] = bone ? (uint32_t)bone - 1 : LMB_NONE;
        animated[bone] = lmb_transform_identity();
        animated[bone].position.y = bone ? 0.17f - 0.009f * (float)bone : 0.12f;
        beads[bone] = add_bead(&p, bone);
    }
    lmb_springs *springs = create_stalk(&(lmb_spring_skeleton){parents, animated, BONES});

    lmb_transform root = lmb_transform_identity();
    float goal = 0;
    do {
        if (p.window.clicked || p.window.button_down) goal = pointer_beside(&p, lmb_v3(0, 0.5f, 0)).x;
        root.position.x += (goal - root.position.x) * (1 - expf(-8 * (float)p.window.seconds));
        require(lmb_springs_update(springs, p.window.seconds, &root, animated, posed, &error), &error);
        lmb_transform world = root;
        for (int bone = 0; bone < BONES; bone++) {
            world.position = lmb_v3_add(world.position, lmb_quat_rotate(world.rotation, posed[bone].position));
            world.rotation = lmb_quat_mul(world.rotation, posed[bone].rotation);
            place_actor(&p, beads[bone], world.position, world.rotation);
        }
    } while (play_frame(&p));
    lmb_springs_destroy(springs);
    close_playground(&p);
    return 0;
}
