//! How many iterations a loop has, or why that isn't known on entry.

use super::conditions::compare;
use super::inductions::Trial;
use super::linear::{Linear, Need};
use super::needs::Use;
use super::raiser::Raiser;
use super::value::Meaning;
use super::variables::is_followed;
use super::{Definition, Root};
use crate::algebra::{Cond, Poly, Var};
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::sema::flow;
use crate::syntax::build as c;
use crate::syntax::*;

/// One of the conditions that `&&` joins in a loop's test.
pub struct Test {
    pub source: Expr,
    kind: TestKind,
    is_closed: bool,
}

enum TestKind {
    Holds(Cond, Vec<Need>),
    /// `!=`, which is decided modulo `2^bits`.
    Differs(Poly, u32, Vec<Need>),
    /// `value < limit` for an unsigned value, which a loop that counts down leaves by wrapping.
    Below(Linear, Linear),
}

/// The body runs for each `k` from 0 to `last`, if `enters`.
pub struct Count {
    pub enters: Cond,
    pub last: Poly,
}

impl Count {
    pub fn total(&self) -> Poly {
        Poly::select(&self.enters, &(&self.last + 1).greater(&Poly::zero()), &Poly::zero())
    }

    pub fn runs(&self, k: &Poly) -> Cond {
        &self.enters & k.within(0, &self.last)
    }
}

pub fn not_counted(cause: impl Into<String>) -> Skip {
    Diagnostic::new(Code::NotCounted, cause)
}

impl Raiser<'_> {
    pub(super) fn loop_tests(&mut self, looped: &Loop) -> Vec<Result<Test, Skip>> {
        let (mut pending, mut tests) = (Vec::from_iter(&looped.condition), Vec::new());
        while let Some(source) = pending.pop() {
            match &source.kind {
                ExprKind::Binary(BinaryOp::And, first, second) => pending.extend([second, first]),
                _ if !tests.is_empty() && !flow::assigned_in(source).is_empty() => {
                    self.forget(&flow::assigned_in(source));
                    tests.push(Err(not_counted("its test assigns a variable on some paths only")
                        .label(source.span, "this isn't always evaluated")));
                }
                _ => tests.push(self.loop_test(source).ok_or_else(|| self.changing_test(source))),
            }
        }
        tests
    }

    fn loop_test(&mut self, source: &Expr) -> Option<Test> {
        let zero = c::int(0);
        let (op, left, right) = match &source.kind {
            ExprKind::Binary(op, left, right) if op.is_comparison() => (*op, left, right),
            _ => (BinaryOp::Ne, source, &zero),
        };
        let operands = [self.evaluate(left), self.evaluate(right)];
        let is_closed = operands.iter().all(|operand| operand.closed.is_some() && !operand.effects);
        let is_unsigned = left.ty.common(&right.ty).as_int().is_some_and(IntType::is_unsigned);
        let kind = match (op, self.compared(&operands, [left, right])) {
            (BinaryOp::Ne, Some((a, b, bits))) if !matches!(operands[0].meaning, Meaning::Truth(_)) => {
                TestKind::Differs(&a.poly - &b.poly, bits, [a.needs_for(bits), b.needs_for(bits)].concat())
            }
            (BinaryOp::Lt, Some((a, b, bits))) if a.bits == bits && is_unsigned => TestKind::Below(a, b),
            (_, Some((a, b, _))) if op != BinaryOp::Ne => {
                TestKind::Holds(compare(op, &a.poly, &b.poly), [a.needs(), b.needs()].concat())
            }
            _ => {
                let value = if std::ptr::eq(left, source) {
                    operands[0].clone()
                } else {
                    self.binary(source, op, operands, [left, right])
                };
                let truth = Some(self.truth(&value, source)).filter(|truth| truth.exact)?;
                TestKind::Holds(truth.when_true, truth.needs)
            }
        };
        Some(Test { source: source.clone(), kind, is_closed })
    }

    /// Says what keeps a loop's test from being known on entry.
    pub(super) fn changing_test(&self, test: &Expr) -> Skip {
        let blocked = Node::from(test).find(|node| match node {
            Node::Expr(part) => Some((part, self.lessons.unhoistable.get(&std::ptr::from_ref(&**part))?.1.as_ref()?)),
            Node::Stmt(_) => None,
        });
        if let Some((load, store)) = blocked {
            let promise = if store.place.root == Root::World {
                format!("assume_pure({})", store.name())
            } else {
                "assume_noalias".into()
            };
            return not_counted(format!("its bound `{load}` may change while it runs"))
                .label(load.span, "read in every iteration")
                .label(store.span, "this may change it")
                .help(format!(
                    "copy `{load}` to a local variable before the loop, or promise `{promise}` if that is true"
                ));
        }
        let irregular = Node::from(test).find(|node| match node {
            Node::Expr(part) => part
                .as_symbol()
                .filter(|variable| self.written.contains(*variable) && !self.is_tracked(variable))
                .map(|variable| (part, variable)),
            Node::Stmt(_) => None,
        });
        let Some((part, variable)) = irregular else {
            return not_counted(format!("its test `{test}` depends on data"))
                .label(test.span, "not known before the loop runs");
        };
        let because = |what: &str| {
            not_counted(format!("`{}` {what}", variable.name)).label(part.span, "the loop's test depends on it")
        };
        match () {
            _ if variable.escapes() => because("can be reached through a pointer or a call")
                .help("count with a local variable whose address isn't taken"),
            _ if !is_followed(variable) => because("is not a plain integer or pointer").help("count with an integer"),
            _ => because("depends on data, or doesn't change by a fixed step"),
        }
    }

    /// With `closed`, the count must follow from the iterators and parameters alone.
    pub(super) fn count(&mut self, looped: &Loop, trial: &Trial, closed: bool) -> Result<Count, Skip> {
        let k = &trial.k;
        let (mut enters, mut bounds, mut needs) = (Vec::new(), Vec::<Poly>::new(), Vec::new());
        for test in &trial.tests {
            let test = test.as_ref().map_err(Clone::clone)?;
            if closed && (!test.is_closed || test.any_var(Var::is_unknown)) {
                return Err(self.changing_test(&test.source));
            }
            let irregular = || {
                not_counted(format!("the iterations that pass `{}` are not an affine range", test.source))
                    .label(test.source.span, "the loop's test")
            };
            let (condition, wanted) = test.as_inequalities(k).ok_or_else(irregular)?;
            needs.extend(wanted.into_iter().map(|need| (need, &test.source)));
            for part in condition.conjuncts() {
                let (slope, rest) = match part {
                    _ if !part.mentions(k) => (Poly::zero(), Poly::zero()),
                    Cond::NonNegative(value) => value.linear_in(k).ok_or_else(irregular)?,
                    _ => return Err(irregular()),
                };
                match slope.as_constant() {
                    Some(0..) => enters.push(part.substitute(k, &Poly::zero())),
                    Some(fall) => bounds.push(rest.floor(-fall)),
                    None if slope.is_invariant() && rest.is_invariant() => {
                        needs.push((Need::at_least(&-&slope, 1), &test.source));
                        bounds.push(self.derive(Definition::Quotient(rest, -slope), "last"));
                    }
                    None => return Err(irregular()),
                }
                if !enters.last().is_none_or(Cond::is_affine) || !bounds.last().is_none_or(Poly::is_affine) {
                    return Err(irregular());
                }
            }
        }
        let span = looped.condition.as_ref().map_or(looped.body.span, |test| test.span);
        let endless =
            || not_counted("no test brings it to an end").label(span, "no iterator moves towards a bound here");
        let passes = Count {
            enters: Cond::all(enters),
            last: bounds.into_iter().reduce(|a, b| a.lesser(&b)).ok_or_else(endless)?,
        };
        let is_tested = Poly::from(k).equals(0) | passes.runs(&(Poly::from(k) - 1));
        for (need, source) in needs {
            if !self.under(&is_tested, true, |raiser| raiser.commit(&[need], Use::Bound)) {
                return Err(not_counted("its iterator wraps around").label(source.span, "not a plain range"));
            }
        }
        Ok(match (looped.form, passes.total()) {
            (LoopForm::DoWhile, total) if total.is_invariant() && total.as_constant().is_none() => {
                Count { enters: Cond::TRUE, last: self.derive(Definition::Poly(total), "last") }
            }
            (LoopForm::DoWhile, total) => Count { enters: Cond::TRUE, last: total },
            _ => passes,
        })
    }
}

