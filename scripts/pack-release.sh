#!/usr/bin/env bash
# Packs suitescope for this platform: suitescope-VERSION-TARGET.tar.gz and its SHA-256. Prints the archive's path.
#
#   scripts/pack-release.sh [FOLDER]  where to put them; default target/dist
#   SUITESCOPE_BIN=PATH               pack this binary instead of building one
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
mkdir -p "${1:-$root/target/dist}"
dist=$(cd "${1:-$root/target/dist}" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

binary=${SUITESCOPE_BIN:-}
if [[ -z $binary ]]; then
    cargo install --locked --path "$root" --root "$stage/installed" >&2
    binary=$stage/installed/bin/suitescope
fi

name=suitescope-$("$binary" --version | cut -d' ' -f2)-$(rustc -vV | sed -n 's/^host: //p')
mkdir -p "$stage/$name/completions"
install -m 755 "$binary" "$stage/$name/suitescope"
cp -R "$root"/{LICENSE,README.md,ARCHITECTURE.md,docs} "$stage/$name"
"$binary" completions bash > "$stage/$name/completions/suitescope.bash"
"$binary" completions zsh > "$stage/$name/completions/_suitescope"
"$binary" completions fish > "$stage/$name/completions/suitescope.fish"

tar -C "$stage" -czf "$dist/$name.tar.gz" "$name"
(cd "$dist" && shasum -a 256 "$name.tar.gz" > "$name.tar.gz.sha256")
echo "$dist/$name.tar.gz"
