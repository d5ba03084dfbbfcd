//! Generates the parsers and finds isl.

use std::path::Path;
use std::process::Command;

/// The runtime library that gcc itself depends on, so it is there with no development package.
const ISL_RUNTIME: &str = "libisl.so.23";

fn main() {
    lalrpop::Configuration::new()
        .set_in_dir("grammar")
        .emit_rerun_directives(true)
        .process()
        .expect("the grammars have no conflicts");
    println!("cargo::rerun-if-changed=grammar");
    link_isl();
}

fn link_isl() {
    if pkg_config::Config::new().atleast_version("0.23").probe("isl").is_ok() {
        return;
    }
    // The compiler echoes the bare name when it can't find the file.
    let found = Command::new("cc").arg(format!("-print-file-name={ISL_RUNTIME}")).output();
    if found.is_ok_and(|found| Path::new(String::from_utf8_lossy(&found.stdout).trim()).is_absolute()) {
        println!("cargo::rustc-link-lib=dylib:+verbatim={ISL_RUNTIME}");
    } else {
        println!("cargo::error=hlo-pp needs isl 0.23 or later. Install it with one of:");
        println!("cargo::error=  Debian, Ubuntu: sudo apt-get install libisl-dev");
        println!("cargo::error=  Fedora:         sudo dnf install isl-devel");
        println!("cargo::error=  Homebrew:       brew install isl pkg-config");
    }
}
