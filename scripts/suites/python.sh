# shellcheck shell=bash
# The Python package as a user meets it: the wheel, in clean environments outside the checkout.
# shellcheck source=scripts/lib/python.sh
. "$root/scripts/lib/python.sh"

fetch() {
    install_for_wheel
    need_conda python-old python=3.9 pip 'numpy<2' pandas pillow pytest
    need_conda python-new python=3.14 pip numpy pandas pillow pytest mypy
}

run() {
    local wheel environment
    local options=()
    ! $strict || options=(--strict)
    build_gcc
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    wheel=$("$root/scripts/package-python" "${options[@]}" "$work")
    cd "$work" || return
    for environment in python-old python-new; do
        "$downloads/$environment/bin/python" -m venv --system-site-packages "$environment"
        quietly "$environment/bin/python" -m pip install --no-index "$wheel"
        PIXSORT=$pixsort PRETENDER=$root/build/gcc/tests/devices/pretender.so \
            "$environment/bin/python" -m pytest -q -rs -p no:cacheprovider "$root/shells/python/tests"
    done
}
