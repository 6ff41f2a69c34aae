/* Readies an actor's moving meshes for a form: each gets a mesh of its own, a body that flies free gets a node that
 * carries it, and for bones each gets a skin. */
#include "bake/bones/bones.h"
#include "bake/job.h"
#include "bake/shapes/shapes.h"

typedef struct fitting {
    lmb_job *job;
    lmb_draft *draft;
    lmb_member *member;
    uint32_t index; /* The member's. */
    const lmb_run *survey;
    const lmb_actor *actor; /* In the survey, at time 0. */
    lmb_arena *scratch;
    const lmb_mat4 **anchors; /* [piece] */
    uint32_t added_joints;
    lmb_error *error;
} fitting;

static uint32_t own_node(const fitting *fit, uint32_t piece) {
    return fit->member->pieces[piece].node - fit->member->first_node;
}

static const lmb_part *first_part(const fitting *fit, uint32_t piece) {
    return &fit->actor->parts[fit->member->first_parts[piece]];
}

static uint32_t primitive_count(const fitting *fit, uint32_t piece) {
    return fit->draft->meshes[fit->draft->nodes[fit->member->pieces[piece].node].mesh].primitive_count;
}

static lmb_mat4 world_at_start(const fitting *fit, lmb_node_id node) {
    return lmb_run_to_result(fit->survey, fit->index, lmb_node_world(lmb_stage_graph(fit->survey->stage), node));
}

static lmb_mat4 inverse_of(lmb_mat4 matrix) {
    lmb_mat4 inverse = lmb_mat4_identity();
    lmb_mat4_inverse(&matrix, &inverse);
    return inverse;
}

static bool unshare_meshes(fitting *fit) {
    lmb_draft *draft = fit->draft;
    uint32_t *users = lmb_arena_allocate(fit->scratch, draft->mesh_count, sizeof *users, fit->error);
    if (!users) return false;
    for (uint32_t n = 0; n < draft->node_count; n++)
        if (draft->nodes[n].mesh != LMB_NONE) users[draft->nodes[n].mesh]++;
    for (uint32_t p = 0; p < fit->member->piece_count; p++) {
        uint32_t *index = &draft->nodes[fit->member->pieces[p].node].mesh;
        if (users[*index]-- == 1) continue;
        lmb_model_mesh mesh = draft->meshes[*index];
        mesh.primitives =
            lmb_arena_copy(&draft->arena, mesh.primitives, mesh.primitive_count, sizeof *mesh.primitives, fit->error);
        if (!mesh.primitives || !lmb_draft_add_mesh(draft, &mesh, index, fit->error)) return false;
    }
    return true;
}

static bool bind_to_first_joint(fitting *fit, lmb_mesh_desc *desc) {
    float(*weights)[4] = lmb_arena_allocate(fit->scratch, desc->vertex_count, sizeof *weights, fit->error);
    uint8_t(*joints)[4] = lmb_arena_allocate(fit->scratch, desc->vertex_count, sizeof *joints, fit->error);
    for (uint32_t v = 0; weights && v < desc->vertex_count; v++) weights[v][0] = 1;
    desc->attributes[LMB_BONE_WEIGHTS] = (lmb_array){.data = weights, .components = 4};
    desc->attributes[LMB_BONE_INDICES] = (lmb_array){.data = joints, .components = 4, .type = LMB_U8};
    return weights && joints;
}

static bool add_lone_joint(fitting *fit, const char *stem, uint32_t parent, lmb_transform transform,
                           uint32_t *node_index, uint32_t *skin_index) {
    lmb_model_node node = lmb_model_node_default();
    node.name = lmb_draft_name(fit->draft, stem, "base", LMB_NONE, fit->error);
    node.parent = parent;
    node.transform = transform;
    uint32_t *joint = lmb_arena_allocate(&fit->draft->arena, 1, sizeof *joint, fit->error);
    if (!node.name || !joint || !lmb_draft_add_node(fit->draft, &node, joint, fit->error)) return false;
    *node_index = *joint;
    fit->added_joints++;
    return lmb_draft_add_skin(fit->draft, &(lmb_model_skin){stem, joint, NULL, 1}, skin_index, fit->error);
}

/* A mesh that is its own joint's parent confuses importers, so the joint goes beside it unless clips move it. */
static bool give_skin(fitting *fit, uint32_t piece) {
    uint32_t index = fit->member->pieces[piece].node, own = own_node(fit, piece), joint, skin;
    lmb_model_node node = fit->draft->nodes[index];
    bool beneath = fit->member->animated[own];
    lmb_mat4 *worlds = lmb_arena_allocate(fit->scratch, fit->draft->frame_count, sizeof *worlds, fit->error);
    if (!worlds || !add_lone_joint(fit, node.name, beneath ? index : node.parent,
                                   beneath ? lmb_transform_identity() : node.transform, &joint, &skin))
        return false;
    fit->draft->nodes[index].skin = skin;
    for (size_t f = 0; f < fit->draft->frame_count; f++)
        worlds[f] = fit->member->worlds[f * fit->member->model->node_count + own];
    fit->anchors[piece] = worlds;
    for (uint32_t p = 0; p < primitive_count(fit, piece); p++) {
        lmb_mesh_desc desc = lmb_draft_describe_mesh(fit->draft, first_part(fit, piece)[p].vertices.mesh);
        if (!bind_to_first_joint(fit, &desc) || !lmb_draft_replace_mesh(fit->draft, index, p, &desc, fit->error))
            return false;
    }
    return true;
}

