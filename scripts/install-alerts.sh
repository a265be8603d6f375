#!/usr/bin/env bash
# Installs PostgreSQL and an SMTP server, for the tests of the store and of alerts, into
# ${DQTEST_CACHE:-~/.cache/dqsweep}. It does only what is left to do, so it is safe to
# run again. It needs no root, and starts nothing.
set -euo pipefail

cache=${DQTEST_CACHE:-$HOME/.cache/dqsweep}
aiosmtpd=aiosmtpd==1.4.6

# once NAME STAMP COMMAND has the command fill $cache/NAME, unless it already did for this stamp.
once() {
  local dir=$cache/$1
  [[ -f $dir/.installed && $(<"$dir/.installed") == "$2" ]] && return
  echo "Installing $dir"
  rm -rf "$dir"
  mkdir -p "$dir"
  "$3" "$dir"
  echo "$2" >"$dir/.installed"
}

smtp() {
  python3 -m venv "$1"
  "$1/bin/python" -m pip install --quiet --disable-pip-version-check "$aiosmtpd"
}

# Unpacked, not installed: installing would start a server on the machine.
postgres() {
  local state=$1/apt package server
  local options=(-qq -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state" -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)")
  mkdir -p "$state/lists/partial" "$state/archives/partial"
  apt-get "${options[@]}" update
  server=$(apt-cache "${options[@]}" depends postgresql | grep -oE 'postgresql-[0-9]+' | sed -n 1p)
  apt-get "${options[@]}" install --download-only --reinstall --no-install-recommends "$server"
  for package in "$state"/archives/*.deb; do
    dpkg-deb --extract "$package" "$1"
  done
  rm -rf "$state"
}

mkdir -p "$cache"
cache=$(cd "$cache" && pwd)
exec 9>"$cache/.lock-alerts"
flock 9

once smtp "$aiosmtpd" smtp
once postgres debian postgres
