#!/usr/bin/env bash
# Willem van Schaik's PngSuite, from the folder that PIXSORT_PNGSUITE names.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

find_suite() {
    [[ -d ${PIXSORT_PNGSUITE:-} ]] || skip "PIXSORT_PNGSUITE does not name the PngSuite folder"
    valid=("$PIXSORT_PNGSUITE"/[a-wyzP]*.png)
    corrupt=("$PIXSORT_PNGSUITE"/x*.png)
    equal "${#valid[@]} ${#corrupt[@]}" '161 14'
}

# The size, depth and colour type in IHDR.
format() { od -An -tx1 -j16 -N10 "$1"; }

test_copies_keep_every_sample() {
    local file
    find_suite
    pixsort "${valid[@]}" --out-dir out --iters 0
    for file in "${valid[@]}"; do
        same_picture "$file" "out/${file##*/}"
        equal "$(format "out/${file##*/}")" "$(format "$file")"
    done
}

test_sorts_keep_every_pixel() {
    local file
    find_suite
    pixsort "${valid[@]}" --out-dir out --iters 40
    for file in "${valid[@]}"; do
        equal "$(pixels "out/${file##*/}" | sort | cksum)" "$(pixels "$file" | sort | cksum)"
    done
    rearranged "$PIXSORT_PNGSUITE/basn2c16.png" out/basn2c16.png
}

test_corrupt_files_are_refused() {
    find_suite
    exits 1 pixsort "${corrupt[@]}" --out-dir out --iters 0
    equal "$(lines stderr)" 14
    equal "$(ls -A out)" ""
}

run_tests "$@"
