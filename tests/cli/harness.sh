# shellcheck shell=bash
# Runs each function named test_* in a fresh folder that holds a small in.png, and reports in TAP.
# A test fails at its first failing command. PIXSORT and FIXTURE name the two programs.

export LC_ALL=C

pixsort() { "$PIXSORT" "$@"; }
fixture() { "$FIXTURE" "$@"; }
to_full_device() { pixsort "$@" >/dev/full; }

fail() {
    printf '%s\n' "$*" >&2
    exit 1
}

skip() {
    printf '%s' "$*" >"$work/skipped"
    exit 0
}

needs() { command -v "$1" >/dev/null || skip "$1 is not installed"; }
needs_builtin() { [[ $HAS_BUILTIN == true ]] || skip "this build lacks the built-in device"; }

equal() { [[ $1 == "$2" ]] || fail "got '$1', wanted '$2'"; }
says() { grep -qaE -- "$1" "${2:-stderr}" || fail "no '$1' in: $(<"${2:-stderr}")"; }
lacks() { if grep -qaE -- "$1" "$2"; then fail "'$1' in $2"; fi; }
absent() { [[ ! -e $1 ]] || fail "$1 exists"; }
lines() { wc -l <"$1"; }
no_litter() { equal "$(find . -name '.pixsort-*')" ""; }

# exits STATUS COMMAND...: leaves what it printed in the files stdout and stderr.
exits() {
    local status=0
    "${@:2}" >stdout 2>stderr || status=$?
    ((status == $1)) || fail "exit $status, wanted $1, from ${*:2}: $(<stderr)"
}

# refuses STATUS PATTERN ARGUMENTS...: pixsort says exactly one line, which matches.
refuses() {
    exits "$1" pixsort "${@:3}"
    equal "$(lines stderr)" 1
    says "^pixsort: .*($2)"
}

size() { fixture dump "$1" | sed -n 1p; }
pixels() { fixture dump "$1" | sed 1d; }
visible() { pixels "$1" | sed '/0000$/d' | sort; }

# Both fail on a file that cannot be read, since an empty dump is no match for anything.
same_picture() {
    fixture dump "$1" >"$work/first"
    fixture dump "$2" | cmp -s "$work/first" - || fail "$1 and $2 differ"
}

same_pixels() {
    visible "$1" >"$work/first"
    visible "$2" | cmp -s "$work/first" - || fail "$1 and $2 hold different pixels"
}

rearranged() {
    same_pixels "$1" "$2"
    [[ $(fixture dump "$1") != "$(fixture dump "$2")" ]] || fail "$2 is only a copy of $1"
}

# The text of a PNG's Software chunk: it follows the chunk's length, type and keyword.
recipe() {
    local at length
    at=$(grep -abo -m1 tEXtSoftware "$1" | sed 's/:.*//;q')
    length=$(od -An -tu4 --endian=big -j $((at - 4)) -N4 "$1")
    dd if="$1" bs=1 skip=$((at + 13)) count=$((length - 9)) status=none
}

# The same, without its pictures' hashes.
recipe_of_options() { recipe "$1" | sed -E 's/FILE:[0-9a-f]{16}/FILE/g'; }

# json FILTER: holds for the array of the lines in the file stdout.
json() {
    needs jq
    jq -es "$1" stdout >/dev/null || fail "not ($1) in: $(<stdout)"
}

# on_terminal ARGUMENTS...: runs pixsort with stdout and stderr on a terminal, and prints its screen.
on_terminal() { SHELL=$BASH script -qec "$(printf '%q ' "$PIXSORT" "$@")" /dev/null </dev/null; }

# Starts pixsort in the background as $child.
start() {
    "$PIXSORT" "$@" >stdout 2>stderr &
    child=$!
}

# Waits, for as long as $child lives, until a file exists.
await() {
    until [[ -e $1 ]]; do
        kill -0 "$child" 2>/dev/null || fail "pixsort ended before making $1: $(<stderr)"
        sleep 0.01
    done
}

ends_with() {
    local status=0
    wait "$child" || status=$?
    child=
    ((status == $1)) || fail "exit $status, wanted $1: $(<stderr)"
}

run_test() {
    set -Eeuo pipefail
    child=
    trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
    trap '[[ -z $child ]] || kill -KILL "$child"' EXIT
    mkdir "$work/$1"
    cd "$work/$1"
    fixture noise 12 10 1 in.png
    "$1"
}

run_tests() {
    local names name number=0 status title
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    mapfile -t names < <(compgen -A function "test_${1:-}")
    echo "1..${#names[@]}"
    for name in "${names[@]}"; do
        rm -f "$work/skipped"
        (run_test "$name") >"$work/log" 2>&1 # not in a condition, which would switch off set -e
        status=$?
        title=${name#test_}
        title="$((++number)) ${title//_/ }"
        if ((status != 0)); then
            echo "not ok $title"
            sed "s/^/$name: /" "$work/log" >&2 # which is the stream that Meson shows
        elif [[ -e $work/skipped ]]; then
            echo "ok $title # SKIP $(<"$work/skipped")"
        else
            echo "ok $title"
        fi
    done
}
