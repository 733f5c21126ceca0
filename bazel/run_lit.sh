#!/usr/bin/env bash
# Usage: run_lit.sh CONFIG TEST TOOL...
set -euo pipefail

config=$1
test=$2
shift 2

LIT_TOOLS=
for tool in "$@"; do
  LIT_TOOLS+=$PWD/$tool:
  PATH=$PWD/$(dirname "$tool"):$PATH
done

# lit looks for its configuration beside the test, and writes there.
suite=$TEST_TMPDIR/suite
cp -RL "$(dirname "$test")" "$suite"
cp "$config" "$suite/lit.cfg.py"
export LIT_TOOLS PYTHONDONTWRITEBYTECODE=1
exec lit --verbose --workers=1 "$suite/$(basename "$test")"
