# shellcheck shell=bash
# Makes the zip for Windows, and runs what is in it under Wine.
# shellcheck source=scripts/lib/windows.sh
. "$root/scripts/lib/windows.sh"

export WINEPREFIX=$downloads/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='

fetch() {
    [[ $(uname -m) == x86_64 ]] || unavailable "this suite needs an x86-64 machine"
    install_for_windows
    install_packages wine wine64 unzip ffmpeg libtiff-tools
    [[ ! -f $WINEPREFIX/complete ]] || return 0
    env -u DISPLAY wineboot --init &>/dev/null 8>&-
    wineserver --wait
    touch "$WINEPREFIX/complete"
}

run() {
    local folder=$root/build/windows-zip options=()
    build_gcc
    rm -rf "$folder"
    if $strict; then options=(--strict); fi
    unzip -q "$("$root/scripts/package-windows" "${options[@]}" "$folder")" -d "$folder"
    # Otherwise the server and its services would start afresh for each command.
    unset DISPLAY
    trap 'wineserver --kill' EXIT
    LC_ALL=C.UTF-8 wineserver --persistent
    LC_ALL=C.UTF-8 wineboot &>/dev/null
    PACKAGE=$(echo "$folder"/*/)
    export PACKAGE
    unset PIXSORT_TEST_DEVICE
    check_pins "$each_kernel" "$root/tests/ports/under-wine" --device opencl
    WINEDLLOVERRIDES+=';opencl=' # from here on, there is no OpenCL
    check_pins . "$root/tests/ports/under-wine"
    PIXSORT_CPU=baseline check_pins "$each_kernel" "$root/tests/ports/under-wine"
    LINUX_PIXSORT=$pixsort FIXTURE=$root/build/gcc/tests/cli/fixture "$root/tests/ports/windows.sh" |
        tee "$folder/results"
    [[ $(grep -c '^ok' "$folder/results") == "$(sed -n 's/^1\.\.//p' "$folder/results")" ]]
}
