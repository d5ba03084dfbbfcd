//! The bare filter's input and output, and its failures.

use crate::support::{HLO_PP, Scratch, run};
use std::process::Command;

const POISON: &str = "_Static_assert(0, \"hlo-pp: ";

#[test]
fn input_with_no_pragma_passes_through_byte_for_byte() {
    for input in [&b""[..], b"# 1 \"x.c\"\r\nchar *s = \"\xe9 #pragma hlo\";\0 not C {{{"] {
        let filtered = run(&mut Command::new(HLO_PP), input).succeeds();
        assert_eq!((&*filtered.stdout, &*filtered.stderr), (input, ""));
    }
}

#[test]
fn every_failure_leaves_output_that_does_not_compile() {
    let scratch = Scratch::new();
    scratch.write("raw.c", "#include <stdio.h>\n");
    scratch.write("x.i", "void f(int *a) { for (int i = 0; i < 9; i++) a[i] = 0; }\n");
    for (arguments, message) in [
        ("--stritc", "--strict"),
        ("-D 3=x", "not a macro's name"),
        ("--function f", "--apply"),
        ("missing.i", "can't read `missing.i`"),
        (".", "can't read `.`"),
        ("raw.c", "cc -E raw.c | hlo-pp"),
        ("x.i --apply 'unrol(4)'", "did you mean `unroll`?"),
    ] {
        let failed = scratch.sh(&format!("hlo-pp {arguments}")).fails_saying(message);
        assert_eq!(failed.status.code(), Some(1));
        assert!(failed.text().contains(POISON), "{arguments}");
        scratch.write("out.i", "int stale;\n");
        scratch.sh(&format!("hlo-pp {arguments} -o out.i; gcc -fsyntax-only out.i")).fails_saying("static assertion");
    }
}

#[test]
fn a_failure_never_overwrites_the_input() {
    let scratch = Scratch::new();
    scratch.write("x.c", "#include <stdio.h>\n");
    scratch.sh("hlo-pp x.c -o ./x.c; hlo-pp --bad x.c -ox.c").fails_saying("--bad");
    assert_eq!(scratch.read("x.c"), "#include <stdio.h>\n");
}

#[test]
fn output_goes_through_links_pipes_and_devices() {
    let scratch = Scratch::new();
    scratch.write("x.i", "int x;\n");
    let script = "touch real && chmod 640 real && ln -s real link && mkfifo fifo && hlo-pp x.i -o link && test -L link \
        && cat real && ls -l real | cut -c 1-10 && hlo-pp x.i -o /dev/null && hlo-pp x.i -o /dev/stdout \
        && { hlo-pp x.i -o fifo & cat fifo; wait; } && ls -A";
    assert_eq!(scratch.sh(script).succeeds().text(), "int x;\n-rw-r-----\nint x;\nint x;\nfifo\nlink\nreal\nx.i\n");
}

#[test]
fn lost_output_is_an_error() {
    let scratch = Scratch::new();
    scratch.write("x.i", "int x;\n".repeat(100_000));
    scratch.sh("hlo-pp x.i -o no/such/folder").fails_saying("can't write `no/such/folder`");
    scratch.sh("{ hlo-pp x.i; echo status $? >&2; } | true").says("Broken pipe").says("status 1");
    if cfg!(target_os = "linux") {
        scratch.sh("hlo-pp x.i > /dev/full").fails_saying("No space left");
    }
}
