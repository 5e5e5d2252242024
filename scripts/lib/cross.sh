# shellcheck shell=bash
# Building on Debian for other systems. Each has a file in packaging/cross, and a folder of extras:
# the headers and libraries that neither its compiler nor conda-forge brings.
# shellcheck disable=SC2154 # root, downloads and strict come from suite.sh, which is read first

# need_codecs NAME PLATFORM: installs another system's picture libraries in $downloads/NAME.
need_codecs() {
    need_conda "$1" --platform "$2" libjpeg-turbo libdeflate libwebp-base libtiff lcms2 zlib
}

# begin_extras SYSTEM: sets $extras. It holds stb as most systems have it: headers, and no stb.pc.
begin_extras() {
    extras=$root/build/$1-extras
    rm -rf "$extras"
    mkdir -p "$extras"/{include,lib}
    ln -s /usr/include/{stb,CL} "$extras/include"
}

# describe_library NAME LINK_FLAGS: lets Meson find it among the extras.
describe_library() {
    printf 'Name: %s\nDescription: -\nVersion: 0\nLibs: %s\n' "$1" "$2" >"$extras/lib/$1.pc"
}

# The functions of OpenCL 1.2, which is all that macOS and Wine have.
opencl_functions() {
    gcc -E -P -DCL_TARGET_OPENCL_VERSION=120 /usr/include/CL/cl.h | grep -oE '\bcl[A-Z]\w*\(' |
        tr -d '(' | sort -u
}

# cross_configure SYSTEM CODECS [MESON OPTION...]: sets up build/SYSTEM.
cross_configure() {
    printf "[constants]\nextras = '%s'\ncodecs = '%s'\n" "$extras" "$2" >"$extras/places.ini"
    configure "$1" --cross-file "$extras/places.ini" --cross-file "$root/packaging/cross/$1.ini" \
        "-Dwerror=$strict" "${@:3}"
}

install_for_windows() {
    need_codecs windows win-64 # first, as it is what may not be had
    install_for_build gcc-mingw-w64-x86-64-win32 scdoc mandoc zip jq
}
