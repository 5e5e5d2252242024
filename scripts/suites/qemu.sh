# shellcheck shell=bash
# The built-in device on other processors, under emulation: 64-bit Arm, and x86-64 from before AVX.
# shellcheck source=scripts/lib/cross.sh
. "$root/scripts/lib/cross.sh"

sysroot=$downloads/aarch64

fetch() {
    local link
    [[ $(uname -m) == x86_64 ]] || unavailable "this suite needs an x86-64 machine"
    install_packages qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    # The system's own release, which is that of the cross compiler's C library.
    need_debs aarch64 "$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" arm64 \
        libdeflate-dev libjpeg-dev liblcms2-dev libwebp-dev libtiff-dev zlib1g-dev
    # Some links would lead out of the folder.
    find "$sysroot" -lname '/*' | while read -r link; do
        ln -sfnr "$sysroot$(readlink "$link")" "$link"
    done
}

# check_on INSTRUCTIONS PATTERN COMMAND...: it must choose those, and hold those pins.
check_on() {
    "${@:3}" "$root/data/small.png" /dev/null --device builtin --iters 1 --json |
        grep -oF "built-in ($1)"
    check_pins "${@:2}"
}

run() {
    build_gcc
    begin_extras aarch64
    cross_configure aarch64 "$sysroot" -Dtests=false -Doptimization=2
    quietly ninja -C "$root/build/aarch64" src/cli/pixsort
    unset PIXSORT_CPU
    export PIXSORT_TEST_DEVICE=builtin
    # The Cortex-A53 has only what every 64-bit Arm does.
    check_on NEON . qemu-aarch64 -cpu cortex-a53 -L "$sysroot" "$root/build/aarch64/src/cli/pixsort"
    local few='^(full-tiny|range|disc-resident|box-large|table)$'
    check_on SSE2 "$few" qemu-x86_64 -cpu qemu64 "$pixsort"
    # This one has AVX but not AVX2.
    check_on SSE2 '^range$' qemu-x86_64 -cpu SandyBridge,check=off "$pixsort"
    check_on AVX2 "$few" qemu-x86_64 -cpu Haswell,check=off "$pixsort"
}
