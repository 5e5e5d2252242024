#!/usr/bin/env bash
# Sheets as JPEG, WebP and a page. shells/web/test/sheet.test.ts uses the page in a browser.
# shellcheck source-path=SCRIPTDIR source=../cli/harness.sh
. "$(dirname "$0")/../cli/harness.sh"

kinds=(jpg webp html)

# five ARGUMENTS...: a sheet of five pictures, which leaves one cell empty.
five() {
    local i
    for i in 1 2 3 4 5; do [[ -e p$i.png ]] || fixture noise 4 4 "$i" "p$i.png"; done
    pixsort p?.png "$@"
}

# differ FILE FILE MOST: the mean difference of what shows on white, of 255, is at most this.
differ() {
    equal "$(size "$1")" "$(size "$2")"
    paste <(pixels "$1") <(pixels "$2") | awk -v most="$3" '
        function digit(text, at) { return index("0123456789abcdef", substr(text, at, 1)) - 1 }
        function byte(text, c) { return 16 * digit(text, 4 * c + 1) + digit(text, 4 * c + 2) }
        function seen(text, c) { return byte(text, 3) ? byte(text, c) : 255 }
        { for (c = 0; c < 3; c++) { d = seen($1, c) - seen($2, c); sum += d < 0 ? -d : d } }
        END { print "they differ by", sum / NR / 3; exit sum / NR / 3 > most }' >&2
}

# Reads a lossy picture back, and would fail on a warning.
decode() { exits 0 pixsort "$1" "$2" --iters 0 -q && equal "$(<stderr)" ""; }

links() { sed -n '/^<script.* id="links">/,/^<\/script>/{s/^<script[^>]*>//;p;}' "$1" | sed '$d'; }
cells() { sed -n 's/.*"cells":\[\(.*\)\]}.*/\1/p' "$1"; }

test_a_jpeg_of_several_bands_is_the_sheet_on_white() {
    five --sheet s.png --cell 57 --gap 3 --columns 1
    five --sheet s.JPEG --cell 57 --gap 3 --columns 1
    decode s.JPEG back.png
    differ s.png back.png 2
}

test_a_webp_keeps_its_alpha() {
    five --sheet s.png --cell 40 --gap 3
    five --sheet s.webp --cell 40 --gap 3
    decode s.webp back.png
    differ s.png back.png 4
    equal "$(pixels back.png | cut -c13- | cksum)" "$(pixels s.png | cut -c13- | cksum)"
}

test_small_cells_keep_their_colours() {
    local columns
    for columns in 3 5; do # with alpha and without
        five --sheet s.png --cell 1 --columns $columns
        five --sheet s.webp --cell 1 --columns $columns
        decode s.webp back.png
        differ s.png back.png 0
    done
    five --sheet s.jpg --cell 1 --columns 5
    decode s.jpg back.png
    differ s.png back.png 4
}

test_a_cut_out_gets_a_ground_that_it_shows_on() {
    needs convert
    convert -size 32x32 xc:none -fill white -draw 'circle 16,16 16,4' white.png
    convert -size 32x32 xc:none -fill black -draw 'circle 16,16 16,4' black.png
    pixsort white.png --sheet s.jpg --cell 32
    decode s.jpg back.png
    pixels back.png | sed -n 1p >corner
    says "^(1f|20){6}ffff" corner
    pixsort white.png --sheet s.html --cell 32
    says '<html .*"dark"' s.html
    pixsort black.png --sheet s.html --cell 32
    says '<html .*"light"' s.html
}

test_only_a_sheet_may_be_lossy() {
    refuses 2 'would change the pixels' in.png out.jpg
    refuses 2 'cannot be saved as .html' in.png out.html
    refuses 2 '.png, .jpg, .webp or .html' in.png --sheet s.gif
    five --sheet s.png --cell 4
    pixsort s.png twice.png
    refuses 2 'later steps.*\.png' p1.png p2.png --recipe twice.png --sheet s.html
}

test_a_size_past_the_format_is_refused_before_reading() {
    echo damaged >bad.png
    refuses 1 's.webp: .* 16384x1, .* 16383 .*--cell' bad.png in.png --sheet s.webp \
        --cell 1 --gap 16382
    refuses 1 's.webp: .* 16386x2,' bad.png in.png --sheet s.webp --cell 1 --gap 8191 --scale 2
    refuses 1 's.jpg: .* 65501x1, .* 65500 ' bad.png in.png --sheet s.jpg --cell 1 --gap 65499
    pixsort in.png in.png --sheet s.webp --cell 1 --gap 16381
    pixsort in.png in.png --sheet s.jpg --cell 1 --gap 65498
    decode s.jpg back.png
    equal "$(size back.png)" "65500 1"
}

test_each_kind_has_its_recipe_and_is_replaced_by_a_rerun() {
    local kind
    five --sheet s.png --cell 20 --seed 7
    for kind in "${kinds[@]}"; do
        five --sheet "s.$kind" --cell 9
        five --sheet "s.$kind" --cell 20 --seed 7
        equal "$(pixsort --recipe "s.$kind")" "$(pixsort --recipe s.png)"
        cp "s.$kind" first
        exits 0 pixsort --sheet "s.$kind" p?.png "s.$kind" --recipe first # it passes over itself
        cmp first "s.$kind"
    done
}

