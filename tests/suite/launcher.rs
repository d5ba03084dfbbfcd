//! `hlo-pp cc` does what the compiler alone would, but for the pragmas.

use crate::support::{Scratch, compilers, is_installed};
use rustix::process::{Pid, Signal, kill_process};
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

/// It has a macro in its pragma, one that must not be applied twice, and code that warns only once preprocessed.
const ANNOTATED: &str = r#"#include "size.h"
#include <stdio.h>
int twice(int);
static int v = 1;
#define v (v + 1)
#define SAME(a, b) ((a) == (b))
int main(void) {
    int i, total = 0;
#pragma hlo unroll(STEP)
    for (i = 0; i < SIZE; i++)
        switch (i) {
        case 0: total += v;
            /* fall through */
        default: total += twice(i) + SAME(i, i);
        }
    printf("%d\n", total);
    return 0;
}
"#;
const PRINTED: &str = "27\n";

fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("src/main.c", ANNOTATED);
    scratch.write("src/plain.c", "#include \"size.h\"\nint twice(int x) { return x * (SIZE - 3); }\n");
    scratch.write("include/size.h", "#define SIZE 5\n#define STEP 2\n");
    scratch.write("tmp/.keep", "");
    scratch
}

#[test]
fn compiles_and_links_mixed_sources_with_no_new_warning_and_no_litter() {
    for cc in compilers() {
        let scratch = project();
        let flags = "-Iinclude -O1 -Wall -Wextra -pedantic -Werror";
        let script = format!("TMPDIR=tmp hlo-pp cc --remarks {cc} {flags} src/main.c src/plain.c -o app -lm && ./app");
        assert_eq!(scratch.sh(&script).succeeds().says("unroll").text(), PRINTED, "{cc}");
        assert_eq!(scratch.sh("ls -A tmp").text(), ".keep\n");
    }
}

#[test]
fn objects_are_reproducible_and_unchanged_where_there_is_no_pragma() {
    for cc in compilers() {
        let compile =
            |launcher, name, to| format!("{launcher} {cc} -g -Iinclude -c src/{name}.c -o x.o && mv x.o {to}");
        let same = |name, first| [compile(first, name, "a.o"), compile("hlo-pp cc", name, "b.o"), "cmp a.o b.o".into()];
        project().sh(&[same("plain", ""), same("main", "hlo-pp cc")].concat().join(" && ")).succeeds();
    }
}

#[test]
fn dependency_files_and_outputs_are_named_as_the_compiler_names_them() {
    let listing = "find . -name '*.[os]' | sort; for d in $(find . -name '*.d'); do echo $d $(tr -d '\\\\' < $d); done";
    for cc in compilers() {
        let all = [
            "-MD -c",
            "-MD -MF x.d -c -o src/x.o",
            "-MMD -MP -c -o 'src/a$b.o'",
            "-MMD -MT t -S",
            "-Wp,-MMD,x.d -c -o y.o",
        ];
        for flags in &all[..if cc == "tcc" { 2 } else { all.len() }] {
            let files = |launcher| project().sh(&format!("{launcher} {cc} -Iinclude {flags} src/main.c && {listing}"));
            assert_eq!(files("hlo-pp cc").succeeds().text(), files("").succeeds().text(), "{cc} {flags}");
        }
    }
}

#[test]
fn sources_may_come_from_stdin_response_files_and_odd_paths() {
    for cc in compilers() {
        let scratch = project();
        scratch.write("é dir/m n.txt", scratch.read("src/main.c"));
        scratch.write("outer", "-Iinclude @inner -o \"my app\"");
        scratch.write("inner", "-x c \"é dir/m n.txt\" -x none plain.o");
        scratch.sh(&format!("hlo-pp cc {cc} -Iinclude -x c -c - -o plain.o < src/plain.c")).succeeds();
        for arguments in ["@outer", "-Iinclude plain.o -o 'my app' -xc - < src/main.c"] {
            let script = format!("rm -f 'my app'; hlo-pp cc --remarks {cc} {arguments} && './my app'");
            assert_eq!(scratch.sh(&script).succeeds().says("unroll").text(), PRINTED, "{cc} {arguments}");
        }
    }
}

