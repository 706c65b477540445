#!/usr/bin/env bash
# Redraws the pictures in docs/images/ from releases of Apache Commons CLI. It needs Maven, Node and Chromium.
# Set SUITESCOPE to use a binary that is already built, and SUITESCOPE_DIR to keep the results for the next time.
set -euo pipefail
cd "$(dirname "$0")/.."
if [ -z "${SUITESCOPE:-}" ]; then
    cargo build --release --quiet
    SUITESCOPE=target/release/suitescope
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export SUITESCOPE_DIR="${SUITESCOPE_DIR:-$scratch/results}"

if [ ! -e "$SUITESCOPE_DIR/evolve" ]; then
    # Some of these tests compare URLs, which would look up their hosts.
    echo "127.0.0.1 localhost" > "$scratch/hosts"
    no_lookups="--jvm-arg=-Djdk.net.hosts.file=$scratch/hosts"
    release=mvn:commons-cli:commons-cli
    # Two tests need a file that the release does not publish, so the run ends with 3.
    "$SUITESCOPE" run "$release:1.5.0" "$no_lookups" || [ $? = 3 ]
    "$SUITESCOPE" mutate "$release:1.5.0" "$no_lookups"
    "$SUITESCOPE" evolve "$release":{1.3.1,1.4,1.5.0} "$no_lookups"
fi
"$SUITESCOPE" report --output "$scratch/report.html"

images="$PWD/docs/images"
cd output/page
[ -d node_modules ] || npm ci --silent
# draw FILE VIEW OPTION...
draw() {
    node --import tsx tools/screenshots.ts "$scratch/report.html" "${@:3}" "$2=$images/$1"
}
package=org.apache.commons.cli
draw blueprint.png "#blueprint?red=$package.DefaultParserTest%23testBursting&blue=$package.PosixParserTest%23testStopBursting" --down-to .blueprint
draw history.png '#evolution' --down-to .card
draw mutants.png "#file?path=${package//.//}/AmbiguousOptionException.java&line=50" --height 520