impl Test {
    pub fn any_var(&self, test: impl Fn(&Var) -> bool) -> bool {
        match &self.kind {
            TestKind::Holds(condition, _) => condition.vars().iter().any(test),
            TestKind::Differs(difference, ..) => difference.any_var(test),
            TestKind::Below(value, limit) => value.poly.any_var(&test) || limit.poly.any_var(&test),
        }
    }

    pub fn map(self, map: &dyn Fn(&Poly) -> Poly) -> Test {
        let needs = |needs: &[Need]| needs.iter().map(|need| need.map(map)).collect();
        let kind = match &self.kind {
            TestKind::Holds(condition, wanted) => TestKind::Holds(condition.map(map), needs(wanted)),
            TestKind::Differs(difference, bits, wanted) => TestKind::Differs(map(difference), *bits, needs(wanted)),
            TestKind::Below(value, limit) => TestKind::Below(value.map(map), limit.map(map)),
        };
        Test { kind, ..self }
    }

    /// A condition that first fails for the same `k` as the test does, and what that relies on.
    fn as_inequalities(&self, k: &Var) -> Option<(Cond, Vec<Need>)> {
        let largest = |bits: u32| ((1i128 << bits.min(62)) - 1).min(Need::FAR);
        Some(match &self.kind {
            TestKind::Holds(condition, needs) => (condition.clone(), needs.clone()),
            TestKind::Differs(difference, bits, needs) => {
                let slope = difference.slope(k)?;
                if slope == 0 {
                    return Some((
                        !difference.equals(0),
                        [needs.clone(), vec![Need::within(difference, -largest(*bits), largest(*bits))]].concat(),
                    ));
                }
                let left = difference * -slope.signum();
                let at_first = left.substitute(k, &Poly::zero());
                let arrives =
                    [Need::within(&at_first, 0, largest(*bits)), Need::within(&at_first.modulo(slope.abs()), 0, 0)];
                (left.gt(0), [&needs[..], &arrives].concat())
            }
            TestKind::Below(value, limit) if value.poly.slope(k) == Some(-1) && !limit.poly.mentions(k) => {
                let at_first = value.poly.substitute(k, &Poly::zero());
                let needs =
                    [value.congruent_if.clone(), limit.needs(), vec![Need::within(&at_first, -1, largest(value.bits))]];
                (value.poly.ge(0) & at_first.lt(&limit.poly), needs.concat())
            }
            TestKind::Below(value, limit) => (value.poly.lt(&limit.poly), [value.needs(), limit.needs()].concat()),
        })
    }
}
