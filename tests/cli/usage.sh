#!/usr/bin/env bash
# Parsing, and the combinations that have no meaning.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

misuse() {
    refuses 2 "$@"
    absent out.png
    equal "$(<stdout)" ""
}

test_brief_help_leads_with_examples_and_fits_a_screen() {
    exits 0 pixsort in.png -h --nonsense
    sed -n 3p stdout | grep -q '^  pixsort in.jpg out.png'
    (($(lines stdout) <= 24))
    lacks '.{81}' stdout
    says 'pixsort --help' stdout
}

# Each gets as far as reading its input, which is missing.
test_the_examples_are_valid() {
    local words count=0
    while read -ra words; do
        exits 1 pixsort "${words[@]}"
        says 'No such file'
        count=$((count + 1))
    done < <(pixsort -h | sed -nE 's/^  pixsort (([^ ]+ )+) .*/\1/p')
    equal "$count" "$(pixsort -h | grep -c '^  pixsort ')"
}

test_help_is_grouped_and_fits_the_width() {
    exits 0 pixsort --help
    lacks '.{81}' stdout
    says '^Directing the sort:$' stdout
    pixsort in.png --help --nonsense | cmp - stdout
}

test_version() {
    exits 0 pixsort --version
    says '^pixsort [0-9]+\.[0-9]+\.[0-9]+$' stdout
}

test_file_counts() {
    misuse 'input and an output'
    misuse 'input and an output' in.png
    misuse '3 files.*--out-dir' in.png in.png out.png
    misuse 'no files' --out-dir sorted
    misuse 'only the output' --allrgb 6 in.png out.png
    misuse 'two files' --verify in.png
    misuse 'takes no files' --list-devices in.png
    misuse 'empty' '' out.png
}

test_unknown_options() {
    misuse "unknown option '--nonsense'" in.png out.png --nonsense
    misuse 'did you mean --radius' in.png out.png --rad 3
    misuse 'did you mean --iters' in.png out.png --iterations=3
    misuse 'did you mean --seed' in.png out.png -seed 3
    misuse 'put -- before' -x.png out.png
    misuse 'unknown option' in.png out.png --=
    misuse "%s%n" in.png out.png --%s%n
}

test_bad_values() {
    local value
    for value in '' -1 +1 ' 1' 1x 1.5 0x10 1000000001 99999999999999999999999; do
        misuse '--iters takes a whole number from 0 to' in.png out.png --iters "$value"
    done
    for value in 0 65536 3: :3 3:0 3:2:1; do
        misuse '--radius takes' in.png out.png --radius "$value"
    done
    for value in 0 -1 nan inf . 1s 1.2.3 2000000000; do
        misuse '--time takes a number above 0' in.png out.png --time "$value"
    done
    for value in '' line linear: linear:x linear:1e linear:nan linear:- linear:1:2 linear:9,5 \
        "linear:$(printf %0400d 0 | tr 0 9)" radial:30 :30 90; do
        misuse '--layout takes .*linear:-22.5' in.png out.png --layout "$value"
    done
    misuse '--strength takes .* 0 to 100' in.png out.png --layout radial --strength 101
    misuse '--proximity takes .* 0 to 100' in.png out.png --target in.png --proximity 0.5
    misuse 'crop, pad, stretch' in.png out.png --mask in.png --framing fit
    misuse '--seed takes' in.png out.png --seed 18446744073709551616
    misuse 'lab, oklab, rgb' in.png out.png --space hsv
    misuse 'auto, off, 8, 16, 32' in.png out.png --tile 4
    misuse 'gpu, cpu, builtin, opencl or an index' in.png out.png --device tpu
    misuse 'for an OpenCL device' in.png out.png --device builtin --subgroups off
    misuse 'for an OpenCL device' in.png out.png --device builtin --tile 8 --iters 0
    misuse 'for an OpenCL device' in.png out.png --device builtin --build sized
    misuse 'whole number' in.png out.png --threads -1
    misuse '--frames takes' in.png out.png --animate a.apng --frames 1
    misuse '--allrgb takes' --allrgb 25 out.png
    misuse '--scale takes' in.png out.png --scale 0
    misuse '--mask takes a path' in.png out.png --mask
    misuse '--json takes no value' in.png out.png --json=1
}

