//! `ivopts`: choose a loop's induction variables by cost, and rewrite its addresses and its exit test with them.
//! ```c
//! #pragma hlo ivopts
//! for (int i = 0; i < n; i++) sum += a[i * stride];
//! ```
//! becomes
//! ```c
//! size_t index = 0;
//! for (int i = 0; i < n; i++, index += stride) sum += a[(ptrdiff_t)index];
//! ```
//! Counters are unsigned, so a step past the last iteration is harmless. A pointer only ever moves one element at a
//! time, from an element that the loop accesses.

mod cost;
mod sum;
mod uses;

use super::counted::{Counted, Induction, Place};
use super::header;
use super::invariance::Invariance;
use super::sites::{self, guarded};
use super::subject::{Subject, reshape_inner};
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::sema::constant::int_value;
use crate::sema::flow;
use crate::syntax::build as c;
use crate::syntax::copy::copy_expr;
use crate::syntax::*;
use cost::{Candidate, Problem};
use indexmap::IndexMap;
use itertools::Itertools;
use sum::Sum;
use uses::{Finder, Linear, Use};

/// Further uses stay as they are, which bounds the search.
const MOST_USES: usize = 48;

pub fn ivopts(subject: &Subject) -> Result<Stmt, Skip> {
    // The outer loop goes first, while the inner loops still show when they run.
    let (mut before, mut looped, after, outcome) = match subject.require_sequential().and_then(|()| optimise(subject)) {
        Ok((before, looped, after)) => (before, looped, after, Ok(())),
        Err(skip) => (Vec::new(), subject.looped.clone(), None, Err(skip)),
    };
    before.iter().for_each(mark_taken_addresses);
    if !reshape_inner(&mut looped.body, subject.marked_inside(), subject.cx, &mut ivopts).iter().any(Result::is_ok) {
        outcome?;
    }
    before.extend([subject.main(looped)].into_iter().chain(after));
    Ok(c::sequence(before))
}

