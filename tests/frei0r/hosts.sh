# shellcheck shell=bash
# What the tests through ffmpeg and melt share. FREI0R_PATH names the filter's folder.
# shellcheck source-path=SCRIPTDIR source=../cli/harness.sh
. "$(dirname "$0")/../cli/harness.sh"

root=$(realpath "$(dirname "$0")/../..")
# The command's options for the filter's defaults.
# shellcheck disable=SC2034 # the tests use it
usual=(--threshold 0.15:0.9 --max-length 25%)

ffmpeg() { command ffmpeg -nostdin -v error -y "$@"; }

# make_clip COUNT: a pan across a photograph, as in/0.png and onward.
make_clip() {
    local frame
    mkdir in out
    for ((frame = 0; frame < $1; frame++)); do
        fixture crop "$root/data/small.png" $((4 * frame)) 20 64 48 "in/$frame.png"
    done
}

# as_command RESULT INPUT OPTION...: the result is what the command makes of the input.
as_command() {
    pixsort "$2" wanted.png "${@:3}"
    same_picture wanted.png "$1"
    rearranged "$2" "$1"
}

# follow_manual PROGRAM: runs that program's commands in docs/editors.md. Each must sort.
follow_manual() {
    local command commands
    mapfile -t commands < <(awk -f "$root/tests/recipes/commands.awk" "$root/docs/editors.md" | grep "^$1 ")
    ((${#commands[@]} > 1))
    ffmpeg -loop 1 -i "$root/data/small.png" -vf "scale=128:72" -t 0.4 -pix_fmt yuv420p in.mp4
    for command in "${commands[@]}"; do
        rm -f out.mp4
        eval "$command" 2>stderr
        lacks pixsort: stderr
        command ffmpeg -nostdin -i in.mp4 -i out.mp4 -lavfi psnr -f null - 2>stderr
        says 'PSNR .* average:[12]?[0-9]\.'
    done
}
