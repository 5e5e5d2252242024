#!/usr/bin/env bash
# A sort that changes nothing says so, and why, in one line.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

black=000000ff white=ffffffff grey=808080ff clear=00000000

# still PATTERN INPUT OPTION...
still() {
    rm -f out.png
    refuses 0 "out.png: warning: the sort moved nothing: .*$1" "$2" out.png "${@:3}"
    same_picture "$2" out.png
}

# moves INPUT OPTION...: which shows that a remedy works.
moves() {
    exits 0 pixsort "$1" out.png "${@:2}"
    equal "$(<stderr)" ""
    rearranged "$1" out.png
}

test_options_that_forbid_every_move() {
    still '--unsorted 100' in.png --streak rows --unsorted 100
    still '--max-length 1 .* at least 2$' in.png --streak rows --max-length 1
    still '--break-random 1 .* at least 2$' in.png --streak rows --break-random 1
    still '--max-length 3 .*tiles.* at least 4$' in.png --streak rows --block 2 --max-length 3
    moves in.png --streak rows --block 2 --max-length 4
    still '--reach 0 .* at least 1$' in.png --reach 0
    still '--reach 1 .*tile.* at least 2$' in.png --block 2 --reach 1
    still 'no two whole tiles' in.png --streak rows --block 7
}

test_a_threshold_that_leaves_nothing() {
    still 'no pixels are within --threshold 0.99:1' in.png --streak rows --threshold 0.99:1
    still 'no tiles are within --threshold 0.75:1' in.png --streak rows --threshold 0.75:1 --block 5
    fixture draw 3 night.png 303030ff 202020ff 101010ff
    still 'within --threshold 0.25:0.8; .*--threshold 0:1' night.png --streak rows
    moves night.png --streak rows --threshold 0:1
    moves night.png --streak rows --threshold 0%:60%
    still 'too few different pixels are within --threshold 40%:60%;' night.png --streak rows \
        --threshold 40%:60%
    still 'no pixels are within --threshold 0.9:0.1 of hue, which greys lack' night.png \
        --streak rows --threshold-by hue --threshold 0.9:0.1
    moves night.png --streak rows --threshold-by hue --threshold 0:1
}

test_a_mask_or_a_fade_that_holds_everything() {
    fixture draw 2 ink.png $black $clear
    still '--mask leaves no two pixels free.*white on black' in.png --mask ink.png
    still '--fade leaves no two pixels free' in.png --fade ink.png
    still '--fade leaves no two pixels free' in.png --fade ink.png --streak rows
    fixture draw 1 white.png $white
    still '--mask .*black on white' in.png --mask white.png --invert-mask --streak rows
    moves in.png --mask ink.png --invert-mask --streak rows
}

test_pictures_with_nothing_to_sort() {
    fixture draw 1 dot.png $grey
    still 'only one pixel' dot.png
    fixture draw 2 clear.png $clear $clear $clear $clear
    still 'transparent pixels stay' clear.png
    fixture draw 2 flat.png $grey $grey $grey $grey
    still 'pixels that may move are the same' flat.png
    fixture draw 3 mist.png 90909080 70707080 50505080
    still '--translucent move' mist.png --streak rows --translucent keep
    moves mist.png --streak rows --translucent move
    printf '#808080\n' >one.hex
    refuses 0 'only one colour' one.hex out.hex
}

test_a_table_of_equal_items() {
    printf '1.5,2.5\n1.5,2.5\n1.5,2.5\n1.5,2.5\n' >same.csv
    exits 0 pixsort same.csv grid.csv
    says 'moved nothing: all the items that may move are the same'
}

test_what_is_sorted_already() {
    pixsort in.png rows.png --streak rows
    still 'every streak is in order already' rows.png --streak rows
    still 'as far as --max-length allows' rows.png --streak rows --max-length 5
    fixture noise 48 40 1 noise.png
    pixsort noise.png smooth.png
    still 'rougher than the input, which was kept; raise --iters' smooth.png --iters 5
}

test_a_copy_and_a_quiet_run_say_nothing() {
    exits 0 pixsort in.png out.png --iters 0 --reach 0
    equal "$(<stderr)" ""
    exits 0 pixsort in.png out.png --streak rows --unsorted 100 --quiet
    equal "$(<stderr)" ""
}

test_a_clip_says_it_once_and_not_of_blank_frames() {
    fixture draw 2 1.png $black $black
    fixture draw 2 2.png 202020ff 101010ff
    cp 2.png 3.png
    refuses 0 'frame 2: .*--threshold' 1.png 2.png 3.png --sequence --out-dir dark --streak rows
    exits 0 pixsort 1.png 2.png 3.png --sequence --out-dir all --streak rows --threshold 0:1
    equal "$(<stderr)" ""
}

run_tests "$@"
