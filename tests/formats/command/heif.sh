#!/usr/bin/env bash
# HEIC and AVIF. libavif, which shares no code with libheif, writes the AVIFs.
# shellcheck source-path=SCRIPTDIR source=support.sh
. "$(dirname "$0")/support.sh"

begin() {
    [[ $HAS_HEIF == true ]] || skip "this build lacks libheif"
    needs avifenc
    make_scene scene.png
    convert scene.png \( -size 64x128 gradient:white-gray40 -rotate 90 \) -alpha off \
        -compose CopyOpacity -composite PNG32:clear.png
}

# avif PICTURE OUT [OPTION...]: with no loss but that of its colours' rounding.
avif() {
    avifenc --speed 10 --min 0 --max 0 --minalpha 0 --maxalpha 0 "${@:3}" "$1" "$2" &>log || fail "$(<log)"
}

# heic PICTURE OUT [OPTION...]
heic() {
    needs heif-enc
    heif-enc -q 100 -p preset=ultrafast -p chroma=444 "${@:3}" "$1" -o "$2" &>log || skip "heif-enc has no x265"
}

# reads_as LEVELS FILE PICTURE: leaves what was read in read.png.
reads_as() {
    exits 0 pixsort "$2" read.png --iters 0 --quiet
    equal "$(<stderr)" ""
    alike "$1" read.png "$3"
}

offset_of() { grep -abo -m1 "$2" "$1" | sed 's/:.*//;q'; }

