//! Loops that step an iterator towards invariant bounds, and the one test that says several iterations are left.

use super::header;
use super::invariance::{Invariance, Variation};
use super::subject::Subject;
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::sema::constant::int_value;
use crate::sema::effects::Effects;
use crate::sema::{flow, range};
use crate::source::Target;
use crate::syntax::build as c;
use crate::syntax::copy::copy_expr;
use crate::syntax::*;

/// A variable that changes once in each iteration, by an invariant amount.
pub struct Induction {
    pub variable: Symbol,
    /// The expression that changes it.
    pub update: Expr,
    pub place: Place,
    pub is_up: bool,
    /// Positive, if it is constant.
    pub amount: Expr,
    /// It may pass the end of its type and go on, as a signed `int` can't.
    pub may_wrap: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Step,
    Condition,
    Body,
}

/// `tested < limit`, or its like in the iterator's direction.
pub struct Bound {
    /// The iterator, perhaps with an offset.
    pub tested: Expr,
    pub limit: Expr,
    pub is_strict: bool,
    /// The type in which they are compared; `None` for pointers.
    pub ty: Option<IntType>,
}

pub struct Counted {
    pub induction: Induction,
    pub bounds: Vec<Bound>,
    /// 1 if the first test comes after the first step.
    lead: usize,
    /// Whether [`Counted::passes`] fails only if one of the tests would.
    pub is_exact: bool,
}

impl Induction {
    /// For the best of the loop's iterators that is one.
    pub fn of(subject: &Subject, invariance: &Invariance) -> Option<Induction> {
        flow::iterators(&subject.looped)
            .iter()
            .find_map(|variable| Induction::of_variable(variable, subject, invariance))
    }

    fn of_variable(variable: &Symbol, subject: &Subject, invariance: &Invariance) -> Option<Induction> {
        let (update, place) = only_update(variable, subject)?;
        let ExprKind::Binary(op, left, right) = &flow::as_update(&update)?.1.kind.clone() else { return None };
        let (mut is_up, mut amount) = match (op, left.as_symbol() == Some(variable)) {
            (BinaryOp::Add | BinaryOp::Sub, true) => (*op == BinaryOp::Add, right.clone()),
            (BinaryOp::Add, false) if right.as_symbol() == Some(variable) => (true, left.clone()),
            _ => return None,
        };
        let may_wrap = match variable.ty.as_int() {
            Some(ty) if matches!(ty.rank, Rank::Bool | Rank::Int128) => return None,
            Some(ty) => ty.is_unsigned() || ty.common(amount.ty.as_int()?) != ty,
            None if variable.ty.is_pointer() && !variable.ty.is_variably_modified() => false,
            None => return None,
        };
        match int_value(&amount).map(i64::try_from) {
            Some(Ok(0 | i64::MIN) | Err(_)) => return None,
            Some(Ok(constant)) => (is_up, amount) = (is_up == (constant > 0), c::int(constant.abs())),
            None if invariance.holds(&amount) && amount.ty.as_int()?.rank != Rank::Int128 => {}
            None => return None,
        }
        Some(Induction { variable: variable.clone(), update, place, is_up, amount, may_wrap })
    }

    /// With its sign.
    pub fn constant_step(&self) -> Option<i128> {
        int_value(&self.amount).map(|amount| if self.is_up { amount } else { -amount })
    }
}

