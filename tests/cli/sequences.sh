#!/usr/bin/env bash
# --sequence: the frames of a clip, as files and as a stream.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

clip=(--sequence --iters 60)

# Each is under the 1024 bytes by which a file's format is told.
make_frames() {
    local frame
    mkdir frames
    for frame in 1 2 3 4; do fixture noise 12 10 "$frame" "frames/00000$frame.png"; done
    cat frames/* >frames.pngs
}

names() { (cd "$1" && echo *); }

test_files_and_streams_give_the_same_bytes() {
    local frame
    make_frames
    exits 0 pixsort frames/* --out-dir sorted "${clip[@]}" --json
    equal "$(<stderr)" ""
    json 'map(.frame) == [1, 2, 3, 4] and .[3].output == "sorted/000004.png"'
    for frame in frames/*; do rearranged "$frame" "sorted/${frame#*/}"; done
    [[ $(recipe sorted/000001.png) == *--sequence* ]]
    cat sorted/* >wanted
    pixsort frames/* - "${clip[@]}" | cmp wanted -
    pixsort - - "${clip[@]}" <frames.pngs | cmp wanted -
    pixsort <(dd if=frames.pngs bs=7 status=none) --out-dir piped "${clip[@]}"
    diff -r sorted piped
}

test_only_a_full_sort_goes_on_from_the_frame_before() {
    make_frames
    cp frames/000004.png frames/000005.png
    exits 0 pixsort frames/* --out-dir sorted "${clip[@]}" --json
    json 'map(.passes) == [60, 60, 60, 60, 0]'
    same_picture sorted/000004.png sorted/000005.png
    pixsort frames/* --out-dir alone --iters 60
    same_picture alone/000001.png sorted/000001.png
    rearranged alone/000002.png sorted/000002.png
    rearranged alone/000004.png sorted/000004.png
    pixsort frames/* --out-dir sorted --sequence --radius 3:1
    pixsort frames/000002.png alone.png --radius 3:1
    same_picture alone.png sorted/000002.png
}

test_a_frame_comes_out_before_the_next_goes_in() {
    local frame
    make_frames
    pixsort frames/* --out-dir sorted "${clip[@]}"
    mkfifo from to
    start from to "${clip[@]}"
    exec 4<to 3>from
    for frame in frames/*; do
        cat "$frame" >&3
        timeout 120 head -c "$(wc -c <"sorted/${frame#*/}")" <&4 | cmp "sorted/${frame#*/}" -
    done
    exec 3>&-
    ends_with 0
}

test_memory_does_not_grow_with_the_stream() {
    [[ -r /proc/self/status ]] || skip "there is no /proc"
    local frame peaks=()
    fixture noise 300 300 1 large.png
    mkfifo from
    ASAN_OPTIONS=${ASAN_OPTIONS:-}:quarantine_size_mb=0 start from --out-dir sorted --sequence --iters 0
    exec 3>from
    for frame in 000020 000040; do
        for _ in {1..20}; do cat large.png; done >&3
        await "sorted/$frame.png"
        peaks+=("$(awk '$1 == "VmHWM:" { print $2 }' "/proc/$child/status")")
    done
    exec 3>&-
    ends_with 0
    ((peaks[1] - peaks[0] < 4000)) || fail "20 frames, of 5300 KiB in all, took it to ${peaks[*]} KiB"
}

