#!/usr/bin/env bash
# No file is lost to another of the same run, and after exit 1 the old ones stand.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

endless=(--radius 3 --iters 1000000000)

test_partial_is_never_a_file_that_is_read() {
    local options
    cp in.png out.partial.png
    ln out.partial.png twin.png
    for options in '--target out.partial.png' '--mask ./out.partial.png' '--fit --shape twin.png' \
        '--guide twin.png' '--fade twin.png'; do
        # shellcheck disable=SC2086 # several words
        pixsort in.png out.png --iters 0 --save-every 100 $options
        cmp in.png out.partial.png
    done
    pixsort out.partial.png out.png --iters 0 --save-every 100
    pixsort - out.png --iters 0 --save-every 100 <out.partial.png
    cmp in.png out.partial.png
}

test_sort_goes_on_from_its_partial() {
    cp in.png out.partial.png
    start out.partial.png out.png "${endless[@]}" --save-every 0.001 --json
    await out.partial.partial.png
    kill -INT "$child"
    ends_with 130
    cmp in.png out.partial.png
    json '.[0].partial == "out.partial.partial.png"'
}

test_outputs_clash_however_they_are_spelled() {
    local pattern
    mkdir folder
    ln -s . here
    ln -s f1.png g2.png
    ln -s new/deep later
    for pattern in ./f%d.png "$PWD/f%d.png" folder/../f%d.png here/f%d.png new/../f%d.png \
        new/./deep//../../here/f%d.png later/../../f%d.png g%d.png; do
        refuses 2 'both name f1.png' in.png f1.png --animate "$pattern"
    done
    refuses 2 'both name' in.png new/deep/f1.png --animate later/f%d.png
    refuses 2 'both name' in.png --out-dir ./new1/ --animate 'new%d/{stem}.png'
    refuses 2 'one file' in.png out1.png --animate ./out%d.partial.png
    ln -s g0.png g1.png
    refuses 2 'g0.png and g1.png are one file' in.png out.png --animate g%d.png
    equal "$(echo f[0-9]* new*)" 'f[0-9]* new*'
}

test_frames_spare_inputs_behind_missing_folders_and_links() {
    cp in.png f1.png
    ln f1.png hard1.png
    refuses 2 'would replace the input f1.png' f1.png out.png --animate new/../f%d.png
    refuses 2 'would replace the input f1.png' f1.png out.png --animate hard%d.png
    refuses 2 'would replace the input stdin' - out.png --animate f%d.png <f1.png
    cmp in.png f1.png
}

appending_to() { pixsort "${@:2}" >>"$1"; }

test_redirected_stdout_is_an_output_too() {
    cp in.png original.png
    exits 2 appending_to in.png in.png out.png --json
    exits 2 appending_to in.png in.png -
    exits 2 appending_to f1.png in.png - --animate f%d.png
    exits 2 appending_to out.partial.png in.png out.png --json
    mkdir sorted
    exits 2 appending_to sorted/in.png in.png --out-dir sorted --json
    says 'stdout is redirected'
    cmp in.png original.png
    exits 1 appending_to log in.png log --out-dir other --iters 0 --json
    equal "$(lines log)" 2
}

test_names_that_only_look_alike_do_not_clash() {
    cp in.png a.png
    [[ ! -e A.png ]] || skip "this file system ignores case"
    cp in.png A.png
    cp in.png é.png
    cp in.png É.png
    pixsort a.png A.png é.png É.png --out-dir sorted --iters 0 --animate 'f/{stem}/%d.png' --frames 2
    equal "$(find sorted f -type f | wc -l)" 12
    ln -f sorted/a.png sorted/A.png
    pixsort a.png A.png --out-dir sorted --iters 0
    no_litter
}

