/* Root motion. At each time a clip's root is its pinned pose carried by a move and a turn about y; an update's motion
 * is the step from one such carry to the next, with a whole cycle's between them for each wrap. */
#include "anim/mixer.h"
#include "base/check.h"
#include "base/exact.h"
#include "base/placement.h"

/* A turn about y and then a move. */
typedef struct carry {
    double x, y, z, cosine, sine;
} carry;

struct lmb_root_tracker {
    uint32_t node, parts;
    lmb_mat4 to_model, to_parent;
    lmb_vec3 up; /* The model's, in the parent's space. */
    bool mirrored;
    double move[3], turn, weight; /* Weighted sums over the last update's actions. */
};

/* One clip's tracks for the root; either may be NULL. */
typedef struct root_tracks {
    const lmb_track *position, *rotation;
    lmb_vec3 still_at; /* Without a position track. */
} root_tracks;

static const carry STAY = {.cosine = 1};

/* `b`, then `a`. The turn is kept at unit length, which many squarings would lose. */
static carry compose(carry a, carry b) {
    double cosine = a.cosine * b.cosine - a.sine * b.sine, sine = a.sine * b.cosine + a.cosine * b.sine;
    double length = sqrt(cosine * cosine + sine * sine);
    return (carry){a.x + a.cosine * b.x + a.sine * b.z, a.y + b.y, a.z - a.sine * b.x + a.cosine * b.z, cosine / length,
                   sine / length};
}

static carry inverse(carry a) {
    return compose((carry){.cosine = a.cosine, .sine = -a.sine}, (carry){-a.x, -a.y, -a.z, 1, 0});
}

static carry repeated(carry cycle, double times) {
    carry total = STAY;
    if (times < 0) cycle = inverse(cycle);
    for (uint64_t left = (uint64_t)lmb_within(fabs(times), 1e15); left; left /= 2, cycle = compose(cycle, cycle))
        if (left % 2) total = compose(total, cycle);
    return total;
}

/* The part of a position's way from the first frame that is taken out, in the model's space. */
static lmb_vec3 taken_move(const lmb_root_tracker *root, const lmb_track *track, const float *value) {
    float first[4] = {0};
    lmb_track_sample(track, 0, first);
    lmb_vec3 move =
        lmb_mat4_direction(&root->to_model, lmb_v3(value[0] - first[0], value[1] - first[1], value[2] - first[2]));
    if (!(root->parts & LMB_ROOT_TRAVEL)) move.x = move.z = 0;
    if (!(root->parts & LMB_ROOT_HEIGHT)) move.y = 0;
    return move;
}

/* The twist about `up` in a rotation's way from the first frame, in the parent's space. */
static lmb_quat taken_turn(const lmb_root_tracker *root, const lmb_track *track, const float *value) {
    float first[4] = {0};
    lmb_track_sample(track, 0, first);
    lmb_quat way = lmb_quat_mul(lmb_quat_at(value), lmb_quat_conjugate(lmb_quat_at(first)));
    float along = lmb_v3_dot(lmb_v3(way.x, way.y, way.z), root->up);
    /* Upside down there is no heading, only rounding. */
    if (along * along + way.w * way.w < 1e-8f) return (lmb_quat){0, 0, 0, 1};
    return lmb_quat_unit((lmb_quat){root->up.x * along, root->up.y * along, root->up.z * along, way.w});
}

void lmb_root_pin(const lmb_root_tracker *root, const lmb_track *track, float *value) {
    if (track->channel == LMB_CHANNEL_POSITION) {
        lmb_vec3 move = lmb_mat4_direction(&root->to_parent, taken_move(root, track, value));
        value[0] -= move.x;
        value[1] -= move.y;
        value[2] -= move.z;
    } else if (track->channel == LMB_CHANNEL_ROTATION && root->parts & LMB_ROOT_TURN) {
        lmb_quat back = lmb_quat_conjugate(taken_turn(root, track, value));
        lmb_quat_put(lmb_quat_keep_unit(lmb_quat_mul(back, lmb_quat_at(value))), value);
    }
}

