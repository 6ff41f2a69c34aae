/* A stage and its actors in a snapshot. */
#include <limber/snapshot.h>

#include "anim/mixer.h"
#include "soft/snapshot.h"
#include "stage/follow.h"
#include "stage/swing.h"
#include "stage/torn.h"

#include <float.h>

static uint64_t model_fingerprint(const lmb_model_desc *model) {
    uint64_t print = model->node_count;
    for (const lmb_model_node *node = model->nodes; node < model->nodes + model->node_count; node++) {
        print = lmb_fingerprint(lmb_fingerprint_text(print, node->name), &node->transform, 10);
        print = lmb_fingerprint(print, (uint32_t[]){node->parent, node->mesh, node->skin}, 3);
    }
    for (uint32_t c = 0; c < model->clip_count; c++) {
        const lmb_clip_desc *clip = lmb_clip_data(model->clips[c]);
        print = lmb_fingerprint(lmb_fingerprint_text(print + clip->track_count, clip->name), &clip->duration, 2);
    }
    return print;
}

static uint64_t body_fingerprint(const lmb_stage *stage, const lmb_roster *bodies, lmb_body_id id) {
    return lmb_body_fingerprint_at(stage->world, bodies, id.index, id.generation);
}

uint64_t lmb_actor_fingerprint(const lmb_stage *stage, const lmb_actor *actor) {
    uint64_t print = lmb_fingerprint_text(model_fingerprint(lmb_model_data(actor->model)), actor->name);
    print = lmb_fingerprint(print, (uint32_t[]){actor->dual_quaternions, actor->swing != NULL}, 2);
    for (const lmb_part *part = actor->parts; part < actor->parts + actor->part_count; part++) {
        lmb_bounds bounds = lmb_mesh_bounds(part->vertices.mesh);
        uint32_t body = part->binding ? (uint32_t)(part->binding - actor->soft) : LMB_NONE;
        uint32_t facts[] = {part->vertices.model_node, lmb_mesh_vertex_count(part->vertices.mesh), body};
        print = lmb_fingerprint(lmb_fingerprint(print, facts, 3), &bounds, 6);
    }
    for (uint32_t s = 0; s < actor->soft_count; s++) {
        uint64_t body = body_fingerprint(stage, NULL, actor->soft[s].body);
        print = lmb_fingerprint(print + actor->soft[s].poke_count, &body, 2);
    }
    if (actor->swing && actor->swing->springs) print += lmb_springs_fingerprint(actor->swing->springs);
    return print | 1;
}

static void archive_placement(lmb_placement *placement, lmb_archive *archive) {
    lmb_archive_vec3(archive, &placement->position);
    lmb_archive_quat(archive, &placement->rotation);
}

static void archive_binding(lmb_stage *stage, const lmb_actor *actor, lmb_soft_binding *binding,
                            const lmb_roster *bodies, lmb_archive *archive) {
    lmb_body_id id;
    id.index = lmb_archive_u32(archive, &binding->body.index, UINT32_MAX);
    id.generation = lmb_archive_u32(archive, &binding->body.generation, UINT32_MAX);
    if (lmb_archive_checks(archive)) {
        /* Its arrays fit no other shape. */
        uint64_t saved = body_fingerprint(stage, bodies, id);
        lmb_archive_require(archive, !saved || saved == body_fingerprint(stage, NULL, binding->body),
                            "an actor's body");
    }
    lmb_archive_bool(archive, &binding->pinned);
    lmb_archive_bool(archive, &binding->alive);
    archive_placement(&binding->pins_before, archive);
    archive_placement(&binding->pins_after, archive);
    lmb_binding_archive_pokes(binding, archive);
    if (binding->kind->archive) binding->kind->archive(stage, actor, binding, archive);
}

