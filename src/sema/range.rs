//! The values that an integer expression may have, from its types, masks, loop bounds, conditions and promises.
//!
//! Widths are those of `Target::current()`. Signed arithmetic may wrap, except in a loop's counter and where the caller
//! says otherwise.

use super::Context;
use super::constant::int_value;
use super::effects::Effects;
use super::library;
use crate::syntax::build as c;
use crate::syntax::*;
use std::rc::Rc;

/// The least and the greatest value.
pub type Interval = (i128, i128);

/// Only the latest are kept, so that a long function takes linear time.
const MOST_FACTS: usize = 64;
const ANY: Interval = (i128::MIN, i128::MAX);

/// What holds at one point of the program.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    known: Vec<Rc<Fact>>,
    /// True in bounds and subscripts.
    pub no_signed_overflow: bool,
}

#[derive(Debug)]
struct Fact {
    claim: Claim,
    /// What must not change for the claim to stand.
    effects: Effects,
}

#[derive(Debug)]
enum Claim {
    Within(Expr, Interval),
    Below(Expr, Expr),
}

/// `None` unless `expr` is an integer of at most 64 bits.
pub fn interval(expr: &Expr, facts: &Facts) -> Option<Interval> {
    let ty = int_type(expr)?;
    if let Some(value) = int_value(expr) {
        return Some((value, value));
    }
    let own = computed(expr, ty, facts).filter(|range| fits(*range, ty)).unwrap_or(ty.possible_range());
    Some(facts.known.iter().fold(own, |range, fact| match &fact.claim {
        Claim::Within(subject, known) if subject == expr => meet(range, *known),
        _ => range,
    }))
}

/// The values of `expr` after conversion to `ty`.
pub fn interval_as(expr: &Expr, ty: IntType, facts: &Facts) -> Interval {
    interval(expr, facts).filter(|range| fits(*range, ty)).unwrap_or(ty.possible_range())
}

/// Whether this `+`, `-` or `*` gives the mathematical result of its operands' values.
pub fn is_exact(expr: &Expr, facts: &Facts) -> bool {
    int_type(expr).and_then(|ty| unwrapped(expr, ty, facts)).is_some()
}

/// Whether the value of `small` is certainly less than that of `large`.
pub fn is_below(small: &Expr, large: &Expr, facts: &Facts) -> bool {
    let (Some(low), Some(high)) = (interval(small, facts), interval(large, facts)) else { return false };
    let is_remainder = matches!(&small.kind, ExprKind::Binary(BinaryOp::Rem, _, divisor) if divisor == large);
    low.1 < high.0 || facts.orders(small, large) || is_remainder && high.0 >= 0 && is_repeatable(small)
}

pub fn fits((low, high): Interval, ty: IntType) -> bool {
    let (least, greatest) = ty.range();
    least <= low && high <= greatest
}

pub fn sum(a: Interval, b: Interval) -> Interval {
    (a.0.saturating_add(b.0), a.1.saturating_add(b.1))
}

pub fn product(a: Interval, b: Interval) -> Interval {
    corners(a, b, i128::saturating_mul)
}

fn int_type(expr: &Expr) -> Option<IntType> {
    let (TypeKind::Int(ty) | TypeKind::BitField(Some(ty))) = expr.ty.kind else { return None };
    (ty.rank != Rank::Int128).then_some(ty)
}

fn corners(a: Interval, b: Interval, op: impl Fn(i128, i128) -> i128) -> Interval {
    let values = [op(a.0, b.0), op(a.0, b.1), op(a.1, b.0), op(a.1, b.1)];
    values.into_iter().fold((i128::MAX, i128::MIN), |range, value| join(range, (value, value)))
}

fn join(a: Interval, b: Interval) -> Interval {
    (a.0.min(b.0), a.1.max(b.1))
}

/// Code where the two contradict each other never runs, so either will do there.
fn meet(a: Interval, b: Interval) -> Interval {
    Some((a.0.max(b.0), a.1.min(b.1))).filter(|(low, high)| low <= high).unwrap_or(a)
}

