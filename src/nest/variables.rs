//! Reading and assigning variables, and what is known of them where paths meet.

use super::linear::Linear;
use super::raiser::{Binding, Bindings, Raiser};
use super::value::{Closed, Meaning, Reference, Truth, Value};
use super::*;
use crate::algebra::{Cond, Poly};
use crate::sema::flow;
use crate::syntax::build as c;
use crate::syntax::*;

/// Whether the raiser follows this variable's value.
pub fn is_followed(variable: &Symbol) -> bool {
    let is_number = variable.ty.as_int().is_some_and(|ty| ty.rank != Rank::Int128);
    let is_pointer =
        variable.ty.is_pointer() && !variable.ty.element().is_some_and(|element| element.qualifiers.volatile);
    variable.is_variable() && !variable.escapes() && !variable.ty.qualifiers.volatile && (is_number || is_pointer)
}

impl Raiser<'_> {
    pub(super) fn bind_entry_values(&mut self) {
        let declared = flow::declared_in(self.whole);
        for variable in self.written.iter().filter(|variable| is_followed(variable) && !declared.contains(*variable)) {
            let Value { closed, meaning, .. } = self.fixed_variable(variable);
            // The guard runs before any assignment, but the new code doesn't, so it can't rely on a variable that stays.
            match self.is_tracked(variable) {
                true => self.bindings.extend([(variable.clone(), Binding { closed, meaning })]),
                false => self.bind_snapshot(variable),
            }
        }
    }

    fn bind_snapshot(&mut self, variable: &Symbol) {
        let value = c::name(variable);
        match self.hoist(&value, &value, None) {
            Some(snapshot) => {
                let meaning = match self.fixed_variable(&snapshot).meaning {
                    Meaning::Pointer(reference) => Meaning::Pointer(Reference::new(reference.place, &variable.name)),
                    meaning => meaning,
                };
                self.bindings.insert(variable.clone(), Binding { closed: None, meaning });
            }
            None => self.forget([variable]),
        }
    }

    /// The value that a variable has on entry.
    pub(super) fn fixed_variable(&mut self, variable: &Symbol) -> Value {
        let meaning = match variable.ty.kind {
            TypeKind::Int(ty) if ty.rank != Rank::Int128 => Meaning::Int(Linear::exact(self.param_var(variable))),
            TypeKind::Pointer(_) => {
                Meaning::Pointer(Reference::new(Place::first_of(Root::Pointer(c::name(variable))), &variable.name))
            }
            _ => Meaning::None,
        };
        Value::of_closed(Closed::fixed(c::name(variable)), meaning)
    }

    pub(super) fn is_tracked(&self, variable: &Symbol) -> bool {
        is_followed(variable)
            && self.written.contains(variable)
            && !self.lessons.untracked.contains(variable)
            && self.here.call.is_none()
    }

    pub(super) fn untrack(&mut self, variable: &Symbol) {
        if !self.trial && self.is_tracked(variable) {
            self.lessons.untracked.insert(variable.clone());
        }
    }

    pub(super) fn is_live_after_nest(&mut self, variable: &Symbol) -> bool {
        let is_inner = self.locals.contains(variable) || self.dissolved.contains(variable);
        !is_inner && *self.live_after.entry(variable.clone()).or_insert_with(|| (self.is_live)(variable))
    }

    pub(super) fn read_variable(&mut self, name: &Expr, variable: &Symbol) -> Value {
        let is_constant = variable.ty.qualifiers.constant && !variable.ty.qualifiers.volatile;
        let changes =
            self.written.contains(variable) || self.locals.contains(variable) || variable.ty.qualifiers.volatile;
        if !changes && !variable.ty.is_array() && (!variable.escapes() || (is_constant && self.here.call.is_none())) {
            return Value { expr: name.clone(), ..self.fixed_variable(variable) };
        }
        let Binding { closed, meaning } = self.bindings.get(variable).cloned().unwrap_or_default();
        let meaning = match meaning {
            Meaning::Pointer(reference) => Meaning::Pointer(reference.also_named(&variable.name)),
            meaning => meaning,
        };
        match closed {
            Some(closed) if self.is_tracked(variable) => Value::of_closed(closed, meaning),
            _ if is_followed(variable) => {
                self.untrack(variable);
                let (target, _) = self.lvalue(name);
                Value::data(self.touch(name, target, true, false), false).meaning(meaning)
            }
            _ => self.load(name),
        }
    }

    /// Gives a followed variable a value that already has its type. Says whether the assignment can vanish.
    pub(super) fn bind(&mut self, variable: &Symbol, value: &Value, source: &Expr) -> bool {
        let meaning = match variable.ty.as_int() {
            Some(_) => Meaning::Int(self.linear(value, source)),
            None => value.meaning.clone(),
        };
        if value.closed.is_none() || value.effects || self.here.verbatim {
            self.untrack(variable);
        }
        let closed = value.closed.clone().filter(|_| self.is_tracked(variable));
        self.rebind(variable, Binding { closed, meaning });
        self.is_tracked(variable)
    }

    /// Keeps the variables whose closed forms would bring a division from an outer loop into this statement.
    pub(super) fn keep_quotients(&mut self, body: &Stmt) {
        let Some(innermost) = self.nest.dimensions(&self.here.loops).last().map(|own| own.symbol().clone()) else {
            return;
        };
        let divides = |part: &Expr| matches!(&part.kind, ExprKind::Binary(BinaryOp::Div | BinaryOp::Rem, _, by) if crate::sema::constant::int_value(by).is_none());
        let is_computed = |value: &Expr| {
            let mut found = false;
            Node::from(body).walk(&mut |node| {
                found |= matches!(node, Node::Expr(part) if part == value);
                !matches!(node, Node::Expr(part) if matches!(part.kind, ExprKind::Index(..)))
            });
            found
        };
        let is_costly = |closed: &Closed| {
            let parts = Node::from(&closed.expr);
            closed.varies && parts.any_expr(divides) && !parts.mentions(&innermost) && is_computed(&closed.expr)
        };
        let costly = self.bindings.iter().filter(|(_, binding)| binding.closed.as_ref().is_some_and(is_costly));
        for variable in costly.map(|(variable, _)| variable.clone()).collect::<Vec<_>>() {
            self.untrack(&variable);
        }
    }

    pub(super) fn rebind(&mut self, variable: &Symbol, binding: Binding) {
        if !self.trial && self.is_tracked(variable) && self.is_live_after_nest(variable) {
            match binding.closed.as_ref().filter(|_| self.here.certain) {
                Some(closed) => {
                    let moment = self.now();
                    self.assignments.push((variable.clone(), moment, closed.expr.clone()));
                }
                None => self.untrack(variable),
            }
        }
        self.bindings.insert(variable.clone(), binding);
    }

    pub(super) fn forget<'s>(&mut self, variables: impl IntoIterator<Item = &'s Symbol>) {
        for variable in variables.into_iter().filter(|variable| is_followed(variable)) {
            let meaning =
                variable.ty.as_int().map_or(Meaning::None, |ty| Meaning::Int(super::arithmetic::unknown_of(ty)));
            self.bindings.insert(variable.clone(), Binding { closed: None, meaning });
        }
    }

    /// Runs the two arms of a branch, and joins what they know.
    pub(super) fn branch<A, B>(
        &mut self,
        test: &Value,
        truth: &Truth,
        then: impl FnOnce(&mut Self) -> A,
        otherwise: impl FnOnce(&mut Self) -> B,
    ) -> (A, B) {
        let before = self.bindings.clone();
        let first = self.under(&truth.when_true, truth.is_decided(), then);
        let after_then = std::mem::replace(&mut self.bindings, before);
        let second = self.under(&truth.when_false, truth.is_decided(), otherwise);
        self.join(test, truth, after_then);
        (first, second)
    }

    fn join(&mut self, test: &Value, truth: &Truth, after_then: Bindings) {
        for (variable, then) in after_then {
            let Some(otherwise) = self.bindings.get(&variable).filter(|otherwise| **otherwise != then).cloned() else {
                continue;
            };
            let closed = (|| {
                let parts = [test.closed.as_ref()?, then.closed.as_ref()?, otherwise.closed.as_ref()?];
                let chosen = c::conditional(parts[0].expr.clone(), parts[1].expr.clone(), parts[2].expr.clone());
                Closed::over(c::convert(variable.ty.as_int()?, chosen), parts)
            })();
            let meaning = chosen_meaning(truth, &then.meaning, &otherwise.meaning);
            self.forget([&variable]);
            let binding = &mut self.bindings[&variable];
            if meaning != Meaning::None {
                binding.meaning = meaning;
            }
            binding.closed = closed;
        }
    }
}

