#!/bin/sh
# Makes a git repository with the tags v1, v2 and v3 of a small Maven project, and compares them.
# Arguments go to `suitescope evolve`. Set SUITESCOPE to use a binary that is not on PATH.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
suitescope=$(realpath "$(command -v "${SUITESCOPE:-suitescope}")") || {
    echo "suitescope is not on PATH: install it, or set SUITESCOPE to its path" >&2
    exit 1
}
cd "$(mktemp -d "${TMPDIR:-/tmp}/library.XXXXXX")"
git init --quiet
cp "$here/pom.xml" .
for tag in v1 v2 v3; do
    for part in main test; do
        mkdir -p "src/$part/java"
        cp -R "$here/$tag/$part/." "src/$part/java"
    done
    git add --all
    git -c user.name=example -c user.email=example@example.org -c commit.gpgsign=false commit --quiet --message "$tag"
    git -c tag.gpgsign=false tag "$tag"
done
echo "The repository is $PWD" >&2
exec "$suitescope" evolve v1 v2 v3 "$@"
