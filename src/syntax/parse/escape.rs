//! Finds the variables that a pointer, a nested function, an `asm` or another thread may reach, and sets their `address_taken`.

use crate::sema::{effects, flow, foreign};
use crate::source::Span;
use crate::syntax::*;

/// What becomes of an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    /// Its value is taken, so an array becomes a pointer.
    Value,
    /// As `Value`, where a type that is `Other` may prove to be an array, as `va_list` is on x86-64.
    Argument,
    /// Only a part of it, or its size, is wanted.
    Place,
    Address,
}

/// New code must be marked too before it is analysed, since it may take addresses that the user never did.
pub fn mark_taken_addresses(item: &Stmt) {
    match &item.kind {
        StmtKind::Function(function) => Marker { nested_function: None }.stmt(&function.body),
        _ => Marker { nested_function: None }.stmt(item),
    }
}

#[derive(Clone, Copy)]
struct Marker {
    nested_function: Option<Span>,
}

impl Marker {
    fn stmt(self, stmt: &Stmt) {
        foreign::assigned_by_threads(stmt).iter().for_each(|shared| shared.address_taken.set(true));
        match &stmt.kind {
            StmtKind::Verbatim(_) => self.children(stmt.into(), Use::Address),
            StmtKind::Function(function) => {
                Marker { nested_function: Some(function.span) }.children(stmt.into(), Use::Value);
            }
            _ => self.children(stmt.into(), Use::Value),
        }
    }

    fn children(self, node: Node, used: Use) {
        // A store that may never run is as good as one through a pointer.
        for value in perhaps_evaluated(node) {
            flow::modified_in(value).iter().for_each(|variable| variable.address_taken.set(true));
        }
        node.for_each_child(&mut |child| match child {
            Node::Stmt(stmt) => self.stmt(stmt),
            Node::Expr(expr) => self.expr(expr, used),
        });
    }

    fn expr(self, expr: &Expr, used: Use) {
        let is_other = expr.ty.kind == TypeKind::Other;
        let is_taken = match used {
            Use::Value => expr.ty.is_array() || (is_other && matches!(expr.kind, ExprKind::Member { .. })),
            Use::Argument => expr.ty.is_array() || is_other,
            Use::Place => false,
            Use::Address => true,
        };
        let whole = if is_taken { Use::Address } else { Use::Place };
        match &expr.kind {
            ExprKind::Name(symbol) => {
                let is_captured = self.nested_function.is_some_and(|function| !function.contains(symbol.span));
                if symbol.is_variable() && (is_taken || is_captured) {
                    symbol.address_taken.set(true);
                }
            }
            ExprKind::Unary(UnaryOp::AddressOf, operand) => self.expr(operand, Use::Address),
            ExprKind::Unary(UnaryOp::Real | UnaryOp::Imag, base) | ExprKind::Member { base, arrow: false, .. } => {
                self.expr(base, whole);
            }
            ExprKind::Index(base, index) if base.ty.is_array() || base.ty.kind == TypeKind::Other => {
                self.expr(base, whole);
                self.expr(index, Use::Value);
            }
            // Which operand a `_Generic` assigns isn't known, so it is as good as a store through a pointer.
            ExprKind::Assign(_, target, _) | ExprKind::Step { target, .. } if is_selected(target) => {
                self.expr(target, Use::Address);
                self.children(expr.into(), Use::Value);
            }
            // The variable must keep its declaration.
            ExprKind::Query(text) if text.asks_alignment() => self.children(expr.into(), Use::Address),
            ExprKind::Query(_) => self.children(expr.into(), Use::Place),
            ExprKind::Special(_) if is_taken => self.children(expr.into(), Use::Address),
            ExprKind::Call(..) | ExprKind::Special(_) => self.children(expr.into(), Use::Argument),
            _ => self.children(expr.into(), Use::Value),
        }
    }
}

/// Array sizes, which don't run in a prototype or under `_Alignof`, and initializers that a later one may override.
fn perhaps_evaluated(node: Node<'_>) -> Vec<&Expr> {
    let mut found: Vec<&Expr> = node.texts().into_iter().flat_map(effects::evaluated).collect();
    let initializers = match node {
        Node::Stmt(Stmt { kind: StmtKind::Declaration(declaration), .. }) => {
            declaration.declarators.iter().filter_map(|declarator| declarator.initializer.as_ref()).collect()
        }
        Node::Expr(expr) if let ExprKind::CompoundLiteral(_, initializer) = &expr.kind => vec![&**initializer],
        _ => Vec::new(),
    };
    for initializer in initializers.into_iter().filter(|initializer| has_designators(initializer)) {
        initializer.for_each_expr(&mut |value| found.push(value));
    }
    found
}

fn has_designators(initializer: &Initializer) -> bool {
    let Initializer::List(items) = initializer else { return false };
    items.iter().any(|(designators, item)| !designators.is_empty() || has_designators(item))
}

fn is_selected(place: &Expr) -> bool {
    match &place.kind {
        ExprKind::Member { base, arrow: false, .. } | ExprKind::Index(base, _) => is_selected(base),
        // Of a number that isn't complex, this is the whole, under a form that no analysis of scalars looks for.
        ExprKind::Unary(UnaryOp::Real | UnaryOp::Imag, base) => base.ty.kind != TypeKind::Other || is_selected(base),
        kind => matches!(kind, ExprKind::Special(_)),
    }
}
