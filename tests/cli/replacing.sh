#!/usr/bin/env bash
# Which existing files an output may replace, and which names it may have.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

foreign='not marked as.*--force'

copy() { pixsort "$@" --iters 0; }
shuffle() { copy "$@" --shuffle; }

# spares FILE STATUS PATTERN ARGUMENTS...: the run is refused, and the file stays as it is.
spares() {
    cp "$1" "$work/before"
    refuses "${@:2}" --iters 0
    cmp "$1" "$work/before"
}

# The same, and then --force does replace it.
needs_force() {
    spares "$@"
    copy "${@:4}" --force
    if cmp -s "$1" "$work/before"; then fail "--force left $1 as it was"; fi
}

test_a_wildcards_second_match_is_spared() {
    local format
    fixture noise 12 10 2 other.png
    needs_force other.png 2 'other.png: .*not marked as.*--out-dir.*--force' ./*.png
    printf 'x,y\n1,2\n3,4\n' >t1.csv
    printf 'label,row,column,price\na,0,0,5\nb,0,1,6\n' >t2.csv
    needs_force t2.csv 2 "$foreign" t?.csv
    printf 'ff0000\n00ff00\n' >one
    printf 'ff0000\n0000ff\n' >two
    for format in hex pal act aco ase; do
        copy one "p1.$format"
        copy two "p2.$format"
        needs_force "p2.$format" 2 "$foreign" p?."$format"
    done
    needs_force two 2 "$foreign" one two
}

test_the_original_of_a_result_is_spared() {
    mv in.png photo.png
    shuffle photo.png out.png
    needs_force photo.png 2 "photo.png: .*$foreign" ./*.png
}

test_a_sheets_pictures_are_spared() {
    mkdir -p album/{a,b,c}
    tee album/{a,b,c}/cover.png <in.png >/dev/null
    spares album/a/cover.png 2 "$foreign" --sheet album/*/cover.png
    needs_force album/a/cover.png 2 'replace the input.*--force' album/*/* --sheet album/a/cover.png
    echo name,size >list.csv
    needs_force list.csv 2 "$foreign" in.png --sheet sheet.png --sheet-list list.csv
}

test_a_sheet_that_takes_a_wildcards_first_match_replaces_only_a_sheet() {
    local name
    mkdir sorted
    for name in a b c; do copy in.png "sorted/$name.png"; done
    spares sorted/a.png 2 'a.png: .*not marked as a sheet' --sheet sorted/*.png
    copy in.png out.png
    copy sorted/*.png --sheet out.png --cell 4
    copy --sheet out.png sorted/*.png --cell 4
}

test_a_file_that_an_option_reads_is_spared_though_pixsort_wrote_it() {
    local option
    for option in --guide --target --mask --fade --shape; do
        copy in.png ours.png
        spares ours.png 2 'replace the input ours.png.*--force' in.png ours.png "$option" ours.png
        spares ours.png 2 'replace the input ours.png.*--force' ours.png ours.png "$option" ours.png
    done
    needs_force ours.png 2 --force in.png ours.png --mask ours.png
}

test_recordings_spare_other_films_and_frames() {
    fixture noise 12 10 2 f2.png
    spares f2.png 2 "f2.png: .*$foreign" in.png out.png --animate f%d.png --frames 3
    absent f0.png
    absent out.png
    copy in.png out.png --animate f%d.png --frames 2
    needs_force f2.png 2 "$foreign" in.png out.png --animate f%d.png --frames 3
    fixture noise 5 5 2 film.png
    mv film.png film.apng
    needs_force film.apng 2 "$foreign" in.png out.png --animate film.apng --frames 2
    printf 'YUV4MPEG2 W1 H1 F30:1 Ip A1:1 C444 XYSCSS=444 XCOLORRANGE=LIMITED\nFRAME\nabc' >film.y4m
    needs_force film.y4m 2 "$foreign" in.png out.png --animate film.y4m --frames 2
}

test_what_pixsort_wrote_is_replaced() {
    local input name
    fixture noise 7 5 2 other.png
    for input in in.png other.png; do
        for name in out.{png,gpl,txt,hex,pal,act,aco,ase} out; do copy "$input" "$name"; done
        for name in film.apng film.y4m f%d.png; do copy "$input" out.png --animate "$name" --frames 2; done
        copy "$input" --sheet sheet.png --sheet-list list.tsv
    done
    same_pixels other.png out.png
    equal "$(grep -c pixsort out.gpl)" 1
    seq 5 >five.csv
    seq 7 >seven.csv
    for name in grid.{npy,csv,tsv}; do
        copy five.csv "$name"
        copy seven.csv "$name"
    done
    equal "$(lines grid.csv)" 8
}

test_the_mark_is_found_behind_a_long_chunk() {
    fixture noise 7 5 2 other.png
    copy other.png ours.png
    { head -c 33 ours.png && printf '\0\10\0\0paDs' && head -c $((524288 + 4)) /dev/zero &&
        tail -c +34 ours.png; } >out.png
    copy in.png out.png
    same_picture in.png out.png
}

test_an_edited_palette_and_an_array_of_numbers_are_the_users() {
    copy in.png mine.gpl
    echo '1 2 3 Ink' >>mine.gpl
    needs_force mine.gpl 2 "$foreign" in.png mine.gpl
    seq 4 >four.csv
    copy four.csv grid.npy
    LC_ALL=C sed 's/,  }/, } /' grid.npy >order.npy # the same numbers, as NumPy saves them
    needs_force order.npy 2 "$foreign" four.csv order.npy
}

test_a_file_whose_colours_live_on_is_replaced() {
    local format
    touch empty.png
    copy in.png empty.png
    cp in.png twin.png
    cp in.png piped.png
    cp in.png itself.png
    shuffle in.png twin.png
    shuffle - piped.png < <(cat in.png)
    shuffle itself.png itself.png
    for format in twin piped itself; do rearranged in.png "$format.png"; done
    printf 'ff0000\n00ff00\nff0000\n0000ff\n' >colours
    for format in hex pal act aco ase; do
        copy colours "a.$format"
        for _ in 1 2; do shuffle "a.$format" "b.$format"; done
        for _ in 1 2; do shuffle "a.$format" "c.$format" --unique; done
        copy "a.$format" "a.$format" --unique
    done
    equal "$(lines a.hex)" 3
}

test_a_sort_in_place_may_lose_nothing() {
    cp in.png a.png
    needs_force a.png 2 'only part of it.*--force' a.png a.png --unique
    cat in.png in.png >a.png
    exits 2 copy a.png a.png
    cat in.png in.png | cmp - a.png
    seq 4 >four.csv
    needs_force four.csv 2 "none of the table's numbers" four.csv four.csv
    cp in.png a.png
    needs_force a.png 2 'replace the input a.png.*--force' a.png --out-dir .
}

test_a_batch_goes_on_past_a_file_that_it_spares() {
    mkdir sorted
    cp in.png next.png
    fixture noise 12 10 2 sorted/in.png
    spares sorted/in.png 1 "sorted/in.png: .*$foreign" in.png next.png --out-dir sorted
    same_picture in.png sorted/next.png
    mv sorted/in.png sorted/000002.png
    cat in.png in.png >frames.pngs
    spares sorted/000002.png 1 "frame 2: .*$foreign" - --sequence --out-dir sorted <frames.pngs
}

test_force_allows_no_clash_and_is_no_part_of_the_recipe() {
    mkdir sorted
    fixture noise 12 10 2 b.png
    ln -s ../b.png sorted/in.png
    ln b.png c.png
    spares b.png 2 'would replace the input c.png' in.png c.png --out-dir sorted --force
    refuses 2 'both name' in.png f1.png --animate f%d.png --force
    copy in.png plain.png
    copy in.png forced.png --force
    cmp plain.png forced.png
}

test_a_partial_steps_aside_for_another_file() {
    fixture noise 12 10 2 out.partial.png
    cp out.partial.png kept.png
    copy in.png out.png --save-every 9
    start in.png out.png --radius 3 --iters 1000000000 --animate f%d.png --frames 2
    await f0.png
    kill -INT "$child"
    ends_with 130
    same_pixels in.png out.partial.partial.png
    cmp kept.png out.partial.png
}

test_a_sheet_passes_over_its_own_recording() {
    mkdir all
    cp in.png all
    for _ in 1 2; do
        exits 0 copy all/* --sheet all/s.png --cell 4 --animate all/f%d.png --frames 2 --json
        json '.[0].files == 1'
    done
}

test_a_name_has_a_format_that_is_written_or_none() {
    local name
    seq 4 >four.csv
    echo ff0000 >red.hex
    for name in out.{kpl,docx,DOCX,aseprite,procreate,Sketch,sqlite3,7z,mp4,png.gz}; do
        refuses 2 "saved as .${name##*.}" in.png "$name"
        refuses 2 "saved as .${name##*.}" red.hex "$name"
        refuses 2 'in .npy or .csv' four.csv "$name"
        refuses 2 'in .png' in.png --sheet "$name"
        absent "$name"
    done
    refuses 2 'saved as .csv' in.png out.csv
    refuses 2 'reads as a palette' red.hex out.npy
    touch made.qwerty
    for name in out .hidden out.png.tmp frame.0001 v1.2 tmp.Ab3dE9xQzk made.qwerty 'Dr. No'; do
        copy in.png "$name"
        same_picture in.png "$name"
    done
}

test_a_file_past_the_size_limit_is_refused_unread() {
    local name
    cp in.png big.png
    echo 1,2 >big.csv
    echo ff0000 >big.hex
    truncate -s 3G big.*
    for name in big.*; do refuses 1 "$name: .*limit of 2 GiB" "$name" out; done
    refuses 1 'big.png: .*limit of 2 GiB' in.png out.png --mask big.png
    { refuses 1 'limit of 2 GiB' - out.png && head -c 8 | cmp - <(head -c 8 in.png); } <big.png
    # A clip has no such limit, so this one gets as far as the zeros.
    refuses 1 'frame 2: .*not a PNG' - --sequence --out-dir clip --iters 0 <big.png
}

test_a_pipe_past_the_size_limit_is_not_blamed_on_memory() {
    (ulimit -v 600000 && copy in.png out.png) 2>/dev/null || skip "it cannot run under ulimit -v"
    ulimit -v 600000
    refuses 1 'limit of 2 GiB' - out.png --iters 0 < <(printf '\377\330\377\340' && cat /dev/zero)
}

run_tests "$@"
