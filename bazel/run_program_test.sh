#!/usr/bin/env bash
# Usage: run_program_test.sh DRIVER EXPECTED DRIVER_ARGUMENT... -- PROGRAM_ARGUMENT...
set -euo pipefail

driver=$PWD/$1
expected=$2
shift 2
inputs=()
while [[ $1 != -- ]]; do
  inputs+=("$1")
  shift
done
shift

export TMPDIR=$TEST_TMPDIR
program=$TMPDIR/program
status=0
for collector in tenure tenure-checked; do
  for level in -O0 -O2; do
    "$driver" build "--collector=$collector" "$level" "${inputs[@]}" -o "$program"
    for stress in 0 1; do
      if ! TENURE_STRESS=$stress "$program" "$@" | diff -u "$expected" - | head -n 20; then
        echo "FAILED with --collector=$collector $level and TENURE_STRESS=$stress"
        status=1
      fi
    done
  done
done
exit "$status"
