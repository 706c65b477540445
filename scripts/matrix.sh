#!/usr/bin/env bash
# Installs the build tools that the matrix of builds needs, then runs all of it.
# Usage: scripts/matrix.sh [PART OF A PROJECT'S NAME]
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=.ci/tools.sh
source .ci/tools.sh

# shellcheck source=.ci/steps/gradle.sh
source .ci/steps/gradle.sh
conda_install gradle8 --no-deps 'gradle=8.11.*'
conda_install maven39 --no-deps 'maven=3.9.*'
export GRADLE8_HOME="$TOOLS/gradle8" MAVEN39_HOME="$TOOLS/maven39"
# Ahead of any other Gradle that is installed.
export PATH="$TOOLS/gradle9/bin:$PATH"

cargo test --locked --test matrix -- --include-ignored "$@"
