#include "io/c_locale.h"

bool lmb_c_locale_enter(lmb_c_locale *guard, lmb_error *error) {
    guard->own = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!guard->own) return LMB_FAIL(error, LMB_ERROR_SYSTEM, "cannot switch to the \"C\" locale");
    guard->previous = uselocale(guard->own);
    return true;
}

void lmb_c_locale_leave(lmb_c_locale *guard) {
    uselocale(guard->previous);
    freelocale(guard->own);
}
