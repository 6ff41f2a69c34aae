/* The actors' models, copied into one draft, and what the simulation moves in each. */
#include "anim/model.h"
#include "bake/job.h"
#include "stage/swing.h"

#include <string.h>

static uint32_t shifted(uint32_t index, uint32_t by) { return index == LMB_NONE ? index : index + by; }

/* The lists that no form adds to. */
typedef struct fixed_lists {
    lmb_model_material *materials;
    const lmb_image **images;
    lmb_model_camera *cameras;
    lmb_model_light *lights;
} fixed_lists;

static bool reserve_fixed_lists(lmb_job *job, fixed_lists *lists, lmb_error *error) {
    size_t materials = 0, images = 0, cameras = 0, lights = 0;
    for (uint32_t m = 0; m < job->member_count; m++) {
        const lmb_model_desc *model = job->members[m].model;
        materials += model->material_count;
        images += model->image_count;
        cameras += model->camera_count;
        lights += model->light_count;
    }
    lmb_arena *arena = &job->draft.arena;
    job->rest.materials = lists->materials = lmb_arena_allocate(arena, materials, sizeof *lists->materials, error);
    job->rest.images = lists->images = lmb_arena_allocate(arena, images, sizeof *lists->images, error);
    job->rest.cameras = lists->cameras = lmb_arena_allocate(arena, cameras, sizeof *lists->cameras, error);
    job->rest.lights = lists->lights = lmb_arena_allocate(arena, lights, sizeof *lists->lights, error);
    return lists->materials && lists->images && lists->cameras && lists->lights;
}

/* Actors of one model share these. */
static bool copy_assets(lmb_job *job, lmb_member *member, const fixed_lists *lists, lmb_error *error) {
    const lmb_model_desc *model = member->model;
    for (const lmb_member *other = job->members; other < member; other++) {
        if (other->model != model) continue;
        member->first_mesh = other->first_mesh;
        member->first_material = other->first_material;
        return true;
    }
    member->first_mesh = job->draft.mesh_count;
    member->first_material = job->rest.material_count;
    for (uint32_t i = 0; i < model->material_count; i++)
        lists->materials[job->rest.material_count++] = model->materials[i];
    for (uint32_t i = 0; i < model->image_count; i++) lists->images[job->rest.image_count++] = model->images[i];
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        lmb_model_mesh mesh = model->meshes[i];
        lmb_model_primitive *primitives =
            lmb_arena_allocate(&job->draft.arena, mesh.primitive_count, sizeof *primitives, error);
        if (!primitives) return false;
        for (uint32_t p = 0; p < mesh.primitive_count; p++)
            primitives[p] = (lmb_model_primitive){mesh.primitives[p].mesh,
                                                  shifted(mesh.primitives[p].material, member->first_material)};
        mesh.primitives = primitives;
        if (!lmb_draft_add_mesh(&job->draft, &mesh, NULL, error)) return false;
    }
    return true;
}

static void copy_cameras_and_lights(lmb_job *job, const lmb_member *member, const fixed_lists *lists) {
    for (uint32_t i = 0; i < member->model->camera_count; i++) {
        lmb_model_camera camera = member->model->cameras[i];
        camera.node += member->first_node;
        camera.target = shifted(camera.target, member->first_node);
        lists->cameras[job->rest.camera_count++] = camera;
    }
    for (uint32_t i = 0; i < member->model->light_count; i++) {
        lmb_model_light light = member->model->lights[i];
        light.node += member->first_node;
        light.target = shifted(light.target, member->first_node);
        lists->lights[job->rest.light_count++] = light;
    }
}

