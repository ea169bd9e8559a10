# shellcheck shell=bash
# The tools that the bindings are built with. Source it after scripts/common.sh.

source scripts/installed.sh

# Installs a C compiler, Rust, Go and a JDK. Debian's plain rustc is older than the crates need.
need_binding_tools() {
    local rust=()
    command -v cargo >/dev/null || rust=(cargo-web rust-web-clippy rustfmt-web)
    need_packages gcc libc6-dev pkg-config golang-go default-jdk-headless "${rust[@]}"
}

# use_library [PREFIX] points the three languages at an installed library; without a prefix, at a fresh install of this
# tree. Their builds go to $work, and the results of C that they are compared with to $TILEWRIGHT_REFERENCE.
use_library() {
    work=$PWD/build-bindings
    local prefix=${1:-$work/prefix}
    (($#)) || install_library "$prefix"
    PKG_CONFIG_PATH=$(find "$(realpath "$prefix")" -name tilewright.pc -printf %h -quit)
    [[ $PKG_CONFIG_PATH ]] || die "there is no tilewright.pc under $prefix"
    export PKG_CONFIG_PATH LD_LIBRARY_PATH=${PKG_CONFIG_PATH%/*} TILEWRIGHT_REFERENCE=$work/reference
    export CARGO_TARGET_DIR=$work/rust CARGO_NET_OFFLINE=true GOPROXY=off GOFLAGS=-buildvcs=false
    # Go's cache does not notice that pkg-config's answer has changed, but it does notice these flags.
    export CGO_LDFLAGS="-O2 '-L$LD_LIBRARY_PATH'"

    mkdir -p "$TILEWRIGHT_REFERENCE"
    local program
    for program in reference bench; do
        pkg-config --cflags --libs tilewright |
            xargs cc -std=gnu99 -O2 -Wall -Wextra -Werror -pthread -o "$work/$program-c" "bindings/tests/$program.c" -lm
    done
    "$work/reference-c" "$TILEWRIGHT_REFERENCE"
}
