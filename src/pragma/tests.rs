//! Pragma text in, canonical text or an error out.

use super::*;
use crate::diagnostics::{Code, Skip};
use crate::source::Source;
use crate::syntax::{TopLevel, Unit};
use itertools::Itertools;
use std::rc::Rc;

const PRELUDE: &str = "\
#define ROWS (2 * COLUMNS)
#define COLUMNS 3u
#define tile broken
#define k 99
#define SELF SELF
#define LOCAL local
enum { WIDTH = 16 };
typedef unsigned long word;
struct image { int w; float *pixels; };
void f(int n, float *A, struct image *in) { enum { local = 5 };
";

fn read(clauses: &str) -> (Rc<Source>, Result<Vec<Clause>, Skip>) {
    let source = Rc::new(Source::new(format!("{PRELUDE}#pragma hlo {clauses}\n;}}\n").into()));
    let unit = Unit::new(source.clone());
    let item = unit.parse(unit.items().len() - 1).unwrap();
    let TopLevel::Function { function, .. } = &*item else { panic!("the last item is `f`") };
    let defines = Defines(vec!["GIVEN=4+3".parse().unwrap()]);
    (source, parse(&function.body.items()[1].pragmas[0], &unit, &defines))
}

#[track_caller]
fn canonical(clauses: &str) -> String {
    read(clauses).1.unwrap().iter().join(" ")
}

#[test]
fn every_form_in_the_table_reads_back_as_itself() {
    // `k` is a macro here.
    for form in table::entries().flat_map(|entry| entry.forms).map(|form| form.replace("k,", "l,").replace("k)", "l)"))
    {
        let printed = canonical(&form);
        assert_eq!(canonical(&printed), printed);
        assert_eq!(printed.split('(').next(), form.split('(').next());
    }
}

#[test]
fn defaults_aliases_and_loop_names() {
    for (written, meant) in [
        ("unroll, tile() svect", "unroll(8) tile(8) svect(8)"),
        ("unroll_and_jam prefetch peel", "unroll_and_jam(4) prefetch(16) peel(1)"),
        ("stripmine(4) permute bump(n)", "tile(4) interchange shift(n)"),
        ("unroll(i: 2, j: full) unroll(j)", "unroll(i: 2) unroll(j: full) unroll(j: 8)"),
        ("reverse(i, j) tile(i, j: 4) vectorize(j)", "reverse(i) reverse(j) tile(i: 8, j: 4) vectorize(j)"),
        ("prefetch(A: 4) prefetch(j: 4) prefetch(A)", "prefetch(A, 4) prefetch(j: 4) prefetch(A, 16)"),
        ("pack(in->pixels: j) assume_noalias(in->pixels, A)", "pack(in->pixels: j) assume_noalias(in->pixels, A)"),
        ("split(j: j < (n ? n : in->w)) // rest", "split(j: j < (n ? n : in->w))"),
        ("assume((word)A % 32 == 0)", "assume((word)A % 32 == 0)"),
    ] {
        assert_eq!(canonical(written), meant);
    }
}

#[test]
fn sizes_use_enumerators_and_macros_but_names_are_not_expanded() {
    assert_eq!(canonical("tile(WIDTH, ROWS, LOCAL, GIVEN * 2, (long)0x10)"), "tile(16, 6, 5, 10, 16)");
    assert_eq!(canonical("unroll(k: k) unroll(WIDTH) unroll(SELF)"), "unroll(k: 99) unroll(16) unroll(SELF: 8)");
}

#[test]
fn errors_point_at_their_cause_and_offer_a_way_on() {
    for (clauses, code, culprit) in [
        ("", Code::MalformedPragma, "#pragma hlo"),
        ("reverse tiel(4)", Code::UnknownClause, "tiel"),
        ("tile(4, (2)", Code::MalformedPragma, "("),
        ("tile(4))", Code::MalformedPragma, ")"),
        ("tile(4 8)", Code::MalformedPragma, "8"),
        ("tile(4,)", Code::MalformedPragma, ")"),
        ("unroll 4", Code::MalformedPragma, "4"),
        ("unroll(j=4)", Code::MalformedPragma, "="),
        ("unroll(j, 4)", Code::MalformedPragma, "unroll(j, 4)"),
        ("reverse # tile", Code::MalformedPragma, "#"),
        ("cse(1)", Code::MalformedPragma, "1"),
        ("tile(i: 4, i: 8)", Code::MalformedPragma, "i"),
        ("tile(i: 4, 8)", Code::MalformedPragma, "tile(i: 4, 8)"),
        ("unroll(2 - 2)", Code::BadSize, "2 - 2"),
        ("unroll(1 / 0)", Code::BadSize, "1 / 0"),
        ("unroll(2.0)", Code::BadSize, "2.0"),
        ("unroll(100000)", Code::BadSize, "100000"),
        ("unroll(j: n + 1)", Code::BadSize, "n"),
        ("tile(UNKNOWN, 4)", Code::BadSize, "UNKNOWN"),
        ("tile(4294967300)", Code::BadSize, "4294967300"),
        ("tile(8, ?)", Code::BadSize, "?"),
        ("unroll(?{2, 4})", Code::BadSize, "?{2, 4}"),
        ("?{reverse, unroll}", Code::BadSize, "?"),
        ("peel(0)", Code::BadSize, "0"),
        ("nonsingular([[1,2,3],[4,5,6],[7,8,9]])", Code::SingularMatrix, "[[1,2,3],[4,5,6],[7,8,9]]"),
        ("nonsingular([[1,0],[1]])", Code::MalformedPragma, "[[1,0],[1]]"),
    ] {
        let (source, error) = read(clauses);
        let error = error.expect_err(clauses);
        assert_eq!((error.code, &*source.text(error.labels[0].0)), (code, culprit), "{clauses}");
        assert!(!error.helps.is_empty(), "{clauses}");
    }
}

#[test]
fn a_huge_pragma_is_refused() {
    let (_, error) = read(&format!("unroll({}1)", "- ".repeat(100_000)));
    assert!(error.unwrap_err().message.contains("tokens"));
}
