//! `hoist_decls`: declarations at the top of their block, as C89 wants them. Initializers stay where they were.
//! ```c
//! #pragma hlo hoist_decls
//! { x++; int y = x * 2; use(y); }
//! ```
//! becomes
//! ```c
//! { int y; x++; y = x * 2; use(y); }
//! ```

use super::declarations::{as_declaration, defines_type, tied_in_place, with_declarators};
use super::split_decls::split;
use super::{Focus, each_block, has_foreign_pragma, is_in};
use crate::rewrite::tally::Tally;
use crate::sema::{flow, foreign};
use crate::syntax::build as c;
use crate::syntax::*;
use indexmap::IndexSet;
use std::collections::HashSet;
use std::rc::Rc;

pub fn hoist_decls(stmt: &mut Stmt, focus: Focus) -> Tally {
    let mut tally = Tally::default();
    each_block(stmt, &mut |items| {
        let top = items.iter().take_while(|item| as_declaration(item).is_some()).count();
        let mut passed = Passed::default();
        let mut rest: Vec<Stmt> = Vec::new();
        for item in items.split_off(top) {
            let is_site = as_declaration(&item).is_some() && is_in(focus, &item);
            let parts = split(&item).ok().filter(|_| is_site).unwrap_or_else(|| vec![item.clone()]);
            for part in parts {
                let hoisted = if is_site { tally.record(part.span, passed.hoist(&part)) } else { None };
                let (declaration, stays) = hoisted.map_or((None, Some(part)), |(moved, stays)| (Some(moved), stays));
                items.extend(declaration);
                rest.extend(stays.inspect(|stays| passed.add(stays)));
            }
        }
        items.extend(rest);
        foreign::lead_with_block_pragmas(items);
    });
    tally
}

/// The statements that a declaration would move ahead of.
#[derive(Default)]
struct Passed {
    /// The names that they use from outside, or declare in this block.
    names: HashSet<Name>,
    declared: IndexSet<Symbol>,
    /// The tags that they use, and whether they define each.
    tags: HashSet<(Rc<[u8]>, bool)>,
}

impl Passed {
    fn add(&mut self, stmt: &Stmt) {
        let inner = flow::declared_in(stmt);
        self.names.extend(Node::Stmt(stmt).mentioned().difference(&inner).map(|symbol| symbol.name.clone()));
        self.declared.extend(as_declaration(stmt).into_iter().flat_map(Declaration::declared).cloned());
        self.tags.extend(copy::tags(stmt));
    }

    /// What moves, and the assignment that takes its place.
    fn hoist(&self, stmt: &Stmt) -> Result<(Stmt, Option<Stmt>), String> {
        let declaration = as_declaration(stmt).expect("only declarations are sites");
        if has_foreign_pragma(stmt) {
            return Err("another pragma stands above the declaration".into());
        }
        let mut assignments = Vec::new();
        let mut declarators = declaration.declarators.clone();
        for Declarator { symbol, initializer, .. } in &mut declarators {
            tied_in_place(symbol).map_or(Ok(()), Err)?;
            match initializer.take_if(|_| symbol.is_automatic()) {
                Some(Initializer::Expr(value))
                    if is_assignable(&symbol.ty) && !declaration.specifiers.has_token("__auto_type") =>
                {
                    assignments.push(c::assign(c::name(symbol), value));
                }
                Some(_) => return Err(format!("`{}` can be initialized, but not assigned like this", symbol.name)),
                None => {}
            }
        }
        if let Some(hider) = declaration.declared().find(|symbol| self.names.contains(&symbol.name)) {
            return Err(format!("earlier statements use another `{}`", hider.name));
        }
        let moved = with_declarators(declaration, declarators, stmt);
        if let Some(needed) = Node::Stmt(&moved).mentioned().intersection(&self.declared).next() {
            return Err(format!("the declaration needs `{}`, which stays where it is", needed.name));
        }
        let is_new = defines_type(declaration) || declaration.declarators.is_empty();
        let clashes = |tag: &Rc<[u8]>| {
            self.tags.contains(&(tag.clone(), true)) || is_new && self.tags.contains(&(tag.clone(), false))
        };
        if let Some((tag, _)) = copy::tags(&moved).iter().find(|(tag, _)| clashes(tag)) {
            return Err(format!("the tag `{}` may mean something else at the top", String::from_utf8_lossy(tag)));
        }
        Ok((moved, assignments.into_iter().reduce(c::comma).map(|assignments| c::stmt(assignments).at(stmt.span))))
    }
}

pub fn is_assignable(ty: &Type) -> bool {
    !ty.is_array() && ty.kind != TypeKind::Other && !has_const(ty)
}

fn has_const(ty: &Type) -> bool {
    ty.qualifiers.constant
        || match &ty.kind {
            TypeKind::Array(element, _) => has_const(element),
            TypeKind::Record(record) => record.0.fields.get().into_iter().flatten().any(|field| has_const(&field.ty)),
            _ => false,
        }
}
