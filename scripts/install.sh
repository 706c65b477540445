#!/usr/bin/env bash
# Fetches this platform's binary from a repository that `make-repository.sh` made, if it has one of the hashes.
#
#   scripts/install.sh URL VERSION HASHES FOLDER   HASHES is text with SHA-256s in it, such as that of SHA256SUMS
set -euo pipefail

# shellcheck source=scripts/platforms/names.sh
source "$(dirname "${BASH_SOURCE[0]}")/platforms/names.sh"
url=${1:?name the repository} version=${2:?name the version} hashes=${3:?give the SHA-256} folder=${4:?name a folder}
name=suitescope-$version-$(this_platform).exe

download=$(mktemp)
trap 'rm -f "$download"' EXIT
curl --fail --silent --show-error --location --netrc-optional --output "$download" "${url%/}/dev/suitescope/suitescope/$version/$name"
found=$(hash_of "$download")
if ! grep -qi "$found" <<< "$hashes"; then
    echo "$name has the SHA-256 $found, which is not one of those given; compare them with the SHA256SUMS of your build" >&2
    exit 1
fi
mkdir -p "$folder"
install -m 755 "$download" "$folder/suitescope$(program_ending)"
