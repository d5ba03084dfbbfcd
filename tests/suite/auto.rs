//! What `auto` and `scan` say, and that a printed choice gives the same code.

use crate::support::Scratch;

const SOLVER: &str = "int report(double);
void solve(int n, double error, double *a, double *x, double *y) {
    //OUTER
    while (report(error)) {
        //INNER
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                y[i] += a[i * n + j] * x[j];
        for (int i = 0; i < n; i++)
            x[i] = y[i];
    }
}
void multiply(int n, float c[n][n], float a[n][n], float b[n][n]) {
    //PRODUCT
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i][j] += a[i][k] * b[j][k];
}
void print(int n, double *x) {
    for (int i = 0; i < n; i++)
        report(x[i]);
}
";

fn run(place: &str, clauses: &str, options: &str) -> crate::support::Run {
    let scratch = Scratch::new();
    scratch.write("a.c", SOLVER.replace(place, &format!("#pragma hlo {clauses}")));
    scratch.sh(&format!("gcc -E a.c | hlo-pp --strict --message-format short {options} 2>&1")).succeeds()
}

fn choice(place: &str, options: &str) -> String {
    let text = run(place, "auto", &format!("--remarks -o out.i {options}")).text();
    let (_, rest) = text.split_once("chose `#pragma hlo ").expect("a choice is printed");
    rest.split('`').next().unwrap().into()
}

#[test]
fn a_pasted_choice_gives_the_same_code() {
    let code = |place, clauses: &str| {
        let text = run(place, clauses, "").text();
        text.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).collect::<String>()
    };
    for place in ["//INNER", "//PRODUCT"] {
        assert_eq!(code(place, "auto"), code(place, &choice(place, "")));
    }
}

#[test]
fn each_nest_inside_an_uncounted_loop_gets_a_remark() {
    insta::assert_snapshot!(run("//OUTER", "auto", "--remarks -o out.i").text());
}

#[test]
fn the_options_size_the_blocks_and_tiles() {
    let options = ["", "--vector-bytes 16", "--vector-bytes 64", "--l1-cache 64 --l2-cache 128"];
    insta::assert_snapshot!(options.map(|options| format!("{options}: {}", choice("//PRODUCT", options))).join("\n"));
}

#[test]
fn scan_lists_the_best_prospects_first_and_what_ends_each() {
    let scratch = Scratch::new();
    scratch.write("a.c", SOLVER);
    let script = "hlo-pp scan a.c -- gcc && hlo-pp scan --all --format json a.c -- gcc";
    insta::assert_snapshot!(scratch.sh(script).succeeds().text());
}
