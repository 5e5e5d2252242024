#!/bin/bash
# When the built-in device sorts, what spares OpenCL, and how many cores are kept busy.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/../cli/harness.sh"
# shellcheck source=tests/devices/pocl.sh
. "$(dirname "$0")/pocl.sh"

# sorts_on PATTERN OPTIONS...: with no word said, and as every device does.
sorts_on() {
    exits 0 pixsort in.png out.png "${brief[@]}" --json "${@:2}"
    equal "$(<stderr)" ''
    says "\"device\": ?\"$1" stdout
    [[ -e first.png ]] || cp out.png first.png
    cmp first.png out.png
    rearranged in.png out.png
}

hide_the_loader() {
    mkdir libraries
    touch libraries/libOpenCL.so.1
    export LD_LIBRARY_PATH=$PWD/libraries
}

# spares_opencl OPTIONS...: the loader is not even sought, and no cache is made.
spares_opencl() {
    LD_DEBUG=libs exits 0 pixsort --list-devices
    grep -q libOpenCL stderr || skip "this system does not tell what a program loads"
    mkdir -p home
    LD_DEBUG=libs HOME=$PWD/home XDG_CACHE_HOME='' POCL_CACHE_DIR='' TMPDIR=$PWD/home \
        exits 0 pixsort in.png out.png "$@"
    lacks libOpenCL stderr
    equal "$(ls -A home)" ''
}

test_each_word_and_index() {
    needs_builtin
    use_pocl
    exits 0 pixsort --list-devices
    says '^0: cpu, .*\(Portable Computing' stdout
    says '^1: cpu, built-in .*\(pixsort\), [0-9]+ MiB$' stdout
    sorts_on built-in
    for device in cpu builtin 1; do sorts_on built-in --device $device; done
    for device in opencl 0; do sorts_on '[^b]' --device $device; done
    refuses 1 'found no GPU; install' in.png out.png --device gpu
    refuses 1 'no device 2' in.png out.png --device 2
}

test_options_of_opencl_choose_it() {
    needs_builtin
    use_pocl
    sorts_on built-in --subgroups auto --tile auto --build general
    sorts_on '[^b]' --subgroups off
    sorts_on '[^b]' --tile off --device cpu
    sorts_on '[^b]' --build sized
    refuses 1 'no OpenCL device 1' in.png out.png --device 1 --tile 8
}

test_machine_with_no_loader() {
    needs_builtin
    hide_the_loader
    export OCL_ICD_VENDORS=$PWD # so that it is sought
    fixture noise 320 320 1 in.png
    sorts_on built-in --threads 1 --iters 9000
    exits 0 pixsort --list-devices
    equal "$(cut -d' ' -f1-3 stdout)" '0: cpu, built-in'
    refuses 1 'no OpenCL runtime is installed; install .*ocl-icd' in.png out.png --device gpu
    lacks pocl stderr
    refuses 1 'no OpenCL runtime.*pocl.*or choose another' in.png out.png --device opencl
    refuses 1 'no OpenCL runtime.*or drop --subgroups' in.png out.png --tile 8
}

test_build_without_it() {
    [[ $HAS_BUILTIN == false ]] || skip "this build has the built-in device"
    use_pocl
    refuses 1 'built without the built-in device.*clang' in.png out.png --device builtin
    sorts_on '[^b]'
    sorts_on '[^b]' --device cpu
    hide_the_loader
    refuses 1 'no OpenCL runtime.*for the CPU, install' in.png out.png
    refuses 1 'no OpenCL runtime.*for the CPU, install' --list-devices
}

test_streaks_and_copies_spare_opencl() {
    spares_opencl --streak rows --device opencl
    spares_opencl --iters 0
    spares_opencl --iters 0 --shuffle --device 999 --subgroups emulated
}

test_the_cpu_spares_opencl() {
    needs_builtin
    use_pocl
    spares_opencl --device cpu
    spares_opencl --device builtin
}

test_a_small_sort_spares_opencl_where_there_may_be_a_gpu() {
    needs_builtin
    export OCL_ICD_VENDORS=$PWD
    spares_opencl
    fixture noise 512 512 1 in.png
    spares_opencl
}

test_the_default_spares_pocl_on_a_machine_with_no_gpu() {
    needs_builtin
    local signs=(/etc/OpenCL/vendors/* /dev/{dri,nv,dxg,mali,kgsl,galcore}* /usr/bin/nvidia*)
    [[ $(ls -d "${signs[@]}" 2>/dev/null) == /etc/OpenCL/vendors/pocl.icd ]] ||
        skip "this machine may have a GPU, or lacks PoCL"
    unset OCL_ICD_VENDORS OCL_ICD_FILENAMES OPENCL_VENDOR_PATH POCL_DEVICES
    fixture noise 320 320 1 in.png
    brief=(--threads 1 --iters 9000)
    spares_opencl "${brief[@]}" --verbose
    says 'choice: a GPU, if'
    LD_PRELOAD=$PRETENDER XDG_CACHE_HOME=$PWD/cache sorts_on Pretender
}

# count_threads OPTIONS...: sets $threads to the count during a long sort.
count_threads() {
    rm -f out.partial.png
    start large.png out.png --radius 3 --iters 1000000000 --save-every 0.001 --device cpu "$@"
    await out.partial.png
    threads=$(sed -n 's/^Threads:\s*//p' "/proc/$child/status")
    kill -INT "$child"
    ends_with 130
}

test_threads_sets_the_size_of_the_pool() {
    needs_builtin
    local threads alone
    fixture noise 600 600 1 large.png
    count_threads --threads 1
    alone=$threads
    count_threads --threads 5
    ((threads > alone + 2 && threads <= alone + 5)) || fail "$threads threads, against $alone"
}

# Opening a named pipe to write waits until pixsort opens it to read.
test_with_one_thread_a_batch_takes_its_files_in_turn() {
    (($(nproc) > 1)) || skip "there is one core"
    fixture noise 300 300 1 large.png
    mkfifo next.png
    start large.png next.png --out-dir sorted --threads 1 --effort fast
    exec 3>next.png
    pixsort --verify large.png sorted/large.png --threads 1
    cat in.png >&3
    exec 3>&-
    ends_with 0
    rearranged in.png sorted/next.png
    [[ $(recipe sorted/next.png) != *threads* ]]
}

test_with_one_thread_a_batch_outlasts_a_bad_file_and_a_clip_ends_at_it() {
    echo damaged >bad.png
    cp in.png last.png
    exits 1 pixsort in.png bad.png last.png --out-dir batch --threads 1 "${brief[@]}"
    rearranged in.png batch/last.png
    exits 1 pixsort in.png bad.png last.png --out-dir clip --sequence --threads 1 "${brief[@]}"
    equal "$(ls clip)" in.png
}

run_tests "$@"