# Whether the signal lands in the compile or just after, the partial is never the unsorted image.
test_signal_during_the_compile_keeps_the_earlier_partial() {
    [[ $(pixsort --list-devices) == '0: cpu, '*'(Portable Computing'* ]] || skip "device 0 is not PoCL"
    fixture noise 5 5 2 small.png
    pixsort small.png earlier.png --iters 0
    cp earlier.png out.partial.png
    mkdir cache
    POCL_CACHE_DIR=$PWD/cache start in.png out.png "${endless[@]}" --device 0 --animate f%d.png --frames 2
    # PoCL makes a folder for a kernel's work-group shape at its first launch.
    until [[ $(find cache -mindepth 4 -type d 2>/dev/null) ]]; do
        kill -0 "$child"
        sleep 0.01
    done
    kill -INT "$child"
    ends_with 130
    if cmp -s earlier.png out.partial.png; then absent f0.png; else rearranged in.png out.partial.png; fi
}

# A frame is larger than a pipe holds, so the take cannot end before the signal.
test_signal_during_the_take_saves_the_rehearsed_result() {
    local frame=$((12 * 10 * 50 * 50 * 3))
    pixsort in.png whole.png --iters 40 --scale 50
    mkfifo pipe
    start in.png out.png --iters 40 --scale 50 --animate pipe --frames 200
    exec 3<pipe
    head -c $((frame + 1000)) <&3 >/dev/null
    kill -INT "$child"
    while head -c $frame | grep -qa .; do sleep 0.02; done <&3
    ends_with 130
    same_picture whole.png out.partial.png
}

test_report_that_fails_takes_the_results_back() {
    echo old | tee out.png film.apng >out.partial.png
    ln out.png twin
    exits 1 appending_to /dev/full in.png out.png --iters 0 --json --animate film.apng --save-every 9 --force
    equal "$(cat out.png film.apng out.partial.png | xargs)" 'old old old'
    [[ out.png -ef twin ]]
    exits 1 appending_to /dev/full in.png new.png --iters 0 --json
    absent new.png
    no_litter
}

test_report_that_fails_ends_the_batch() {
    mkdir sorted
    echo old | tee sorted/{a,b,c}.png >/dev/null
    tee {a,b,c}.png <in.png >/dev/null
    exits 1 appending_to /dev/full {a,b,c}.png --out-dir sorted --iters 0 --json --force
    equal "$(lines stderr)" 1
    equal "$(cat sorted/* | xargs)" 'old old old'
    no_litter
}

test_result_that_fails_keeps_the_old_recording() {
    echo old >film.apng
    exits 1 appending_to /dev/full in.png - --iters 0 --animate film.apng --force
    equal "$(<film.apng)" old
    no_litter
}

test_failed_run_leaves_the_old_numbered_frames() {
    local record=(--streak rows --threshold 0:1 --animate f/%d.png --frames 4)
    fixture noise 5 5 2 earlier.png
    pixsort earlier.png /dev/null "${record[@]}" --frames 3
    cp -r f old
    exits 1 to_full_device in.png - "${record[@]}"
    diff -r old f
    exits 1 to_full_device in.png out.png "${record[@]}" --json
    diff -r old f
    mkdir f/3.png old/3.png
    exits 1 pixsort in.png out.png "${record[@]}"
    diff -r old f
    rmdir f/3.png
    pixsort in.png out.png "${record[@]}"
    same_picture in.png f/0.png
    no_litter
}

# The result is larger than a pipe holds, so the signal comes while the old frames are still kept.
test_signal_leaves_no_old_frames_behind() {
    pixsort in.png /dev/null --iters 0 --animate f%d.png --frames 2
    fixture noise 400 400 1 large.png
    mkfifo pipe
    start large.png pipe --iters 0 --animate f%d.png --frames 2
    exec 3<pipe
    kill -TERM "$child"
    ends_with 143
    same_picture large.png f1.png
    no_litter
}

test_reported_files_are_in_place_and_alone() {
    echo old | tee out.png >film.apng
    pixsort in.png out.png --iters 0 --json --animate film.apng --force |
        { read -r && same_picture in.png out.png; }
    same_picture in.png film.apng
    no_litter
}

run_tests "$@"
