#!/usr/bin/env bash
# The filter in ffmpeg, against the command.
# shellcheck source-path=SCRIPTDIR source=hosts.sh
. "$(dirname "$0")/hosts.sh"

needs_ffmpeg() { type -P ffmpeg >/dev/null || skip "ffmpeg is not installed"; }

# filter_clip GRAPH [INPUT OPTION...]
filter_clip() { ffmpeg -framerate 1 "${@:2}" -i in/%d.png -vf "$1" -start_number 0 out/%d.png; }

# each_is INPUT: takes lines of the filter's parameters and then the command's options. One ffmpeg
# runs an instance for each.
each_is() {
    local lines i outputs=()
    mapfile -t lines
    for i in "${!lines[@]}"; do outputs+=(-vf "frei0r=pixsort:${lines[i]%% *}" "$i.png"); done
    ffmpeg -i "$1" "${outputs[@]}"
    for i in "${!lines[@]}"; do
        # shellcheck disable=SC2086 # the options are separate words
        as_command "$i.png" "$1" ${lines[i]#* }
    done
}

test_streaks_are_the_commands() {
    needs_ffmpeg
    each_is "$root/data/small.png" <<END
1|lines --streak columns ${usual[*]}
1|lines|1|0|0.25|0.8 --streak rows
0.6|lines|0.07|0.083333|0|1|y --streak 30 --unsorted 40 --max-length 7% --threshold 0:1 --reverse
1|lines|0.25|-0.125|0.7|0.3 --streak -45 --max-length 25% --threshold 0.7:0.3
1|circles|1|0|0|1|n|luma|0|0.3|0.7 --streak circles --threshold 0:1 --centre 0.3,0.7
1|rays|0.25|0|0.15|0.9|n|luma|0|-0.5|1.5|0.007 --streak rays ${usual[*]} --centre -0.5,1.5 --seed 7
1|flow|0.25|0|0.15|0.9|n|luma|0.08 --streak flow ${usual[*]} --break-edges 0.08
END
}

test_every_key_is_the_commands() {
    needs_ffmpeg
    local key
    for key in luma lightness hue saturation red green blue intensity minimum value chroma; do
        echo "1|lines|1|0|0|1|n|$key --streak rows --threshold 0:1 --by $key"
    done | each_is "$root/data/small.png"
}

test_smooth_sorts_are_the_commands() {
    needs_ffmpeg
    needs_builtin
    each_is "$root/data/small.png" <<END
1|melt --radius 2.5%:1
0.5|melt|0.7|0|0|1|y --radius 7%:1 --reach 12.5%
1|smooth|0|0|0|1|y|hue|0.5|0|0|0.003 --seed 3
0.3|smooth --reach 2.7%
1|linear --layout linear:90
1|bands|1|0.125|0|1|y --layout bands:45 --reverse
0.8|radial --layout radial --reach 51.2%
END
}

test_alpha_is_as_for_the_command() {
    needs_ffmpeg
    needs_builtin
    fixture crop "$root/data/small.png" 0 0 64 64 photo.png
    ffmpeg -i "$root/data/halo.png" -vf "scale=64:64,lutrgb=2*val-80:2*val-80:2*val-80" greys.png
    fixture cut photo.png greys.png cut.png
    each_is cut.png <<<"1|lines --streak 90 ${usual[*]}"$'\n'"1|melt --radius 2.5%:1"
}

test_two_instances_follow_each_other_after_a_seek() {
    needs_ffmpeg
    make_clip 5
    filter_clip 'frei0r=pixsort,frei0r=pixsort:1|rays' -ss 3
    absent out/2.png
    for frame in 0 1; do
        pixsort "in/$((frame + 3)).png" first.png --streak 90 "${usual[@]}"
        as_command "out/$frame.png" first.png --streak rays "${usual[@]}"
    done
}

test_sendcmd_ramps_the_amount_and_leaves_the_rest() {
    needs_ffmpeg
    make_clip 3
    filter_clip "sendcmd='0-2 [expr] frei0r filter_params TI; 2 frei0r filter_params 1',frei0r=pixsort:0|rays"
    same_picture in/0.png out/0.png
    as_command out/1.png in/1.png --streak rays "${usual[@]}" --unsorted 50
    as_command out/2.png in/2.png --streak rays "${usual[@]}"
}

# ffmpeg 5.1 pads rows to 16 pixels, and does not tell a filter.
test_clear_padding_serves_any_width() {
    needs_ffmpeg
    fixture crop "$root/data/small.png" 0 0 54 96 tall.png
    ffmpeg -i tall.png \
        -vf 'format=rgba,pad=64:ih:color=black@0,frei0r=pixsort:1|lines|1|0,crop=54:ih:0:0' out.png
    as_command out.png tall.png --streak rows --threshold 0.15:0.9
}

test_a_misspelt_style_is_explained_and_the_clip_goes_on() {
    needs_ffmpeg
    make_clip 2
    exits 0 filter_clip 'frei0r=pixsort:1|folw'
    equal "$(lines stderr)" 1
    says "^pixsort: .*'style' takes lines, .*flow"
    same_picture in/1.png out/1.png
}

test_the_manuals_commands_work() {
    needs_ffmpeg
    needs_builtin
    follow_manual ffmpeg
}

test_only_frei0rs_names_are_exported() {
    needs nm
    equal "$(nm -D --defined-only "$FREI0R_PATH/pixsort.so" | sed 's/.* //' | xargs)" \
        "$(echo f0r_{construct,deinit,destruct,get_{param_info,param_value,plugin_info},init,set_param_value,update})"
}

run_tests "$@"
