#include "app/models.h"
#include "app/program.h"
#include "support/expect.h"
#include "support/files.h"
#include "support/folder.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

TEST(help_and_version_go_to_standard_output) {
    expect(strncmp(limber("--version").out, "limber 0.", 9) == 0);
    expect(strstr(limber("--version").out, LIMBER_WITH_GL ? "\nwith    limber-gl" : "\nwithout limber-gl"));
    expect(strstr(limber("--version").out, LIMBER_WITH_VIEWER ? "\nwith    GLFW" : "\nwithout GLFW"));
    expect(strstr(limber("--version").out, "this CPU: scalar"));
    expect(strstr(limber("--help").out, "limber pose INPUT"));
    const char *help = limber("pose --help").out;
    expect(strstr(help, "--time S") && strstr(help, "--soft KIND") && !strstr(help, "--fps"));
    expect(strstr(limber("help info").out, "--json"));
}

TEST(bad_usage_exits_with_2_and_names_the_word) {
    const char *cases[][2] = {
        {"", "usage"},
        {"dance lump.obj", "unknown command dance"},
        {"info", "no INPUT"},
        {"info lump.obj boxes.obj", "two inputs"},
        {"info lump.obj --fast", "unknown option --fast"},
        {"info lump.obj --json=yes", "--json takes no value"},
        {"info lump.obj --fps 3", "--fps does not apply"},
        {"info lump.obj --clip", "--clip needs a value"},
        {"info lump.obj --clip --json", "--clip needs a value"},
        {"pose lump.obj", "-o OUT"},
        {"pose lump.obj -o a.png", "a.png: pose writes OBJ"},
        {"pose lump.obj -o a.GLB", "a.GLB: pose writes OBJ"},
        {"pose lump.obj -o a.obj --time -1", "--time -1: expected"},
        {"pose lump.obj -o a.obj --time nan", "--time nan: expected"},
        {"pose lump.obj -o a.obj --time 1,5", "--time 1,5: expected"},
        {"pose lump.obj -o a.obj --time=", "--time : expected"},
        {"pose lump.obj -o a.obj --soft jelly --time 601", "limit of 600; --limit seconds=N"},
        {"pose lump.obj -o a.obj --soft jelly --time 2 --limit seconds=1", "limit of 1;"},
        {"info lump.obj --limit speed=3", "expected one of seconds, frames"},
        {"info lump.obj --soft gel", "jelly, cloth, balloon"},
        {"info lump.obj --soft jelly --amount 0", "--amount 0: expected"},
        {"info lump.obj --soft jelly --soft cloth", "only one --soft"},
        {"info lump.obj --part low --soft jelly", "after a --soft"},
        {"info lump.obj --wind 1,2", "--wind 1,2: expected"},
        {"info lump.obj --wind 1,2,3,4", "--wind 1,2,3,4: expected"},
        {"info lump.obj --scale 0", "--scale 0: expected"},
        {"info lump.obj --threads 1.5", "--threads 1.5: expected"},
        {"info lump.obj --threads 257", "limit of 256"},
        {"info lump.obj --simd mmx", "scalar, sse2"},
        {"info lump.obj --spring=", "expected the name of a bone"},
        {"info lump.obj --soft jelly --bone tail", "--bone tail: it must come after --soft rig"},
        {"info lump.obj --raymarch --soft fluid", "--raymarch: it must come after --soft fluid"},
        {"info lump.obj --soft jelly --structure net", "cage, pairs, edges"},
        {"info lump.obj --gpu", "--gpu does not apply"},
        {"view lump.obj --overlay bones", "wireframe, skeleton, cage, colliders"},
        {"bake lump.obj", "no output"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_failure(run_limber("%s", cases[i][0]), 2, cases[i][1]);
    expect(access(scratch_path("a.obj"), F_OK) != 0);
}

TEST(the_ends_of_the_scale_range_are_inside_it) {
    write_json("one.json", "{'version': 1, 'objects': [{'model': 'lump.obj'}]}");
    limber("info one.json --scale 1e-12");
    limber("info one.json --scale 1e12");
}

TEST(bad_input_exits_with_1_names_the_file_and_keeps_the_old_output) {
    scratch_text("torn.obj", "v 0 0 0\nf 1 2 3\n");
    scratch_text("torn.gltf", "{\"asset\": ");
    write_json("typo.json", "{'version': 1, 'objcts': []}");
    write_json("model.json", "{'asset': {'version': '2.0'}}");
    write_json("nested.json", "{'version': 1, 'objects': [{'model': 'torn.obj'}]}");
    const char *cases[][3] = {
        {"gone.glb", "gone.glb", "No such file"},
        {"torn.obj", "torn.obj", "line 2"},
        {"torn.gltf", "torn.gltf", "JSON"},
        {"typo.json", "typo.json", "objcts"},
        {"model.json", "model.json", "end its name in .gltf"},
        {"slider.gltf --clip 7", "slider.gltf", "indices end at 1"},
        {"nested.json", "nested.json", "torn.obj"},
        {"slider.gltf --clip Walk", "slider.gltf", "Rise"},
        {"boxes.obj --hide middle", "boxes.obj", "high"},
        {"boxes.obj --soft jelly --part middle", "boxes.obj", "high"},
        {"lump.obj --limit file_bytes=10", "lump.obj", "limit"},
    };
    const char *output = scratch_text("kept/out.obj", "old");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        outcome ran = run_limber("pose %s -o kept/out.obj", cases[i][0]);
        expect_failure(ran, 1, cases[i][1]);
        expect_failure(ran, 1, cases[i][2]);
        expect_untouched(output, "old");
    }
}

TEST(an_output_that_cannot_be_written_is_found_before_the_input_is_read) {
    scratch_text("folder/file", "");
    expect_failure(run_limber("pose gone.glb -o folder"), 1, "folder: cannot write");
    expect_failure(run_limber("pose gone.glb -o nowhere/a.obj"), 1, "nowhere/a.obj: cannot write");
    expect_failure(run_limber("pose lump.obj -o ./lump.obj"), 1, "it is the input");
}

static void allow_small_files(void) { setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000}); }

