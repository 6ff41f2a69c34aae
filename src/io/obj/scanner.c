#include "io/obj/scanner.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* 0x1A is DOS's end-of-file mark. */
static bool is_space(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == 0x1A; }
static bool is_line_end(char c) { return c == '\n' || c == '\r' || c == '\0'; }

/* The end of the line, if only spaces stand before it. */
static const char *line_end_after(const char *at) {
    while (is_space(*at)) at++;
    return is_line_end(*at) ? at : NULL;
}

static void pass_line_end(lmb_scanner *scanner) {
    if (!*scanner->at) return;
    scanner->at += scanner->at[0] == '\r' && scanner->at[1] == '\n' ? 2 : 1;
    scanner->line++;
}

static void skip_space(lmb_scanner *scanner) {
    for (;;) {
        while (is_space(*scanner->at)) scanner->at++;
        const char *end = *scanner->at == '\\' ? line_end_after(scanner->at + 1) : NULL;
        if (!end) return;
        scanner->at = end;
        pass_line_end(scanner);
    }
}

bool lmb_scanner_start(lmb_scanner *scanner, lmb_loader *loader, lmb_bytes file) {
    const char *text = (const char *)file.data;
    *scanner = (lmb_scanner){.loader = loader, .at = text + lmb_bom_size(text, file.size), .line = 1};
    if (!lmb_check_not_utf16(text, file.size, &loader->error)) return false;
    size_t length = strlen(text);
    if (length + 1 >= file.size) return true; /* Some exporters write their string's terminator. */
    return LMB_FAIL(&loader->error, LMB_ERROR_FORMAT, "it is binary data, not text: byte %zu is zero", length);
}

lmb_word lmb_scan_word(lmb_scanner *scanner) {
    skip_space(scanner);
    if (*scanner->at == '#') scanner->at += strcspn(scanner->at, "\r\n");
    const char *start = scanner->at, *at = start;
    while (!is_space(*at) && !is_line_end(*at) && !(*at == '\\' && line_end_after(at + 1))) at++;
    scanner->at = at;
    return (lmb_word){start, (size_t)(at - start)};
}

bool lmb_scan_statement(lmb_scanner *scanner, lmb_word *keyword) {
    while (scanner->in_statement && lmb_scan_word(scanner).length) continue;
    scanner->in_statement = true;
    while (*scanner->at && lmb_loader_ok(scanner->loader)) {
        *keyword = lmb_scan_word(scanner);
        if (keyword->length) return true;
        pass_line_end(scanner);
    }
    return false;
}

lmb_word lmb_scan_name(lmb_scanner *scanner) {
    skip_space(scanner);
    const char *start = scanner->at, *end = start;
    for (const char *at = start; !is_line_end(*at); at++) {
        if (*at == '#' && (at == start || is_space(at[-1])) && (is_space(at[1]) || is_line_end(at[1]))) break;
        if (*at == '\\' && line_end_after(at + 1)) break;
        if (!is_space(*at)) end = at + 1;
    }
    scanner->at = end;
    return (lmb_word){start, (size_t)(end - start)};
}

bool lmb_word_is(lmb_word word, const char *text) {
    return word.length == strlen(text) && lmb_starts_ignoring_case(word.text, text);
}

bool lmb_word_to_number(lmb_word word, float *value) {
    if (!word.length) return false;
    char *end;
    *value = strtof(word.text, &end);
    return end == word.text + word.length && isfinite(*value);
}

size_t lmb_scan_numbers(lmb_scanner *scanner, float *values, size_t least, size_t most) {
    size_t count = 0;
    for (lmb_word word; (word = lmb_scan_word(scanner)).length; count++) {
        float value;
        if (!lmb_word_to_number(word, &value))
            return lmb_scanner_fail(scanner, "\"%.*s\" is not a finite number%s", lmb_word_shown(word), word.text,
                                    memchr(word.text, ',', word.length) ? "; write a decimal point, and no commas"
                                                                        : "");
        if (count < most) values[count] = value;
    }
    return count >= least ? count : lmb_scanner_fail(scanner, "expected %zu numbers, but found %zu", least, count);
}

bool lmb_scanner_fail(const lmb_scanner *scanner, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return LMB_FAIL(&scanner->loader->error, LMB_ERROR_FORMAT, "line %zu: %s", scanner->line, text);
}
