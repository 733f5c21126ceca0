#!/usr/bin/env bash
# Usage: snippets_test.sh DRIVER MAKE PAGE...
#
# Builds or runs each block of the pages, but for `text` and those that check_excerpts.py checks.
set -euo pipefail

export TMPDIR=$TEST_TMPDIR
mkdir "$TMPDIR/bin" "$TMPDIR/blocks"
ln -s "$PWD/$1" "$PWD/$2" "$TMPDIR/bin"
ln -s "$PWD/examples" "$TMPDIR/examples"
PATH=$TMPDIR/bin:$PATH

awk -v folder="$TMPDIR/blocks" '
  /^```/ && file { file = ""; next }
  /^```/ {
    page = FILENAME; gsub("/", "_", page)
    file = folder "/" page "." FNR "." ($0 == "```llvm" ? "ll" : substr($0, 4))
    if ($0 == "```text" || before ~ /^<!-- from /) file = "/dev/null"
    next
  }
  file { print >file }
  { before = $0 }' "${@:3}"

cd "$TMPDIR"
for block in blocks/*; do
  echo "$block"
  case $block in
    *.json) tenure config --libs "--collector-file=$block" ;;
    *.sh) bash -euo pipefail "$block" ;;
    *.make)
      printf '#include <tenure.h>\nTENURE_GC int main(void) { return *TENURE_NEW(int); }\n' >made.c
      make -f "$block" made
      ./made
      ;;
    *.c | *.cpp | *.ll | *.mlir)
      if grep -q '[ @]main(' "$block"; then
        TENURE_STRESS=1 tenure run "$block"
      else
        tenure build --emit=obj "$block" -o block.o
      fi
      ;;
    *)
      echo "Nothing runs this kind of block. Mark it as text, or as an excerpt."
      exit 1
      ;;
  esac
done
