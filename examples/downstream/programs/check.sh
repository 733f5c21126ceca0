#!/usr/bin/env bash
# Usage: check.sh STATUS EXPECTED INPUT COMMAND...
#
# Requires that status and output of the command, as it is and with a collection at each allocation.
set -euo pipefail

for stress in 0 1; do
  status=0
  TENURE_STRESS=$stress "${@:4}" <"$3" >"$TEST_TMPDIR/output" 2>&1 || status=$?
  diff -u "$2" "$TEST_TMPDIR/output"
  test "$status" = "$1"
done

# Output that is lost is a failure.
! "${@:4}" <"$3" >/dev/full 2>&1
