#!/usr/bin/env bash
# Batches.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

make_inputs() {
    mkdir photos
    fixture noise 9 7 1 photos/a.png
    fixture noise 5 11 2 'photos/b two.v1.jpg'
    fixture noise 1 6 3 photos/c
    fixture noise 8 8 4 photos/d.png
    fixture noise 3 3 5 photos/e.png
}

test_each_result_equals_a_single_run() {
    local input stem
    make_inputs
    exits 0 pixsort photos/* --out-dir new/sorted/ --iters 40 --shuffle --json
    equal "$(<stderr)" ""
    for input in photos/*; do
        stem=${input#photos/}
        pixsort "$input" single.png --iters 40 --shuffle
        cmp single.png "new/sorted/${stem%.*}.png"
    done
    json 'map(.output | ltrimstr("new/sorted/"))
        == ["a.png", "b two.v1.png", "c.png", "d.png", "e.png"]'
}

test_sizes_share_one_program() {
    make_inputs
    pixsort photos/[ab]* --out-dir two --radius 3 --iters 40 --device opencl --verbose 2>two.log
    pixsort photos/* --out-dir five --radius 3 --iters 40 --device opencl --verbose 2>five.log
    equal "$(grep -c -- -D five.log)" "$(grep -c -- -D two.log)"
    pixsort photos/d.png single.png --radius 3 --iters 40
    cmp single.png five/d.png
}

test_bad_files_do_not_end_the_batch() {
    make_inputs
    head -c 100 in.png >photos/bad.png
    exits 1 pixsort missing.png photos/* --out-dir sorted --iters 40 --json
    equal "$(lines stderr)" 2
    equal "$(find sorted -type f | wc -l)" 5
    json 'length == 7 and (map(select(.error) | keys) | unique) == [["error", "input"]]
        and map(select(.error).input) == ["missing.png", "photos/bad.png"]'
}

test_bad_guide_is_reported_once() {
    make_inputs
    refuses 1 'missing.png: ' photos/* --out-dir sorted --target missing.png
}

test_clashing_outputs_are_refused_before_any_work() {
    make_inputs
    cp in.png a.jpg
    cp in.png a.partial.png
    echo ff0000 >a.hex
    refuses 2 'photos/a.png and a.jpg .* sorted/a.png' photos/* a.jpg --out-dir sorted
    refuses 2 'both write' in.png in.png --out-dir sorted
    refuses 2 'sorted/a.partial.png' a.jpg a.partial.png --out-dir sorted
    refuses 2 'a.apng' a.jpg a.hex --out-dir sorted --animate '{stem}.apng'
    absent sorted
}

test_inputs_are_never_replaced() {
    make_inputs
    cp photos/a.png original.png
    ln -s photos link
    mkdir sorted
    ln -s ../photos/a.png sorted/in.png
    refuses 2 'would replace' photos/* --out-dir photos
    refuses 2 'would replace' photos/* --out-dir link
    refuses 2 'would replace' photos/* --out-dir new/../photos
    refuses 2 'would replace' in.png photos/a.png --out-dir sorted
    refuses 2 'would replace' photos/d.png --out-dir . --mask "$(cp in.png d.png && echo d.png)"
    cmp photos/a.png original.png
    absent photos/c.png
}

test_skip_existing() {
    make_inputs
    mkdir sorted
    echo old >sorted/a.png
    pixsort in.png sorted/d.partial.png --iters 0
    touch sorted/e.png
    exits 0 pixsort photos/* --out-dir sorted --iters 0 --skip-existing --json
    equal "$(<sorted/a.png)" old
    same_picture photos/d.png sorted/d.png
    same_picture photos/e.png sorted/e.png
    absent sorted/d.partial.png
    json '.[0] == {input: "photos/a.png", output: "sorted/a.png", skipped: true}
        and (.[1:] | all(.skipped | not))'
}

test_partial_is_never_taken_for_a_result() {
    mkdir sorted
    fixture noise 3 3 1 sorted/x.partial.png
    cp in.png x.partial.png
    pixsort x.partial.png --out-dir sorted --iters 0 --skip-existing --force
    same_picture in.png sorted/x.partial.png
}

test_palettes_keep_their_format() {
    printf 'ff0000\n00ff00\n' >in.hex
    printf 'GIMP Palette\n1 2 3 Ink\n4 5 6 Sea\n' >unnamed.txt
    pixsort in.png in.hex unnamed.txt --out-dir sorted --iters 0 --columns 1 --scale 2
    equal "$(echo sorted/*)" 'sorted/in.hex sorted/in.png sorted/unnamed.gpl'
    equal "$(lines sorted/in.hex)" 2
    equal "$(size sorted/in.png)" '24 20'
}

test_each_file_gets_a_recording() {
    cp in.png '100%d.png'
    pixsort in.png '100%d.png' --out-dir sorted --iters 40 --animate 'film/{stem}/%d.png' --frames 2
    same_picture film/in/1.png sorted/in.png
    same_picture 'film/100%d/1.png' 'sorted/100%d.png'
}

test_terminal_shows_a_summary() {
    needs script
    exits 1 on_terminal in.png missing.png --out-dir sorted --iters 40
    says '1/2 sorting \[' stdout
    says '1 sorted, 0 skipped and 1 failed' stdout
}

# The recipe is taken from the manual. Here every worker's slot leads to device 0.
test_gnu_parallel_recipe() {
    [[ $(parallel --version 2>&1) == 'GNU parallel'* ]] || skip "GNU parallel is not installed"
    local input
    make_inputs
    for input in photos/*.png; do mv "$input" "${input%.png}.jpg"; done
    sed -n '/^    find photos/,/^$/p' "$GUIDE" >recipe
    says '\{%\} - 1' recipe
    sed -i 's/{%} - 1/0 * {%}/' recipe
    mkdir bin
    ln -s "$PIXSORT" bin/pixsort
    PATH=$PWD/bin:$PATH PARALLEL_HOME=$PWD bash -eo pipefail recipe
    pixsort photos/*.jpg --out-dir alone
    diff -r sorted alone
    mv results.jsonl stdout
    json 'length == 4'
}

run_tests "$@"
