//! `hlo-pp show` in each format, and the code that the modelled clauses emit, for a reader to judge.

use crate::support::{Run, Scratch};

const WAVE: &str = "void wave(int n, int m, double a[n][m]) {
#pragma hlo CLAUSES
    for (int i = 1; i < n; i++)
        for (int j = 0; j < m - 1; j++)
            a[i][j] = a[i - 1][j + 1] + 1;
}
";

const ROWS: &str = r#"int puts(const char *);
void rows(int n, double *a, double *x, double *y) {
#pragma hlo distribute interchange(j, i) unroll_and_jam(j: 2)
    for (int i = 0; i < n; i++) {
        y[i] = 0;
        for (int j = 0; j < n; j++)
            y[i] += a[i * n + j] * x[j];
    }
#pragma hlo unroll(2)
    for (int i = 0; i < n; i++)
        puts("<\"\\&");
}
"#;

fn show(code: &str, options: &str) -> Run {
    let scratch = Scratch::new();
    scratch.write("a.c", code);
    scratch.sh(&format!("hlo-pp show a.c {options} -- gcc"))
}

#[test]
fn text_has_the_model_each_schedule_the_guard_and_the_code() {
    insta::assert_snapshot!(show(ROWS, "").succeeds().text());
}

#[test]
fn a_skipped_nest_is_shown_with_the_reason() {
    let run = show(&WAVE.replace("CLAUSES", "peel(1) interchange"), "").succeeds();
    insta::assert_snapshot!(run.says("reversed-dependence").text());
}

#[test]
fn dot_draws_the_dependences_and_keeps_code_as_text() {
    insta::assert_snapshot!(show(ROWS, "--format dot").succeeds().text());
}

#[test]
fn svg_marks_tiles_and_only_the_reversed_dependences() {
    let draw = |clauses| show(&WAVE.replace("CLAUSES", clauses), "--format svg").succeeds().text();
    let (legal, illegal) = (draw("skew(j: i) tile(4, 4)"), draw("interchange"));
    let count = |picture: &str, parts: [&str; 4]| parts.map(|part| picture.matches(part).count());
    let parts = ["<circle", "<polygon", "#d7191c", "<rect x"];
    assert_eq!(count(&legal, parts), [2 * 144, 2 * 121, 0, 144]);
    assert_eq!(count(&illegal, parts), [2 * 144, 2 * 121, 121, 0]);
}

#[test]
fn svg_says_when_there_is_nothing_to_draw() {
    show("int x;\n", "--format svg").fails_saying("no annotated nest that can be drawn");
}
