#!/usr/bin/env bash
# Lengths in per cent of the longer side.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

# alike INPUT OPTIONS PER_CENT PIXELS: the last of the options takes each value.
alike() {
    # shellcheck disable=SC2086 # several options
    pixsort "$1" share.png $2 "$3" && pixsort "$1" whole.png $2 "$4"
    same_picture share.png whole.png
}

test_each_length_goes_by_the_longer_side() {
    fixture noise 60 30 1 wide.png
    fixture noise 30 60 1 tall.png
    local options picture
    for options in '--iters 20 --'{radius,reach,block} \
        '--streak 30 --threshold 0:1 --'{break-random,break-waves,max-length}; do
        for picture in wide.png tall.png; do
            alike $picture "$options" 10% 6
            rearranged $picture share.png
        done
    done
    alike wide.png '--block 5% --iters 20 --reach' 20% 12
}

test_it_is_rounded_and_never_lost() {
    alike in.png '--iters 20 --reach' 29% 3
    alike in.png '--iters 20 --reach' 30% 4
    alike in.png '--iters 20 --reach' 0.01% 1
    alike in.png '--iters 20 --reach' 0% 0
    pixsort in.png out.png --block 0.01% --iters 20
    rearranged in.png out.png
}

test_a_radius_may_mix_the_two_and_never_grows() {
    alike in.png '--iters 30 --radius' 50%:1 6:1
    alike in.png '--iters 30 --radius' 50%:25% 6:3
    alike in.png '--iters 30 --radius' 1%:3 3:3
    alike in.png '--iters 30 --radius' 3:100% 3:3
}

test_each_file_of_a_batch_has_its_own() {
    fixture noise 48 20 1 large.png
    pixsort in.png large.png --out-dir batch --streak rows --max-length 25%
    pixsort large.png alone.png --streak rows --max-length 12
    same_picture batch/large.png alone.png
    says ' --max-length 25% ' batch/in.png
}

test_it_is_of_the_grid_that_is_sorted() {
    alike in.png '--unique --columns 40 --iters 30 --reach' 10% 4
    pixsort --allrgb 9 share.png --block 12.5% --iters 20
    pixsort --allrgb 9 whole.png --block 4 --iters 20
    same_picture share.png whole.png
}

run_tests "$@"
