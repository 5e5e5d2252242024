#!/usr/bin/env bash
# On a sheet, a file of several frames or pages shows its first.
# shellcheck source-path=SCRIPTDIR source=support.sh
. "$(dirname "$0")/support.sh"

make_frames() {
    make_scene scene.png
    convert scene.png +dither -colors 64 PNG24:f1.png
    convert f1.png -negate PNG24:f2.png
}

test_an_animation_needs_no_ffmpeg() {
    needs ffmpeg
    make_frames
    convert f1.png f2.png f1.png moving.gif
    ffmpeg -nostdin -v error -i f%d.png moving.apng
    ffmpeg -nostdin -v error -i f%d.png -c:v libwebp_anim -lossless 1 -pix_fmt bgra moving.webp
    sheet_of f1.png wanted.png
    local name
    for name in moving.{gif,apng,webp}; do
        exits 0 env PATH=/nowhere "$PIXSORT" "$name" --sheet got.png --cell 32 --quiet
        equal "$(<stderr)" ""
        alike 1 got.png wanted.png
        refuses 1 'an animation' - out.png <"$name"
    done
}

test_an_apngs_stand_in_is_no_frame() {
    needs ffmpeg
    make_frames
    fixture noise 128 64 1 f3.png
    fixture noise 128 64 2 f4.png
    ffmpeg -nostdin -v error -start_number 3 -i f%d.png moving.apng
    # Without its control chunk, the picture in IDAT is not part of the animation.
    local at
    at=$(grep -abo -m1 fcTL moving.apng | sed 's/:.*//;q')
    { head -c $((at - 4)) moving.apng && tail -c +$((at + 35)) moving.apng; } >hidden.apng
    shows hidden.apng f4.png
}

test_a_document_shows_its_first_page_whatever_its_size() {
    make_frames
    convert f1.png -resize 50% PNG24:half.png
    convert f1.png f2.png equal.tif
    convert in.png f2.png growing.tif
    convert half.png f2.png proportional.tif
    convert half.png f1.png pyramid.tif
    shows equal.tif f1.png
    shows growing.tif in.png
    shows proportional.tif half.png
    shows pyramid.tif f1.png
    refuses 1 'several pages' proportional.tif out.png
}

test_a_first_frame_that_is_cut_short_is_damage() {
    make_frames
    convert f1.png f2.png moving.gif
    head -c 400 moving.gif >cut.gif
    exits 1 pixsort in.png cut.gif --sheet out.png
    says 'cut.gif.*truncated GIF'
}

test_a_video_shows_its_first_frame_through_ffmpeg() {
    needs ffmpeg
    make_frames
    ffmpeg -nostdin -v error -i f%d.png -c:v ffv1 -pix_fmt bgr0 film.mkv
    shows film.mkv f1.png
    exits 1 env PATH=/nowhere "$PIXSORT" in.png film.mkv --sheet out.png
    says 'film.mkv.*ffmpeg'
}

run_tests "$@"
