//! Tells pointers apart without a run-time check: by distinct objects, by `restrict`, or by `assume_noalias`.

use super::effects::{Effects, is_exposed};
use super::library;
use super::{Context, flow};
use crate::syntax::*;
use indexmap::IndexMap;
use std::cell::OnceCell;

/// Copies of copies of a pointer are followed this far.
const LONGEST_CHAIN: usize = 6;

pub struct Aliasing<'a> {
    cx: &'a Context<'a>,
    /// Every value that the function assigns to each of its pointer variables.
    assigned: OnceCell<IndexMap<Symbol, Vec<Expr>>>,
}

/// Where a pointer's value comes from.
#[derive(Clone, PartialEq)]
enum Root {
    /// It points into this variable.
    Object(Symbol),
    /// A parameter's value on entry, a `restrict` variable, or the allocation that a variable holds.
    Variable(Symbol),
    /// A pointer in memory, such as `image->pixels` or `rows[i]`.
    Loaded(Expr),
}

impl Root {
    /// `rows[i]` and `rows[k]` may be one row.
    fn may_be(&self, other: &Root) -> bool {
        match (self, other) {
            (Root::Loaded(x), Root::Loaded(y)) if is_row(x) => library::pointer_name(x) == library::pointer_name(y),
            _ => self == other,
        }
    }
}

struct Origin {
    root: Root,
    /// What a promise may call it.
    names: Vec<Name>,
}

impl<'a> Aliasing<'a> {
    pub fn new(cx: &'a Context<'a>) -> Self {
        Aliasing { cx, assigned: OnceCell::new() }
    }

    /// As [`Effects::may_change`], for code in the context's function.
    pub fn may_change(&self, writer: &Effects, reader: &Effects) -> bool {
        if !writer.may_change(reader) {
            return false;
        }
        if !writer.writes.is_disjoint(&reader.reads) || writer.may_change_state(reader) {
            return true;
        }
        let origins = |pointers: &indexmap::IndexSet<Option<Expr>>, variables: &indexmap::IndexSet<Symbol>| {
            let through = pointers.iter().map(|pointer| self.origin(pointer.as_ref()?, &[]));
            through.chain(variables.iter().filter(|name| is_exposed(name)).map(object)).collect::<Option<Vec<_>>>()
        };
        let (Some(written), Some(read)) =
            (origins(&writer.stores, &writer.writes), origins(&reader.loads, &reader.reads))
        else {
            return true;
        };
        written.iter().any(|a| read.iter().any(|b| !self.are_apart(a, b)))
    }

    /// Whether the function itself shows that two pointers may lead into one array.
    pub fn are_akin(&self, a: &Expr, b: &Expr) -> bool {
        self.origin(a, &[]).zip(self.origin(b, &[])).is_some_and(|(a, b)| a.root.may_be(&b.root))
    }

    fn are_apart(&self, a: &Origin, b: &Origin) -> bool {
        let is_promised = || a.names.iter().any(|x| b.names.iter().any(|y| self.cx.promises.are_apart(x, y)));
        match (&a.root, &b.root) {
            (x, y) if x.may_be(y) => false,
            (Root::Object(_), Root::Object(_)) => true,
            (Root::Variable(x), Root::Variable(y)) if self.is_restrict(x) || self.is_restrict(y) => true,
            (Root::Variable(pointer), Root::Object(object)) | (Root::Object(object), Root::Variable(pointer)) => {
                // A caller can't point to a variable of this call.
                self.is_restrict(pointer) || object.is_automatic() || is_promised()
            }
            _ => is_promised(),
        }
    }

    /// Whether it is `restrict` for the whole of the function.
    fn is_restrict(&self, pointer: &Symbol) -> bool {
        let declares = |item: &Stmt| match &item.kind {
            StmtKind::Declaration(declaration) => declaration.declared().any(|name| name == pointer),
            _ => false,
        };
        let function = self.cx.function;
        pointer.ty.qualifiers.restrict
            && (function.parameters.contains(pointer) || function.body.items().iter().any(declares))
    }

