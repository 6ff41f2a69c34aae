#!/bin/sh
# shellcheck source=test/scripts/expect.sh
. "$(dirname "$0")/expect.sh"

check_code() {
    printf '#include <math.h>\n#include <stdio.h>\n%s\n' "$1" >code.c
    "${CC:-cc}" -fPIC -c code.c && ar rc core.a code.o && check-core-symbols.sh core.a
}

expect 0 '' check_code 'double lmb_f(double x) { return floor(sqrt(x)); }'
expect 0 '' check_code 'const char *const lmb_names[] = {"a"};'
expect 1 '*code.o: imports sinf' check_code 'float lmb_f(float x) { return sinf(x); }'
expect 1 '*imports fopen*' check_code 'void *lmb_f(void) { return fopen("a", "r"); }'
expect 1 '*imports puts' check_code 'void lmb_f(void) { puts("a"); }'
expect 1 '*calls* is global state' check_code 'int lmb_f(void) { static int calls; return ++calls; }'
expect 1 '*helper lacks the lmb_ prefix' check_code 'void helper(void) {}'