static void archive_swing(lmb_swing *swing, lmb_archive *archive) {
    lmb_root_trail *trail = &swing->trail;
    lmb_archive_transform(archive, &trail->last);
    lmb_archive_transform(archive, &trail->recent);
    lmb_archive_transform(archive, &trail->older);
    lmb_archive_double(archive, &trail->recent_age, 0, DBL_MAX);
    lmb_archive_double(archive, &trail->older_age, DBL_MIN, DBL_MAX);
    lmb_archive_transform(archive, &swing->stepped);
    lmb_archive_bool(archive, &swing->restarts);
    for (uint32_t n = 0; n < swing->node_count; n++) lmb_archive_transform(archive, &swing->animated[n]);
    if (swing->springs) lmb_springs_archive(swing->springs, archive);
}

/* `waves` is a copy. */
static void archive_waves(lmb_waves *waves, lmb_archive *archive) {
    uint32_t wave_count = lmb_archive_u32(archive, &waves->wave_count, LMB_MAX_WAVES);
    for (lmb_wave *wave = waves->waves; wave < waves->waves + wave_count; wave++)
        lmb_archive_floats(archive, (float *)wave, 5);
    uint32_t ripple_count = lmb_archive_u32(archive, &waves->ripple_count, LMB_MAX_RIPPLES);
    for (lmb_ripple *ripple = waves->ripples; ripple < waves->ripples + ripple_count; ripple++) {
        lmb_archive_doubles(archive, &ripple->start, 1);
        float *fields[] = {&ripple->x, &ripple->z, &ripple->amplitude, &ripple->wavelength, &ripple->speed};
        for (size_t f = 0; f < sizeof fields / sizeof *fields; f++) lmb_archive_floats(archive, fields[f], 1);
    }
    lmb_archive_floats(archive, &waves->sharpness, 1);
}

/* Takes all that being water needs, and leaves the actor dry. */
static lmb_water *reserve_water(lmb_stage *stage, lmb_actor *actor, lmb_archive *archive) {
    if (actor->water) return actor->water;
    lmb_archive_done(archive, lmb_actor_take_waves(stage, actor, &(lmb_waves){0}, archive->error) &&
                                  lmb_actor_prepare(stage, actor, archive->error));
    lmb_water *water = actor->water;
    actor->water = NULL;
    return water;
}

static void archive_water(lmb_stage *stage, lmb_actor *actor, lmb_archive *archive) {
    if (!lmb_archive_value(archive, actor->water != NULL, 1)) {
        if (lmb_archive_loads(archive)) actor->water = NULL;
        return;
    }
    lmb_water saved = {0}, **room = lmb_archive_scratch(archive, 1, sizeof(lmb_water *));
    if (lmb_archive_saves(archive) && actor->water) saved.waves = actor->water->waves;
    archive->on_copy = true;
    archive_waves(&saved.waves, archive);
    archive->on_copy = false;
    if (lmb_archive_checks(archive) &&
        lmb_archive_require(archive, lmb_waves_pose(&saved.waves, 0, &saved.pose, NULL), "a wave"))
        *room = reserve_water(stage, actor, archive);
    if (!lmb_archive_loads(archive)) return;
    actor->water = *room;
    actor->water->waves = saved.waves;
}

static void archive_actor(lmb_stage *stage, lmb_actor *actor, const lmb_roster *bodies, lmb_archive *archive) {
    if (lmb_archive_checks(archive)) lmb_archive_done(archive, lmb_actor_prepare(stage, actor, archive->error));
    lmb_archive_double(archive, &actor->steps, 0, DBL_MAX);
    lmb_archive_words(archive, &actor->action, 2);
    lmb_archive_bool(archive, &actor->carried);
    archive_placement(&actor->placement, archive);
    lmb_archive_float(archive, &actor->inertia, 0, 1);
    lmb_archive_vec3(archive, &actor->travel);
    if (actor->follow) lmb_follow_archive(actor->follow, archive);
    lmb_mixer_archive(actor->mixer, lmb_model_data(actor->model), archive);
    for (uint32_t s = 0; s < actor->soft_count; s++) archive_binding(stage, actor, &actor->soft[s], bodies, archive);
    if (actor->swing) archive_swing(actor->swing, archive);
    archive_water(stage, actor, archive);
}

