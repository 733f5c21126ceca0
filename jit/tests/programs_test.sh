#!/usr/bin/env bash
# Usage: programs_test.sh RUNNER
#
# Runs the programs of testdata/ir in a JIT under stress, with each file as a module of its own.
set -euo pipefail

runner=$PWD/$1
cd testdata/ir
status=0
for expected in *.expected; do
  program=${expected%.expected}
  files=("$program.ll" support.ll)
  case $program in
    loops) files+=(arrays.ll loop_kernels.ll) ;;
    shared_layouts) files+=(shared_layouts_other.ll) ;;
    # A JIT refuses the thread-locals of two, and finds no symbol that only assembly defines.
    copies | globals | threads) continue ;;
  esac
  for level in 0 2; do
    if ! TENURE_STRESS=1 "$runner" "$level" "${files[@]}" | diff -u "$expected" -; then
      echo "FAILED: $program at -O$level"
      status=1
    fi
  done
done
exit "$status"
