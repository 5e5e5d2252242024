#!/usr/bin/env bash
# The ffmpeg commands of docs/recipes.md, judged by decoding what they make of colour bars.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

tests=$(realpath "$(dirname "$0")/..")
bars=(ff0000 00ff00 0000ff e67828 808080 14b4a0 ffffff)

# encode FILE: gives three frames of the bars, in an odd size, to the recipe that makes FILE.
encode() {
    needs ffmpeg
    local recipe
    recipe=$(awk -f "$tests/recipes/commands.awk" "$tests/../docs/recipes.md" | grep " $1\$")
    fixture draw ${#bars[@]} bars.png "${bars[@]/%/ff}"
    pixsort bars.png out.png --iters 0 --scale 33 --frames 3 --animate - | bash -c "${recipe#*|}"
}

# shows_bars FILE MATRIX: the middle of each bar in the first frame is within 3 levels.
shows_bars() {
    local exact=flags=neighbor+accurate_rnd+full_chroma_int level at=0 wanted
    wanted=$(printf %s "${bars[@]}")
    for level in $(ffmpeg -nostdin -v error -xerror -i "$1" -frames 1 -f rawvideo -pix_fmt rgb24 \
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

run_tests "$@"
