#!/usr/bin/env bash
# One image: the sort's options, the reports and the device.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

test_default_sort_is_silent_and_repeatable() {
    exits 0 pixsort in.png out.png --effort fast
    equal "$(cat stdout stderr)" ""
    rearranged in.png out.png
    pixsort in.png again.png --effort fast --seed 0
    cmp out.png again.png
}

test_each_option_reaches_the_sorter() {
    local options
    for options in '' '--seed 1' '--space rgb' '--space oklab' '--edges wrap' '--edges dark' \
        '--reach 2' '--radius 3:1' '--radius 3' '--radius 2' '--radius 3 --kernel box'; do
        # shellcheck disable=SC2086 # several words
        pixsort in.png out.png --iters 40 $options
        rearranged in.png out.png
        pixels out.png | cksum >>sums
    done
    equal "$(sort sums | uniq -d)" ""
}

test_translucent_pixels() {
    fixture draw 6 soft.png 000000ff ffffff80 000000ff ffffffff 000000ff ffffffff
    pixsort soft.png kept.png --iters 0 --shuffle --seed 2
    equal "$(pixels kept.png | sed -n 2p)" ffffffffffff8080
    pixsort soft.png moved.png --translucent move --iters 200
    [[ $(pixels moved.png | sed -n 1,3p | cut -c1-4 | uniq | wc -l) == 1 ]]
}

test_json_fields() {
    exits 0 pixsort in.png out.png --radius 3 --seed 5 --json
    equal "$(lines stdout)" 1
    json '.[0] | keys_unsorted == ["input", "output", "width", "height", "device", "seed", "iters",
        "passes", "swaps", "distance_before", "distance_after", "sort_seconds", "total_seconds"]'
    json '.[0] | .input == "in.png" and .output == "out.png" and .width == 12 and .height == 10
        and .seed == 5 and .iters == null and .passes == 1000 and .swaps > 0
        and (.device | length) > 0 and .distance_after < .distance_before
        and 0 < .sort_seconds and .sort_seconds < .total_seconds'
}

test_distance_before_is_the_inputs() {
    fixture draw 4 pair.png 000000ff 000000ff ff0000ff ff0000ff
    exits 0 pixsort pair.png out.png --iters 0 --space rgb --json
    json '.[0] | (.distance_before | round) == 85 and .distance_after == .distance_before'
    exits 0 pixsort --allrgb 9 out.png --iters 0 --shuffle --json
    json '.[0] | .input == null and .distance_after > .distance_before'
}

test_text_chunk_reproduces_the_result() {
    local words
    pixsort in.png out.png --radius 4:2 --effort fast --reach 3 --space oklab --edges wrap \
        --translucent move --shuffle --scale 2 --seed 18446744073709551615 --device cpu --threads 3
    read -ra words <<<"$(recipe out.png)"
    equal "${words[*]:0:2}" "$(pixsort --version)"
    pixsort in.png again.png "${words[@]:2}"
    cmp out.png again.png
}

test_text_chunk_has_no_paths() {
    cp in.png secret.png
    pixsort "$PWD/secret.png" secret-out.png --iters 0 --mask secret.png --target secret.png \
        --animate secret.apng --frames 2
    equal "$(recipe_of_options secret-out.png | cut -d' ' -f3-)" '--mask FILE --target FILE --iters 0 --seed 0'
    lacks secret secret-out.png
    lacks secret secret.apng
}

test_time_records_the_iters_that_it_chose() {
    needs jq
    local iters
    exits 0 pixsort in.png out.png --time 0.05 --json
    iters=$(jq .iters stdout)
    pixsort in.png again.png --iters "$iters"
    cmp out.png again.png
}

test_terminal_shows_progress_and_a_closing_line() {
    needs script
    exits 0 on_terminal in.png out.png --effort fast
    says 'sorting \[[# ]+\] +[0-9]+% .* left' stdout
    says 'out.png: [0-9]+ passes in [0-9.]+ s .*distance [0-9.]+ -> [0-9.]+' stdout
    exits 0 on_terminal in.png out.png --effort fast --quiet
    equal "$(<stdout)" ""
}

test_devices() {
    local name
    exits 0 pixsort --list-devices
    says '^0: (gpu|cpu|other), .* MiB$' stdout
    name=$(sed -nE '1s/^0: [a-z]+, (.*) \(.*/\1/p' stdout)
    exits 0 pixsort in.png out.png --iters 5 --device 0 --verbose
    grep -qF "$name" stderr
    says 'plan: .* passes from radius' stderr
    refuses 1 'list-devices' in.png none.png --device 999
    absent none.png
}

test_back_ends_and_tiles_agree() {
    pixsort in.png auto.png --radius 3 --iters 40
    pixsort in.png emulated.png --radius 3 --iters 40 --subgroups emulated --tile 8
    pixsort in.png off.png --radius 3 --iters 40 --subgroups off --tile off
    cmp auto.png emulated.png
    cmp auto.png off.png
}

test_missing_back_end() {
    [[ $(pixsort --list-devices) == *': cpu, '[!b]* ]] || skip "OpenCL has no CPU device"
    refuses 1 ptx in.png out.png --radius 3 --device cpu --subgroups ptx
}

test_no_opencl_runtime() {
    mkdir none
    export OCL_ICD_VENDORS=$PWD/none
    echo old >out.png
    refuses 1 'OpenCL.*install' in.png out.png --force --device opencl
    equal "$(<out.png)" old
    cp in.png two.png
    refuses 1 'OpenCL.*install' in.png two.png --out-dir sorted --device opencl
    pixsort in.png out.png --iters 0 --force
    pixsort --verify in.png out.png
}

# A path through a file is unwritable even to root.
test_unwritable_home() {
    unset XDG_CACHE_HOME POCL_CACHE_DIR
    mkdir temporary
    HOME=$PWD/in.png/home TMPDIR=$PWD/temporary pixsort in.png out.png --radius 1 --iters 4 --device opencl
    rearranged in.png out.png
    equal "$(stat -c %a temporary/pixsort-cache-*)" 700
}

test_writable_home_is_left_to_the_runtime() {
    unset XDG_CACHE_HOME POCL_CACHE_DIR
    mkdir temporary
    HOME=$PWD/home TMPDIR=$PWD/temporary pixsort --list-devices
    absent temporary/pixsort-cache-"$(id -u)"
    HOME=$PWD/unused OCL_ICD_VENDORS=$PWD/temporary pixsort --list-devices || true
    absent unused
}

run_tests "$@"
