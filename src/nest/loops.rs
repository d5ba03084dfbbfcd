//! Loops: as dimensions of the model if they are counted, and otherwise as part of a statement.

use super::inductions::{Trial, change};
use super::linear::Linear;
use super::needs::Use;
use super::raiser::{Binding, Raiser};
use super::trips::{Count, not_counted};
use super::value::{Closed, Meaning};
use super::*;
use crate::algebra::{Cond, Poly, Var};
use crate::diagnostics::Skip;
use crate::sema::{flow, foreign};
use crate::syntax::build as c;
use crate::syntax::*;

impl Raiser<'_> {
    /// Says whether the loop became a dimension of the model.
    pub(super) fn raise_loop(&mut self, stmt: &Stmt, looped: &Loop) -> bool {
        let key = std::ptr::from_ref(looped);
        if !flow::is_wrapper(looped) && !self.lessons.uncounted.contains_key(&key) {
            let (scope, bindings) = (self.privates.len(), self.bindings.clone());
            let outcome = self.obstacle(stmt, looped).map_or_else(|| self.counted_loop(stmt, looped), Err);
            self.privates.truncate(scope);
            let Err(cause) = outcome else { return true };
            self.lessons.uncounted.insert(key, cause);
            self.bindings = bindings;
        }
        false
    }

    fn obstacle(&self, stmt: &Stmt, looped: &Loop) -> Option<Skip> {
        if let Some(pragma) = stmt.pragmas.iter().find(|pragma| !pragma.ours) {
            return Some(foreign::needs_loop(pragma, "its loop"));
        }
        if let Some(exit) = flow::exit_of(&looped.body) {
            let keyword = match exit.kind {
                StmtKind::Break => "break",
                StmtKind::Return(_) => "return",
                _ => "goto",
            };
            let help = "`unroll`, `peel`, `unswitch` and `hoist` work on such a loop; for other clauses, fold the exit into the loop's bounds";
            return Some(
                not_counted(format!("`{keyword}` can leave the loop early"))
                    .label(exit.span, "leaves the loop")
                    .help(help),
            );
        }
        let mut header = looped
            .init
            .iter()
            .map(Node::from)
            .chain([&looped.condition, &looped.step].into_iter().flatten().map(Node::from));
        if header.any(|part| super::scratch::outlasts_statement(part, self.cx)) {
            let skip = not_counted("the loop's header makes a compound literal or a type that its body may use");
            return Some(skip.label(stmt.span, "").help("declare it before the loop"));
        }
        let init = looped.init.as_ref()?;
        match &init.kind {
            StmtKind::Declaration(declaration) if !self.can_dissolve(init, declaration) => {
                let name = &declaration.declarators.first()?.symbol.name;
                Some(
                    not_counted(format!("`{name}` is volatile, has its address taken, or is named in another pragma"))
                        .label(stmt.span, "declared by this loop"),
                )
            }
            _ => None,
        }
    }

    fn counted_loop(&mut self, stmt: &Stmt, looped: &Loop) -> Result<(), Skip> {
        looped.init.iter().for_each(|init| self.raise_item(init));
        let trial = self.try_iteration(looped);
        self.sight_first_test(looped);
        let count = self.count(looped, &trial, true)?;

        let names = flow::loop_names(looped);
        let iterator = flow::iterators(looped).into_iter().find_map(|variable| {
            let induction = trial
                .inductions
                .get(&variable)
                .filter(|induction| induction.is_tested && induction.growth.is_zero())?;
            let Meaning::Int(start) = &induction.start.meaning else { return None };
            let (first, step) =
                (&start.poly + &induction.lead, induction.step.as_constant().filter(|step| *step != 0)?);
            (first.is_affine() && !first.any_var(Var::is_unknown)).then_some((variable, start.clone(), first, step))
        });
        let iterator = iterator.filter(|(variable, start, ..)| {
            self.commit(&start.needs_for(variable.ty.as_int().map_or(128, IntType::bits)), Use::Bound)
        });
        let dimension = Var::iterator(names.first().map_or("k", |name| name));
        let (first, step) = iterator.as_ref().map_or((Poly::zero(), 1), |(_, _, first, step)| (first.clone(), *step));
        let k = if step.abs() == 1 { (Poly::from(&dimension) - &first) * step } else { Poly::from(&dimension) };
        let (value, runs) = (first + &k * step, count.runs(&k));
        let id = LoopId(self.nest.loops.len());
        let (domain, is_hidden) = (&self.here.domain & &runs, looped.naming == Naming::Hidden);
        self.nest.loops.push(SourceLoop {
            dimension,
            value: value.clone(),
            step,
            domain,
            runs: runs.clone(),
            names,
            span: stmt.span,
            is_hidden,
        });

        let (statements, assignments) = (self.nest.statements.len(), self.assignments.len());
        self.under(&runs, true, |raiser| {
            raiser.here.loops.push(id);
            raiser.enter_iteration(&trial, &k);
            raiser.privatize(stmt, looped);
            raiser.privatize_scratch(looped);
            let test = |raiser: &mut Self| looped.condition.iter().for_each(|condition| raiser.step_in_test(condition));
            if looped.form != LoopForm::DoWhile {
                test(raiser);
            }
            if let Some((variable, start, ..)) = &iterator {
                raiser.name_iterator(variable, start, &value);
            }
            raiser.raise_items(std::slice::from_ref(&looped.body));
            looped.step.iter().for_each(|step| raiser.raise_expr(step, step.span.or(stmt.span)));
            if looped.form == LoopForm::DoWhile {
                test(raiser);
            }
            raiser.verify_inductions(looped, &trial, &k);
            if raiser.nest.statements.len() == statements {
                raiser.raise_statement(&[], stmt.span, false, |_| Some(StmtKind::Empty.into()));
            }
        });
        // An induction's value at the exit replaces all that it had in the loop.
        let inside = self.assignments.split_off(assignments);
        self.assignments.extend(inside.into_iter().filter(|(variable, ..)| !trial.inductions.contains_key(variable)));
        self.leave_loop(looped, &trial, Some(&count));
        Ok(())
    }

    /// The first test runs even if the body doesn't, which makes it safe for the guard to load its bounds.
    fn sight_first_test(&mut self, looped: &Loop) {
        let (bindings, assignments) = (self.bindings.clone(), self.assignments.len());
        if looped.form != LoopForm::DoWhile || flow::exit_of(&looped.body).is_none() {
            looped.condition.iter().for_each(|condition| self.step_in_test(condition));
        }
        self.bindings = bindings;
        self.assignments.truncate(assignments);
    }

    /// Does what a loop's test does to variables, as in `while (n--)`.
    fn step_in_test(&mut self, condition: &Expr) {
        let earlier = self.accesses.len();
        let value = self.evaluate(condition);
        self.truth(&value, condition);
        self.accesses.truncate(earlier);
    }

    /// The iterator is simply the loop's value, and a signed one is taken not to overflow.
    fn name_iterator(&mut self, variable: &Symbol, start: &Linear, value: &Poly) {
        let ty = variable.ty.as_int().expect("an iterator is an integer");
        let mut linear = start.combine(start, value.clone()).computed_in(ty);
        if linear.needs().iter().all(|need| need.is_overflow) {
            linear = Linear::exact(value);
        }
        let closed = self.bindings[variable].closed.as_ref().map(|_| Closed::varying(c::convert(ty, value.to_c())));
        self.bindings.insert(variable.clone(), Binding { closed, meaning: Meaning::Int(linear) });
    }

    fn enter_iteration(&mut self, trial: &Trial, k: &Poly) {
        self.lose_others(trial);
        for (variable, induction) in &trial.inductions {
            let moved = self.moved(variable, &induction.start, &induction.after(k));
            self.bindings.insert(variable.clone(), moved);
        }
    }

    fn lose_others(&mut self, trial: &Trial) {
        self.forget(trial.others.keys());
        let pointers = trial.others.iter().filter(|(_, binding)| binding.meaning != Meaning::None);
        self.bindings.extend(pointers.map(|(variable, binding)| (variable.clone(), binding.clone())));
    }

    /// The trial took needs on trust, so the real run must confirm each step.
    fn verify_inductions(&mut self, looped: &Loop, trial: &Trial, k: &Poly) {
        for (variable, induction) in &trial.inductions {
            let expected = self.moved(variable, &induction.start, &induction.after(&(k + 1)));
            let actual = self.bindings[variable].clone();
            let needs = match (&actual.meaning, variable.ty.as_int()) {
                (Meaning::Int(linear), Some(ty)) => linear.needs_for(ty.bits()),
                _ => Vec::new(),
            };
            let usage = if induction.is_tested { Use::Bound } else { Use::Data };
            if !change(&expected, &actual).is_some_and(|error| (error * 2).is_zero()) || !self.commit(&needs, usage) {
                self.lessons.irregular.insert((std::ptr::from_ref(looped), variable.clone()));
            }
        }
    }

    fn leave_loop(&mut self, looped: &Loop, trial: &Trial, count: Option<&Count>) {
        self.lose_others(trial);
        // A trial takes it on trust that a triangular loop's count isn't negative.
        let total = count.map(|count| {
            let is_plain = || self.trial || self.proves(&(&count.enters & count.last.ge(-1)));
            if !count.last.is_invariant() && is_plain() { &count.last + 1 } else { count.total() }
        });
        for (variable, induction) in &trial.inductions {
            let last_test = if looped.form == LoopForm::DoWhile { Poly::zero() } else { induction.lead.clone() };
            let distance = total.as_ref().map(|total| induction.after(total) + last_test);
            // With no count, a `break` may come in the middle of an iteration.
            let distance = distance.filter(Poly::is_tame).unwrap_or_else(|| Poly::from(&Var::unknown(None, None)));
            let moved = self.moved(variable, &induction.start, &distance);
            self.rebind(variable, moved);
        }
    }

    /// A loop inside a statement. If it is counted, its accesses still get bounds.
    pub(super) fn inner_loop(&mut self, stmt: &Stmt, looped: &Loop) -> Loop {
        if !self.trial && self.here.call.is_none() && looped.naming != Naming::Hidden {
            let nested = || {
                not_counted("it is inside a statement that can't be taken apart")
                    .label(stmt.span, "inside a `switch`, an uncounted loop, or the scope of a label, array or type")
            };
            let cause = self.lessons.uncounted.get(&std::ptr::from_ref(looped)).cloned().unwrap_or_else(nested);
            self.nest.uncounted.push(Uncounted { names: flow::loop_names(looped), span: stmt.span, cause });
        }
        let init = looped.init.as_ref().and_then(|init| {
            self.under(&Cond::TRUE, true, |raiser| {
                raiser.here.verbatim = true;
                raiser.rewrite(init)
            })
        });
        let trial = self.try_iteration(looped);
        self.sight_first_test(looped);
        let count = self.count(looped, &trial, false).ok();
        let mut rewritten = Loop {
            init,
            naming: if looped.naming == Naming::Hidden {
                Naming::Hidden
            } else {
                Naming::Given(flow::loop_names(looped))
            },
            ..looped.clone()
        };
        if !self.trial {
            let k = Var::unknown(Some(Poly::zero()), count.as_ref().map(|count| count.last.clone()));
            self.counters.extend(count.is_some().then(|| k.clone()));
            let k = Poly::from(&k);
            self.verbatim(|raiser| {
                raiser.here.domain = &raiser.here.domain & k.facts();
                raiser.enter_iteration(&trial, &k);
                let test = |raiser: &mut Self| {
                    looped.condition.as_ref().map(|condition| raiser.loop_condition(condition, count.is_some()))
                };
                if looped.form != LoopForm::DoWhile {
                    rewritten.condition = test(raiser);
                }
                rewritten.body = raiser.rewrite_arm(&looped.body);
                if flow::has_continue(&looped.body) {
                    raiser.forget(&flow::assigned_in(&looped.body));
                }
                rewritten.step = looped.step.as_ref().and_then(|step| raiser.discard(step));
                if looped.form == LoopForm::DoWhile {
                    rewritten.condition = test(raiser);
                }
                raiser.verify_inductions(looped, &trial, &k);
            });
        }
        self.leave_loop(looped, &trial, count.as_ref().filter(|_| flow::exit_of(&looped.body).is_none()));
        rewritten
    }

    /// A counted loop's test runs once more than its body, even when the body doesn't run at all.
    fn loop_condition(&mut self, condition: &Expr, is_counted: bool) -> Expr {
        let earlier = self.accesses.len();
        let rewritten = self.evaluate(condition).expr;
        if is_counted {
            let is_outer = |part: &&Cond| !part.vars().iter().any(Var::is_unknown);
            for access in self.accesses[earlier..].iter_mut().filter(|access| !access.place.is_exact()) {
                access.domain = Cond::all(access.domain.conjuncts().iter().filter(is_outer).cloned());
            }
        }
        rewritten
    }
}
