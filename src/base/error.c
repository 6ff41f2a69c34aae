#include <limber/support.h>

#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_SIZE = sizeof((lmb_error *)0)->message };

/* An over-long message ends in "...", cut between UTF-8 characters. */
static void format_line(char line[MESSAGE_SIZE], const char *format, va_list arguments) {
    if (vsnprintf(line, MESSAGE_SIZE, format, arguments) >= MESSAGE_SIZE) {
        size_t end = MESSAGE_SIZE - sizeof "...";
        while (end > 0 && ((unsigned char)line[end] & 0xC0) == 0x80) end--;
        memcpy(line + end, "...", sizeof "...");
    }
    for (unsigned char *c = (unsigned char *)line; *c; c++) {
        if (*c < 0x20 || *c == 0x7F) *c = '?';
        if (c[0] == 0xC2 && c[1] >= 0x80 && c[1] < 0xA0) c[0] = c[1] = '?'; /* The C1 controls. */
    }
}

void lmb_error_set(lmb_error *error, lmb_error_code code, const char *format, ...) {
    if (!error) return;
    char line[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_line(line, format, arguments);
    va_end(arguments);
    error->code = code;
    memcpy(error->message, line, strlen(line) + 1);
}

void lmb_error_prefix(lmb_error *error, const char *format, ...) {
    if (!error) return;
    char prefix[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_line(prefix, format, arguments);
    va_end(arguments);
    lmb_error_set(error, error->code, "%s: %s", prefix, error->message);
}

void lmb_warn(const lmb_context *context, const char *format, ...) {
    if (!context || !context->desc.warn) return;
    char line[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_line(line, format, arguments);
    va_end(arguments);
    context->desc.warn(context->desc.warn_user, line);
}