#[test]
fn a_pragma_that_only_a_header_or_a_flag_holds_is_found() {
    for cc in compilers() {
        let scratch = Scratch::new();
        scratch.write("x.c", "#include <a.h>\nvoid f(int *a) { HINT for (int i = 0; i < 9; i++) a[i] = 0; }\n");
        scratch.write("it's $1/a.h", "#define HINT _Pragma(\"hlo unroll\")\n");
        scratch.write("plain/a.h", "");
        scratch.write("nested/a.h", "#if 1\n  # /**/ include \"sub/b.h\"\n#endif\n");
        scratch.write("nested/sub/b.h", "#include \"../../it's $1/a.h\"\n");
        scratch.write("computed/a.h", "#define NAME \"../nested/a.h\"\n#include NAME\n");
        for flags in [
            "-I it*",
            "-isystem nested",
            "-Icomputed",
            "-Iplain -include nested/a.h",
            "-Iplain '-DHINT=_Pragma(\"hlo unroll\")'",
        ] {
            scratch.sh(&format!("hlo-pp cc --remarks {cc} {flags} -c x.c")).succeeds().says("unroll");
        }
    }
}

#[test]
fn probes_and_preprocessing_run_untouched() {
    let scratch = project();
    for arguments in ["--version", "-dumpmachine", "-Iinclude -E src/main.c", "-Iinclude -MM src/main.c"] {
        let printed = |launcher| scratch.sh(&format!("{launcher} gcc {arguments}")).succeeds().stdout;
        assert_eq!(printed("hlo-pp cc"), printed(""));
    }
}

#[test]
fn failures_and_warnings_are_reported_once_and_leave_no_object() {
    let scratch = project();
    for (tail, message) in [
        ("#error stop", "error: #error stop"),
        ("#warning careful", "error: #warning careful"),
        ("int broken = ;", "bad.c:19:14: error"),
        ("#pragma hlo unrol\nvoid f(void) {}", "unknown clause"),
    ] {
        scratch.write("bad.c", scratch.read("src/main.c") + tail + "\n");
        let failed = scratch.sh("hlo-pp cc gcc -Werror -Iinclude -c bad.c").fails_saying(message);
        assert_eq!((failed.status.code(), failed.stderr.matches(message).count()), (Some(1), 1));
        assert!(!scratch.path("bad.o").exists());
    }
    assert_eq!(scratch.sh("hlo-pp cc no-such-cc -c bad.c").fails_saying("no-such-cc").status.code(), Some(127));
}

#[test]
fn a_signal_stops_the_compiler_and_leaves_no_temporary_file() {
    let scratch = project();
    scratch.write("slow", "#!/bin/sh\ncase \"$*\" in *-E*) exec gcc \"$@\";; esac\necho started\nexec sleep 100\n");
    scratch.sh("chmod +x slow").succeeds();
    let mut command = scratch.command("hlo-pp");
    command.args(["cc", "./slow", "-Iinclude", "-c", "src/main.c"]).env("TMPDIR", "tmp").stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "started");
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
    assert_eq!(scratch.sh("ls -A tmp").text(), ".keep\n");
}

#[test]
fn ccache_hits_until_a_macro_in_a_pragma_changes() {
    if !is_installed("ccache") {
        return;
    }
    let scratch = project();
    let hits = || {
        let script =
            "export CCACHE_DIR=$PWD/cache; hlo-pp cc ccache gcc -g -Iinclude -c src/main.c && ccache --print-stats";
        let statistics = scratch.sh(script).succeeds().text();
        let counts = statistics.lines().filter_map(|line| line.split_once("_cache_hit\t"));
        counts.map(|(_, count)| count.parse::<u32>().unwrap()).sum::<u32>()
    };
    assert_eq!([hits(), hits()], [0, 1]);
    scratch.write("include/size.h", "#define SIZE 5\n#define STEP 3\n");
    assert_eq!(hits(), 1);
}

#[test]
fn the_manuals_macro_builds_cleanly_with_and_without_the_filter() {
    let manual = include_str!("../../docs/builds.md");
    let header = manual.split("```c\n").nth(1).unwrap().split("```").next().unwrap();
    for cc in compilers() {
        let scratch = Scratch::new();
        scratch.write("x.c", header);
        let flags = "-std=c99 -Wall -Wextra -pedantic -Werror -c x.c";
        scratch.sh(&format!("{cc} {flags} && hlo-pp cc --remarks --strict {cc} {flags}")).succeeds().says("unroll");
    }
}
