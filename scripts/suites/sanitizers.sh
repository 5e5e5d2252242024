# shellcheck shell=bash
# The host's code, for both kinds of device, under ASan and UBSan. The tests left out spend their
# time in kernels, which these cannot see into, or are of the benchmark and the scripts, or load
# the filter into a program that has no sanitizer.

fetch() { install_for_sanitizers; }

run() {
    CC=clang configure sanitizers -Db_sanitize=address,undefined -Db_lundef=false -Ddebug=true \
        -Doptimization=1 "-Dwerror=$strict" -Dc_args=-fno-sanitize-recover=all
    LSAN_OPTIONS="suppressions='$root/tests/leaks.supp':print_suppressions=0" \
        run_tests sanitizers --timeout-multiplier 4 \
        --no-suite={device,builtin,quality,slow,bench,scripts,editors}
}
