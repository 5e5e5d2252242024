#!/usr/bin/env bash
# Tables through the command. The forms of their files are tried in tests/formats/table.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

# rows COUNT: items of three channels, far from sorted.
rows() { seq "$1" | awk '{ print $1 * 37 % 101 "," $1 * 59 % 103 "," $1 * 17 % 13 }'; }

# npy TYPE SHAPE: the header of an array.
npy() {
    printf '\x93NUMPY\1\0\x76\0%-117s\n' "{'descr': '$1', 'fortran_order': False, 'shape': ($2), }"
}

# The same items as bytes.
array() {
    npy '|u1' "$2"
    rows "$1" | awk -F, '{ printf "\\x%02x\\x%02x\\x%02x", $1, $2, $3 }' | xargs -0 printf %b
}

shape() { head -c 128 "$1" | grep -aoE '[0-9]+, [0-9]+'; }
cells() { od -An -v -td4 -w4 -j128 "$1" | tr -d ' '; }
holds_each() { equal "$(cells "$1" | grep -v -e -1 | sort -n)" "$(seq 0 $(($2 - 1)))"; }

test_any_count_gets_a_near_square_with_its_gaps_at_the_end() {
    rows 7 >in.csv
    pixsort in.csv out.npy --iters 0
    equal "$(shape out.npy)" '3, 3'
    equal "$(cells out.npy | xargs)" '0 1 2 3 4 5 6 -1 -1'
    pixsort in.csv out.npy --iters 0 --columns 10
    equal "$(shape out.npy)" '1, 10'
    array 6 '3, 2, 3' >in.npy
    pixsort in.npy out.npy --iters 0
    equal "$(shape out.npy)" '3, 2'
}

test_a_shape_is_scaled_to_the_items() {
    rows 3 >three.csv
    rows 50 >fifty.csv
    fixture draw 2 shape.png 000000ff ffffffff ffffffff ffffffff
    pixsort three.csv out.npy --iters 0 --shape shape.png
    equal "$(cells out.npy | xargs)" '-1 0 1 2'
    pixsort fifty.csv out.npy --iters 0 --shape shape.png
    pixsort fifty.csv fitted.npy --iters 0 --shape shape.png --fit
    cmp out.npy fitted.npy
    holds_each out.npy 50
    equal "$(cells out.npy | sed -n 1p)" -1
}

test_labels_come_back_exactly() {
    printf '%s\n' name,x plain,1 '"a,""b""",2' '007,3' '-1.5,4' '" %s ",5' $'"two\nlines",6' >in.csv
    pixsort in.csv out.csv --iters 0
    printf '%s\n' label,row,column plain,0,0 '"a,""b""",0,1' '"007",0,2' '"-1.5",1,0' \
        '" %s ",1,1' $'"two\nlines",1,2' | diff - out.csv
    pixsort in.csv out.tsv --iters 0 --label none -q
    equal "$(sed -n 3p out.tsv)" $'1\t0\t1'
}

test_a_label_is_never_a_formula() {
    printf '%s\n' name,x =1+1,1 +A1,5 -A1,2 @A1,7 $'"\t=A1",3' a=b,9 >in.csv
    pixsort in.csv out.csv --iters 0
    equal "$(cut -d, -f1 out.csv | sed 1d | tr -d '"' | paste -s)" $'\'=1+1\t\'+A1\t\'-A1\t\'@A1\t\'\t=A1\ta=b'
    cp in.png '=cmd.png'
    pixsort '=cmd.png' --sheet out.png --sheet-list list.csv --iters 0
    says "^\"'=cmd.png\",0,0" list.csv
}

test_control_characters_never_reach_a_terminal() {
    needs script
    printf 'na\033me\302\233,x,\233\n\033]0;a\a,1,a\n\302\2332J\233,2,b\n' >in.csv
    on_terminal in.csv - --iters 0 >screen
    lacks $'[\033\a\233]' screen
    says 'x1b]0;a.x07' screen
    pixsort in.csv out.csv --iters 0
    says $'\033]0;a\a' out.csv
}

