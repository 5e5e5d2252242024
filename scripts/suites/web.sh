# shellcheck shell=bash
# The web page: the pins in WebAssembly, then its engine and the page itself in browsers.
# The page of a sheet is tested there too.
# shellcheck source=scripts/lib/web.sh
. "$root/scripts/lib/web.sh"

fetch() {
    install_for_web
    install_packages chromium firefox-esr ffmpeg imagemagick
}

run() {
    local options=() status=0 pins=$root/build/web/pins.mjs
    if $strict; then options=(--strict); fi
    build_gcc
    PIXSORT_HTML=$("$root/scripts/package-web" "${options[@]}" "$root/build/web")
    export PIXSORT_HTML PIXSORT=$pixsort
    unset PIXSORT_TEST_DEVICE
    cd "$web" || return
    quietly npx esbuild test/engine-pins.ts --bundle --platform=node --format=esm --outfile="$pins"
    check_pins . node "$pins" "$wasm" &
    npm test || status=$?
    wait $!
    return "$status"
}
