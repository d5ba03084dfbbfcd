//! What the expression and restructuring clauses emit, for a reader to judge. The cases check that it is right.

use crate::support::{HLO_PP, filter_and_run, is_installed, run};
use itertools::Itertools;
use std::process::Command;

const PRELUDE: &str = "# 1 \"a.c\"\n#define __SIZEOF_INT__ 4\n#define __SIZEOF_LONG__ 8\n#define __SIZEOF_POINTER__ 8
int f(void); static int twice(int v) { if (v < 0) return 0; return v + v; }
void run(int a, int b, int c, unsigned u, unsigned char byte, double x, int *p) {";

const EXAMPLES: &[(&str, &str)] = &[
    ("kmul", "a = b * 10; u *= 45; c = f() * -7;"),
    ("kdiv", "a = b / 3; a = b / 7; u %= 10; c = byte / 10; a = b / -8;"),
    ("kdiv", "for (a = 0; a < b; a++) p[a] = a / c;"),
    ("divmod", "for (a = 0; a < 8; a++) for (b = 0; b < 5; b++) p[(a * 5 + b) / 5] = (7 * a + 3 * b) % 5 + b / 4;"),
    ("assume(a >= 0 && b >= 0 && b < c) divmod", "*p = (a * c + b) % c;"),
    ("branchless", "a = b < c ? b : c; a = b < 0 ? -b : b; x = x > 0 ? x : 0;"),
    ("horner", "x = 5 + 2 * x + x * x - 4 * x * x * x; a = a + b * c + c * c * c;"),
    ("estrin", "x = 1 + 2 * x + 3 * x * x + 4 * x * x * x + x * x * x * x;"),
    ("cse", "p[0] = (a * b + c) * 2; p[1] = c + b * a; u = c && a / c > a / c % 3;"),
    ("only(S1) kmul", "for (a = 0; a < b; a++) { p[a] *= 10; c = p[a] * 9; }"),
    ("canon", "a++; p[b++] += 2; c = --a;"),
    ("flatten", "int m[2][3] = { { 1 }, { 4, 5 } }; m[a][b] = sizeof m[0];"),
    ("to_for", "a = 0; while (a < b) { p[a] = 0; a = a + 1; } do b--; while (f());"),
    ("to_while", "for (int i = 0; i < b; i++) { if (p[i]) continue; c++; }"),
    ("to_do_while", "for (a = 0; a < b; a++) c += p[a];"),
    ("svect(2)", "p[0] = a; p[1] = b; p[2] = c; a = p[2];"),
    ("hoist_decls", "a++; int d = a, e; e = d;"),
    ("sink_decls", "int t, sum = 0; while (f()) { t = f(); sum += t; }"),
    ("remove_unused", "int d = 1, e = d, g = f(), kept = 2; a = kept;"),
    ("inline(twice)", "a = twice(b++); twice(c);"),
    ("to_nac_types", "unsigned short const h = (signed char)a; long l = h;"),
];

#[test]
fn the_new_code_is_plain() {
    let shown = EXAMPLES.iter().map(|(clauses, code)| {
        let input = format!("{PRELUDE}\n#pragma hlo {clauses}\n{{ {code} }}\n}}\n");
        let output = run(Command::new(HLO_PP).arg("--strict"), input.as_bytes()).succeeds().text();
        let lines = output.lines().skip_while(|line| !line.starts_with("void run")).skip(1);
        let lines = lines.filter(|line| !line.starts_with('#') && !line.trim().is_empty()).collect_vec();
        format!("// {clauses}: {code}\n{}\n", lines[..lines.len() - 1].join("\n"))
    });
    insta::assert_snapshot!(shown.collect_vec().join("\n"));
}

#[test]
fn no_goto_is_added_beside_a_variable_length_array_under_tcc() {
    let program = r#"int printf(const char *, ...);
        int main(int count) {
            if (count > 9) { int cells[count]; cells[0] = 0; }
            for (int i = 0; i < 4; i++) { if (i % 2) continue; printf("%d", i); }
            return 0;
        }"#;
    if is_installed("tcc") {
        for clause in ["to_while", "unroll(2)", "unroll(full)", "peel(2)", "peel(-1)"] {
            let (code, printed) = filter_and_run(&["tcc"], &["--apply", clause], program);
            assert_eq!((code.contains("goto"), &*printed), (false, "02"), "{clause}");
        }
    }
}

#[test]
fn helpers_avoid_the_names_of_macros_that_a_second_preprocessing_expands() {
    let program = r#"
        int printf(const char *, ...);
        #define a out[0]
        #define b out[7]
        int out[8], n = 8;
        int main(void) {
        #pragma hlo tile(3)
            for (int i = 0; i < n; i++) out[i] = i + 1;
            printf("%d", a + b);
        }"#;
    let (code, printed) = filter_and_run(&["gcc", "-dD"], &["--strict"], program);
    assert!(code.contains("hlo_min"));
    assert_eq!(printed, "9");
}
