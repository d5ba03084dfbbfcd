//! Finds a loop's inductions from a trial run of one iteration.

use super::Root;
use super::linear::Linear;
use super::raiser::{Binding, Bindings, Raiser};
use super::trips::Test;
use super::value::{Closed, Meaning, Value};
use super::variables::is_followed;
use crate::algebra::{Poly, Var};
use crate::diagnostics::Skip;
use crate::sema::effects::Effects;
use crate::sema::flow;
use crate::syntax::build as c;
use crate::syntax::*;
use indexmap::IndexMap;

pub struct Induction {
    pub start: Binding,
    pub step: Poly,
    /// What each iteration adds to the step, as in a walk over a triangle.
    pub growth: Poly,
    /// What the loop's test adds before the body sees it, as in `i-- > 0`.
    pub lead: Poly,
    pub is_tested: bool,
}

impl Induction {
    /// How far it has moved after so many iterations.
    pub fn after(&self, count: &Poly) -> Poly {
        &self.step * count + &self.growth * (count * (count - 1)).exact(2)
    }
}

/// What one iteration does, with `k` for the number of iterations before it.
pub struct Trial {
    pub k: Var,
    pub inductions: IndexMap<Symbol, Induction>,
    /// The other variables that the loop assigns, with what is still known of them in any iteration.
    pub others: Bindings,
    pub tests: Vec<Result<Test, Skip>>,
}

