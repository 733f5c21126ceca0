#!/usr/bin/env bash
# Fuzzes one target for a time, going on from the corpus of earlier runs.
set -euo pipefail
# shellcheck source=fuzz/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

names=$(all_fuzzers)
if ! [[ ${2:-} =~ ^[1-9][0-9]*$ ]] || ! grep -qxF -e "$1" <<<"$names"; then
  echo "usage: fuzz/run.sh NAME SECONDS [LIBFUZZER_FLAG...]" >&2
  echo "NAME is one of: ${names//$'\n'/ }" >&2
  exit 2
fi

if [[ ${TENURE_FUZZ_TARGET:-} ]]; then
  ./bazelw build //:tenure //fuzz:aarch64/run-{plain,tenure,tenure-checked}
  emulator=$(bazel-bin/tenure config "--target=$TENURE_FUZZ_TARGET" --emulator)
  export TENURE_FUZZ_RUNNER
  TENURE_FUZZ_RUNNER="$emulator $(realpath bazel-bin/fuzz/aarch64)/run-"
fi
build_fuzzers "$1"
start=$(date -Iseconds)
if ! ASAN_SYMBOLIZER_PATH=$(llvm_tools)/llvm-symbolizer \
  run_fuzzer "$1" "-max_total_time=$2" "${@:3}" "$work/$1/corpus" "bazel-bin/fuzz/$1_fuzzer.seeds"; then
  find "$work/$1" -maxdepth 1 -type f -newermt "$start" \
    -printf "To see the case again: ./bazelw run //fuzz:$1_replay -- '%p'\n" >&2
  exit 1
fi
