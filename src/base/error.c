#include <limber/support.h>

#include "base/context.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_SIZE = sizeof((lmb_error *)0)->message };

size_t lmb_printable_length(const char *text) {
    const unsigned char *c = (const unsigned char *)text;
    if (*c < 0x80) return *c >= 0x20 && *c != 0x7F;
    if (*c < 0xC2 || *c > 0xF4) return 0;
    unsigned char lowest = *c == 0xC2 || *c == 0xE0 ? 0xA0 : *c == 0xF0 ? 0x90 : 0x80;
    unsigned char highest = *c == 0xED ? 0x9F : *c == 0xF4 ? 0x8F : 0xBF;
    if (c[1] < lowest || c[1] > highest) return 0;
    size_t length = *c < 0xE0 ? 2 : *c < 0xF0 ? 3 : 4;
    for (size_t i = 2; i < length; i++)
        if ((c[i] & 0xC0) != 0x80) return 0;
    return length;
}

/* An over-long line ends in "...", cut between UTF-8 characters. */
static void format_line(char *line, size_t size, const char *format, va_list arguments) {
    int length = vsnprintf(line, size, format, arguments);
    if (length < 0) length = snprintf(line, size, "%s", format);
    if ((size_t)length >= size) {
        size_t end = size - sizeof "...";
        while (end > 0 && ((unsigned char)line[end] & 0xC0) == 0x80) end--;
        memcpy(line + end, "...", sizeof "...");
    }
    while (*line) {
        size_t kept = lmb_printable_length(line);
        if (kept)
            line += kept;
        else
            *line++ = '?';
    }
}

void lmb_error_set(lmb_error *error, lmb_error_code code, const char *format, ...) {
    if (!error) return;
    char line[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_line(line, sizeof line, format, arguments);
    va_end(arguments);
    error->code = code;
    memcpy(error->message, line, strlen(line) + 1);
}

void lmb_error_prefix(lmb_error *error, const char *format, ...) {
    if (!error) return;
    /* A very long path must not push the cause off the end, nor a long list of candidates the path. */
    char prefix[MESSAGE_SIZE];
    size_t taken = strlen(error->message) + strlen(": ");
    size_t room = taken < MESSAGE_SIZE / 2 ? MESSAGE_SIZE - taken : MESSAGE_SIZE / 2;
    va_list arguments;
    va_start(arguments, format);
    format_line(prefix, room, format, arguments);
    va_end(arguments);
    lmb_error_set(error, error->code, "%s: %s", prefix, error->message);
}

void lmb_warn(const lmb_context *context, const char *format, ...) {
    if (!context || !context->desc.warn) return;
    char line[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_line(line, sizeof line, format, arguments);
    va_end(arguments);
    context->desc.warn(context->desc.warn_user, line);
}
