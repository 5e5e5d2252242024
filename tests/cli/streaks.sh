#!/usr/bin/env bash
# --streak through the command. tests/streak has its definition.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

# greys FILE WIDTH LEVEL...: each level is two hex digits.
greys() {
    local level cells=()
    for level in "${@:3}"; do cells+=("$level$level${level}ff"); done
    fixture draw "$2" "$1" "${cells[@]}"
}

# gives LEVELS OPTION...: what the greys of row.png become.
gives() {
    pixsort row.png out.png --streak "${@:2}"
    equal "$(pixels out.png | cut -c1-2 | xargs)" "$1"
}

test_options_reach_the_sort() {
    greys row.png 8 cc 80 40 3f 90 50 cd 60
    gives '40 80 cc 3f 50 90 cd 60' rows
    gives 'cc 80 40 3f 90 50 cd 60' columns
    gives '3f 40 50 60 80 90 cc cd' 0 --threshold 0:1
    gives 'cd cc 90 80 60 50 40 3f' -180 --threshold 0:1
    gives 'cd cc 90 80 60 50 40 3f' rows --threshold 0:1 --reverse
    gives '40 80 cc 3f 50 90 60 cd' rows --threshold 0:1 --max-length 3
    gives 'cc 3f 40 80 50 90 cd 60' rows --threshold 0:1 --break-edges 0.28
    gives 'cc 80 40 3f 90 50 cd 60' rows --unsorted 100
    gives 'cc 80 40 3f 90 50 cd 60' rows --by hue
    gives 'cc 80 40 3f 90 50 cd 60' rows --break-random 1
    gives 'cd cc 90 80 60 50 40 3f' rays --threshold 0:1 --centre 1.5,0
    greys halves.png 2 00 ff
    local scaled=(halves.png --framing stretch --threshold 0:1)
    gives '3f 40 80 cc 50 60 90 cd' rows --break-at "${scaled[@]}"
    gives 'cc 80 40 3f 50 60 90 cd' rows --mask "${scaled[@]}"
    greys black.png 1 00
    gives 'cc 80 40 3f 90 50 cd 60' rows --fade black.png
}

test_starts_no_runtime_and_ignores_the_device() {
    local paths
    mkdir home
    for paths in rows columns -30.5 circles rays flow; do
        HOME=$PWD/home XDG_CACHE_HOME='' OCL_ICD_VENDORS=/nonexistent \
            exits 0 pixsort in.png out.png --streak $paths --device 99 --verbose --json
        equal "$(<stderr)" ''
        rearranged in.png out.png
    done
    equal "$(ls -A home)" ''
    json '.[0] | .device == null and .swaps > 0 and .distance_after > 0'
}

test_the_count_of_cores_changes_nothing() {
    needs taskset
    local paths core
    core=$(taskset -cp $$ | sed -E 's/.*: ([0-9]+).*/\1/')
    fixture noise 400 400 1 in.png
    for paths in 30 circles rays flow; do
        pixsort in.png all.png --streak $paths --break-random 30 --unsorted 20
        taskset -c "$core" "$PIXSORT" in.png one.png --streak $paths --break-random 30 --unsorted 20
        cmp all.png one.png
    done
}

test_the_recipe_repeats_the_result() {
    local words
    pixsort in.png out.png --streak circles --centre .25:1 --by hue --threshold .1:0.90 --reverse \
        --break-edges .5 --break-random 9 --break-waves 7 --max-length 5 --unsorted 10 --seed 3
    read -ra words <<<"$(recipe out.png)"
    pixsort in.png again.png "${words[@]:2}"
    cmp out.png again.png
    pixsort in.png out.png --streak -270 --threshold 0.25:0.8 --by lightness
    equal "$(recipe out.png)" "$(pixsort --version) --streak columns --seed 0"
}

test_batches_pipes_and_sequences_agree() {
    local options=(--streak 30 --break-random 5)
    fixture noise 12 10 2 next.png
    pixsort - - "${options[@]}" <next.png >piped.png
    pixsort in.png next.png --out-dir batch "${options[@]}"
    pixsort in.png next.png --out-dir clip --sequence "${options[@]}"
    rearranged next.png piped.png
    same_picture piped.png batch/next.png
    same_picture piped.png clip/next.png
}

test_animation_goes_from_the_input_to_the_result() {
    pixsort in.png out.png --streak rows --threshold 0:1 --animate f%d.png --frames 4
    local frames=(f?.png)
    same_picture in.png "${frames[0]}"
    rearranged "${frames[0]}" "${frames[1]}"
    rearranged "${frames[1]}" "${frames[2]}"
    rearranged "${frames[2]}" "${frames[3]}"
    same_picture out.png "${frames[3]}"
}

test_pixels_can_travel() {
    pixsort in.png out.png --streak flow --threshold 0:1 --animate f%d.png --frames 3 --motion travel
    local frames=(f?.png)
    same_picture in.png "${frames[0]}"
    same_picture out.png "${frames[2]}"
}

test_refusals() {
    local words
    while read -ra words; do
        refuses 2 "${words[0]} takes" in.png out.png --streak rays "${words[@]}"
    done <<<'--streak diagonal
        --streak 1e
        --streak nan
        --by red
        --threshold 0.5
        --threshold 64:204
        --threshold 0.1:
        --centre 320,200
        --break-edges 0
        --break-random 0
        --unsorted 101'
    while read -ra words; do
        refuses 2 "--streak and ${words[0]} do not combine: ." in.png out.png --streak 5 "${words[@]}"
    done <<<'--iters 0
        --effort fast
        --radius 3
        --reach 3
        --space rgb
        --edges wrap
        --finish clean
        --layout radial
        --target in.png
        --tile 8'
    refuses 2 '--by needs --streak' in.png out.png --by hue
    refuses 2 'write 0.2:0.9' in.png out.png --streak rows --threshold 0.9:0.2
    refuses 2 'circles or rays' in.png out.png --streak flow --centre 0,0
    refuses 1 'missing.png' in.png out.png --streak rows --break-at missing.png
    absent out.png
}

run_tests "$@"
