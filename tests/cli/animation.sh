#!/usr/bin/env bash
# --animate.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

test_frames_run_from_the_start_to_the_result() {
    local frame
    pixsort in.png plain.png --iters 40 --shuffle --scale 2
    pixsort in.png start.png --iters 0 --shuffle --scale 2
    pixsort in.png out.png --iters 40 --shuffle --scale 2 --animate frames/%04d.png --frames 5
    cmp plain.png out.png
    equal "$(echo frames/*)" "$(echo frames/000{0..4}.png)"
    same_picture frames/0000.png start.png
    same_picture frames/0004.png out.png
    for frame in 1 2 3 4; do rearranged "frames/000$((frame - 1)).png" "frames/000$frame.png"; done
}

test_frames_may_outnumber_the_passes() {
    local iters frames
    for iters in 0 1 2 5; do
        for frames in 2 3 9; do
            pixsort in.png out.png --radius 3 --iters $iters --animate "$iters-$frames/%d.png" \
                --frames $frames
            equal "$(find "$iters-$frames" -type f | wc -l)" $frames
            same_picture "$iters-$frames/0.png" in.png
            same_picture "$iters-$frames/$((frames - 1)).png" out.png
        done
    done
}

test_nothing_to_move() {
    fixture draw 1 dot.png 102030ff
    fixture draw 2 clear.png 00000000 00000000
    pixsort dot.png clear.png --out-dir sorted --animate 'frames/{stem}%d.png' --frames 3
    pixsort in.png out.png --radius 3 --reach 0 --animate frames/still%d.png --frames 3
    equal "$(find frames -type f | wc -l)" 9
    same_picture in.png frames/still1.png
}

