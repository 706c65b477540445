#!/usr/bin/env bash
# Builds for Linux on ARM64 on Debian x86-64, and compares the two under QEMU, on Debian's JVM for ARM.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=scripts/platforms/toolchains.sh
source scripts/platforms/toolchains.sh
target=aarch64-unknown-linux-gnu
system=$TOOLS/arm
home=$system/usr/lib/jvm/java-17-openjdk-arm64

unpack_system() {
    local apt=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State::Lists=$system/lists" -o "Dir::Cache=$system/cache")
    rm -rf "$system"
    mkdir -p "$system"/{lists/partial,cache}
    apt-get "${apt[@]}" update
    (cd "$system" && apt-get "${apt[@]}" download openjdk-17-jre-headless libc6 libstdc++6 libgcc-s1 zlib1g)
    for package in "$system"/*.deb; do dpkg --extract "$package" "$system"; done
    # Links to the JVM's settings must stay inside.
    find "$home" -type l -lname '/*' | while read -r link; do ln -sfn "$system$(readlink "$link")" "$link"; done
    # A program that QEMU runs can only start another of its kind through QEMU.
    for program in "$home/bin/java" "$home/lib/jspawnhelper"; do
        mv "$program" "$program.arm"
        printf '#!/bin/sh\nexec qemu-aarch64-static -L "%s" "%s" "$@"\n' "$system" "$program.arm" > "$program"
        chmod +x "$program"
    done
    touch "$system/.installed"
}

cargo build --locked
python3 scripts/platforms/scenario.py --save target/linux.json -- target/debug/suitescope

apt_install qemu-aarch64-static qemu-user-static
[ -e "$system/.installed" ] || unpack_system
(
    use_standard_library $target
    use_old_glibc aarch64
    cargo build --locked --target $target --target-dir target/platforms
)
command=(qemu-aarch64-static -L "$system" "target/platforms/$target/debug/suitescope")
require_old_glibc "${command[-1]}" "$("${command[@]}" agent-path)"

python3 scripts/platforms/scenario.py --expect target/linux.json --env "JAVA_HOME=$home" \
    --env "MAVEN_OPTS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC" -- "${command[@]}"
