#!/usr/bin/env bash
# --recipe, and the steps that a PNG records.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

stamped() { fixture stamp in.png "pixsort 1.2.0 $1" stamped.png; }
printed() { pixsort --recipe "$@" -q; }

test_a_replay_makes_the_same_file() {
    local options
    for options in '--streak 30 --threshold 10%:90% --max-length 40% --seed 4' '--iters 0 --shuffle' \
        '--layout bands:90 --finish clean --iters 40' '--block 2 --radius 2 --iters 9 --scale 2' \
        '--unique --columns 7 --iters 40' '--time 0.01'; do
        # shellcheck disable=SC2086 # several options
        pixsort in.png old.png $options
        exits 0 pixsort in.png new.png --recipe old.png
        cmp old.png new.png
        equal "$(<stderr)" ''
    done
}

test_flags_override_it_wherever_they_stand() {
    pixsort in.png old.png --streak circles --centre 0,0 --reverse --by hue --seed 3
    pixsort in.png wanted.png --streak rows --by hue --seed 5
    exits 0 pixsort --seed 5 in.png new.png --recipe old.png --streak rows --no-reverse
    says 'old.png: leaving out its --centre'
    cmp wanted.png new.png
    refuses 2 'do not combine.*--no-OPTION' in.png new.png --recipe old.png --radius 3
    pixsort in.png old.png --effort fast --layout radial --strength 9
    equal "$(printed old.png --iters 7 --no-layout)" 'pixsort in.png out.png --iters 7 --seed 0'
}

test_alone_it_prints_a_command_that_runs() {
    pixsort in.png - --streak 45 --break-waves 30% | pixsort - old.png --radius 2 --iters 9
    equal "$(printed old.png)" 'pixsort in.png - --streak 45 --by luma --break-waves 30% --seed 0 | pixsort - out.png --radius 2 --iters 9 --seed 0'
    eval "$(printed - <old.png)"
    cmp old.png out.png
    pixsort in.png in.png --sheet sheet.png --cell 4 --iters 0
    equal "$(printed sheet.png)" 'pixsort *.jpg --sheet out.png --cell 4 --iters 0 --seed 0'
}

test_a_chain_replays_whole() {
    fixture noise 7 9 2 other.png
    pixsort in.png - --shuffle --iters 0 --scale 2 | pixsort - - --streak columns |
        pixsort - - --block 3 --iters 20 | pixsort - old.png --radius 2 --iters 9 --seed 1
    equal "$(recipe old.png | grep -o pixsort | wc -l)" 4
    pixsort in.png other.png --out-dir batch --recipe old.png
    cmp old.png batch/in.png
    pixsort other.png alone.png --recipe old.png --animate last.apng --frames 3
    cmp alone.png batch/other.png
    equal "$(printed last.apng)" "$(printed old.png)"
}

test_a_flag_goes_to_the_steps_that_have_it_or_the_last_that_can() {
    pixsort in.png - --radius 2 | pixsort - - --streak rows | pixsort - old.png --streak columns
    equal "$(printed old.png --seed 8 --by red --iters 5 --scale 2 | sed 's/pixsort [^ ]* [^ ]* //g')" \
        '--radius 2 --iters 5 --seed 8 | --streak rows --by red --seed 8 | --streak columns --by red --seed 8 --scale 2'
}

test_steps_that_the_input_has_been_through_are_not_repeated() {
    pixsort in.png first.png --shuffle --iters 0
    pixsort first.png old.png --radius 2 --iters 9
    exits 0 pixsort first.png new.png --recipe old.png
    says 'going on from step 2'
    cmp old.png new.png
    exits 0 pixsort first.png new.png --recipe old.png --shuffle
    says 'warning: --shuffle has no effect'
    pixsort first.png twice.png --recipe first.png
    rearranged first.png twice.png
}

