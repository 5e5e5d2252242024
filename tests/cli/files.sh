#!/usr/bin/env bash
# Inputs, outputs and pipes.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

keeps_output() {
    echo old >out.png
    refuses 1 "$@" --force
    equal "$(<out.png)" old
}

test_bad_inputs_leave_the_output_alone() {
    head -c 200 in.png >cut.png
    printf 'GIF89a\1\0\1\0\0\0\0;' >moving.png
    touch empty.png
    mkdir folder
    keeps_output 'missing.png: ' missing.png out.png
    keeps_output 'cut.png: ' cut.png out.png
    keeps_output 'moving.png: .*GIF' moving.png out.png
    keeps_output 'empty.png: ' empty.png out.png
    keeps_output 'folder: ' folder out.png
    keeps_output 'missing.png: ' in.png out.png --mask missing.png
    keeps_output 'limit' in.png out.png --scale 65535
}

# The start of an RGB PNG, as far as its first data, whose side is $1 * 256. gzip ends with the same
# CRC as PNG's, in the other byte order.
header_only() {
    local side chunk crc
    side="\\0\\0\\x$(printf %02x "$1")\\0"
    chunk="IHDR$side$side\\x08\\x02\\0\\0\\0"
    read -ra crc < <(printf %b "$chunk" | gzip | tail -c 8 | od -An -tx1 -N4)
    printf %b '\x89PNG\r\n\x1a\n\0\0\0\r' "$chunk" "\\x"{"${crc[3]}","${crc[2]}","${crc[1]}","${crc[0]}"} \
        '\0\0\x10\0IDAT'
}

# Decoding would find the files cut short, and say that instead.
test_oversized_images_are_refused_from_the_header() {
    header_only 200 >huge.png
    keeps_output '51200x51200.*limit' huge.png out.png
    [[ $(pixsort --list-devices) == '0: cpu, '*'(Portable Computing'* ]] || skip "device 0 is not PoCL"
    header_only 40 >large.png
    POCL_MEMORY_LIMIT=1 keeps_output 'large.png: .*(memory|MiB)' large.png out.png --device 0
}

test_jpeg_is_told_by_content() {
    fixture noise 9 7 1 photo.jpg
    mv photo.jpg photo.png
    pixsort photo.png copy.png --iters 0
    pixsort photo.png out.png --iters 40
    rearranged copy.png out.png
    pixsort --verify photo.png out.png
}

test_other_formats_serve_wherever_a_picture_is_read() {
    local option words
    fixture noise 12 10 2 guide.png
    fixture copy in.png in.bmp
    fixture copy guide.png guide.bmp
    pixsort --verify in.bmp in.png
    for option in --mask --target '--fit --shape'; do
        read -ra words <<<"$option"
        pixsort in.png expected.png --iters 40 "${words[@]}" guide.png
        pixsort in.bmp out.png --iters 40 "${words[@]}" guide.bmp
        same_picture expected.png out.png
    done
}

test_a_bad_optional_chunk_draws_a_warning() {
    { head -c 33 in.png && printf '\0\0\0\3tEXta\0bSUMS' && tail -c +34 in.png; } >odd.png
    refuses 0 'odd.png: warning: .*checksum' odd.png out.png --iters 0
    same_picture in.png out.png
    refuses 0 'odd.png: warning: ' in.png out.png --iters 0 --mask odd.png
    refuses 0 'odd.png: warning: ' --verify in.png odd.png
    exits 0 pixsort odd.png out.png --iters 0 --quiet
    equal "$(lines stderr)" 0
}

# The sort that these ask for would never end.
test_unwritable_output_is_found_before_the_sort() {
    mkdir folder.png
    refuses 1 'missing/out.png: ' in.png missing/out.png --iters 1000000000
    refuses 1 'folder.png: ' in.png folder.png --iters 1000000000
    refuses 1 'in.png/sorted: ' in.png --out-dir in.png/sorted --iters 1000000000
    refuses 1 'in.png/a.apng: ' in.png out.png --animate in.png/a.apng --iters 1000000000
}

