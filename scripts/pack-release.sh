#!/usr/bin/env bash
# Packs suitescope for this platform: suitescope-VERSION-TARGET.tar.gz and its SHA-256, and the bare binary as
# suitescope-VERSION-PLATFORM.exe, for `make-repository.sh`. Prints the archive's path.
#
#   scripts/pack-release.sh [FOLDER]  where to put them; default target/dist
#   SUITESCOPE_BIN=PATH               pack this binary instead of building one
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/platforms/names.sh
source "$root/scripts/platforms/names.sh"
mkdir -p "${1:-$root/target/dist}"
dist=$(cd "${1:-$root/target/dist}" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

binary=${SUITESCOPE_BIN:-}
if [[ -z $binary ]]; then
    cargo install --locked --path "$root" --root "$stage/installed" >&2
    binary=$stage/installed/bin/suitescope$(program_ending)
fi

version=$("$binary" --version | cut -d' ' -f2)
cp "$binary" "$dist/suitescope-$version-$(this_platform).exe"

name=suitescope-$version-$(rustc -vV | sed -n 's/^host: //p')
mkdir -p "$stage/$name/completions"
install -m 755 "$binary" "$stage/$name/suitescope$(program_ending)"
cp -R "$root"/{LICENSE,README.md,ARCHITECTURE.md,docs} "$stage/$name"
"$binary" completions bash > "$stage/$name/completions/suitescope.bash"
"$binary" completions zsh > "$stage/$name/completions/_suitescope"
"$binary" completions fish > "$stage/$name/completions/suitescope.fish"

tar -C "$stage" -czf "$dist/$name.tar.gz" "$name"
echo "$(hash_of "$dist/$name.tar.gz")  $name.tar.gz" > "$dist/$name.tar.gz.sha256"
echo "$dist/$name.tar.gz"
