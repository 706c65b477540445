#!/usr/bin/env bash
# Makes a Maven repository with both plugins, and with each binary that `pack-release.sh` left in BINARIES.
# Needs Maven and Gradle.
#
#   scripts/make-repository.sh BINARIES FOLDER
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=scripts/platforms/names.sh
source "$root/scripts/platforms/names.sh"
binaries=${1:?name the folder of the binaries}
mkdir -p "${2:?name the folder of the repository}"
repository=$(cd "$2" && pwd)
version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "$root/Cargo.toml")

artifacts=$repository/dev/suitescope/suitescope/$version
mkdir -p "$artifacts"
cp "$binaries/suitescope-$version-"*.exe "$artifacts"
cat > "$artifacts/suitescope-$version.pom" << POM
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.suitescope</groupId>
  <artifactId>suitescope</artifactId>
  <version>$version</version>
  <packaging>pom</packaging>
</project>
POM
for file in "$artifacts"/*.{exe,pom}; do
    openssl sha1 -r "$file" | cut -d' ' -f1 > "$file.sha1"
done
for file in "$artifacts"/*.exe; do
    echo "$(hash_of "$file")  ${file##*/}"
done > "$artifacts/SHA256SUMS"

# In a copy, so that the builds leave nothing in the sources.
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cp -R "$root"/plugins/{gradle,maven,shared} "$stage"
mvn --batch-mode --quiet --file "$stage/maven" deploy -Dmaven.install.skip "-DaltDeploymentRepository=team::file://${repository// /%20}"
gradle --quiet --no-daemon --project-dir "$stage/gradle" publish "-Pversion=$version" "-Prepository=$repository"
