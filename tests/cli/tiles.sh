#!/usr/bin/env bash
# --block and --sheet through the command.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

# tiles FILE SIDE: a line of pixels for each whole tile, in row order, and then one for the margin.
tiles() {
    fixture dump "$1" | awk -v n="$2" 'NR == 1 { w = $1; across = int(w / n); down = int($2 / n); next }
        { x = int((NR - 2) % w / n); y = int((NR - 2) / w / n)
          at = x < across && y < down ? y * across + x : across * down; line[at] = line[at] " " $0 }
        END { for (i = 0; i <= across * down; i++) print line[i] }'
}

# moved_whole FROM TO SIDE
moved_whole() {
    rearranged "$1" "$2"
    equal "$(tiles "$2" "$3" | sort)" "$(tiles "$1" "$3" | sort)"
    equal "$(tiles "$2" "$3" | tail -n 1)" "$(tiles "$1" "$3" | tail -n 1)"
}

# greys LEVEL...: makes LEVEL.png for each, which is two hex digits.
greys() {
    local level
    for level in "$@"; do fixture draw 1 "$level.png" "$level$level${level}ff"; done
}

# The levels of a sheet whose cells are a pixel each, with -- for one that is transparent.
levels() { pixels "$1" | sed 's/.*0000$/--/' | cut -c1-2 | xargs; }

either_way() { [[ $1 == "$2" || $1 == "$(tr ' ' '\n' <<<"$2" | tac | xargs)" ]] || fail "got $1"; }

test_tiles_move_whole_whatever_directs_them() {
    fixture noise 26 19 1 a.png
    fixture noise 9 9 2 b.png
    local options
    for options in '' '--target b.png' '--shuffle --iters 0' '--layout radial' '--guide b.png' \
        '--streak rows --threshold 0:1' '--radius 6:1 --reach 3 --space oklab'; do
        # shellcheck disable=SC2086 # they are several words
        pixsort a.png out.png --block 3 $options
        moved_whole a.png out.png 3
    done
    pixsort a.png out.png --block 3 --json --scale 2 >stdout
    json '.[0] | [.width, .height, .columns, .rows] == [26, 19, 8, 6]'
    equal "$(size out.png)" '52 38'
    [[ $(recipe out.png) == *' --block 3 '* ]]
}

# farthest FROM TO SIDE: the longest way, in tiles along either axis, that one of 8 across has gone.
farthest() {
    { tiles "$1" "$3" && tiles "$2" "$3"; } | awk 'function far(d) { if (d * d > most * most) most = d < 0 ? -d : d }
        !NF { at = 0; after = 1; next }
        after { far(at % 8 - from[$0] % 8); far(int(at / 8) - int(from[$0] / 8)) }
        { from[$0] = at++ } END { print most + 0 }'
}

test_lengths_are_in_pixels() {
    fixture noise 24 18 1 a.png
    pixsort a.png out.png --block 3 --reach 5
    equal "$(farthest a.png out.png 3)" 1
    pixsort a.png out.png --block 3 --streak rows --threshold 0:1 --max-length 8
    equal "$(farthest a.png out.png 3)" 1
    pixsort a.png near.png --block 3 --radius 4:1 --reach 7
    pixsort a.png out.png --block 3 --radius 6:3 --reach 6
    same_picture near.png out.png
    [[ $(recipe near.png) == *' --radius 4:1 '*' --reach 7 '* ]]
    pixsort a.png out.png --block 3 --reach 2 2>stderr
    says 'warning: .*--reach 2 allows no step of a whole tile'
    same_picture a.png out.png
}

test_a_block_of_one_is_the_plain_sort() {
    pixsort in.png plain.png
    pixsort in.png out.png --block 1
    cmp plain.png out.png
}

test_a_target_tells_tiles_of_one_mean_apart() {
    local k=000000ff w=ffffffff
    fixture draw 8 a.png $k $w $w $k $k $k $w $w $k $w $w $k $w $w $k $k
    fixture draw 8 b.png $w $w $k $w $w $k $k $k $k $k $k $w $w $k $w $w
    pixsort a.png out.png --block 2 --target b.png
    same_picture b.png out.png
}

test_a_tile_stays_unless_all_of_it_may_move() {
    local cells=() mask=() i options
    for ((i = 0; i < 64; i++)); do
        cells+=("$(printf %06xff $((i * 2654435761 % 16777216)))") mask+=(ffffffff)
    done
    cells[9]=00000000 cells[2]=10203080 mask[4]=000000ff
    fixture draw 8 a.png "${cells[@]}"
    fixture draw 8 mask.png "${mask[@]}"
    for options in --seed=1 --shuffle --layout=linear; do
        pixsort a.png out.png --block 2 --mask mask.png $options
        moved_whole a.png out.png 2
        equal "$(tiles out.png 2 | head -n 3)" "$(tiles a.png 2 | head -n 3)"
    done
}

