#!/usr/bin/env bash
# Usage: lists_test.sh DRIVER LISTS_RS
set -euo pipefail

if ! rustc --version; then
  echo "Skipped: rustc is not installed."
  exit 0
fi
folder=$(dirname "$(readlink -f "$1")")/..
source=$PWD/$2
cd "$TEST_TMPDIR"

rustc --edition=2021 -D warnings "$source" -L "$folder/lib" -C "link-arg=-Wl,-rpath,$folder/lib"

export TENURE_STRESS=1
./lists '100 upto squares sum' '10 upto 20 upto squares append sum' 7 | diff - <(printf '%s\n' 338350 2925 7)
./lists -o squares '100 upto squares sum'
./squares | grep -x 338350

if ./lists -o missing/squares 7 2>errors; then exit 1; fi
grep 'missing/squares: error: cannot write' errors