test_one_line_and_the_json_say_what_was_read() {
    printf '%s\n' row_id,who,kind,x,y,notes 7,a,p,1,-9999, 3,b,q,NA,4, ,,,,, 9,c,p,2,-9999, 4,d,q,3,5, 1,e,q,5,6, >in.csv
    exits 0 pixsort in.csv out.csv --iters 0 --json
    equal "$(<stderr)" "pixsort: in.csv: read 5 items of 2 channels; labels from 'who'; left out 'row_id' (IDs), \
'kind' (text), 'notes' (empty); 3 missing values, 2 of them written as -9999; 1 empty row, numbered but given no cell"
    json '.[0] | [.items, .channels, .label_column, .columns_left_out, .missing, .missing_marks, .empty_rows] ==
        [5, 2, "who", ["row_id", "kind", "notes"], 3, [-9999], 1]'
    exits 0 pixsort in.csv out.csv --iters 0 --json --quiet --missing none --channels y --label 1
    equal "$(<stderr)" ''
    json '.[0] | [.channels, .label_column, .missing, .missing_marks] == [1, "row_id", 0, []]'
}

test_the_distances_are_by_the_metric_and_the_scaling() {
    printf '%s\n' 3,0,1 0,400,1 >in.csv
    exits 0 pixsort in.csv out.csv --json --channels 1-2 --metric cosine
    json '.[0] | [.distance_before, .distance_after] == [1, 1]'
    exits 0 pixsort in.csv out.csv --json --scale-columns range
    json '.[0].distance_after == 1.4142'
}

test_an_item_keeps_the_number_of_its_row() {
    printf '%s\n' 1,5 , NA,NA 4,2 7,7 >in.csv
    pixsort in.csv out.npy --iters 0 --columns 5
    equal "$(cells out.npy | xargs)" '0 3 4 2 -1'
    pixsort in.csv out.npy --iters 0 --columns 5 --reach 1
    equal "$(cells out.npy | xargs)" '0 -1 2 3 4'
}

test_a_column_in_larger_units_is_named() {
    rows 50 | awk 'BEGIN { print "a,b,c,price" } { print $0 "," NR * 7919 % 9001 }' >in.csv
    exits 0 pixsort in.csv out.csv --iters 0 --json
    says "warning: 'price' holds nearly all .*--scale-columns standard"
    json '.[0].wide_columns == ["price"]'
    exits 0 pixsort in.csv out.csv --iters 0 --scale-columns standard
    lacks warning stderr
}

test_a_stack_is_a_grid_unless_it_is_flattened() {
    array 8 '4, 2, 3' >in.npy
    exits 0 pixsort in.npy out.npy --iters 0
    says '8 items of 3 channels, in a grid of 4 by 2 .--flatten would make it 4 items'
    exits 0 pixsort in.npy out.npy --iters 0 --flatten
    says '4 items of 6 channels'
    equal "$(shape out.npy)" '2, 2'
}

test_pipes_and_batches_keep_the_format() {
    rows 5 >a.csv
    array 5 '5, 3' >b.npy
    printf '1,2\n3\n' >bad.csv
    exits 1 pixsort a.csv bad.csv b.npy in.png --out-dir out --iters 0 --columns 2
    equal "$(ls out)" $'a.csv\nb.npy\nin.png'
    pixsort - - --iters 0 --columns 2 <a.csv | cmp - out/a.csv
    pixsort - - --iters 0 --columns 2 <b.npy | cmp - out/b.npy
    pixsort - piped.npy --iters 0 --columns 2 <a.csv
    cmp piped.npy out/b.npy
    exits 0 pixsort a.csv b.npy --out-dir out --skip-existing --json
    json 'length == 2 and all(.skipped)'
}

test_a_bad_table_is_refused_with_its_place_and_nothing_is_written() {
    echo label,row,column >out.npy
    printf 'x,y\n1,2\n\n3,inf\n' >inf.csv
    refuses 1 "inf.csv: line 4, column 2 .'y'.: 'inf'" inf.csv out.npy
    npy '|O' '2,' >objects.npy
    refuses 1 'objects.npy: .*pickled' objects.npy out.npy
    array 4 '5, 3' >cut.npy
    refuses 1 'cut.npy: truncated .* byte 140' cut.npy out.npy
    equal "$(<out.npy)" label,row,column
    no_litter
}

test_the_grid_never_replaces_its_table() {
    rows 4 >in.csv
    ln -s in.csv link.csv
    refuses 2 'it is the input' in.csv in.csv
    refuses 2 'it is the input' in.csv link.csv
    refuses 2 'would replace the input' in.csv --out-dir .
    rows 4 | cmp - in.csv
}

# The points of 5 by 4, far from sorted.
lattice() { seq 0 19 | awk '{ cell = $1 * 7 % 20; print cell % 5 "," int(cell / 5) }'; }

