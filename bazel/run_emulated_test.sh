#!/usr/bin/env bash
# Usage: run_emulated_test.sh DRIVER EXPECTED DRIVER_ARGUMENT... -- PROGRAM_ARGUMENT...
#
# Runs a program for AArch64 under stress. Of the four pairs of a moving collector and a level, the
# test's name chooses one, unless EVERY_BUILD is set.
set -euo pipefail

driver=$PWD/$1
expected=$2
shift 2
export TMPDIR=$TEST_TMPDIR

builds=({tenure,tenure-checked}:{-O0,-O2})
if [[ -z ${EVERY_BUILD:-} ]]; then
  read -r hash _ < <(cksum <<<"$TEST_TARGET")
  builds=("${builds[hash % 4]}")
fi
for build in "${builds[@]}"; do
  echo "$build"
  TENURE_STRESS=1 "$driver" run --target=aarch64-linux-gnu "--collector=${build%:*}" "${build#*:}" "$@" |
    diff -u "$expected" - | head -n 20
done
