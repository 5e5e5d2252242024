# shellcheck shell=bash
# A recent PoCL, for its khr subgroups, and for the vector form on its compiler.

fetch() { need_conda pocl-cpu pocl-cpu; }

run() {
    build_gcc
    use_runtime pocl-cpu
    PIXSORT_TEST_REQUIRE=khr run_tests gcc --timeout-multiplier 2 --suite khr --suite pins
    check_pins "$each_kernel" "$pixsort" --subgroups khr
}
