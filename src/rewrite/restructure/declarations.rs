//! What the clauses that move declarations need to know about them.

use crate::sema::constant::is_constant;
use crate::sema::effects::evaluated;
use crate::sema::foreign;
use crate::syntax::*;
use std::mem::replace;

pub fn as_declaration(stmt: &Stmt) -> Option<&Declaration> {
    if let StmtKind::Declaration(declaration) = &stmt.kind { Some(declaration) } else { None }
}

/// Whether its specifiers define a struct, a union or an enum, and so can be written only once.
pub fn defines_type(declaration: &Declaration) -> bool {
    declaration.specifiers.has_token("{") || declaration.specifiers.has_token("<%")
}

/// Why each declarator can't have its own copy of the specifiers, if that is so.
pub fn inseparable(declaration: &Declaration) -> Option<&'static str> {
    if defines_type(declaration) {
        Some("the declaration defines a type, which can't be written twice")
    } else {
        let computes = evaluated(&declaration.specifiers).any(|size| !is_constant(size));
        computes.then_some("the declaration's type has a size that is computed at run time")
    }
}

/// A declaration of these alone, with the specifiers of `declaration`.
pub fn with_declarators(declaration: &Declaration, declarators: Vec<Declarator>, at: &Stmt) -> Stmt {
    Stmt::from(StmtKind::Declaration(Declaration { specifiers: declaration.specifiers.clone(), declarators }))
        .at(at.span)
}

/// Why the place where `variable` is declared matters to more than the visibility of its name, if it does.
pub fn tied_in_place(variable: &Symbol) -> Option<String> {
    let name = &variable.name;
    if variable.ty.is_variably_modified() {
        Some(format!("the size of `{name}` is computed where it is declared"))
    } else {
        variable.attributes.cleanup.then(|| format!("`{name}` has a cleanup, which runs when its scope ends"))
    }
}

/// How many items at the top of a block must stay there: its `__label__` declarations.
pub fn local_labels(items: &[Stmt]) -> usize {
    items
        .iter()
        .take_while(|item| as_declaration(item).is_some_and(|own| own.specifiers.has_token("__label__")))
        .count()
}

/// Puts declarations at the top of `stmt`, which becomes a block if it is none.
pub fn prepend(stmt: &mut Stmt, declarations: Vec<Stmt>) {
    if declarations.is_empty() {
        return;
    }
    if !matches!(stmt.kind, StmtKind::Block(_)) {
        let inner = replace(stmt, StmtKind::Empty.into());
        *stmt = Stmt { span: inner.span, kind: StmtKind::Block(vec![inner]), pragmas: Vec::new() };
    }
    let StmtKind::Block(items) = &mut stmt.kind else { return };
    let top = local_labels(items);
    items.splice(top..top, declarations);
    foreign::lead_with_block_pragmas(&mut items[top..]);
}
