# shellcheck shell=bash
# Compiles and links for macOS. Nothing is run.
# shellcheck source=scripts/lib/cross.sh
. "$root/scripts/lib/cross.sh"

fetch() {
    need_conda zig zig
    CONDA_OVERRIDE_OSX=11.0 need_conda macos --platform osx-arm64 \
        libjpeg-turbo libdeflate libwebp-base libtiff lcms2 zlib
}

# Zig has Apple's C library, but not its iconv, of which a linker needs only the names. Khronos's
# headers stand in for its OpenCL's.
stand_in_for_apple() {
    ln -s /usr/include/CL "$extras/include/OpenCL"
    cat >"$extras/lib/libiconv.tbd" <<END
--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos ]
install-name: /usr/lib/libiconv.2.dylib
exports:
  - targets: [ arm64-macos ]
    symbols: [ _iconv, _iconv_open, _iconv_close ]
...
END
}

run() {
    export PATH=$downloads/zig/bin:$root/packaging/cross:$PATH ZIG_GLOBAL_CACHE_DIR=$downloads/zig/cache
    begin_extras macos
    stand_in_for_apple
    offer_libheif
    cross_configure macos "$downloads/macos" -Dheif=enabled -Dtests=false -Doptimization=0
    quietly ninja -C "$root/build/macos"
    local file
    for file in cli/pixsort lib/libpixsort.1.dylib; do
        # Mach-O's mark, for 64-bit Arm.
        [[ $(od -An -tx1 -N8 "$root/build/macos/src/$file") == ' cf fa ed fe 0c 00 00 01' ]]
        grep -qaF OpenCL.framework "$root/build/macos/src/$file"
        echo "linked $file"
    done
}
