#!/usr/bin/env bash
# Type-checks and lints, for targets that cannot run here, the two crates that differ by platform.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=scripts/platforms/toolchains.sh
source scripts/platforms/toolchains.sh
targets=(aarch64-apple-darwin x86_64-apple-darwin x86_64-pc-windows-msvc x86_64-unknown-linux-musl)
[ $# = 0 ] || targets=("$@")

use_standard_library "${targets[@]}"
cargo clippy --locked --target-dir target/platforms --package suitescope-os --package suitescope-agent \
    "${targets[@]/#/--target=}" -- --deny warnings
