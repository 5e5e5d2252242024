# shellcheck shell=bash
# Compiles and links for macOS. Nothing is run.
# shellcheck source=scripts/lib/cross.sh
. "$root/scripts/lib/cross.sh"

fetch() {
    need_conda zig zig
    CONDA_OVERRIDE_OSX=11.0 need_codecs macos osx-arm64
}

# library_stub INSTALLED_PATH FUNCTION...: all that a linker needs of a library.
library_stub() {
    cat <<END
--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos ]
install-name: $1
exports:
  - targets: [ arm64-macos ]
    symbols: [ $(printf '_%s\n' "${@:2}" | paste -sd ,) ]
...
END
}

# Zig has Apple's C library, but not its iconv or its OpenCL. The headers of that are Khronos's.
stand_in_for_apple() {
    local framework=$extras/OpenCL.framework functions
    library_stub /usr/lib/libiconv.2.dylib iconv{,_open,_close} >"$extras/lib/libiconv.tbd"
    mkdir "$framework"
    ln -s /usr/include/CL "$framework/Headers"
    mapfile -t functions < <(opencl_functions)
    library_stub /System/Library/Frameworks/OpenCL.framework/Versions/A/OpenCL "${functions[@]}" \
        >"$framework/OpenCL.tbd"
    describe_library OpenCL "-F$extras -framework OpenCL"
    echo "Cflags: -F$extras" >>"$extras/lib/OpenCL.pc"
}

run() {
    export PATH=$downloads/zig/bin:$root/packaging/cross:$PATH ZIG_GLOBAL_CACHE_DIR=$downloads/zig/cache
    begin_extras macos
    stand_in_for_apple
    cross_configure macos "$downloads/macos" -Dtests=false -Doptimization=0
    quietly ninja -C "$root/build/macos"
    local file
    for file in cli/pixsort lib/libpixsort.1.dylib; do
        # Mach-O's mark, for 64-bit Arm.
        [[ $(od -An -tx1 -N8 "$root/build/macos/src/$file") == ' cf fa ed fe 0c 00 00 01' ]]
        grep -qaF OpenCL.framework "$root/build/macos/src/$file"
        echo "linked $file"
    done
}