static bool copy_skins(lmb_draft *draft, const lmb_member *member, lmb_error *error) {
    for (uint32_t s = 0; s < member->model->skin_count; s++) {
        lmb_model_skin skin = member->model->skins[s];
        uint32_t *joints = lmb_arena_allocate(&draft->arena, skin.joint_count, sizeof *joints, error);
        if (!joints) return false;
        for (uint32_t j = 0; j < skin.joint_count; j++) joints[j] = skin.joints[j] + member->first_node;
        skin.joints = joints;
        if (!lmb_draft_add_skin(draft, &skin, NULL, error)) return false;
    }
    return true;
}

/* A lone actor that is left where its model has it needs no root. */
static bool add_root(lmb_job *job, lmb_member *member, lmb_error *error) {
    const lmb_actor_desc *desc = member->desc;
    double scale = (desc->scale == 0 ? 1 : desc->scale) * job->desc.scale;
    float size = fabs(scale - 1) < 1e-6 ? 1 : (float)scale;
    lmb_model_node root = lmb_model_node_default();
    root.transform = (lmb_transform){lmb_v3_scale(desc->position, (float)job->desc.scale),
                                     lmb_quat_unit(desc->rotation), lmb_v3(size, size, size)};
    bool placed = size != 1 || lmb_v3_length(desc->position) != 0 || fabsf(root.transform.rotation.w) != 1;
    member->root = LMB_NONE;
    if (job->member_count == 1 && !placed) return true;
    root.name =
        job->member_count > 1 ? member->name : lmb_draft_name(&job->draft, member->name, "root", LMB_NONE, error);
    if (!root.name || !lmb_draft_add_node(&job->draft, &root, &member->root, error)) return false;
    for (uint32_t n = member->first_node; n < member->root; n++)
        if (job->draft.nodes[n].parent == LMB_NONE) job->draft.nodes[n].parent = member->root;
    return true;
}

static bool copy_nodes(lmb_job *job, lmb_member *member, lmb_error *error) {
    lmb_draft *draft = &job->draft;
    member->first_node = draft->node_count;
    for (uint32_t n = 0; n < member->model->node_count; n++) {
        lmb_model_node node = member->model->nodes[n];
        node.parent = shifted(node.parent, member->first_node);
        node.mesh = shifted(node.mesh, member->first_mesh);
        node.skin = shifted(node.skin, draft->skin_count);
        if (!lmb_draft_add_node(draft, &node, NULL, error)) return false;
    }
    return copy_skins(draft, member, error) && add_root(job, member, error);
}

static bool make_marks(lmb_arena *arena, lmb_member *member, lmb_error *error) {
    const lmb_model_desc *model = member->model;
    member->treatments = lmb_arena_allocate(arena, model->node_count, sizeof *member->treatments, error);
    member->animated = lmb_arena_allocate(arena, model->node_count, sizeof *member->animated, error);
    if (!member->treatments || !member->animated) return false;
    for (uint32_t c = 0; c < model->clip_count; c++) {
        const lmb_clip_desc *clip = lmb_clip_data(model->clips[c]);
        for (const lmb_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++)
            if (track->channel != LMB_CHANNEL_WEIGHTS && track->node < model->node_count)
                member->animated[track->node] = true;
    }
    return true;
}

static bool list_members(lmb_job *job, lmb_error *error) {
    lmb_member *members = lmb_arena_allocate(&job->draft.arena, job->desc.actor_count, sizeof *members, error);
    if (!members) return false;
    job->members = members;
    for (uint32_t a = 0; a < job->desc.actor_count; a++) {
        const lmb_actor_desc *desc = &job->desc.actors[a];
        if (!desc->model) continue;
        const lmb_model_desc *model = lmb_model_data(desc->model);
        members[job->member_count++] =
            (lmb_member){.desc = desc, .model = model, .name = desc->name ? desc->name : model->name};
    }
    return job->member_count || LMB_FAIL(error, LMB_ERROR_ARGUMENT, "there is nothing to bake: no actor has a model");
}

