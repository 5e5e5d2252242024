# shellcheck shell=bash
# The tools that build the Python package's wheel.
# shellcheck disable=SC2154,SC2034 # downloads comes from suite.sh, which is read first

wheel_tools=$downloads/wheel-tools

install_for_wheel() {
    local system=linux-64
    [[ $(uname -m) == x86_64 ]] || system=linux-$(uname -m)
    install_for_build
    need_conda wheel-tools python pip wheel meson-python auditwheel patchelf "sysroot_$system=2.17"
}
