#!/usr/bin/env bash
# Builds for Windows on Debian x86-64, and compares it with Linux under Wine, on a Windows JDK and with `mvn.cmd`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=scripts/platforms/toolchains.sh
source scripts/platforms/toolchains.sh
target=x86_64-pc-windows-gnu
maven=3.9.9

cargo build --locked
python3 scripts/platforms/scenario.py --save target/linux.json -- target/debug/suitescope

apt_install wine wine wine64
apt_install x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32
conda_install jdk-windows --platform win-64 openjdk=17
(
    use_standard_library $target
    cargo build --locked --target $target --target-dir target/platforms
)

export WINEPREFIX=$TOOLS/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= LC_ALL=C.UTF-8
if [ ! -e "$WINEPREFIX/.installed" ]; then
    wine wineboot --init
    x86_64-w64-mingw32-gcc -shared -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" scripts/platforms/process_prng.c
    mvn --batch-mode --quiet dependency:copy "-Dartifact=org.apache.maven:apache-maven:$maven:tar.gz:bin" "-DoutputDirectory=$WINEPREFIX"
    tar -xzf "$WINEPREFIX/apache-maven-$maven-bin.tar.gz" -C "$WINEPREFIX/drive_c"
    # Wine 8's cmd cannot expand a glob that starts with a quoted part.
    sed -i 's/^for .*plexus-classworlds-.*/set CLASSWORLDS_JAR="%MAVEN_HOME%\\boot\\plexus-classworlds-2.8.0.jar"\r/' \
        "$WINEPREFIX/drive_c/apache-maven-$maven/bin/mvn.cmd"
    touch "$WINEPREFIX/.installed"
fi

# Maven on Linux has fetched all that the project needs.
python3 scripts/platforms/scenario.py --expect target/linux.json \
    --env "JAVA_HOME=$(winepath --windows "$TOOLS/jdk-windows/Library/lib/jvm")" \
    --env "WINEPATH=C:\\apache-maven-$maven\\bin" \
    --env "MAVEN_ARGS=--offline -Dmaven.repo.local=$(winepath --windows ~/.m2/repository)" \
    -- wine target/platforms/$target/debug/suitescope.exe
