# Sets Cargo up for another target, on Linux. Other scripts source this file, in the project's folder.
# shellcheck source=.ci/tools.sh
source .ci/tools.sh

# use_standard_library TARGET...: rustup's, or else one that Cargo compiles, which is for checks and not for releases.
use_standard_library() {
    rustup target add "$@" 2> /dev/null && return
    conda_install rust-src --no-deps "rust-src=$(rustc --version | cut -d' ' -f2)"
    export RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std,panic_unwind
    export __CARGO_TESTS_ONLY_SRC_ROOT=$TOOLS/rust-src/lib/rustlib/src/rust/library
}

# use_old_glibc x86_64|aarch64: compiles and links against glibc 2.17.
use_old_glibc() {
    local subdir=linux-${1/x86_64/64} target=${1}_unknown_linux_gnu
    conda_install "gcc-$1" "gcc_impl_$subdir=14" "sysroot_$subdir=2.17"
    local tool=$TOOLS/gcc-$1/bin/$1-conda-linux-gnu
    export "CC_$target=$tool-gcc" "AR_$target=$tool-ar" "CARGO_TARGET_${target^^}_LINKER=$tool-gcc"
    # tree-sitter asks for `le16toh` by a later release's name for this.
    export "CFLAGS_$target=-D_BSD_SOURCE"
}

# require_old_glibc FILE...: fails if a program or library needs a later one.
require_old_glibc() {
    local newest
    newest=$(readelf --version-info "$@" | grep -o 'GLIBC_[0-9.]*' | sort --version-sort | tail -1)
    echo "needs $newest"
    printf '%s\n' "$newest" GLIBC_2.17 | sort --version-sort --check
}