test_recordings_go_from_the_input_to_the_result() {
    fixture noise 26 19 1 a.png
    pixsort a.png plain.png --block 3
    pixsort a.png out.png --block 3 --animate sort/%d.png --frames 5 --bounce
    cmp plain.png out.png
    same_picture sort/0.png a.png
    moved_whole a.png sort/1.png 3
    moved_whole a.png sort/4.png 3
    pixsort a.png out.png --block 3 --animate fly/%d.png --frames 200 --motion travel --shuffle
    same_picture fly/0.png a.png
    same_picture fly/198.png out.png # which is drawn, unlike the last
}

test_batches_and_clips_take_blocks() {
    fixture noise 12 10 2 next.png
    fixture noise 2 9 1 thin.png
    pixsort in.png thin.png next.png --out-dir all --block 3 2>stderr
    says 'thin.png: warning: .*the picture holds no two whole tiles'
    same_picture thin.png all/thin.png
    pixsort thin.png out.png --block 3 --streak rows 2>stderr
    pixsort in.png out.png --block 3 --streak rows --max-length 5 2>>stderr
    lacks threshold stderr
    pixsort thin.png out.png --block 3 --shuffle --animate fly.apng --motion travel --target in.png
    same_picture thin.png out.png
    moved_whole next.png all/next.png 3
    pixsort in.png next.png --out-dir clip --sequence --block 3
    moved_whole next.png clip/next.png 3
    mv clip/next.png whole.png
    pixsort in.png next.png --out-dir clip --sequence --block 3 --skip-existing
    cmp whole.png clip/next.png
}

test_a_sheet_has_like_beside_like_and_empty_cells_last() {
    greys 10 40 70 a0 d0
    pixsort 70.png d0.png 10.png a0.png 40.png --sheet row.png --cell 1 --columns 9
    either_way "$(levels row.png)" '10 40 70 a0 d0'
    pixsort [0-9a-f]0.png --sheet out.png --cell 1
    equal "$(size out.png)" '3 2'
    equal "$(levels out.png | cut -d ' ' -f 6)" --
    pixsort 10.png 40.png --sheet out.png --cell 1 --gap 2 --iters 0
    equal "$(levels out.png)" '10 -- -- 40'
    pixsort 10.png --sheet out.png
    equal "$(size out.png)" '128 128'
}

test_a_cell_is_cropped_or_padded() {
    fixture draw 3 wide.png 101010ff 808080ff f0f0f0ff
    pixsort wide.png --sheet out.png --cell 1 --iters 0
    equal "$(levels out.png)" 80
    pixsort wide.png --sheet out.png --cell 3 --framing pad --iters 0
    equal "$(levels out.png)" '-- -- -- 10 80 f0 -- -- --'
}

test_the_list_says_where_each_file_went() {
    greys 10 40 70 a0 d0
    local options label row column cells
    for options in --seed=1 --shuffle --layout=linear:180; do
        pixsort [0-9a-f]0.png --sheet out.png --cell 1 --sheet-list list.csv $options
        read -ra cells < <(levels out.png)
        equal "$(lines list.csv)" 6
        while IFS=, read -r label row column; do
            equal "${cells[row * 3 + column]}.png" "$label"
        done < <(sed '1d; s/"//g' list.csv)
    done
    mv 10.png 'a,"b".png'
    equal "$(pixsort a,*.png --sheet out.png --sheet-list - --iters 0 | sed 1d)" '"a,""b"".png",0,0'
}

test_a_bad_file_is_left_out_with_its_features() {
    greys 10 40 70 a0
    head -c 60 in.png >20.png
    printf '%s\n' 2,0 9,9 4,0 1,0 3,0 >rows.csv
    exits 1 pixsort [0-9a-f]0.png --sheet out.png --cell 1 --columns 4 --features rows.csv --json
    says 'left out 20.png'
    says "taken in the files' order"
    either_way "$(levels out.png)" '70 10 a0 40'
    json '.[0].input == "20.png" and .[0].error and .[1].files == 4 and .[1].left_out == 1'
    refuses 1 'rows.csv: it has 5 rows, and the sheet has 2 files' [12]0.png --sheet new.png --features rows.csv
    exits 1 pixsort 20.png missing.png --sheet new.png
    says 'new.png: none of its files'
    absent new.png
}

test_what_is_no_picture_gets_no_advice_about_palettes() {
    echo Holiday >notes.txt
    echo ff8800 >one.hex
    echo 1,2 >rows.csv
    : >empty.jpg
    exits 1 pixsort in.png notes.txt one.hex rows.csv empty.jpg --sheet out.png --iters 0
    equal "$(grep -c 'left out .*; name only pictures$' stderr)" 4
    equal "$(size out.png)" '128 128'
}

