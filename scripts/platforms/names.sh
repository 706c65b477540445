# How the platforms are named, here and in `plugins/shared`. Other scripts source this file.

# This machine's: linux-x86_64, alpine-x86_64, macos-aarch64, windows-x86_64 and so on.
this_platform() {
    local system
    case $(uname -s) in
        Darwin) system=macos ;;
        MINGW* | MSYS*) system=windows ;;
        *) if [ -e /etc/alpine-release ]; then system=alpine; else system=linux; fi ;;
    esac
    echo "$system-$(uname -m | sed s/arm64/aarch64/)"
}

# What ends a program's name on this machine.
program_ending() {
    case $(this_platform) in windows-*) echo .exe ;; esac
}

# hash_of FILE: its SHA-256.
hash_of() {
    if command -v sha256sum > /dev/null; then sha256sum; else shasum -a 256; fi < "$1" | cut -d' ' -f1
}