/* Replaces the piece's meshes with their first pose, in the space that `world` leads out of. */
static bool freeze(fitting *fit, uint32_t piece, lmb_mat4 world, uint32_t skin) {
    uint32_t index = fit->member->pieces[piece].node;
    lmb_mat4 inwards = inverse_of(world);
    for (uint32_t p = 0; p < primitive_count(fit, piece); p++) {
        const lmb_vertices *part = &first_part(fit, piece)[p].vertices;
        lmb_mat4 matrix = lmb_run_to_result(fit->survey, fit->index, part->transform);
        matrix = lmb_mat4_mul(&inwards, &matrix);
        lmb_mesh_desc desc;
        if (!lmb_describe_live_part(fit->job, part, &matrix, fit->scratch, &desc, fit->error) ||
            (skin != LMB_NONE && !bind_to_first_joint(fit, &desc)) ||
            !lmb_draft_replace_mesh(fit->draft, index, p, &desc, fit->error))
            return false;
    }
    lmb_model_node *node = &fit->draft->nodes[index];
    uint32_t mesh = node->mesh;
    lmb_node_strip(node);
    node->mesh = mesh;
    node->skin = skin;
    return true;
}

static bool belongs_to(const fitting *fit, uint32_t piece, const lmb_soft_binding *body) {
    return fit->member->treatments[own_node(fit, piece)] == LMB_FROZEN && first_part(fit, piece)->binding == body;
}

/* In the world, from the body's first pose to each frame. A pinned body is taken to stay put. */
static lmb_mat4 *rigid_motion(fitting *fit, const lmb_soft_binding *body) {
    const lmb_member *member = fit->member;
    lmb_mat4 *motion = lmb_arena_allocate(fit->scratch, fit->draft->frame_count, sizeof *motion, fit->error);
    lmb_vec3 *rest = lmb_arena_allocate(fit->scratch, member->vertex_count, sizeof *rest, fit->error);
    bool *included = lmb_arena_allocate(fit->scratch, member->vertex_count, sizeof *included, fit->error);
    if (!motion || !rest || !included) return NULL;
    for (uint32_t piece = 0; !body->pinned && piece < member->piece_count; piece++) {
        uint32_t at = member->pieces[piece].first_vertex;
        for (uint32_t p = 0; belongs_to(fit, piece, body) && p < primitive_count(fit, piece); p++) {
            const lmb_vertices *part = &first_part(fit, piece)[p].vertices;
            lmb_mat4 matrix = lmb_run_to_result(fit->survey, fit->index, part->transform);
            for (uint32_t v = 0; v < part->count; v++, at++) {
                rest[at] = lmb_mat4_point(&matrix, part->positions[v]);
                included[at] = true;
            }
        }
    }
    lmb_fit_rigid_motion(rest, member->positions, included, member->vertex_count, fit->draft, motion);
    return motion;
}

/* Keys a node to follow the motion from `start`, and returns where it gets to in each frame, which under an uneven
 * scale is not quite there. `parent` is one of the source's nodes, or `LMB_NONE` for the actor's root. */
static const lmb_mat4 *carry(fitting *fit, uint32_t node, uint32_t parent, lmb_mat4 start, const lmb_mat4 *motion,
                             bool keyed, bool animated) {
    uint32_t frame_count = fit->draft->frame_count;
    lmb_mat4 *worlds = lmb_arena_allocate(fit->scratch, frame_count, sizeof *worlds, fit->error);
    lmb_transform *frames = lmb_arena_allocate(fit->scratch, frame_count, sizeof *frames, fit->error);
    if (!worlds || !frames) return NULL;
    lmb_mat4 root = world_at_start(fit, fit->actor->root);
    for (size_t f = 0; f < frame_count; f++) {
        lmb_mat4 above = parent == LMB_NONE ? root : fit->member->worlds[f * fit->member->model->node_count + parent];
        lmb_mat4 inwards = inverse_of(above), local = lmb_mat4_mul(&motion[f], &start);
        local = lmb_mat4_mul(&inwards, &local);
        frames[f] = lmb_transform_from_mat4(&local);
        local = lmb_mat4_from_transform(&frames[f]);
        worlds[f] = lmb_mat4_mul(&above, &local);
    }
    return !keyed || lmb_key_transforms(fit->draft, node, frames, true, animated, fit->error) ? worlds : NULL;
}

