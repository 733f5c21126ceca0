# What the registry runs before it takes a version: the example compiler's tests.
bcr_test_module:
  module_path: examples/downstream
  matrix:
    platform: [ubuntu2404]
    bazel: [7.x, 8.x, 9.x]
  tasks:
    example:
      name: Test the example compiler
      platform: ${{ platform }}
      bazel: ${{ bazel }}
      environment:
        MAMBA_EXE: /var/tmp/micromamba
      shell_commands:
        # These are for a WORKSPACE with no network.
        - rm .bazelrc WORKSPACE
        - curl --fail --location --output /var/tmp/micromamba https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-linux-64
        - chmod +x /var/tmp/micromamba
      test_targets:
        - //...
