#!/usr/bin/env bash
# Palette files, --unique and --reindex.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

# indexed.png: 4x3 at 4 bits. Its palette is a transparent entry, then the greys 80, ff, 20, c0, 00,
# 40 and 60, of which no pixel has the last.
make_indexed() {
    base64 -d >indexed.png <<END
iVBORw0KGgoAAAANSUhEUgAAAAQAAAADBAMAAABG2rP1AAAAGFBMVEUAAACAgID///8gICDAwMAAAABAQEBgYGDC
mfx4AAAAAXRSTlMAQObYZgAAABFJREFUeJxjYFRmcE1kUGYDAAQvAPSWtD1TAAAAAElFTkSuQmCC
END
}

# The red of each entry in such a PNG's palette, a line each.
reds() {
    local at
    at=$(grep -abo -m1 PLTE "$1" | sed 's/:.*//;q')
    od -An -v -tx1 -w3 -j $((at + 4)) -N24 "$1" | cut -c 2-3
}

is_ramp() { sort -C "$1" || fail "no ramp from dark to light in: $(<"$1")"; }

# sprite.png: four colours, one of them translucent, on a clear ground.
make_sprite() {
    fixture draw 3 sprite.png 00000000 ff0000ff 00ff00ff ff0000ff 12345600 0000ffff \
        00ff00ff ff000080 ff0000ff
}

test_palette_sorts_into_a_ramp() {
    printf '%s\r\n' '#808080' FFFFFF 202020 c0c0c0 '' 000000 808080 404040 >greys.hex
    pixsort greys.hex ramp.hex --columns 1 --effort best
    is_ramp ramp.hex
    equal "$(lines ramp.hex)" 7
    pixsort - - --columns 1 --effort best <greys.hex | cmp - ramp.hex
}

test_a_row_or_a_column_runs_from_dark_to_light_whatever_the_seed() {
    printf '%s\n' ffffff c0c0c0 808080 404040 202020 000000 >falling.hex
    local seed columns
    for seed in 0 1 2 3; do
        for columns in 1 6; do
            pixsort falling.hex ramp.hex --columns "$columns" --seed "$seed"
            is_ramp ramp.hex
        done
    done
}

test_palette_keeps_its_names() {
    printf 'GIMP Palette\nName: Three\n255 0 0 Brick red\n0 0 255 Sky\n255 0 0 Rose\n' >in.gpl
    pixsort in.gpl out.gpl --iters 40
    says '255 +0 +0.Brick red' out.gpl
    says '255 +0 +0.Rose' out.gpl
    says '0 +0 +255.Sky' out.gpl
    pixsort in.gpl out.pal --iters 40
    pixsort --verify in.gpl out.pal
}

test_bad_palette_line() {
    printf 'ff0000\n00ff00\nzebra\n' >bad.hex
    refuses 1 'bad.hex: .*line 3' bad.hex out.hex
}

test_palette_grid_and_swatch() {
    printf '%02x0000\n' 1 2 3 4 5 6 7 >in.hex
    pixsort in.hex square.png --iters 40
    equal "$(size square.png)" '3 3'
    pixsort in.hex wide.png --iters 40 --columns 4 --scale 5
    equal "$(size wide.png)" '20 10'
    exits 0 pixsort square.png ramp.hex --columns 1 --iters 40 --json
    sort ramp.hex | cmp - in.hex
    json '.[0] | .width == 1 and .height == 7'
}

test_a_gpls_columns_are_the_grid_only_for_another_gpl() {
    { printf 'GIMP Palette\nName: Nine\nColumns: 5\n' && printf '%d 0 0\n' {1..9}; } >in.gpl
    exits 0 pixsort in.gpl out.gpl --iters 0 --json
    json '.[0].width == 5'
    says '^Columns: 5$' out.gpl
    pixsort - - --iters 0 <in.gpl | cmp - out.gpl
    pixsort in.gpl --out-dir batch --unique --iters 0
    cmp batch/in.gpl out.gpl
    pixsort in.gpl out.png --iters 0
    equal "$(size out.png)" '3 3'
}

test_every_format_sorts_alike_in_a_file_a_pipe_and_a_batch() {
    pixsort in.png in.hex --iters 0
    pixsort in.hex want.hex --iters 40
    local kind
    for kind in txt gpl pal act aco ase; do
        pixsort in.hex "in.$kind" --iters 0
        pixsort "in.$kind" "out.$kind" --iters 40
        pixsort "out.$kind" - --iters 0 | pixsort - got.hex --iters 0
        cmp got.hex want.hex
        pixsort --verify in.png "out.$kind"
    done
    mv in.ase adobe && mv in.act table.act
    pixsort adobe table.act in.txt --out-dir sorted --iters 40
    cmp sorted/adobe.ase out.ase && cmp sorted/table.act out.act && cmp sorted/in.txt out.txt
}

test_riff_stays_riff() {
    printf 'RIFF\x18\0\0\0PAL data\x0c\0\0\0\0\3\2\0\xff\x88\0\0\0\x11\xaa\0' >in.pal
    pixsort in.pal out.pal --iters 0
    pixsort in.pal --out-dir sorted --iters 0
    cmp in.pal out.pal && cmp in.pal sorted/in.pal
    on_terminal in.pal - --iters 0 >screen || true
    says terminal screen
}

