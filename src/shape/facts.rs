//! What is known of some expressions' values, and what follows from it for others.

use super::header::parts;
use crate::sema::constant::{convert, int_value};
use crate::sema::effects::Effects;
use crate::sema::{Context, flow, helper, library};
use crate::source::Target;
use crate::syntax::build as c;
use crate::syntax::*;
use indexmap::IndexMap;

/// The least and the greatest value.
pub type Range = (i128, i128);

#[derive(Clone, Default)]
pub struct Facts {
    /// Of integer expressions, which include the comparisons that are known to hold or to fail.
    ranges: IndexMap<Expr, Range>,
    /// Of floating and pointer variables.
    values: IndexMap<Expr, Expr>,
}

impl Facts {
    /// The promises, as far as nothing in the function can have changed what they speak of.
    pub fn promised(cx: &Context) -> Facts {
        let mut facts = Facts::default();
        cx.promises.assumptions().for_each(|promise| facts.assume(promise, true));
        if !facts.is_empty() {
            let assigned = flow::assigned_in(&cx.function.body);
            facts.retain(|key| {
                let effects = Effects::of(key, cx);
                let is_fixed = |variable: &Symbol| !variable.escapes() && !assigned.contains(variable);
                effects.is_pure() && !effects.reads_memory && effects.reads.iter().all(is_fixed)
            });
        }
        facts
    }

    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty() && self.values.is_empty()
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&Expr) -> bool) {
        self.ranges.retain(|key, _| keep(key));
        self.values.retain(|key, _| keep(key));
    }

    pub fn set(&mut self, variable: &Symbol, value: Option<i128>) {
        match value {
            Some(value) => self.ranges.insert(c::name(variable), (value, value)),
            None => self.ranges.shift_remove(&c::name(variable)),
        };
    }

    /// Adds to what is known of a variable.
    pub fn confine(&mut self, variable: &Symbol, range: Option<Range>) {
        if let Some(((low, high), (least, most))) = self.range(&c::name(variable)).zip(range) {
            self.ranges.insert(c::name(variable), (low.max(least), high.min(most)));
        }
    }

    pub fn assume(&mut self, condition: &Expr, holds: bool) {
        let joint = if holds { BinaryOp::And } else { BinaryOp::Or };
        match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => return self.assume(operand, !holds),
            ExprKind::Binary(op, ..) if *op == joint => {
                return parts(condition, joint).into_iter().for_each(|part| self.assume(part, holds));
            }
            _ => {}
        }
        let (test, is_positive) = canonical(condition);
        let holds = holds == is_positive;
        self.ranges.insert(test.clone(), (holds.into(), holds.into()));
        if let ExprKind::Binary(op, left, right) = &test.kind {
            self.compare(*op, left, right, holds);
            self.compare(op.mirrored(), right, left, holds);
        }
    }

    /// Learns about `subject` from its comparison with `other`.
    fn compare(&mut self, op: BinaryOp, subject: &Expr, other: &Expr, holds: bool) {
        if op == BinaryOp::Eq
            && holds
            && let Some(value) = exact_value(subject, other)
        {
            self.values.insert(subject.clone(), value);
        }
        let Some(((low, high), (least, most))) = self.operand_ranges(subject, other) else { return };
        let narrowed = match (op, holds) {
            (BinaryOp::Eq, true) => (least, most),
            (BinaryOp::Eq, false) if least == most => {
                (low + i128::from(low == least), high - i128::from(high == least))
            }
            (BinaryOp::Lt, true) => (low, most - 1),
            (BinaryOp::Lt, false) => (least, high),
            (BinaryOp::Gt, true) => (least + 1, high),
            (BinaryOp::Gt, false) => (low, most),
            _ => return,
        };
        let narrowed = (narrowed.0.max(low), narrowed.1.min(high));
        if narrowed.0 <= narrowed.1 && narrowed != (low, high) {
            self.ranges.insert(subject.clone(), narrowed);
        }
    }

    /// The constant that `expr` itself is known to be, of the same type.
    pub fn known(&self, expr: &Expr) -> Option<Expr> {
        match self.ranges.get(expr) {
            Some(&(low, high)) if low == high => Some(c::int_of(low, expr.ty.as_int()?)),
            _ => self.values.get(expr).cloned(),
        }
    }

    /// Whether it has any effect is the caller's business.
    pub fn truth(&self, condition: &Expr) -> Option<bool> {
        match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => return self.truth(operand).map(|holds| !holds),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                let (decisive, both) = (*op == BinaryOp::Or, [self.truth(left), self.truth(right)]);
                if both.contains(&Some(decisive)) || !both.contains(&None) {
                    return Some(both.contains(&Some(decisive)) == decisive);
                }
            }
            _ => {}
        }
        let (test, is_positive) = canonical(condition);
        let holds = match (self.ranges.get(&test), &test.kind) {
            (Some(&(value, _)), _) => value != 0,
            _ if matches!(condition.kind, ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..)) => return None,
            (None, ExprKind::Binary(op, left, right)) => match (op, self.operand_ranges(left, right)?) {
                (BinaryOp::Eq, (a, b)) if a.1 < b.0 || b.1 < a.0 => false,
                (BinaryOp::Eq, (a, b)) if a == b && a.0 == a.1 => true,
                (BinaryOp::Lt, (a, b)) if a.1 < b.0 || b.1 <= a.0 => a.1 < b.0,
                _ => return None,
            },
            _ => return None,
        };
        Some(holds == is_positive)
    }

    /// The ranges of two integer operands, if their conversion to a common type changes neither.
    fn operand_ranges(&self, left: &Expr, right: &Expr) -> Option<(Range, Range)> {
        let ty = left.ty.common(&right.ty).as_int()?;
        Some((self.range(left).filter(|range| fits(*range, ty))?, self.range(right).filter(|range| fits(*range, ty))?))
    }

    pub fn value(&self, expr: &Expr) -> Option<i128> {
        self.range(expr).filter(|(low, high)| low == high).map(|(value, _)| value)
    }

    pub fn range(&self, expr: &Expr) -> Option<Range> {
        let ty = expr.ty.as_int().filter(|ty| ty.rank != Rank::Int128)?;
        if let Some(known) = self.ranges.get(expr) {
            return Some(*known);
        }
        let derived = match self.derived(expr) {
            Some((low, high)) if low == high => convert(low, ty).map(|value| (value, value)),
            derived => derived.filter(|range| fits(*range, ty)),
        };
        Some(derived.unwrap_or(ty.possible_range()))
    }

    /// The range of the result as a mathematical integer.
    fn derived(&self, expr: &Expr) -> Option<Range> {
        let exactly = |value: i128| (value, value);
        if let Some((is_least, a, b)) = as_extreme(expr) {
            let (a, b) = self.operand_ranges(a, b)?;
            return Some(if is_least { (a.0.min(b.0), a.1.min(b.1)) } else { (a.0.max(b.0), a.1.max(b.1)) });
        }
        match &expr.kind {
            ExprKind::Literal(_) | ExprKind::Name(_) => int_value(expr).map(exactly),
            ExprKind::Query(text) => size_in_bytes(text).map(|size| exactly(size.into())),
            ExprKind::Cast(_, operand) | ExprKind::Unary(UnaryOp::Plus, operand) => self.range(operand),
            ExprKind::Unary(UnaryOp::Neg, operand) => self.range(operand).map(|(low, high)| (-high, -low)),
            ExprKind::Unary(UnaryOp::BitNot, operand) => self.range(operand).map(|(low, high)| (!high, !low)),
            ExprKind::Unary(UnaryOp::Not, _) => Some(self.truth(expr).map_or((0, 1), |holds| exactly(holds.into()))),
            ExprKind::Binary(op, ..) if op.is_comparison() || matches!(op, BinaryOp::And | BinaryOp::Or) => {
                Some(self.truth(expr).map_or((0, 1), |holds| exactly(holds.into())))
            }
            ExprKind::Binary(op, left, right) => {
                element_count(expr).map(|count| exactly(count.into())).or_else(|| self.arithmetic(*op, left, right))
            }
            ExprKind::Conditional(condition, Some(then), otherwise) => {
                let (a, b) = self.operand_ranges(then, otherwise)?;
                Some(self.truth(condition).map_or((a.0.min(b.0), a.1.max(b.1)), |holds| if holds { a } else { b }))
            }
            _ => None,
        }
    }

    fn arithmetic(&self, op: BinaryOp, left: &Expr, right: &Expr) -> Option<Range> {
        let (a, b) = (self.range(left)?, self.range(right)?);
        if a.0 == a.1 && b.0 == b.1 {
            let constant = |value: i128, operand: &Expr| Some(c::int_of(value, operand.ty.promoted().as_int()?));
            return int_value(&c::binary(op, constant(a.0, left)?, constant(b.0, right)?)).map(|value| (value, value));
        }
        match op {
            BinaryOp::Add => Some((a.0 + b.0, a.1 + b.1)),
            BinaryOp::Sub => Some((a.0 - b.1, a.1 - b.0)),
            BinaryOp::Mul if a.0 >= 0 && b.0 >= 0 => Some((a.0.checked_mul(b.0)?, a.1.checked_mul(b.1)?)),
            BinaryOp::Div if a.0 >= 0 && b.0 > 0 => Some((a.0 / b.1, a.1 / b.0)),
            BinaryOp::Shr if a.0 >= 0 && b.0 >= 0 && b.1 < 64 => Some((a.0 >> b.1, a.1 >> b.0)),
            BinaryOp::Rem if b.0 > 0 => Some((if a.0 >= 0 { 0 } else { 1 - b.1 }, b.1 - 1)),
            BinaryOp::BitAnd => [a, b].into_iter().filter(|range| range.0 >= 0).map(|range| (0, range.1)).min(),
            _ => None,
        }
    }
}

