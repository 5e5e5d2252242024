# shellcheck shell=bash
# The installed library and manual, as somebody else meets them.

fetch() { install_packages g++ binutils; }

# same WHAT FOUND WANTED
same() {
    [[ $2 == "$3" ]] && return
    printf 'wrong %s:\n%s\nwanted:\n%s\n' "$@" >&2
    return 1
}

check_binary() {
    local declared
    declared=$(sed -n 's/^PIXSORT_API .*\(pixsort_[a-z_]*\)(.*/\1/p' "$root/include/pixsort.h")
    same soname "$(objdump -p "$1" | awk '$1 == "SONAME" { print $2 }')" libpixsort.so.1
    # Its idle threads would crash a host that unloaded it.
    same "marks against unloading" "$(readelf -d "$1" | grep -o NODELETE)" NODELETE
    same exports "$(nm -D --defined-only -j "$1" | sort)" "$(sort <<<"$declared")"
    same "libraries needed" "$(objdump -p "$1" | awk '$1 == "NEEDED" { print $2 }' |
        grep -Ev '^(libc|libm|libpthread|libdl)\.so|^ld-')" ""
    same "calls that print or exit" "$(nm -D --undefined-only -j "$1" |
        grep -E '^_*(v?[fd]?printf|f?puts|putchar|perror|stdout|stderr|[eE]xit|abort)(_chk)?@')" ""
}

# As C++ it must link too, which shows that the names are not mangled.
check_header() {
    local compiler
    for compiler in "gcc -x c -std=c99" "g++ -x c++ -std=c++11"; do
        $compiler -pedantic -Wall -Wextra -Werror -o header - "$@" <<END
#include <pixsort.h>
int main(void) { return !*pixsort_version(); }
END
    done
}

run() {
    local prefix=$root/build/prefix libdir flags
    rm -rf "$prefix"
    CC=gcc build gcc "-Dwerror=$strict" "-Dprefix=$prefix"
    quietly meson install -C "$root/build/gcc" --no-rebuild
    cd "$prefix" || return
    libdir=$(dirname "$(find "$prefix" -name libpixsort.so)")
    export PKG_CONFIG_PATH=$libdir/pkgconfig
    same version "pixsort $(pkg-config --modversion pixsort)" "$(bin/pixsort --version)"
    # shellcheck disable=SC2162 # pkg-config escapes the spaces in a path
    read -a flags < <(pkg-config --cflags --libs pixsort)

    "$root/tests/links/check" share/doc/pixsort
    check_binary "$libdir/libpixsort.so"
    check_header "${flags[@]}"
    gcc -std=c99 -pedantic -o sort_array "$root/examples/sort_array.c" "${flags[@]}"
    LD_LIBRARY_PATH=$libdir ./sort_array
    # A service's account may have no home to keep compiled kernels in, and pixsort_init finds one.
    # The example takes PoCL only if that poses as a GPU.
    env -u XDG_CACHE_HOME -u POCL_CACHE_DIR HOME=/proc/none TMPDIR="$root/build" \
        LD_LIBRARY_PATH="$libdir:$root/build/gcc/tests/devices" LD_PRELOAD=pretender.so \
        ./sort_array | grep 'on Pretender'
}