TEST(running_out_of_room_keeps_the_old_output) {
    const char *output = scratch_text("full/out.obj", "old");
    expect_failure(finish_limber(start_limber("pose lump.obj -o full/out.obj", allow_small_files)), 1,
                   "full/out.obj: cannot write");
    expect_untouched(output, "old");
}

TEST(a_pipe_is_written_through_and_not_replaced) {
    const char *path = scratch_path("pipe");
    expect(mkfifo(path, 0600) == 0);
    int reader = open(path, O_RDONLY | O_NONBLOCK);
    limber("pose slider.gltf -o pipe");
    char text[8] = "";
    struct stat status;
    expect(read(reader, text, 7) == 7 && strcmp(text, "o sail\n") == 0);
    expect(stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
    close(reader);
}

TEST(a_warning_is_one_line_that_names_the_file) {
    write_json("loose.json", "{'version': 1, 'objects': [{'model': 'lump.obj', 'soft':"
                             "{'kind': 'cloth', 'pin': [{'min': [50, 50, 50], 'max': [51, 51, 51]}]}}]}");
    outcome ran = run_limber("pose loose.json -o loose.obj");
    expect_failure(ran, 0, "pin");
    expect(strncmp(ran.err, "warning: loose.json: ", 21) == 0 && strchr(ran.err, '\n')[1] == '\0');
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_go_to_standard_output),
        cmocka_unit_test(bad_usage_exits_with_2_and_names_the_word),
        cmocka_unit_test(the_ends_of_the_scale_range_are_inside_it),
        cmocka_unit_test(bad_input_exits_with_1_names_the_file_and_keeps_the_old_output),
        cmocka_unit_test(an_output_that_cannot_be_written_is_found_before_the_input_is_read),
        cmocka_unit_test(running_out_of_room_keeps_the_old_output),
        cmocka_unit_test(a_pipe_is_written_through_and_not_replaced),
        cmocka_unit_test(a_warning_is_one_line_that_names_the_file),
    };
    return cmocka_run_group_tests(tests, write_models, NULL);
}
