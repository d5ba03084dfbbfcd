//! A large nest is either applied or refused by name, and a long body doesn't hide a dependence.

use crate::support::{HLO_PP, Run, run};
use std::process::Command;

fn filter(clauses: &str, loops: &str, body: &str) -> Run {
    let code = format!("int a[999], b[999];\nvoid f(int n) {{\n#pragma hlo {clauses}\n{loops} {{ {body} }}\n}}\n");
    run(Command::new(HLO_PP).arg("--strict"), code.as_bytes())
}

const LOOP: &str = "for (int i = 1; i < n; i++)";

#[test]
fn a_long_body_is_applied() {
    filter("reverse", LOOP, &"a[i] += b[i] * 3;".repeat(300)).succeeds();
}

#[test]
fn one_dependence_among_many_like_statements_is_found() {
    let (stores, load) = ("a[i] = i;".repeat(20), "b[i] += a[i - 1];");
    filter("vectorize(4)", LOOP, &format!("{stores} {load} {load}")).succeeds();
    filter("vectorize(4)", LOOP, &format!("{stores} {load} {stores} {load}")).fails_saying("read before it is written");
}

#[test]
fn each_limit_is_named() {
    filter("reverse", LOOP, &"a[i] = 0;".repeat(1025)).fails_saying("the limit is 1024");
    filter("reverse", &LOOP.repeat(13), "a[i] = 0;").fails_saying("more than 12 loops deep");
    filter("scale(2000000000) scale(2000000000)", LOOP, "a[i] = 0;").fails_saying("too large for 64 bits");
}
