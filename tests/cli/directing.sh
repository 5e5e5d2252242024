#!/usr/bin/env bash
# Guides, layouts, finishes and fades, and how the pictures that options name are framed.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

white=ffffffff black=000000ff clear=00000000

# dots.png: a 12x12 chequerboard.
chequerboard() {
    local cells=() i
    for ((i = 0; i < 144; i++)); do
        if (((i + i / 12) % 2)); then cells+=("$white"); else cells+=("$black"); fi
    done
    fixture draw 12 dots.png "${cells[@]}"
}

# sorts_dots PATTERN OPTIONS...: the middles of the top, left, right and bottom edges, then the
# centre, come out as the pattern says, in 0 for black and f for white.
sorts_dots() {
    chequerboard
    pixsort dots.png out.png "${@:2}"
    same_pixels dots.png out.png
    local found
    found=$(pixels out.png | sed -n '7p;73p;84p;139p' | cut -c1 | tr -d '\n')
    found+=$(pixels out.png | sed -n 79p | cut -c1)
    [[ $found =~ ^$1$ ]] || fail "got $found, wanted $1, from ${*:2}"
}

# The numbers of the rows of out.png, from 0, that differ from those of in.png.
changed_rows() {
    paste <(pixels in.png) <(pixels out.png) |
        awk '$1 "" != $2 "" { print int((NR - 1) / 12) }' | uniq | tr -d '\n'
}

settings() {
    pixsort in.png out.png --iters 0 "$@"
    recipe_of_options out.png | sed -E 's/^pixsort [^ ]+ ?//; s/ ?--iters 0 --seed 0$//'
}

test_layouts() {
    sorts_dots .0f.. --layout linear
    sorts_dots 0..f. --layout linear:90
    sorts_dots f..0. --layout linear:-90.5
    sorts_dots f..0. --layout linear:90 --reverse --strength 100
    sorts_dots 0..f. --layout bands:90
    sorts_dots .f0.. --layout bands --reverse --space rgb
    sorts_dots ffff0 --layout radial
    sorts_dots 0000f --layout radial --reverse
}

test_a_ramp_is_no_tile() {
    refuses 2 'radial or random' in.png out.png --layout linear:30 --edges wrap
    absent out.png
}

test_a_small_sketch_guides() {
    fixture draw 1 sketch.png $white $black
    sorts_dots f..0. --guide sketch.png --framing stretch
    sorts_dots f..0. --guide - --framing stretch <sketch.png
}

# Were the ground taken for its colour or for black, these two would not come out as opposites.
test_a_sketch_asks_for_nothing_where_it_is_clear() {
    fixture draw 3 sketch.png $black $clear $clear
    sorts_dots .0f.. --guide sketch.png --framing stretch
    fixture draw 3 sketch.png $white ffffff00 ffffff00
    sorts_dots .f0.. --guide sketch.png --framing stretch
}

test_a_guide_that_shows_nothing_is_none_and_draws_a_warning() {
    local guide
    fixture draw 1 clear.png $clear
    fixture draw 5 cropped.png $black $white $white $white $white
    pixsort in.png free.png
    for guide in clear.png cropped.png; do
        refuses 0 "$guide: warning: .*guides nothing" in.png out.png --guide $guide
        same_picture free.png out.png
    done
    exits 0 pixsort in.png out.png --guide cropped.png --framing stretch
    equal "$(lines stderr)" 0
}

test_each_framing_of_a_mask() {
    local framing
    local -A moving=([crop]=0123456789 [pad]=3456 [stretch]=3456)
    fixture draw 1 mask.png $black $white $black
    for framing in "${!moving[@]}"; do
        pixsort in.png out.png --mask mask.png --framing "$framing" --shuffle --iters 0
        equal "$(changed_rows)" "${moving[$framing]}"
    done
    pixsort in.png out.png --mask mask.png --framing pad --invert-mask --shuffle --iters 0
    equal "$(changed_rows)" 012789
}

test_a_padded_target_shows_its_ends() {
    fixture draw 4 target.png $white $black $black $white
    sorts_dots 0ff00 --target target.png --framing stretch
    fixture draw 6 target.png $white $black $white $white $black $black
    sorts_dots .f0.. --target target.png --framing pad
}

test_black_in_a_scaled_fade_stays() {
    fixture draw 1 fade.png $black $white
    pixsort in.png out.png --fade fade.png --framing stretch
    rearranged in.png out.png
    [[ $(changed_rows) == ?(5)6789 ]]
    pixsort in.png out.png --fade fade.png --framing stretch --invert-fade
    [[ $(changed_rows) == 0123?(4) ]]
}

test_a_batch_scales_them_to_each_image() {
    local name options=(--guide guide.png --fade fade.png --mask fade.png --framing pad)
    fixture noise 9 14 2 tall.png
    fixture noise 3 3 3 guide.png
    fixture draw 3 fade.png $black 909090ff $white
    pixsort in.png tall.png --out-dir sorted "${options[@]}"
    for name in in tall; do
        pixsort $name.png out.png "${options[@]}"
        rearranged $name.png out.png
        cmp out.png sorted/$name.png
    done
}

test_they_are_guarded_as_inputs_are() {
    local option
    mkdir sorted
    cp in.png sorted/in.png
    for option in --guide --fade; do
        refuses 2 'would replace' in.png --out-dir sorted $option sorted/in.png
        refuses 2 'twice' - out.png $option -
        refuses 1 'missing.png: ' in.png out.png $option missing.png
    done
    absent out.png
}

test_equal_settings_have_one_recipe() {
    equal "$(settings --layout linear)" '--layout linear:0'
    equal "$(settings --layout linear:-0)" '--layout linear:0'
    equal "$(settings --layout linear:+720.00001)" '--layout linear:0'
    equal "$(settings --layout linear:-.001)" '--layout linear:359.999'
    equal "$(settings --layout linear:30 --layout radial)" '--layout radial'
    equal "$(settings --layout auto --finish smooth)" ''
    equal "$(settings --target in.png --framing crop --proximity 0)" '--target FILE'
}

test_the_recipe_names_each_option() {
    local options words
    fixture noise 5 9 2 FILE
    for options in '--layout linear:22.5 --reverse --strength 7 --finish clean' \
        '--fade FILE --guide FILE --invert-fade --framing stretch' \
        '--mask FILE --target FILE --invert-mask --framing pad --dither --proximity 40'; do
        read -ra words <<<"$options"
        pixsort in.png out.png "${words[@]}"
        rearranged in.png out.png
        equal "$(recipe_of_options out.png)" "$(pixsort --version) $options --effort normal --seed 0"
    done
}

test_a_long_recipe_is_whole() {
    fixture draw 1 FILE $white
    local options='--allrgb 3 --unique --shape FILE --mask FILE --fade FILE --fit --invert-mask'
    options+=' --invert-fade --framing stretch --layout linear:359.999 --reverse --strength 100'
    options+=' --finish clean --iters 0 --reach 65535 --space oklab --edges dark'
    options+=' --translucent keep --seed 18446744073709551615 --scale 100'
    # shellcheck disable=SC2086 # several words
    pixsort out.png $options
    equal "$(recipe_of_options out.png)" "$(pixsort --version) $options"
}

run_tests "$@"
