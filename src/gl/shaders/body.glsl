// What every compute shader knows of a body. compute/block.h has the same block for C.

// A compiler may regroup any sum that is not `precise`, which OpenGL ES 3.1 has only by an extension.
#if !defined(GL_ES)
#define AS_WRITTEN precise
#elif defined(GL_EXT_gpu_shader5)
#extension GL_EXT_gpu_shader5 : enable
#define AS_WRITTEN precise
#else
#define AS_WRITTEN
#endif

precision highp float;
precision highp int;
layout(local_size_x = GROUP_SIZE) in;

struct Collider {
    vec4 center;   // w: 1 for a plane.
    vec4 pivot;    // w: 1 for a ball.
    vec4 axes[3];  // w: the half extent.
    vec4 velocity; // w: the rounding.
    vec4 spin;     // w: the friction.
};

layout(std140, binding = 0) uniform Body {
    vec4 block_modes[2];
    vec4 origin_move, acceleration, wind;
    vec4 rigid[2], brake[2];
    vec4 place, rotation, last_place, last_rotation;
    vec4 swing;
    uint particle_count, probe_count, point_count, block_count;
    uint seal_count, spoke_lanes, sum_groups, collider_count;
    uint bends_at, edges_at, blocks_at, probes_at;
    uint patches_at, passes_at, seal_at, normals_at;
    uint triangles_at, triangles_round_at, tetrahedra_at, tetrahedra_round_at;
    uint bend_hold, spare_x, spare_y, spare_z;
    uint embedding_at, vertices_at, rims_at, substeps;
    float seconds, substep_seconds, air_drag, wobble_lost;
    float kept, margin, size, spoke_share;
    float core_radius, deepest_dent, frequency, impact;
    float impact_radius, pins_move, planar, blend;
    uvec4 stream_offsets, stream_strides;
    Collider colliders[MOST_COLLIDERS];
};

// The first item, the end, and the substep, collider or set of sums that the dispatch is for.
layout(location = 0) uniform uvec3 work;

// OpenGL ES 3.1 promises a shader four storage blocks, so each holds several arrays.
layout(std430, binding = 0) SHARED buffer State { vec4 state[]; };
layout(std430, binding = 1) restrict readonly buffer Table { uvec4 table[]; };
layout(std430, binding = 2) SHARED buffer Contacts { vec4 contacts[]; };
layout(std430, binding = 3) restrict buffer Words { uint words[]; };

// As on the CPU, positions stand still through a step, and constraints work on shifts from them. The w of both is the
// inverse mass. A velocity's is the grip, and an acceleration's the particle's part of the wobble's energy.
#define position_of(i) state[i]
#define last_of(i) state[particle_count + (i)]
#define velocity_of(i) state[2u * particle_count + (i)]
#define shift_of(i) state[3u * particle_count + (i)]
#define predicted_of(i) state[4u * particle_count + (i)]
#define acceleration_of(i) state[5u * particle_count + (i)]
#define stray_of(probe) state[6u * particle_count + (probe)]
#define spoke_pull_of(lane) state[6u * particle_count + probe_count + (lane)]
#define held_of(i) state[6u * particle_count + (i)] // The bends' acceleration. A sheet has no probes or spokes.
// Where friction holds a point, and the impulse × the substep that it has had, with that along the normals in w.
#define anchor_of(collider, point) contacts[2u * (collider) * point_count + (point)]
#define effect_of(collider, point) contacts[(2u * (collider) + 1u) * point_count + (point)]

const float TINY = 1e-30;
const float HUGE_NUMBER = 3e38;

vec4 floats_at(uint at) { return uintBitsToFloat(table[at]); }
uint word_at(uint at, uint index) { return table[at + index / 4u][index % 4u]; }
uvec3 triple_at(uint at, uint index) {
    return uvec3(word_at(at, 3u * index), word_at(at, 3u * index + 1u), word_at(at, 3u * index + 2u));
}
// From the middle of the shape. Its w is the share of the mass.
vec4 rest_of(uint i) { return floats_at(i); }

vec4 sum_at(uint at) { return uintBitsToFloat(uvec4(words[at], words[at + 1u], words[at + 2u], words[at + 3u])); }

vec3 unit(vec3 v) {
    float squared = dot(v, v);
    return squared > TINY ? v * inversesqrt(squared) : vec3(0);
}

// The change that a turn makes, which keeps its precision however far v reaches.
vec3 turn_change(vec4 turn, vec3 v) {
    vec3 twice = 2.0 * cross(turn.xyz, v);
    return cross(turn.xyz, twice) + twice * turn.w;
}

vec3 turned(vec4 turn, vec3 v) { return v + turn_change(turn, v); }
vec3 turned_back(vec4 turn, vec3 v) { return turned(vec4(-turn.xyz, turn.w), v); }
