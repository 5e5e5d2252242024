# shellcheck shell=bash
# The tests that the plain suite leaves out: every form of every kernel, the recipes, melt and others.

fetch() { install_packages ffmpeg melt; }

run() {
    build_gcc
    run_tests gcc --suite slow
}
