#!/bin/bash
# Which device sorts, with a faulty GPU from pretender.c beside PoCL's CPU.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/../cli/harness.sh"
# shellcheck source=tests/devices/pocl.sh
. "$(dirname "$0")/pocl.sh"

# The verdicts start empty, but the kernels are shared: compiling is slow.
pretend() {
    use_pocl
    export POCL_CACHE_DIR=${POCL_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/pocl/kcache}
    export XDG_CACHE_HOME=$PWD/cache PRETEND=$1
    pixsort() { LD_PRELOAD=$PRETENDER "$PIXSORT" "$@"; }
}

# A sort of large.png with these is just worth a GPU's start.
long=(--threads 1 --iters 9000)
enlarge() { fixture noise 320 320 1 large.png; }

# passes_over PATTERN: the CPU sorts, and one line says why.
passes_over() {
    enlarge
    exits 0 pixsort large.png out.png "${long[@]}" --json
    equal "$(lines stderr)" 1
    says "^pixsort: passing over a device: Pretender .*$1"
    json ".[0].device | . != \"Pretender\" and startswith(\"built-in\") == $HAS_BUILTIN"
    rearranged large.png out.png
}

# sorted_on DEVICES ARGUMENTS...: each file's device, as b for the built-in one or P for Pretender.
sorted_on() {
    exits 0 pixsort "${@:2}" --json
    json "map(.device[:1]) | join(\"\") | test(\"^$1\$\")"
}

checks() {
    exits 0 pixsort in.png out.png "${brief[@]}" --device 0 --verbose
    equal "$(grep -c '^pixsort: check: ' stderr || true)" "$1"
}

test_a_long_sort_takes_the_gpu_and_a_short_one_does_not() {
    needs_builtin
    pretend ''
    enlarge
    sorted_on b large.png out.png --threads 1 --iters 100 --verbose
    says '^pixsort: choice: the built-in device.* save 0\.0.* against 0\.25 s'
    absent cache
    sorted_on P large.png out.png "${long[@]}" --verbose
    says '^pixsort: choice: a GPU, if'
    sorted_on b large.png cpu.png --threads 16 --iters 9000
    cmp out.png cpu.png
    sorted_on P in.png out.png "${brief[@]}" --tile off
}

test_a_batch_is_weighed_whole_and_a_stream_as_it_comes() {
    needs_builtin
    pretend ''
    local frame brisk=(--threads 1 --iters 1100)
    for frame in {1..8}; do fixture noise 320 320 "$frame" "$frame.png"; done
    sorted_on bb 1.png 2.png --out-dir two "${brisk[@]}"
    # A GPU is no quicker for the smallest, even once it has started.
    sorted_on 'P{8}b' [1-8].png in.png --out-dir all "${brisk[@]}"
    sorted_on 'P{8}' [1-8].png --out-dir clip --sequence "${brisk[@]}"
    cat [1-8].png | sorted_on 'b+P+' - --out-dir stream --sequence "${brisk[@]}"
    local stream=(stream/*)
    same_picture clip/8.png "${stream[-1]}"
}

test_a_long_time_takes_the_gpu() {
    needs_builtin
    pretend ''
    enlarge
    sorted_on b large.png out.png --threads 1 --time 0.05
    sorted_on P large.png out.png --threads 1 --time 0.5
}

test_a_gpu_with_no_room() {
    needs_builtin
    for fault in full small; do
        pretend $fault
        passes_over 'has too little memory free'
        refuses 1 'large.png: .*memory' large.png out.png --device gpu
    done
    sorted_on b large.png film.png "${long[@]}" --animate film.apng --frames 3
    same_picture out.png film.png
}

test_old_device() {
    pretend old
    passes_over 'too old, with OpenCL 1\.1'
    refuses 1 'Pretender is too old' in.png out.png --device gpu
    exits 0 pixsort large.png out.png "${long[@]}" --quiet
    equal "$(lines stderr)" 0
}

test_opencl_falls_back_on_its_own_cpu() {
    pretend old
    exits 0 pixsort in.png out.png "${brief[@]}" --device opencl --verbose
    says 'passing over a device: Pretender'
    says 'device: .*Portable Computing'
}

test_device_that_cannot_build() {
    pretend no-compiler
    passes_over 'could not compile'
    refuses 1 'Pretender could not compile' in.png out.png --device 1
    PRETEND=no-kernels passes_over 'could not compile'
}

test_wrong_answer_is_remembered_until_the_driver_changes() {
    pretend wrong
    passes_over 'failed its check, by getting an atomic sum wrong'
    PRETEND='' passes_over 'failed its check before'
    PRETEND_DRIVER=2 passes_over 'failed its check, by'
    echo old >out.png
    refuses 1 'failed its check before' in.png out.png --device gpu --force
    equal "$(<out.png)" old
    rm "$(sed 's/.*delete \(.*\) to check again.*/\1/' stderr)"
    refuses 1 'failed its check, by' in.png out.png --device gpu --force
}

test_kernels_with_a_lower_limit_than_their_device() {
    pretend narrow
    exits 0 pixsort in.png narrow.png "${brief[@]}" --device gpu --verbose
    says 'allows only 8 work-items'
    pixsort in.png out.png "${brief[@]}" --device 0
    same_picture narrow.png out.png
}

test_the_trial_build_is_the_one_that_a_full_sort_uses() {
    pretend ''
    enlarge
    exits 0 pixsort large.png out.png "${long[@]}" --verbose
    says 'device: Pretender'
    equal "$(grep -c '^pixsort: build: ' stderr)" 1
}

test_a_device_is_checked_once() {
    pretend ''
    checks 1
    checks 0
}

test_damaged_verdict() {
    pretend ''
    checks 1
    for damage in '' pass $'\xffpassed'; do
        find cache -type f -exec sh -c 'printf %s "$1" >"$2"' - "$damage" {} \;
        checks 1
    done
    checks 0
}

# A path through a file is unwritable even to root.
test_nowhere_to_keep_a_verdict() {
    pretend ''
    mkdir temporary
    export XDG_CACHE_HOME=$PWD/in.png/cache
    TMPDIR=$PWD/temporary checks 1
    TMPDIR=$PWD/temporary checks 0
    TMPDIR=$PWD/in.png checks 1
}

test_parallel_runs_share_the_verdict() {
    pretend ''
    local run runs=()
    for run in 1 2 3 4; do
        pixsort in.png "$run.png" "${brief[@]}" --device 0 &
        runs+=($!)
    done
    for run in "${runs[@]}"; do wait "$run"; done
    checks 0
    equal "$(find cache -name 'check-*' | wc -l)" 1
}

test_mesa_with_no_driver_enabled() {
    pretend rusticl
    refuses 1 'no device.*RUSTICL_ENABLE' in.png out.png --device gpu
    refuses 1 'no device.*RUSTICL_ENABLE.*install.*pocl' in.png out.png --device opencl
}

run_tests "$@"
