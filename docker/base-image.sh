#!/bin/sh
# Print the name of a base image that this engine has: $BASE_IMAGE, else Debian's, else one made with debootstrap.
set -eu

suite=bookworm
official=debian:$suite-slim
bootstrapped=botclient-base:$suite

fail() {
    echo "error: $*" >&2
    exit 1
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

bootstrap() {
    echo "$official cannot be pulled, so debootstrap makes $bootstrapped. This happens once, and needs root." >&2
    PATH=$PATH:/usr/sbin
    command -v debootstrap >/dev/null ||
        { { as_root apt-get update -qq || true; } && as_root apt-get install -qq --no-install-recommends debootstrap; } ||
        fail "debootstrap is missing; install it, or set BASE_IMAGE to a Debian 12 image that you have."
    work=$(mktemp -d /var/tmp/botclient-base.XXXXXX)
    trap 'as_root rm -rf --one-file-system "$work"' EXIT
    trap 'exit 130' INT TERM
    root=$work/root
    as_root debootstrap --variant=minbase "$suite" "$root" ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"} >"$work/log" ||
        fail "debootstrap failed ($(tail -n 1 "$work/log")); check the network, or set DEBIAN_MIRROR."
    # Where images cannot be pulled, packages tend to come through a proxy with a certificate of its own.
    if [ -d /usr/local/share/ca-certificates ]; then
        as_root cp -rL /usr/local/share/ca-certificates "$root/usr/local/share/"
    fi
    echo 'Acquire::Languages "none";' | as_root tee "$root/etc/apt/apt.conf.d/no-languages" >/dev/null
    echo force-unsafe-io | as_root tee "$root/etc/dpkg/dpkg.cfg.d/no-sync" >/dev/null
    as_root tar -C "$root" -cf "$work/root.tar" --exclude='./var/cache/apt/*.*' --exclude='./var/lib/apt/lists/*_*' \
        --exclude='./usr/share/locale/*' --exclude='./usr/share/man/*' .
    docker import --change 'ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin' \
        "$work/root.tar" "$bootstrapped"
}

docker info >/dev/null 2>&1 || fail "No Docker engine answers; start one, and check that \`docker info\` works for you."
if [ -n "${BASE_IMAGE:-}" ]; then
    echo "$BASE_IMAGE"
    exit
fi
for image in "$official" "$bootstrapped"; do
    if docker image inspect "$image" >/dev/null 2>&1; then
        echo "$image"
        exit
    fi
done
if docker pull --quiet "$official" >&2; then
    echo "$official"
else
    bootstrap >&2
    echo "$bootstrapped"
fi
