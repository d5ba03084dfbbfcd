//! `sink_decls`: each variable declared in the narrowest block that holds all its uses.
//! ```c
//! #pragma hlo sink_decls
//! { int t; for (i = 0; i < n; i++) { t = a[i]; b[i] = t * t; } }
//! ```
//! becomes
//! ```c
//! { for (i = 0; i < n; i++) { int t; t = a[i]; b[i] = t * t; } }
//! ```

use super::declarations::{as_declaration, inseparable, prepend, tied_in_place, with_declarators};
use super::{Focus, has_foreign_pragma, is_in};
use crate::rewrite::has_compound_literal;
use crate::rewrite::tally::Tally;
use crate::sema::effects::Effects;
use crate::sema::{Context, flow, liveness};
use crate::syntax::*;
use itertools::Itertools;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

/// An initializer that reads a variable moves past at most this many statements, so a long block takes linear time.
const FARTHEST: usize = 256;

pub fn sink_decls(stmt: &mut Stmt, focus: Focus, cx: &Context) -> Tally {
    let mut tally = Tally::default();
    super::each_block(stmt, &mut |items| {
        let has_labels = items.iter().any(flow::has_labels);
        let mut block = Sinker { users: HashMap::new(), later: Declared::default(), has_labels, tally: &mut tally, cx };
        // Last first, so that a variable can follow one whose initializer uses it.
        for index in (0..items.len()).rev() {
            if is_in(focus, &items[index]) {
                block.sink(items, index);
            }
            block.note_user(&items[index], index);
            if as_declaration(&items[index]).is_some() {
                block.later.add(&items[index]);
            }
        }
    });
    tally
}

/// One block, seen from its end up to some item.
struct Sinker<'a> {
    /// The items that name each symbol.
    users: HashMap<Symbol, BTreeSet<usize>>,
    later: Declared,
    has_labels: bool,
    tally: &'a mut Tally,
    cx: &'a Context<'a>,
}

/// Names and tags that would hide those of an outer scope.
#[derive(Default)]
struct Declared {
    names: HashSet<Name>,
    tags: HashSet<Rc<[u8]>>,
}

impl Declared {
    fn add(&mut self, stmt: &Stmt) {
        self.names.extend(flow::declared_in(stmt).iter().map(|symbol| symbol.name.clone()));
        self.tags.extend(copy::tags(stmt).into_iter().filter(|(_, is_defined)| *is_defined).map(|(tag, _)| tag));
    }

    fn hides_part_of(&self, stmt: &Stmt) -> bool {
        Node::Stmt(stmt).mentioned().iter().any(|symbol| self.names.contains(&symbol.name))
            || copy::tags(stmt).iter().any(|(tag, _)| self.tags.contains(tag))
    }
}

