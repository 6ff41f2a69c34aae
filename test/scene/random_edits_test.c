/* Random edits, made to a graph and to a plain list of parents that is too simple to be wrong. */
#include "support/expect.h"
#include "support/random.h"
#include "support/watch.h"

#include <stdio.h>
#include <string.h>

enum { CAPACITY = 40, NOBODY = -1 };

typedef struct plain_node {
    bool alive, hidden;
    int parent, attached_at;
    lmb_transform transform;
    char name[8];
    lmb_node_id id;
} plain_node;

static plain_node plain[CAPACITY];
static lmb_graph *graph;
static lmb_error error;

static lmb_node_id id_of(int n) { return n == NOBODY ? (lmb_node_id){0} : plain[n].id; }

static void expect_node(lmb_node_id id, int n) {
    expect(id.index == id_of(n).index && id.generation == id_of(n).generation);
}

static bool is_within(int n, int root) { return n != NOBODY && (n == root || is_within(plain[n].parent, root)); }

static bool is_visible(int n) { return n == NOBODY || (!plain[n].hidden && is_visible(plain[n].parent)); }

static lmb_vec3 to_world(int n, lmb_vec3 point) {
    if (n == NOBODY) return point;
    lmb_transform t = plain[n].transform;
    point = lmb_v3(point.x * t.scale.x, point.y * t.scale.y, point.z * t.scale.z);
    return to_world(plain[n].parent, lmb_v3_add(t.position, lmb_quat_rotate(t.rotation, point)));
}

static int child_after(int parent, int time) {
    int next = NOBODY;
    for (int n = 0; n < CAPACITY; n++)
        if (plain[n].alive && plain[n].parent == parent && plain[n].attached_at > time &&
            (next == NOBODY || plain[n].attached_at < plain[next].attached_at))
            next = n;
    return next;
}

static int find(int root, const char *name) {
    if (root != NOBODY && strcmp(plain[root].name, name) == 0) return root;
    int found = NOBODY;
    for (int n = child_after(root, 0); n != NOBODY && found == NOBODY; n = child_after(root, plain[n].attached_at))
        found = find(n, name);
    return found;
}

static void expect_agreement(void) {
    lmb_graph_update(graph);
    expect_node(lmb_node_first_child(graph, id_of(NOBODY)), child_after(NOBODY, 0));
    expect_node(lmb_node_find(graph, id_of(NOBODY), "n3"), find(NOBODY, "n3"));
    for (int n = 0; n < CAPACITY; n++) {
        const plain_node *node = &plain[n];
        expect(lmb_node_exists(graph, node->id) == node->alive);
        if (!node->alive) continue;
        assert_string_equal(lmb_node_name(graph, node->id), node->name);
        expect_node(lmb_node_parent(graph, node->id), node->parent);
        expect_node(lmb_node_first_child(graph, node->id), child_after(n, 0));
        expect_node(lmb_node_next_sibling(graph, node->id), child_after(node->parent, node->attached_at));
        expect_node(lmb_node_find(graph, node->id, "n1"), find(n, "n1"));
        expect(lmb_node_is_visible(graph, node->id) == is_visible(n));
        lmb_mat4 world = lmb_node_world(graph, node->id);
        expect_near_vec3(lmb_mat4_point(&world, lmb_v3(1, 2, 3)), to_world(n, lmb_v3(1, 2, 3)), 1e-4);
    }
}

static void edit(uint64_t *seed, int time) {
    int n = (int)random_below(seed, CAPACITY), other = (int)random_below(seed, CAPACITY);
    if (!plain[other].alive) other = NOBODY;
    lmb_transform t = {.position = random_vec3(seed, -1, 1)};
    t.rotation = random_rotation(seed);
    t.scale = random_vec3(seed, -1.2f, 1.2f);
    plain_node *node = &plain[n];
    uint32_t choice = random_below(seed, 10);
    if (!node->alive) {
        *node = (plain_node){.alive = true, .parent = other, .attached_at = time, .transform = t};
        snprintf(node->name, sizeof node->name, "n%d", n % 5);
        lmb_node_desc desc = {.name = node->name,
                              .parent = id_of(other),
                              .position = t.position,
                              .rotation = t.rotation,
                              .scale = t.scale};
        expect_ok(lmb_graph_add(graph, &desc, &node->id, &error), &error);
    } else if (choice == 0) {
        lmb_graph_remove(graph, node->id);
        for (int i = 0; i < CAPACITY; i++) plain[i].alive = plain[i].alive && !is_within(i, n);
    } else if (choice < 3) {
        node->hidden = !node->hidden;
        expect_ok(lmb_node_set_hidden(graph, node->id, node->hidden, &error), &error);
    } else if (choice < 5) {
        node->transform = t;
        expect_ok(lmb_node_set_transform(graph, node->id, &t, &error), &error);
    } else if (is_within(other, n)) {
        expect_error(lmb_node_set_parent(graph, node->id, id_of(other), &error), &error, LMB_ERROR_ARGUMENT, "itself");
    } else {
        expect_ok(lmb_node_set_parent(graph, node->id, id_of(other), &error), &error);
        node->parent = other;
        node->attached_at = time;
    }
}

TEST(a_graph_agrees_with_a_list_of_parents_after_every_edit) {
    for (uint64_t run = 0; run < 10; run++) {
        watch watched;
        watch_start(&watched, NULL);
        graph = lmb_graph_create(watched.context, &error);
        expect_ok(graph, &error);
        memset(plain, 0, sizeof plain);
        uint64_t seed = run;
        for (int time = 1; time <= 600; time++) {
            edit(&seed, time);
            expect_agreement();
        }
        lmb_graph_destroy(graph);
        watch_finish(&watched);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_graph_agrees_with_a_list_of_parents_after_every_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
