// Calls EACH for every item. The loop is for more items than the 65,535 groups that a dispatch is promised.
void main() {
    for (uint i = work.x + gl_GlobalInvocationID.x; i < work.y; i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) EACH(i);
}
