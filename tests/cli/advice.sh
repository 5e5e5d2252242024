#!/usr/bin/env bash
# Pastes the commands that refusals give into a shell.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

odd_names=("it's a \"\$b\"" '-50%d' 'a*[1]' "@12:30 John’s é")

# paste_advice FILE: runs the command that the refusal ends in.
paste_advice() {
    local command
    refuses 1 'not supported' -- "$1" out.png
    # The test has no need of a device.
    command=$(sed -E 's/^.*(convert it with [A-Za-z]+|sort the PNGs): //; s/--out-dir/--iters 0 &/' stderr)
    PATH=$(dirname "$PIXSORT"):$PATH sh -c "$command" </dev/null 2>log || fail "$command: $(<log)"
}

# Three frames, of which the last two differ from the first in a small part.
make_frames() {
    cp in.png f0.png
    convert in.png -fill red -draw 'rectangle 1,1 3,3' f1.png
    convert in.png -fill blue -draw 'rectangle 6,5 8,7' f2.png
}

# keeps_frames FILE: under each of the names.
keeps_frames() {
    local name frames i
    for name in "${odd_names[@]/%/.${1##*.}}" 'b[1]'; do
        cp "$1" "./$name"
        paste_advice "$name"
        frames=(./*-frames/sorted/*.png)
        equal ${#frames[@]} 3
        for i in 0 1 2; do same_picture "f$i.png" "${frames[i]}"; done
        rm -r ./*-frames
    done
}

# keeps_picture FILE: under each of the names.
keeps_picture() {
    local name
    for name in "${odd_names[@]/%/.${1##*.}}"; do
        cp "$1" "./$name"
        paste_advice "$name"
        pixsort "$(sed 's/.* //' stderr)" copy.png --iters 0
        same_picture in.png copy.png
    done
}

test_imagemagick_keeps_every_page() {
    needs convert
    make_frames
    convert f?.png pages.tif
    keeps_frames pages.tif
}

test_ffmpeg_keeps_every_frame() {
    needs convert
    needs ffmpeg
    make_frames
    ffmpeg -nostdin -v error -i f%d.png -pix_fmt yuv444p film.y4m
    ffmpeg -nostdin -v error -y -i film.y4m -start_number 0 f%d.png
    keeps_frames film.y4m
}

test_imagemagick_converts_a_picture() {
    needs convert
    convert in.png layers.psd
    keeps_picture layers.psd
    convert in.png -rotate -90 -orient RightTop -define quantum:format=floating-point -depth 32 \
        -compress zip turned.tif
    odd_names=(upright)
    keeps_picture turned.tif
}

test_ffmpeg_converts_a_picture() {
    needs ffmpeg
    ffmpeg -nostdin -v error -i in.png quite.qoi
    keeps_picture quite.qoi
    ffmpeg -nostdin -v error -i in.png -c:v ljpeg -pix_fmt bgr24 lossless.jpg
    odd_names=(exact)
    keeps_picture lossless.jpg
}

test_djxl_converts_a_picture() {
    needs djxl
    cjxl -d 0 in.png new.jxl 2>log
    keeps_picture new.jxl
}

test_advice_replaces_no_file() {
    needs convert
    convert in.png -negate in.psd
    convert in.png in.psd in.tif
    cp in.png mine.png
    paste_advice in.psd
    cmp in.png mine.png
    equal "$(size in-2.png)" '12 10'
    mkdir in-frames
    paste_advice in.tif
    rmdir in-frames
    equal "$(size in-frames-2/sorted/000000.png)" '12 10'
}

test_no_command_is_given_that_cannot_work() {
    printf 8BPS >layers.psd
    refuses 1 'PSD is not supported; save it as a file' - out.png <layers.psd
    refuses 1 'save it as a file' <(cat layers.psd) out.png
    cp layers.psd $'two\nlines.psd'
    refuses 1 'plain name' $'two\nlines.psd' out.png
    printf %%PDF-1.4 >paper.pdf
    refuses 1 'PDF is not supported; export it as PNG' paper.pdf out.png
}

run_tests "$@"
