# shellcheck shell=bash
# The tools that the bindings are built with. Source it after scripts/common.sh.

# Installs a C compiler, Rust, Go and a JDK. Debian's plain rustc is older than the crates need.
need_binding_tools() {
    local rust=()
    command -v cargo >/dev/null || rust=(cargo-web rust-web-clippy rustfmt-web)
    need_packages gcc libc6-dev pkg-config golang-go default-jdk-headless "${rust[@]}"
}
