//! Keeps the generated pages of the manual in step with their tables.

use crate::support::{ROOT, Scratch};
use hlo_pp::pragma::table;

fn check_page(name: &str, expected: &str) {
    let path = format!("{ROOT}/docs/{name}");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, expected).unwrap();
    }
    let is_current = std::fs::read_to_string(&path).is_ok_and(|page| page == expected);
    assert!(is_current, "docs/{name} is out of date: run `UPDATE_DOCS=1 cargo test --test suite docs`");
}

#[test]
fn the_clause_reference_is_current() {
    check_page("clauses.md", &table::reference());
}

#[test]
fn the_diagnostics_reference_is_current() {
    check_page("diagnostics.md", &hlo_pp::diagnostics::reference());
}

#[test]
fn the_clause_examples_apply_and_their_output_compiles() {
    let functions =
        table::entries().map(|entry| format!("void show_{}(void) {{\n{}\n}}\n", entry.names[0], entry.example));
    let scratch = Scratch::new();
    scratch.write("examples.c", format!("{}\n{}", table::EXAMPLE_SCOPE, functions.collect::<String>()));
    scratch.sh("hlo-pp cc --strict gcc -fsyntax-only examples.c").succeeds();
}
