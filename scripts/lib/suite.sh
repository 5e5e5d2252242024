# shellcheck shell=bash
# What the files in scripts/suites may call. Each defines `run`, and may define `fetch`, which
# installs what it needs and must cost nothing the second time. Both stop at their first error.

# shellcheck source=scripts/lib/setup.sh
. "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
# shellcheck source=scripts/lib/checks.sh
. "$root/scripts/lib/checks.sh"

strict=false
downloads=${XDG_CACHE_HOME:-$HOME/.cache}/pixsort
pixsort=$root/build/gcc/src/cli/pixsort # once build_gcc has made it

install_for_tests() {
    install_for_build ocl-icd-libopencl1 pocl-opencl-icd libcmocka-dev libpng-dev scdoc
}

# What the command's tests call. No build needs them.
install_test_tools() {
    install_packages ffmpeg imagemagick libjxl-tools libavif-bin libheif-examples parallel jq zsh fish
}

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

install_for_sanitizers() {
    install_test_tools
    need_program clang
    install_packages libclang-rt-dev || true # older releases have it in clang's own package
}

# is_complete NAME REQUEST...: whether $downloads/NAME is marked as holding just that.
is_complete() { [[ -f $downloads/$1/complete && $(<"$downloads/$1/complete") == "${*:2}" ]]; }
mark_complete() { echo "${*:2}" >"$downloads/$1/complete"; }

# need_conda NAME MICROMAMBA ARGUMENT...: installs packages of conda-forge in $downloads/NAME.
need_conda() {
    local prefix=$downloads/$1
    ! is_complete "$@" || return 0
    command -v micromamba >/dev/null || install_packages micromamba 2>/dev/null ||
        unavailable "the $1 files come from conda-forge, through micromamba, which apt lacks here;" \
            "get that one program from the mamba project, put it on PATH and run this again"
    say "installing $1 from conda-forge in $prefix"
    quietly micromamba create --yes --prefix "$prefix" --override-channels -c conda-forge "${@:2}" ||
        unavailable "micromamba could not install $1"
    mark_complete "$@"
}

# begin_apt FOLDER TYPE RELEASE [ARCHITECTURE]: sets $side_apt to an apt-get for that release of
# Debian, from the system's own mirrors. TYPE is deb or deb-src. It takes nothing to be installed,
# keeps its lists and downloads in FOLDER, and leaves the system's alone.
begin_apt() {
    local architecture=${4:-$(dpkg --print-architecture)}
    local keys=/usr/share/keyrings/debian-archive-keyring.gpg
    mkdir -p "$1"/{lists,archives}/partial
    # The codename's ending stays, as in -security.
    # shellcheck disable=SC2016 # apt's own syntax
    apt-get indextargets --format '$(REPO_URI) $(CODENAME) main' 'Origin: Debian' | sort -u |
        sed -E "s/ [a-z]+/ $3/; s|^|$2 [signed-by=$keys] |" >"$1/sources.list"
    [[ -s $1/sources.list ]] || unavailable "this needs Debian, with its package lists"
    side_apt=(apt-get -qq -y --no-install-recommends -o "Dir::Etc::sourcelist=$1/sources.list"
        -o Dir::Etc::sourceparts=- -o "Dir::State=$1" -o "Dir::Cache=$1"
        -o Dir::State::status=/dev/null -o Acquire::Languages=none
        -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture")
    quietly "${side_apt[@]}" update || unavailable "could not download the lists of Debian $3"
}

# need_debs NAME RELEASE ARCHITECTURE PACKAGE...: unpacks them, and all that they need, in
# $downloads/NAME.
need_debs() {
    local prefix=$downloads/$1 package
    ! is_complete "$@" || return 0
    say "unpacking $1 from Debian $2 in $prefix"
    rm -rf "$prefix"
    begin_apt "$prefix/apt" deb "$2" "$3"
    quietly "${side_apt[@]}" install --download-only "${@:4}" || unavailable "could not download $1"
    for package in "$prefix"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$prefix"; done
    rm -rf "$prefix/apt"
    mark_complete "$@"
}

# run_tests BUILD [MESON TEST OPTION...]: builds what those tests need, and runs them.
run_tests() {
    local command=(meson test -C "$root/build/$1" --print-errorlogs "${@:2}")
    # Meson takes finding nothing to run for success.
    if [[ $("${command[@]}" --list) == *"No suitable tests"* ]]; then
        say "there are no tests for: ${command[*]}"
        return 1
    fi
    "${command[@]}" | sed -Eu '/^(\[[0-9]+\/[0-9]+\] |ninja: (Entering|no work))/d' # the build's chatter
}

# run_named_tests BUILD NAME...
run_named_tests() {
    local name listed
    listed=$(meson test -C "$root/build/$1" --list)
    # Meson passes over a name that it does not know.
    for name in "${@:2}"; do
        grep -q " / $name$" <<<"$listed" || { say "there is no test named $name" && return 1; }
    done
    run_tests "$@" --timeout-multiplier 4
}

build_gcc() { CC=gcc build gcc "-Dwerror=$strict"; }

# A few pins that launch most kinds of kernel in few builds, for runs in which a build is slow.
each_kernel='^(full-gradient|sparse|range|box-large|disc-resident|disc-rings|target-reach)$'
# shellcheck disable=SC2034 # the suites use it
each_feature=$each_kernel'|^(range-seams|disc-reach|target-fade|table-(missing|wide|many|long))$'

# check_pins PATTERN COMMAND...: that command for pixsort must give the pinned results of the cases
# whose names match. It needs build_gcc.
check_pins() {
    local start=$SECONDS count
    count=$(PIXSORT_TEST_PINS=$1 FIXTURE=$root/build/gcc/tests/cli/fixture \
        "$root/tests/pins/run" "${@:2}" | grep -c '^ok')
    echo "$count pins hold, in $((SECONDS - start)) s"
}

# use_runtime NAME: from here on, the tests run on the OpenCL runtime that need_conda installed.
use_runtime() {
    export OCL_ICD_VENDORS=$downloads/$1/etc/OpenCL/vendors PIXSORT_TEST_DEVICE=opencl
    unset OCL_ICD_FILENAMES
    # The system's C++ library comes in first, with libtiff, and is too old for these runtimes.
    export LD_PRELOAD=$downloads/$1/lib/libstdc++.so.6
    "$pixsort" --list-devices
}

# test_under_oclgrind "OCLGRIND OPTIONS" MESON TEST OPTION...
test_under_oclgrind() {
    build_gcc
    PIXSORT_TEST_DEVICE=opencl PIXSORT_TEST_SMALL=1 run_tests gcc "${@:2}" --timeout-multiplier 4 \
        --no-suite={builtin,repeat} --wrapper "'$root/scripts/under-oclgrind' $1"
}
