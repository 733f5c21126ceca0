#!/usr/bin/env bash
# Each barrier and each step of the lowering is needed: a program that passes with it fails without
# it. The passes run in stock opt and llc, one by one.
#
# Usage: missing_steps_test.sh DRIVER
set -euo pipefail

driver=$PWD/$1
programs=$PWD/testdata/ir
tools=$("$driver" config --llvm-bindir)
plugin=$("$driver" config --pass-plugin)
export TMPDIR=$TEST_TMPDIR
cd "$TMPDIR"

steps=(
  tenure-set-target tenure-verify tenure-lower-gcroot tenure-protect-addresses tenure-protect-copies
  tenure-lower-layouts tenure-protect-functions OPTIMIZER tenure-define-references
  tenure-pin-untyped-slots
  tenure-lower-operations tenure-scalarize-accesses tenure-insert-barriers tenure-lower-allocation
  tenure-wrap-entries tenure-legalize-calls tenure-split-aggregates tenure-legalize-frames
  tenure-statepoints tenure-register-image
)

# Usage: passes COLLECTOR PROGRAM FILE STEP EDIT
# Whether PROGRAM is right when its FILE is lowered without STEP, and then changed by sed's EDIT.
passes() {
  local collector=$1 program=$2 file=$3 pipeline='' step others=()
  for step in "${steps[@]}"; do
    [[ $step == "$4" ]] || pipeline+=${step/OPTIMIZER/function(sroa,instcombine,loop-mssa(licm))},
  done
  others=("$programs/support.ll")
  [[ $file == "$program" ]] || others+=("$programs/$program.ll" "$programs/arrays.ll")
  [[ $program != globals ]] || others+=("$programs/globals_data.ll")
  sed "s/gc \"tenure\"/gc \"$collector\"/" "$programs/$file.ll" |
    "$tools/opt" -mtriple=x86_64-linux-gnu "-load-pass-plugin=$plugin" "-passes=${pipeline%,}" \
      -verify-each -S | sed -E "$5" |
    "$tools/llc" "-load=$plugin" -relocation-model=pic -filetype=obj -o subject.o &&
    "$driver" build "--collector=$collector" subject.o "${others[@]}" -lstdc++ -o program &&
    timeout 60 ./program | cmp - "$programs/$program.expected"
}

status=0

# Usage: needs COLLECTOR PROGRAM FILE STEP [EDIT]
needs() {
  if ! passes "$1" "$2" "$3" none ''; then
    echo "FAILED: $2 is wrong on $1 with every step"
    status=1
  elif passes "$1" "$2" "$3" "$4" "${5:-}" >log 2>&1; then
    echo "FAILED: $2 is right on $1 without $4 ${5:-}"
    status=1
  fi
}

needs tenure old_to_young old_to_young tenure-insert-barriers
needs tenure atomics atomics none '/call void @tenure_remember/d'
needs tenure-checked atomics atomics none \
  's/call (.*) @tenure_checked_load\([^,]*, (.*)\) #[0-9]+/freeze \2/'
needs tenure-checked atomics atomics none \
  's/call (.*) @tenure_checked_encode\([^,]*, (.*)\) #[0-9]+/freeze \2/'
needs tenure copies copy_kernels none 's/@tenure_copy\(/@memmove(/'
needs tenure copies copy_kernels tenure-protect-copies
needs tenure-checked gcroot gcroot tenure-lower-gcroot
needs tenure-checked interior_pointers interior_pointers tenure-protect-addresses
needs tenure-checked stack_slots stack_slots tenure-pin-untyped-slots
needs tenure-checked stack_slots stack_slots tenure-legalize-frames
needs tenure-checked stack_slots stack_slots none '/call void @tenure_pop_blocks/d'
needs tenure-checked vectors vectors tenure-scalarize-accesses
needs tenure-checked aggregates aggregates tenure-split-aggregates
needs tenure-checked exceptions exceptions tenure-statepoints
needs tenure-checked exceptions exceptions none 's/ personality ptr @tenure_e[a-z]*_personality//'
needs tenure-checked setjmp setjmp none '/store volatile ptr addrspace\(1\) .*, ptr %carried/d'
needs tenure-checked local_records local_records tenure-define-references
needs tenure-checked native_calls native_calls tenure-wrap-entries
needs tenure-checked native_calls native_calls tenure-legalize-calls
needs tenure-checked native_calls native_calls none '/store volatile ptr addrspace\(1\) .*, ptr %pin/d'
needs tenure-checked tail_calls tail_calls none 's/musttail call/notail call/'
needs tenure-checked globals globals none 's/section "tenure_roots_v3"/section "unlisted"/'
exit "$status"