test_a_picture_is_recorded_by_its_hash_and_asked_for() {
    fixture noise 12 10 2 secret.png
    fixture copy secret.png same.bmp
    local option
    for option in --mask --fade --guide --target '--streak rows --by' '--streak rows --break-at'; do
        # shellcheck disable=SC2086 # several options
        pixsort in.png old.png $option secret.png
        option=${option##* }
        lacks secret old.png
        says "$option FILE:[0-9a-f]{16} " old.png
        rm -f new.png
        refuses 2 "old.png: .*add $option FILE, or --no-${option#--}" in.png new.png --recipe old.png
        absent new.png
        exits 0 pixsort in.png new.png --recipe old.png "$option" same.bmp
        lacks 'is not the' stderr
        cmp old.png new.png
        exits 0 pixsort in.png new.png --recipe old.png "$option" in.png
        says "in.png: warning: it is not the $option that the recipe was made with"
    done
}

test_steps_with_different_pictures_take_them_in_order() {
    fixture noise 12 10 2 a.png
    fixture noise 12 10 3 b.png
    pixsort in.png - --streak rows --mask a.png | pixsort - - --shuffle --iters 0 --mask b.png |
        pixsort - old.png --streak columns --mask a.png
    refuses 2 'step 2 has a --mask of its own' in.png new.png --recipe old.png --mask a.png
    exits 0 pixsort in.png new.png --recipe old.png --mask - --mask b.png <a.png
    equal "$(<stderr)" ''
    cmp old.png new.png
}

test_an_input_takes_the_place_of_allrgb() {
    pixsort --allrgb 6 old.png --iters 30
    pixsort in.png mine.png --iters 0
    refuses 2 'add --allrgb 6, or name an input' mine.png --recipe old.png
    same_picture in.png mine.png
    pixsort --allrgb 6 new.png --recipe old.png
    cmp old.png new.png
    pixsort in.png new.png --recipe old.png
    rearranged in.png new.png
}

test_a_sheet_replays_on_a_name_that_is_typed() {
    fixture noise 12 10 2 a.png
    pixsort in.png a.png in.png --sheet - --cell 4 --iters 20 | pixsort - old.png --streak rows
    refuses 2 'add --sheet FILE' in.png a.png --recipe old.png
    pixsort in.png a.png in.png --sheet new.png --sheet-list list.csv --recipe old.png
    cmp old.png new.png
    equal "$(lines list.csv)" 4
    absent FILE
}

test_a_clip_replays_only_with_sequence() {
    fixture noise 12 10 2 next.png
    cat in.png next.png | pixsort - - --sequence --iters 50 |
        pixsort - --out-dir old --sequence --iters 30 --space rgb
    exits 0 pixsort in.png one.png --recipe old/000002.png
    says 'leaving out its --sequence'
    lacks sequence one.png
    same_picture one.png old/000001.png
    pixsort in.png next.png --out-dir new --recipe old/000002.png --sequence
    same_picture new/next.png old/000002.png
    refuses 2 'cannot resume' in.png --out-dir new --recipe one.png --sequence --skip-existing
}

test_sequence_goes_only_to_the_steps_that_had_it() {
    fixture noise 12 10 2 next.png
    pixsort in.png next.png --out-dir first --iters 50
    pixsort first/*.png --out-dir old --sequence --streak rows
    pixsort in.png next.png --out-dir new --sequence --recipe old/next.png
    same_picture new/next.png old/next.png
    equal "$(recipe new/next.png)" "$(recipe old/next.png)"
}

test_the_order_of_flags_has_no_bearing_on_their_steps() {
    pixsort in.png - --effort fast | pixsort - old.png --streak 30
    local one other wanted
    while IFS=';' read -r one other wanted; do
        wanted="pixsort in.png - $wanted --seed 0 | pixsort - out.png --streak 30 --by luma --seed 0"
        # shellcheck disable=SC2086 # several options
        equal "$(printed old.png $one $other)$(printed old.png $other $one)" "$wanted$wanted"
    done <<'END'
--framing pad;--guide in.png;--guide FILE --framing pad --effort fast
--dither;--target in.png;--target FILE --dither --effort fast
--reverse;--layout radial;--layout radial --reverse --effort fast
--kernel box;--radius 3;--radius 3 --kernel box
--iters 5;--save-every 9;--iters 5
END
    refuses 2 'framing needs' in.png out.png --streak rows --by red --framing pad
}

test_a_palette_keeps_each_colour_once() {
    printf '%s\n' 102030 405060 708090 a0b0c0 >in.hex
    pixsort in.hex - --iters 0 | pixsort - swatch.png --columns 2 --scale 3 --iters 9
    pixsort swatch.png old.png --streak rows
    pixsort in.hex out.hex --recipe old.png
    equal "$(sort out.hex)" "$(<in.hex)"
    pixsort in.png picture.png --recipe swatch.png
    lacks columns picture.png
}

test_the_recipes_own_file_and_a_sheets_descendant_are_kept() {
    pixsort in.png old.png --streak rows
    refuses 2 'would replace the input old.png' in.png old.png --recipe old.png
    pixsort in.png in.png --sheet - --cell 4 --iters 0 | pixsort - art.png --streak rows
    refuses 2 'not marked as a sheet' --sheet art.png in.png old.png
}

test_a_strangers_recipe_touches_no_file() {
    local options
    for options in '--mask in.png' '--sheet loot.png' '--animate loot.apng' '--out-dir loot' \
        --force '--recipe in.png' '--device 0' $'--seed 0 \e[2J'; do
        stamped "$options"
        refuses 1 'stamped.png: its recipe cannot be used' in.png out.png --recipe stamped.png
        lacks $'\e' stderr
        pixsort stamped.png passed.png --iters 0
        equal "$(recipe passed.png | cut -d' ' -f3-)" '--iters 0 --seed 0 (earlier steps are not recorded)'
    done
    equal "$(echo loot* out.png*)" 'loot* out.png*'
    stamped '--seed 0 | pixsort 1.2.0 --unique --iters 0'
    fixture stamp in.png 'an editor' mine.png
    refuses 2 'would hold only part of it' mine.png mine.png --recipe stamped.png
}

test_a_file_with_no_usable_recipe_is_refused() {
    refuses 1 'in.png: it holds no recipe' --recipe in.png
    refuses 1 'missing.png: cannot read' in.png out.png --recipe missing.png
    pixsort in.png old.png --streak rows --seed 1
    head -c 50 old.png >cut.png
    refuses 1 'holds no recipe' --recipe cut.png
    sed 's/--seed 1/--seed 2/' old.png >bent.png
    refuses 1 'its recipe is damaged' --recipe bent.png
    refuses 2 'name an input and an output' in.png --recipe old.png
}

test_a_recipe_that_an_editor_moved_and_compressed_is_found() {
    needs convert
    pixsort in.png - --streak 30 --threshold 0.125:0.875 --break-random 9 --unsorted 5 |
        pixsort - - --streak rows | pixsort - old.png --streak columns
    convert old.png -resize 50% small.png
    equal "$(printed small.png)" "$(printed old.png)"
}

test_what_cannot_be_repeated_is_said() {
    stamped '--radius 2 --seed 0 (partial: stopped after 9 passes) (earlier steps are not recorded)'
    exits 0 pixsort in.png out.png --recipe stamped.png
    says 'stopped early'
    says 'earliest steps are not recorded'
}

# Release 1.1.0 wrote these from the harness's in.png.
test_files_of_1_1_0_replay() {
    exits 0 pixsort in.png out.png --recipe "$STORED/1.1.0-streak.png"
    says 'another version made it, pixsort 1.1.0'
    pixsort in.png typed.png --streak 30 --by lightness --threshold 0.1:0.9 --break-random 9 --reverse --seed 5
    same_picture out.png typed.png
    says ' --by lightness ' out.png
    refuses 2 'add --mask FILE' in.png out.png --recipe "$STORED/1.1.0-mask.png"
    exits 0 pixsort in.png out.png --recipe "$STORED/1.1.0-mask.png" --mask in.png
    lacks 'is not the' stderr
    same_picture out.png "$STORED/1.1.0-mask.png"
    pixsort "$STORED/1.1.0-streak.png" later.png --streak rows
    pixsort in.png out.png --recipe later.png
    pixsort typed.png typed.png --streak rows
    same_picture out.png typed.png
}

# Release 1.2.0 wrote these from it too.
test_files_of_1_2_0_replay() {
    exits 0 pixsort in.png out.png --recipe "$STORED/1.2.0-steps.png" --mask in.png
    lacks 'is not the' stderr
    says ' --shuffle --iters 0 .* \| .* --streak 30 .*--max-length 50% ' <(recipe out.png)
    local sheet
    for sheet in "$STORED"/1.2.0-mosaic.{jpg,webp}; do
        pixsort in.png out.png --sheet s.png --recipe "$sheet" --target in.png
        says ' --cell 4x3 --reuse even --tint 10 --columns 2 ' <(recipe s.png)
    done
}

run_tests "$@"