# overwrite FILE OFFSET BYTES
overwrite() { printf %b "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }

# chunk TYPE COUNT: the first bytes of that chunk of read.png.
chunk() { od -An -tu1 -j $(($(offset_of read.png "$1") + 4)) -N "$2" read.png | xargs; }

test_every_depth_range_and_matrix_gives_libavifs_pixels() {
    begin
    local options
    for options in '-d '{8,10,12}' -y '{444,400}' -r '{full,limited} '--cicp 1/13/'{0,1,9}; do
        # shellcheck disable=SC2086 # several words
        avif clear.png a.avif $options
        avifdec -d 16 a.avif wanted.png >log
        reads_as 1.6 a.avif wanted.png
    done
}

test_ten_bits_are_kept() {
    begin
    convert -size 1x1024 gradient:black-white -rotate 90 -scale '1024x8!' -depth 16 PNG48:ramp.png
    avif ramp.png a.avif -d 10
    reads_as 0.2 a.avif ramp.png
    equal "$(pixels read.png | sort -u | wc -l)" 1024
    equal "$(chunk sBIT 3)" '10 10 10'
    heic ramp.png a.heic -b 10
    reads_as 1 a.heic ramp.png
    (($(pixels read.png | sort -u | wc -l) > 700))
}

test_a_heic_is_sorted_and_verified_from_a_file_or_a_pipe() {
    begin
    heic clear.png a.heic
    reads_as 4 a.heic clear.png
    pixsort a.heic out.png --threads 1
    rearranged read.png out.png
    pixsort --verify a.heic out.png
    pixsort - piped.png <a.heic
    same_picture out.png piped.png
}

test_premultiplied_alpha_is_divided_out() {
    begin
    avif clear.png a.avif --premultiply -d 10
    reads_as 2 a.avif clear.png
}

test_a_grid_is_joined() {
    begin
    avif clear.png a.avif --grid 2x1
    reads_as 1 a.avif clear.png
    pixsort a.avif alone.png --iters 0 --threads 1
    same_picture read.png alone.png
}

test_colours_and_alpha_are_cropped_then_turned_then_mirrored() {
    begin
    local turns mirror flips=(-flip -flop)
    for turns in 0 1 2 3; do
        for mirror in '' 0 1; do
            avif clear.png a.avif -d 10 --crop 10,4,40,30 --irot $turns ${mirror:+--imir $mirror}
            convert clear.png -crop 40x30+10+4 +repage -rotate $((-90 * turns)) \
                ${mirror:+"${flips[mirror]}"} PNG32:wanted.png
            reads_as 1 a.avif wanted.png
        done
    done
}

# Orientation 6 is three quarter turns to the left.
write_exif() { printf 'MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0\6\0\0\0\0\0\0' >exif; }

test_exifs_orientation_is_not_applied_again() {
    begin
    write_exif
    avif scene.png a.avif --exif exif --irot 3
    convert scene.png -rotate 90 PNG24:wanted.png
    reads_as 1 a.avif wanted.png
}

# As in the HDR photographs of iOS 18, which older versions of libheif refuse.
test_metadata_may_belong_to_several_items() {
    begin
    write_exif
    echo '<x/>' >xmp
    avif scene.png a.avif --exif exif --xmp xmp --irot 3
    convert scene.png -rotate 90 PNG24:wanted.png
    # Two links of 14 bytes become one, to eight items.
    overwrite a.avif $(($(offset_of a.avif cdsc) - 1)) \
        '\x1ccdsc\0\x02\0\x08\0\x01\0\x03\0\x04\0\x05\0\x06\0\x07\0\x08\0\x09'
    reads_as 1 a.avif wanted.png
}

test_the_colour_space_is_kept_and_a_sheet_converts_it() {
    begin
    convert -size 64x64 xc:'rgb(180,70,50)' PNG24:brick.png
    convert -size 64x64 xc:'rgb(195,60,40)' PNG24:vivid.png
    avif brick.png p3.avif --cicp 12/13/6
    reads_as 1 p3.avif brick.png
    equal "$(chunk cICP 4)" '12 13 0 1'
    shows p3.avif vivid.png 2
    overwrite p3.avif $(($(offset_of p3.avif nclx) + 5)) '\x63' # primaries that no one knows
    reads_as 1 p3.avif brick.png
    avif brick.png plain.avif
    reads_as 1 plain.avif brick.png
    lacks cICP read.png

    # PQ's 0.4557 is 59 cd/m², which is 0.29 of white.
    convert -size 64x64 xc:'gray(45.57%)' -depth 16 PNG48:pq.png
    convert -size 64x64 xc:'gray(147)' PNG24:grey.png
    avif pq.png pq.avif --cicp 9/16/9 -d 10
    shows pq.avif grey.png 2
}

test_a_profile_is_kept() {
    begin
    # pixsort gives Adobe RGB's profile to a JPEG whose EXIF states that space.
    convert scene.png -quality 100 plain.jpg
    {
        printf '\377\330\377\341\0\64Exif\0\0MM\0*\0\0\0\10\0\1\207\151\0\4\0\0\0\1\0\0\0\32\0\0\0\0'
        printf '\0\1\240\1\0\3\0\0\0\1\0\2\0\0\0\0\0\0'
        tail -c +3 plain.jpg
    } >adobe.jpg
    pixsort adobe.jpg adobe.png --iters 0
    avif adobe.png a.avif
    reads_as 1 a.avif adobe.png
    says iCCP read.png
    shows a.avif adobe.png 4
}

test_a_collection_gives_its_primary_picture() {
    begin
    convert scene.png -negate PNG24:other.png
    heic other.png a.heic scene.png
    reads_as 4 a.heic scene.png
    overwrite a.heic $(($(offset_of a.heic pitm) + 9)) '\x02'
    reads_as 4 a.heic other.png
}

test_a_sequence_is_a_still_only_on_a_sheet() {
    begin
    convert scene.png -negate PNG24:other.png
    avif other.png a.avif scene.png
    shows a.avif scene.png 2
    refuses 1 'animated AVIF.*ffmpeg' a.avif out.png
}

test_a_sheet_takes_the_files_thumbnail_if_that_is_large_enough() {
    begin
    # Fine lines come out differently from a thumbnail, for which heif-enc only drops pixels.
    convert -size 256x256 pattern:gray50 PNG24:fine.png
    heic fine.png with.heic -t 64
    heic fine.png without.heic
    sheet_of with.heic a.png --cell 65
    sheet_of without.heic b.png --cell 65
    same_picture a.png b.png
    sheet_of with.heic a.png --cell 64
    sheet_of without.heic b.png --cell 64
    [[ $(pixels a.png) != "$(pixels b.png)" ]]
    head -c -1 with.heic >cut.heic
    exits 1 pixsort in.png cut.heic --sheet out.png --cell 64
    says 'truncated HEIC'
}

test_a_size_past_the_limits_is_refused_from_the_header() {
    begin
    avif scene.png a.avif
    local at
    at=$(($(offset_of a.avif ispe) + 8))
    overwrite a.avif $at '\0\0\x50\0\0\0\x50\0'
    refuses 1 '20480x20480.*limit' a.avif out.png
    overwrite a.avif $at '\0\0\0\x40\0\0\0\x40'
    refuses 1 'damaged AVIF' a.avif out.png
}

test_damage_is_refused_or_comes_through_whole() {
    begin
    avif clear.png a.avif --irot 1 --grid 2x1
    heic scene.png a.heic -t 64
    local name size round status
    RANDOM=1
    for name in a.avif a.heic; do
        size=$(wc -c <$name)
        for round in 12 100 $((size / 2)); do
            head -c "$round" $name >bad
            refuses 1 truncated bad out.png
        done
        for round in {1..30}; do
            cp $name bad
            printf -v status '\\x%02x' $((RANDOM % 256))
            overwrite bad $((12 + RANDOM % (round % 3 ? 600 : size - 12))) "$status"
            status=0
            pixsort bad out.png --iters 0 --quiet 2>stderr || status=$?
            # dav1d may add a line of its own.
            equal "$status" "$(grep -c '^pixsort: bad: .*; \(get\|use\|export\|close\) ' stderr)"
        done
    done
}

test_without_libheif_the_message_says_what_to_do() {
    printf '\0\0\0\20ftypheic\0\0\0\0\0\0\0\10meta' >photo.heic
    touch libheif.so.1 # which cannot be loaded
    export LD_LIBRARY_PATH=$PWD
    refuses 1 'HEIC needs libheif; (install|build).* or convert it with' photo.heic out.png
    pixsort in.png out.png --iters 0
}

run_tests "$@"