/// The statements before the new loop, that loop, and the one after it.
fn optimise(subject: &Subject) -> Result<(Vec<Stmt>, Loop, Option<Stmt>), Skip> {
    let nothing = |cause: String| Diagnostic::new(Code::NothingToDo, cause).label(subject.span, "");
    let invariance = Invariance::after_start(subject);
    let induction = Induction::of(subject, &invariance).filter(|induction| induction.variable.ty.as_int().is_some());
    let step = induction.as_ref().and_then(|induction| step_of(induction, &invariance));
    let (induction, step) = induction.zip(step).ok_or_else(|| {
        nothing(format!("{} has no integer that moves by a fixed step in each iteration", subject.description()))
    })?;
    let iterator = &induction.variable;
    let counted =
        Counted::of(subject).ok().filter(|counted| counted.is_exact && counted.induction.place == Place::Step);
    let mut looped = Loop { init: None, ..subject.looped.clone() };
    let entry = header::entry(&looped, subject.cx).unwrap_or_default();
    let is_bounded = |counted: &Counted| counted.bounds.iter().any(|bound| bound.tested.as_symbol() == Some(iterator));
    let never_wraps = !induction.may_wrap || counted.as_ref().is_some_and(is_bounded);
    let finder = Finder { induction: &induction, invariance: &invariance, entry: &entry, never_wraps };

    // What is left when the uses are blanked out shows what else the loop needs.
    let (mut uses, mut rest) = (IndexMap::new(), looped.clone());
    sites::rewrite(&mut rest, &invariance, &mut |expr, site| {
        if !uses.contains_key(expr) && uses.len() < MOST_USES {
            uses.insert(expr.clone(), finder.find(expr, site)?);
        }
        uses.get(expr)
            .filter(|_| !site.in_header)
            .map(|used| used.base.as_ref().map_or(c::int(0), |base| c::deref(base.clone())))
    });
    let uses: Vec<Use> = uses.into_values().collect();
    let other_steps = header::steps(&looped).into_iter().filter(|step| **step != induction.update).map(Node::Expr);
    let others: Vec<Symbol> = other_steps.chain([Node::Stmt(&rest.body)]).flat_map(Node::mentioned).unique().collect();
    let is_base =
        |symbol: &Symbol| uses.iter().any(|used| used.base.as_ref().and_then(Expr::as_symbol) == Some(symbol));
    let count = counted
        .as_ref()
        .filter(|_| flow::exit_of(&looped.body).is_none())
        .and_then(|counted| count_of(counted, &entry));
    let problem = Problem {
        uses: &uses,
        step,
        iterator_bits: iterator.ty.as_int().map_or(64, IntType::bits),
        needs_iterator: count.is_none() || iterator.escapes() || others.contains(iterator),
        runs_to_end: invariance.effects.observable.is_none(),
        other_registers: others
            .iter()
            .filter(|other| other.is_variable() && other.ty.as_float().is_none() && !is_base(other))
            .count(),
    };
    let set = problem.solve().ok_or_else(|| {
        nothing(format!("no address or product in {} is linear in `{}`", subject.description(), iterator.name))
    })?;

    let mut rewriter = Rewriter { problem: &problem, iterator, before: subject.looped.init.iter().cloned().collect() };
    let variables: Vec<Option<Symbol>> = set.iter().map(|candidate| rewriter.declare(candidate, &entry)).collect();
    let variable_of = |candidate: &Candidate| variables[set.iter().position(|member| member == candidate)?].as_ref();
    let replacement = |used: &Use| {
        let server = problem.server(used, &set)?;
        Some((used.expr.clone(), rewriter.express(used, server, variable_of(server)?)))
    };
    let replacements: IndexMap<Expr, Expr> = uses.iter().filter_map(replacement).collect();
    sites::rewrite(&mut looped, &invariance, &mut |expr, site| {
        replacements.get(expr).filter(|_| !site.in_header).cloned()
    });
    let steps: Vec<Expr> = set.iter().filter_map(|member| rewriter.step(member, variable_of(member)?)).collect();
    let ender = set.iter().find(|member| problem.can_end_loop(member)).filter(|_| !set.contains(&Candidate::Iterator));
    let mut after = None;
    if let Some(((ender, variable), count)) = ender.and_then(|ender| Some((ender, variable_of(ender)?))).zip(count) {
        let (test, last) = rewriter.exit_test(ender, variable, count);
        looped.condition = Some(test);
        after = (!subject.looped.init.iter().any(|init| flow::declared_in(init).contains(iterator))).then_some(last);
    }
    let update = steps.into_iter().chain(ender.is_none().then(|| induction.update.clone())).reduce(c::comma);
    let mut stepped: Stmt = StmtKind::Loop(Box::new(looped)).into();
    stepped.replace(&mut |expr| update.clone().filter(|_| *expr == induction.update));
    subject.cx.remark(report(subject, &problem, &set, iterator));
    Ok((rewriter.before, stepped.as_loop().expect("only expressions were replaced").clone(), after))
}

fn step_of(induction: &Induction, invariance: &Invariance) -> Option<Sum> {
    let amount = match int_value(&induction.amount) {
        Some(amount) => Sum::constant(amount.try_into().ok()?),
        None => Sum::of(invariance.speculated(&induction.amount)?),
    };
    Some(Sum::default().plus(&amount, if induction.is_up { 1 } else { -1 }))
}

/// How many times the loop runs.
fn count_of(counted: &Counted, entry: &[Expr]) -> Option<Expr> {
    let ([bound], [_]) = (&counted.bounds[..], entry) else { return None };
    let (distance, amount) = (bound.distance(counted.induction.is_up)?, &counted.induction.amount);
    let steps = match &distance.kind {
        ExprKind::Binary(_, between, _) if bound.is_strict && int_value(amount) == Some(1) => between.clone(),
        _ if int_value(amount) == Some(1) => c::add(distance, c::int(1)),
        _ => c::add(c::div(distance, amount.clone()), c::int(1)),
    };
    Some(guarded(steps, entry))
}

struct Rewriter<'a> {
    problem: &'a Problem<'a>,
    iterator: &'a Symbol,
    before: Vec<Stmt>,
}