/// The one expression that changes `variable`, if each iteration that goes on runs it exactly once.
fn only_update(variable: &Symbol, subject: &Subject) -> Option<(Expr, Place)> {
    let looped = &subject.looped;
    let updates = |expr: &Expr| flow::as_update(expr).is_some_and(|(target, _)| target == variable);
    let runs_through = !flow::has_continue(&looped.body) && !flow::has_labels(&looped.body);
    let in_step = header::steps(looped).into_iter().map(|step| (step, Place::Step));
    let in_test = looped.condition.iter().filter_map(|test| Some((header::without_step(test).1?, Place::Condition)));
    let in_body =
        looped.body.items().iter().filter(|_| runs_through).flat_map(unconditional).map(|expr| (expr, Place::Body));
    let (update, place) = in_step.chain(in_test).chain(in_body).find(|(expr, _)| updates(expr))?;
    // With that one taken out, nothing may write the variable.
    let mut rest = subject.main(Loop { init: None, ..looped.clone() });
    let mut seen = 0;
    rest.replace(&mut |expr| {
        seen += usize::from(expr == update);
        (expr == update).then(|| c::name(variable))
    });
    let is_alone = seen == 1 && !Effects::of(&rest, subject.cx).may_write(variable);
    (is_alone && !variable.ty.qualifiers.volatile).then(|| (update.clone(), place))
}

/// The expressions that a simple statement is sure to work out.
fn unconditional(stmt: &Stmt) -> Vec<&Expr> {
    let mut found = Vec::new();
    if matches!(stmt.kind, StmtKind::Expr(_) | StmtKind::Declaration(_)) && stmt.pragmas.is_empty() {
        Node::Stmt(stmt).walk(&mut |node| match node {
            Node::Stmt(_) => node.texts().iter().all(|text| text.exprs().next().is_none()),
            Node::Expr(expr) => {
                found.push(expr);
                let branches =
                    matches!(expr.kind, ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) | ExprKind::Conditional(..));
                !branches
                    && !matches!(expr.kind, ExprKind::Statements(_) | ExprKind::Call(..))
                    && node.texts().iter().all(|text| text.exprs().next().is_none())
            }
        });
    }
    found
}

impl Counted {
    pub fn of(subject: &Subject) -> Result<Counted, Skip> {
        let (looped, invariance) = (&subject.looped, Invariance::after_start(subject));
        let refuse = |cause: String, span| {
            Diagnostic::new(Code::NotCounted, format!("{} isn't counted: {cause}", subject.description()))
                .label(span, "")
        };
        let condition = looped.condition.as_ref().ok_or_else(|| refuse("it has no condition".into(), subject.span))?;
        let induction = Induction::of(subject, &invariance)
            .ok_or_else(|| refuse("no variable moves by a fixed step once in each iteration".into(), subject.span))?;
        let variable = c::name(&induction.variable);
        let test = condition.replace(&mut |expr| (*expr == induction.update).then(|| variable.clone()));
        let is_postfix = matches!(induction.update.kind, ExprKind::Step { postfix: true, .. });
        let lead = match induction.place {
            Place::Condition => !is_postfix,
            _ => looped.form == LoopForm::DoWhile,
        };
        let stops = flow::exit_of(&looped.body).is_some() || invariance.effects.observable.is_some();
        let mut is_exact = !lead && looped.form != LoopForm::DoWhile && induction.constant_step().is_some();
        let mut bounds = Vec::new();
        for part in test.chain(BinaryOp::And) {
            let (bound, is_inequality) = Bound::of(part, &induction, &invariance).ok_or_else(|| {
                refuse(format!("`{part}` doesn't bound `{variable}` in the direction that it moves"), part.span)
            })?;
            // A do-while runs its body before it looks at its bound.
            let is_early =
                looped.form == LoopForm::DoWhile && invariance.speculated(&bound.limit).as_ref() != Some(&bound.limit);
            match invariance.variation(&bound.limit) {
                None if invariance.holds(&bound.limit) && !is_early => {}
                Some(Variation::Memory) => {
                    return Err(refuse(format!("its stores may change the bound `{}`", bound.limit), bound.limit.span)
                        .help("copy the bound to a local variable, or promise `assume_noalias`"));
                }
                _ => return Err(refuse(format!("the bound `{}` isn't fixed on entry", bound.limit), bound.limit.span)),
            }
            if is_inequality && stops && bound.ty.is_none() {
                return Err(refuse(
                    format!("it may stop early, so `{}` may be in another array", bound.limit),
                    part.span,
                ));
            }
            is_exact &= bound.is_exact(&induction, is_inequality) && !(is_inequality && stops);
            bounds.push(bound);
        }
        if induction.constant_step().is_none()
            && invariance.speculated(&induction.amount).as_ref() != Some(&induction.amount)
        {
            return Err(refuse(
                format!("its step `{}` can't be worked out ahead", induction.amount),
                induction.update.span,
            ));
        }
        Ok(Counted { induction, bounds, lead: lead.into(), is_exact })
    }

