# shellcheck shell=bash
# The Slurm recipe of docs/guide.md, on a cluster of one node. It needs root.

fetch() {
    install_packages slurmctld slurmd slurm-client munge iproute2 ||
        unavailable "this suite needs Debian's Slurm"
}

run() {
    build_gcc
    # The daemons get a network of their own, and end with the script.
    local apart=(unshare --net --uts --pid --fork --mount-proc --kill-child)
    "${apart[@]}" true || unavailable "this suite needs root, and namespaces"
    "${apart[@]}" "$root/tests/devices/cluster" "$root/build/gcc" "$root/docs/guide.md"
}
