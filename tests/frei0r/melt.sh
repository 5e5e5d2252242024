#!/usr/bin/env bash
# The filter in MLT, which Kdenlive and Shotcut are built on, and the files that describe it to them.
# shellcheck source-path=SCRIPTDIR source=hosts.sh
. "$(dirname "$0")/hosts.sh"

export QT_QPA_PLATFORM=offscreen

# render THREADS MELT ARGUMENT...: takes the frames in in/ to out/, and never leaves RGBA.
render() {
    ffmpeg -i in/%d.png -c:v png -pix_fmt rgba in.mov
    melt -silent avformat:in.mov "${@:2}" -consumer avformat:out.mov vcodec=png pix_fmt=rgba \
        mlt_image_format=rgba an=1 "real_time=-$1"
    ffmpeg -i out.mov -start_number 0 out/%d.png
}

test_the_defaults_are_the_commands() {
    needs melt
    make_clip 2
    render 1 -attach frei0r.pixsort
    as_command out/1.png in/1.png --streak 90 "${usual[@]}"
}

test_each_frame_has_its_own_keyframe_values_on_four_threads() {
    needs melt
    make_clip 11
    render 4 -attach frei0r.pixsort 'amount=0=0;10=1' '3=0=0;10=0.25' 'by=0=luma;6=hue'
    same_picture in/0.png out/0.png
    for frame in {1..10}; do
        as_command "out/$frame.png" "in/$frame.png" --streak $((9 * frame)) "${usual[@]}" \
            --unsorted $((100 - 10 * frame)) --by "$( ((frame < 6)) && echo luma || echo hue)"
    done
}

test_a_cut_that_seeks_back_and_has_two_instances() {
    needs melt
    needs_builtin
    local frames=(3 4 0 1) both=(-attach frei0r.pixsort style=melt size=0.5 -attach frei0r.pixsort style=flow reverse=1)
    make_clip 5
    render 2 in=3 out=4 "${both[@]}" avformat:in.mov in=0 out=1 "${both[@]}"
    for i in "${!frames[@]}"; do
        pixsort "in/${frames[i]}.png" first.png --radius 5%:1
        as_command "out/$i.png" first.png --streak flow "${usual[@]}" --reverse
    done
}

test_the_manuals_commands_work() {
    needs melt
    follow_manual melt
}

test_the_editors_controls_are_the_filters_parameters() {
    needs melt
    needs python3
    melt -query filter=frei0r.pixsort >description
    python3 "$root/tests/frei0r/controls.py" description "$root/shells/frei0r"
}

run_tests "$@"
