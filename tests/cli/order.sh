#!/usr/bin/env bash
# A picture's order, written as .npy.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

# The order, applied to in.png, gives the picture that these options make.
moves_alike() {
    pixsort in.png out.png "$@"
    pixsort in.png order.npy "$@"
    local width height
    read -r width height < <(size out.png)
    says "'<i4'.*\($height, $width\)" order.npy
    od -An -v -td4 -w4 -j128 order.npy |
        awk 'NR == FNR { of[NR - 1] = $0; next } { print $1 < 0 ? "none" : of[$1] }' <(pixels in.png) - |
        diff - <(pixels out.png | sed 's/.*0000$/none/')
}

test_it_moves_a_layer_as_the_picture_moved() {
    fixture draw 2 shape.png ffffffff 00000000 ffffffff ffffffff
    moves_alike --iters 40
    moves_alike --streak 30 --shuffle
    moves_alike --block 4 --iters 20 --scale 2
    moves_alike --shape shape.png --fit --iters 20
    moves_alike --iters 0
}

test_a_chain_has_one_order() {
    pixsort in.png - --unique --columns 7 --iters 20 | pixsort - - --streak rows --scale 2 |
        pixsort - old.png --block 2 --iters 20
    moves_alike --recipe old.png
}

test_it_goes_beside_a_recording_and_a_report() {
    exits 0 pixsort in.png order.npy --iters 20 --animate film.apng --frames 3 --json
    json '.[0] | .output == "order.npy" and .distance_after < .distance_before and .items == null'
    [[ -s film.apng ]]
}

test_it_replaces_no_picture() {
    cp in.png picture.npy
    refuses 2 'is the input' picture.npy picture.npy
    refuses 2 'not marked' in.png picture.npy
    cmp in.png picture.npy
}

test_what_has_no_order_is_refused() {
    refuses 2 'no order to write' in.png order.npy --reindex
    refuses 2 'sheet writes a picture' in.png --sheet order.npy
    absent order.npy
}

run_tests "$@"