fn indicator(condition: &Cond) -> Poly {
    Poly::select(condition, &1.into(), &0.into())
}

/// A choice between rows, as in `y > 0 ? row - width : row`, keeps the stride as a factor.
fn chosen(condition: &Cond, then: &Poly, otherwise: &Poly) -> Poly {
    let distance = then - otherwise;
    if !otherwise.is_affine() && distance.is_invariant() {
        otherwise + distance * indicator(condition)
    } else {
        Poly::select(condition, then, otherwise)
    }
}

/// What is known of `condition ? then : otherwise`.
pub fn chosen_meaning(truth: &Truth, then: &Meaning, otherwise: &Meaning) -> Meaning {
    match (then, otherwise) {
        (Meaning::Int(a), Meaning::Int(b)) if truth.exact => {
            let chosen = chosen(&truth.when_true, &a.poly, &b.poly);
            // An arm's needs bind only where it is chosen.
            let only_if = |condition, arm: &Linear| -> Vec<_> {
                arm.needs()
                    .iter()
                    .map(|need| need.map(&|value| Poly::select(condition, value, &0.clamp(need.low, need.high).into())))
                    .collect()
            };
            let linear =
                Linear::derived(chosen, [only_if(&truth.when_true, a), only_if(&truth.when_false, b)].concat());
            if linear.is_tame() { Meaning::Int(linear) } else { Meaning::None }
        }
        (Meaning::Pointer(a), Meaning::Pointer(b)) if a.place.root == b.place.root => {
            let distance = a.place.distance_from(&b.place).filter(|distance| truth.exact && distance.is_invariant());
            let by = distance.map(|distance| distance * indicator(&truth.when_true)).filter(Poly::is_tame);
            let place = by.map_or_else(|| a.place.anywhere(), |by| b.place.advanced(&by));
            Meaning::Pointer(a.moved(place))
        }
        _ => Meaning::None,
    }
}