impl Sinker<'_> {
    fn note_user(&mut self, stmt: &Stmt, index: usize) {
        for symbol in Node::Stmt(stmt).mentioned() {
            self.users.entry(symbol).or_default().insert(index);
        }
    }

    fn sink(&mut self, items: &mut [Stmt], index: usize) {
        let Some(declaration) = as_declaration(&items[index]).cloned() else { return };
        let whole = items[index].clone();
        let mut stays = declaration.declarators.clone();
        for at in (0..stays.len()).rev() {
            let variable = &stays[at].symbol.clone();
            let is_local = variable.is_variable() && variable.kind != SymbolKind::Variable(Storage::File);
            let users = self.users.get(variable).filter(|_| is_local);
            let Ok(&user) = users.into_iter().flatten().exactly_one() else { continue };
            let candidates = inner_blocks(&items[user], variable);
            let siblings = with_declarators(&declaration, stays[at + 1..].to_vec(), &whole);
            if candidates.is_empty() || Node::Stmt(&siblings).mentioned().contains(variable) {
                continue;
            }
            let moved = with_declarators(&declaration, vec![stays[at].clone()], &whole);
            let target = match has_foreign_pragma(&whole) {
                true => Err(format!("another pragma stands above the declaration of `{}`", variable.name)),
                false => self.check(&moved, &siblings, &items[index + 1..=user]),
            };
            let target = target.and_then(|()| narrowest(&items[user], &candidates, &moved, self.has_labels));
            if let Some(path) = self.tally.record(variable.span, target) {
                self.note_user(&moved, user);
                let block = path.iter().fold(&mut items[user], |stmt, child| stmt.children_mut().swap_remove(*child));
                prepend(block, vec![moved]);
                stays.remove(at);
            }
        }
        if stays.len() < declaration.declarators.len() {
            items[index].kind =
                if stays.is_empty() { StmtKind::Nothing } else { with_declarators(&declaration, stays, &whole).kind };
        }
    }

    /// Whether the declaration `moved` can go past the declarators that followed it, and into the last of `passed`.
    fn check(&self, moved: &Stmt, siblings: &Stmt, passed: &[Stmt]) -> Result<(), String> {
        let declaration = as_declaration(moved).expect("it is a declaration");
        let Declarator { symbol, initializer, .. } = &declaration.declarators[0];
        let name = &symbol.name;
        inseparable(declaration).map(String::from).or_else(|| tied_in_place(symbol)).map_or(Ok(()), Err)?;
        if symbol.is_automatic() && (symbol.escapes() || has_compound_literal(moved)) {
            return Err(format!("a pointer into `{name}` or its initializer may outlive the inner block"));
        }
        let mut inside = Declared::default();
        [siblings].into_iter().chain(passed.last()).for_each(|stmt| inside.add(stmt));
        if self.later.hides_part_of(moved) || inside.hides_part_of(moved) {
            return Err(format!("a name in the declaration of `{name}` is declared again further on"));
        }
        let Some(initializer) = initializer.as_ref().filter(|_| symbol.is_automatic()) else { return Ok(()) };
        let mut value = Effects::default();
        initializer.for_each_expr(&mut |part| value.add(&Effects::of(part, self.cx)));
        if self.has_labels
            || !value.is_pure()
            || Node::Stmt(moved).any_expr(|part| matches!(part.kind, ExprKind::Statements(_)))
        {
            return Err(format!("the initializer of `{name}` must run where it is"));
        }
        let may_change = || {
            passed.len() > FARTHEST || Effects::of_all([siblings].into_iter().chain(passed), self.cx).may_change(&value)
        };
        if (value.reads_memory || !value.reads.is_empty()) && may_change() {
            return Err(format!("the initializer of `{name}` may have another value in the inner block"));
        }
        Ok(())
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
        // A jump to a label in the block, as to a `case`, would pass over the declaration.
        if (is_body || matches!(stmt.kind, StmtKind::Block(_))) && !flow::has_labels(stmt) {
            found.push(Candidate { path: path.clone(), is_in_loop });
        }
        let mut used_here = false;
        Node::Stmt(stmt).for_each_child(&mut |child| {
            used_here |= matches!(child, Node::Expr(_)) && child.symbols().contains(variable)
        });
        let children = stmt.children();
        let mut users =
            children.iter().enumerate().filter(|(_, child)| Node::Stmt(child).mentioned().contains(variable));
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

/// The last of `candidates` in which the variable needs no value from an earlier visit.
fn narrowest(outer: &Stmt, candidates: &[Candidate], moved: &Stmt, has_labels: bool) -> Result<Vec<usize>, String> {
    let variable = &as_declaration(moved).expect("it is a declaration").declarators[0].symbol;
    let is_fresh = |candidate: &&Candidate| {
        let block = candidate.path.iter().fold(outer, |stmt, child| stmt.children()[*child]);
        let is_entered_once = !candidate.is_in_loop && !has_labels;
        !variable.is_automatic() || is_entered_once || !liveness::is_read_before_written(block.items(), variable)
    };
    let carried = || format!("`{}` may carry a value from one iteration to the next", variable.name);
    candidates.iter().rfind(is_fresh).map(|candidate| candidate.path.clone()).ok_or_else(carried)
}
