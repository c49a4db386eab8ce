#!/bin/sh
# Checks that each pinned library has a wheel for every Python and platform that the README names.
# It needs uv, which can resolve for another platform without downloading the wheels.
set -eu
cd "$(dirname "$0")/.."

for version in 3.11 3.12 3.13 3.14 3.15; do
    for platform in x86_64-manylinux_2_28 aarch64-manylinux_2_28 aarch64-apple-darwin; do
        MACOSX_DEPLOYMENT_TARGET=14.0 uv pip compile --quiet --only-binary :all: \
            --python-version "$version" --python-platform "$platform" \
            --constraints constraints.txt pyproject.toml > /dev/null
        echo "Python $version on $platform: ok"
    done
done