test_meaningless_combinations() {
    misuse 'number of passes' in.png out.png --effort fast --iters 5
    misuse 'number of passes' in.png out.png --effort fast --time 5
    misuse 'number of passes' in.png out.png --iters 5 --time 5
    misuse 'is fixed' in.png out.png --radius 3 --effort best
    misuse 'write 9:2' in.png out.png --radius 2:9
    misuse 'needs a fixed --radius' in.png out.png --kernel box
    misuse 'needs a fixed --radius' in.png out.png --kernel disc --radius 4:2
    misuse 'ignore their neighbours' in.png out.png --target in.png --radius 3
    misuse 'needs a fixed --radius' in.png out.png --kernel box --target in.png
    misuse 'and the borders' in.png out.png --target in.png --edges wrap
    misuse '--fit needs --shape' in.png out.png --fit
    misuse '--frames needs --animate' in.png out.png --frames 5
    misuse '--fps needs --animate' in.png out.png --fps 5
    misuse 'no frame rate' in.png out.png --fps 5 --animate %d.png
    misuse 'layout' in.png out.png --shape in.png --columns 2
    misuse 'one image' --allrgb 6 in.png --out-dir sorted
    misuse 'own grid' in.png out.png --columns 2
    misuse 'own grid' in.png --out-dir sorted --columns 2
    misuse 'each colour once' in.png out.hex --scale 2
    misuse 'sorts nothing' --verify in.png in.png --seed 1
    misuse 'sorts nothing' --list-devices --json
    misuse '\{stem\}' in.png --out-dir sorted --animate a.apng
    misuse 'both name' in.png 0.png --animate %d.png
    absent sorted
}

# The files do not exist, so a refusal that came after any work would have status 1.
test_directions_that_do_not_combine() {
    local files=(no.png out.png)
    misuse 'where the colours go' "${files[@]}" --guide no.png --layout radial
    misuse 'where the colours go' "${files[@]}" --guide no.png --target no.png
    misuse 'where the colours go' "${files[@]}" --layout random --target no.png
    misuse 'radius and --guide .*composition' "${files[@]}" --guide no.png --radius 9:1
    misuse 'radius and --layout .*composition' "${files[@]}" --layout linear --radius 3
    misuse 'last value sets the grain' "${files[@]}" --finish clean --radius 9:1
    misuse 'ignore their neighbours' "${files[@]}" --finish clean --target no.png
    misuse 'any distance' "${files[@]}" --fade no.png --shuffle
    misuse 'moves no pixel' "${files[@]}" --fade no.png --reindex
    misuse 'moves no pixel' "${files[@]}" --guide no.png --reindex
    misuse '--strength needs --guide or --layout; ' "${files[@]}" --strength 5 --target no.png
    misuse '--reverse needs --layout' "${files[@]}" --reverse --guide no.png
    misuse 'no direction, so --reverse' "${files[@]}" --layout auto --reverse
    misuse 'no direction, so --strength' "${files[@]}" --layout auto --strength 5
    misuse '--dither needs --target' "${files[@]}" --dither --guide no.png
    misuse '--proximity needs --target' "${files[@]}" --proximity 0
    misuse '--invert-mask needs --mask' "${files[@]}" --invert-mask --fade no.png
    misuse '--invert-fade needs --fade' "${files[@]}" --invert-fade --mask no.png
    misuse '--framing needs --mask, --fade, ' "${files[@]}" --framing pad --shape no.png
}

test_streams_are_not_shared() {
    misuse 'share stdout' in.png - --json
    misuse 'share stdout' in.png /dev/stdout --json
    misuse 'share stdout' in.png - --animate -
    misuse 'share stdout' in.png out.png --animate - --json
    misuse 'twice' - out.png --mask -
    misuse 'twice' --verify - -
    misuse 'stdin has no name' - --out-dir sorted
    misuse 'pipe or a device' in.png - --save-every 1
    misuse 'pipe or a device' in.png - --skip-existing
}

test_lossy_output_is_refused() {
    misuse 'out.jpg: .*pixels' in.png out.jpg
    absent out.jpg
}

test_spellings_agree() {
    pixsort in.png one.png --iters 0 --shuffle --seed 7
    cp in.png ./-in.png
    pixsort --seed=1 --seed=7 -q --shuffle --space lab --iters=0 -- -in.png -two.png
    cmp one.png ./-two.png
}

test_a_recording_needs_no_still_output() {
    pixsort in.png still.png --animate with.apng --frames 3 --iters 30
    rm still.png
    exits 0 pixsort in.png --animate alone.apng --frames 3 --iters 30 --json
    json '.[0] | .output == null and .distance_after < .distance_before'
    cmp with.apng alone.apng
    pixsort --allrgb 6 --animate - --frames 3 --iters 30 >all.y4m
    says '^YUV4MPEG2 W8 H8 ' all.y4m
    equal "$(echo *.png)" in.png
    refuses 2 'needs an output file' in.png --animate alone.apng --skip-existing
    refuses 2 'name an input' --animate alone.apng
}

run_tests "$@"