test_names_survive_a_sort_through_adobes_formats() {
    { echo 'GIMP Palette' && printf '%3d   7   7\tRed é %d\n' 90 1 10 2 250 3 50 4 200 5; } >in.gpl
    pixsort in.gpl a.ase --iters 40 --shuffle
    pixsort a.ase b.aco --iters 40 --columns 1
    pixsort b.aco out.gpl --iters 40
    equal "$(grep Red out.gpl | sort)" "$(grep Red in.gpl | sort)"
}

test_what_a_format_cannot_hold_is_refused_with_advice_that_works() {
    echo kept >out.act
    pixsort in.png sheet.png --scale 3 --iters 0
    refuses 1 'out.act: .*at most 256 .*--unique' sheet.png out.act
    equal "$(<out.act)" kept
    pixsort sheet.png out.act --unique --iters 0
    pixsort --verify in.png out.act

    pixsort --allrgb 18 all.hex --iters 0
    refuses 1 '262144 colours.*--columns 5 or more' all.hex out.hex --columns 1
    refuses 1 '262144 colours.*--columns 5 or more' --allrgb 18 out.hex --columns 1
    pixsort all.hex out.hex --columns 5 --iters 0
    cmp all.hex out.hex
}

test_unique_gives_a_sprites_palette() {
    make_sprite
    exits 0 pixsort sprite.png out.txt --unique --iters 40 --json
    json '.[0] | .width == 2 and .height == 2'
    equal "$(sed 1d out.txt | sort | tr -d '\r' | xargs)" '80FF0000 FF0000FF FF00FF00 FFFF0000'
    pixsort --verify --unique sprite.png out.txt
    refuses 1 'missing' --verify sprite.png out.txt
    refuses 1 'missing' --verify --unique in.png out.txt
    pixsort sprite.png all.txt --iters 40
    equal "$(lines all.txt)" 8
}

test_unique_makes_swatch_sheets_in_a_batch_or_a_pipe() {
    make_sprite
    printf '%s\n' 111111 222222 111111 >twice.hex
    pixsort sprite.png twice.hex --out-dir sorted --unique --columns 3 --scale 2 --iters 40
    equal "$(size sorted/sprite.png)" '6 4'
    equal "$(sort sorted/twice.hex | xargs)" '111111 222222'
    equal "$(recipe sorted/sprite.png | cut -d ' ' -f 3-)" \
        '--unique --columns 3 --iters 40 --seed 0 --scale 2'
    pixsort - - --unique --columns 3 --scale 2 --iters 40 <sprite.png | cmp - sorted/sprite.png
    pixsort --verify --unique sprite.png sorted/sprite.png
}

test_reindex_orders_the_palette_and_moves_no_pixel() {
    make_indexed
    exits 0 pixsort indexed.png out.png --reindex --json
    json '.[0] | .width == 4 and .height == 3 and .distance_after < .distance_before'
    same_picture indexed.png out.png
    cmp -n 33 indexed.png out.png # the same depth and colour type
    reds out.png | sed 1d >order
    is_ramp order
    equal "$(sort order | xargs)" '00 20 40 60 80 c0 ff'
    equal "$(recipe out.png | cut -d ' ' -f 3-)" '--reindex --effort normal --seed 0'
    pixsort - - --reindex <indexed.png | cmp - out.png

    pixsort --verify --reindex indexed.png out.png
    pixsort indexed.png moved.png --shuffle --iters 0
    refuses 1 'have moved' --verify --reindex indexed.png moved.png
}

test_reindex_takes_a_grid_a_shuffle_and_a_scale() {
    make_indexed
    pixsort indexed.png out.png --reindex --columns 3 --shuffle --iters 0 --scale 2
    pixsort indexed.png large.png --iters 0 --scale 2
    same_picture large.png out.png
    [[ $(reds out.png) != "$(reds indexed.png)" ]] || fail "the palette kept its order"
}

test_reindex_needs_an_indexed_picture() {
    make_indexed
    refuses 1 'in.png: .*indexed' in.png indexed.png --out-dir sorted --reindex --iters 40
    absent sorted/in.png
    same_picture indexed.png sorted/indexed.png
    refuses 2 'use --unique' indexed.png out.gpl --reindex
    refuses 2 'do not combine' indexed.png out.png --reindex --unique
    refuses 2 'do not combine' indexed.png out.png --reindex --mask in.png
}

test_a_long_line_of_colours_is_no_table() {
    printf '"#%06x", ' {4096..4400} >list.txt
    printf '%06x\n' {4096..4400} >want.hex
    pixsort - - --iters 0 <list.txt | cmp - want.hex
    printf '102030,405060\n' >digits.hex
    equal "$(pixsort digits.hex - --iters 0 | xargs)" '102030 405060'
    printf '102030 405060\n708090 102031\n' >numbers.csv
    exits 0 pixsort numbers.csv grid.csv --iters 0 --json
    json '.[0].items == 2'
}

test_an_act_that_gimp_cannot_open_draws_a_warning() {
    printf '%06x\n' {1..255} >short.hex
    refuses 0 'short.act: warning: GIMP .*\.gpl' short.hex short.act --iters 0
    printf '%06x\n' {1..256} >full.hex
    exits 0 pixsort full.hex full.act --iters 0
    equal "$(<stderr)$(wc -c <full.act)" 768
}

run_tests "$@"
