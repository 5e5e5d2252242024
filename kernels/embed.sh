#!/bin/sh
# Writes a C file that holds the sources as one string: embed.sh SYMBOL OUTPUT SOURCE...
# The #line marks make a kernel's compile errors name the real file.
set -eu
symbol=$1 output=$2
shift 2
{
    printf 'extern const char %s[];\nconst char %s[] = {\n' "$symbol" "$symbol"
    for source; do
        printf '#line 1 "%s"\n' "${source##*/}"
        cat "$source"
    done | od -An -v -to1 | sed "s/ \([0-7]*\)/'\\\\\1',/g"
    printf '0};\n'
} >"$output"