impl Rewriter<'_> {
    fn variable(&mut self, hint: &str, value: Expr) -> Symbol {
        let (variable, declaration) = c::temporary(hint, value);
        self.before.push(declaration);
        variable
    }

    /// `start + sum`, with the invariant part worked out before the loop.
    fn plus(&mut self, start: Option<Expr>, sum: &Sum, ty: IntType, hint: &str) -> Expr {
        match sum.as_constant() {
            Some(_) => sum.added_to(start, ty),
            None => Sum::of(c::name(&self.variable(hint, sum.added_to(None, ty)))).added_to(start, ty),
        }
    }

    fn declare(&mut self, candidate: &Candidate, entry: &[Expr]) -> Option<Symbol> {
        let first = |linear: &Linear| {
            let start = linear.slope.times(&Sum::of(c::name(self.iterator))).expect("one more factor adds no term");
            start.plus(&linear.offset, 1).added_to(None, linear.ty)
        };
        match candidate {
            Candidate::Iterator => None,
            Candidate::Counter(linear) => Some(self.variable("index", first(linear))),
            Candidate::Pointer(base, linear) => {
                let address = c::add(copy_expr(base), c::cast(linear.ty.to_signed(), first(linear)));
                Some(self.variable("cursor", guarded(address, entry)))
            }
        }
    }

    fn express(&mut self, used: &Use, server: &Candidate, variable: &Symbol) -> Expr {
        let (Candidate::Counter(from) | Candidate::Pointer(_, from)) = server else { return used.expr.clone() };
        let distance = used.linear.offset.plus(&from.offset, -1);
        let expressed = match (server, &used.base, distance.as_constant()) {
            (Candidate::Pointer(..), _, Some(elements)) => c::index(c::name(variable), c::int(elements)),
            (_, base, _) => {
                let value = self.plus(Some(c::name(variable)), &distance, from.ty, "offset");
                match base {
                    Some(base) if from.ty == IntType::size() => {
                        c::index(base.clone(), c::cast(from.ty.to_signed(), value))
                    }
                    Some(base) => c::index(base.clone(), value),
                    None => c::convert(used.own_type, value),
                }
            }
        };
        expressed.at(used.expr.span)
    }

    fn step(&mut self, candidate: &Candidate, variable: &Symbol) -> Option<Expr> {
        let Candidate::Counter(linear) = candidate else { return Some(c::advance(c::name(variable), 1)) };
        let by = self.plus(None, &linear.slope.times(&self.problem.step)?, linear.ty, "stride");
        Some(c::compound(BinaryOp::Add, c::name(variable), by))
    }

    /// The test of `ender` against its last value, and the statement that gives the iterator its own.
    fn exit_test(&mut self, ender: &Candidate, variable: &Symbol, count: Expr) -> (Expr, Stmt) {
        let count = c::name(&self.variable("count", count));
        let end = match ender {
            Candidate::Counter(linear) => {
                let op = if self.problem.stride(linear) == Some(1) { BinaryOp::Add } else { BinaryOp::Sub };
                c::binary(op, c::name(variable), c::convert(linear.ty, count.clone()))
            }
            // With no iteration the pointer is null, and nothing may be added to it.
            _ => guarded(c::add(c::name(variable), count.clone()), std::slice::from_ref(&count)),
        };
        let end = self.variable("end", end);
        let travelled = self.problem.step.times(&Sum::of(count)).expect("one more factor adds no term");
        let last = Sum::of(c::name(self.iterator)).plus(&travelled, 1).added_to(None, IntType::wide().to_unsigned());
        let last = c::cast(TypeName::of_value(&c::name(self.iterator)), last);
        (c::ne(c::name(variable), c::name(&end)), c::set(c::name(self.iterator), last))
    }
}

fn report(subject: &Subject, problem: &Problem, set: &[Candidate], iterator: &Symbol) -> Skip {
    let describe = |member: &Candidate| {
        let served = problem.uses.iter().filter(|used| problem.server(used, set) == Some(member));
        let served = served.map(|used| format!("`{}`", used.expr)).join(", ");
        match member {
            Candidate::Iterator => format!("`{}`", iterator.name),
            Candidate::Counter(_) => format!("a counter for {served}"),
            Candidate::Pointer(..) => format!("a pointer for {served}"),
        }
    };
    let [before, after] = [&[Candidate::Iterator], set].map(|set| problem.cost(set).unwrap_or_default());
    let chosen = set.iter().map(describe).join("; ");
    Diagnostic::new(Code::Choice, format!("{} now steps {chosen}", subject.description()))
        .label(subject.span, "")
        .note(format!("estimated instructions for them in each iteration: {after}, against {before} as written"))
}
