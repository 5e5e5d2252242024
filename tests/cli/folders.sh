#!/usr/bin/env bash
# Folders and lists of names as inputs.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

# pictures PATH...: each has pixels of its own.
pictures() {
    local path
    for path; do
        mkdir -p "$(dirname "$path")"
        fixture noise 8 6 $((seed += 1)) "$path"
    done
}
seed=0

tree() { (cd "$1" && find . -type f | cut -c3- | sort | paste -sd' '); }
sums() { find "$@" -type f -exec cksum {} + | sort; }

# takes 'NAME...' ARGUMENTS...: a batch has those inputs, in that order.
takes() {
    needs jq
    exits 0 pixsort "${@:2}" --out-dir "$(mktemp -d "$work/out.XXXXXX")" --iters 0 --json
    equal "$(jq -r .input stdout | paste -sd' ')" "$1"
}

# repeats ARGUMENTS...: a second run reports the same, and changes no file in photos.
repeats() {
    local first originals
    originals=$(sums photos)
    exits 0 pixsort "$@" --json
    first=$(sed 's/,"[a-z]*_seconds":[0-9.]*//g' stdout stderr && sums photos)
    exits 0 pixsort "$@" --json
    equal "$(sed 's/,"[a-z]*_seconds":[0-9.]*//g' stdout stderr && sums photos)" "$first"
    equal "$(comm -23 <(echo "$originals") <(sums photos))" ""
}

test_a_folder_is_its_files_named_in_order() {
    pictures photos/{a.jpg,b/1.png,b/deep/2.png,c.png}
    exits 0 pixsort photos --sheet folder.png --cell 4 --sheet-list folder.csv --json
    equal "$(<stderr)" ""
    json '.[0] | .files == 4 and .passed_over == 0'
    pixsort photos/{a.jpg,b/1.png,b/deep/2.png,c.png} --sheet named.png --cell 4 --sheet-list named.csv
    cmp folder.png named.png
    cmp folder.csv named.csv
}

test_the_order_is_for_people() {
    local names=(a.png a-2.png a9.png A10.png a010b.png a99999999999999999999.png
        a100000000000000000000.png b/z.png 'b c/a.png' B.png b.png eb.png Éc.png éd.png f.png)
    pictures "${names[@]/#/p/}"
    [[ ! p/B.png -ef p/b.png ]] || skip "this file system takes no notice of case"
    names=("${names[@]:0:7}" b/z.png B.png b.png 'b c/a.png' "${names[@]:11}")
    takes "${names[*]/#/p/}" p
    LC_ALL=C.UTF-8 takes "${names[*]/#/p/}" p/
}

test_decomposed_names_have_the_same_order() {
    local whole=(e1 é1 É2 ez иб йв ия 가1 각 갸 か2 が1) parts
    parts=(e1 $'e\xcc\x811' $'E\xcc\x812' ez иб $'и\xcc\x86в' ия
        $'\xe1\x84\x80\xe1\x85\xa11' $'\xe1\x84\x80\xe1\x85\xa1\xe1\x86\xa8' $'\xe1\x84\x80\xe1\x85\xa3'
        か2 $'か\xe3\x82\x991')
    pictures "${whole[@]/#/w/}" "${parts[@]/#/d/}"
    takes "${whole[*]/#/w/}" w
    takes "${parts[*]/#/d/}" d
}

