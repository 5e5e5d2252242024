#!/bin/bash
# PoCL aborts over a cache that it cannot use or a want of memory, unless pixsort sees it coming.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/../cli/harness.sh"
# shellcheck source=tests/devices/pocl.sh
. "$(dirname "$0")/pocl.sh"

brief+=(--device opencl)

# Gives the test a cache of its own, as one run leaves it, and that run's right.png.
warm() {
    use_pocl
    unset POCL_CACHE_DIR
    if [[ ! -d $work/seed ]]; then
        XDG_CACHE_HOME=$work/seed pixsort in.png "$work/right.png" "${brief[@]}"
    fi
    cp -a "$work/seed" cache
    cp "$work/right.png" .
    mkdir temporary
    export XDG_CACHE_HOME=$PWD/cache TMPDIR=$PWD/temporary
}

still_sorts() {
    exits 0 pixsort in.png out.png "${brief[@]}"
    equal "$(<stderr)" ''
    same_picture right.png out.png
}

# Root heeds a file's mode only once it has no capabilities.
heed_modes() {
    ((EUID == 0)) || return 0
    setpriv --bounding-set -all true || skip "root cannot drop its capabilities here"
    # shellcheck disable=SC2317 # the harness calls it
    pixsort() { setpriv --bounding-set -all --inh-caps -all "$PIXSORT" "$@"; }
}

test_unwritable_cache() {
    warm
    heed_modes
    mv cache/pocl/kcache "temporary/pixsort-cache-$EUID" # spares it a compile
    mkdir -m 500 cache/pocl/kcache
    still_sorts
    POCL_CACHE_DIR=$PWD/in.png/chosen still_sorts
    POCL_CACHE_DIR='' still_sorts
    POCL_CACHE_DIR='' pixsort --list-devices
}

test_failed_build_names_the_cache() {
    warm
    POCL_EXTRA_BUILD_FLAGS='-D 1=1' exits 1 pixsort in.png out.png "${brief[@]}"
    says "could not compile.*delete the folder $PWD/cache/pocl/kcache"
    absent out.png
}

# outlasts_large_file KILOBYTES
outlasts_large_file() {
    fixture noise 4096 4096 1 large.png
    cp in.png last.png
    ulimit -v "$1"
    refuses 1 'large.png: .*memory' in.png large.png last.png --out-dir sorted "${brief[@]}"
    same_picture right.png sorted/in.png
    same_picture right.png sorted/last.png
}

test_batch_outlasts_a_file_that_exhausts_memory() {
    warm
    (ulimit -v 650000 && POCL_MAX_PTHREAD_COUNT=2 pixsort --list-devices) ||
        skip "this build does not start within 650 MB"
    POCL_MAX_PTHREAD_COUNT=2 outlasts_large_file 650000
}

test_the_built_in_device_outlasts_it_too() {
    needs_builtin
    brief+=(--device builtin)
    (ulimit -v 250000 && pixsort in.png right.png "${brief[@]}") ||
        skip "this build does not start within 250 MB"
    outlasts_large_file 250000
}

run_tests "$@"