impl Raiser<'_> {
    /// A variable's value when it has moved `by` from `start`.
    pub(super) fn moved(&self, variable: &Symbol, start: &Binding, by: &Poly) -> Binding {
        match (&start.meaning, variable.ty.as_int()) {
            (Meaning::Pointer(reference), _) => {
                let moved = reference.moved(reference.place.advanced(by));
                let Value { closed, meaning, .. } =
                    self.pointer_value(Value::data(c::name(variable), false), Some(moved));
                Binding { closed: closed.filter(|_| start.closed.is_some()), meaning }
            }
            (Meaning::Int(first), Some(ty)) => {
                let linear = first.combine(&Linear::exact(by), &first.poly + by).computed_in(ty);
                let closed = start.closed.as_ref().filter(|_| !by.any_var(Var::is_unknown)).and_then(|first| {
                    let unsigned = ty.promoted().to_unsigned();
                    let sum = c::add(c::convert(unsigned, first.expr.clone()), by.to_wrapping_c(unsigned));
                    Closed::over(
                        c::convert(ty, sum),
                        [first, &Closed { varies: !by.is_invariant(), ..Closed::fixed(c::int(0)) }],
                    )
                });
                Binding { closed, meaning: Meaning::Int(linear) }
            }
            _ => Binding::default(),
        }
    }

    /// Runs one iteration with each assigned variable an unknown distance from where it starts.
    pub(super) fn try_iteration(&mut self, looped: &Loop) -> Trial {
        let (entry, was_trial) = (self.bindings.clone(), std::mem::replace(&mut self.trial, true));
        let declared = flow::declared_in(&looped.body);
        let header = looped.condition.iter().chain(&looped.step).flat_map(flow::assigned_in);
        let assigned = header
            .chain(Effects::of(&looped.body, self.cx).writes)
            .filter(|variable| is_followed(variable) && !declared.contains(variable));
        // Whatever is younger than `k` belongs to this one iteration.
        let k = Var::iterator("k");
        let is_passing = |var: &Var| *var > k && !var.is_param();
        let distances: IndexMap<Symbol, Var> = assigned.map(|variable| (variable, Var::iterator("distance"))).collect();
        for (variable, distance) in &distances {
            let moved = self.moved(variable, &entry.get(variable).cloned().unwrap_or_default(), &distance.into());
            self.bindings.insert(variable.clone(), moved);
        }
        let started = self.bindings.clone();
        let test = |raiser: &mut Self| {
            raiser.is_trusting = was_trial;
            let tests = raiser.loop_tests(looped);
            raiser.is_trusting = true;
            tests
        };
        let was_trusting = std::mem::replace(&mut self.is_trusting, true);
        let mut tests = if looped.form == LoopForm::DoWhile { Vec::new() } else { test(self) };
        let tested = self.bindings.clone();
        self.rewrite(&looped.body);
        if flow::has_continue(&looped.body) {
            self.forget(&flow::assigned_in(&looped.body));
        }
        looped.step.iter().for_each(|step| drop(self.evaluate(step)));
        if looped.form == LoopForm::DoWhile {
            tests = test(self);
        }
        let ended = std::mem::replace(&mut self.bindings, entry.clone());
        (self.trial, self.is_trusting) = (was_trial, was_trusting);

        let (mut inductions, mut others) = (IndexMap::new(), Bindings::new());
        let is_irregular = |variable: &Symbol| {
            self.lessons.irregular.contains(&(std::ptr::from_ref(looped), variable.clone()))
                || variable.ty.as_int().is_some_and(|ty| ty.rank == Rank::Bool)
        };
        let distance_of = |var: &Var| {
            let (variable, _) =
                distances.iter().find(|(variable, distance)| *distance == var && !is_irregular(variable))?;
            let [lead, step] = [&tested, &ended]
                .map(|later| change(&started[variable], &later[variable]).filter(|change| !change.any_var(is_passing)));
            Some(lead.and(step)? * &k)
        };
        for (variable, distance) in &distances {
            let change = |later: &Bindings| change(&started[variable], &later[variable]);
            let lead = change(&tested).filter(|lead| !lead.any_var(is_passing));
            let step = change(&ended).map(|step| step.map_vars(&distance_of)).filter(|step| !step.any_var(is_passing));
            let start = entry.get(variable).cloned().unwrap_or_default();
            let step = step.and_then(|step| step.linear_in(&k));
            if let (Some((growth, step)), Some(lead), false) = (step, lead, is_irregular(variable)) {
                let is_tested = tests.iter().flatten().any(|test| test.any_var(|var| var == distance));
                inductions.insert(variable.clone(), Induction { start, step, growth, lead, is_tested });
            } else {
                let meaning = match &start.meaning {
                    Meaning::Pointer(first)
                        if !matches!(first.place.root, Root::Unknown) && is_only_stepped(looped, variable) =>
                    {
                        Meaning::Pointer(first.moved(first.place.anywhere()))
                    }
                    _ => Meaning::None,
                };
                others.insert(variable.clone(), Binding { closed: None, meaning });
            }
        }
        let in_k = |test: Test| {
            let test = test.map(&|value| value.map_vars(&distance_of));
            if test.any_var(is_passing) { Err(self.changing_test(&test.source)) } else { Ok(test) }
        };
        let tests = tests.into_iter().map(|test| test.and_then(in_k)).collect();
        Trial { k, inductions, others, tests }
    }
}

/// Whether the loop only steps this pointer, so that it stays in its array whatever the other variables do.
fn is_only_stepped(looped: &Loop, variable: &Symbol) -> bool {
    let is_foreign = |part: &Expr| match &part.kind {
        ExprKind::Assign(None, target, value) if target.as_symbol() == Some(variable) => {
            !matches!(&value.kind, ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, base, _) if base == target)
        }
        ExprKind::Special(_) => Node::from(part).mentions(variable),
        _ => false,
    };
    !looped
        .condition
        .iter()
        .chain(&looped.step)
        .map(Node::from)
        .chain([Node::from(&looped.body)])
        .any(|node| node.any_expr(is_foreign))
}

/// How far a variable moves between two points.
pub fn change(earlier: &Binding, later: &Binding) -> Option<Poly> {
    match (&earlier.meaning, &later.meaning) {
        (Meaning::Int(from), Meaning::Int(to)) => Some(&to.poly - &from.poly),
        (Meaning::Pointer(from), Meaning::Pointer(to)) => to.place.distance_from(&from.place),
        _ => None,
    }
}