test_a_batch_keeps_the_tree() {
    pictures photos/{a.jpg,sub/a.png,sub/deep/b.png} card{1,2}/DCIM/a.png
    mkdir photos/empty
    pixsort photos --out-dir one --iters 20
    equal "$(tree one)" "a.png sub/a.png sub/deep/b.png"
    absent one/empty
    pixsort photos/sub/a.png single.png --iters 20
    cmp single.png one/sub/a.png
    pixsort photos/* --out-dir wildcard --iters 0
    equal "$(tree wildcard)" "$(tree one)"
    (cd photos/sub && pixsort .. --out-dir ../../above --iters 0)
    equal "$(tree above)" "$(tree one)"
    pixsort "$PWD"/card{1,2}/DCIM --out-dir several --iters 0
    equal "$(tree several)" "card1/DCIM/a.png card2/DCIM/a.png"
    pixsort in.png photos/sub --out-dir mixed --iters 0
    equal "$(tree mixed)" "in.png sub/a.png sub/deep/b.png"
    (cd photos && pixsort sub/deep ../card1 --out-dir ../apart --iters 0)
    equal "$(tree apart)" "card1/DCIM/a.png sub/deep/b.png"
}

test_twins_keep_their_extensions() {
    pictures photos/{1.jpg,1.png,1.jpg.png,2.jpg,A.jpg,a.png} masks/{1,1.jpg,2,A,a}.png
    pixsort photos --out-dir sorted --iters 0 --mask 'masks/{stem}.png'
    equal "$(tree sorted)" "1.jpg.png 1.jpg.png.png 1.png.png 2.png A.jpg.png a.png.png"
    same_picture photos/1.png sorted/1.png.png
}

test_stems_and_skipping_follow_the_tree() {
    pictures photos/{a,b}/1.png masks/{a,b}/1.png
    pixsort photos --out-dir sorted --iters 20 --mask 'masks/{stem}.png' --frames 2 \
        --animate 'films/{stem}.apng'
    equal "$(tree films)" "a/1.apng b/1.apng"
    pixsort photos/b/1.png single.png --iters 20 --mask masks/b/1.png
    same_picture single.png sorted/b/1.png
    rm -r sorted/b
    exits 0 pixsort photos --out-dir sorted --iters 20 --skip-existing --json
    json 'map([.output, .skipped]) == [["sorted/a/1.png", true], ["sorted/b/1.png", null]]'
}

test_features_and_maps_name_files_in_folders() {
    local table
    pictures photos/{cats,dogs}/{9,10}.png
    printf '%s\n' file,x,y dogs/10.png,0,0 cats/9.png,9,1 dogs/9.png,1,8 cats/10.png,9,9 >photos/rows.csv
    cut -d, -f2- photos/rows.csv >bare.csv
    for table in --features --guide; do
        pixsort photos --sheet folder.png --cell 2 $table photos/rows.csv -q
        pixsort photos/{cats,dogs}/{9,10}.png --sheet named.png --cell 2 $table photos/rows.csv -q
        cmp folder.png named.png
        exits 0 pixsort photos --sheet folder.png --cell 2 $table bare.csv
        says 'warning: it names no files'
    done
}

test_a_folder_may_be_a_clip() {
    pictures photos/f{9,10,11}.png
    ln -s f11.png photos/f12.png # a frame that is held
    pixsort --sequence photos/f{9,10,11,12}.png named.apng --iters 20
    repeats --sequence photos photos/clip.apng --iters 20
    cmp named.apng photos/clip.apng
    rm photos/clip.apng
    printf 'photos/f%s.png\n' 9 10 11 11 | pixsort --sequence --files-from - listed.apng --iters 20
    cmp named.apng listed.apng
    repeats --sequence photos 'photos/out/%d.png' --iters 20
}

test_a_folder_alone_gets_advice() {
    pictures photos/a.png
    refuses 1 'photos: it is a folder; add --sheet .* --out-dir .* --sequence' photos out.png --json
    json '.[0].input == "photos" and .[0].error'
    refuses 2 'photos: it is a folder' photos
    refuses 2 'files-from gives many inputs; add --sheet' --files-from list out.png
    refuses 2 'stdin holds one file' --files-from - --sheet s.png --target -
    refuses 2 'nowhere to put its frames' --files-from list --sequence
}

make_clutter() {
    pictures photos/{a.jpg,no-extension,picture.txt,.hidden.png,.cache/a.png,@eaDir/a.jpg/thumb.jpg}
    cd photos
    echo '<x:xmpmeta/>' | tee a.jpg.xmp a.AAE a.json Thumbs.db ._a.jpg >notes.txt
    echo ff0000 >colours.hex
    printf 'x,y\n1,2\n' >table.csv
    printf '%%PDF-1.4 and enough to fill a header' | tee paper.pdf >paper.png
    printf '\0\0\0\x18ftypisom\0\0\0\0 and enough to fill a header' | tee clip.mov >clip.gif
    printf 'II*\0\x08\0\0\0\0\0' >a.NEF
    printf 'II*\0\x08\0\0\0\x01\0\x12\xc6\x01\0\x04\0\0\0\x01\x04\0\0\0\0\0\0' >dng.tif
    printf '\x89HDF\r\n\x1a\n\0\0' >data.h5
    touch empty
    mkfifo pipe.png
    ln -s /dev/zero device.png
    ln -s nowhere broken.png
    ln -s circle circle
    cd ..
}

test_a_kind_that_shows_only_once_it_is_read_is_no_damage() {
    pictures photos/a.jpg photos/b.png
    printf '\xff\xd8\xff\xc5\0\x0b\x08\0\x01\0\x01\x01\x01\x11\0\xff\xd9' >photos/rare.jpg
    exits 0 pixsort photos --sheet s.png --cell 2 --json
    says 'passed over photos/rare.jpg: .*hierarchical JPEG is not supported'
    json 'length == 1 and (.[0] | .files == 2 and .left_out == 0 and .passed_over == 1)'
    exits 0 pixsort photos --out-dir out --iters 0 --json
    json '.[2] | .skipped and .output == null and (.reason | test("hierarchical"))'
    exits 1 pixsort photos/* --sheet s.png --cell 2
    exits 1 pixsort photos/* --out-dir out --iters 0
}

test_others_are_passed_over_and_counted() {
    make_clutter
    takes "photos/a.jpg photos/no-extension photos/picture.txt" photos
    equal "$(<stderr)" "pixsort: passed over 6 sidecars, 2 hidden files or folders, 2 camera raws \
(export them as JPEG), 2 files in unsupported formats, 2 videos, 1 palette, 1 table, 1 text file, \
2 files of no known kind, 2 pipes or devices, 2 broken links or unreadable folders; --verbose names them"
    json 'map(.passed_over) == [23, 23, 23]'
    exits 0 pixsort photos --sheet s.png --cell 2 --json --quiet
    equal "$(<stderr)" ""
    json 'map([.files, .left_out, .passed_over]) == [[3, 0, 23]]'
    exits 0 pixsort photos --sheet s.png --cell 2 --verbose
    says 'passed over photos/a.NEF: camera raw'
    takes "photos/.hidden.png photos/colours.hex" photos/.hidden.png photos/colours.hex
    json 'all(has("passed_over") | not)'
    takes photos/.cache/a.png photos/.cache
}

test_a_folder_with_no_pictures_says_why() {
    mkdir raws empty
    printf 'II*\0\x08\0\0\0\0\0' | tee raws/1.arw >raws/2.cr2
    refuses 2 'no pictures in raws; passed over 2 camera raws' raws --sheet s.png --quiet
    refuses 2 'no pictures in empty' empty --out-dir sorted
    absent sorted
}

test_damaged_pictures_fail() {
    pictures photos/good.png
    head -c 60 in.png | tee photos/cut.png >photos/cut
    head -c 2000 /dev/zero >photos/zeros.JPG
    echo '<html>The page that you asked for was not found</html>' >photos/page.jpg
    touch photos/empty.webp
    exits 1 pixsort photos --sheet s.png --cell 2 --json
    json '.[-1] | .files == 1 and .left_out == 5 and .passed_over == 0'
    exits 1 pixsort photos --out-dir sorted --iters 0
    equal "$(lines stderr) $(tree sorted)" "5 good.png"
}

test_an_animation_is_a_picture() {
    mkdir photos
    pixsort in.png --animate photos/a.apng --frames 2 --iters 20
    repeats photos --out-dir photos --iters 20
    equal "$(tree photos)" "a.apng a.apng.apng"
}

test_links_bring_each_picture_once() {
    pictures photos/{m/1.png,z.png} elsewhere/2.png neighbour/3.png
    ln -s m photos/a-link
    ln -s z.png photos/b-link.png
    ln photos/m/1.png photos/n-hard.png
    ln -s .. photos/m/parent
    ln -s .. photos/above
    ln -s ../elsewhere photos/x
    ln -s ../elsewhere photos/y
    ln -s ../photos elsewhere/back
    takes "photos/m/1.png photos/x/2.png photos/z.png" photos
    says 'passed over 7 links that repeat or loop'
    echo photos >list
    takes "photos/m/1.png photos/x/2.png photos/z.png" --files-from list
    takes "photos/m/1.png photos/z.png photos/x/2.png" photos/m photos/z.png photos
}

test_an_unreadable_folder_is_passed_over() {
    local as=()
    ((EUID)) || { needs setpriv && as=(setpriv --bounding-set '-dac_override,-dac_read_search'); }
    pictures photos/{a,locked/b}.png
    chmod 0 photos/locked
    if "${as[@]}" ls photos/locked || ! "${as[@]}" true; then skip "permissions do not hold here"; fi
    exits 0 "${as[@]}" "$PIXSORT" photos --sheet s.png --cell 2
    says 'photos/locked: warning: .*Permission denied'
    exits 1 "${as[@]}" "$PIXSORT" photos/locked --out-dir sorted
    says 'photos/locked: .*Permission denied'
    chmod 700 photos/locked
}

test_a_sheets_files_may_lie_in_the_folder() {
    pictures photos/{a,b,sub/c}.png
    repeats photos --sheet photos/s.png --cell 4 --sheet-list photos/s.csv --frames 2 \
        --animate 'photos/film/%d.png'
    cp photos/s.png first.png
    cp photos/s.png photos/s.partial.png
    pixsort photos --sheet - --cell 4 >photos/piped.png 2>photos/log.txt
    same_picture first.png photos/piped.png
    says 'passed over 1 table, 3 earlier sheets;' photos/log.txt
    refuses 2 'would replace the input photos/a.png' photos --sheet photos/a.png -q
}

test_a_sheet_of_any_format_may_lie_in_the_folder() {
    local ending
    pictures photos/{a,b}.png
    for ending in jpg webp html png; do
        repeats photos --sheet photos/s.$ending --cell 16
        json '.[0].files == 2'
    done
}

test_out_dir_may_lie_in_the_folder() {
    pictures photos/{a.jpg,sub/b.png,sorted/original.png}
    repeats photos --out-dir photos/sorted --iters 20 --frames 2 --animate 'photos/films/{stem}.apng'
    equal "$(tree photos/sorted)" "a.png original.png sorted/original.png sub/b.png"
    rm -r photos/{films,a.jpg,sorted/original.png}
    exits 0 pixsort photos --out-dir photos/sorted --iters 20 --json
    json 'map(.input) == ["photos/sub/b.png"]'
    exits 0 pixsort --files-from <(find photos -type f) --out-dir photos/sorted --iters 20 --json
    json 'map(.input) == ["photos/sub/b.png"]'
}

test_out_dir_may_be_the_folder() {
    pictures photos/{a.jpg,b.png,c.jpg,c.png,sub/d.png}
    pixsort in.png photos/made.png --iters 20
    repeats photos --out-dir photos --iters 20 --force
    equal "$(tree photos)" "a.jpg a.png b.png b.png.png c.jpg c.jpg.png c.png c.png.png made.png \
made.png.png sub/d.png sub/d.png.png"
    repeats photos in.png --out-dir . --iters 20 --skip-existing --force
}

test_results_may_be_sorted_again() {
    pictures photos/a.png
    pixsort photos --out-dir first --iters 20
    pixsort first --out-dir . --iters 20
    same_pixels photos/a.png a.png
}

test_lists_are_read_as_people_make_them() {
    local list wanted='p/z.png p/é b.png p/sub/a.png'
    pictures p/{z.png,'é b.png',sub/a.png}
    printf 'p/z.png\np/é b.png\np/sub' >plain
    printf 'p/z.png\0p/é b.png\0p/sub/a.png\0' >zeros
    printf '\xef\xbb\xbf"p/z.png"\r\n\r\n  \r\n"p/é b.png" \r\np/sub/a.png\r\n' >windows
    iconv -f UTF-8 -t UTF-16LE windows >powershell
    for list in plain zeros windows powershell; do
        takes "$wanted" --files-from $list
        takes "in.png $wanted" in.png --files-from - <$list
    done
    pictures '"q"' ' s' $'line\nbreak' ./-
    takes '"q"  s line break ./-' --files-from <(printf '%s\0' '"q"' ' s' $'line\nbreak' -)
}

test_lists_keep_the_tree_and_pass_over_clutter() {
    make_clutter
    pictures photos/sub/a.png
    rm photos/{clip.*,table.csv}
    local wanted="a.png colours.hex no-extension.png picture.png sub/a.png"
    find photos | pixsort --files-from - --out-dir all --iters 0
    equal "$(tree all/photos)" "$wanted"
    find "$PWD/photos" ! -type d -print0 | pixsort --files-from - --out-dir files --iters 0
    equal "$(tree "files$PWD/photos")" "$wanted"
    (cd photos && ls -a >list && pixsort --files-from list --sheet s.png --cell 2 --json) >stdout
    json '.[0].files == 3'
}

test_a_list_of_finds_is_not_widened() {
    pictures p/{a.jpg,shot.png,sub/b.jpg}
    takes "p/a.jpg p/sub/b.jpg" --files-from <(find p ! -name '*.png' | sort)
    takes "p/a.jpg p/shot.png" --files-from <(find p -maxdepth 1 | sort)
    takes "p/a.jpg p/sub/b.jpg" --files-from <(printf '%s\n' p/a.jpg p/sub)
}

test_a_listed_files_result_has_one_place_whatever_else_is_listed() {
    pictures p/{x,y}/b.jpg
    pixsort --files-from - --out-dir o --iters 0 <<<p/x/b.jpg
    pixsort --files-from - --out-dir o --iters 0 <<<./p/y/b.jpg
    (cd p/x && pixsort --files-from - --out-dir ../../o --iters 0 <<<../y)
    equal "$(tree o)" "p/x/b.png p/y/b.png y/b.png"
}

test_two_batches_in_the_folder_do_not_feed_each_other() {
    pictures p/{a.jpg,a.png,sub/b.png,other/a.jpg}
    pixsort in.png p/made.png --iters 0
    cp p/made.png p/other
    for _ in 1 2; do
        pixsort p --out-dir p/one --iters 0
        exits 0 pixsort p --out-dir p/two --iters 0
    done
    says 'passed over 6 earlier results'
    equal "$(tree p/two)" "a.jpg.png a.png.png made.png other/a.png other/made.png sub/b.png"
}

test_bad_lists_are_refused() {
    refuses 1 'missing: cannot read it' --files-from missing --sheet s.png
    refuses 1 'in.png: name 1 is no file' --files-from in.png --sheet s.png
    refuses 1 'past the limit' --files-from /dev/zero --sheet s.png
    refuses 2 'no pictures in the list' --files-from /dev/null --out-dir sorted
    printf 'in.png\ngone/a.png\n' >list.csv
    refuses 1 'gone/a.png: .*No such file' --files-from list.csv --out-dir sorted --iters 0
    equal "$(ls sorted)" in.png
    refuses 2 'would replace the input list.csv' --files-from list.csv --sheet s.png --sheet-list list.csv
}

test_a_recipe_applies_to_a_list() {
    pixsort in.png made.png --streak rows
    pixsort --recipe made.png --files-from - --out-dir sorted <<<in.png
    same_picture made.png sorted/in.png
}

run_tests "$@"
