//! `remove_unused`: no declaration of a local variable or type name that nothing uses. Side effects stay.
//! ```c
//! #pragma hlo remove_unused
//! { int a = 1, b = f(), c; use(a); }
//! ```
//! becomes
//! ```c
//! { int a = 1; (void)f(); use(a); }
//! ```

use super::declarations::{as_declaration, defines_type, tied_in_place};
use super::split_decls::split;
use super::{Focus, each_block, is_in};
use crate::diagnostics::Skip;
use crate::rewrite::tally::Tally;
use crate::sema::Context;
use crate::sema::effects::Effects;
use crate::syntax::build as c;
use crate::syntax::*;
use std::collections::HashSet;
use std::mem::take;

pub fn remove_unused(stmt: &mut Stmt, focus: Focus, cx: &Context) -> Tally {
    let is_local = |symbol: &Symbol| {
        symbol.is_automatic() || matches!(symbol.kind, SymbolKind::Typedef | SymbolKind::Variable(Storage::StaticLocal))
    };
    remove(stmt, &|item, symbol| is_in(focus, item) && is_local(symbol), cx)
}

/// `block` holds the parts of one file-scope declaration. What another file may use stays.
pub fn remove_unused_at_file_scope(block: &mut Stmt, cx: &Context) -> Result<(), Skip> {
    let is_private = |item: &Stmt, symbol: &Symbol| {
        let has = |word| as_declaration(item).is_some_and(|own| own.specifiers.has_token(word));
        (has("static") || has("typedef")) && cx.unit.items_mentioning(&symbol.name).len() == 1
    };
    remove(block, &is_private, cx)
        .finish("`static` variable or typedef here that the rest of the file doesn't name", cx)
}

/// `can_go` says whether a symbol that an item declares can be used only in the rest of its block.
fn remove(stmt: &mut Stmt, can_go: &dyn Fn(&Stmt, &Symbol) -> bool, cx: &Context) -> Tally {
    let mut tally = Tally::default();
    each_block(stmt, &mut |items| {
        let mut used = HashSet::new();
        let unused = |item: &Stmt, used: &HashSet<Symbol>| {
            let mut declarators = as_declaration(item)?.declarators.iter();
            declarators.find(|one| !used.contains(&one.symbol) && can_go(item, &one.symbol)).cloned()
        };
        // Last first, so that a variable goes with the only one that used it.
        for item in take(items).into_iter().rev() {
            let parts = unused(&item, &used).and_then(|_| split(&item).ok());
            for mut part in parts.unwrap_or_else(|| vec![item]).into_iter().rev() {
                if let Some((declaration, unused)) = as_declaration(&part).zip(unused(&part, &used))
                    && let Some(rest) = tally.record(unused.symbol.span, remainder(declaration, &unused, cx))
                {
                    part.kind = rest;
                }
                used.extend(Node::Stmt(&part).mentioned());
                items.push(part);
            }
        }
        items.reverse();
    });
    tally
}

/// What must stay of a declaration whose declarator is unused.
fn remainder(declaration: &Declaration, unused: &Declarator, cx: &Context) -> Result<StmtKind, String> {
    let name = &unused.symbol.name;
    if defines_type(declaration) || declaration.declarators.len() > 1 {
        return Err(format!("the declaration of `{name}` also defines a type"));
    }
    if is_wanted_by_attribute(declaration) {
        return Err(format!("an attribute asks for `{name}` to be kept"));
    }
    let is_pure = |expr: &Expr| Effects::of(expr, cx).is_pure() && !Node::Expr(expr).any_stmt(|_| true);
    if unused.symbol.attributes.cleanup || !declaration.specifiers.exprs().chain(unused.text.exprs()).all(is_pure) {
        return Err(tied_in_place(&unused.symbol).unwrap_or_else(|| format!("the type of `{name}` has a side effect")));
    }
    let mut effects = Vec::new();
    if let Some(initializer) = &unused.initializer {
        initializer.for_each_expr(&mut |value| effects.extend((!is_pure(value)).then(|| c::discard(value.clone()))));
    }
    if effects.iter().any(|effect| Node::Expr(effect).mentions(&unused.symbol)) {
        return Err(format!("the initializer of `{name}` has a side effect that uses it"));
    }
    Ok(effects.into_iter().reduce(c::comma).map_or(StmtKind::Nothing, StmtKind::Expr))
}

fn is_wanted_by_attribute(declaration: &Declaration) -> bool {
    let mut texts = [&declaration.specifiers].into_iter().chain(declaration.declarators.iter().map(|one| &one.text));
    let words = ["used", "__used__", "section", "__section__", "retain", "__retain__", "asm", "__asm", "__asm__"];
    texts.any(|text| words.iter().any(|word| text.has_token(word)))
}
