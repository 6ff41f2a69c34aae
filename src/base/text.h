#ifndef LMB_BASE_TEXT_H
#define LMB_BASE_TEXT_H

#include <stddef.h>

/* The bytes in the first character, or 0 if it is a control character or not UTF-8 (Unicode's table 3-7). */
size_t lmb_printable_length(const char *text);

#endif
