#!/bin/sh
# Usage: check-core-symbols.sh LIBRARY.a
# The core has no files, no printing, no global state, and nothing from libm that platforms round differently. This
# prints each symbol that says otherwise.
set -eu
exact='(sqrt|floor|ceil|trunc|round|rint|nearbyint|fabs|copysign|fmod|frexp|ldexp|scalbn|nextafter|ll?rint|ll?round)f?'
memory='malloc|calloc|free|mem(cpy|move|set|cmp|chr)|bcmp|qsort|bsearch'
text='str(len|cmp|ncmp|chr|rchr|str|spn|cspn|cpy|toul|toull)|v?snprintf'
threads='pthread_[a-z_]+|sched_(yield|getaffinity)|__sched_cpucount|sysconf'
compiler='__cpu_(model|features2|indicator_init)|__stack_chk_(fail|guard)|_GLOBAL_OFFSET_TABLE_|__assert_fail'
helpers='__(mem[a-z]+|v?snprintf)_chk|__popcount[ds]i2|__aarch64_[a-z0-9_]+'

symbols=$(nm --format=sysv --print-file-name "$1")
echo "$symbols" | awk -F' *[|] *' -v allowed="^(lmb_.*|$exact|$memory|$text|$threads|$compiler|$helpers)\$" '
    function complain(what) { print object ": " what; failed = 1 }
    NF < 7 { next }
    { name = object = $1; sub(/.*:/, "", name); sub(/:[^:]*$/, "", object) }
    $3 == "U" && name !~ allowed { complain("imports " name) }
    $3 ~ /^[BDRT]$/ && name !~ /^lmb_/ { complain(name " lacks the lmb_ prefix") }
    $3 ~ /^[BbCDd]$/ && $7 !~ /^\.data\.rel\.ro/ { complain(name " is global state") }
    END { exit failed }'
