#include "bench.h"
#include "cloth.h"
#include "crowd.h"
#include "drape.h"
#include "gpu_cloth.h"
#include "metaballs.h"
#include "pile.h"
#include "pose.h"
#include "raymarch.h"
#include "skin.h"
#include "soft.h"
#include "springs.h"

/* A peer's row is there only if the peer was found. */
#ifdef BENCH_JOLT
#define JOLT(name, engine, ...) {name, &(engine), .settings = &__VA_ARGS__},
#else
#define JOLT(...)
#endif

#ifdef BENCH_BULLET
extern const solver bullet_solver;
#define BULLET(name, engine, ...) {name, &(engine), .settings = &__VA_ARGS__},
#else
#define BULLET(...)
#endif

#ifdef BENCH_NODE
#include "node/peer.h"
#define IN_NODE(name, engine, scene) {name, &(engine), &(scene), .seconds_in_node = node_step_seconds},
#else
#define IN_NODE(...)
#endif

/* clang-format off */
const bench_case bench_cases[] = {
    {"cloth-64", &cloth_limber, .settings = &(const cloth_scene){&limber_solver, 64, 20, false}},
    JOLT("cloth-64", cloth_jolt, (const cloth_scene){&jolt_solver, 64, 20, false})
    BULLET("cloth-64", cloth_bullet, (const cloth_scene){&bullet_solver, 64, 20, false})
    {"cloth-64-mesh", &cloth_limber, .settings = &(const cloth_scene){&limber_solver, 64, 20, true}},
    JOLT("cloth-64-mesh", cloth_jolt, (const cloth_scene){&jolt_solver, 64, 20, true})
    {"cloth-256", &cloth_limber, .settings = &(const cloth_scene){&limber_solver, 256, 40, false}},
    JOLT("cloth-256", cloth_jolt, (const cloth_scene){&jolt_solver, 256, 40, false})
    {"cloth-202", &cloth_limber, &(const cloth_scene){&limber_solver, 202, 20, false}, .only_by_name = true},

    {"jelly-100", &jelly_limber, .settings = &(const field_scene){&limber_solver, 100}},
    JOLT("jelly-100", jelly_jolt, (const field_scene){&jolt_solver, 100})
    {"jelly-1000", &jelly_limber, &(const field_scene){&limber_solver, 1000}, .only_by_name = true},
    {"balloons-100", &balloons_limber, .settings = &(const field_scene){&limber_solver, 100}},
    JOLT("balloons-100", balloons_jolt, (const field_scene){&jolt_solver, 100})

    {"pile-27", &pile_limber, .settings = &(const pile_scene){3, 3}},
    IN_NODE("pile-27", rapier_engine, pile_in_node)
    {"pile-270", &pile_limber, &(const pile_scene){9, 10}, .only_by_name = true},
    {"drape-64", &drape_limber, .settings = NULL},
    IN_NODE("drape-64", rapier_engine, drape_in_node)

    {"skin-10k", &skin_limber, .settings = &skin_10k},
    {"skin-10k", &skin_plain, .settings = &skin_10k},
    {"skin-10k", &skin_memcpy, .settings = &skin_10k},
    {"skin-random", &skin_limber, .settings = &skin_random},
    {"skin-random", &skin_plain, .settings = &skin_random},
    {"skin-random", &skin_memcpy, .settings = &skin_random},
    {"skin-1m", &skin_limber, .settings = &skin_1m},
    {"skin-1m", &skin_plain, &skin_1m, .steps = 30},
    {"skin-1m", &skin_memcpy, .settings = &skin_1m},

    {"pose-1000", &pose_limber, .settings = &(const pose_scene){1000, 1}},
    IN_NODE("pose-1000", three_engine, pose_in_node)
    {"pose-blend", &pose_limber, &(const pose_scene){1000, 2}, .only_by_name = true},
    IN_NODE("pose-blend", three_engine, pose_blend_in_node)
    {"pose-10000", &pose_limber, &(const pose_scene){10000, 1}, .steps = 60, .only_by_name = true},

    {"springs-800", &springs_limber, .settings = &(const springs_scene){100, LMB_SPRING_VRM}},
    IN_NODE("springs-800", three_vrm_engine, springs_in_node)
    {"springs-8000", &springs_limber, &(const springs_scene){1000, LMB_SPRING_VRM}, .only_by_name = true},
    {"springs-800-physical", &springs_limber, &(const springs_scene){100, LMB_SPRING_PHYSICAL}, .only_by_name = true},

    {"metaballs-64", &metaballs_limber, .settings = &(const metaballs_scene){64}},
    IN_NODE("metaballs-64", three_engine, metaballs_in_node)

    {"crowd-100", &crowd_limber, &(const crowd_scene){100}, .missing = crowd_missing},
    JOLT("crowd-100", jelly_jolt, (const field_scene){&jolt_solver, 100})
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
