#!/bin/sh
# Installs the Debian packages that some tests need, where that takes no password.
# Tests whose tool is still missing are skipped, and pytest lists them.
set -u

has() { command -v "$1" > /dev/null; }

missing=""
has initdb || ls /usr/lib/postgresql/*/bin/initdb > /dev/null 2>&1 || missing="$missing postgresql"
has pgbouncer || [ -x /usr/sbin/pgbouncer ] || missing="$missing pgbouncer"
[ -x /usr/sbin/dovecot ] || missing="$missing dovecot-imapd"
has openssl || missing="$missing openssl"
has chromium || missing="$missing chromium"
has ps || missing="$missing procps"
if [ "$(uname)" = Linux ]; then
    fc-list 2> /dev/null | grep -qi emoji || missing="$missing fonts-noto-color-emoji"
    fc-list 2> /dev/null | grep -qi dejavu || missing="$missing fonts-dejavu-core"
fi
[ -z "$missing" ] && exit 0

as_root=""
[ "$(id -u)" = 0 ] || as_root="sudo --non-interactive"
apt="$as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq"

echo "Installing for the tests:$missing"
has apt-get && $apt update
for package in $missing; do
    if ! { has apt-get && $apt install --no-install-recommends "$package" > /dev/null; }; then
        echo "Could not install $package. The tests that can do without it will run." >&2
    elif [ "$package" = dovecot-imapd ] && [ -d /run/systemd/system ]; then
        # Installing it opens a mail server to the network. The tests start their own, on loopback.
        $as_root systemctl disable --now --quiet dovecot.service
    fi
done
