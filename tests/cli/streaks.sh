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
    gives '3f 40 50 60 80 90 cc cd' rows --threshold 0:1 --max-length 8
    gives 'cc 80 40 3f 90 50 cd 60' rows --threshold 0:1 --max-length 1
    gives 'cc 80 3f 40 90 50 cd 60' rows --threshold 0.7:0.3
    gives 'cc 3f 40 80 90 50 cd 60' rows --threshold 0%:60%
    gives 'cc 80 3f 40 90 50 cd 60' rows --threshold 75%:25%
    gives 'cc 3f 40 80 50 90 cd 60' rows --threshold 0:1 --break-edges 0.28
    gives 'cc 80 40 3f 90 50 cd 60' rows --unsorted 100
    gives 'cc 80 40 3f 90 50 cd 60' rows --by hue
    gives 'cc 80 40 3f 90 50 cd 60' rows --break-random 1
    gives 'cd cc 90 80 60 50 40 3f' rays --threshold 0:1 --centre 1.5,0
    greys halves.png 2 00 ff
    local scaled=(halves.png --framing stretch --threshold 0:1)
    gives '3f 40 80 cc 50 60 90 cd' rows --break-at "${scaled[@]}"
    gives 'cc 80 40 3f 50 60 90 cd' rows --mask "${scaled[@]}"
    greys falling.png 8 07 06 05 04 03 02 01 00
    gives '60 cd 50 90 3f 40 80 cc' rows --by falling.png --threshold 0:1
    greys black.png 1 00
    gives 'cc 80 40 3f 90 50 cd 60' rows --fade black.png
}

# becomes COLOURS OPTION...: what the colours of row.png become.
becomes() {
    pixsort row.png out.png --streak rows "${@:2}"
    equal "$(pixels out.png | sed -E 's/(..)../\1/g' | xargs)" "$1"
}

test_keys_of_colour() {
    local red=ff0000ff green=00c000ff blue=0000e0ff pink=e04050ff rust=902010ff grey=484040ff
    fixture draw 3 row.png $red $green $blue
    becomes "$blue $red $green"
    becomes "$green $blue $red" --by lightness
    becomes "$red $blue $green" --by green
    fixture draw 6 row.png $pink $rust $grey $red $green $blue
    becomes "$rust $pink $grey $red $green $blue" --threshold-by hue --threshold 0.95:0.05
    becomes "$blue $red $rust $grey $pink $green" --threshold-by hue --threshold 0%:100%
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
    pixsort in.png out.png --streak circles --centre .25:1 --by hue --threshold 90%:60.5% --reverse \
        --threshold-by chroma \
        --break-edges .5 --break-random 9 --break-waves 7 --max-length 5 --unsorted 10 --seed 3
    read -ra words <<<"$(recipe out.png)"
    pixsort in.png again.png "${words[@]:2}"
    cmp out.png again.png
    pixsort in.png out.png --streak -270 --threshold 0.25:0.8 --threshold-by lightness
    equal "$(recipe out.png)" "$(pixsort --version) --streak columns --by luma --seed 0"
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
    rearranged "${frames[0]}" "${frames[1]}"
    same_picture out.png "${frames[2]}"
    pixsort in.png out.png --streak flow --threshold 0:1 --animate g%d.png --frames 3 \
        --motion travel --scale 2
    pixsort "${frames[1]}" large.png --iters 0 --scale 2
    same_picture large.png g1.png
    same_picture out.png g2.png
}

test_refusals() {
    local words
    while read -ra words; do
        refuses 2 "${words[0]} takes" in.png out.png --streak rays "${words[@]}"
    done <<<'--streak diagonal
        --streak 1e
        --streak nan
        --by pink
        --threshold-by map.png
        --threshold 10%:0.5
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
    refuses 2 'circles or rays' in.png out.png --streak flow --centre 0,0
    refuses 1 'missing.png' in.png out.png --streak rows --break-at missing.png
    refuses 1 'missing.png' in.png out.png --streak rows --by missing.png
    absent out.png
}

run_tests "$@"