/* Returns the time. */
static double archive_clock(lmb_clock *clock, lmb_archive *archive) {
    uint64_t step;
    memcpy(&step, &clock->step_seconds, sizeof step);
    lmb_archive_same(archive, step, "the stage's step_seconds");
    lmb_archive_same(archive, clock->max_steps, "the stage's max_steps");
    double position = lmb_archive_double(archive, &clock->position, -1, 2e9);
    double done = lmb_archive_double(archive, &clock->steps_done, 0, 2e9);
    lmb_archive_require(archive, done == floor(done) && done - position < 1 && position - done < 1, "the clock");
    lmb_archive_float(archive, &clock->blend, 0, 1);
    return lmb_archive_double(archive, &clock->time, 0, DBL_MAX);
}

static lmb_birth *birth_of(void *actor) { return &((lmb_actor *)actor)->birth; }
static const char *name_of(void *actor) { return ((lmb_actor *)actor)->name; }

static lmb_node_id find_node(const void *actors, uint32_t owner, uint32_t number) {
    const lmb_actor *actor = lmb_roster_generation(actors, owner - 1) & 1 ? lmb_roster_item(actors, owner - 1) : NULL;
    if (!actor || number > actor->node_count) return (lmb_node_id){0};
    return number ? actor->nodes[number - 1] : actor->root;
}

/* The world has dropped their bodies already, and those ids may now name others. */
static void settle_actors(lmb_stage *stage, const lmb_roster *actors) {
    for (uint32_t index = 0; index < stage->actors.count; index++) {
        if (!lmb_roster_drops(actors, index)) continue;
        lmb_actor *actor = lmb_slots_at(&stage->actors, index);
        for (uint32_t s = 0; s < actor->soft_count; s++) actor->soft[s].body = (lmb_body_id){0};
        lmb_stage_remove(stage, (lmb_actor_id){index, stage->actors.slots[index].generation});
    }
    lmb_roster_settle(actors);
}

/* The nodes have come back posed, so only vertices are left to work out. */
static void show(lmb_stage *stage) {
    for (uint32_t index = 0; index < stage->actors.count; index++) {
        lmb_actor *actor = lmb_slots_at(&stage->actors, index);
        if (!actor) continue;
        lmb_actor_own_nodes(stage, actor);
        lmb_actor_follow_tears(stage, actor);
        for (uint32_t s = 0; s < actor->soft_count; s++) {
            lmb_soft_binding *soft = &actor->soft[s];
            soft->asleep = false;
            if (!soft->kind->poses_nodes) soft->kind->read(stage, actor, soft);
        }
    }
    lmb_stage_deform(stage);
}

static void visit(void *object, lmb_archive *archive) {
    static const lmb_roster_kind ACTORS = {"actor", "stage", birth_of, name_of};
    lmb_stage *stage = object;
    double time = archive_clock(&stage->clock, archive);
    lmb_roster actors = lmb_roster_archive(&stage->actors, &ACTORS, time, archive);
    lmb_roster bodies = lmb_world_archive(stage->world, archive);
    for (uint32_t index = 0; index < actors.count && !archive->failed; index++) {
        lmb_actor *actor = lmb_roster_item(&actors, index);
        lmb_archive_require(archive, actor || !(lmb_roster_generation(&actors, index) & 1), "an actor");
        if (!actor) continue;
        archive_actor(stage, actor, &bodies, archive);
        if (archive->failed) lmb_blame_actor(archive->error, actor->name);
    }
    lmb_graph_archive(stage->graph, find_node, &actors, archive);
    if (!lmb_archive_loads(archive)) return;
    settle_actors(stage, &actors);
    show(stage);
}

static lmb_archive_root root_of(const lmb_stage *stage) {
    return (lmb_archive_root){LMB_ARCHIVE_STAGE, stage->context, visit, (void *)stage};
}

bool lmb_stage_save(const lmb_stage *stage, void *bytes, size_t capacity, size_t *size, lmb_error *error) {
    return lmb_archive_save(root_of(stage), bytes, capacity, size, error);
}

bool lmb_stage_restore(lmb_stage *stage, const void *bytes, size_t size, lmb_error *error) {
    return lmb_archive_restore(root_of(stage), bytes, size, error);
}
