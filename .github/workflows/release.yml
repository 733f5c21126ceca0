name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
      - run: echo "$RUNNER_TEMP/bin" >>"$GITHUB_PATH"

      # This comes first, because it refuses a tag that is not the tree's version.
      - name: Make the source archive and the registry entry
        run: |
          python3 .bcr/make_entry.py "$RUNNER_TEMP/release" --tag="$GITHUB_REF_NAME" \
            --repository="$GITHUB_REPOSITORY" --maintainer="$GITHUB_ACTOR" --maintainer-id="$GITHUB_ACTOR_ID"
          cd "$RUNNER_TEMP/release"
          tar --create --gzip --remove-files --file "tenure-${GITHUB_REF_NAME#v}-registry-entry.tar.gz" modules

      - name: Test
        run: |
          ./bazelw test //...
          .ci/downstream registry

      - name: Build the release archive and the wheel
        run: |
          ./bazelw build //:dist //python:wheel
          cp bazel-bin/tenure.tar.gz "$RUNNER_TEMP/release/tenure-${GITHUB_REF_NAME#v}-linux-x86_64.tar.gz"
          cp bazel-bin/python/*.whl "$RUNNER_TEMP/release"

      - name: Publish them with their checksums
        working-directory: ${{ runner.temp }}/release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- *.tar.gz *.whl >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes -- *
