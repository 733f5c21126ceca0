name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
      - uses: actions/cache@v4
        with:
          path: ~/.cache/tenure/actions
          key: actions-${{ hashFiles('bazel/locks/*') }}-${{ github.sha }}
          restore-keys: actions-${{ hashFiles('bazel/locks/*') }}-
      - run: PATH="$RUNNER_TEMP/bin:$PATH" .ci/run

  # No lock can be made for this machine, so it takes the newest builds of the pinned versions.
  arm:
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: bazel/locks/arm_host.yml
      - shell: bash -el {0}
        run: >-
          TENURE_LLVM="$CONDA_PREFIX" ./bazelw test --config=aarch64 //...
          && TENURE_LLVM="$CONDA_PREFIX" ./bazelw test //runtime/... //jit/...
