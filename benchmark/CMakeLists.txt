# It runs each peer in a forked process.
if(WIN32)
  return()
endif()

add_executable(limber-bench
  main.c cases.c run.c report.c meter.c
  solver_limber.c cloth.c jelly.c balloons.c
  pile.c overlap.c drape.c crossings.c
  skin.c skin_plain.c metaballs.c
  pose.c pose_data.c
  springs.c springs_data.c crowd.c)
limber_settings(limber-bench)
target_link_libraries(limber-bench PRIVATE limber::limber)
target_compile_definitions(limber-bench PRIVATE _POSIX_C_SOURCE=200809L)
set_source_files_properties(crowd.c PROPERTIES COMPILE_DEFINITIONS LIMBER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

if(TARGET limber-gl)
  target_sources(limber-bench PRIVATE gpu_cloth.c raymarch.c)
  target_compile_definitions(limber-bench PRIVATE BENCH_GL)
  target_link_libraries(limber-bench PRIVATE limber::gl)
endif()

if(TARGET limber-io)
  target_sources(limber-bench PRIVATE node/peer.c node/rapier_scenes.c node/three_scenes.c)
  target_compile_definitions(limber-bench PRIVATE BENCH_IO BENCH_NODE)
  target_include_directories(limber-bench PRIVATE .)
  set_source_files_properties(node/peer.c PROPERTIES
    COMPILE_DEFINITIONS BENCH_NODE_DIR="${CMAKE_CURRENT_SOURCE_DIR}/node/dist")
  target_link_libraries(limber-bench PRIVATE limber::io)
  limber_link_dependencies(limber-bench jansson)
endif()

# The yardstick's flags are part of its definition, whatever the build type.
if(NOT MSVC)
  set_source_files_properties(skin_plain.c PROPERTIES COMPILE_OPTIONS "-O2;-fno-tree-vectorize;-ffp-contract=off")
endif()

find_package(Jolt CONFIG QUIET)
# In Debug and Release, Jolt's package turns on a profiler that its library was built without, and the link fails.
if(Jolt_FOUND AND CMAKE_BUILD_TYPE STREQUAL RelWithDebInfo)
  enable_language(CXX)
  # Apart, so that Jolt's -mavx2 does not reach the yardstick or the harness.
  add_library(bench-jolt STATIC solver_jolt.cpp)
  limber_settings(bench-jolt)
  set_target_properties(bench-jolt PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
  target_compile_definitions(bench-jolt PRIVATE NDEBUG INTERFACE BENCH_JOLT)
  target_link_libraries(bench-jolt PRIVATE Jolt::Jolt limber::limber)
  target_link_libraries(limber-bench PRIVATE bench-jolt)
endif()

find_package(Bullet MODULE QUIET)
if(BULLET_FOUND)
  include(CheckLanguage)
  check_language(CXX)
endif()
if(BULLET_FOUND AND CMAKE_CXX_COMPILER)
  enable_language(CXX)
  add_library(bench-bullet STATIC solver_bullet.cpp)
  limber_settings(bench-bullet)
  set_target_properties(bench-bullet PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
  target_compile_definitions(bench-bullet INTERFACE BENCH_BULLET)
  target_include_directories(bench-bullet SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
  target_link_libraries(bench-bullet PRIVATE ${BULLET_LIBRARIES} limber::limber)
  target_link_libraries(limber-bench PRIVATE bench-bullet)
endif()

if(TARGET limber-io)
  add_executable(limber-bench-load load.c)
  limber_settings(limber-bench-load)
  target_link_libraries(limber-bench-load PRIVATE limber::io)
  target_compile_definitions(limber-bench-load PRIVATE _XOPEN_SOURCE=700)
endif()