test_a_map_keeps_its_axes_and_guides_a_table() {
    lattice >map.csv
    rows 20 >in.csv
    pixsort map.csv out.csv
    sed 1d out.csv | sort -n | awk -F, '{ print $3 "," $2 }' | diff - map.csv
    pixsort in.csv guided.csv --guide map.csv --strength 100
    cmp out.csv guided.csv
    pixsort in.csv guided.csv --guide - --strength 100 --shuffle <map.csv
    cmp out.csv guided.csv
    pixsort in.csv free.csv
    pixsort in.csv guided.csv --guide map.csv --strength 0
    cmp free.csv guided.csv
}

test_a_map_with_the_names_of_a_table_may_have_any_order() {
    lattice >map.csv
    { echo name,a,b,c && seq 20 | awk '{ print "n" $1 "," $1 * 5 % 7 "," $1 * 3 % 11 "," $1 % 3 }'; } >in.csv
    named() { echo name,x,y && awk -v prefix="$1" '{ print prefix NR "," $0 }' map.csv | "$2"; }
    pixsort in.csv wanted.csv --guide map.csv
    { named n sort && echo spare,9,9; } >sorted.csv
    pixsort in.csv out.csv --guide sorted.csv
    cmp wanted.csv out.csv
    named other cat >other.csv
    pixsort in.csv out.csv --guide other.csv
    cmp wanted.csv out.csv
    sed /^n7,/d sorted.csv >short.csv
    refuses 1 "none or several for 'n7'" in.csv out.npy --guide short.csv
    sed s/^spare/n12/ sorted.csv >twice.csv
    refuses 1 "none or several for 'n12'" in.csv out.npy --guide twice.csv
}

test_a_guide_must_be_a_map_of_the_items() {
    lattice >map.csv
    rows 21 >in.csv
    fixture noise 4 4 1 sketch.png
    refuses 1 '--guide has 20 rows, and the input has 21 rows' in.csv out.npy --guide map.csv
    refuses 1 '--guide has 3 columns' in.csv out.npy --guide in.csv --iters 0
    refuses 1 'only a table or a sheet' sketch.png out.png --guide map.csv
    refuses 2 '--guide is a picture, and a table' in.csv out.npy --guide sketch.png
    refuses 2 '--guide and --reach' map.csv out.npy --guide map.csv --reach 2
    refuses 2 'radius and --guide' map.csv out.npy --guide map.csv --radius 2:1
}

test_a_map_guides_a_sheet_by_names_or_by_the_rows_of_its_features() {
    local name
    for name in 1 2 3 4; do fixture noise 4 4 "$name" "p$name.png"; done
    printf '%s\n' file,a,b,c p3.png,1,5,2 p1.png,4,4,9 p4.png,7,0,3 p2.png,2,8,8 >features.csv
    printf '%s\n' x,y 0,0 5,0 0,5 5,5 >plain.csv
    printf '%s\n' file,x,y p2.png,0,0 p4.png,5,0 p3.png,0,5 p1.png,5,5 >named.csv
    order() {
        pixsort p?.png --sheet sheet.png --cell 4 --sheet-list - --strength 100 "$@" |
            sed 1d | sort -t, -k2 | cut -c2 | xargs
    }
    equal "$(order --guide plain.csv)" '1 2 3 4'
    equal "$(order --guide named.csv --shuffle)" '2 4 3 1'
    equal "$(order --guide plain.csv --features features.csv)" '3 1 4 2'
    equal "$(order --guide named.csv --features features.csv)" '2 4 3 1'
    printf '%s\n' kind,x,y cat,0,0 dog,5,0 cat,0,5 hen,5,5 >kinds.csv
    equal "$(order --guide kinds.csv --features features.csv)" '3 1 4 2'
    sed 's/file/id/; s/p\(.\).png/\1/' named.csv >ids.csv
    sed 's/^p//' features.csv >numbered.csv
    for name in 1 2 3 4; do cp "p$name.png" "$name.png"; done
    pixsort ./?.png --sheet sheet.png --cell 4 --sheet-list list.csv --strength 100 --guide ids.csv \
        --features numbered.csv
    equal "$(sed 1d list.csv | sort -t, -k2 | cut -d, -f1 | tr -cd 1-4)" 2431
    refuses 1 'by one colour' p?.png --sheet sheet.png --guide plain.csv --finish clean
}