    /// A condition that never overflows and implies that the next `count` tests pass.
    pub fn passes(&self, count: usize) -> Option<Expr> {
        let steps = count - 1 + self.lead;
        let tests = self.bounds.iter().map(|bound| bound.leaves_room(&self.induction, steps as i128));
        Some(c::all(tests.collect::<Option<Vec<_>>>()?))
    }
}

impl Bound {
    /// The bound that `test` sets, and whether it was `!=`, which counts as `<` or `>` because that implies it.
    fn of(test: &Expr, induction: &Induction, invariance: &Invariance) -> Option<(Bound, bool)> {
        let (op, tested, limit) = match &test.kind {
            ExprKind::Binary(op, left, right) if op.is_comparison() => {
                match Node::Expr(left).mentions(&induction.variable) {
                    true => (*op, left.clone(), right.clone()),
                    false => (op.mirrored(), right.clone(), left.clone()),
                }
            }
            _ => (BinaryOp::Ne, test.clone(), c::int(0)),
        };
        let is_strict = match if induction.is_up { op } else { op.mirrored() } {
            BinaryOp::Lt | BinaryOp::Ne => true,
            BinaryOp::Le => false,
            _ => return None,
        };
        let ty = match induction.variable.ty.as_int() {
            Some(own) => {
                let ty = tested.ty.common(&limit.ty).as_int().filter(|ty| ty.rank != Rank::Int128)?;
                // A value that wraps must land on the safe side of the bound.
                let wraps_across =
                    induction.may_wrap && !own.is_unsigned() && ty.is_unsigned() && own.bits() < ty.bits();
                Some((!wraps_across).then_some(ty)?)
            }
            None if tested.ty.element()?.kind == limit.ty.element()?.kind && induction.constant_step().is_some() => {
                None
            }
            None => return None,
        };
        follows(&tested, induction, invariance).then_some((Bound { tested, limit, is_strict, ty }, op == BinaryOp::Ne))
    }

    fn is_exact(&self, induction: &Induction, is_inequality: bool) -> bool {
        let (Some(ty), Some(tested)) = (self.ty, self.tested.ty.as_int()) else { return true };
        let never_wraps = !induction.may_wrap && !ty.is_unsigned() && !tested.is_unsigned();
        let meets_limit = self.is_strict && !is_inequality && int_value(&induction.amount) == Some(1);
        let is_plain = self.tested.as_symbol().is_some();
        let is_in_reach =
            range::interval(&self.limit, &range::Facts::default()).is_some_and(|limit| range::fits(limit, tested));
        never_wraps || meets_limit && is_plain && (!induction.may_wrap || tested == ty || is_in_reach)
    }

