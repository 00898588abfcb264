# shellcheck shell=bash
# Installing Debian packages, without starting the services that come with them.

fail() {
    echo "setup: $*" >&2
    exit 3
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    else
        sudo "$@"
    fi
}

# Refreshes the package lists, once. $1 says what they are needed for.
prepare_apt() {
    [[ ${apt_is_prepared:-} ]] && return
    command -v apt-get >/dev/null || fail "this is not Debian. Install these yourself: $1."
    ((EUID == 0)) || command -v sudo >/dev/null ||
        fail "there is no sudo. Ask an administrator to install: $1."
    as_root apt-get update -qq || echo "setup: going on with the package lists at hand." >&2
    apt_is_prepared=yes
}

# A subshell, so that its trap undoes the two settings however the installation ends.
install_packages() (
    local no_start=/usr/sbin/policy-rc.d
    local no_cluster=/etc/postgresql-common/createcluster.d/pqfarm-setup.conf
    temporary=()
    trap 'as_root rm -f "${temporary[@]}"' EXIT
    trap 'exit 130' INT TERM HUP

    if [[ ! -e $no_start ]]; then
        temporary+=("$no_start")
        printf '#!/bin/sh\nexit 101\n' | as_root tee "$no_start" >/dev/null
        as_root chmod 755 "$no_start"
    fi
    if [[ " $* " == *" postgresql "* ]]; then
        temporary+=("$no_cluster")
        as_root install -d -m 755 "${no_cluster%/*}"
        echo "create_main_cluster = false" | as_root tee "$no_cluster" >/dev/null
    fi

    echo "Installing $*"
    as_root env DEBIAN_FRONTEND=noninteractive PATH="$PATH:/usr/sbin:/sbin" \
        apt-get install -y -qq --no-install-recommends \
        -o DPkg::Lock::Timeout=300 -o Acquire::Retries=3 "$@" ||
        fail "apt-get could not install: $*."

    for service in redis-server caddy; do
        if [[ " $* " == *" $service "* ]]; then
            keep_from_starting_at_boot "$service"
        fi
    done
)

keep_from_starting_at_boot() {
    as_root rm -f "/etc/systemd/system/multi-user.target.wants/$1.service"
    if [[ -e /etc/init.d/$1 ]]; then
        as_root env PATH="$PATH:/usr/sbin:/sbin" update-rc.d "$1" disable
    fi
}
