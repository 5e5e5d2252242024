# shellcheck shell=bash
# What the web page is built with. It follows suite.sh.
# shellcheck disable=SC2154,SC2034 # its variables come from there, and go to the scripts

web=$root/shells/web
wasm=$root/build/web/shells/web/pixsort.wasm

install_for_web() {
    local node=(npm)
    if command -v npm >/dev/null; then node=(); fi
    install_packages meson ninja-build gcc libc6-dev clang-19 lld-19 libclang-rt-19-dev-wasm32 \
        wasi-libc binaryen "${node[@]}"
    mkdir -p "$root/build"
    {
        flock 9 # the linters and the suite may ask at once
        [[ $web/node_modules/.package-lock.json -nt $web/package-lock.json ]] ||
            quietly npm --prefix "$web" ci --ignore-scripts --no-audit --no-fund
    } 9>"$root/build/npm.lock"
}
