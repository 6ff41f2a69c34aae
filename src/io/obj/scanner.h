/* The text of an OBJ or MTL file as statements of words. Lines end in LF, CRLF or CR; a backslash continues one. */
#ifndef LIMBER_IO_OBJ_SCANNER_H
#define LIMBER_IO_OBJ_SCANNER_H

#include "io/loader.h"

typedef struct lmb_word {
    const char *text;
    size_t length; /* 0 where the statement has no more words. */
} lmb_word;

typedef struct lmb_scanner {
    lmb_loader *loader;
    const char *at;
    size_t line;
    bool in_statement;
} lmb_scanner;

/* Refuses what is not text. The file must have a NUL after it. */
bool lmb_scanner_start(lmb_scanner *scanner, lmb_loader *loader, lmb_bytes file);
/* Skips what is left of this statement, and gives the next one's keyword. False at the end, or after a failure. */
bool lmb_scan_statement(lmb_scanner *scanner, lmb_word *keyword);
lmb_word lmb_scan_word(lmb_scanner *scanner);
/* The rest of the line, without the space around it. A name may hold spaces, and '#' as in "Material #25". */
lmb_word lmb_scan_name(lmb_scanner *scanner);
/* Reads the rest of the statement as numbers, keeping the first `most`. Returns how many there were, or 0 and fails if
 * that is under `least` or a word is not a finite number. */
size_t lmb_scan_numbers(lmb_scanner *scanner, float *values, size_t least, size_t most);
/* Fails with "line N: <text>". Returns false. */
bool lmb_scanner_fail(const lmb_scanner *scanner, const char *format, ...) LMB_PRINTF(2);

/* Without regard to letter case. */
bool lmb_word_is(lmb_word word, const char *text);
bool lmb_word_to_number(lmb_word word, float *value);
/* For "%.*s": how much of a word a message shows. */
static inline int lmb_word_shown(lmb_word word) { return word.length < 80 ? (int)word.length : 80; }

#endif
