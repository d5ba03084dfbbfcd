//! The commands that read a C file or print the manual.

use crate::support::{Scratch, is_installed};

fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("my include/size.h", "#define SIZE 2\n");
    let clear = "void clear(int *a) {\n#pragma hlo unroll(SIZE)\n    for (int i = 0; i < SIZE; i++) /* all */\n        a[i] = 0;\n}\n";
    scratch.write("src/x.c", format!("#include <stdlib.h>\n#include <size.h>\nint one(void) {{ return 1; }}\n{clear}"));
    scratch
}

#[test]
fn diff_takes_its_flags_from_the_command_line_or_a_database() {
    let scratch = project();
    scratch.sh("hlo-pp diff src/x.c").fails_saying("give its flags after `--`");
    let shown = scratch.sh("hlo-pp diff src/x.c -- gcc '-Imy include'").succeeds().text();
    assert!(
        shown.starts_with("@@ src/x.c:5 @@\n- #pragma hlo unroll(SIZE)\n- for (int i = 0; i < SIZE; i++) /* all */\n"),
        "{shown}"
    );
    assert!(shown.contains("\n+ "), "{shown}");
    assert_eq!(scratch.sh("hlo-pp diff src/x.c -- -I 'my include'").succeeds().text(), shown);
    let command = "gcc '-Imy include' -MD -o x.o -c src/x.c";
    let database = serde_json::json!([{ "directory": scratch.path(""), "file": "src/x.c", "command": command }]);
    scratch.write("build/compile_commands.json", database.to_string());
    for script in ["hlo-pp diff src/x.c -p build", "cd src && hlo-pp diff x.c"] {
        assert_eq!(scratch.sh(script).succeeds().text(), shown);
    }
    assert_eq!(scratch.sh("ls").text(), "build\nmy include\nsrc\n");
}

#[test]
fn funcs_lists_and_extracts_the_users_functions() {
    let scratch = project();
    scratch.sh("gcc -E '-Imy include' src/x.c > x.i").succeeds();
    assert_eq!(scratch.sh("hlo-pp funcs x.i").succeeds().text(), "src/x.c:3: one\nsrc/x.c:4: clear\n");
    assert_eq!(scratch.sh("hlo-pp funcs x.i one").succeeds().text(), "int one(void) { return 1; }\n\n");
    scratch.sh("hlo-pp funcs x.i claer").fails_saying("did you mean `clear`?");
}

#[test]
fn parse_reports_each_function_that_it_cannot_read() {
    let scratch = Scratch::new();
    scratch.write("x.c", "int good(void) { return 0; }\nint bad(void) { return  1 +; }\n");
    let run = scratch.sh("hlo-pp parse x.c --message-format short").fails_saying("x.c:2:28: error");
    assert_eq!(run.text(), "functions: 2, declarations: 0, unreadable: 1\n");
}

#[test]
fn explain_knows_clauses_aliases_and_codes() {
    let scratch = Scratch::new();
    for (topic, text) in [("", "unroll_and_jam"), ("stripmine", "#pragma hlo tile"), ("bad-size", "cc -E -dD")] {
        assert!(scratch.sh(&format!("hlo-pp explain {topic}")).succeeds().text().contains(text));
    }
    scratch.sh("hlo-pp explain vectorise").fails_saying("did you mean `vectorize`?");
}

#[test]
fn the_man_page_and_the_completions_cover_commands_and_clauses() {
    let scratch = Scratch::new();
    let page = scratch.sh("hlo-pp man").succeeds().text();
    assert!([".TH hlo-pp 1", r"\-\-strict", r"\-\-budget", "unroll_and_jam"].iter().all(|text| page.contains(text)));
    if is_installed("bash") {
        let complete = "source <(hlo-pp completions bash); COMP_WORDS=(hlo-pp explain unsw); COMP_CWORD=2; \
            $(complete -p hlo-pp | grep -o \"_hlo[a-z_-]*\") hlo-pp unsw explain; echo $COMPREPLY";
        assert_eq!(scratch.sh(&format!("bash -c '{complete}'")).succeeds().text(), "unswitch\n");
    }
}