/// Whether evaluating it twice in a row plainly gives one value.
fn is_repeatable(expr: &Expr) -> bool {
    use ExprKind::*;
    !Node::Expr(expr).any_expr(|part| {
        part.ty.qualifiers.volatile
            || matches!(part.kind, Assign(..) | Step { .. } | Call(..) | Statements(_) | Special(_))
    })
}

fn unwrapped(expr: &Expr, ty: IntType, facts: &Facts) -> Option<Interval> {
    let operand = |operand| interval(operand, facts).filter(|range| fits(*range, ty));
    let negated = |(low, high): Interval| (-high, -low);
    let range = match &expr.kind {
        ExprKind::Unary(UnaryOp::Plus, value) => operand(value)?,
        ExprKind::Unary(UnaryOp::Neg, value) => negated(operand(value)?),
        ExprKind::Binary(BinaryOp::Add, left, right) => sum(operand(left)?, operand(right)?),
        ExprKind::Binary(BinaryOp::Mul, left, right) => product(operand(left)?, operand(right)?),
        ExprKind::Binary(BinaryOp::Sub, left, right) => {
            let range = sum(operand(left)?, negated(operand(right)?));
            if facts.orders(right, left) { meet(range, (1, i128::MAX)) } else { range }
        }
        _ => return None,
    };
    let range = if facts.no_signed_overflow && !ty.is_unsigned() { meet(range, ty.range()) } else { range };
    fits(range, ty).then_some(range)
}

