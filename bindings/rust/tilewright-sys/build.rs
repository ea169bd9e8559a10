//! Finds the library through pkg-config.

use std::process::Command;

fn main() {
    println!("cargo:rerun-if-env-changed=PKG_CONFIG_PATH");
    let found = Command::new("pkg-config")
        .args(["--print-errors", "--variable=libdir", "tilewright"])
        .output()
        .expect("tilewright-sys needs pkg-config");
    assert!(found.status.success(), "{}", String::from_utf8_lossy(&found.stderr));
    // pkg-config escapes a path for the shell.
    let folder = String::from_utf8_lossy(&found.stdout).trim_end().replace("\\ ", " ");
    println!("cargo:rustc-link-search=native={folder}");
    println!("cargo:rustc-link-lib=tilewright");
}