test_options_with_no_meaning_are_refused() {
    rows 4 >in.csv
    array 4 '4, 3' >in.npy
    local option
    for option in --space=rgb --translucent=move --finish=clean --layout=radial \
        --target=in.png --streak=rows --fade=in.png --unique --reindex --scale=2 --animate=a.apng; do
        refuses 2 "${option%=*} has no meaning for a table: " in.csv out.npy "$option"
    done
    refuses 2 'write --radius 3:1' in.csv out.npy --radius 3
    refuses 2 'a table has none' in.csv out.npy --edges dark
    refuses 2 'end the name in .npy' in.csv out.png
    refuses 2 'end the name in .npy' in.csv out.gpl
    refuses 2 'end the name in .npy' in.csv out.jpg
    refuses 2 'end the name in .npy' in.csv out.npz
    refuses 2 '--label is for a CSV' in.npy out.npy --label 1
    refuses 2 '--metric needs a table' in.png out.png --metric cosine
    refuses 2 '--metric needs a table' --allrgb 6 out.png --metric cosine
    refuses 1 'in.npy: this is a table' in.png out.png --mask in.npy
    absent out.npy
}

test_palettes_and_pictures_stay_so_under_the_name_of_a_table() {
    printf '112233\t5\n445566\t7\n' >colours.csv
    refuses 2 'reads as a palette' colours.csv out.csv --iters 0
    pixsort colours.csv --out-dir out --iters 0
    equal "$(<out/colours.hex)" $'112233\n445566'
    pixsort colours.csv out.csv --iters 0 --header no
    says '^1,0,1$' out.csv
    cp in.png picture.npy
    pixsort picture.npy out.png --iters 0
    same_picture in.png out.png
}

test_equal_values_give_one_grid_and_each_option_another() {
    rows 99 >in.csv
    array 99 '99, 3' >in.npy
    exits 0 pixsort in.npy first.npy --json
    json '.[0] | [.items, .channels, .width, .height] == [99, 3, 10, 10] and
        .distance_after < .distance_before / 2'
    holds_each first.npy 99
    equal "$(cells first.npy | tail -1)" -1
    pixsort in.csv same.npy
    cmp first.npy same.npy
    local option
    for option in --seed=1 --metric=cosine --scale-columns=standard --scale-columns=range \
        --effort=fast --iters=5 --edges=wrap --radius=2:1 --shuffle; do
        pixsort in.csv other.npy "$option"
        holds_each other.npy 99
        if cmp -s first.npy other.npy; then fail "$option changes nothing"; fi
    done
}

test_a_distance_that_overflows_is_null() {
    printf '1e308,1e308\n-1e308,-1e308\n' >in.csv
    exits 0 pixsort in.csv out.npy --iters 0 --json
    says '"distance_after":null' stdout
}

test_a_time_can_be_repeated_as_a_count() {
    rows 99 >in.csv
    exits 0 pixsort in.csv timed.npy --time 0.02 --json
    json '.[0].iters > 0'
    pixsort in.csv again.npy --iters "$(jq .iters stdout)"
    cmp timed.npy again.npy
}

test_masked_items_and_empty_cells_stay() {
    rows 15 >in.csv
    fixture draw 1 mask.png 000000ff ffffffff ffffffff ffffffff
    pixsort in.csv out.npy --mask mask.png --framing stretch --shuffle
    holds_each out.npy 15
    equal "$(cells out.npy | sed -n '1,4p;$p' | xargs)" '0 1 2 3 -1'
}

test_ctrl_c_saves_the_grid_so_far() {
    rows 99 >in.csv
    start in.csv out.npy --iters 1000000000 --save-every 0.01
    await out.partial.npy
    kill -INT "$child"
    ends_with 130
    says 'interrupted.*out.partial.npy'
    holds_each out.partial.npy 99
    absent out.npy
    pixsort in.csv out.npy --skip-existing --iters 0
    absent out.partial.npy
}

test_the_recipe_in_the_manual_works() {
    awk -f "$(dirname "$GUIDE")/../tests/recipes/commands.awk" "$GUIDE" | grep -E '(planets|map).csv' >recipe
    PATH=${PIXSORT%/*}:$PATH bash -e recipe
    equal "$(cut -d, -f1 places.csv | sed 1d)" "$(cut -d, -f1 planets.csv | sed 1d)"
    equal "$(shape grid.npy)" '2, 4'
}

run_tests "$@"
