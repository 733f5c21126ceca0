#!/usr/bin/env bash
# Usage: snippets_test.sh DRIVER MAKE PAGE...
#
# Builds or runs each snippet of the pages, but for `text` and those that check_excerpts.py checks.
#
# A page is followed as its reader would: in one folder, with all its `sh` snippets in one shell.
# A snippet whose first line is a comment that names a file, such as `// list.c`, is saved as that.
set -euo pipefail

export TMPDIR=$TEST_TMPDIR
root=$PWD
mkdir "$TMPDIR/bin"
ln -s "$root/$2" "$TMPDIR/bin"
# Tenure's other programs lie beside the driver.
PATH=$(dirname "$(readlink -f "$1")"):$TMPDIR/bin:$PATH

# As if Boehm's header were installed.
export C_INCLUDE_PATH=$TMPDIR/include
mkdir "$C_INCLUDE_PATH"
ln -s "$(tenure config --llvm-bindir)"/../include/gc{,.h} "$C_INCLUDE_PATH"

# Usage: extract <PAGE
extract() {
  awk '
    /^```/ && file { file = copy = ""; next }
    /^```/ {
      start = NR
      file = "snippets/line_" NR "." ($0 == "```llvm" ? "ll" : substr($0, 4))
      if ($0 == "```sh") file = "snippets/commands.sh"
      if ($0 == "```text" || before ~ /^<!-- from /) file = "/dev/null"
      next
    }
    file && NR == start + 1 && /^(\/\/|;) [a-z_]+\.(c|ll|mlir)$/ { copy = $2 }
    copy { print >copy }
    file { print >file }
    { before = $0 }'
}

# Usage: check SNIPPET
check() {
  case $1 in
    *.json) tenure config --libs "--collector-file=$1" ;;
    *.sh) bash -euo pipefail "$1" ;;
    *.make)
      printf '#include <tenure.h>\nTENURE_GC int main(void) { return *TENURE_NEW(int); }\n' >made.c
      make -f "$1" made
      ./made
      ;;
    *.c | *.cpp | *.ll | *.mlir)
      if grep -q '[ @]main(' "$1"; then
        # shellcheck disable=SC2046 # The names have no spaces.
        TENURE_STRESS=1 tenure run "$1" $(sed -n 's,^// It is linked with \(.*\)\.$,\1,p' "$1")
      else
        tenure build --emit=obj "$1" -o snippet.o
      fi
      ;;
    *)
      echo "Nothing runs this kind of snippet. Mark it as text, or as an excerpt."
      exit 1
      ;;
  esac
}

shopt -s nullglob
for page in "${@:3}"; do
  mkdir -p "$TMPDIR/pages/$page/snippets"
  cd "$TMPDIR/pages/$page"
  ln -s "$root/docs" "$root/examples" .
  extract <"$root/$page"
  for snippet in snippets/*; do
    echo "$page: $snippet"
    check "$snippet"
  done
done
