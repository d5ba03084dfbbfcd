//! `sink_decls`: each variable declared in the narrowest block that holds all its uses.
//! ```c
//! #pragma hlo sink_decls
//! { int t; for (i = 0; i < n; i++) { t = a[i]; b[i] = t * t; } }
//! ```
//! becomes
//! ```c
//! { for (i = 0; i < n; i++) { int t; t = a[i]; b[i] = t * t; } }
//! ```

use super::declarations::{as_declaration, inseparable, mentioned, prepend, tied_in_place, with_declarators};
use super::{Focus, has_foreign_pragma, is_in};
use crate::rewrite::has_compound_literal;
use crate::rewrite::tally::Tally;
use crate::sema::effects::Effects;
use crate::sema::{Context, flow, liveness};
use crate::syntax::*;
use std::collections::{BTreeSet, HashMap};

pub fn sink_decls(stmt: &mut Stmt, focus: Focus, cx: &Context) -> Tally {
    let mut tally = Tally::default();
    super::each_block(stmt, &mut |items| sink_from(items, focus, &mut tally, cx));
    tally
}

fn sink_from(items: &mut [Stmt], focus: Focus, tally: &mut Tally, cx: &Context) {
    let mut users: HashMap<Symbol, BTreeSet<usize>> = HashMap::new();
    let has_labels = items.iter().any(flow::has_labels);
    // Last first, so that a variable can follow one whose initializer uses it.
    for index in (0..items.len()).rev() {
        let item = items[index].clone();
        let declaration = as_declaration(&item).filter(|_| is_in(focus, &item));
        let mut stays = declaration.map_or(Vec::new(), |declaration| declaration.declarators.clone());
        for at in (0..stays.len()).rev() {
            let declaration = declaration.expect("it has declarators");
            let variable = &stays[at].symbol.clone();
            let moved = with_declarators(declaration, vec![stays[at].clone()], &item);
            let siblings = with_declarators(declaration, stays[at + 1..].to_vec(), &item);
            let only_user =
                users.get(variable).filter(|users| users.len() == 1).and_then(|users| users.first().copied());
            let Some(user) = only_user.filter(|_| variable.is_variable() && !mentioned(&siblings).contains(variable))
            else {
                continue;
            };
            let candidates = inner_blocks(&items[user], variable);
            if candidates.is_empty() || variable.kind == SymbolKind::Variable(Storage::File) {
                continue;
            }
            let passed = [&siblings].into_iter().chain(&items[index + 1..=user]);
            let target = check(&item, &moved, passed, has_labels, cx)
                .and_then(|()| narrowest(&items[user], &candidates, &moved, has_labels));
            if let Some(path) = tally.record(variable.span, target) {
                mentioned(&moved).into_iter().for_each(|symbol| _ = users.entry(symbol).or_default().insert(user));
                prepend(
                    path.iter().fold(&mut items[user], |stmt, child| stmt.children_mut().swap_remove(*child)),
                    vec![moved],
                );
                stays.remove(at);
            }
        }
        if let Some(declaration) = declaration.filter(|declaration| declaration.declarators.len() > stays.len()) {
            items[index].kind =
                if stays.is_empty() { StmtKind::Nothing } else { with_declarators(declaration, stays, &item).kind };
        }
        mentioned(&items[index]).into_iter().for_each(|symbol| _ = users.entry(symbol).or_default().insert(index));
    }
}

/// A block that holds every use.
struct Candidate {
    /// The child to take at each step down to it.
    path: Vec<usize>,
    is_in_loop: bool,
}

