//! What the parser knows of names, types and pragmas, and how the printer writes them back.

use super::{build as c, *};
use crate::sema::constant::int_value;
use crate::source::{Source, Target};
use itertools::Itertools;
use std::rc::Rc;

pub fn unit(program: &str) -> Unit {
    Target { widths_guessed: false, ..Target::GUESS }.make_current();
    Unit::new(Rc::new(Source::new(program.into())))
}

/// The body of the last function.
pub fn body(unit: &Unit) -> Stmt {
    match &*unit.parse(unit.items().iter().rposition(|item| item.is_function).unwrap()).unwrap() {
        TopLevel::Function { function, .. } => function.body.clone(),
        TopLevel::Declaration(_) => panic!("the skimmer took a declaration for a function"),
    }
}

fn expression(declarations: &str, text: &str) -> Expr {
    let body = body(&unit(&format!("{declarations} void test(void) {{ {text}; }}")));
    let StmtKind::Expr(expr) = &body.items().last().unwrap().kind else { panic!("`{text}` is no expression") };
    expr.clone()
}

fn describe(ty: &Type) -> String {
    let Qualifiers { constant, volatile, restrict } = ty.qualifiers;
    let qualifiers = [(constant, "const "), (volatile, "volatile "), (restrict, "restrict ")];
    let kind = match &ty.kind {
        TypeKind::Int(int) => int.spelling().into(),
        TypeKind::Float(float) => float.spelling().into(),
        TypeKind::Pointer(element) => format!("*{}", describe(element)),
        TypeKind::Array(element, length) => format!("[{length:?}]{}", describe(element)),
        TypeKind::Function(result) => format!("(){}", describe(result)),
        TypeKind::BitField(promoted) => format!("bits {}", promoted.map_or("?", IntType::spelling)),
        other => format!("{other:?}"),
    };
    qualifiers.iter().filter(|(is_set, _)| *is_set).map(|(_, word)| *word).join("") + &kind
}

#[test]
fn expressions_have_their_types() {
    let declarations = "
        typedef const float row[4]; row *rows; extern int late[]; int *const *handles[sizeof(long)];
        struct outer *outer; struct inner { unsigned small : 3; long odd : 40; union { volatile short deep; }; };
        struct outer { struct inner in; }; int late[7]; long (*(*chooser)(int))[2]; _Atomic(int) counter;
        typedef int lanes __attribute__((vector_size(16))); lanes v; int __attribute__((mode(QI))) byte;
        typedef int __attribute__((may_alias)) loose; loose *any; _Complex double z; enum { BIG = 1L << 40, N = sizeof v };
        float sqrtf(float); double sqrt(double);";
    for (text, expected) in [
        ("rows[0]", "[Fixed(4)]const float"),
        ("late", "[Fixed(7)]int"),
        ("handles", "[Unknown]*const *int"),
        ("outer->in.deep", "volatile short"),
        ("outer->in.small + 0", "int"),
        ("outer->in.odd", "bits ?"),
        ("chooser", "*()*[Fixed(2)]long"),
        ("counter", "volatile int"),
        ("v + 1", "Other"),
        ("byte", "Other"),
        ("any", "*Other"),
        ("z", "Other"),
        ("BIG", "Enum"),
        ("N", "int"),
        ("0xFFFFFFFF", "unsigned"),
        ("4294967295", "long"),
        ("1e3L", "long double"),
        ("0x1p3f", "float"),
        ("2.0fi", "Other"),
        ("__builtin_fabsf(1)", "float"),
        ("__builtin_popcountll(1)", "int"),
        ("__builtin_mystery(1)", "Other"),
        ("__builtin_tgmath(sqrtf, sqrt, 2.0f)", "float"),
        ("__builtin_choose_expr(0, 1, 2.0)", "double"),
        ("_Generic(1.0f, float: 1L, default: 0)", "long"),
        ("_Generic(1u, enum e: 1L, default: 0)", "Other"),
        ("int n = 2, a[n][3]; a", "[Variable][Fixed(3)]int"),
        ("__auto_type p = late; p", "*int"),
        ("struct inner; struct inner *p; struct inner { char small; }; p->small", "char"),
        ("({ 1.0f; _Pragma(\"GCC diagnostic pop\") })", "float"),
        ("int restrict = 1, typeof = 2; restrict + typeof", "int"),
    ] {
        assert_eq!(describe(&expression(declarations, text).ty), expected, "{text}");
    }
}

