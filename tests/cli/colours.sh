#!/usr/bin/env bash
# Colour spaces, wherever one picture meets another or a format that has none.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

words() { printf '%b' "$(printf '%08x' "$@" | sed 's/../\\x&/g')"; }

# swap PLAIN TAGGED: the same samples, in a space that is sRGB with its red and green exchanged.
swap() {
    { printf cHRM && words 31270 32900 30000 60000 64000 33000 15000 6000; } >chunk
    {
        head -c 33 "$1"
        words 32
        cat chunk
        words "$(gzip <chunk | tail -c 8 | od -An -tu4 -N4 --endian=little)" # its CRC
        tail -c +34 "$1"
    } >"$2"
}

# plain.png and tagged.png look the same. raw.png has the samples of tagged.png, and no tag.
draw_twins() {
    fixture draw 2 plain.png c82828ff 28c828ff 28c828ff 4080c0ff
    fixture draw 2 raw.png 28c828ff c82828ff c82828ff 8040c0ff
    swap raw.png tagged.png
}

test_a_sorted_picture_keeps_its_samples_and_its_space() {
    draw_twins
    for options in '--streak rows --threshold 0:1' '--unique --iters 0'; do
        # shellcheck disable=SC2086 # several words
        pixsort tagged.png out.png $options
        equal "$(visible out.png | uniq)" "$(visible raw.png | uniq)"
        says cHRM out.png
        pixsort --verify --unique tagged.png out.png
    done
}

test_a_sheet_is_in_srgb() {
    draw_twins
    for framing in crop pad; do
        pixsort plain.png plain.png --sheet want.png --cell 2 --iters 0 --framing $framing
        exits 0 pixsort plain.png tagged.png --sheet out.png --cell 2 --iters 0 --framing $framing
        same_picture want.png out.png
        lacks cHRM out.png
        equal "$(<stderr)" ""
    done
}

test_a_palette_is_in_srgb_and_is_verified_so() {
    draw_twins
    pixsort tagged.png all.hex --iters 0
    equal "$(grep -E '^[0-9a-f]{6}' all.hex | xargs)" "c82828 28c828 28c828 4080c0"
    pixsort --verify tagged.png all.hex
    pixsort tagged.png some.gpl --unique --iters 0
    pixsort --verify --unique some.gpl tagged.png
    pixsort --verify --unique some.gpl plain.png
    exits 1 pixsort --verify --unique some.gpl raw.png
}

test_a_target_or_guide_is_put_in_each_inputs_space() {
    draw_twins
    swap in.png swapped.png
    for option in --target --guide; do
        pixsort in.png plain-want.png $option plain.png --effort fast
        pixsort in.png raw-want.png $option raw.png --effort fast
        if (same_picture plain-want.png raw-want.png) 2>/dev/null; then fail "$option has no say"; fi
        for aid in plain tagged; do
            pixsort in.png swapped.png --out-dir "$aid$option" $option $aid.png --effort fast
            same_picture "$aid$option/in.png" plain-want.png
            same_picture "$aid$option/swapped.png" raw-want.png
        done
    done
}

test_a_mask_is_no_colour() {
    fixture draw 2 raw.png ff0000ff 00ff00ff
    swap raw.png tagged.png
    pixsort in.png want.png --mask raw.png --framing stretch --shuffle --iters 0
    pixsort in.png out.png --mask tagged.png --framing stretch --shuffle --iters 0
    rearranged in.png want.png
    same_picture want.png out.png
}

test_video_is_in_srgb() {
    draw_twins
    for name in plain tagged; do
        pixsort $name.png $name-out.png --iters 0 --animate $name.y4m --frames 2
    done
    cmp plain.y4m tagged.y4m
    same_picture tagged-out.png raw.png
}

run_tests "$@"
