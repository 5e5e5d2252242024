# shellcheck shell=bash
# The kernels that use local memory, on the smallest device that the simulator can pretend to be.

fetch() { need_program oclgrind; }

run() {
    test_under_oclgrind "--max-wgsize 32 --local-mem-size 8192 --global-mem-size 4194304" \
        --suite emulated
}