    /// `chain` holds the variables whose values led here.
    fn origin(&self, pointer: &Expr, chain: &[Symbol]) -> Option<Origin> {
        match &pointer.kind {
            _ if pointer.ty.is_array() => self.place_origin(pointer, chain),
            _ if !pointer.ty.is_pointer() => None,
            ExprKind::Unary(UnaryOp::AddressOf, place) => self.place_origin(place, chain),
            ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, left, right) => {
                self.origin(if left.ty.element().is_some() { left } else { right }, chain)
            }
            ExprKind::Cast(_, inner) | ExprKind::Step { target: inner, .. } | ExprKind::Assign(Some(_), inner, _) => {
                self.origin(inner, chain)
            }
            ExprKind::Name(variable) if !variable.escapes() => self.variable_origin(variable, chain),
            ExprKind::Call(..) if matches!(library::library_name(pointer, self.cx)?, "malloc" | "calloc") => {
                Some(Origin { root: Root::Variable(chain.last()?.clone()), names: Vec::new() })
            }
            _ => Some(Origin {
                root: Root::Loaded(pointer.clone()),
                names: vec![library::pointer_name(pointer)?.into()],
            }),
        }
    }

    fn place_origin(&self, place: &Expr, chain: &[Symbol]) -> Option<Origin> {
        match &place.kind {
            ExprKind::Name(variable) => object(variable),
            ExprKind::Member { base, arrow: false, .. } => self.place_origin(base, chain),
            ExprKind::Member { base, .. } | ExprKind::Unary(UnaryOp::Deref, base) | ExprKind::Index(base, _) => {
                self.origin(base, chain)
            }
            _ => None,
        }
    }

    fn variable_origin(&self, variable: &Symbol, chain: &[Symbol]) -> Option<Origin> {
        let itself = || Origin { root: Root::Variable(variable.clone()), names: vec![variable.name.clone()] };
        if self.is_restrict(variable) || chain.last() == Some(variable) {
            return Some(itself());
        }
        if chain.len() >= LONGEST_CHAIN || chain.contains(variable) {
            return None;
        }
        let chain = [chain, std::slice::from_ref(variable)].concat();
        let mut found = self.cx.function.parameters.contains(variable).then(itself);
        for value in self.assigned.get_or_init(|| assignments(self.cx.function)).get(variable).into_iter().flatten() {
            let mut origin = self.origin(value, &chain)?;
            if origin.root == itself().root && !origin.names.is_empty() {
                // `p = p + 1` stays in its array.
                continue;
            }
            if found.as_ref().is_some_and(|first| first.root != origin.root) {
                return None;
            }
            origin.names.push(variable.name.clone());
            found = Some(origin);
        }
        found
    }
}

fn object(variable: &Symbol) -> Option<Origin> {
    let origin = Origin { root: Root::Object(variable.clone()), names: vec![variable.name.clone()] };
    (!variable.attributes.aliased).then_some(origin)
}

fn is_row(pointer: &Expr) -> bool {
    !matches!(pointer.kind, ExprKind::Member { .. })
}

fn assignments(function: &Function) -> IndexMap<Symbol, Vec<Expr>> {
    let mut assigned: IndexMap<Symbol, Vec<Expr>> = IndexMap::new();
    Node::Stmt(&function.body).walk(&mut |node| {
        match node {
            Node::Expr(expr) if expr.ty.is_pointer() => {
                if let Some((variable, value)) = flow::as_update(expr) {
                    assigned.entry(variable.clone()).or_default().push(value);
                }
            }
            Node::Stmt(Stmt { kind: StmtKind::Declaration(declaration), .. }) => {
                for Declarator { symbol, initializer, .. } in &declaration.declarators {
                    let Some(initializer) = initializer.as_ref().filter(|_| symbol.ty.is_pointer()) else { continue };
                    initializer
                        .for_each_expr(&mut |value| assigned.entry(symbol.clone()).or_default().push(value.clone()));
                }
            }
            _ => {}
        }
        true
    });
    assigned
}
