#!/bin/bash
# The scripts' use of apt, on a system of its own that has no sources and no packages.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/../cli/harness.sh"
# shellcheck source=scripts/lib/setup.sh
. "$(dirname "$0")/../../scripts/lib/setup.sh"

as_root() { "$@"; }

empty_system() {
    needs apt-get
    mkdir -p etc/apt/{apt.conf,preferences,sources.list}.d var/lib/{dpkg,apt/lists/partial} \
        var/cache/apt/archives/partial
    touch var/lib/dpkg/status
    printf 'Dir "%s/";\nDir::State::status "%s/var/lib/dpkg/status";\n' "$PWD" "$PWD" >apt.conf
    export APT_CONFIG=$PWD/apt.conf
}

# waits_for LOCK APT-GET ARGUMENT...: holds the lock, as apt does, until the script says it waits.
waits_for() {
    needs python3
    empty_system
    touch stderr
    python3 - "$1" <<END &
import fcntl, pathlib, sys, time
lock = open(sys.argv[1], "w")
fcntl.lockf(lock, fcntl.LOCK_EX)
pathlib.Path("locked").touch()
while "waiting" not in pathlib.Path("stderr").read_text():
    time.sleep(0.01)
END
    child=$!
    await locked
    exits 0 apt_get "${@:2}"
    says "waiting for the package manager"
    ends_with 0
}

test_an_update_waits_for_the_lists() { waits_for var/lib/apt/lists/lock update; }
test_an_install_waits_for_dpkg() { waits_for var/lib/dpkg/lock-frontend install; }
test_an_install_waits_for_the_downloads() { waits_for var/cache/apt/archives/lock install; }

test_another_failure_is_shown_at_once() {
    empty_system
    exits 1 apt_get install nonesuch
    says "Unable to locate package nonesuch"
    lacks waiting stderr
}

test_a_missing_micromamba_is_explained() {
    needs dpkg-query
    local PATH=$PWD/bin:/usr/bin:/bin
    if command -v micromamba; then skip "the system has micromamba"; fi
    mkdir bin
    ln -s /bin/false bin/apt-get
    ln -s /bin/false bin/sudo
    # shellcheck disable=SC2016 # for the inner shell
    XDG_CACHE_HOME=$PWD exits 77 bash -c '. "$0" && need_conda zig zig' "$root/scripts/lib/suite.sh"
    equal "$(lines stderr)" 1
    says 'micromamba.*put it on PATH'
}

run_tests "$@"