static carry carry_at(const lmb_root_tracker *root, const root_tracks *tracks, double time) {
    float value[4] = {0};
    lmb_vec3 position = tracks->still_at, move = {0};
    if (tracks->position) {
        lmb_track_sample(tracks->position, time, value);
        position = lmb_v3(value[0], value[1], value[2]);
        move = taken_move(root, tracks->position, value);
    }
    if (!tracks->rotation || !(root->parts & LMB_ROOT_TURN)) return (carry){move.x, move.y, move.z, 1, 0};
    lmb_track_sample(tracks->rotation, time, value);
    lmb_quat twist = taken_turn(root, tracks->rotation, value);
    double half_sine = lmb_v3_dot(lmb_v3(twist.x, twist.y, twist.z), root->up), half_cosine = twist.w;
    if (root->mirrored) half_sine = -half_sine;
    /* It turns about the pinned node, which need not stand over the model's origin. */
    lmb_vec3 at = lmb_mat4_point(&root->to_model, position);
    carry turn = compose(STAY, (carry){at.x, move.y, at.z, half_cosine * half_cosine - half_sine * half_sine,
                                       2 * half_sine * half_cosine});
    return compose(turn, (carry){(double)move.x - at.x, 0, (double)move.z - at.z, 1, 0});
}

static root_tracks find_tracks(const lmb_mixer *mixer, const lmb_action *action) {
    lmb_track_list own = lmb_action_tracks_of(action, mixer->root->node);
    root_tracks found = {0};
    for (uint32_t t = 0; t < own.count; t++) {
        const lmb_track *track = lmb_listed_track(own, t);
        if (track->channel == LMB_CHANNEL_POSITION) found.position = track;
        if (track->channel == LMB_CHANNEL_ROTATION) found.rotation = track;
    }
    const float *now = lmb_target_channel(&mixer->target, mixer->root->node, LMB_CHANNEL_POSITION).values;
    if (!now) return (root_tracks){0};
    found.still_at = lmb_v3(now[0], now[1], now[2]);
    return found;
}

uint32_t lmb_root_node(const lmb_root_tracker *root) { return root ? root->node : LMB_NONE; }

void lmb_root_begin(lmb_root_tracker *root) {
    root->move[0] = root->move[1] = root->move[2] = root->turn = root->weight = 0;
}

void lmb_root_follow(lmb_mixer *mixer, const lmb_action *action, const lmb_stride *stride) {
    lmb_root_tracker *root = mixer->root;
    double weight = stride->mean_weight * (action->mask ? action->mask[root->node] : 1);
    if (action->additive || weight <= 0) return;
    root_tracks tracks = find_tracks(mixer, action);
    if (!tracks.position && !tracks.rotation) return;
    root->weight += weight;
    double duration = lmb_clip_data(action->clip)->duration, from = stride->from, wraps = stride->wraps;
    if (duration == 0 || (from == action->playback.pose_time && wraps == 0)) return;
    if (action->playback.settings.loop == LMB_LOOP_REPEAT && (from < 0 || from > duration)) {
        /* The wraps that only bring a time that was set back into the clip are no motion. */
        double outside = floor(lmb_within(from / duration, LMB_MOST_TIME));
        from -= outside * duration;
        wraps -= outside;
    }
    carry step = inverse(carry_at(root, &tracks, from));
    if (wraps != 0) step = compose(step, repeated(carry_at(root, &tracks, duration), wraps));
    step = compose(step, carry_at(root, &tracks, action->playback.pose_time));
    root->move[0] += weight * step.x;
    root->move[1] += weight * step.y;
    root->move[2] += weight * step.z;
    root->turn += weight * lmb_atan2(step.sine, step.cosine);
}

