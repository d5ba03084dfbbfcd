//! C89 has no declaration in a `for`, so a generated one moves to a block around its loop.
//!
//! ```c
//! for (long i = 0; i < n; i++) ...
//! ```
//! becomes
//! ```c
//! { long i; for (i = 0; i < n; i++) ... }
//! ```

use crate::sema::foreign;
use crate::syntax::{build as c, *};

pub fn declare_iterators_first(stmt: &mut Stmt) {
    stmt.edit(&mut |stmt| {
        match &mut stmt.kind {
            StmtKind::Block(items) if items.len() == 1 => {
                let declarations = take_declarations(&mut items[0]);
                items.splice(..0, declarations);
                foreign::lead_with_block_pragmas(items);
            }
            _ => {
                let mut items = take_declarations(stmt);
                if !items.is_empty() {
                    let pragmas = stmt.pragmas.extract_if(.., |pragma| foreign::starts_block(pragma)).collect();
                    items.push(std::mem::replace(stmt, StmtKind::Empty.into()));
                    *stmt = Stmt { pragmas, ..c::block(items) };
                }
            }
        }
        true
    });
}

/// The declarations of this loop and of the loops that an OpenMP directive needs perfectly nested in it.
fn take_declarations(mut stmt: &mut Stmt) -> Vec<Stmt> {
    let mut declarations = Vec::new();
    for _ in 0..foreign::directive(stmt).map_or(1, |directive| directive.depth) {
        let StmtKind::Loop(looped) = &mut stmt.kind else { break };
        declarations.extend(take_declaration(looped));
        stmt = &mut looped.body;
        while matches!(&stmt.kind, StmtKind::Block(items) if items.len() == 1) {
            stmt = stmt.children_mut().remove(0);
        }
    }
    declarations
}

/// A lone iterator is still set in the loop's header, as OpenMP needs.
fn take_declaration(looped: &mut Loop) -> Option<Stmt> {
    let mut init = looped.init.take_if(|init| matches!(init.kind, StmtKind::Declaration(_)))?;
    if let StmtKind::Declaration(Declaration { specifiers, declarators }) = &mut init.kind
        && let [Declarator { symbol, initializer, .. }] = &mut declarators[..]
        && let Some(Initializer::Expr(value)) = initializer
        && (symbol.ty.is_arithmetic() || symbol.ty.is_pointer())
        && !symbol.ty.qualifiers.constant
        && !specifiers.has_token("__auto_type")
    {
        looped.init = Some(c::set(c::name(symbol), value.clone()));
        *initializer = None;
    }
    Some(init)
}
