#!/usr/bin/env bash
# Usage: run_program_test.sh DRIVER TRANSLATOR SPLITTER EXPECTED DRIVER_ARGUMENT... -- PROGRAM_ARGUMENT...
set -euo pipefail

driver=$PWD/$1
translate=$PWD/$2
split=$PWD/$3
expected=$4
shift 4
inputs=()
while [[ $1 != -- ]]; do
  inputs+=("$1")
  shift
done
shift
arguments=("$@")

export TMPDIR=$TEST_TMPDIR
program=$TMPDIR/program
clang=$("$driver" config --llvm-bindir)/clang
status=0

# Usage: check STRESS DESCRIPTION [SED_SCRIPT]
check() {
  if ! TENURE_STRESS=$1 "$program" "${arguments[@]}" | sed "${3:-}" |
    diff -u <(sed "${3:-}" "$expected") - | head -n 20; then
    echo "FAILED with $2 and TENURE_STRESS=$1"
    status=1
  fi
}

levels=(-O0 -O2)
if [[ ${inputs[0]} =~ \.cc?$ ]]; then levels+=(-O1 -O3); fi
for collector in tenure tenure-checked; do
  for level in "${levels[@]}"; do
    "$driver" build "--collector=$collector" "$level" "${inputs[@]}" -o "$program"
    for stress in 0 1; do check "$stress" "--collector=$collector $level"; done
  done
done

for level in -O0 -O2; do
  "$driver" build --collector=tenure-boehm "$level" "${inputs[@]}" -o "$program"
  for stress in 0 1; do check "$stress" "--collector=tenure-boehm $level" "$NOT_ON_BOEHM"; done
done

round_trip() {
  "$translate" --import-llvm | "$translate" --mlir-to-llvmir
}

# Each source goes to MLIR and back as managed IR, and again once it has its statepoints.
for stage in before after; do
  others=()
  sources=()
  flags=(--collector=tenure-checked)
  for input in "${inputs[@]}"; do
    case $input in
      *.c | *.cc | *.ll | *.mlir) sources+=("$input") ;;
      -*) flags+=("$input") ;;
      *) others+=("$input") ;;
    esac
    if [[ $input == *.cc ]]; then flags+=(-lstdc++); fi
  done
  for index in "${!sources[@]}"; do
    source=${sources[index]}
    file=$TMPDIR/$stage.$index
    if [[ $stage == before && $source =~ \.cc?$ ]]; then
      # Its annotations are constants like any other.
      read -ra cflags <<<"$("$driver" config --cflags)"
      if [[ $source == *.cc ]]; then cflags+=(-std=gnu++23); fi
      "$clang" "${cflags[@]}" -fPIE -O2 -S -emit-llvm \
        -Xclang -disable-llvm-passes "$source" -o "$file.given.ll"
    elif [[ $stage == after ]]; then
      "$driver" build "${flags[@]}" --emit=llvm "$source" -o "$file.given.ll"
    elif [[ $source == *.mlir ]]; then
      "$translate" --mlir-to-llvmir "$source" -o "$file.given.ll"
    else
      cp "$source" "$file.given.ll"
    fi
    round_trip <"$file.given.ll" >"$file.ll"
    round_trip <"$file.ll" >"$file.again.ll"
    diff -u "$file.ll" "$file.again.ll"
    sources[index]=$file.ll
  done
  "$driver" build "${flags[@]}" "${sources[@]}" "${others[@]}" -o "$program"
  check 1 "a round trip $stage statepoint rewriting"
done

parts=()
flags=("${flags[@]:1}")
for index in "${!sources[@]}"; do
  "$split" "$TMPDIR/before.$index.given.ll" "$TMPDIR/part$index"
  parts+=("$TMPDIR/part$index".{0,1,2}.bc)
done

"$driver" build --collector=tenure-checked "${flags[@]}" "${parts[@]}" "${others[@]}" -o "$program"
check 1 "its parts joined"

for part in "${parts[@]}"; do "$driver" build "${flags[@]}" --emit=bc "$part" -o "$part.lib.bc"; done
libraries=("${parts[@]/%/.lib.bc}")
for part in "${parts[@]}"; do
  "$driver" build "${flags[@]}" "${libraries[@]/#/--inline-from=}" --emit=obj "$part.lib.bc" -o "$part.o"
done
"$driver" build "${flags[@]}" "${parts[@]/%/.o}" "${others[@]}" -o "$program"
check 1 "its parts inlining from each other"

for way in thin:tenure-checked full:tenure; do
  options=("--collector=${OWN_COLLECTOR:-${way#*:}}" "${flags[@]}" "-flto=${way%:*}")
  read -ra cflags <<<"$("$driver" config "${options[@]}" --cflags)"
  read -ra libs <<<"$("$driver" config "${options[@]}" --libs)"
  if grep -q llvm.gcroot "$TMPDIR"/before.*.given.ll; then cflags+=(-fno-lto); fi
  for part in "${parts[@]}"; do "$clang" -w -O2 -fPIE "${cflags[@]}" -c "$part" -o "$part.o"; done
  "$clang" "${parts[@]/%/.o}" "${others[@]}" "${libs[@]}" -lm -l:libstdc++.a -o "$program"
  check 1 "its parts and -flto=$way"
done
exit "$status"
