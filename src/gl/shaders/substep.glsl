// A whole substep of a small body, in one group, with a barrier where a large body has another dispatch. The passes come
// in this order, with `advance` before bends that are solved and after those that are held.
#define ITEMS(solve) for (uint i = table[p].y + gl_LocalInvocationID.x; i < table[p].z; i += gl_WorkGroupSize.x) solve(i);
#define PASSES(kernel, solve) for (; p < end && table[p].x == kernel; p++) { ITEMS(solve) memoryBarrierBuffer(); barrier(); }

void main() {
    uint p = passes_at + work.x, end = passes_at + work.y;
    PASSES(0u, advance)
    PASSES(8u, release_bends)
    PASSES(1u, solve_bend)
    PASSES(0u, advance)
    PASSES(2u, solve_edge)
    PASSES(3u, solve_block)
    PASSES(4u, solve_spokes)
    PASSES(5u, solve_core)
    PASSES(6u, flatten)
    PASSES(7u, meet_colliders)
}