/// From the outside in. Under another tool's pragma, a variable declared inside would no longer be shared.
fn inner_blocks(mut stmt: &Stmt, variable: &Symbol) -> Vec<Candidate> {
    let (mut found, mut path, mut is_in_loop) = (Vec::new(), Vec::new(), false);
    let mut is_body = false;
    while !has_foreign_pragma(stmt) && !matches!(stmt.kind, StmtKind::Kept(_) | StmtKind::Function(_)) {
        if is_body || matches!(stmt.kind, StmtKind::Block(_)) {
            found.push(Candidate { path: path.clone(), is_in_loop });
        }
        let mut used_here = false;
        Node::Stmt(stmt).for_each_child(&mut |child| {
            used_here |= matches!(child, Node::Expr(_)) && child.symbols().contains(variable)
        });
        let children = stmt.children();
        let mut users = children.iter().enumerate().filter(|(_, child)| mentioned(child).contains(variable));
        let (Some((at, child)), None, false) = (users.next(), users.next(), used_here) else { break };
        if stmt.as_loop().is_some_and(|looped| !std::ptr::eq(&looped.body, *child)) {
            break;
        }
        is_in_loop |= stmt.as_loop().is_some();
        is_body = matches!(stmt.kind, StmtKind::If(..) | StmtKind::Loop(_)) && !matches!(child.kind, StmtKind::If(..));
        path.push(at);
        stmt = child;
    }
    found
}

/// Whether the declaration `moved`, a part of `whole`, can go after or into the statements `passed`.
fn check<'t>(
    whole: &Stmt,
    moved: &Stmt,
    passed: impl Iterator<Item = &'t Stmt>,
    has_labels: bool,
    cx: &Context,
) -> Result<(), String> {
    let declaration = as_declaration(moved).expect("it is a declaration");
    let Declarator { symbol, initializer, .. } = &declaration.declarators[0];
    let name = &symbol.name;
    inseparable(declaration).map(String::from).or_else(|| tied_in_place(symbol)).map_or(Ok(()), Err)?;
    if has_foreign_pragma(whole) {
        return Err(format!("another pragma stands above the declaration of `{name}`"));
    }
    if symbol.is_automatic() && (symbol.escapes() || has_compound_literal(moved)) {
        return Err(format!("a pointer into `{name}` or its initializer may outlive the inner block"));
    }
    let mut value = Effects::default();
    initializer.iter().for_each(|initializer| initializer.for_each_expr(&mut |part| value.add(&Effects::of(part, cx))));
    let is_initialized = initializer.is_some() && symbol.is_automatic();
    if is_initialized
        && (has_labels
            || !value.is_pure()
            || Node::Stmt(moved).any_expr(|part| matches!(part.kind, ExprKind::Statements(_))))
    {
        return Err(format!("the initializer of `{name}` must run where it is"));
    }
    let (needs, tags) = (mentioned(moved), copy::tags(moved));
    for stmt in passed {
        if is_initialized && Effects::of(stmt, cx).may_change(&value) {
            return Err(format!("the initializer of `{name}` may have another value in the inner block"));
        }
        let hides = |inner: &Symbol| needs.iter().any(|needed| needed.name == inner.name && needed != inner);
        let redefines = |(tag, is_defined): &(_, bool)| *is_defined && tags.iter().any(|own| own.0 == *tag);
        if flow::declared_in(stmt).iter().any(hides) || copy::tags(stmt).iter().any(redefines) {
            return Err(format!(
                "a name in the declaration of `{name}` is declared again on the way to the inner block"
            ));
        }
    }
    Ok(())
}

/// The last of `candidates` in which the variable needs no value from an earlier visit.
fn narrowest(outer: &Stmt, candidates: &[Candidate], moved: &Stmt, has_labels: bool) -> Result<Vec<usize>, String> {
    let variable = &as_declaration(moved).expect("it is a declaration").declarators[0].symbol;
    let is_fresh = |candidate: &&Candidate| {
        let block = candidate.path.iter().fold(outer, |stmt, child| stmt.children()[*child]);
        let is_entered_once = !candidate.is_in_loop && !has_labels;
        !variable.is_automatic()
            || is_entered_once
            || !flow::has_labels(block) && !liveness::is_read_before_written(block.items(), variable)
    };
    let carried = || format!("`{}` may carry a value from one iteration to the next", variable.name);
    candidates.iter().rfind(is_fresh).map(|candidate| candidate.path.clone()).ok_or_else(carried)
}
