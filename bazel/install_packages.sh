#!/usr/bin/env bash
# Usage: install_packages.sh LOCK
#
# Installs exactly the conda-forge packages that LOCK pins, once per user, and prints their prefix.
# The prefix is named after the lock's hash, so every checkout shares it and its path is a correct
# cache key.
set -euo pipefail

lock=$1
name=$(basename "$lock" .lock)
cache=${TENURE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tenure}
prefix=$cache/$name-$(tr -d '\r' <"$lock" | sha256sum | cut -c1-12)

find_installer() {
  command -v micromamba || command -v mamba || command -v conda ||
    command -v "${MAMBA_EXE:-${CONDA_EXE:-micromamba}}"
}

install() {
  local installer spec hash specs=()
  if ! installer=$(find_installer); then
    echo "Tenure installs its pinned toolchain with micromamba, mamba or conda, and found none." >&2
    echo "Install micromamba (one file, no root: https://mamba.readthedocs.io) and run this again." >&2
    exit 1
  fi
  if [[ $cache != /* || $cache == *[[:space:]]* ]]; then
    echo "tenure: the toolchain cannot live in '$cache'; set TENURE_CACHE to an absolute path with no spaces" >&2
    exit 1
  fi
  while read -r spec hash; do
    specs+=("${spec}[sha256=$hash]")
  done < <(pins)

  echo "tenure: first use: installing the ${#specs[@]} packages of $name.lock into $prefix" >&2
  rm -rf "$prefix"
  if ! CONDA_PKGS_DIRS=$cache/packages MAMBA_ROOT_PREFIX=$cache/mamba "$installer" create \
    --yes --no-deps --prefix "$prefix" --override-channels --channel conda-forge \
    "${specs[@]}" >"$prefix.log" 2>&1; then
    tail -n 30 "$prefix.log" >&2
    echo "tenure: $installer could not install the packages of $lock" >&2
    exit 1
  fi

  # Not every installer honours a hash in a package specification.
  while read -r spec hash; do
    if ! grep -qs "\"$hash\"" "$prefix/conda-meta/${spec//=/-}.json"; then
      echo "tenure: the installed $spec does not have the hash that $lock pins" >&2
      exit 1
    fi
  done < <(pins)
  touch "$prefix/.complete"
}

pins() { tr -d '\r' <"$lock" | grep -v -e '^#' -e '^$'; }

if [[ ! -e $prefix/.complete ]]; then
  mkdir -p "$cache"
  exec 9>"$cache/install.flock"
  flock 9
  [[ -e $prefix/.complete ]] || install
fi
echo "$prefix"
