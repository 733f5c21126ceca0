#!/usr/bin/env bash
# Usage: fetch_debian_package.sh PATH SHA256
#
# Downloads that file of Debian's main pool, once per user, and prints where it is.
set -euo pipefail

cache=${TENURE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/tenure}
file=$cache/$2.deb

if [[ ! -e $file ]]; then
  mkdir -p "$cache"
  curl --fail --silent --show-error --location --retry 3 --output "$file.$$" \
    "http://deb.debian.org/debian/pool/main/$1"
  sha256sum --check --quiet <<<"$2  $file.$$" >&2
  mv "$file.$$" "$file"
fi
echo "$file"
