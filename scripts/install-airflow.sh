#!/usr/bin/env bash
# Installs Airflow 2 and 3, each in a virtual environment under ${DQTEST_CACHE:-~/.cache/dqsweep}.
# It does only what is left to do, so it is safe to run again. It needs Python 3.11 or 3.12.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/scripts/cache.sh"
uv_version=0.13.15

exec 9>"$cache/.airflow.lock"
flock 9

uv=$cache/uv/bin/uv
if [[ $("$uv" --version 2>/dev/null | cut -d' ' -f2) != "$uv_version" ]]; then
  echo "Installing $cache/uv"
  python3 -m venv --clear "$cache/uv"
  "$cache/uv/bin/pip" install --quiet --disable-pip-version-check "uv==$uv_version"
fi

for major in 2 3; do
  venv=$cache/airflow-$major pins=$root/airflow/tests/requirements-$major.txt
  cmp --silent "$pins" "$venv/.installed" && continue
  echo "Installing $venv"
  "$uv" venv --quiet --clear --no-project --no-python-downloads --python '>=3.11,<3.13' "$venv"
  "$uv" pip sync --quiet --no-cache --python "$venv/bin/python" "$pins"
  cp "$pins" "$venv/.installed"
done
