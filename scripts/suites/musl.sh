# shellcheck shell=bash
# Builds with musl, and runs on it. Debian has no codecs or OpenCL for musl, so its usual ones are
# loaded, with tests/ports/glibc_names.c.
# shellcheck source=scripts/lib/cross.sh
. "$root/scripts/lib/cross.sh"

fetch() {
    [[ $(uname -m) == x86_64 ]] || unavailable "this suite needs an x86-64 machine"
    need_program musl-gcc musl-tools
}

# The compiler must not see glibc's headers or its libc.so, so the others are picked out.
borrow_libraries() {
    dpkg -L libjpeg62-turbo-dev libdeflate-dev libtiff-dev liblcms2-dev zlib1g-dev libcmocka-dev |
        grep -E '^/usr/include/(x86_64-linux-gnu/)?[^/]*\.h$' | xargs ln -st "$extras/include"
    ln -s /usr/include/webp "$extras/include"
    local pair
    for pair in libjpeg:jpeg libdeflate:deflate libtiff-4:tiff libwebp:webp libwebpdemux:webpdemux \
        lcms2:lcms2 zlib:z cmocka:cmocka; do
        ln -s "/usr/lib/x86_64-linux-gnu/lib${pair#*:}.so" "$extras/lib"
        describe_library "${pair%:*}" "-L$extras/lib -l${pair#*:}"
    done
    musl-gcc -D_GNU_SOURCE -shared -fPIC -O "$root/tests/ports/glibc_names.c" \
        -o "$extras/lib/libglibc-names.so"
    # Some of them ask for glibc's loader by name.
    ln -s libglibc-names.so "$extras/lib/ld-linux-x86-64.so.2"
}

run() {
    begin_extras musl
    borrow_libraries
    cross_configure musl "" -Doptimization=1
    run_tests musl --suite={base,formats,pins,opencl} --no-suite slow
}
