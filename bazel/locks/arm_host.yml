# What an AArch64 machine builds Tenure with. docs/aarch64.md is the guide.
name: tenure
channels: [conda-forge]
dependencies:
  - bazel=7.7
  - bdw-gc
  - clangdev=21.1
  - clangxx=21.1
  - compiler-rt=21.1
  - gmock
  - gtest
  - libabseil
  - lit
  - lld=21.1
  - llvm-tools=21.1
  - llvmdev=21.1
  - mlir=21.1
  - python=3.13
  - sysroot_linux-aarch64=2.28