fn fits((low, high): Range, ty: IntType) -> bool {
    let (least, most) = ty.range();
    least <= low && high <= most
}

/// A test as `a == b`, `a < b` or, on floats, `a <= b`; and whether that is the test itself or its opposite.
fn canonical(test: &Expr) -> (Expr, bool) {
    match &test.kind {
        ExprKind::Binary(op, left, right) if op.is_comparison() => {
            let is_ordered = |operand: &Expr| operand.ty.promoted().as_int().is_some() || operand.ty.is_pointer();
            let (op, left, right) = match op {
                BinaryOp::Gt | BinaryOp::Ge => (op.mirrored(), right.clone(), left.clone()),
                _ => (*op, left.clone(), right.clone()),
            };
            match op {
                BinaryOp::Ne => (c::eq(left, right), false),
                BinaryOp::Le if is_ordered(&left) && is_ordered(&right) => (c::lt(right, left), false),
                _ => (c::binary(op, left, right), true),
            }
        }
        _ => (c::eq(test.clone(), c::int(0)), false),
    }
}

/// `other`, if a floating or pointer variable that compares equal to it can be replaced by it. Zero has two signs.
fn exact_value(variable: &Expr, other: &Expr) -> Option<Expr> {
    let is_nonzero = |literal: &Literal| {
        let mut digits = literal.text.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.');
        digits.any(|digit| (b'1'..=b'9').contains(digit)) && !literal.text.contains(&b'-')
    };
    variable.as_symbol()?;
    match (&other.kind, variable.ty.as_float()) {
        (ExprKind::Literal(literal), Some(ty)) if other.ty.is_arithmetic() && is_nonzero(literal) => {
            Some(c::convert(ty, other.clone()))
        }
        (ExprKind::Name(function), None) if function.kind == SymbolKind::Function => Some(c::address_of(other.clone())),
        _ => None,
    }
}

