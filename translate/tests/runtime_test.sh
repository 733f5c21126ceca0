#!/usr/bin/env bash
# Usage: runtime_test.sh TRANSLATE CLANG LEVEL FILE...
#
# Real C++, with debug information and a `gc` name on each function, comes back with no difference.
set -euo pipefail

translate=$1 clang=$2 level=$3 ir=$TEST_TMPDIR/unit.ll units=0
for file in "${@:4}"; do
  [[ $file == *.cc ]] || continue
  echo "$file"
  "$clang" "$level" -g -std=c++20 -iquote . -S -emit-llvm "$file" -o "$ir"
  sed -E -i '/^define /s/( personality .*|( ![a-z_.]+ ![0-9]+)* \{)$/ gc "own"&/' "$ir"
  if grep '^define ' "$ir" | grep -v ' gc "own"'; then exit 1; fi
  "$translate" --verify-round-trip "$ir"
  units=$((units + 1))
done
((units > 0))