#[test]
fn parameters_are_adjusted_in_both_styles() {
    let unit = unit("void f(int n, double a[restrict n][n], int g(void)) {} void h(x, y, z) char y[]; float x; {}");
    let parameters = |name| {
        let function = unit.definition(&unit.lookup(name).unwrap()).unwrap();
        (function.prototyped, function.parameters.iter().map(|parameter| describe(&parameter.ty)).join(", "))
    };
    assert_eq!(parameters("f"), (true, "int, restrict *[Variable]double, *()int".into()));
    assert_eq!(parameters("h"), (false, "float, *char, int".into()));
}

#[test]
fn constants_have_a_value_only_if_every_target_agrees() {
    for (text, expected) in [
        ("B * 2 - '\\n'", Some(2)),
        ("-7 / 2 * 10 + -7 % 2", Some(-31)),
        ("-1 < 0u", Some(0)),
        ("0u - 1", Some(0xFFFF_FFFF)),
        ("(unsigned char)300 + (_Bool)2", Some(45)),
        ("0 && 1 / 0", Some(0)),
        ("1 ? -1 : 0u", Some(0xFFFF_FFFF)),
        ("2147483647 + 1", None),
        ("1 << 32", None),
        ("1 % 0", None),
        ("(char)200", None),
        ("'\\xff'", None),
        ("sizeof(int)", None),
        ("C", None),
    ] {
        assert_eq!(int_value(&expression("enum { A = 5, B, C = sizeof(int) };", text)), expected, "{text}");
    }
}

#[test]
fn an_entity_has_one_symbol_with_all_its_attributes() {
    let unit = unit("int f(int); int g(void) { int f(int); return f(1); } int f(int) __attribute__((const));");
    let f = unit.lookup("f").unwrap();
    assert!(f.attributes.is_const && Node::Stmt(&body(&unit)).mentions(&f));
    assert_eq!(unit.items_mentioning("f"), [0, 1, 2]);
}

#[test]
fn a_body_that_may_be_replaced_is_no_definition() {
    let unit = unit(
        "static inline int sure(void) { return 1; }  int weak(void) { return 1; }  int weak(void) __attribute__((weak));
         extern inline __attribute__((gnu_inline)) int gnu(void) { return 1; }  int by_pragma(void) { return 1; }
         #pragma weak by_pragma
         __attribute__((overloadable)) int many(int x) { return x; }  int absent(void);",
    );
    let names = ["sure", "weak", "gnu", "by_pragma", "many", "absent"];
    assert_eq!(names.iter().filter(|name| unit.definition(&unit.lookup(name).unwrap()).is_some()).join(" "), "sure");
}

