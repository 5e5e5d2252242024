# shellcheck shell=bash
# Mesa's rusticl, which is what Linux gives AMD, Intel and Apple GPUs. Here it drives llvmpipe,
# through the same compiler. Debian 13's must give the pinned pixels, and Debian 12's be refused.

unpack_mesa() {
    local prefix=$downloads/mesa-$1
    need_debs "mesa-$1" "$1" "$(dpkg --print-architecture)" mesa-opencl-icd
    rm -rf "$prefix/usr/lib/clc"
    # Mesa seeks clang's headers beside the folder that holds its library.
    ln -sfn "$prefix"/usr/lib/llvm-*/lib "$prefix/usr/lib/lib"
}

fetch() {
    # Mesa reads this library from a fixed path, and any version will do.
    compgen -G '/usr/lib/clc/spirv64-*' >/dev/null || install_packages libclc-15 ||
        unavailable "this suite needs libclc"
    unpack_mesa trixie
    unpack_mesa bookworm
}

# use_mesa RELEASE: sets $on_mesa to a command that runs pixsort with that release's loader and
# libraries, and ends a hang. Device 0 is llvmpipe, and `gpu` is the same posing as a GPU.
use_mesa() {
    local prefix=$downloads/mesa-$1 triplet
    triplet=$(gcc -print-multiarch)
    export RUSTICL_ENABLE=llvmpipe OCL_ICD_VENDORS=$prefix/etc/OpenCL/vendors/rusticl.icd
    on_mesa=(timeout 300 "$(find "$prefix" -type f -path "*/$triplet/ld-linux*")"
        --library-path "$prefix/usr/lib/$triplet:$prefix/lib/$triplet"
        --preload "$root/build/gcc/tests/devices/pretender.so" "$pixsort")
}

run() {
    build_gcc
    unset OCL_ICD_FILENAMES PIXSORT_TEST_DEVICE
    export XDG_CACHE_HOME=$root/build/mesa-cache
    rm -rf "$XDG_CACHE_HOME/pixsort" # so that the devices are checked

    use_mesa bookworm
    local sort=("${on_mesa[@]}" "$root/data/small.png" /dev/null)
    if "${sort[@]}" --device opencl 2>"$root/build/refusal"; then return 1; fi
    grep 'failed its check' "$root/build/refusal"
    # It is long enough to be worth a GPU.
    "${sort[@]}" --threads 1 --effort best --json 2>"$root/build/refusal" |
        grep -o '"device": *"built-in[^"]*"'
    grep 'passing over' "$root/build/refusal"

    use_mesa trixie
    # llvmpipe takes minutes over all the pins, which PIXSORT_TEST_PINS=. asks for.
    check_pins "${PIXSORT_TEST_PINS:-$each_feature}" "${on_mesa[@]}" --device gpu
    check_pins "$each_kernel" "${on_mesa[@]}" --device gpu --subgroups emulated
    check_pins "$each_kernel" "${on_mesa[@]}" --device 0
}