fn computed(expr: &Expr, ty: IntType, facts: &Facts) -> Option<Interval> {
    use BinaryOp::*;
    let operand = |operand| interval_as(operand, ty, facts);
    let count = |count| interval(count, facts).map(|range| meet((0, i128::from(ty.bits()) - 1), range));
    let all_ones = |high: i128| (high.cast_unsigned() + 1).next_power_of_two().cast_signed() - 1;
    if let Some((is_least, a, b)) = as_extreme(expr)
        && let [Some(a), Some(b)] = [a, b].map(|side| interval(side, facts).filter(|range| fits(*range, ty)))
    {
        return Some(if is_least { (a.0.min(b.0), a.1.min(b.1)) } else { (a.0.max(b.0), a.1.max(b.1)) });
    }
    match &expr.kind {
        ExprKind::Cast(_, value) | ExprKind::Binary(Comma, _, value) => interval(value, facts),
        ExprKind::Unary(UnaryOp::Not, _) | ExprKind::Binary(And | Or | Lt | Le | Gt | Ge | Eq | Ne, ..) => Some((0, 1)),
        ExprKind::Unary(UnaryOp::BitNot, value) => Some(operand(value)).map(|(low, high)| (!high, !low)),
        ExprKind::Binary(Shr, value, by) => Some(corners(operand(value), count(by)?, |value, by| value >> by)),
        ExprKind::Binary(Shl, value, by) => Some(corners(operand(value), count(by)?, |value, by| value << by)),
        ExprKind::Binary(op @ (Div | Rem | BitAnd | BitOr | BitXor), left, right) => {
            let (a, b) = (operand(left), operand(right));
            let largest_remainder = (b.1.max(-b.0) - 1).max(0);
            match op {
                Div if b.0 >= 0 => Some(corners(a, (b.0.max(1), b.1.max(1)), |a, b| a / b)),
                Div => Some(product(a, (-1, 1))),
                Rem => Some((a.0.clamp(-largest_remainder, 0), a.1.clamp(0, largest_remainder))),
                BitAnd => [a, b].iter().filter(|mask| mask.0 >= 0).map(|mask| (0, mask.1)).min(),
                _ => (a.0 >= 0 && b.0 >= 0).then(|| (0, all_ones(a.1.max(b.1)))),
            }
        }
        ExprKind::Conditional(condition, Some(then), otherwise) => {
            let arm = |arm, holds| Some(meet(interval(arm, facts)?, bound_by(condition, holds, arm, expr)));
            Some(join(arm(then, true)?, arm(otherwise, false)?))
        }
        _ => unwrapped(expr, ty, facts),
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
            let is_extreme = (is_straight || (then, otherwise) == (right, left)) && is_repeatable(test);
            is_extreme.then_some((keeps_less == is_straight, left, right))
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

/// What comparing `subject` with a constant shows of it, which is how a clamp gets its range.
fn bound_by(condition: &Expr, holds: bool, subject: &Expr, within: &Expr) -> Interval {
    let bound = || {
        let ExprKind::Binary(op, left, right) = &condition.kind else { return None };
        let (op, limit) =
            if left == subject { (*op, right) } else { (right == subject).then_some((op.mirrored(), left))? };
        let (ty, limit) = (left.ty.common(&right.ty).as_int()?, int_value(limit)?);
        let is_faithful = ty.holds(int_type(subject)?) && fits((limit, limit), ty) && is_repeatable(within);
        is_faithful.then(|| satisfying(if holds { op } else { opposite(op) }, (limit, limit)))
    };
    bound().unwrap_or(ANY)
}

fn opposite(op: BinaryOp) -> BinaryOp {
    use BinaryOp::*;
    let pairs = [(Lt, Ge), (Ge, Lt), (Gt, Le), (Le, Gt), (Eq, Ne), (Ne, Eq)];
    pairs.into_iter().find(|pair| pair.0 == op).map_or(op, |pair| pair.1)
}

/// The x for which `x op y` can hold, with y in `other`.
fn satisfying(op: BinaryOp, other: Interval) -> Interval {
    match op {
        BinaryOp::Lt => (i128::MIN, other.1 - 1),
        BinaryOp::Le => (i128::MIN, other.1),
        BinaryOp::Gt => (other.0 + 1, i128::MAX),
        BinaryOp::Ge => (other.0, i128::MAX),
        BinaryOp::Eq => other,
        _ => ANY,
    }
}

/// The variable that `expr` assigns, and the constant that it adds if that is all it does.
fn increment(expr: &Expr) -> Option<(&Symbol, Option<i128>)> {
    let signed = |op: &BinaryOp, by: Option<i128>| match op {
        BinaryOp::Add => by,
        BinaryOp::Sub => by.map(|by| -by),
        _ => None,
    };
    let small = |by: &Expr| int_value(by).filter(|_| by.ty.promoted() == Type::int());
    let (target, by) = match &expr.kind {
        ExprKind::Step { op, target, .. } => (target, signed(op, Some(1))),
        ExprKind::Assign(Some(op), target, by) => (target, signed(op, small(by))),
        ExprKind::Assign(None, target, value) => match &value.kind {
            ExprKind::Binary(op, old, by) if old == target => (target, signed(op, small(by))),
            _ => (target, None),
        },
        _ => return None,
    };
    Some((target.as_symbol()?, by))
}

impl Facts {
    /// What `assume` promises on entry to the code that a clause acts on.
    pub fn promised(cx: &Context) -> Facts {
        let mut facts = Facts::default();
        cx.promises.assumptions().for_each(|holds| facts.assume(holds, true, cx));
        facts
    }

    /// Learns that `condition` has just been found true, or false.
    pub fn assume(&mut self, condition: &Expr, holds: bool, cx: &Context) {
        if Effects::of(condition, cx).is_pure() {
            // The second round carries bounds backwards along a chain such as `i < n && n < 100`.
            (0..2).for_each(|_| self.learn(condition, holds, cx));
        }
    }

    /// Drops what running code with these effects may make false.
    pub fn forget(&mut self, effects: &Effects) {
        self.known.retain(|fact| !effects.may_change(&fact.effects));
    }

    /// Learns that `variable` has just been given a value in `range`.
    pub fn assign(&mut self, variable: &Symbol, range: Interval, cx: &Context) {
        if variable.ty.as_int().is_some_and(|ty| fits(range, ty) && range != ty.range()) {
            self.add(Claim::Within(c::name(variable), range), cx);
        }
    }

    /// Goes from what holds after the loop's `init` to what holds before each test. `effects` are those of the rest of it.
    pub fn enter_loop(&mut self, looped: &Loop, effects: &Effects, cx: &Context) {
        let entry = self.clone();
        self.forget(effects);
        let Some(condition) = &looped.condition else { return };
        let counters = Node::Expr(condition).symbols().into_iter().filter(|name| name.is_variable() && !name.escapes());
        for counter in counters.filter(|counter| effects.writes.contains(counter)) {
            let Some(first) = interval(&c::name(&counter), &entry) else { continue };
            if let Some(range) = self.counter_range(&counter, first, looped, cx) {
                self.add(Claim::Within(c::name(&counter), range), cx);
            }
        }
    }

    /// A counter that moves only one way, and doesn't wrap, stays on that side of its first value.
    fn counter_range(&self, counter: &Symbol, first: Interval, looped: &Loop, cx: &Context) -> Option<Interval> {
        let ty = counter.ty.as_int()?;
        let steps_in = |node: Node| {
            let mut steps = Vec::new();
            node.any_expr(|expr| {
                steps.extend(increment(expr).filter(|(target, _)| *target == counter).map(|(_, by)| by));
                false
            });
            steps
        };
        let condition = looped.condition.as_ref()?;
        let in_header: Vec<_> = looped.step.iter().flat_map(|step| steps_in(step.into())).collect();
        let steps = [steps_in(condition.into()), steps_in((&looped.body).into()), in_header.clone()].concat();
        let steps: Vec<i128> = steps.into_iter().collect::<Option<_>>()?;
        let range = match (steps.iter().all(|by| *by >= 0), steps.iter().all(|by| *by <= 0)) {
            (true, false) => (first.0, i128::MAX),
            (false, true) => (i128::MIN, first.1),
            _ => return None,
        };
        let stays_in_type = || {
            let mut inside = self.clone();
            inside.add(Claim::Within(c::name(counter), range), cx);
            inside.assume(condition, true, cx);
            let before = interval_as(&c::name(counter), ty, &inside);
            steps.len() == 1 && in_header.len() == 1 && fits(sum(before, (steps[0], steps[0])), ty)
        };
        (ty.rank >= Rank::Int && !ty.is_unsigned() || stays_in_type()).then_some(range)
    }

    fn learn(&mut self, condition: &Expr, holds: bool, cx: &Context) {
        match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, inner) => self.learn(inner, !holds, cx),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) if holds == (*op == BinaryOp::And) => {
                self.learn(left, holds, cx);
                self.learn(right, holds, cx);
            }
            ExprKind::Binary(op, left, right) if op.is_comparison() => {
                let op = if holds { *op } else { opposite(*op) };
                self.compare(op, left, right, cx);
                self.compare(op.mirrored(), right, left, cx);
            }
            _ => self.compare(if holds { BinaryOp::Ne } else { BinaryOp::Eq }, condition, &c::int(0), cx),
        }
    }

    /// Learns what `subject op other` shows of `subject`, if the comparison sees both values unchanged.
    fn compare(&mut self, op: BinaryOp, subject: &Expr, other: &Expr, cx: &Context) {
        let Some(ty) = subject.ty.common(&other.ty).as_int() else { return };
        let faithful = |operand| interval(operand, self).filter(|range| fits(*range, ty));
        let (Some(own), Some(limit)) = (faithful(subject), faithful(other)) else { return };
        let narrowed = match op {
            BinaryOp::Ne if limit == (own.0, own.0) => meet(own, (own.0 + 1, own.1)),
            _ => meet(own, satisfying(op, limit)),
        };
        if narrowed != own {
            self.add(Claim::Within(subject.clone(), narrowed), cx);
        }
        if op == BinaryOp::Lt && !is_below(subject, other, self) {
            self.add(Claim::Below(subject.clone(), other.clone()), cx);
        }
    }

    fn orders(&self, small: &Expr, large: &Expr) -> bool {
        self.known.iter().any(|fact| matches!(&fact.claim, Claim::Below(a, b) if a == small && b == large))
    }

    fn add(&mut self, claim: Claim, cx: &Context) {
        let effects = match &claim {
            Claim::Within(subject, _) => Effects::of(subject, cx),
            Claim::Below(small, large) => Effects::of_all([small, large], cx),
        };
        if effects.is_pure() {
            self.known.drain(..self.known.len().saturating_sub(MOST_FACTS - 1));
            self.known.push(Rc::new(Fact { claim, effects }));
        }
    }
}
