#include "pod_file.h"
#include "support/random.h"

#include <string.h>

static pod_file file;

TEST(a_file_cut_short_at_any_byte_says_so) {
    pod_sample(&file);
    for (size_t size = 1; size < file.size; size++)
        expect_refused(scratch_bytes("cut.pod", file.bytes, size), LMB_ERROR_FORMAT, "cut short");
}

TEST(other_kinds_of_file_are_named) {
    expect_refused(scratch_text("perl.pod", "=head1 NAME\n"), LMB_ERROR_FORMAT, "not a POD");
    expect_refused(scratch_bytes("big.pod", "\0\0\x03\xE8\0\0\0\x0B", 8), LMB_ERROR_UNSUPPORTED, "big-endian");
    pod_sample(&file);
    file.bytes[15] = '3';
    expect_refused(pod_save(&file, "new.pod"), LMB_ERROR_UNSUPPORTED, "version is \"AB.POD.3.0\"");
    pod_sample(&file);
    file.bytes[pod_find(&file, 2012)]++;
    expect_refused(pod_save(&file, "tangled.pod"), LMB_ERROR_FORMAT, "ends block 2012");
}

TEST(an_impossible_value_is_named_before_memory_is_spent_on_it) {
    const struct {
        uint32_t tag, word, value;
        const char *message;
    } cases[] = {
        {2002, 0, 2, "count of cameras is 2, but it holds 1"},
        {2003, 0, 0, "count of lights is 0"},
        {2004, 0, 4000000000, "count of meshes is 4000000000"},
        {2005, 0, 4000000000, "count of nodes is 4000000000"},
        {2006, 0, UINT32_MAX, "4294967295 mesh nodes"},
        {2007, 0, 9, "count of textures"},
        {2008, 0, 9, "count of materials"},
        {2009, 0, 100000000, "node 5: its position index array has 12 bytes, too few for 100000000 frames"},
        {3001, 0, 1, "material 0: its texture index is 1"},
        {5000, 0, 1, "node 0: its mesh index is 1"},
        {5002, 0, (uint32_t)-2, "node 0: its material index is -2"},
        {5003, 0, 7, "node 0: its parent index is 7"},
        {5007, 1, 0x7FC00000, "node 0: block 5007 holds nan"},
        {5009, 0, 0, "node 4, is scaled to nothing"},
        {5013, 1, 7, "frame 1's position key starts at number 7"},
        {6000, 0, 100000000, "mesh 0: block 6006 needs 1200000000 bytes for 100000000 vertices"},
        {6000, 0, 0, "no vertices"},
        {6000, 0, 3, "index 5 is 3"},
        {6001, 0, 100000000, "100000000 triangles need 300000000 indices"},
        {6002, 0, 2, "count of UV sets is 2"},
        {6015, 1, 7, "batch 0 names node 7"},
        {6016, 0, 4, "batch 0 uses 4 bones"},
        {6016, 1, 1, "has bone index 1, but batch 1 has 1 bones"},
        {6017, 1, 3, "batch 0 runs from triangle 0 to 3"},
        {6018, 0, UINT32_MAX, "bone list (block 6015) needs"},
        {6019, 0, 100000000, "bone list (block 6015) needs"},
        {7002, 0, 3, "light's kind is 3"},
        {8000, 0, 7, "node 2: its target index is 7"},
        {9000, 0, 19, "data type 19"},
        {9001, 0, 0, "no positions"},
        {9001, 0, 1u << 30, "1073741824 components"},
        {9002, 0, 4, "stride of 4"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        pod_sample(&file);
        pod_patch(&file, cases[i].tag, cases[i].word, cases[i].value);
        const char *path = pod_save(&file, "wrong.pod");
        expect_between(expect_refused_under((lmb_limits){0}, path, LMB_ERROR_FORMAT, cases[i].message), 1, 1 << 20);
    }
    pod_start(&file, (pod_counts){.meshes = 1});
    pod_open_mesh(&file, 8, 4);
    pod_words(&file, 6004, UINT32_MAX, 5);
    pod_words(&file, 6005, 2);
    expect_refused(pod_save(&file, "strips.pod"), LMB_ERROR_FORMAT, "strips hold 4294967300 triangles");
}

TEST(a_parent_cycle_of_any_length_is_named) {
    for (uint32_t length = 1; length < 5; length++) {
        pod_start(&file, (pod_counts){.nodes = length + 1});
        for (uint32_t n = 0; n <= length; n++) {
            pod_open_node(&file, n ? "link" : "tail", LMB_NONE, n % length + 1);
            pod_close(&file);
        }
        expect_refused(pod_save(&file, "cycle.pod"), LMB_ERROR_FORMAT,
                       "node 1 \"link\": it is its own ancestor; the parents form a cycle");
    }
}

TEST(each_limit_is_named) {
    pod_sample(&file);
    const char *path = pod_save(&file, "limits.pod");
    expect_refused_under((lmb_limits){.nodes = 6}, path, LMB_ERROR_LIMIT, "7 nodes");
    expect_refused_under((lmb_limits){.node_depth = 2}, path, LMB_ERROR_LIMIT, "node_depth");
    expect_refused_under((lmb_limits){.decoded_bytes = 100}, path, LMB_ERROR_LIMIT, "decoded_bytes");
}

/* Most changes go to payloads, since one to a header seldom gets past the check of the nesting. */
TEST(damaged_bytes_never_crash) {
    enum { ROUNDS = 3000 };
    static const uint32_t edges[] = {0, 1, 2, 3, 4, 7, 8, 18, 255, 0x7F7FFFFF, 0x7F800000, 0x80000000, UINT32_MAX};
    static pod_file whole;
    pod_sample(&whole);
    size_t words[1024];
    uint32_t word_count = 0, header[2], survivors = 0;
    for (size_t at = 0; at < whole.size; at += sizeof header + header[1]) {
        memcpy(header, whole.bytes + at, sizeof header);
        for (size_t w = 0; w < header[1] / 4; w++) words[word_count++] = at + sizeof header + 4 * w;
    }
    expect(word_count > 0);
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        file = whole;
        for (int change = 0; change <= round % 3; change++) {
            size_t at =
                round % 4 ? words[random_below(&seed, word_count)] : random_below(&seed, (uint32_t)file.size - 4);
            uint32_t value =
                round % 5 ? edges[random_below(&seed, sizeof edges / sizeof *edges)] : (uint32_t)random_bits(&seed);
            memcpy(file.bytes + at, &value, sizeof value);
        }
        survivors += loads_or_explains(pod_save(&file, "damaged.pod"));
    }
    expect_between(survivors, ROUNDS / 20.0, ROUNDS / 2.0);
}

TEST(running_out_of_memory_anywhere_is_an_error_that_leaks_nothing) {
    pod_sample(&file);
    expect_survives_each_refusal(attempt_load, (void *)pod_save(&file, "memory.pod"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_cut_short_at_any_byte_says_so),
        cmocka_unit_test(other_kinds_of_file_are_named),
        cmocka_unit_test(an_impossible_value_is_named_before_memory_is_spent_on_it),
        cmocka_unit_test(a_parent_cycle_of_any_length_is_named),
        cmocka_unit_test(each_limit_is_named),
        cmocka_unit_test(damaged_bytes_never_crash),
        cmocka_unit_test(running_out_of_memory_anywhere_is_an_error_that_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
