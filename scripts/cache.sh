# What the install scripts share. Source it.

cache=${DQTEST_CACHE:-$HOME/.cache/dqsweep}
mkdir -p "$cache"
cache=$(cd "$cache" && pwd)

# once NAME STAMP COMMAND... has the command fill $cache/NAME, unless it already did for this stamp.
once() {
  local dir=$cache/$1 stamp=$2
  shift 2
  [[ -f $dir/.installed && $(<"$dir/.installed") == "$stamp" ]] && return
  echo "Installing $dir"
  rm -rf "$dir"
  mkdir -p "$dir"
  "$@" "$dir"
  echo "$stamp" >"$dir/.installed"
}

# unpack_debian CHOOSE DIR unpacks into DIR the packages that CHOOSE prints, given apt's options.
# Installing them would need root, and would start servers on the machine.
unpack_debian() {
  local state=$2/apt package packages
  local options=(-qq -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state" -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)")
  mkdir -p "$state/lists/partial" "$state/archives/partial"
  apt-get "${options[@]}" update
  packages=$("$1" "${options[@]}")
  apt-get "${options[@]}" install --download-only --reinstall --no-install-recommends $packages
  for package in "$state"/archives/*.deb; do
    dpkg-deb --extract "$package" "$2"
  done
  rm -rf "$state"
}