test_a_file_of_the_users_is_not_replaced() {
    local file at
    five --sheet s.jpg --cell 20
    five --sheet s.webp --cell 20
    five --sheet s.html --cell 20
    echo '<!doctype html><p>pixsort 1.2.0 --sheet FILE' >index.html
    sed 's/<title>Contact/<title>My/' s.html >edited.html
    head -c 60 s.html >cut.html
    head -c 40 s.jpg >cut.jpg
    sed 's/pixsort 1/my photo1/' s.jpg >photo.jpg
    sed 's/by pixsort/by another/' s.webp >photo.webp
    # An editor puts the comment that it carries over at the front.
    at=$(grep -abo 'pixsort 1' s.jpg | cut -d: -f1)
    {
        head -c 2 s.jpg
        dd if=s.jpg bs=1 skip=$((at - 4)) status=none \
            count=$((2 + $(od -An -tu2 --endian=big -j $((at - 2)) -N2 s.jpg)))
        tail -c +3 photo.jpg
    } >edited.jpg
    equal "$(pixsort --recipe edited.jpg)" "$(pixsort --recipe s.jpg)"
    for file in {index,edited,cut}.html {photo,edited,cut}.jpg photo.webp; do
        cp "$file" before
        refuses 2 "$file: it exists" in.png --sheet "$file"
        refuses 2 "$file: it exists" --sheet "$file" in.png
        cmp before "$file"
        pixsort in.png --sheet "$file" --force
    done
    no_litter
}

test_the_other_outputs_go_with_each_kind() {
    local kind
    five --sheet s.png --cell 8 --sheet-list s.csv --animate s.apng --frames 3
    for kind in "${kinds[@]}"; do
        five --sheet "s.$kind" --cell 8 --sheet-list l.csv --animate a.apng --frames 3 --json \
            --save-every 1 >stdout
        json ".[0] | .output == \"s.$kind\" and .files == 5 and .width == 24"
        cmp s.csv l.csv
        cmp s.apng a.apng
        cp "s.$kind" first
        five --sheet "s.$kind" --cell 9 --skip-existing
        cmp first "s.$kind"
    done
}

test_an_interrupt_leaves_a_png() {
    five --sheet s.html --cell 8
    cp s.html first
    start p?.png --sheet s.html --cell 8 --radius 1 --iters 1000000000 --save-every 0.01
    await s.partial.png
    kill -TERM "$child"
    ends_with 143
    equal "$(size s.partial.png)" "24 16"
    cmp first s.html
}

test_a_page_has_the_cells_of_the_list() {
    local options
    for options in "--seed 1" "--iters 0" "--iters 0 --shuffle" "--cell 1 --shuffle"; do
        # shellcheck disable=SC2086 # they are several
        five --sheet s.html --columns 5 $options
        # shellcheck disable=SC2086
        five --sheet s.png --columns 5 --sheet-list s.csv $options
        equal "$(cells s.html)" \
            "$(sed 1d s.csv | sort -t, -k3n | awk '{ print substr($0, 2, 1) - 1 }' | paste -sd,)"
    done
}

test_names_reach_a_page_encoded() {
    local names=('javascript:x.png' 'a b#%?.png' $'"\n.png' '<!--<script>.png' 'é\.png')
    local name
    for name in "${names[@]}"; do cp in.png "$name"; done
    pixsort "${names[@]}" - --sheet '<b>.html' --cell 4 <in.png
    equal "$(links '<b>.html' | paste -sd' ')" \
        'javascript%3Ax.png a%20b%23%25%3F.png %22%0A.png %3C%21--%3Cscript%3E.png %C3%A9%5C.png '
    lacks '<b>|javascript:|<!--<' '<b>.html'
}

# linked PAGE FILE LINK
linked() {
    pixsort "$2" --sheet "$1" --cell 4 --iters 0 -q
    equal "$(links "$1")" "$3"
}

test_links_are_relative_where_that_is_safe() {
    mkdir -p photos/a site far/away
    cp in.png photos/a/x.png
    cp in.png far/y.png
    ln -s far/away near
    ln -s photos album
    linked s.html ./photos//a/x.png photos/a/x.png
    linked s.html "$PWD/photos/a/x.png" photos/a/x.png
    linked "$PWD/site/s.html" photos/a/../a/x.png ../photos/a/x.png
    linked s.html album/a/x.png album/a/x.png
    linked photos/s.html album/a/x.png a/x.png
    linked album/s.html photos/a/x.png a/x.png
    linked album/s.html in.png ../in.png
    linked s.html near/../y.png far/y.png
    # From near/ and from far/away/, which are one folder, .. leads to different places.
    pixsort in.png --sheet near/s.html --cell 4
    [[ $(links near/s.html) == file:///*/in.png ]] || fail "$(links near/s.html)"
    ln -s site/s.html link.html
    linked link.html in.png "$(links near/s.html)"
}

run_tests "$@"