static bool carry_by_joint(fitting *fit, const lmb_soft_binding *body, uint32_t first, const lmb_mat4 *motion) {
    uint32_t joint, skin;
    lmb_mat4 root = world_at_start(fit, fit->actor->root);
    const char *name = fit->draft->nodes[fit->member->pieces[first].node].name;
    if (!add_lone_joint(fit, name, fit->member->root, lmb_transform_identity(), &joint, &skin)) return false;
    const lmb_mat4 *worlds = carry(fit, joint, LMB_NONE, root, motion, !body->pinned, false);
    for (uint32_t piece = first; worlds && piece < fit->member->piece_count; piece++) {
        if (!belongs_to(fit, piece, body)) continue;
        fit->anchors[piece] = worlds;
        if (!freeze(fit, piece, root, skin)) return false;
    }
    return worlds != NULL;
}

/* Keys on a node that others hang from, or that is a joint, would take those along. */
static bool moves_alone(const fitting *fit, uint32_t own) {
    const lmb_model_desc *model = fit->member->model;
    for (uint32_t n = 0; n < model->node_count; n++)
        if (model->nodes[n].parent == own) return false;
    for (const lmb_model_skin *skin = model->skins; skin < model->skins + model->skin_count; skin++)
        for (uint32_t j = 0; j < skin->joint_count; j++)
            if (skin->joints[j] == own) return false;
    return true;
}

static bool carry_by_own_nodes(fitting *fit, const lmb_soft_binding *body, uint32_t first, const lmb_mat4 *motion) {
    const lmb_member *member = fit->member;
    for (uint32_t piece = first; piece < member->piece_count; piece++) {
        if (!belongs_to(fit, piece, body)) continue;
        uint32_t own = own_node(fit, piece);
        const lmb_part *part = first_part(fit, piece);
        lmb_mat4 start = world_at_start(fit, fit->actor->nodes[own]);
        bool posed = lmb_part_skin(fit->actor, part) || lmb_mesh_morphs(part->vertices.mesh)->target_count;
        if (posed && !freeze(fit, piece, start, LMB_NONE)) return false;
        if ((body->pinned && !member->model->clip_count) || !moves_alone(fit, own)) continue;
        fit->anchors[piece] = carry(fit, member->pieces[piece].node, member->model->nodes[own].parent, start, motion,
                                    true, member->animated[own]);
        if (!fit->anchors[piece]) return false;
    }
    return true;
}

static bool anchor_pieces(fitting *fit) {
    bool bones = fit->job->desc.form == LMB_BAKE_BONES;
    for (uint32_t s = 0; s < fit->actor->soft_count; s++) {
        const lmb_soft_binding *body = &fit->actor->soft[s];
        uint32_t first = 0;
        while (first < fit->member->piece_count && !belongs_to(fit, first, body)) first++;
        if (first == fit->member->piece_count) continue;
        const lmb_mat4 *motion = rigid_motion(fit, body);
        if (!motion || !(bones ? carry_by_joint : carry_by_own_nodes)(fit, body, first, motion)) return false;
    }
    for (uint32_t piece = 0; bones && piece < fit->member->piece_count; piece++)
        if (!fit->anchors[piece] && !lmb_part_skin(fit->actor, first_part(fit, piece)) && !give_skin(fit, piece))
            return false;
    return true;
}

static bool fit_form(fitting *fit) {
    const lmb_bake_desc *desc = &fit->job->desc;
    lmb_motion motion;
    fit->anchors = lmb_arena_allocate(fit->scratch, fit->member->piece_count, sizeof *fit->anchors, fit->error);
    if (!fit->anchors || !unshare_meshes(fit) || !anchor_pieces(fit) ||
        !lmb_motion_gather(fit->job, fit->member, fit->anchors, &motion, fit->error))
        return false;
    fit->draft->added_bones += fit->added_joints;
    motion.bone_budget = desc->bone_count > fit->added_joints ? desc->bone_count - fit->added_joints : 1;
    if (desc->form == LMB_BAKE_MORPHS) return lmb_bake_morphs(fit->draft, &motion, fit->error);
    return desc->bone_count <= fit->added_joints || lmb_bake_bones(fit->draft, &motion, fit->error);
}

static bool add_flipbooks(fitting *fit) {
    const lmb_member *member = fit->member;
    for (uint32_t p = 0, primitive = 0; p < member->part_count; p++) {
        uint32_t own = fit->actor->parts[p].vertices.model_node;
        primitive = p && fit->actor->parts[p - 1].vertices.model_node == own ? primitive + 1 : 0;
        if (!member->films[p]) continue;
        const lmb_model_node *node = &member->model->nodes[own];
        uint32_t material = member->model->meshes[node->mesh].primitives[primitive].material;
        lmb_reel reel = {node->name, material == LMB_NONE ? material : material + member->first_material,
                         member->films[p], fit->actor->parts[p].vertices.remeshed};
        lmb_node_strip(&fit->draft->nodes[member->first_node + own]);
        if (!lmb_bake_flipbook(fit->draft, &reel, fit->error)) return false;
    }
    return true;
}

bool lmb_fit_member(lmb_job *job, const lmb_run *survey, uint32_t member, lmb_error *error) {
    fitting fit = {.job = job,
                   .draft = &job->draft,
                   .member = &job->members[member],
                   .index = member,
                   .survey = survey,
                   .actor = lmb_run_actor(survey, member),
                   .scratch = &job->recording,
                   .error = error};
    return (!fit.member->piece_count || fit_form(&fit)) && add_flipbooks(&fit);
}
