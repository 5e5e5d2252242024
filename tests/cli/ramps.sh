#!/usr/bin/env bash
# Options that change over a clip: ramps, pictures that move, and {stem}.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

streaks=(--streak rows --threshold 0:1)

names() { (cd "$1" && echo *); }

# is_still FRAME INPUT OPTIONS...: the frame is what a plain sort gives.
is_still() {
    pixsort "$2" plain.png "${@:3}" --force -q
    same_picture "$1" plain.png
}

# make_frames FOLDER NUMBER...
make_frames() {
    local number
    mkdir -p "$1"
    for number in "${@:2}"; do fixture noise 12 10 "$((number + ${#1} * 100))" "$1/$number.png"; done
}

test_a_ramp_runs_over_the_frames_of_a_still() {
    local frame=0 angle
    exits 0 pixsort in.png 'out/%d.png' --streak 0..90 --frames 4
    equal "$(<stderr)" ""
    equal "$(names out)" '0.png 1.png 2.png 3.png'
    for angle in 0 30 60 90; do is_still "out/$((frame++)).png" in.png --streak $angle; done
    pixsort - - --streak 0..90 --frames 4 <in.png | cmp - <(cat out/*)
    pixsort in.png a.apng --streak 0..90 --frames 4
    pixsort in.png --animate b.apng --recipe a.apng
    cmp a.apng b.apng
}

test_ramps_in_a_chain_are_replayed_and_printed() {
    needs ffmpeg
    pixsort in.png first.apng --streak 0..90 --frames 4
    pixsort first.apng second.apng --streak columns --unsorted 100..0 --bounce
    pixsort in.png replayed.apng --recipe second.apng
    pixsort --verify --reindex second.apng replayed.apng
    pixsort --recipe second.apng | sed s/out.mp4/printed.apng/ >printed
    PATH=${PIXSORT%/*}:$PATH bash printed
    pixsort --verify --reindex second.apng printed.apng
}

test_a_frame_with_alpha_that_the_first_lacks_is_refused() {
    fixture noise 2 1 1 0.jpg
    fixture draw 2 1.png ff0000ff 00ff0000
    refuses 1 'frame 2: .*alpha' 0.jpg 1.png out.webp --sequence --iters 0
}

test_a_ramp_is_paced() {
    exits 0 pixsort in.png /dev/null --iters 0 --seed 0..30 --frames 8 --hold 1 --bounce --json
    json 'map(.seed) == [0, 0, 10, 20, 30, 30, 20, 10]'
    refuses 2 '--hold 4' in.png out.apng --seed 0..30 --frames 8 --hold 4
}

test_a_ramp_runs_over_a_clip_of_any_kind() {
    local ramp=(--iters 0 --seed 0..30 --json)
    make_frames in 1001 1002 1003 1004
    exits 0 pixsort in/* --out-dir out --sequence "${ramp[@]}"
    json 'map(.seed) == [0, 10, 20, 30]'
    exits 0 pixsort 'in/%d.png' out.apng "${ramp[@]}"
    json 'map(.seed) == [0, 10, 20, 30]'
    refuses 2 'add --frames' - /dev/null --sequence --seed 0..30 < <(cat in/*)
    exits 0 pixsort - /dev/null --sequence "${ramp[@]}" --frames 3 < <(cat in/*)
    json 'map(.seed) == [0, 15, 30, 30]'
}

test_a_ramp_goes_by_the_clock_at_a_variable_rate() {
    needs ffmpeg
    ffmpeg -nostdin -v error -f lavfi -i testsrc2=s=16x16:r=25:d=0.2 -vf 'setpts=N+gt(N\,0)*12' -fps_mode passthrough in.gif
    exits 0 pixsort in.gif /dev/null --iters 0 --seed 0..160 --json
    json 'map(.seed) == [0, 120, 160, 160, 160]'
}

test_a_resumed_ramp_is_the_same_and_must_be_as_long() {
    local ramp=(--out-dir out --sequence --streak 0..90 --skip-existing)
    make_frames in 1 2 3 4
    pixsort in/* "${ramp[@]}"
    mv out/4.png wanted.png
    refuses 1 'frame 2: .*other pictures' in/[123].png "${ramp[@]}"
    pixsort in/* "${ramp[@]}"
    cmp wanted.png out/4.png
}

test_each_frame_gets_its_own_mask_and_the_last_one_stays() {
    make_frames in 1 2 3 4
    make_frames masks 0 1 2
    exits 0 pixsort 'in/%d.png' 'out/%d.png' "${streaks[@]}" --mask 'masks/%d.png'
    equal "$(lines stderr)" 1
    says 'masks/%d.png: warning: it ends before'
    local frame
    for frame in 0 1 2 3; do
        is_still out/$frame.png in/$((frame + 1)).png "${streaks[@]}" --mask masks/$((frame < 2 ? frame : 2)).png
    done
    rm masks/1.png
    refuses 1 'frame 1 is missing' 'in/%d.png' out.apng --mask 'masks/%d.png'
}

test_a_still_lasts_as_long_as_its_moving_target() {
    make_frames targets 1 2 3
    pixsort 'targets/%d.png' targets.webp --iters 0 --fps 5
    pixsort targets.webp 'shown/%d.png' --iters 0
    pixsort in.png 'out/%d.png' --target targets.webp
    equal "$(names out)" '0.png 1.png 2.png'
    is_still out/0.png in.png --target shown/0.png
    rearranged out/0.png out/2.png
    pixsort in.png out.y4m --target targets.webp
    says ' F5:1 ' out.y4m
    refuses 2 "picture changes over time" in.png out.png --target targets.webp
}

test_a_full_sort_of_a_still_keeps_up_with_its_mask() {
    mkdir masks
    fixture draw 2 masks/0.png ffffffff ffffffff
    fixture draw 2 masks/1.png ffffffff 000000ff
    fixture draw 2 masks/2.png ffffffff ffffffff
    pixsort in.png 'out/%d.png' --mask 'masks/%d.png' --framing stretch
    equal "$(pixels out/1.png | sed -n 12~12p)" "$(pixels in.png | sed -n 12~12p)"
    [[ $(pixels out/2.png | sed -n 12~12p) != "$(pixels in.png | sed -n 12~12p)" ]]
}

test_a_mask_at_another_rate_goes_by_the_clock() {
    make_frames in 1 2 3 4
    make_frames masks 1 2
    pixsort 'in/%d.png' in.webp --iters 0 --fps 10
    pixsort 'masks/%d.png' mask.webp --iters 0 --fps 5
    pixsort in.webp 'in/shown%d.png' --iters 0
    pixsort mask.webp 'masks/shown%d.png' --iters 0
    pixsort in.webp 'out/%d.png' "${streaks[@]}" --mask mask.webp
    local frame
    for frame in 0 1 2 3; do
        is_still out/$frame.png in/shown$frame.png "${streaks[@]}" --mask masks/shown$((frame / 2)).png
    done
}

test_stem_gives_each_file_its_own_picture() {
    make_frames in 1 2 3
    make_frames masks 1 3
    exits 1 pixsort in/* --out-dir out "${streaks[@]}" --mask 'masks/{stem}.png'
    equal "$(lines stderr)" 1
    says 'masks/2.png: cannot read it'
    is_still out/1.png in/1.png "${streaks[@]}" --mask masks/1.png
    is_still out/3.png in/3.png "${streaks[@]}" --mask masks/3.png
    refuses 2 'would replace the input masks/3.png' in/[23].png --out-dir masks --mask 'masks/{stem}.png'
}

test_a_file_that_has_such_a_name_is_that_file() {
    make_frames masks 1 2
    cp in.png '{stem}.png'
    cp in.png 'masks/%d.png'
    pixsort 'masks/%d.png' out.png "${streaks[@]}" --mask '{stem}.png'
    is_still out.png in.png "${streaks[@]}" --mask in.png
}

test_a_ramp_needs_a_clip() {
    refuses 2 '--streak changes over time.*\.mp4' in.png out.png --streak 0..90
    refuses 2 'a clip has no still' in.png out.png --animate a.apng --streak 0..90
    refuses 2 '--motion is for' in.png a.apng --streak 0..90 --motion travel
    refuses 2 'needs --animate or a ramp' in.png out.png --ease in
    refuses 2 'as with --sequence' --allrgb 6 a.apng --seed 0..9
}

run_tests "$@"
