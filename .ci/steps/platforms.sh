# The code for macOS and Windows type-checks. Running it under an emulator takes too long for this script.
scripts/platforms/check.sh aarch64-apple-darwin x86_64-pc-windows-msvc
