#include "base/check.h"
#include "support/expect.h"
#include "support/random.h"
#include "support/watch.h"

#include <iconv.h>
#include <string.h>

enum { LONGEST = sizeof((lmb_error *)0)->message - 1 };

static const char *cleaned(const char *text) {
    static lmb_error error;
    lmb_error_set(&error, LMB_ERROR_FORMAT, "%s", text);
    return error.message;
}

static const char *repeated(const char *unit, size_t times) {
    static char text[4 * LONGEST + 1];
    size_t size = strlen(unit);
    for (size_t i = 0; i < times; i++) memcpy(text + i * size, unit, size + 1);
    return text;
}

/* By the C library's decoder. UTF-16 has no room for surrogates or anything past U+10FFFF. */
static bool is_utf8(const char *text) {
    char decoded[2 * LONGEST], *in = (char *)text, *out = decoded;
    size_t left = strlen(text), room = sizeof decoded;
    iconv_t decoder = iconv_open("UTF-16LE", "UTF-8");
    iconv(decoder, &in, &left, &out, &room);
    iconv_close(decoder);
    return left == 0;
}

TEST(an_error_may_be_null_or_quote_itself) {
    expect(!LMB_FAIL(NULL, LMB_ERROR_FILE, "unheard"));
    lmb_error_prefix(NULL, "unheard");
    lmb_error error;
    lmb_error_set(&error, LMB_ERROR_FILE, "line %d", 3);
    lmb_error_set(&error, LMB_ERROR_FORMAT, "(%s)", error.message);
    lmb_error_prefix(&error, "%s", "100%s.obj");
    assert_int_equal(error.code, LMB_ERROR_FORMAT);
    assert_string_equal(error.message, "100%s.obj: (line 3)");
}

TEST(control_characters_are_replaced_and_other_text_is_kept) {
    assert_string_equal(cleaned("a\nb\r\t\x1B[2J\x7F"), "a?b???[2J?");
    assert_string_equal(cleaned("\xC2\x9Bm \x9Bm"), "??m ?m");
    assert_string_equal(cleaned("café ° € 狐 🦊"), "café ° € 狐 🦊");
    assert_string_equal(cleaned("caf\xE9.obj"), "caf?.obj");
}

TEST(a_message_is_always_utf8) {
    static const char edges[] = "a\x80\x8F\x90\x9F\xA0\xBF\xC0\xC1\xC3\xDF\xE0\xE1\xED\xEF\xF0\xF1\xF4\xF5\xFF";
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        char text[5] = {0};
        for (int i = 0; i <= round % 4; i++) text[i] = edges[random_below(&seed, sizeof edges - 1)];
        const char *message = cleaned(text);
        expect(is_utf8(message));
        expect(is_utf8(text) == (strcmp(message, text) == 0));
    }
}

TEST(a_long_message_is_cut_between_characters) {
    assert_string_equal(cleaned(repeated("x", LONGEST)), repeated("x", LONGEST));
    static const char *const units[] = {"x", "é", "€", "🦊"};
    for (int i = 0; i < 4; i++) {
        for (int lead = 0; lead < 4; lead++) {
            lmb_error error;
            lmb_error_set(&error, LMB_ERROR_FORMAT, "-%.*s%s", lead, "---", repeated(units[i], LONGEST));
            size_t length = strlen(error.message);
            expect_between(length, LONGEST - 3, LONGEST);
            assert_string_equal(error.message + length - 3, "...");
            expect(is_utf8(error.message) && !strchr(error.message, '?'));
        }
    }
}

TEST(neither_a_long_prefix_nor_a_long_cause_hides_the_other) {
    lmb_error error;
    lmb_error_set(&error, LMB_ERROR_FILE, "no such file");
    lmb_error_prefix(&error, "%s", repeated("d/", LONGEST));
    expect(strstr(error.message, "...: no such file"));
    lmb_error_set(&error, LMB_ERROR_NOT_FOUND, "%s", repeated("c, ", LONGEST));
    lmb_error_prefix(&error, "fox.glb");
    expect(strstr(error.message, "fox.glb: c, c, ") == error.message);
}

TEST(a_warning_reaches_the_callback_as_one_line) {
    lmb_warn(NULL, "unheard");
    watch watched;
    watch_start(&watched, NULL);
    lmb_warn(watched.context, "%s is missing", "a\nb.png");
    assert_string_equal(watched.warnings, "a?b.png is missing\n");
    watch_finish(&watched);
}

TEST(a_bad_number_is_refused_by_its_fields_name) {
    lmb_error error;
    expect(lmb_check_range("mass", 0, 0, 1, &error) && lmb_check_range("mass", 1, 0, 1, &error));
    expect_error(lmb_check_range("mass", -2, 0, 1, &error), &error, LMB_ERROR_ARGUMENT, "mass is -2");
    expect_error(lmb_check_range("mass", NAN, 0, 1, &error), &error, LMB_ERROR_ARGUMENT, "mass is");
    expect_error(lmb_check_vec3("wind", lmb_v3(0, 0, NAN), 9, &error), &error, LMB_ERROR_ARGUMENT, "wind is");
    lmb_quat endless = {0, 0, 0, INFINITY};
    expect_error(lmb_check_quat("turn", endless, &error), &error, LMB_ERROR_ARGUMENT, "turn holds inf at number 3");
    expect(lmb_check_list("pins", NULL, 0, &error));
    expect_error(lmb_check_list("pins", NULL, 2, &error), &error, LMB_ERROR_ARGUMENT, "pins is NULL");
    expect(lmb_or_default(0, 5) == 5 && lmb_or_default(LMB_ZERO, 5) == 0 && lmb_or_default(2, 5) == 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_may_be_null_or_quote_itself),
        cmocka_unit_test(control_characters_are_replaced_and_other_text_is_kept),
        cmocka_unit_test(a_message_is_always_utf8),
        cmocka_unit_test(a_long_message_is_cut_between_characters),
        cmocka_unit_test(neither_a_long_prefix_nor_a_long_cause_hides_the_other),
        cmocka_unit_test(a_warning_reaches_the_callback_as_one_line),
        cmocka_unit_test(a_bad_number_is_refused_by_its_fields_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