/// The operands of a minimum (true) or a maximum.
pub fn as_extreme(expr: &Expr) -> Option<(bool, &Expr, &Expr)> {
    match &expr.kind {
        ExprKind::Conditional(test, Some(then), otherwise) => {
            let ExprKind::Binary(op, left, right) = &test.kind else { return None };
            let keeps_less = match op {
                BinaryOp::Lt | BinaryOp::Le => true,
                BinaryOp::Gt | BinaryOp::Ge => false,
                _ => return None,
            };
            let is_straight = (then, otherwise) == (left, right);
            (is_straight || (then, otherwise) == (right, left)).then_some((keeps_less == is_straight, left, right))
        }
        ExprKind::Call(_, arguments) => {
            let helper = library::called_symbol(expr).filter(|symbol| symbol.kind == SymbolKind::Helper)?;
            let is_least = helper.name.starts_with("hlo_min");
            let [a, b] = &arguments[..] else { return None };
            (is_least || helper.name.starts_with("hlo_max")).then_some((is_least, a, b))
        }
        _ => None,
    }
}

/// `expr` with small functions and the `({ })` forms of `MIN` written out, for the sake of its range.
pub fn see_through(expr: &Expr, cx: &Context) -> Expr {
    expr.replace(&mut |inner| helper::as_expression(inner, cx))
}

/// The type that a `sizeof` measures, if it is an expression's, a typedef or a plain integer type.
fn measured(text: &Verbatim) -> Option<Type> {
    let is_bracket = |piece: &&Piece| [Piece::token("("), Piece::token(")")].contains(piece);
    let (first, rest) = text.0.split_first().filter(|(first, _)| **first == Piece::token("sizeof"))?;
    let operand: Vec<Piece> = rest.iter().filter(|piece| !is_bracket(piece) && *piece != first).cloned().collect();
    let ints = [Rank::Short, Rank::Int, Rank::Long, Rank::LongLong].map(IntType::signed);
    let spelt = ints.into_iter().flat_map(|ty| [ty, ty.to_unsigned()]).map(TypeName::from);
    match &operand[..] {
        [Piece::Expr(operand)] => Some(operand.ty.clone()),
        [Piece::Name(typedef)] => Some(typedef.ty.clone()),
        _ => spelt
            .chain([FloatType::Float, FloatType::Double].map(TypeName::from))
            .find(|name| name.text.0 == operand)
            .map(|name| name.ty),
    }
}

fn size_in_bytes(text: &Verbatim) -> Option<u64> {
    measured(text).filter(|_| !Target::current().widths_guessed)?.size()
}

/// `sizeof a / sizeof a[0]`, which is the same on every target.
fn element_count(expr: &Expr) -> Option<u64> {
    let ExprKind::Binary(BinaryOp::Div, whole, part) = &expr.kind else { return None };
    let (ExprKind::Query(whole), ExprKind::Query(part)) = (&whole.kind, &part.kind) else { return None };
    let TypeKind::Array(element, Length::Fixed(count)) = measured(whole)?.kind else { return None };
    (element.kind == measured(part)?.kind && !matches!(element.kind, TypeKind::Other | TypeKind::Enum)).then_some(count)
}
