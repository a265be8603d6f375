#!/usr/bin/env bash
# Runs each fuzz target for a time, such as 10s. Go takes only one at once.
set -euo pipefail
cd "$(dirname "$0")/.."

grep -rEo --include='*_test.go' '^func Fuzz\w+' . | while IFS=: read -r file declaration; do
  go test "$(dirname "$file")" -run - -fuzz "^${declaration#func }\$" -fuzztime "$1" -fuzzminimizetime 1s
done
