#include "bench.h"
#include "cloth.h"
#include "crowd.h"
#include "drape.h"
#include "gpu_cloth.h"
#include "pose.h"
#include "metaballs.h"
#include "raymarch.h"
#include "skin.h"
#include "soft.h"
#include "springs.h"

#ifdef BENCH_NODE
#include "node/peer.h"
#define IN_NODE(name, engine, scene) {name, &(engine), &(scene), .seconds_in_node = node_step_seconds},
#else
#define IN_NODE(name, engine, scene)
#endif

/* clang-format off */
const bench_case bench_cases[] = {
    {"cloth-64", &cloth_limber, .settings = &(const cloth_scene){&limber_solver, 64, 20, false}},
#ifdef BENCH_JOLT
    {"cloth-64", &cloth_jolt, .settings = &(const cloth_scene){&jolt_solver, 64, 20, false}},
#endif
    {"cloth-64-mesh", &cloth_limber, .settings = &(const cloth_scene){&limber_solver, 64, 20, true}},
#ifdef BENCH_JOLT
    {"cloth-64-mesh", &cloth_jolt, .settings = &(const cloth_scene){&jolt_solver, 64, 20, true}},
#endif
    {"cloth-256", &cloth_limber, .settings = &(const cloth_scene){&limber_solver, 256, 40, false}},
#ifdef BENCH_JOLT
    {"cloth-256", &cloth_jolt, .settings = &(const cloth_scene){&jolt_solver, 256, 40, false}},
#endif
    {"cloth-202", &cloth_limber, &(const cloth_scene){&limber_solver, 202, 20, false}, .only_by_name = true},
    {.scene = "jelly-100", .engine = &jelly_limber, .settings = &(const field_scene){&limber_solver, 100}},
#ifdef BENCH_JOLT
    {.scene = "jelly-100", .engine = &jelly_jolt, .settings = &(const field_scene){&jolt_solver, 100}},
#endif
    {"jelly-1000", &jelly_limber, &(const field_scene){&limber_solver, 1000}, .only_by_name = true},
    {.scene = "balloons-100", .engine = &balloons_limber, .settings = &(const field_scene){&limber_solver, 100}},
#ifdef BENCH_JOLT
    {.scene = "balloons-100", .engine = &balloons_jolt, .settings = &(const field_scene){&jolt_solver, 100}},
#endif
    {.scene = "drape-64", .engine = &drape_limber},
    IN_NODE("drape-64", rapier_engine, drape_in_node)
    {.scene = "pile-27", .engine = &pile_limber, .settings = &(const pile_scene){3, 3}},
    IN_NODE("pile-27", rapier_engine, pile_in_node)
    {.scene = "pile-270", .engine = &pile_limber, .settings = &(const pile_scene){9, 10}},
    {.scene = "skin-10k", .engine = &skin_limber, .settings = &skin_10k},
    {.scene = "skin-10k", .engine = &skin_plain, .settings = &skin_10k},
    {.scene = "skin-10k", .engine = &skin_memcpy, .settings = &skin_10k},
    {.scene = "skin-random", .engine = &skin_limber, .settings = &skin_random},
    {.scene = "skin-random", .engine = &skin_plain, .settings = &skin_random},
    {.scene = "skin-random", .engine = &skin_memcpy, .settings = &skin_random},
    {.scene = "pose-1000", .engine = &pose_limber, .settings = &(const pose_scene){1000, 1}},
    IN_NODE("pose-1000", three_engine, pose_in_node)
    {.scene = "pose-blend", .engine = &pose_limber, .settings = &(const pose_scene){1000, 2}},
    IN_NODE("pose-blend", three_engine, pose_blend_in_node)
    {.scene = "pose-10000", .engine = &pose_limber, .settings = &(const pose_scene){10000, 1}, .steps = 60},
    {.scene = "skin-1m", .engine = &skin_limber, .settings = &skin_1m},
    {.scene = "skin-1m", .engine = &skin_plain, .settings = &skin_1m, .steps = 30},
    {.scene = "skin-1m", .engine = &skin_memcpy, .settings = &skin_1m},
    {.scene = "metaballs-64", .engine = &metaballs_limber, .settings = &(const metaballs_scene){64}},
    IN_NODE("metaballs-64", three_engine, metaballs_in_node)
    {"springs-800", &springs_limber, .settings = &(const springs_scene){100, LMB_SPRING_VRM}},
    IN_NODE("springs-800", three_vrm_engine, springs_in_node)
    {"springs-8000", &springs_limber, &(const springs_scene){1000, LMB_SPRING_VRM}, .only_by_name = true},
    {"springs-800-physical", &springs_limber, &(const springs_scene){100, LMB_SPRING_PHYSICAL}, .only_by_name = true},
    {"crowd-100", &crowd_limber, &(const crowd_scene){100}, .missing = crowd_missing},
#ifdef BENCH_JOLT
    {.scene = "crowd-100", .engine = &jelly_jolt, .settings = &(const field_scene){&jolt_solver, 100}},
#endif
    {"crowd-1000", &crowd_limber, &(const crowd_scene){1000}, .only_by_name = true},
#ifdef BENCH_GL
    {"cloth-1024", &cloth_on_gpu, .only_by_name = true},
    {"cloth-1024-software", &cloth_on_software_driver, .steps = 3, .only_by_name = true},
    {"raymarch", &raymarch_few, &(const raymarch_scene){8, false}, .steps = 40, .only_by_name = true},
    {"raymarch", &raymarch_many, &(const raymarch_scene){256, false}, .steps = 40},
    {"raymarch", &raymarch_none, &(const raymarch_scene){0, false}, .steps = 40, .is_overhead = true},
    {"raymarch-spray", &raymarch_few, &(const raymarch_scene){8, true}, .steps = 40, .only_by_name = true},
    {"raymarch-spray", &raymarch_many, &(const raymarch_scene){256, true}, .steps = 40},
    {"raymarch-spray", &raymarch_none, &(const raymarch_scene){0, true}, .steps = 40, .is_overhead = true},
#endif
};
/* clang-format on */

const size_t bench_case_count = sizeof bench_cases / sizeof *bench_cases;