# sorts_by ROWS FILE...: the greys must come out in the order of x, which is 70, 10, a0, 40.
sorts_by() {
    exits 0 pixsort "${@:2}" --sheet out.png --cell 1 --columns 4 --features "$1"
    lacks warning stderr
    either_way "$(levels out.png)" '70 10 a0 40'
}

test_features_are_matched_by_name_however_it_is_spelled() {
    greys 10 40 70 a0
    local form
    for form in old/%s.png 'C:\\My photos\\%s.PNG' %s %s.heic ' ./%s.png' %s.png.safetensors \
        'https://example.org/%s.png?w=1' "b'%s.png'"; do
        # shellcheck disable=SC2059 # the form is the point
        { echo kind,x,photo && printf "cat,%s,$form\n" 3 a0 9 spare 1 70 2 10 4 40; } >rows.csv
        sorts_by rows.csv [0-9a-f]0.png
        says "matched with the files by 'photo'"
    done
    mv a0.png 000090.png
    printf '%s\n' image_id,x 90,3 70,1 10,2 40,4 >rows.csv
    sorts_by rows.csv ./*0.png
    printf '%s\n' x,sku 3,90.0 1,70.0 2,10.0 4,40.0 >rows.csv
    sorts_by rows.csv ./*0.png
    says "of 1 channel; matched with the files by 'sku'"
}

test_a_sheet_with_features_reports_their_distances() {
    "$FIXTURE" draw 1 in.png 808080ff
    printf '%s\n' 1,0,0 -2,0,0 0,3,0 >rows.csv
    exits 0 pixsort in.png in.png in.png --sheet out.png --cell 1 --columns 3 --features rows.csv --metric cosine --json
    json '.[0] | [.distance_before, .distance_after] == [1.5, 1]'
}

test_a_sheet_records_how_its_features_were_read() {
    printf '%s\n' 'my name,x,y' in.png,1,2 >rows.csv
    pixsort in.png --sheet out.png --features rows.csv --iters 0 --channels -y --label 'my name' --missing -1
    [[ $(recipe out.png) == *' --features FILE --channels -y --label COLUMNS --missing -1 '* ]]
}

test_a_file_with_no_row_is_refused_by_name() {
    greys 10 40 70 a0
    printf '%s\n' name,x,y 70.png,2,0 10.png,4,0 b0.png,1,0 40.png,3,0 >rows.csv
    refuses 1 'names 3 of the 4 files, but not a0.png' [0-9a-f]0.png --sheet out.png --features rows.csv
    printf '%s\n' what,x p.CR2,1 q.jpg,2 r.jpg,4 s.jpg,3 >others.csv
    refuses 1 'names 0 of the 4 files, but not 10.png' [0-9a-f]0.png --sheet out.png --features others.csv
    printf '%s\n' what,x a/10.png,1 b/10.png,2 40.png,3 >twice.csv
    refuses 1 'which row is that of 10.png' [14]0.png --sheet out.png --features twice.csv
    mkdir cats
    cp [14]0.png cats
    printf '%s\n' what,x old/cats/10.png,1 old/dogs/40.png,2 >folders.csv
    refuses 1 'but not cats/40.png' cats/* --sheet out.png --features folders.csv
    absent out.png
    sorts_by rows.csv [0-9a-f]0.png --label none
}

test_an_index_that_might_name_the_files_is_refused() {
    greys 10 40 70 a0
    printf '%s\n' ,x 0,2 1,4 2,1 3,3 >rows.csv
    sorts_by rows.csv [0-9a-f]0.png
    mv 70.png 2.png && mv 10.png 0.png && mv a0.png 3.png && mv 40.png 1.png
    refuses 1 'could count the rows or name the files' {3,0,1,2}.png --sheet out.png --features rows.csv
    sorts_by rows.csv {3,0,1,2}.png --label 1
}

test_files_of_one_name_get_their_own_features() {
    greys 10 40 70 a0
    mkdir a b
    mv 10.png b/x.png
    mv 40.png a/x.png
    printf '%s\n' name,x,y x.png,2,0 x.png,4,0 70.png,1,0 a0.png,3,0 >order.csv
    printf '%s\n' name,x,y old/a/x.png,4,0 old/b/x.png,2,0 70.png,1,0 a0.png,3,0 >folders.csv
    sorts_by folders.csv b/x.png a/x.png 70.png a0.png
    exits 0 pixsort b/x.png a/x.png 70.png a0.png --sheet out.png --cell 1 --columns 4 --features order.csv
    says '2 files share their names with others, and take their rows in order'
    either_way "$(levels out.png)" '70 10 a0 40'
}

test_a_sheet_mixes_formats_and_shows_progress() {
    needs script
    fixture noise 70 90 1 big.jpg
    fixture copy in.png in.bmp
    on_terminal big.jpg in.bmp in.png --sheet out.png --cell 4 --columns 3 --iters 0 >screen
    says 'reading \[#+ *\] +33%' screen
    equal "$(tiles out.png 4 | sed -n 2p)" "$(tiles out.png 4 | sed -n 3p)"
}

test_a_wildcard_may_match_the_last_sheet() {
    mkdir all
    cd all
    greys 10 40 70
    pixsort ./* --sheet sheet.png --sheet-list list.csv --iters 0
    cp sheet.png list.csv ..
    pixsort --sheet sheet.png ./* --sheet-list list.csv --iters 0
    cmp sheet.png ../sheet.png
    cmp list.csv ../list.csv
}

test_a_sheet_replaces_no_input() {
    greys 10 40 70
    cp 10.png kept
    ln -s 10.png link.png
    seq 3 >rows.csv
    refuses 2 'would replace the input 10.png' [0-9a-f]0.png --sheet link.png
    refuses 2 '10.png: .*not marked as' --sheet [0-9a-f]0.png
    refuses 2 'would replace the input rows.csv' [0-9a-f]0.png --sheet s.png --features rows.csv --sheet-list rows.csv
    refuses 2 'in .csv' --sheet s.png --sheet-list [0-9a-f]0.png
    cmp kept 10.png
}

test_a_cell_may_be_oblong() {
    greys 10 80 f0
    pixsort ./?0.png --sheet s.png --cell 6X4 --gap 1 --columns 2
    equal "$(size s.png)" "13 9"
    equal "$(visible s.png | uniq -c | awk '{ print $1 }' | xargs)" "24 24 24"
    says ' --cell 6x4 ' <(recipe s.png)
    pixsort ./?0.png --sheet s.png --cell 4x4
    says ' --cell 4 ' <(recipe s.png)
    refuses 2 'two such as 160x120' a --sheet s.png --cell 4x0
}

test_a_photomosaic_lists_every_copy_and_can_be_made_again() {
    greys 00 08 10 f0 f8 ff 80
    fixture draw 2 face.png 000000ff ffffffff
    local command=(?[08f].png --target face.png --sheet-list list.csv)
    exits 0 pixsort "${command[@]}" --sheet m.png --columns 4 --reuse 2 --cell 1 --json
    json '.[0] | .columns == 4 and .rows == 2 and .files == 7 and .used < 8'
    equal "$(lines stderr)" 0
    equal "$(sed 1d list.csv | sort -t, -k2 | tr -d \" | cut -c-2)" "$(pixels m.png | cut -c-2)"
    equal "$(pixels m.png | cut -c1 | sed -n '1p;4p;5p;8p' | tr 1 0 | xargs)" "0 f 0 f"
    pixsort "${command[@]}" --sheet again.png --recipe m.png
    same_picture m.png again.png
    pixsort ./?[08f].png --target face.png --sheet m.html --columns 2 --reuse 1 --cell 1
    says 'ff\.png' m.html
    lacks '80\.png' m.html
}

test_a_default_cell_that_shrinks_is_recorded() {
    local names=()
    greys 10
    while ((${#names[@]} < 600)); do names+=(10.png); done
    exits 0 pixsort "${names[@]}" --sheet s.png --columns 1 --iters 0
    says 'cells are 109 pixels wide'
    says ' --cell 109 ' <(recipe s.png)
}

test_what_cannot_work_is_refused_before_any_file_is_read() {
    refuses 1 'raise --reuse to 15 or more' a b --sheet s.png --target in.png --columns 6 --reuse 2
    refuses 2 '--reuse needs --target' a --sheet s.png --reuse 2
    refuses 2 '--tint needs --sheet' a b.png --target in.png --tint 20
    refuses 2 'takes even or a whole number from 1' a --sheet s.png --target in.png --reuse 0
    refuses 2 'from anywhere' a --sheet s.png --target in.png --reuse 2 --reach 3
    refuses 1 'make a sheet of 12000x12000, past the limit' a b c d --sheet s.png --cell 6000
    refuses 1 'none/list.csv' a --sheet s.png --sheet-list none/list.csv
    refuses 2 'writes a picture' a --sheet s.gpl
    refuses 2 'writes a picture' a --sheet s.csv
    refuses 2 'has no pictures' --sheet s.png
    refuses 2 'cannot share stdout' a --sheet s.png --sheet-list - --json
    refuses 2 'may go anywhere' a --sheet s.png --mask in.png
    refuses 2 'numbers have no colours' a --sheet s.png --features f.npy --layout radial
    refuses 2 'stay whole' a b.png --block 2 --shape in.png
    refuses 2 '--cell needs --sheet' a b.png --cell 2
}

run_tests "$@"
