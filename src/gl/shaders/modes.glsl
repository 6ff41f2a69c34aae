// Sums and differences of a block's corners, and their transpose. Written out, so that the arrays stay in registers.
#define EACH_SIDE(F) F(0, 1) F(2, 3) F(4, 5) F(6, 7) F(0, 2) F(1, 3) F(4, 6) F(5, 7) F(0, 4) F(1, 5) F(2, 6) F(3, 7)
#define TO_MODES(low, high) held = v[high] - v[low], v[low] += v[high], v[high] = held;
#define TO_CORNERS(low, high) held = v[low] + v[high], v[low] -= v[high], v[high] = held;

void corners_to_modes(inout vec3 v[8]) {
    vec3 held;
    EACH_SIDE(TO_MODES)
}

void modes_to_corners(inout vec3 v[8]) {
    vec3 held;
    EACH_SIDE(TO_CORNERS)
}