test_output_may_be_the_input() {
    cp in.png same.png
    pixsort same.png same.png --iters 40
    rearranged in.png same.png
}

test_symbolic_link_is_followed() {
    echo old >real.png
    ln -s real.png link.png
    pixsort in.png link.png --iters 0 --force
    [[ -L link.png ]]
    same_picture in.png real.png
}

test_stdin_and_stdout() {
    pixsort in.png out.png --iters 40
    pixsort - - --iters 40 < <(cat in.png) | cmp - out.png
}

test_fifo_is_written_to() {
    mkfifo pipe
    start in.png pipe --iters 0
    cat pipe >out.png
    ends_with 0
    [[ -p pipe ]]
    same_picture in.png out.png
}

test_null_device_takes_the_image_beside_json() {
    exits 0 pixsort in.png /dev/null --iters 0 --json
    [[ -c /dev/null ]]
    json '.[0].output == "/dev/null"'
}

test_image_data_never_goes_to_a_terminal() {
    needs script
    exits 1 on_terminal in.png - --iters 0
    says terminal stdout
    lacks IHDR stdout
    exits 1 on_terminal in.png out.png --iters 0 --animate -
    says terminal stdout
    lacks YUV4MPEG stdout
}

# A file size limit fails a write part-way, as a full disk does, and needs no privilege.
test_full_disk() {
    fixture noise 64 64 1 large.png
    mkdir full
    echo old >full/out.png
    (ulimit -f 4 && refuses 1 'full/out.png: ' large.png full/out.png --iters 0 --force)
    equal "$(<full/out.png)" old
    equal "$(ls -A full)" out.png
}

test_full_stdout() {
    exits 1 to_full_device in.png - --iters 0
    exits 1 to_full_device in.png out.png --iters 0 --json
    equal "$(lines stderr)" 1
    exits 1 to_full_device --help
}

to_closed_pipe() {
    mkfifo pipe
    exec 3<>pipe
    exec 4>pipe 3<&-
    rm pipe
    pixsort "$@" >&4
}

test_closed_pipe() {
    exits 1 to_closed_pipe in.png - --iters 40
    equal "$(lines stderr)" 1
    exits 1 to_closed_pipe in.png out.png --iters 0 --json
    says stdout
    exits 1 to_closed_pipe in.png none.png --iters 40 --animate -
    equal "$(lines stderr)" 1
    absent none.png
}

with_closed_streams() { pixsort "$@" <&- >&- 2>&-; }

test_closed_streams_do_not_leak_into_files() {
    pixsort in.png out.png --iters 40 --animate open.apng --frames 3
    with_closed_streams in.png out.png --iters 40 --animate closed.apng --frames 3 -v
    exits 1 with_closed_streams in.png out.png --iters 0 --animate closed.apng --frames 3 --json
    cmp open.apng closed.apng
}

test_odd_names_give_valid_json() {
    local name names=('two words' 'quo"te\d' $'new\nline\ttab\e' -dash '%s%n' 'é☃😀' $'sep\xe2\x80\xa8')
    for name in "${names[@]}"; do
        cp in.png "./$name.png"
        exits 0 pixsort --iters 0 --json -- "$name.png" out.png
        equal "$(lines stdout)" 1
        needs jq
        equal "$(jq -r .input stdout)" "$name.png"
    done
}

# A stray byte, an overlong form, a surrogate, a code past Unicode, and a sequence cut short.
test_invalid_utf8_gives_valid_json() {
    local name
    for name in $'\xff' $'\xc0\xaf' $'\xed\xa0\x80' $'\xf4\x90\x80\x80' $'\xe2\x82'; do
        exits 1 pixsort "a$name" out.png --json
        lacks '[^ -~]' stdout
        json '.[0].input | test("^a\ufffd+$")'
    done
}

test_errors_stay_one_line() {
    refuses 1 'new\\x0aline\\x1b%s: ' $'new\nline\e%s' out.png
    refuses 1 'x.png: .*[a-z]+' "$(printf 'folder/%.0s' {1..300})x.png" out.png
}

run_tests "$@"
