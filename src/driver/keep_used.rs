//! Keeps the compiler from warning that something is unused because new code no longer mentions it.

use crate::sema::flow;
use crate::syntax::build as c;
use crate::syntax::*;
use indexmap::IndexSet;

fn names_in(items: &[Stmt]) -> IndexSet<Symbol> {
    let mut names = IndexSet::new();
    for item in items {
        Node::from(item).any_expr(|expr| {
            names.extend(expr.as_symbol().cloned());
            false
        });
    }
    names
}

pub fn keep_used(old: &[Stmt], mut new: Vec<Stmt>, function: &Function) -> Vec<Stmt> {
    let (kept, own): (_, IndexSet<Symbol>) = (names_in(&new), old.iter().flat_map(flow::declared_in).collect());
    let is_lost = |symbol: &Symbol| !kept.contains(symbol) && !own.contains(symbol) && !symbol.attributes.system;
    let mention = |symbol: &Symbol| match symbol.kind {
        SymbolKind::Function => Some(c::name(symbol)),
        SymbolKind::Variable(_) if symbol.is_automatic() && !symbol.ty.is_variably_modified() => {
            Some(c::size_of(c::name(symbol)))
        }
        SymbolKind::Variable(Storage::Register) => None,
        SymbolKind::Variable(_) => Some(c::address_of(c::name(symbol))),
        _ => None,
    };
    // `flatten` replaces a declaration outside the code that uses it.
    let is_replaced = |symbol: &Symbol| kept.iter().any(|other| other.name == symbol.name && other.span == symbol.span);
    let lost = names_in(old)
        .into_iter()
        .filter(|symbol| is_lost(symbol) && !is_replaced(symbol) && *symbol != function.symbol);
    let mut mentions: Vec<Stmt> =
        lost.filter_map(|symbol| mention(&symbol)).map(|mention| c::stmt(c::discard(mention))).collect();
    if mentions.is_empty() {
        return new;
    }
    // The code after the region may use these.
    let declarations = new.iter().take_while(|item| matches!(item.kind, StmtKind::Declaration(_))).count();
    mentions.extend(new.drain(declarations..));
    new.push(c::block(mentions));
    new
}
