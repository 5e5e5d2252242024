#!/bin/bash
# Which programs the command has OpenCL compile.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/../cli/harness.sh"

# Large enough for resident tiles, and for a full sort to begin on a coarser grid.
test_builds_agree() {
    local options build
    fixture noise 181 179 1 large.png
    for options in '--radius 3' ''; do
        for build in auto general sized; do
            # shellcheck disable=SC2086 # several words
            exits 0 pixsort large.png $build.png --iters 70 $options --build $build --verbose \
                --device opencl
            [[ $build == sized ]] || lacks '-D WIDTH=' stderr
            cmp auto.png $build.png
        done
        says '-D WIDTH=181 -D HEIGHT=179'
    done
}

test_a_fade_builds_only_its_own_kernels() {
    fixture draw 1 fade.png 000000ff ffffffff
    pixsort in.png out.png --fade fade.png --device opencl --iters 1 # the device is checked by now
    pixsort in.png out.png --fade fade.png --device opencl --iters 1 --verbose 2>log
    equal "$(grep -o 'FADE=.' log)" FADE=1
}

run_tests "$@"
