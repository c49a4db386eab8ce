#!/bin/sh
# Installs the Debian packages that some tests need, where that takes no password.
# Tests whose tool is still missing are skipped, and pytest lists them.
set -u

has() { command -v "$1" > /dev/null; }

missing=""
has initdb || ls /usr/lib/postgresql/*/bin/initdb > /dev/null 2>&1 || missing="$missing postgresql"
has pgbouncer || [ -x /usr/sbin/pgbouncer ] || missing="$missing pgbouncer"
has chromium || missing="$missing chromium"
has ps || missing="$missing procps"
if [ "$(uname)" = Linux ]; then
    fc-list 2> /dev/null | grep -qi emoji || missing="$missing fonts-noto-color-emoji"
    fc-list 2> /dev/null | grep -qi dejavu || missing="$missing fonts-dejavu-core"
fi
[ -z "$missing" ] && exit 0

apt="env DEBIAN_FRONTEND=noninteractive apt-get -qq"
[ "$(id -u)" = 0 ] || apt="sudo --non-interactive $apt"

echo "Installing for the tests:$missing"
has apt-get && $apt update
for package in $missing; do
    if ! { has apt-get && $apt install --no-install-recommends "$package" > /dev/null; }; then
        echo "Could not install $package. The tests that can do without it will run." >&2
    fi
done
