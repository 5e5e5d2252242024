# shellcheck shell=bash
# Building on Debian for other systems. Each has a file in packaging/cross, and a folder of extras:
# the headers and libraries that come with neither its compiler nor its codecs.
# shellcheck disable=SC2154 # root and strict come from suite.sh, which is read first

# begin_extras SYSTEM: sets $extras. It holds stb as most systems have it: headers, and no stb.pc.
begin_extras() {
    extras=$root/build/$1-extras
    rm -rf "$extras"
    mkdir -p "$extras"/{include,lib}
    ln -s /usr/include/{stb,CL,frei0r.h} "$extras/include"
}

# describe_library NAME LINK_FLAGS [VERSION]: lets Meson find it among the extras.
describe_library() {
    printf 'Name: %s\nDescription: -\nVersion: %s\nLibs: %s\n' \
        "$1" "${3:-0}" "$2" >"$extras/lib/$1.pc"
}

# libheif is loaded at run time, so this machine's headers are all that a build needs.
offer_libheif() {
    ln -s "$(pkg-config --variable includedir libheif)/libheif" "$extras/include"
    describe_library libheif "" "$(pkg-config --modversion libheif)"
}

# cross_configure SYSTEM CODECS [MESON OPTION...]: sets up build/SYSTEM.
cross_configure() {
    printf "[constants]\nextras = '%s'\ncodecs = '%s'\n" "$extras" "$2" >"$extras/places.ini"
    configure "$1" --cross-file "$extras/places.ini" --cross-file "$root/packaging/cross/$1.ini" \
        -D{builtin,frei0r}=enabled "-Dwerror=$strict" "${@:3}"
}
