//! Writes a loop's first iterations out one by one, for `peel` and `unroll(full)`, following the variables that start
//! from a constant so as to substitute them and to decide the tests.

use super::facts::Facts;
use super::header::{self, Start};
use super::operands::Usage;
use super::simplify::Simplifier;
use super::subject::{Subject, ending_at};
use super::trips::see_through;
use crate::sema::constant::convert;
use crate::sema::effects::Effects;
use crate::sema::{Context, flow};
use crate::syntax::build as c;
use crate::syntax::copy::copy_expr;
use crate::syntax::*;
use indexmap::IndexSet;

/// Beyond this many undecided tests, they jump to the end instead of nesting.
const DEEPEST_NEST: usize = 32;

/// One iteration, before it is written.
pub struct Round {
    /// What the test before it gives, if that is known.
    pub passes: Option<bool>,
    at_test: Facts,
    in_body: Facts,
}

pub struct Unwinding<'a> {
    subject: &'a Subject<'a>,
    /// The variables whose values are followed.
    followed: IndexSet<Symbol>,
    /// The statements of the body that change them.
    body_updates: Vec<Expr>,
    /// The condition without its step and with helpers written out, and that step.
    test: Option<(Expr, Option<Expr>)>,
    facts: Facts,
    pub rounds: Vec<Round>,
}

impl<'a> Unwinding<'a> {
    /// `facts` hold throughout the loop.
    pub fn new(subject: &'a Subject<'a>, mut facts: Facts) -> Self {
        let (looped, cx) = (&subject.looped, subject.cx);
        let test = looped.condition.as_ref().map(header::without_step);
        let runs_through = !flow::has_continue(&looped.body) && !flow::has_labels(&looped.body);
        let (mut body_updates, mut others) = (Vec::new(), Effects::of_all(test.iter().map(|(test, _)| test), cx));
        let mut note = |expr: &Expr| match flow::as_update(expr) {
            Some((_, value)) => others.add(&Effects::of(&value, cx)),
            None => others.add(&Effects::of(expr, cx)),
        };
        header::steps(looped).into_iter().for_each(&mut note);
        let (simple, compound): (Vec<_>, Vec<_>) = looped
            .body
            .items()
            .iter()
            .partition(|item| runs_through && item.pragmas.is_empty() && matches!(item.kind, StmtKind::Expr(_)));
        for item in simple {
            let StmtKind::Expr(expr) = &item.kind else { continue };
            body_updates.extend(expr.chain(BinaryOp::Comma).into_iter().inspect(|part| note(part)).cloned());
        }
        others.add(&Effects::of_all(compound, cx));
        // The values are in terms of the variables as they were before any of them was set.
        let (mut followed, before) = (IndexSet::new(), facts.clone());
        for (variable, value) in starting_values(subject) {
            if let Some(value) = before.value(&see_through(&value, cx)).filter(|_| !others.may_write(&variable)) {
                facts.set(&variable, Some(value));
                followed.insert(variable);
            }
        }
        body_updates.retain(|update| flow::as_update(update).is_some_and(|(variable, _)| followed.contains(variable)));
        let test = test.map(|(test, step)| (see_through(&test, cx), step.cloned()));
        Unwinding { subject, followed, body_updates, test, facts, rounds: Vec::new() }
    }

    pub fn follows_any(&self) -> bool {
        !self.followed.is_empty()
    }

    fn is_tested(&self, round: usize) -> bool {
        round > 0 || self.subject.looped.form != LoopForm::DoWhile
    }

    /// Plans one more iteration, unless its test is sure to fail.
    pub fn extend(&mut self) -> bool {
        let test = self.test.clone().filter(|_| self.is_tested(self.rounds.len()));
        let passes = test.as_ref().map_or(Some(true), |(test, _)| self.facts.truth(test));
        if passes == Some(false) {
            return false;
        }
        let at_test = self.facts.clone();
        self.run(test.iter().filter_map(|(_, step)| step.as_ref()));
        let mut in_body = self.facts.clone();
        self.body_updates.iter().filter_map(flow::as_update).for_each(|(variable, _)| in_body.set(variable, None));
        self.run(self.body_updates.clone().iter().chain(header::steps(&self.subject.looped)));
        self.rounds.push(Round { passes, at_test, in_body });
        true
    }

