#!/usr/bin/env bash
# Signals and partials. A test waits for a file that shows the sort has begun, never for a time.
# shellcheck source-path=SCRIPTDIR source=harness.sh
. "$(dirname "$0")/harness.sh"

endless=(--radius 3 --iters 1000000000)

# The first of two frames is written as the sort begins.
announced=(--animate 'frames/{stem}-%d.png' --frames 2)

stops_on() {
    echo old >out.png
    start in.png out.png "${endless[@]}" "${announced[@]}" --json --force
    await frames/in-0.png
    kill "-$1" "$child"
    ends_with "$2"
    equal "$(<out.png)" old
    same_pixels in.png out.partial.png
    same_picture out.partial.png frames/in-1.png
    equal "$(lines stderr)" 1
    says 'interrupted.*out.partial.png'
    [[ $(recipe out.partial.png) == *partial* ]]
    json '. == [{input: "in.png", error: "interrupted", partial: "out.partial.png"}]'
}

test_ctrl_c_saves_a_partial() { stops_on INT 130; }
test_sigterm_saves_a_partial() { stops_on TERM 143; }

# A terminal signals the whole group. The shell goes on unless its command died of the signal.
test_ctrl_c_ends_a_shells_loop() {
    env --default-signal=INT true 2>/dev/null || skip "env cannot restore SIGINT"
    set -m
    # shellcheck disable=SC2016 # for the inner shell
    env --default-signal=INT bash -c 'for _ in 1 2; do "$@"; touch went_on; set -- true; done' - \
        "$PIXSORT" in.png out.png "${endless[@]}" "${announced[@]}" 2>stderr &
    child=$!
    await frames/in-0.png
    kill -INT -- "-$child"
    ends_with 130
    absent went_on
    same_pixels in.png out.partial.png
}

# xargs gives 125 for a command that a signal killed, and 123 for one that exited with 143.
test_sigterm_kills_once_the_partial_is_saved() {
    # shellcheck disable=SC2016 # for the inner shell
    echo out.png | xargs sh -c 'echo $$ >pid; exec "$@"' - \
        "$PIXSORT" "${endless[@]}" "${announced[@]}" in.png 2>stderr &
    child=$!
    await frames/in-0.png
    kill -TERM "$(<pid)"
    ends_with 125
    same_pixels in.png out.partial.png
}

test_nohup_is_respected() {
    trap '' HUP
    start in.png out.png "${endless[@]}" "${announced[@]}"
    await frames/in-0.png
    kill -HUP "$child"
    kill -TERM "$child"
    ends_with 143
}

test_no_partial_beside_a_pipe() {
    start in.png - "${endless[@]}" "${announced[@]}"
    await frames/in-0.png
    kill -INT "$child"
    ends_with 130
    says interrupted
    equal "$(<stdout)$(find . -name '*partial*')" ""
}

test_signal_ends_a_blocked_read() {
    mkfifo pipe
    start pipe out.png
    exec 3>pipe # returns once pixsort has opened the other end
    kill -INT "$child"
    ends_with 130
    says 'interrupted; no result'
    absent out.partial.png
}

test_signal_ends_a_blocked_write() {
    fixture noise 400 400 1 large.png
    mkfifo pipe
    start large.png pipe --iters 0
    exec 3<pipe
    kill -TERM "$child"
    ends_with 143
}

test_signal_ends_a_recording_that_nobody_reads() {
    mkfifo pipe
    start in.png out.png --iters 0 --animate pipe --scale 100
    exec 3<pipe
    kill -INT "$child"
    ends_with 130
}

# A frame is larger than a pipe holds, so once the reader stops, the recording can never be closed.
test_second_signal_stops_at_once() {
    local first_frame
    first_frame=$(($(pixsort in.png /dev/null --iters 0 --animate - --frames 2 --scale 50 | wc -c) / 2))
    mkfifo pipe
    start in.png out.png --iters 40 --animate pipe --frames 3 --scale 50
    exec 3<pipe
    head -c $((first_frame + 100)) <&3 >/dev/null
    while kill -INT "$child" 2>/dev/null; do sleep 0.05; done
    ends_with 130
    equal "$(<stderr)" ""
}

test_sigkill_leaves_whole_files() {
    mkdir out
    echo old >out/a.png
    start in.png out/a.png "${endless[@]}" --save-every 0.001 --force
    await out/a.partial.png
    kill -KILL "$child"
    ends_with 137
    equal "$(<out/a.png)" old
    rearranged in.png out/a.partial.png
}

test_success_removes_the_partial() {
    pixsort in.png plain.png --iters 40
    cp in.png out.partial.png
    pixsort in.png out.png --iters 40 --save-every 0.001
    absent out.partial.png
    cmp plain.png out.png
}

test_interrupted_batch_resumes() {
    cp in.png two.png
    cp in.png three.png
    mkdir sorted
    cp in.png sorted/in.png
    start in.png two.png three.png --out-dir sorted --skip-existing --iters 1000000000 \
        "${announced[@]}"
    await frames/two-0.png
    kill -INT "$child"
    ends_with 130
    says '1 of 3 files.*--skip-existing'
    equal "$(echo sorted/*)" 'sorted/in.png sorted/two.partial.png'
    pixsort in.png two.png three.png --out-dir sorted --skip-existing --iters 40
    equal "$(echo sorted/*)" 'sorted/in.png sorted/three.png sorted/two.png'
}

test_interrupted_recording_is_valid() {
    start in.png out.png "${endless[@]}" --animate film.apng --frames 50 --save-every 0.001
    await out.partial.png
    kill -INT "$child"
    ends_with 130
    same_picture in.png film.apng
    equal "$(grep -ao fcTL film.apng | wc -l)" 2
    needs ffmpeg
    ffmpeg -nostdin -v error -xerror -i film.apng -fps_mode passthrough frame%d.png
    same_picture frame2.png out.partial.png
}

test_interrupted_travel_ends_on_the_result() {
    start in.png out.png --iters 40 --motion travel --animate frames/%05d.png --frames 20000
    await frames/00002.png
    kill -INT "$child"
    ends_with 130
    absent out.png
    local frames=(frames/*.png)
    same_picture out.partial.png "${frames[-1]}"
    rearranged in.png out.partial.png
}

run_tests "$@"
