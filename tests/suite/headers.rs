//! The headers of `lib-macros/` work alone, in each compiler.

use crate::support::{ROOT, Scratch, clang, is_installed, run};

#[test]
fn the_headers_work_alone() {
    let strict = [
        "-std=c89",
        "-O1",
        "-Wall",
        "-Wextra",
        "-Wshadow",
        "-Werror",
        "-fsanitize=undefined",
        "-fsanitize-undefined-trap-on-error",
    ];
    let clang = clang();
    let compilers = [("gcc", &strict[..])].into_iter().chain(clang.map(|name| (name, &strict[..])));
    for (compiler, flags) in compilers.chain(is_installed("tcc").then_some(("tcc", &["-Wall", "-Werror"][..]))) {
        let scratch = Scratch::new();
        let mut build = scratch.command(compiler);
        build.args(flags).arg(format!("-I{ROOT}/lib-macros")).arg(format!("{ROOT}/tests/suite/headers.c"));
        run(build.args(["-o", "headers"]), b"").succeeds();
        assert_eq!(run(&mut scratch.command(scratch.path("headers")), b"").succeeds().text(), "", "under {compiler}");
    }
}
