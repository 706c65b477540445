# The folder of the tools that the checks install, and how they get there. Other scripts source this file.
TOOLS="${XDG_CACHE_HOME:-$HOME/.cache}/suitescope-ci"
mkdir -p "$TOOLS"

# conda_install NAME ARGUMENT...: installs conda-forge's packages into $TOOLS/NAME, once.
conda_install() {
    local prefix="$TOOLS/$1"
    shift
    [ -e "$prefix/.installed" ] && return
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@"
    touch "$prefix/.installed"
}

# apt_install COMMAND PACKAGE...: installs Debian's packages unless the command is there.
apt_install() {
    command -v "$1" > /dev/null && return
    shift
    local sudo=""
    [ "$(id -u)" = 0 ] || sudo=sudo
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" > /dev/null
}