lmb_root_motion lmb_mixer_root_motion(const lmb_mixer *mixer) {
    const lmb_root_tracker *root = mixer->root;
    if (!root) return (lmb_root_motion){0};
    double total = root->weight > 1 ? root->weight : 1;
    return (lmb_root_motion){
        {(float)(root->move[0] / total), (float)(root->move[1] / total), (float)(root->move[2] / total)},
        (float)(root->turn / total)};
}

static void archive_tracker(lmb_root_tracker *root, uint32_t node_count, lmb_archive *archive) {
    lmb_archive_indices(archive, &root->node, 1, node_count);
    lmb_archive_u32(archive, &root->parts, LMB_ROOT_TRAVEL | LMB_ROOT_HEIGHT | LMB_ROOT_TURN);
    lmb_archive_floats(archive, root->to_model.m, 16);
    lmb_archive_floats(archive, root->to_parent.m, 16);
    lmb_archive_vec3(archive, &root->up);
    lmb_archive_bool(archive, &root->mirrored);
    lmb_archive_doubles(archive, root->move, 3);
    lmb_archive_doubles(archive, &root->turn, 1);
    lmb_archive_doubles(archive, &root->weight, 1);
}

void lmb_root_archive(lmb_mixer *mixer, lmb_archive *archive) {
    bool tracked = lmb_archive_value(archive, mixer->root != NULL, 1);
    if (tracked && !mixer->root) mixer->root = lmb_archive_allocate(archive, 1, sizeof *mixer->root);
    if (tracked) archive_tracker(mixer->root ? mixer->root : &(lmb_root_tracker){0}, mixer->target.node_count, archive);
    if (!tracked && lmb_archive_loads(archive)) lmb_mixer_set_root_motion(mixer, NULL, NULL);
}

static bool find_model_space(const lmb_mixer_desc *target, const lmb_root_motion_desc *desc, lmb_mat4 *to_model,
                             lmb_error *error) {
    *to_model = desc->parent && !target->graph ? *desc->parent : lmb_mat4_identity();
    if (!target->graph) return lmb_check_finite("lmb_root_motion_desc.parent", to_model->m, 16, error);
    lmb_node_id node = lmb_node_parent(target->graph, target->nodes[desc->node]);
    for (; node.index != desc->model_root.index || node.generation != desc->model_root.generation;
         node = lmb_node_parent(target->graph, node)) {
        if (!node.generation)
            return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the node for root motion is not beneath the model's root");
        lmb_transform transform = lmb_node_transform(target->graph, node);
        lmb_mat4 local = lmb_mat4_from_transform(&transform);
        *to_model = lmb_mat4_mul(&local, to_model);
    }
    return true;
}

bool lmb_mixer_set_root_motion(lmb_mixer *mixer, const lmb_root_motion_desc *desc, lmb_error *error) {
    if (!desc || !desc->parts) {
        lmb_free(mixer->target.context, mixer->root);
        mixer->root = NULL;
        return true;
    }
    lmb_root_tracker root = {.node = desc->node, .parts = desc->parts};
    if (!lmb_check_range("lmb_root_motion_desc.node", desc->node, 0, mixer->target.node_count - 1.0, error) ||
        !lmb_check_range("lmb_root_motion_desc.parts", desc->parts, 0,
                         LMB_ROOT_TRAVEL | LMB_ROOT_HEIGHT | LMB_ROOT_TURN, error) ||
        !find_model_space(&mixer->target, desc, &root.to_model, error))
        return false;
    if (!lmb_mat4_inverse(&root.to_model, &root.to_parent))
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "the node for root motion hangs beneath a scale of 0");
    root.up = lmb_v3_unit(lmb_mat4_direction(&root.to_parent, lmb_v3(0, 1, 0)));
    root.mirrored = lmb_mat4_mirrors(&root.to_model);
    if (!mixer->root) mixer->root = lmb_allocate(mixer->target.context, 1, sizeof root, error);
    if (mixer->root) *mixer->root = root;
    return mixer->root != NULL;
}
