//! The analyses, each on the body of a small function `f`.

use super::effects::Effects;
use super::library::{self, Errno};
use super::{Context, Promises, flow, helper, liveness};
use crate::source::Source;
use crate::syntax::*;
use std::rc::Rc;

const DECLARATIONS: &str = "double sqrt(double), exp(double), log(double); int unknown(void), g; volatile int port;
    void __assert_fail(const char *) __attribute__((noreturn));
    static void bump(void) { g++; }
    static int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }
    static int clamp(int x, int n) { if (x < 0) return 0; if (x >= n) x = n - 1; return x; }
    static unsigned char low(long x) { short s = x; return s + 1; }
    static double softplus(double x) { double e = exp(x); return log(1 + e); }
    static double dropped(double x, int c) { double r = sqrt(x); return c ? r : 0; }
    static double swapped(double x) { double e = exp(x), r = sqrt(x); return r + e; }";

/// Runs `check` on the statements of `f`, with its variable `x`.
fn analyse<T>(body: &str, check: impl FnOnce(&[Stmt], &Symbol, &Context) -> T) -> T {
    let text = format!("{DECLARATIONS} void f(int x, int n, int *p, double d) {{ {body} }}");
    let unit = Unit::new(Rc::new(Source::new(text.into())));
    let item = unit.parse(unit.items().len() - 1).unwrap();
    let TopLevel::Function { function, .. } = &*item else { panic!("`f` is a function") };
    let (promises, remarks) = (Promises::default(), Default::default());
    let cx = Context { unit: &unit, function, promises, report_fallback: false, remarks };
    check(function.body.items(), &function.parameters[0], &cx)
}

#[test]
fn only_statements_that_are_independent_may_swap() {
    let conflict =
        |body| analyse(body, |both, _, cx| Effects::of(&both[0], cx).conflicts_with(&Effects::of(&both[1], cx)));
    for body in ["x = 1; n = *p;", "x = gcd(n, 6); *p = 2;", "sqrt(d); sqrt(d + 1);", "n = sizeof x++; x = 2;"] {
        assert!(!conflict(body), "{body}");
    }
    for body in ["bump(); x = *p;", "*p = 1; x = g;", "sqrt(d); exp(d);", "port; port;", "unknown(); x = 1 / n;"] {
        assert!(conflict(body), "{body}");
    }
}

#[test]
fn a_call_of_a_recursive_function_can_be_pure() {
    assert!(analyse("gcd(x, n);", |call, _, cx| Effects::of(&call[0], cx).is_pure()));
    assert_eq!(analyse("softplus(d);", |call, _, cx| Effects::of(&call[0], cx).errno), Errno::Either);
}

#[test]
fn a_variable_is_live_only_if_some_path_reads_it() {
    let is_live = |body| {
        analyse(body, |_, x, cx| {
            let is_marked = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Expr(call) if call.to_string() == "bump()");
            let marked = Node::Stmt(&cx.function.body).find(|node| match node {
                Node::Stmt(stmt) if is_marked(stmt) => Some(stmt),
                _ => None,
            });
            liveness::is_live_after(marked.unwrap(), x, &cx.function.body, false)
        })
    };
    let dead = [
        "bump(); for (x = 0; x < n; x++) *p += x;",
        "while (n--) { x = 1; *p = x; bump(); }",
        "bump(); if (n && (x = 2)) *p = x;",
        "bump(); if (n) goto end; x = 1; *p = x; end:;",
    ];
    let live = [
        "while (n--) { *p = x; bump(); }",
        "bump(); n && (x = 2); *p = x;",
        "bump(); switch (n) { case 1: x = 0; } *p = x;",
        "again: *p = x; bump(); if (n--) goto again;",
        "for (; n; n = x) { bump(); if (*p) continue; x = 1; }",
    ];
    dead.into_iter().for_each(|body| assert!(!is_live(body), "{body}"));
    live.into_iter().for_each(|body| assert!(is_live(body), "{body}"));
}

#[test]
fn a_jump_gets_past_a_write() {
    let always_writes = |body| analyse(body, |stmts, x, _| liveness::always_writes(stmts, x));
    assert!(always_writes("if (n) x = 1; else do x = 2; while (*p);"));
    assert!(!always_writes("if (n) return; x = 1;") && !always_writes("while (n--) x = 1;"));
}

#[test]
fn a_helper_becomes_an_expression_unless_errno_would_differ() {
    let expanded = |body| {
        analyse(body, |call, _, cx| match &call[0].kind {
            StmtKind::Expr(call) => helper::as_expression(call, cx).map(|value| value.to_string()),
            _ => None,
        })
    };
    assert_eq!(expanded("clamp(x, n);").unwrap(), "x < 0 ? 0 : x >= n ? n - 1 : x");
    assert_eq!(expanded("low(x);").unwrap(), "(unsigned char)((short)(long)x + 1)");
    assert_eq!(expanded("softplus(d);").unwrap(), "log(1 + exp(d))");
    for body in ["dropped(d, n);", "swapped(d);", "clamp(x++, n);", "gcd(x, n);"] {
        assert_eq!(expanded(body), None, "{body}");
    }
}

#[test]
fn each_expansion_of_assert_gives_its_condition() {
    let gnu = r#"((void) sizeof ((x < n) ? 1 : 0), __extension__ ({ if (x < n) ; else __assert_fail ("x < n"); }));"#;
    for body in [gnu, r#"((x < n) ? (void) (0) : __assert_fail ("x < n"));"#] {
        assert_eq!(analyse(body, |stmts, _, _| library::as_assertion(&stmts[0])).unwrap().to_string(), "x < n");
    }
}

#[test]
fn a_loop_is_named_by_what_it_steps_and_tests() {
    let names = |body| analyse(body, |stmts, _, _| flow::loop_names(stmts[0].as_loop().unwrap()).join(" "));
    assert_eq!(names("for (; x < 9; p++, x++) n++;"), "x p");
    assert_eq!(names("while (n-- > x) p++;"), "n");
}
