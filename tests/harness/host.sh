#!/usr/bin/env bash
# host.sh NAME ADDRESS: the first process of a test host, in new namespaces (see hosts.h).
# Its network namespace is plugged into the bridge from outside, between "ready" and the first line
# of input. At the end of input it fails if any other process stays on the host.
set -eu

others() {
    local process
    for process in /proc/[0-9]*; do
        [[ $process == /proc/1 ]] || return 0
    done
    return 1
}

echo "$1" >/proc/sys/kernel/hostname
mount -t tmpfs tmpfs /dev/shm
echo ready
read -r
ip link set lo up
ip address add "$2" dev eth0
ip link set eth0 up
echo up
read -r || true

# Processes that are not our children can only be polled for.
SECONDS=0
while others && ((SECONDS < 15)); do
    sleep 0.05
done
if others || compgen -G '/dev/shm/*rankdbg*'; then
    echo "left on $1:" && grep -a '' /proc/[0-9]*/cmdline | tr '\0' ' '
    exit 1
fi
