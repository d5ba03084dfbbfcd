//! Diagnostics land on the user's own lines and columns, in every format.

use crate::support::{Scratch, compilers};
use serde_json::Value;

const MISSPELT: &str =
    "void f(int *a) {\n\t#  pragma /* é */ hlo  reverse   unrol(4)\n  for (int i = 0; i < 9; i++) a[i] = 0;\n}\n";

fn filtered(scratch: &Scratch, options: &str) -> String {
    scratch.sh(&format!("gcc -E x.c | hlo-pp {options}")).stderr
}

fn with(source: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("x.c", source);
    scratch
}

#[test]
fn columns_are_the_users_whatever_the_compiler_and_the_encoding() {
    let latin_1: Vec<u8> = MISSPELT.chars().map(|character| character as u8).collect();
    let variants =
        [MISSPELT.into(), MISSPELT.replace('\n', "\r\n").into(), format!("\u{feff}{MISSPELT}").into(), latin_1];
    for cc in compilers() {
        for source in &variants {
            let said = with(source).sh(&format!("{cc} -E x.c | hlo-pp --message-format short")).stderr;
            assert_eq!(said, "x.c:2:35: error: unknown clause `unrol` [unknown-clause]\n", "{cc}");
        }
    }
}

#[test]
fn a_continued_pragma_is_shown_on_the_right_line() {
    let scratch = with(MISSPELT.replace("reverse   ", "\\\n reverse \\\n  "));
    for cc in compilers() {
        scratch.sh(&format!("{cc} -E x.c | hlo-pp --message-format short")).says("x.c:4:3: error");
    }
}

#[test]
fn the_preprocessed_text_stands_in_for_a_missing_or_changed_file() {
    for change in ["rm x.c", "printf 'int x;\\nint y;\\n' > x.c", "rm x.c; mkfifo x.c"] {
        let run = with(MISSPELT).sh(&format!("gcc -E x.c > x.i; {change}; hlo-pp x.i"));
        run.says("x.c:2:21").says("2 │ #pragma hlo reverse unrol(4)");
    }
}

#[test]
fn a_pragma_from_a_macro_in_a_header_points_at_every_place() {
    let scratch = with("#include <stddef.h>\n\n#include \"kernel.h\"\n");
    scratch.write("hints.h", "#define TEXT(x) _Pragma(#x)\n#define FAST TEXT(hlo unroll(0))\n");
    scratch.write(
        "kernel.h",
        "#include \"hints.h\"\nvoid f(int **a) {\n    FAST for (int i = 0; i < 9; i++) a[i] = NULL;\n}\n",
    );
    insta::assert_snapshot!(filtered(&scratch, ""));
}

#[test]
fn a_json_fix_mends_the_file() {
    let scratch = with(format!("\u{feff}{MISSPELT}"));
    let diagnostic: Value = serde_json::from_str(&filtered(&scratch, "--message-format json")).unwrap();
    assert_eq!((diagnostic["code"].as_str(), diagnostic["line"].as_u64()), (Some("unknown-clause"), Some(2)));
    let (fix, mut text) = (&diagnostic["fixes"][0], scratch.read("x.c"));
    let offset = |key| fix[key].as_u64().unwrap() as usize;
    text.replace_range(offset("byte_start")..offset("byte_end"), fix["replacement"].as_str().unwrap());
    assert_eq!(text, format!("\u{feff}{}", MISSPELT.replace("unrol", "unroll")));
}

#[test]
fn sarif_is_one_log_with_escaped_names() {
    let scratch = with("int clean;\n");
    let log: Value = serde_json::from_str(&filtered(&scratch, "--message-format sarif")).unwrap();
    assert_eq!(log["runs"][0]["results"], Value::Array(Vec::new()));
    scratch.write("a \"é\".c", MISSPELT);
    let log: Value = serde_json::from_str(&scratch.sh("gcc -E a*.c | hlo-pp --message-format sarif").stderr).unwrap();
    insta::assert_snapshot!(format!("{:#}", log["runs"][0]["results"]));
}

#[test]
fn colour_is_off_in_a_pipe_unless_it_is_asked_for() {
    let scratch = with(MISSPELT);
    assert!(!filtered(&scratch, "").contains('\x1b'));
    assert!(filtered(&scratch, "--color always").contains('\x1b'));
}
