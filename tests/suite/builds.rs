//! The example projects build through the launcher, and again when a header changes.

use crate::support::{ROOT, Scratch, is_installed};

/// `configure` and `build` run in a copy of the example's folder.
fn check(folder: &str, configure: &str, build: &str, program: &str) {
    let scratch = Scratch::new();
    scratch.sh(&format!("cp -R {}/examples/. .", shlex::try_quote(ROOT).unwrap())).succeeds();
    let there = |script: &str| scratch.sh(&format!("cd {folder} && {script}"));
    there(&format!("{configure} && {build}")).succeeds();
    let plain = scratch.sh("gcc -O2 transpose.c -o plain && ./plain 100").succeeds().text();
    assert_eq!(there(&format!("{program} 100")).succeeds().text().lines().next(), plain.lines().next());
    // Only the filter objects to this, and only a dependency file leads to it.
    scratch.write("example.h", scratch.read("example.h") + "#pragma hlo misspelt\nvoid unused(void) {}\n");
    there(&format!("{build} >&2")).fails_saying("unknown clause `misspelt`");
}

#[test]
fn make() {
    if is_installed("make") {
        check("make", "true", "make CC='hlo-pp cc gcc'", "./transpose");
    }
}

#[test]
fn cmake_with_make_and_ninja() {
    for (generator, tool) in [("Unix Makefiles", "make"), ("Ninja", "ninja")] {
        if is_installed("cmake") && is_installed(tool) {
            check("cmake", &format!("cmake -B build -G '{generator}'"), "cmake --build build", "build/transpose");
        }
    }
}

#[test]
fn meson() {
    if is_installed("meson") && is_installed("ninja") {
        check("meson", "CC='hlo-pp cc gcc' meson setup build", "ninja -C build", "build/transpose");
    }
}
