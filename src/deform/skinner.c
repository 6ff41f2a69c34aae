#include "deform/skinner.h"

#include "base/check.h"
#include "base/parallel.h"
#include "mesh/mesh.h"

enum { VERTICES_PER_TASK = 4096, MOST_KEPT_ROTATIONS = 512, MOST_TRANSPOSED = 256 };

struct lmb_skinner {
    lmb_arena arena;
    const lmb_skin_kernels *kernels;
    lmb_skin_layout layout;
    uint32_t joint_count;
};

static const lmb_skin_kernels *pick_kernels(lmb_simd simd) {
#if defined(LMB_CPU_X86) && defined(__GNUC__)
    if (simd == LMB_SIMD_AVX2 && __builtin_cpu_is("znver1")) return &lmb_skin_kernels_narrow_avx2;
#endif
    return LMB_PICK_SIMD(lmb_skin_kernels, simd);
}

static bool prepare(lmb_skinner *skinner, const lmb_skinner_desc *desc, lmb_arena *scratch, lmb_error *error) {
    lmb_rest_arrays shape = {desc->vertex_count, {desc->positions, desc->normals, desc->tangents}};
    lmb_array indices = desc->mesh ? lmb_mesh_array(desc->mesh, LMB_BONE_INDICES) : desc->bone_indices;
    lmb_array weights = desc->mesh ? lmb_mesh_array(desc->mesh, LMB_BONE_WEIGHTS) : desc->bone_weights;
    lmb_influence_table table;
    if (!lmb_rest_arrays_resolve(&shape, desc->mesh, error) ||
        (desc->mesh && !lmb_mesh_check_readable(desc->mesh, LMB_CONTENT_BONES, error)) ||
        !lmb_influence_table_build(scratch, indices, weights, shape.vertex_count, &table, error))
        return false;
    skinner->joint_count = table.joint_count;
    return lmb_skin_layout_build(&skinner->arena, scratch, &shape, &table, skinner->kernels->lanes, &skinner->layout,
                                 error);
}

lmb_skinner *lmb_skinner_create(const lmb_skinner_desc *desc, lmb_error *error) {
    static const lmb_skinner_desc empty = {0};
    if (!desc) desc = &empty;
    lmb_skinner *skinner = lmb_allocate(desc->context, 1, sizeof *skinner, error);
    if (!skinner) return NULL;
    skinner->arena.context = desc->context;
    skinner->kernels = pick_kernels(lmb_context_simd(desc->context));
    lmb_arena scratch = {.context = desc->context};
    bool prepared = prepare(skinner, desc, &scratch, error);
    lmb_arena_clear(&scratch);
    if (prepared) return skinner;
    lmb_skinner_destroy(skinner);
    return NULL;
}

void lmb_skinner_destroy(lmb_skinner *skinner) {
    if (!skinner) return;
    lmb_arena_clear(&skinner->arena);
    lmb_free(skinner->arena.context, skinner);
}

uint32_t lmb_skinner_joint_count(const lmb_skinner *skinner) { return skinner->joint_count; }

/* Zero times infinity is not zero, so a bad matrix would also spoil the vertices that only share its batch. */
static bool check_joints(const lmb_skinner *skinner, const lmb_skin_job *job, lmb_error *error) {
    if (job->joint_count < skinner->joint_count)
        return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_skin_job.joint_count is %u, but the vertices use %u joints",
                        job->joint_count, skinner->joint_count);
    if (!lmb_check_list("lmb_skin_job.joints", job->joints, job->joint_count, error)) return false;
    if (skinner->kernels->are_finite(job->joints, skinner->joint_count)) return true;
    uint32_t joint = 0;
    while (skinner->kernels->are_finite(job->joints + joint, 1)) joint++;
    return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "lmb_skin_job.joints[%u] holds a number that is not finite", joint);
}

/* A skinner is shared and applying allocates nothing, so what is worked out for each joint lives on the stack. */
static void skin_linear(const lmb_skinner *skinner, lmb_skin_pass pass, uint32_t grain) {
    _Alignas(64) lmb_mat4 transposed[MOST_TRANSPOSED];
    if (pass.layout.has_mixed && skinner->joint_count <= MOST_TRANSPOSED) {
        skinner->kernels->transpose(pass.joints, skinner->joint_count, transposed);
        pass.transposed = transposed;
    }
    lmb_parallel_for(skinner->arena.context, pass.layout.batch_count, grain, skinner->kernels->skin, &pass);
}

static void skin_dual(const lmb_skinner *skinner, const lmb_skin_pass *pass, uint32_t grain) {
    lmb_quat rotations[MOST_KEPT_ROTATIONS];
    uint32_t count = skinner->joint_count < MOST_KEPT_ROTATIONS ? skinner->joint_count : MOST_KEPT_ROTATIONS;
    for (uint32_t j = 0; j < count; j++) rotations[j] = lmb_joint_rotation(&pass->joints[j]);
    lmb_parallel_for(skinner->arena.context, pass->layout.batch_count, grain, skinner->kernels->dual->skin,
                     &(lmb_dual_pass){pass, skinner->kernels->skin, rotations, count});
}

bool lmb_skinner_apply(const lmb_skinner *skinner, const lmb_skin_job *job, lmb_error *error) {
    if (!job) return LMB_FAIL(error, LMB_ERROR_ARGUMENT, "job is NULL");
    lmb_skin_pass pass = {.layout = skinner->layout, .joints = job->joints, .unit_normals = job->unit_normals};
    if (!check_joints(skinner, job, error) || !lmb_streams_resolve("out", &job->out, pass.out, error) ||
        (job->source.positions && !lmb_streams_resolve("source", &job->source, pass.source, error)))
        return false;
    for (int c = 0; c < LMB_CHANNELS; c++)
        if (pass.out[c].data && !pass.source[c].data && pass.layout.rest_row[c] == LMB_NONE)
            return lmb_refuse_missing_channel(c, error);
    uint32_t grain = 1 + (uint32_t)((uint64_t)VERTICES_PER_TASK * pass.layout.batch_count / pass.layout.vertex_count);
    if (job->dual_quaternions)
        skin_dual(skinner, &pass, grain);
    else
        skin_linear(skinner, pass, grain);
    return true;
}
