//! The text that is spliced in: its braces, its helpers and its line markers.

use super::*;
use crate::syntax::tests::{body, unit};
use crate::syntax::{IntType, Naming, Symbol, Type};

/// The program with each annotated statement replaced.
fn replaced(program: &str, rewrite: impl Fn(Stmt) -> Vec<Stmt>) -> String {
    let unit = unit(program);
    let mut output = Output::new(&unit);
    Node::Stmt(&body(&unit)).any_stmt(|stmt| {
        if let Some(first) = stmt.pragmas.first() {
            output.replace(first.span.to(stmt.span), &rewrite(stmt.clone()));
        }
        false
    });
    String::from_utf8(output.finish()).unwrap()
}

fn without_markers(output: &str) -> String {
    output.lines().filter(|line| !line.starts_with("# ")).flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

fn repeated(stmt: Stmt) -> Stmt {
    let counter = Symbol::local("k", Type::int());
    let limit = c::helper("hlo_min", IntType::INT, vec![c::int(2), c::int(3)]);
    let init = c::declare(&IntType::INT.into(), &counter, Some(c::int(0)));
    let (test, step) = (c::lt(c::name(&counter), limit), c::advance(c::name(&counter), 1));
    c::for_loop(Some(init), Some(test), Some(step), stmt, Naming::Hidden)
}

#[test]
fn new_code_is_silent_kept_code_is_not_and_both_have_the_users_lines() {
    let program = "# 10 \"a \\\"b\\\".c\"\nint hlo_min;\n#pragma omp declare simd\nvoid f(int k, int *a) {\n\
        #pragma hlo x\n  while (k) {\n#define GONE 1\n    a[k--] = 0;\n  }\n  a[0] = 1;\n}\n";
    let versioned = |stmt: Stmt| vec![c::if_else(c::int(1), repeated(stmt.clone()), c::kept(stmt))];
    insta::assert_snapshot!(replaced(program, versioned));
}

#[test]
fn a_region_gets_braces_only_where_it_must_stay_one_statement() {
    let with_temporary = |stmt: Stmt| vec![c::temporary("x", c::int(0)).1, stmt];
    for (code, expected) in [
        ("if (x) @ x++; else x--;", "if (x) { int x_1 = 0; x++; } else x--;"),
        ("@ int y = 1; return y;", "int x_1 = 0; int y = 1; return y;"),
        ("return ({ @ x + 1; });", "return ({ ({ int x_1 = 0; x + 1; }); });"),
    ] {
        let program = format!("int f(int x) {{ {} }}", code.replace('@', "_Pragma(\"hlo x\")"));
        assert_eq!(without_markers(&replaced(&program, with_temporary)), format!("int f(int x) {{ {expected} }}"));
    }
}

#[test]
fn copies_of_a_label_differ_across_regions() {
    let program = "void f(void) { _Pragma(\"hlo x\") out:; _Pragma(\"hlo x\") ; out_1:; }";
    let add_label = |stmt| vec![c::labelled(&Symbol::label("out"), stmt)];
    assert_eq!(without_markers(&replaced(program, add_label)), "void f(void) { out_2: out:; out_3:; out_1:; }");
}

#[test]
fn iterators_are_declared_first_unless_the_user_shows_the_dialect_allows_otherwise() {
    let nest = |stmt| {
        vec![Stmt {
            pragmas: vec![crate::syntax::Pragma::generated("omp for collapse(2)")],
            ..repeated(repeated(stmt))
        }]
    };
    let printed =
        |before| without_markers(&replaced(&format!("void f(void) {{ {before} _Pragma(\"hlo x\") f(); }}"), nest));
    assert!(printed("").contains("{ int k; int k_1; #pragma omp for collapse(2) for (k = 0;"));
    assert!(printed("for (int i;;) break;").contains("collapse(2) for (int k = 0;"));
}

#[test]
fn poison_stands_where_it_compiles_and_claims_the_pragmas_line() {
    let unit = unit("# 1 \"a.c\"\nvoid f(int x) {\n  if (x)\n#pragma hlo bad\n    x++;\n}\n");
    let (mut output, pragma) = (Output::new(&unit), unit.items()[0].pragmas[0]);
    output.remove(pragma);
    output.poison(pragma, "no \"bad\"");
    assert_eq!(
        String::from_utf8(output.finish()).unwrap(),
        "# 1 \"a.c\"\n# 3 \"a.c\" 3\n_Static_assert(0, \"hlo-pp: no \\\"bad\\\"\");\n# 1 \"a.c\"\n\
         void f(int x) {\n  if (x)\n\n    x++;\n}\n"
    );
}
