//! Keeps the generated pages of the manual in step with their tables.

use crate::support::ROOT;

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
    check_page("clauses.md", &hlo_pp::pragma::table::reference());
}

#[test]
fn the_diagnostics_reference_is_current() {
    check_page("diagnostics.md", &hlo_pp::diagnostics::reference());
}
