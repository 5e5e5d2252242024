# shellcheck shell=bash
# shellcheck source-path=SCRIPTDIR source=../../cli/harness.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../cli/harness.sh"

# A picture of 128x64 that no turn or mirror leaves as it was.
make_scene() {
    needs convert
    convert -size 128x64 gradient:'#e04020-#2060c0' -fill '#30b050' -draw 'rectangle 8,8 39,23' \
        -blur 0x3 -strip PNG24:"$1"
}

# alike LEVELS A B: no sample differs by more than that many levels of 255.
alike() {
    equal "$(size "$2")" "$(size "$3")"
    paste -d ' ' <(pixels "$2") <(pixels "$3") | awk -v most="$1" '
        function sample(text, at,    i, value) {
            for (i = 0; i < 4; i++)
                value = 16 * value + index("0123456789abcdef", substr(text, at + i, 1)) - 1
            return value / 257
        }
        { for (at = 1; at < 16; at += 4) if ((sample($1, at) - sample($2, at)) ^ 2 > most ^ 2) far = $0 }
        END { if (far) print far; exit far != "" }' || fail "$2 and $3 differ"
}

# sheet_of FILE OUT [OPTION...]: a sheet of that alone, made with nothing said.
sheet_of() {
    exits 0 pixsort "$1" --sheet "$2" --cell 32 --quiet --force "${@:3}"
    equal "$(<stderr)" ""
}

# shows FILE PICTURE [LEVELS]: on a sheet, the first looks like the second.
shows() {
    sheet_of "$1" got.png
    sheet_of "$2" wanted.png
    alike "${3:-0}" got.png wanted.png
}