    fn leaves_room(&self, induction: &Induction, steps: i128) -> Option<Expr> {
        let is_up = induction.is_up;
        let before = |a: Expr, b: Expr| if is_up { c::lt(a, b) } else { c::gt(a, b) };
        let (tested, limit) = (copy_expr(&self.tested), || copy_expr(&self.limit));
        let holds_now = match (self.is_strict, is_up) {
            (true, _) => before(tested.clone(), limit()),
            (false, true) => c::le(tested.clone(), limit()),
            (false, false) => c::ge(tested.clone(), limit()),
        };
        if steps == 0 {
            return Some(holds_now);
        }
        let Some(amount) = int_value(&induction.amount) else {
            let longest = c::div(self.distance(is_up)?, c::int_of(steps, IntType::wide().to_unsigned()));
            return Some(c::and(
                holds_now,
                c::le(c::convert(IntType::wide().to_unsigned(), induction.amount.clone()), longest),
            ));
        };
        let margin = amount * steps - i128::from(!self.is_strict);
        let Some(ty) = self.ty else {
            let (far, near) = if is_up { (limit(), tested) } else { (tested, limit()) };
            return pointer_room(far, near, amount * steps, self.is_strict);
        };
        let back = |value: Expr, ty| {
            if is_up { c::sub(value, c::int_of(margin, ty)) } else { c::add(value, c::int_of(margin, ty)) }
        };
        let (low, high) = ty.range();
        let folded =
            int_value(&c::convert(ty, limit())).map(|value| if is_up { value - margin } else { value + margin });
        let is_guessed = Target::current().widths_guessed && ty.rank == Rank::Long;
        let reduced = match folded {
            _ if margin > IntType::INT.range().1 => return None,
            _ if margin == 0 => c::convert(ty, limit()),
            Some(value) if (low..=high).contains(&value) && !is_guessed => c::int_of(value, ty),
            _ if !ty.is_unsigned() && ty.bits() < 64 => back(c::convert(IntType::wide(), limit()), IntType::INT),
            _ => {
                // Saturate: nothing is before the end of the type, so then no group runs.
                let wide = if is_guessed { IntType { rank: Rank::LongLong, ..ty } } else { ty };
                let (low, high) = wide.range();
                let edge = c::int_of(if is_up { low + margin } else { high - margin }, wide);
                let limit = || c::convert(wide, c::convert(ty, limit()));
                back(c::conditional(before(edge.clone(), limit()), limit(), edge), wide)
            }
        };
        Some(before(if ty.is_unsigned() { c::convert(ty, tested) } else { tested }, reduced))
    }

    /// How far the iterator can move and still pass this test, given that it passes now; as an unsigned number.
    pub fn distance(&self, is_up: bool) -> Option<Expr> {
        let (ty, wide) = (self.ty?, IntType::wide().to_unsigned());
        let [tested, limit] = [&self.tested, &self.limit].map(|side| c::convert(wide, c::convert(ty, copy_expr(side))));
        let between = if is_up { c::sub(limit, tested) } else { c::sub(tested, limit) };
        Some(if self.is_strict { c::sub(between, c::int(1)) } else { between })
    }
}

/// Whether `tested` moves exactly as the iterator does.
fn follows(tested: &Expr, induction: &Induction, invariance: &Invariance) -> bool {
    let keeps_step = |inner: &Expr| match (inner.ty.as_int(), tested.ty.as_int()) {
        (Some(inner), Some(outer)) => {
            inner == outer || !induction.may_wrap && !inner.is_unsigned() && inner.bits() <= outer.bits()
        }
        _ => false,
    };
    match &tested.kind {
        ExprKind::Name(variable) => *variable == induction.variable,
        ExprKind::Cast(_, inner) => keeps_step(inner) && follows(inner, induction, invariance),
        ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, inner, offset) => {
            let is_fixed = invariance.holds(offset) && invariance.speculated(offset).as_ref() == Some(offset);
            keeps_step(inner) && is_fixed && follows(inner, induction, invariance)
        }
        _ => false,
    }
}

/// `far - near > elements`, in bytes unless alignment makes the distance a whole number of elements.
fn pointer_room(far: Expr, near: Expr, elements: i128, is_strict: bool) -> Option<Expr> {
    let op = if is_strict { BinaryOp::Gt } else { BinaryOp::Ge };
    let elements = c::int(i64::try_from(elements).ok()?);
    if near.ty.element()?.is_arithmetic() {
        return Some(c::binary(op, c::sub(far, near), elements));
    }
    let byte = Type::from(IntType::unsigned(Rank::Char)).qualified(Qualifiers { constant: true, ..Default::default() });
    let bytes = TypeName::of(&byte.pointer_to())?;
    let size = c::cast(IntType::wide(), c::size_of(c::deref(near.clone())));
    Some(c::binary(op, c::sub(c::cast(bytes.clone(), far), c::cast(bytes, near)), c::mul(elements, size)))
}