static void keep_source(lmb_job *job) {
    const lmb_member *first = job->members;
    job->rest.context = job->draft.context;
    job->rest.name = job->member_count == 1 ? first->model->name : "scene";
    if (job->member_count == 1) {
        job->rest.source_json = first->model->source_json;
        job->rest.pod_node_count = first->model->pod_node_count;
        if (first->root == LMB_NONE || job->draft.nodes[first->root].transform.scale.x == 1)
            job->rest.metres_per_unit = first->model->metres_per_unit;
        if (first->desc->springs.ignore_model) job->rest.springs = first->model->springs;
        return;
    }
    for (const lmb_member *member = first; member < first + job->member_count; member++) {
        const char *json = member->model->source_json;
        if (json && (strstr(json, "\"extensionsUsed\"") || strstr(json, "\"extras\"")))
            lmb_warn(job->desc.stage.context,
                     "model \"%s\": its glTF extensions and extras are not carried into a scene of several objects",
                     member->model->name);
    }
}

bool lmb_cast_gather(lmb_job *job, lmb_error *error) {
    fixed_lists lists;
    if (!list_members(job, error) || !reserve_fixed_lists(job, &lists, error)) return false;
    for (lmb_member *member = job->members; member < job->members + job->member_count; member++) {
        if (!copy_assets(job, member, &lists, error) || !copy_nodes(job, member, error) ||
            !make_marks(&job->draft.arena, member, error))
            return false;
        copy_cameras_and_lights(job, member, &lists);
    }
    keep_source(job);
    return true;
}

static bool clips_can_move(const lmb_member *member, const lmb_actor *actor, const lmb_part *part) {
    bool moves = lmb_part_skin(actor, part) || lmb_mesh_morphs(part->vertices.mesh)->target_count;
    for (uint32_t n = part->vertices.model_node; n != LMB_NONE && !moves; n = member->model->nodes[n].parent)
        moves = member->animated[n];
    return moves;
}

static lmb_treatment treatment_of(const lmb_job *job, const lmb_member *member, const lmb_actor *actor,
                                  const lmb_part *part) {
    const lmb_binding_kind *kind = part->binding ? part->binding->kind : NULL;
    if (kind == &lmb_fluid_binding) return LMB_FILMED;
    if (kind == &lmb_surface_binding) {
        uint32_t simulated = job->plans->roles[member - job->members].clip == LMB_NONE ? 0 : job->draft.take_count;
        return simulated < member->model->clip_count && clips_can_move(member, actor, part) ? LMB_ADDED_TO : LMB_FROZEN;
    }
    bool bent = (kind && kind != &lmb_rig_binding) || lmb_part_is_water(actor, part) ||
                (actor->dual_quaternions && lmb_part_skin(actor, part));
    return bent ? LMB_ADDED_TO : LMB_KEPT;
}

static void leave_out_hidden(lmb_draft *draft, const lmb_member *member) {
    for (uint32_t h = 0, n; h < member->desc->hide_count; h++)
        if (lmb_model_find_part(member->desc->model, member->desc->hide[h], &n, NULL))
            lmb_node_strip(&draft->nodes[member->first_node + n]);
}

bool lmb_cast_survey(lmb_job *job, const lmb_run *run) {
    bool moves = false;
    for (uint32_t m = 0; m < job->member_count; m++) {
        lmb_member *member = &job->members[m];
        const lmb_actor *actor = lmb_run_actor(run, m);
        member->size = (float)(lmb_bounds_size(lmb_actor_bounds(run->stage, run->ids[m])) * job->desc.scale);
        member->part_count = actor->part_count;
        moves |= actor->soft_count || (actor->swing && actor->swing->springs);
        for (const lmb_part *part = actor->parts; part < actor->parts + actor->part_count; part++) {
            lmb_treatment treatment = part->vertices.visible ? treatment_of(job, member, actor, part) : LMB_KEPT;
            if (treatment == LMB_KEPT) continue;
            member->treatments[part->vertices.model_node] = treatment;
            moves = true;
        }
        leave_out_hidden(&job->draft, member);
    }
    return moves;
}
