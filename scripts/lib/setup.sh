# shellcheck shell=bash
# Installing packages and building. Nothing here reads stdin or writes stdout, which may be carrying
# an image.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

say() { echo "${0##*/}: $*" >&2; }

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Waits while another program holds one of apt's locks. DPkg::Lock::Timeout would cover only dpkg's,
# and not those of the lists or the downloads.
apt_get() {
    local output deadline=$((SECONDS + 900)) waiting=false
    until output=$(as_root env LC_ALL=C DEBIAN_FRONTEND=noninteractive apt-get -qq -y \
        --no-install-recommends -o Dpkg::Use-Pty=0 "$@" 2>&1 </dev/null); do
        if [[ $output != *"Could not get lock"* ]] || ((SECONDS > deadline)); then
            echo "$output" >&2
            return 1
        fi
        $waiting || say "waiting for the package manager, which is busy"
        waiting=true
        sleep 1
    done
}

# install_packages PACKAGE...: installs those that are missing.
install_packages() {
    local package missing=()
    if ! command -v dpkg-query >/dev/null; then
        say "this is not Debian or Ubuntu; assuming that it has the equivalents of: $*"
        return
    fi
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == *[ih]i* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing ${missing[*]}"
    # One unreachable source fails the update, though the others may have all that is needed.
    apt_get update || true
    apt_get install "${missing[@]}" && return
    say "could not install packages; as root, run: apt-get install ${missing[*]}"
    return 1
}

# install_for_build [PACKAGE...]: what the program needs, and those.
install_for_build() {
    local clang=(clang) # for the built-in device. Meson finds it under a versioned name too.
    if grep -qEx 'clang(-1[3-9]|-[23][0-9])?' < <(compgen -c clang); then clang=(); fi
    install_packages gcc "${clang[@]}" libc6-dev meson ninja-build pkg-config opencl-c-headers \
        libstb-dev libdeflate-dev libjpeg-dev liblcms2-dev libwebp-dev libtiff-dev zlib1g-dev \
        libheif-dev frei0r-plugins-dev "$@"
}

# quietly COMMAND...: shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) && return
    echo "$output" >&2
    return 1
}

# Brings build/run/src/cli/pixsort up to date.
build_program() {
    mkdir -p "$root/build" || return
    (
        flock 9 # several runs may start at once
        if [[ ! -f $root/build/run/build.ninja ]]; then
            say "building pixsort in $root/build/run"
            quietly meson setup "$root/build/run" "$root" -Dtests=false || exit
            grep -o 'There is no clang.*' "$root/build/run/meson-logs/meson-log.txt" >&2 || true
        fi
        quietly ninja -C "$root/build/run" src/cli/pixsort
    ) 9>"$root/build/run.lock"
}

# configure NAME [MESON OPTION...]: sets up build/NAME.
configure() {
    local directory=$root/build/$1
    shift
    if [[ -f $directory/build.ninja ]]; then
        quietly meson setup --reconfigure "$directory" "$root" "$@"
    else
        quietly meson setup "$directory" "$root" "$@"
    fi
}

# build NAME [MESON OPTION...]: builds everything, tests included, in build/NAME.
build() { configure "$@" && quietly ninja -C "$root/build/$1"; }
