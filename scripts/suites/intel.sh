# shellcheck shell=bash
# Intel's CPU runtime, for another compiler. What it adds to the khr tests shows on small images.

fetch() { need_conda intel-opencl-rt intel-opencl-rt; }

run() {
    build_gcc
    use_runtime intel-opencl-rt
    PIXSORT_TEST_SMALL=1 run_tests gcc --timeout-multiplier 2 --suite khr
    # It keeps no cache, and takes minutes over all the pins, which PIXSORT_TEST_PINS=. asks for.
    check_pins "${PIXSORT_TEST_PINS:-$each_feature|^(full-clean|target-proximity)$}" "$pixsort"
}
