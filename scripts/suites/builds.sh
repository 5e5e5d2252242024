# shellcheck shell=bash
# Other compilers and flags must give the pinned pixels.

fetch() {
    need_program clang
    need_program jq
}

# try_build NAME [MESON OPTION...]
try_build() {
    configure "$@" "-Dwerror=$strict" -Dc_args=-march=native
    run_tests "$1" --suite cells --suite motion --suite pins
}

# The structs that cross to a device assert their sizes, and must have no padding on any host.
check_layouts() {
    local header target
    for header in "$root"/kernels/{types.h,device/check.h}; do
        [[ $(grep -c '^typedef struct' "$header") == "$(grep -cE '^HAS_BYTES|^typedef char' "$header")" ]] ||
            { echo "a struct in $header does not assert its size" >&2 && return 1; }
        for target in i386-linux-gnu armv7-linux-gnueabihf x86_64-windows-gnu aarch64-apple-darwin; do
            clang --target=$target -ffreestanding -fsyntax-only -Wpadded -Werror -xc "$header"
        done
    done
}

# hide_clang FOLDER: fills it with the system's other programs.
hide_clang() {
    rm -rf "$1" && mkdir "$1"
    find /usr/bin -maxdepth 1 ! -type d ! -name 'clang*' -exec ln -st "$1" {} +
}

# Where `clang` is too old, Meson must take one with a version in its name.
check_old_clang() (
    local folder=$root/build/old-clang
    rm -rf "$folder" && mkdir -p "$folder/bin"
    printf '#!/bin/sh\necho clang version 11.0.1\n' >"$folder/bin/clang"
    chmod +x "$folder/bin/clang"
    ln -s "$(command -v clang)" "$folder/bin/clang-30"
    PATH=$folder/bin:$PATH CC=gcc configure old-clang/build -Dbuiltin=enabled -Dtests=false
    grep -qF "$folder/bin/clang-30" "$folder/build/build.ninja"
)

# Meson must pass over the filter, and its test must say so.
check_without_frei0r() {
    CC=gcc configure no-frei0r -Dfrei0r=disabled
    run_tests no-frei0r --suite frei0r --no-rebuild | grep SKIP
}

run() {
    check_without_frei0r
    check_layouts
    check_old_clang
    CC=clang try_build clang
    # The next also has no built-in device. It must say so, and sort through OpenCL.
    hide_clang "$root/build/no-clang"
    export PATH=$root/build/no-clang
    # ISO C mode alone keeps gcc from fusing multiplies and adds, and a packager may not use it.
    CC=gcc try_build native -Dc_std=gnu11
    grep -o 'no clang.*left out' "$root/build/native/meson-logs/meson-log.txt"
    run_named_tests native devices_{builtin,choosing} frei0r_host
}