#[test]
fn addresses_are_taken_only_where_a_pointer_may_exist() {
    let body = body(&unit(
        "struct s { int x, a[2]; }; void g();
         void f(void) {
            int plain, grid[2][2], sized[2], *through; struct s copied, indexed;
            int whole, element[2], decayed[2], row[2][2], captured, operand; struct s member, array_member;
            int cleaned __attribute__((cleanup(g))); __builtin_va_list list;
            g(plain, grid[0][1], sizeof sized, &through[1], copied, indexed.a[1]);
            g(&whole, &element[1], decayed, row[1], &member.x, array_member.a, list);
            int nested(int own) { return captured + own; }
            asm(\"\" : \"=m\"(operand));
         }",
    ));
    let taken = Node::Stmt(&body).symbols().into_iter().filter(|symbol| symbol.address_taken.get());
    assert_eq!(
        taken.map(|symbol| symbol.name.clone()).join(" "),
        "whole element decayed row captured operand member array_member cleaned list"
    );
}

#[test]
fn pragmas_attach_to_the_next_statement_with_the_names_in_scope() {
    let unit = unit(
        "#define SIZE (2 * n)
         void f(int n, int m) {
            for (int gone = 0;;) break;
            #pragma omp parallel
            #pragma hlo tile(SIZE) gone
            while (m) _Pragma(\"hlo id(\\\"m\\\", m)\") next: _Pragma(\"hlo cse\") n++;
            n = _Pragma(\"hlo within\") 1;
            #pragma hlo last
            #pragma pack()
         }
         #pragma hlo trailing",
    );
    let mut found = Vec::new();
    Node::Stmt(&body(&unit)).any_stmt(|stmt| {
        let describe = |pragma: &Pragma| format!("{} {:?}", String::from_utf8_lossy(&pragma.text), pragma.symbols);
        found.extend((!stmt.pragmas.is_empty()).then(|| stmt.pragmas.iter().map(describe).join(" + ")));
        false
    });
    assert_eq!(found, ["omp parallel [] + tile(SIZE) gone [n]", "id(\"m\", m) [m]", "cse []", "pack() []"]);
    let strays = unit.stray_pragmas().into_iter().map(|span| unit.source().text(span)).join(", ");
    assert_eq!(strays, "_Pragma(\"hlo within\"), #pragma hlo last, #pragma hlo trailing");
}

#[test]
fn a_syntax_error_names_its_cause_and_costs_only_its_item() {
    for (item, expected) in [
        ("void f(void) { int x = 1 }", "expected `;` before `}`"),
        ("void f(void) { f(1 +); }", "expected an expression before `)`"),
        ("void f(void) { real x; }", "unknown type name `real`"),
        ("void f(real x) {}", "unknown type name `real`"),
        ("real x;", "unknown type name `real`"),
        ("void f(void) { else; }", "expected a statement before `else`"),
        ("void f(void) { return T + 1; }", "`T` names a type here"),
        ("void f(void) { @ }", "stray `@` in the program"),
        ("void f(void) { f(]; }", "`(` is closed by `]`"),
    ] {
        let unit = unit(&format!("typedef int T; {item} T after;"));
        assert_eq!(unit.parse(1).unwrap_err().message, expected);
        assert_eq!(unit.lookup("after").unwrap().ty, Type::int());
    }
}

#[test]
fn parentheses_are_those_that_c_or_a_warning_asks_for() {
    for (text, expected) in [
        ("((a) + ((b * c)))", "a + b * c"),
        ("a - (b - c)", "a - (b - c)"),
        ("a && b || c", "(a && b) || c"),
        ("a & b == c | a + 1 << 2", "(a & (b == c)) | ((a + 1) << 2)"),
        ("!a == b < c", "(!a) == (b < c)"),
        ("- -a + +(+b) - -(--c)", "-(-a) + +(+b) - -(--c)"),
        ("(a = b) ? (a, b) : (c = 1)", "(a = b) ? (a, b) : (c = 1)"),
        ("(*p)++ + *(p++) + (sizeof a)[p] + ((char *)p)[1]", "(*p)++ + *p++ + (sizeof(a))[p] + ((char *)p)[1]"),
        ("sizeof(int (*[2])(void))", "sizeof(int (*[2])(void))"),
    ] {
        assert_eq!(expression("int a, b, c, *p;", text).to_string(), expected);
    }
}

#[test]
fn statements_are_laid_out_for_reading() {
    let body = body(&unit(
        "int f(int a, int b) {
            static const char *names[] __attribute__((unused)) = { [0 ... 1] = \"a\" \"b\" }, (*p)[2];
            if (a) { if (b) a++; } else if (b = a) ; else b--;
            for (;;) _Pragma(\"omp atomic\") a += ({ int t = b; t; });
            switch (a) { case 1: case 2: __attribute__((fallthrough)); default: int late; }
            do a--; while (a);
            end: }",
    ));
    insta::assert_snapshot!(print::stmt(&body));
}

#[test]
fn clashing_symbols_are_renamed_and_the_users_keep_their_names() {
    let body = body(&unit(
        "void f(int i, int i_1) {
            int t = i + i_1;
            again: asm goto(\"jmp %l[again]\" :::: again);
            #pragma omp atomic
            t++;
         }",
    ));
    let [i, t, atomic] = ["i", "t", "atomic"].map(|name| Symbol::local(name, Type::int()));
    let declare = |symbol| c::declare(&IntType::INT.into(), symbol, None);
    let mut items = vec![declare(&i), declare(&t), declare(&atomic)];
    items.extend(body.items().iter().chain(copy::copy(&body).items()).cloned());
    items.push(c::set(c::name(&i), c::name(&t)));
    insta::assert_snapshot!(print::stmt(&c::block(items)));
}

#[test]
fn a_statement_keeps_the_attributes_that_are_more_than_hints() {
    let body = body(&unit("int f(int x) { [[likely]] x++; [[clang::musttail]] return f(x); }"));
    assert_eq!(print::stmt(&body).split_whitespace().join(""), "{x++;[[clang::musttail]]returnf(x);}");
}

#[test]
fn an_else_stays_with_its_own_if() {
    let [a, b] = ["a", "b"].map(|name| c::name(&Symbol::local(name, Type::int())));
    let inner = c::for_loop(None, None, None, c::if_then(b, StmtKind::Break.into()), Naming::Hidden);
    let printed = print::stmt(&c::if_else(a, inner, StmtKind::Continue.into()));
    assert_eq!(printed.split_whitespace().join(" "), "if (a) { for (;;) if (b) break; } else { continue; }");
}