    fn run<'e>(&mut self, updates: impl Iterator<Item = &'e Expr>) {
        for (variable, value) in
            updates.filter_map(flow::as_update).filter(|(variable, _)| self.followed.contains(*variable))
        {
            let value = self.facts.value(&value).and_then(|value| convert(value, variable.ty.as_int()?));
            self.facts.set(variable, value);
        }
    }

    /// The planned iterations, each body as `finish` leaves it, and then the rest of the loop if `goes_on`.
    pub fn write(&self, goes_on: bool, finish: impl Fn(Stmt) -> Stmt) -> Stmt {
        let (subject, cx) = (self.subject, self.subject.cx);
        let nests = self.rounds.iter().filter(|round| round.passes.is_none()).count() <= DEEPEST_NEST;
        let done = subject.break_label().or_else(|| (!nests).then(|| Symbol::label("done")));
        let write_round = |(index, round): (usize, &Round)| {
            let mut body = subject.iteration(done.as_ref());
            Simplifier { facts: &round.in_body, cx }.stmt(&mut body);
            (self.written_test(index, round.passes, &round.at_test), finish(body))
        };
        let written: Vec<_> = self.rounds.iter().enumerate().map(write_round).collect();
        let last_test = self.written_test(self.rounds.len(), Some(false), &self.facts).filter(|_| !goes_on);
        let nodes = written.iter().flat_map(|(test, body)| test.iter().map(Node::Expr).chain([Node::Stmt(body)]));
        let silent = self.silent(nodes.chain(last_test.iter().map(Node::Expr)).flat_map(Node::mentioned).collect());
        let is_spoken = |step: &&Expr| flow::as_update(step).is_none_or(|(variable, _)| !silent.contains(variable));
        let steps: Vec<&Expr> = header::steps(&subject.looped).into_iter().filter(is_spoken).collect();

        // Built from the end, so that each undecided test can enclose all that follows it.
        let mut reversed = self.ending(goes_on, &silent);
        reversed.extend(last_test.map(|test| c::stmt(c::discard(test))));
        for (round, (test, body)) in self.rounds.iter().zip(written).rev() {
            reversed.extend(steps.iter().rev().map(|step| c::stmt(copy_expr(step))).chain([body]));
            match (test, round.passes, &done) {
                (None, ..) => {}
                (Some(test), Some(_), _) => reversed.push(c::stmt(c::discard(test))),
                (Some(test), None, Some(done)) if !nests => {
                    reversed.push(c::if_then(c::not(test), StmtKind::Goto(done.clone()).into()));
                }
                (Some(test), None, _) => {
                    reversed = vec![c::if_then(test, c::block(reversed.into_iter().rev().collect()))]
                }
            }
        }
        let is_needed = |init: &Stmt| {
            let own = flow::declared_in(init);
            let is_used = |variable| reversed.iter().any(|stmt| Node::Stmt(stmt).mentioned().contains(variable));
            own.is_empty() || Start::of(&subject.looped, cx).is_none() || own.iter().any(is_used)
        };
        let init = subject.looped.init.clone().filter(is_needed);
        ending_at(init.into_iter().chain(reversed.into_iter().rev()).collect(), done.as_ref())
    }

    /// The test before an iteration, unless it is decided and has no effect.
    fn written_test(&self, round: usize, passes: Option<bool>, facts: &Facts) -> Option<Expr> {
        let test = copy_expr(self.subject.looped.condition.as_ref().filter(|_| self.is_tested(round))?);
        if !Effects::of(&test, self.subject.cx).is_pure() {
            return Some(test);
        }
        passes.is_none().then(|| Simplifier { facts, cx: self.subject.cx }.expr(&test, Usage::Test))
    }

    /// The followed variables that need no steps, since nothing sees them before the end.
    fn silent(&self, mut mentioned: IndexSet<Symbol>) -> IndexSet<Symbol> {
        let looped = &self.subject.looped;
        for step in header::steps(looped) {
            let own = flow::as_update(step).map(|(variable, _)| variable);
            mentioned.extend(Node::Expr(step).symbols().into_iter().filter(|symbol| Some(symbol) != own));
        }
        let own = looped.init.as_ref().map_or_default(flow::declared_in);
        let reaches_end =
            flow::exit_of(&looped.body).is_none() && self.rounds.iter().all(|round| round.passes.is_some());
        let is_silent = |variable: &&Symbol| {
            let is_unseen = !variable.escapes() && !mentioned.contains(*variable);
            is_unseen && (own.contains(*variable) || reaches_end) && self.facts.known(&c::name(variable)).is_some()
        };
        self.followed.iter().filter(is_silent).cloned().collect()
    }

    /// What follows the last planned iteration, last statement first.
    fn ending(&self, goes_on: bool, silent: &IndexSet<Symbol>) -> Vec<Stmt> {
        let looped = &self.subject.looped;
        let own = looped.init.as_ref().map_or_default(flow::declared_in);
        let stepped: IndexSet<Symbol> = looped.step.iter().flat_map(flow::assigned_in).collect();
        let behind =
            silent.iter().filter(|variable| stepped.contains(*variable) && (goes_on || !own.contains(*variable)));
        let catch_up = behind.map(c::name).filter_map(|name| Some(c::assign(name.clone(), self.facts.known(&name)?)));
        let init = catch_up.reduce(c::comma).map(c::stmt);
        if !goes_on {
            return init.into_iter().collect();
        }
        let rest = self.subject.main(Loop { init, ..looped.clone() });
        match &looped.condition {
            Some(test) if looped.form == LoopForm::DoWhile => vec![c::if_then(copy_expr(test), rest)],
            _ => vec![rest],
        }
    }
}

/// What the first clause sets or, for a loop with none, the statement just before it.
fn starting_values(subject: &Subject) -> Vec<(Symbol, Expr)> {
    let init = subject.looped.init.clone().or_else(|| statement_before(subject, subject.cx));
    let start = Start::of(&Loop { init, ..subject.looped.clone() }, subject.cx);
    start.into_iter().flat_map(|start| start.0).collect()
}

/// Only for a loop that was written with no first clause and isn't reshaped, or other code may stand between the two.
fn statement_before(subject: &Subject, cx: &Context) -> Option<Stmt> {
    Node::Stmt(&cx.function.body).find(|node| {
        let Node::Stmt(block) = node else { return None };
        let is_subject = |stmt: &Stmt| stmt.span == subject.span && stmt.pragmas.iter().all(|pragma| pragma.ours);
        let [before, written] = block.items().array_windows().find(|[_, next]| is_subject(next))?;
        let is_adjacent = subject.is_as_written && written.as_loop()?.init.is_none();
        (is_adjacent && before.pragmas.is_empty()).then(|| before.clone())
    })
}
