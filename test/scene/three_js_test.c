/* World matrices against three.js's Object3D and Gyroscope, through edits and changes of parent. */
#include "support/expect.h"
#include "support/files.h"
#include "support/random.h"
#include "support/transcript.h"

enum { MOST_NODES = 7, NO_PARENT = -1, RUNS = 300, STEPS = 30 };

static lmb_error error;
static lmb_graph *graph;
static lmb_node_id nodes[MOST_NODES];
static int node_count;

static lmb_node_id id_of(int node) { return node == NO_PARENT ? (lmb_node_id){0} : nodes[node]; }

static void start(unsigned seed) {
    lmb_graph_destroy(graph);
    expect_ok(graph = lmb_graph_create(NULL, &error), &error);
    node_count = 0;
    transcript_start("graph", seed);
}

static int create(int parent, bool gyroscope) {
    lmb_node_desc desc = {.parent = id_of(parent), .gyroscope = gyroscope};
    expect_ok(lmb_graph_add(graph, &desc, &nodes[node_count], &error), &error);
    transcript_call("create", "%d", gyroscope);
    transcript_call("add", "%d,%d", node_count, parent);
    return node_count++;
}

static void place(int node, lmb_vec3 p, lmb_quat q, lmb_vec3 s) {
    expect_ok(lmb_node_set_transform(graph, nodes[node], &(lmb_transform){p, q, s}, &error), &error);
    transcript_call("place", "%d,[%.17g,%.17g,%.17g],[%.17g,%.17g,%.17g,%.17g],[%.17g,%.17g,%.17g]", node, p.x, p.y,
                    p.z, q.x, q.y, q.z, q.w, s.x, s.y, s.z);
}

/* three.js would make the cycle that limber refuses. */
static void move(int node, int parent, bool keep_world) {
    if ((keep_world ? lmb_node_attach : lmb_node_set_parent)(graph, nodes[node], id_of(parent), &error))
        transcript_call(keep_world ? "attach" : "add", "%d,%d", node, parent);
    else
        expect_error(false, &error, LMB_ERROR_ARGUMENT, "beneath itself");
}

static void update(void) {
    lmb_graph_update(graph);
    transcript_call("update", "%s", "");
    float worlds[16 * MOST_NODES];
    for (int i = 0; i < 16 * node_count; i++) worlds[i] = lmb_node_world(graph, nodes[i / 16]).m[i % 16];
    transcript_expect_floats("worlds", worlds, 16 * (size_t)node_count);
}

static lmb_vec3 mirrored(lmb_vec3 scale, unsigned axes) {
    return lmb_v3(axes & 1 ? -scale.x : scale.x, axes & 2 ? -scale.y : scale.y, axes & 4 ? -scale.z : scale.z);
}

TEST(a_gyroscope_agrees_under_every_mirror_of_its_own_and_its_parents) {
    for (unsigned mirrors = 0; mirrors < 64; mirrors++) {
        start(mirrors);
        int car = create(NO_PARENT, false), gyroscope = create(car, true), camera = create(gyroscope, false);
        place(car, lmb_v3(1, 2, 3), lmb_quat_from_axis_angle(lmb_v3(1, 2, 0), 1),
              mirrored(lmb_v3(2, 0.5f, 3), mirrors));
        place(gyroscope, lmb_v3(1, 0, 0), lmb_quat_from_axis_angle(lmb_v3(0, 1, 1), 2),
              mirrored(lmb_v3(1, 1.5f, 0.25f), mirrors >> 3));
        place(camera, lmb_v3(0, 0, 1), (lmb_quat){0, 0, 0, 1}, lmb_v3(1, 1, 1));
        update();
        move(gyroscope, NO_PARENT, false);
        update();
        move(camera, NO_PARENT, true);
        update();
    }
    transcript_verdict();
}

static void place_at_random(int node, bool uneven, uint64_t *seed) {
    lmb_vec3 position = random_vec3(seed, -2, 2), scale = random_vec3(seed, 0.6f, 1.5f);
    lmb_quat rotation = random_rotation(seed);
    if (!uneven) scale.y = scale.z = scale.x;
    place(node, position, rotation, mirrored(scale, random_below(seed, 8)));
}

static void run_at_random(unsigned run, bool uneven) {
    uint64_t seed = run;
    start(run);
    while (node_count < MOST_NODES) {
        int parent = (int)random_below(&seed, (uint32_t)node_count + 1) - 1;
        place_at_random(create(parent, random_below(&seed, 2)), uneven, &seed);
    }
    for (int step = 0; step < STEPS; step++) {
        int node = (int)random_below(&seed, MOST_NODES), parent = (int)random_below(&seed, MOST_NODES + 1) - 1;
        uint32_t choice = random_below(&seed, 4);
        if (choice == 0) update();
        if (choice == 1) place_at_random(node, uneven, &seed);
        if (choice >= 2) move(node, parent, choice == 3);
        if (choice == 3 && uneven) transcript_call("normalize", "%d", node);
    }
    update();
}

TEST(random_edits_agree_under_even_and_mirrored_scales) {
    for (unsigned run = 0; run < RUNS; run++) run_at_random(run, false);
    transcript_verdict();
}

TEST(random_edits_agree_under_uneven_scales) {
    for (unsigned run = RUNS; run < 2 * RUNS; run++) run_at_random(run, true);
    transcript_verdict();
}

int main(void) {
    require_node_judges();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gyroscope_agrees_under_every_mirror_of_its_own_and_its_parents),
        cmocka_unit_test(random_edits_agree_under_even_and_mirrored_scales),
        cmocka_unit_test(random_edits_agree_under_uneven_scales),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    lmb_graph_destroy(graph);
    return failures;
}