test_a_resumed_clip_is_the_same() {
    make_frames
    pixsort frames/* --out-dir whole "${clip[@]}" --scale 3
    cp -r whole resumed
    rm resumed/00000[24].png
    exits 0 pixsort frames/* --out-dir resumed "${clip[@]}" --scale 3 --skip-existing --json
    json 'map(.skipped) == [true, null, true, null]'
    diff -r whole resumed
    rm resumed/00000[34].png
    pixsort - --out-dir resumed "${clip[@]}" --scale 3 --skip-existing <frames.pngs
    diff -r whole resumed
}

test_a_clip_is_not_resumed_from_another_clips_frames() {
    local resume=(--out-dir sorted --sequence --iters 0 --skip-existing)
    make_frames
    mkdir sorted
    cp frames/000001.png sorted
    refuses 1 'frame 1: sorted/000001.png: .*no frame that pixsort wrote' frames/* "${resume[@]}"
    cp in.png mask.png
    pixsort frames/*[123].png --out-dir sorted --sequence --iters 0 --mask mask.png
    refuses 1 'frame 1: .*other options, --mask FILE --iters 0' frames/* "${resume[@]}"
    resume+=(--mask mask.png)
    refuses 1 'frame 1: .*other options' frames/* "${resume[@]}" --seed 1
    refuses 1 'frame 1: .*other pictures' frames/* "${resume[@]}" --mask frames/000002.png
    refuses 1 'frame 1: sorted/000002.png: .*other pictures' frames/*[234].png "${resume[@]}"
    # The same pixels in other places are another picture.
    pixsort frames/000002.png frames/000002.png --shuffle --iters 0
    refuses 1 'frame 2: .*other pictures' frames/* "${resume[@]}"
    refuses 1 'frame 2: .*other pictures' - "${resume[@]}" < <(cat frames/*)
    equal "$(names sorted)" '000001.png 000002.png 000003.png'
    rm sorted/000002.png
    refuses 1 'frame 3: .*other pictures' frames/* "${resume[@]}"
}

# The frames differ only in their last quarter.
test_flow_holds_its_strokes_and_is_resumed_with_them() {
    local frame flow=(--sequence --streak flow --threshold 0:1)
    mkdir frames
    fixture noise 60 50 1 frames/1.png
    fixture draw 4 corner.png {000000ff,000000ff,000000ff,ffffffff}
    for frame in 2 3; do pixsort frames/1.png frames/$frame.png --mask corner.png --framing stretch --shuffle --iters 0 --seed $frame; done
    pixsort frames/* --out-dir whole "${flow[@]}"
    pixsort frames/3.png alone.png "${flow[@]:1}"
    rearranged alone.png whole/3.png
    cp -r whole resumed
    rm resumed/3.png
    pixsort frames/* --out-dir resumed "${flow[@]}" --skip-existing
    diff -r whole resumed
}

test_other_streaks_depend_on_no_other_frames() {
    make_frames
    pixsort frames/*[34].png --out-dir sorted --sequence --streak rows
    exits 0 pixsort frames/* --out-dir sorted --sequence --streak rows --skip-existing --json
    json 'map(.skipped) == [null, null, true, true]'
}

# Release 1.1.0 wrote no checksum. The altered version fails its own chunk's, which is passed over.
test_frames_of_an_earlier_release_are_judged_by_their_pixels() {
    local frame at resume=(--out-dir old "${clip[@]}" --scale 2 --skip-existing)
    make_frames
    pixsort frames/* --out-dir whole "${clip[@]}" --scale 2
    mkdir old
    for frame in 00000{1,2}.png; do
        at=$(grep -abo -m1 'tEXtSorted from' "whole/$frame" | sed 's/:.*//;q')
        { head -c $((at - 4)) "whole/$frame" && tail -c +$((at + 29)) "whole/$frame"; } |
            sed 's/pixsort [0-9]/pixsort 0/' >"old/$frame"
    done
    pixsort frames/* "${resume[@]}"
    cmp {whole,old}/000004.png
    cp frames/000003.png frames/000002.png
    refuses 1 'frame 2: .*other pictures' frames/* "${resume[@]}"
}

# stops_at_the_third PATTERN: as files, and as a stream that goes on.
stops_at_the_third() {
    rm -rf sorted
    exits 1 pixsort frames/* --out-dir sorted --sequence --iters 0 --json
    equal "$(lines stderr)" 1
    says "^pixsort: frame 3: frames/000003.png.*($1)"
    json 'length == 3 and .[2].frame == 3 and .[2].error'
    equal "$(names sorted)" "000001.png 000002.png"
    cat frames/* >frames.pngs
    refuses 1 "frame 3: -: .*($1)" - - --sequence --iters 0 <frames.pngs
    cat sorted/* | cmp stdout -
}

test_a_bad_frame_is_named_and_those_before_it_stand() {
    make_frames
    fixture noise 10 12 1 frames/000003.png
    stops_at_the_third 'it is 10x12.* are 12x10'
    head -c 100 in.png >frames/000003.png
    stops_at_the_third 'damaged|truncated'
    printf 'ff0000\n00ff00\n' >frames/000003.png
    stops_at_the_third 'is a palette|not a PNG'
}

test_a_frame_that_cannot_be_written_ends_the_clip() {
    make_frames
    mkdir -p sorted/000002.png
    refuses 1 'frame 2: sorted/000002.png: ' frames/* --out-dir sorted --sequence --iters 0
    equal "$(names sorted)" "000001.png 000002.png"
    exits 1 to_full_device frames/* - --sequence --iters 0
    equal "$(lines stderr)" 1
}

test_a_stream_must_hold_pngs() {
    fixture noise 12 10 1 in.jpg
    refuses 1 'frame 1: .*not a PNG.*-c:v png' - - --sequence <in.jpg
    refuses 1 'stream is empty' - - --sequence </dev/null
}

test_a_streams_frames_spare_the_mask() {
    make_frames
    mkdir sorted
    cp in.png sorted/000003.png
    refuses 1 'sorted/000003.png is an input' - --out-dir sorted --sequence --iters 0 \
        --mask sorted/000003.png <frames.pngs
    cmp in.png sorted/000003.png
}

test_a_signal_ends_the_wait_for_a_frame() {
    mkfifo from
    start from --out-dir sorted --sequence --iters 0
    exec 3>from
    cat in.png >&3
    await sorted/000001.png
    kill -INT "$child"
    ends_with 130
    says 'interrupted at frame 2; --skip-existing resumes'
}

test_more_pngs_are_mentioned_without_the_flag() {
    make_frames
    exits 0 pixsort - - --iters 0 <frames.pngs
    equal "$(lines stderr)" 1
    says 'warning: more PNGs.*--sequence'
    pixsort frames/000001.png - --iters 0 | cmp stdout -
    exits 0 pixsort - - --iters 0 < <(cat in.png && echo 'what some editors leave')
    equal "$(<stderr)" ""
}

test_what_cannot_make_a_clip_is_refused() {
    local option
    for option in --unique --reindex --columns=2 --allrgb=6 --animate=a.y4m --time=1; do
        refuses 2 "do not combine" in.png - --sequence "$option"
        says "--sequence and ${option%=*} |${option%=*} and --sequence "
    done
    cp in.png last.png
    refuses 2 'add --out-dir' in.png last.png --sequence
    refuses 2 'stdin or from files' in.png - --out-dir sorted --sequence
    refuses 2 'cannot share stdout' - - --sequence --json
    refuses 2 'looks for an output file' - - --sequence --skip-existing
    cmp in.png last.png
}

run_tests "$@"