# A letter for each numbered frame in a folder, the same for equal ones.
story() {
    local frame letters=({a..z}) next=0 key
    local -A seen
    for frame in "$1"/*.png; do
        key=$(cksum <"$frame")
        [[ ${seen[$key]:-} ]] || seen[$key]=${letters[next++]}
        printf %s "${seen[$key]}"
    done
}

# tells STORY OPTIONS...: it starts on the input, and its last new picture is the result.
tells() {
    rm -rf frames
    pixsort in.png out.png --iters 40 --animate frames/%02d.png --frames ${#1} "${@:2}"
    equal "$(story frames)" "$1"
    same_picture in.png frames/00.png
    local last before
    last=$(fold -w1 <<<"$1" | sort | tail -1)
    before=${1%%"$last"*}
    same_picture out.png "frames/$(printf %02d ${#before}).png"
}

test_holds_and_bounces_fit_the_count_of_frames() {
    local motion
    for motion in sort travel; do
        tells aaabcddd --motion $motion --hold 2
        tells aabb --motion $motion --hold 1
        tells abcdedcb --motion $motion --bounce --ease out
        tells aabcddcb --motion $motion --bounce --hold 1
        tells abc --motion $motion --bounce
        tells ab --motion $motion --bounce
    done
    tells abcdedb --bounce
    tells abcdedb --bounce --radius 3
    refuses 2 'raise --frames' in.png out.png --animate a.apng --hold 30
    refuses 2 'needs --animate' in.png out.png --motion travel
}

test_only_passes_bounce_through_a_temporary_file() {
    mkdir room
    TMPDIR=room pixsort in.png out.png --radius 3 --iters 2 --animate frames/%02d.png --frames 12 \
        --bounce
    equal "$(story frames)" abcdefgfedcb
    rmdir room
    TMPDIR=room refuses 1 'set TMPDIR' in.png new.png --radius 3 --animate film.y4m --bounce
    absent film.y4m
    TMPDIR=room pixsort in.png new.png --iters 40 --animate film.y4m --bounce
    TMPDIR=room pixsort in.png new.png --iters 40 --animate film.y4m --bounce --motion travel
}

# travels INPUT OPTIONS...: from exactly the input to the usual result, in the input's colours.
travels() {
    pixsort "$1" plain.png "${@:2}"
    pixsort "$1" out.png "${@:2}" --motion travel --animate frames/%d.png --frames 3
    cmp plain.png out.png
    equal "$(story frames)" abc
    same_picture "$1" frames/0.png
    same_picture out.png frames/2.png
    equal "$(comm -13 <(pixels "$1" | sort -u) <(pixels frames/1.png | sort -u))" ''
}

test_travel_in_each_mode() {
    fixture noise 12 10 2 other.png
    travels in.png --iters 40
    travels in.png --iters 40 --radius 3
    travels in.png --iters 40 --target other.png
    travels in.png --iters 40 --shuffle
    travels in.png --iters 0 --shuffle
    travels in.png --streak rows
    travels in.png --streak circles --shuffle
}

test_travel_leaves_masked_and_faded_pixels_still() {
    local option
    fixture draw 1 half.png 000000ff{,,,,} ffffffff{,,,,}
    for option in --mask --fade; do
        travels in.png --iters 40 $option half.png --framing stretch
        equal "$(pixels frames/1.png | sed 48q)" "$(pixels in.png | sed 48q)"
    done
}

test_travel_into_a_shape_starts_from_the_picture() {
    fixture draw 3 cross.png {000000ff,ffffffff,000000ff} ffffffff{,,} {000000ff,ffffffff,000000ff}
    pixsort in.png out.png --iters 40 --shape cross.png --fit --motion travel --animate %d.png \
        --frames 3
    equal "$(pixels 0.png | sed '/0000$/d')" "$(pixels in.png)"
    same_picture out.png 2.png
}

test_travel_is_the_same_on_one_core() {
    needs taskset
    fixture noise 200 300 1 large.png
    local command=(large.png out.png --shuffle --iters 0 --motion travel --frames 5 --animate)
    pixsort "${command[@]}" all.y4m
    taskset -c "$(taskset -cp $$ | grep -oE '[0-9]+$')" "$PIXSORT" "${command[@]}" one.y4m
    cmp all.y4m one.y4m
}

test_apng() {
    fixture noise 7 5 1 odd.png
    pixsort odd.png out.png --iters 40 --animate film.apng --frames 4 --fps 12
    same_picture film.apng odd.png
    needs ffmpeg
    ffmpeg -nostdin -v error -xerror -i film.apng -fps_mode passthrough frame%d.png
    same_picture frame4.png out.png
    absent frame5.png
}

test_y4m_pipes_into_ffmpeg() {
    fixture noise 7 5 1 odd.png
    pixsort odd.png out.png --iters 40 --animate film.y4m --frames 4 --fps 12
    says '^YUV4MPEG2 W7 H5 F12:1 ' film.y4m
    pixsort odd.png out.png --iters 40 --animate - --frames 4 --fps 12 | cmp - film.y4m
    needs ffmpeg
    ffmpeg -v error -xerror -i - frame%d.png <film.y4m
    equal "$(echo frame*.png)" "$(echo frame{1..4}.png)"
}

test_pattern_is_not_a_format_string() {
    local pattern
    for pattern in %s.png %n%d.png %d-%d.png plain.png film.avi; do
        refuses 2 --animate in.png out.png --animate $pattern
    done
    pixsort in.png out.png --iters 0 --animate 100%%-%02d.png --frames 2
    same_picture in.png 100%-01.png
}

test_frames_never_replace_an_input() {
    cp in.png in3.png
    refuses 2 'in3.png would replace the input' in3.png out.png --animate in%d.png --frames 4
    refuses 2 'in3.png would replace the input' in.png out.png --animate in%d.png --target in3.png
    refuses 2 'would replace the input' in.png in3.png --out-dir sorted --animate '{stem}%d.png' \
        --frames 4
    absent in0.png
    pixsort in3.png out.png --iters 0 --animate in%d.png --frames 3
    cmp in.png in3.png
}

test_later_frames_never_share_a_name_with_another_output() {
    cp in.png a.png
    cp in.png a1.png
    refuses 2 'both name out3.png' in.png out3.png --animate out%d.png --frames 4
    refuses 2 'would both write' a.png a1.png --out-dir sorted --animate 'f{stem}%d.png' --frames 11
    absent out0.png
    absent fa0.png
}

run_tests "$@"
