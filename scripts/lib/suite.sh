# shellcheck shell=bash
# What the files in scripts/suites may call. Each defines `run`, and may define `fetch`, which
# installs what it needs and must cost nothing the second time. Both stop at their first error.

# shellcheck source=scripts/lib/setup.sh
. "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
# shellcheck source=scripts/lib/checks.sh
. "$root/scripts/lib/checks.sh"

strict=false
downloads=${XDG_CACHE_HOME:-$HOME/.cache}/pixsort

install_for_tests() { install_for_build pocl-opencl-icd libcmocka-dev libpng-dev scdoc; }

# What the command's tests call. No build needs them.
install_test_tools() { install_packages ffmpeg imagemagick libjxl-tools parallel jq zsh fish; }

# Ends the suite.
unavailable() {
    say "$@"
    if $strict; then exit 1; else exit "$SKIPPED"; fi
}

# need_program PROGRAM [PACKAGE]: ends the suite unless the program is there or can be installed.
need_program() {
    command -v "$1" >/dev/null || { install_packages "${2:-$1}" && command -v "$1" >/dev/null; } ||
        unavailable "this suite needs $1, which is not to be had here; install it to run the suite"
}

# need_conda NAME MICROMAMBA ARGUMENT...: installs packages of conda-forge in $downloads/NAME.
need_conda() {
    local prefix=$downloads/$1
    # The marker holds the request, so that a changed one is installed afresh.
    [[ ! -f $prefix/complete || $(<"$prefix/complete") != "${*:2}" ]] || return 0
    command -v micromamba >/dev/null || install_packages micromamba 2>/dev/null ||
        unavailable "the $1 files come from conda-forge, through micromamba, which apt lacks here;" \
            "get that one program from the mamba project, put it on PATH and run this again"
    say "installing $1 from conda-forge in $prefix"
    quietly micromamba create --yes --prefix "$prefix" --override-channels -c conda-forge "${@:2}" ||
        unavailable "micromamba could not install $1"
    echo "${*:2}" >"$prefix/complete"
}

# run_tests BUILD [MESON TEST OPTION...]
run_tests() {
    local command=(meson test -C "$root/build/$1" --no-rebuild --print-errorlogs "${@:2}")
    # Meson takes finding nothing to run for success.
    if [[ $("${command[@]}" --list) == *"No suitable tests"* ]]; then
        say "there are no tests for: ${command[*]}"
        return 1
    fi
    "${command[@]}"
}

build_gcc() { CC=gcc build gcc "-Dwerror=$strict"; }

# sort_samples BUILD NAME: uses every computation of the host's that bears on a result.
sort_samples() (
    local pixsort=$root/build/$1/src/cli/pixsort
    rm -rf "$root/build/pixels/$2"
    mkdir -p "$root/build/pixels/$2"
    cd "$root/build/pixels/$2" || exit
    ln -s "$root/data" data
    # At once, as a compile of the kernels keeps only one core busy.
    xargs -L 1 -P "$(nproc)" "$pixsort" <<END
data/small.png full.png --effort fast
data/small.png fixed.png --radius 3 --iters 50 --space oklab
data/small.png range.png --radius 9:2 --space rgb
data/sample.png ladder.png --shape data/heart.png --fit --shuffle --iters 20
data/small.png guided.png --guide data/sketch.png --effort fast
data/small.png layout.png --layout random --effort fast
data/small.png target.png --target data/sample.png --animate target.apng --frames 5
END
    rm data
)

sort_reference() {
    build_gcc
    sort_samples gcc reference
}

# same_pixels BUILD NAME: compares with what sort_reference made.
same_pixels() {
    sort_samples "$1" "$2"
    diff -r "$root/build/pixels/reference" "$root/build/pixels/$2"
    echo "$2 gives the same pixels"
}

# test_runtime NAME [MESON TEST OPTION...]: the tests and the sample sorts on the OpenCL runtime
# that need_conda installed.
test_runtime() {
    sort_reference
    export OCL_ICD_VENDORS=$downloads/$1/etc/OpenCL/vendors
    unset OCL_ICD_FILENAMES PIXSORT_TEST_DEVICE
    # The system's C++ library comes in first, with libtiff, and is too old for these runtimes.
    export LD_PRELOAD=$downloads/$1/lib/libstdc++.so.6
    "$root/build/gcc/src/cli/pixsort" --list-devices
    run_tests gcc --timeout-multiplier 2 "${@:2}"
    same_pixels gcc "$1"
}

# test_under_oclgrind "OCLGRIND OPTIONS" MESON TEST OPTION...
test_under_oclgrind() {
    build_gcc
    unset PIXSORT_TEST_DEVICE
    PIXSORT_TEST_SMALL=1 run_tests gcc "${@:2}" --timeout-multiplier 4 \
        --wrapper "'$root/scripts/under-oclgrind' $1"
}
