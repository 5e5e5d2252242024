#!/bin/bash
# pixsort-bench's tables. BENCH names it.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/../cli/harness.sh"

# stand_in NAME SECONDS: a pixsort that only copies, claims to have sorted for so long, and logs its
# name, the size of its input, and whether its kernel cache knew that size, any, or none.
stand_in() {
    cat >"$1" <<END
#!/bin/bash
[[ \$1 != --list-devices ]] || exec printf '0: cpu, a (b), 1 MiB\n1: gpu, c (d), 1 MiB\n'
size=\$("$FIXTURE" dump "\$1" | sed -n 1p | tr ' ' x) cache=none
[[ \$CUDA_CACHE_PATH == "\$POCL_CACHE_DIR" ]] || exit 1
[[ ! -d \$POCL_CACHE_DIR ]] || cache=other
[[ ! -d \$POCL_CACHE_DIR/\$size ]] || cache=known
mkdir -p "\$POCL_CACHE_DIR/\$size"
echo "$1 \$size \$cache" >>"$PWD/log"
echo "\${*:3}" >"$PWD/options"
cp "\$1" "\$2"
echo '{"sort_seconds":$2}'
END
    chmod +x "$1"
    export POCL_CACHE_DIR=$PWD/cache CUDA_CACHE_PATH=$PWD/cache
}

compare() {
    stand_in new 0.5
    stand_in old 2
    mkdir temporary
    TMPDIR=temporary exits 0 "$BENCH" --program ./new --against ./old --repeats 2 --shrink 16 "$@"
    rmdir temporary
}

test_programs_take_turns_after_filling_the_cache() {
    compare --cases fixed-512 --device cpu
    equal "$(<log)" "$(echo new 32x32 none && printf '%s 32x32 known\n' old new old new old)"
    says '^--radius=3 --iters=1000 .*--device=cpu$' options
    says '^ +this +0\.5000 ' stdout
    says '^ +other +2\.0000 ' stdout
    says '^ +ratio +4\.0000 .* 1\.0000 +1\.0000 +1\.0000$' stdout
}

test_a_gpu_is_named_unless_the_case_is_of_the_choice() {
    compare --cases fixed-512
    says '--device=gpu$' options
    compare --cases square-512 in.png
    lacks --device options
}

test_an_empty_cache_is_empty_every_time() {
    compare --cases radius-3,empty-cache in.png
    equal "$(tail -n 4 log)" "$(printf '%s 40x26 none\n' new old new old)"
}

test_a_new_size_is_new_every_time() {
    compare --cases new-size --device 0 in.png
    equal "$(sed -n 's/^new //p' log | paste -sd ,)" \
        "40x26 none,40x26 known,41x26 other,40x26 known,42x26 other"
    says "times a known size's" stdout
}

test_cores_are_set_beside_one_thread() {
    exits 0 "$BENCH" --cases cores --shrink 100 --repeats 1 in.png
    says "times as fast as one thread's" stdout
}

test_a_cut_out_and_a_mask_each_change_the_result() {
    exits 0 "$BENCH" --cases megapixel,steer-cut-out,steer-mask --shrink 30 --repeats 1 in.png
    equal "$(awk '$1 == "this" { print $5 }' stdout | sort -u | wc -l)" 4
}

test_travel_is_set_beside_a_short_one() {
    compare --cases travel in.png
    says '^--animate=/dev/null --motion=travel --frames=183 ' options
    says 'frames a second; 3 frames take' stdout
}

test_it_sorts_and_scores_with_the_real_program() {
    exits 0 "$BENCH" --cases noise-64,allrgb --shrink 256 --repeats 1
    says '^allrgb: all colours, 16x16' stdout
    awk '$1 == "this" && $2 > 0 && $3 > $2 && $4 > 1 && $7 > 0.85 { n++ } END { exit n != 2 }' stdout ||
        fail "$(<stdout)"
}

test_it_makes_a_file_of_all_colours() {
    exits 0 "$BENCH" --cases allrgb-file --shrink 256 --repeats 1
    says '^allrgb-file: all colours, 16x16' stdout
    says '^ +this +[0-9]' stdout
}

test_a_baseline_is_set_beside_a_fixed_radius() {
    stand_in baseline 5
    compare --cases fixed-512 --baseline ./baseline
    equal "$(<options)" "3 1000 gpu"
    says '^ +baseline +5\.0000 +- +- ' stdout
    says '^ +ratio +10\.0000 ' stdout
}

test_it_makes_a_sheet_of_jpegs() {
    exits 0 "$BENCH" --cases sheet --shrink 100 --repeats 1 in.png
    says '^sheet: in.png, 30x20' stdout
    says '^ +this +[0-9]' stdout
}

test_it_makes_a_jpeg_with_a_target_and_a_clip() {
    exits 0 "$BENCH" --cases camera-target,hd-clip --shrink 100 --repeats 1 in.png in.png
    says '^camera-target: in.png, 60x40' stdout
    says '^hd-clip: in.png, 19x10' stdout
    equal "$(grep -cE '^ +this +[0-9]' stdout)" 2
}

test_quick_times_only_the_default_back_end() {
    exits 0 "$BENCH" --noise 48 --iters 5 --efforts 0 --quick
    says "^auto auto " stdout
    lacks "^emulated " stdout
}

test_a_fault_in_the_request_is_named_before_any_run() {
    stand_in new 1
    exits 1 "$BENCH" --program ./new --cases 'noise-64, nonesuch'
    says "no case called 'nonesuch'"
    exits 1 "$BENCH" --program ./new --cases noise-64,target-2048 in.png
    says "needs two photographs"
    exits 1 "$BENCH" --program ./new --cases noise-64,photo missing.png
    says "missing.png"
    exits 1 "$BENCH" --program ./new --cases noise-64 --device 2
    says "no such device"
    exits 2 "$BENCH" --program ./new --cases noise-64 --device nonesuch
    exits 2 "$BENCH" --program ./new --cases noise-64 --repeats 0
    exits 2 "$BENCH" --program ./new --cases noise-64 --radius 3
    absent log
}

test_vectors_have_a_row_for_each_table() {
    printf '0,0\n3,4\n' >pair.csv
    exits 0 "$BENCH" --vectors --repeats 1 pair.csv
    grep -Eq '^ +2 +2 .* 5  pair.csv$' stdout || fail "no row for the file"
    exits 0 "$BENCH" --vectors --repeats 1 --shrink 50
    equal "$(grep -c noise stdout)" 4
}

test_clips_have_a_row_for_each_shot() {
    fixture noise 40 30 2 other.png
    exits 0 "$BENCH" --clips 3 --shrink 120 in.png other.png
    equal "$(grep -cE '^  (pan|zoom|still|cut)( +[0-9]+\.[0-9]+){8}$' stdout)" 7
    exits 2 "$BENCH" --clips 1 in.png
}

test_rates_have_a_row_for_the_full_sort_and_for_streaks() {
    exits 0 "$BENCH" --rates 3 --shrink 120 in.png
    equal "$(grep -cE '^  (full|rows)( +[0-9]+\.[0-9]+){5}$' stdout)" 2
    exits 2 "$BENCH" --rates 1 in.png
}

run_tests "$@"
