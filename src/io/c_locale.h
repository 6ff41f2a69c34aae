/* Keeps the calling thread in the "C" locale while numbers are read or written as text, whatever the host has set. Each
 * system's file in system/ defines these. */
#ifndef LIMBER_IO_C_LOCALE_H
#define LIMBER_IO_C_LOCALE_H

#include <limber/support.h>

typedef struct lmb_c_locale {
    void *own, *previous;
    int previous_scope; /* On Windows, whether the thread had a locale of its own. */
} lmb_c_locale;

/* Each one that succeeds needs a `lmb_c_locale_leave` on the same thread. They may nest. */
bool lmb_c_locale_enter(lmb_c_locale *guard, lmb_error *error);
void lmb_c_locale_leave(lmb_c_locale *guard);

#endif
