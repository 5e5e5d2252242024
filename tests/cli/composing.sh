#!/usr/bin/env bash
# Masks, shapes, targets and the other ways to prepare a sort.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

white=ffffffff black=000000ff clear=00000000

# mask.png: 12x10, with five rows of white over five of $1.
half_mask() {
    local cells=() i
    for ((i = 0; i < 120; i++)); do
        if ((i < 60)); then cells+=("$white"); else cells+=("$1"); fi
    done
    fixture draw 12 mask.png "${cells[@]}"
}

test_mask_pins_pixels_through_shuffle_and_sort() {
    local pinned
    for pinned in $black ffffff00; do
        half_mask "$pinned"
        pixsort in.png out.png --mask mask.png --shuffle --iters 40
        rearranged in.png out.png
        equal "$(pixels out.png | sed 1,60d)" "$(pixels in.png | sed 1,60d)"
    done
}

test_shape() {
    half_mask $clear
    fixture noise 6 10 1 narrow.png
    pixsort narrow.png out.png --shape mask.png --iters 40
    equal "$(size out.png)" '12 10'
    same_pixels narrow.png out.png
    equal "$(pixels out.png | sed 1,60d | cut -c13- | uniq)" 0000
}

test_shape_of_another_count_needs_fit() {
    half_mask $black
    refuses 1 '--fit' in.png out.png --shape mask.png
    says '\<120\>'
    says '\<60\>'
    pixsort in.png out.png --shape mask.png --fit --iters 40
    same_pixels in.png out.png
}

test_a_fitted_rectangle_lacks_only_the_end_of_its_last_row() {
    fixture draw 1 square.png $white
    pixsort in.png out.png --shape square.png --fit --iters 40
    equal "$(size out.png)" '11 11'
    same_pixels in.png out.png
    equal "$(pixels out.png | sed 1,120d | cut -c13-)" 0000
    seq 23 >numbers.csv
    pixsort numbers.csv grid.csv --shape square.png --iters 0
    equal "$(sed -n '2p;$p' grid.csv | xargs)" '0,0,0 22,4,2'
}

test_shuffle_follows_the_seed() {
    pixsort in.png one.png --shuffle --iters 0
    pixsort in.png two.png --shuffle --iters 0 --seed 1
    rearranged in.png one.png
    rearranged one.png two.png
}

test_target_of_another_size() {
    fixture draw 4 dots.png $black $white $black $white $white $black $white $black
    fixture draw 4 halves.png $black $black $white $white $black $black $white $white
    pixsort halves.png target.png --iters 0 --scale 3
    pixsort dots.png out.png --target target.png --iters 200
    same_picture out.png halves.png
}

test_verify() {
    fixture draw 2 square.png 010203ff $white $clear $black
    fixture draw 3 row.png $black 010203ff $white
    fixture draw 3 other.png $black 010204ff $white
    exits 0 pixsort --verify square.png row.png
    equal "$(cat stdout stderr)" ""
    pixsort --verify - row.png <square.png
    refuses 1 'square.png and other.png: .*010203' --verify square.png other.png
    refuses 1 'missing.png: ' --verify square.png missing.png
    refuses 1 'missing.png: ' --verify missing.png square.png
}

test_allrgb() {
    pixsort --allrgb 9 out.png --iters 40
    equal "$(size out.png)" '32 16'
    equal "$(pixels out.png | sort -u | wc -l)" 512
}

test_allrgb_takes_the_shape_nearest_the_targets() {
    fixture noise 40 9 1 wide.png
    fixture noise 9 20 1 tall.png
    pixsort --allrgb 8 out.png --target wide.png --iters 40
    equal "$(size out.png)" '32 8'
    equal "$(pixels out.png | sort -u | wc -l)" 256
    pixsort --allrgb 9 tiles.png --target tall.png --block 12.5% --iters 40
    equal "$(size tiles.png)" '16 32'
    pixsort --allrgb 8 guided.png --guide wide.png --iters 40
    equal "$(size guided.png)" '16 16'
}

test_scale() {
    fixture draw 2 pair.png $black $white
    fixture draw 4 large.png $black $black $white $white $black $black $white $white
    pixsort pair.png out.png --iters 0 --scale 2
    same_picture out.png large.png
}

run_tests "$@"
