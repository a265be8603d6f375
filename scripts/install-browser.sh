#!/usr/bin/env bash
# Installs Debian's Chromium, for the tests of the report, unless there is one on PATH.
set -euo pipefail

command -v chromium >/dev/null && exit

as_root=()
[[ $(id -u) == 0 ]] || as_root=(sudo)
echo "Installing chromium"
"${as_root[@]}" apt-get -qq update
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends chromium fonts-liberation >/dev/null
