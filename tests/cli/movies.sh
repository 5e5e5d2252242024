#!/usr/bin/env bash
# The ffmpeg commands of docs/guide.md, judged by decoding what they make of colour bars.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

tests=$(realpath "$(dirname "$0")/..")
bars=(ff0000 00ff00 0000ff e67828 808080 14b4a0 ffffff)

recipe_for() { awk -f "$tests/recipes/commands.awk" "$tests/../docs/guide.md" | grep " $1\$"; }

# encode FILE: gives the recipe for FILE three frames of an odd size, of which the first is bars.
encode() {
    needs ffmpeg
    local recipe
    recipe=$(recipe_for "$1")
    fixture draw ${#bars[@]} bars.png "${bars[@]/%/ff}"
    pixsort bars.png out.png --iters 0 --shuffle --scale 33 --motion travel --frames 3 --animate - |
        bash -c "${recipe#*|}"
}

# shows_bars FILE MATRIX [INPUT OPTIONS]: the middle of each bar in the first frame is within 3 levels.
shows_bars() {
    local exact=flags=neighbor+accurate_rnd+full_chroma_int level at=0 wanted
    wanted=$(printf %s "${bars[@]}")
    for level in $(ffmpeg -nostdin -v error -xerror "${@:3}" -i "$1" -frames 1 -f rawvideo -pix_fmt rgb24 \
        -vf "scale=in_color_matrix=$2:$exact,format=rgb24,scale=${#bars[@]}:1:$exact" - |
        od -An -v -tu1); do
        (((level - 16#${wanted:at:2}) ** 2 <= 9)) || fail "$level for ${wanted:at:2} at $at"
        at=$((at + 2))
    done
    equal $at ${#wanted}
}

test_mp4_is_bt709_and_says_so() {
    encode clip.mp4
    equal "$(ffprobe -v error -of csv=p=0 clip.mp4 \
        -show_entries stream=pix_fmt,color_range,color_space,color_transfer,color_primaries)" \
        yuv420p,tv,bt709,iec61966-2-1,bt709
    shows_bars clip.mp4 bt709
}

# A frame of one colour stays so when it is sorted, and the frames side by side are the bars.
test_sorted_video_keeps_its_colours_timing_and_sound() {
    needs ffmpeg
    local bar file frame=0
    for bar in "${bars[@]}"; do fixture draw 1 "$((++frame)).png" "${bar}ff"; done
    ffmpeg -nostdin -v error -framerate 24000/1001 -i %d.png -f lavfi -i sine=duration=0.3 \
        -vf scale=32:32:out_color_matrix=bt709:flags=accurate_rnd -colorspace bt709 \
        -pix_fmt yuv420p -qp 0 clip.mp4
    PATH=${PIXSORT%/*}:$PATH bash -o pipefail -c "$(recipe_for sorted.mp4)" </dev/null
    equal "$(ffprobe -v error -of csv=p=0 -select_streams v sorted.mp4 \
        -show_entries stream=color_space,avg_frame_rate,nb_frames)" bt709,24000/1001,7
    for file in clip sorted; do ffmpeg -nostdin -v error -i $file.mp4 -vn $file.wav; done
    cmp clip.wav sorted.wav
    ffmpeg -nostdin -v error -i sorted.mp4 -an -vf tile=7x1 -frames 1 tiled.y4m
    shows_bars tiled.y4m bt709
}

hex() { od -An -v -tx1 "$1" | tr -d '\n'; }

test_gif_loops_for_ever_in_the_right_colours() {
    encode clip.gif
    equal "$(ffprobe -v error -of csv=p=0 -count_frames -show_entries stream=nb_read_frames clip.gif)" 3
    # NETSCAPE2.0's block of 3 bytes, with a count of 0.
    [[ $(hex clip.gif) == *'50 45 32 2e 30 03 01 00 00'* ]]
    shows_bars clip.gif auto
}

test_webp_loops_for_ever_in_the_right_colours() {
    encode clip.webp
    equal "$(grep -ao ANMF clip.webp | wc -l)" 3
    # ANIM, its length, a background colour, and a count of 0.
    [[ $(hex clip.webp) == *'41 4e 49 4d 06 00 00 00 '??' '??' '??' '??' 00 00'* ]]
    # ffmpeg 5 decodes only a still, so it gets the first frame's chunk as one.
    local at length
    at=$(grep -abo -m1 'VP8 ' clip.webp | sed 's/:.*//;q')
    length=$(od -An -tu4 --endian=little -j $((at + 4)) -N4 clip.webp)
    { printf 'RIFF\0\0\0\0WEBP' && dd if=clip.webp bs=1 skip="$at" count=$((length + 8)) status=none; } >still.webp
    shows_bars still.webp bt601 -f image2
}

run_tests "$@"
