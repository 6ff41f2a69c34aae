#!/bin/sh
# shellcheck source=test/scripts/expect.sh
. "$(dirname "$0")/expect.sh"

# Usage: check_library RECORDED DECLARATIONS DEFINITIONS
check_library() {
    echo "$1" | tr ' ' '\n' >record.txt
    printf '#define LMB_API __attribute__((visibility("default")))\n%b\n' "$2" >api.h
    printf '#include <stdio.h>\n#include "api.h"\nint lmb_hidden(void) { return puts(""); }\n%s\n' "$3" >code.c
    "${CC:-cc}" -fPIC -fvisibility=hidden -c code.c
    case $library in
    *.a) ar rc "$library" code.o ;;
    *) "${CC:-cc}" -shared -s -o "$library" code.o ;;
    esac
    check-exports.sh record.txt "$library" api.h
}

declare_a='LMB_API void lmb_a(void);' define_a='void lmb_a(void) {}'
declare_b='LMB_API const char *\nlmb_b(void (*f)(void));' define_b='const char *lmb_b(void (*f)(void)) { f(); return ""; }'
both="$declare_a\n$declare_b"
for library in code.a code.so; do
    expect 0 '' check_library 'lmb_a lmb_b' "$both" "$define_a $define_b"
    expect 1 'lmb_b is recorded but not exported*it' check_library 'lmb_a lmb_b' "$declare_a" "$define_a $define_b"
    expect 1 'lmb_b is exported but not recorded*record.txt' check_library lmb_a "$both" "$define_a $define_b"
    expect 1 'lmb_b is declared but not defined' check_library lmb_a "$both" "$define_a"
    expect 1 'lmb_c is exported but in no header' check_library 'lmb_a lmb_c' "$declare_a" "$define_a LMB_API int lmb_c = 1;"
done
expect 1 '*absent.a*' check-exports.sh record.txt absent.a api.h
