#!/usr/bin/env bash
# Builds the fuzzers for OSS-Fuzz or ClusterFuzzLite, from the root of a checkout.
#
# $CC compiles Tenure, as C or as C++: it is the same clang as $CXX. LLVM itself is the pinned,
# prebuilt one, whose libraries go to $OUT/lib.
set -euo pipefail
# shellcheck source=fuzz/common.sh
source fuzz/common.sh

TENURE_CC=$(command -v "$CC")
export TENURE_CC
if [[ $(realpath "$TENURE_CC") != $(realpath "$(command -v "$CXX")") ]]; then
  echo "build.sh: $CC and $CXX must be one clang" >&2
  exit 1
fi

# Without the define, abseil's tables would have another layout than in its prebuilt libraries.
flags=(--define=fuzz_flags=given "--define=fuzz_engine=$LIB_FUZZING_ENGINE" --strip=never
  --copt=-DNDEBUG_SANITIZER --spawn_strategy=local
  "--linkopt=-Wl,--disable-new-dtags,-rpath,\$ORIGIN/lib,-rpath,\$ORIGIN/../lib")
for flag in $CFLAGS; do flags+=("--conlyopt=$flag"); done
for flag in $CXXFLAGS; do
  # The prebuilt LLVM has libstdc++'s types in its interface.
  [[ $flag == -stdlib=* ]] || flags+=("--cxxopt=$flag" "--linkopt=$flag")
done

mapfile -t names < <(all_fuzzers)
targets=("${names[@]/#///fuzz:}")
./bazelw build "${flags[@]}" "${targets[@]/%/_fuzzer}"

tools=$(llvm_tools)
mkdir -p "$OUT/lib" "$OUT/tools"
for name in "${names[@]}"; do
  built=$PWD/bazel-bin/fuzz/${name}_fuzzer
  install -m 755 "$built" "$OUT"
  install -m 644 "$built.dict" "$built.options" "$OUT"
  "$tools/python3" -m zipfile --create "$OUT/${name}_fuzzer_seed_corpus.zip" "$built.seeds"/*
done
install -m 644 runtime/tenure{,_managed,_references}.h fuzz/programs/runner/*.h "$OUT/tools"
install -m 755 "$tools/ld.lld" \
  "$(dirname "$(realpath bazel-bin/fuzz/pipeline_fuzzer)")"/tools/run-{plain,tenure,tenure-checked} \
  "$OUT/tools"

# Each library but libc's own, which the machine that runs them has.
ldd "$(realpath "$tools/ld.lld")" "$OUT"/*_fuzzer "$OUT"/tools/run-* |
  awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|resolv|util)\.so/ && !seen[$1]++ { print $1, $3 }' |
  while read -r name path; do
    if [[ $path != /* ]]; then
      echo "build.sh: cannot find the library $name" >&2
      exit 1
    fi
    [[ $path -ef $OUT/lib/$name ]] || install -m 644 "$path" "$OUT/lib/$name"
  done
./bazelw shutdown
# A coverage build copies the checkout, and would follow these into the toolchain.
find . -maxdepth 1 -type l -name 'bazel-*' -delete
