//! Calls: what the library is known to do, or the accesses of a body that this file defines.

use super::linear::Linear;
use super::raiser::Raiser;
use super::value::{Meaning, Reference, Value};
use super::variables::is_followed;
use super::{Access, Place, Root};
use crate::algebra::Poly;
use crate::pragma::Promise;
use crate::sema::effects::Effects;
use crate::sema::library::{self, Callee, Errno};
use crate::sema::{Context, flow};
use crate::syntax::build as c;
use crate::syntax::*;
use itertools::{Itertools, izip};

/// Calls nested deeper than this, and so recursive ones, are taken as unknown.
const MAX_CALL_DEPTH: usize = 3;

/// A callee with more nodes than this is taken as unknown.
const MAX_CALLEE_NODES: usize = 1500;
/// The same for one that itself calls unknown code.
const MAX_MURKY_NODES: usize = 100;

impl Raiser<'_> {
    pub(super) fn call(&mut self, source: &Expr, callee: &Expr, arguments: &[Expr]) -> Value {
        let earlier = self.accesses.len();
        let value = self.call_value(source, callee, arguments);
        // Where the call does what can't be placed, it may do so to any cell that it was lent.
        let made = &self.accesses[earlier..];
        if made.iter().any(|access| matches!(access.place.root, Root::World | Root::Unknown)) {
            let lent = made
                .iter()
                .filter(|access| matches!(access.place.root, Root::Cell(_)) && !access.reads && !access.writes);
            for Access { place, names, source, .. } in lent.cloned().collect_vec() {
                self.record(&source, &Reference { place: place.anywhere(), names }, true, true);
            }
        }
        value
    }

    fn call_value(&mut self, source: &Expr, callee: &Expr, arguments: &[Expr]) -> Value {
        let is_direct = callee.as_symbol().is_some_and(|function| !function.is_variable());
        let function = if is_direct { Value::data(callee.clone(), false) } else { self.evaluate(callee) };
        let values: Vec<Value> = arguments.iter().map(|argument| self.evaluate(argument)).collect();
        let operands: Vec<&Value> = values.iter().collect();
        let result =
            self.operate(&operands, |parts| source.with_kind(ExprKind::Call(function.expr.clone(), parts.to_vec())));
        let names: Vec<Name> = library::pointer_name(callee).map(Name::from).into_iter().collect();
        let touch = |raiser: &mut Self, root: Root, writes: bool| {
            raiser.record(source, &Reference { place: Place::whole(root), names: names.clone() }, !writes, writes)
        };
        let with_effects = Value::data(result.expr.clone(), true);
        match (library::library_name(source, self.cx), &values[..]) {
            (Some("expect"), [value, _]) => return Value { meaning: value.meaning.clone(), ..result },
            (Some("prefetch"), _) => return with_effects,
            (Some("abs" | "labs" | "llabs"), [value]) if value.expr.ty.promoted() == result.expr.ty => {
                let linear = self.linear(value, &arguments[0]);
                let magnitude = Linear::derived(linear.poly.greater(&-&linear.poly), linear.needs());
                return result.meaning(if magnitude.is_tame() { Meaning::Int(magnitude) } else { Meaning::None });
            }
            (Some(name @ ("memcpy" | "memmove" | "memset")), [to, from, count]) => {
                let count = self.linear_as(count, &arguments[2], IntType::size());
                if name != "memset" {
                    self.touch_bytes(from, &count, &arguments[1], false);
                }
                self.touch_bytes(to, &count, &arguments[0], true);
                return with_effects;
            }
            _ => {}
        }
        if let Some(bound) = self.generated_bound(callee, &values, arguments) {
            return result.meaning(Meaning::Int(bound));
        }
        match library::callee(source, self.cx) {
            Callee::Pure { errno: Errno::Untouched } => {
                // A promise of purity doesn't say that the function may be called early, or twice.
                let is_library = is_direct && !names.iter().any(|name| self.cx.promises.is_pure(name));
                Value {
                    closed: result.closed.filter(|_| is_library && self.here.call.is_none()),
                    effects: result.effects || function.effects,
                    ..with_effects
                }
            }
            Callee::Pure { errno } => {
                // Calls that may set either value keep their order, so a fixed one is left to the guard to try.
                let fixed = result.invariant().filter(|_| errno == Errno::Either && is_direct && !result.effects);
                if let Some(fixed) =
                    fixed.filter(|_| self.here.call.is_none()).and_then(|call| self.hoist(call, source, None))
                {
                    return Value::data(c::name(&fixed).at(source.span), true);
                }
                touch(self, Root::Errno(errno), true);
                with_effects
            }
            Callee::Reads => {
                touch(self, Root::World, false);
                Value { closed: None, ..result }
            }
            Callee::Defined(definition) if self.can_follow(source, &definition, arguments) => {
                self.follow(source, &definition, &values, arguments);
                Value { effects: result.effects || !Effects::of(source, self.cx).is_pure(), ..with_effects }
            }
            _ => {
                touch(self, Root::World, true);
                with_effects
            }
        }
    }

    /// The bounds that an earlier stage of clauses wrote with `hlo_min` and its kin.
    fn generated_bound(&mut self, callee: &Expr, values: &[Value], arguments: &[Expr]) -> Option<Linear> {
        let name = &callee.as_symbol().filter(|symbol| symbol.kind == SymbolKind::Helper && values.len() == 2)?.name;
        let operation: fn(&Poly, &Poly) -> Option<Poly> = match &**name {
            "hlo_min" => |a, b| Some(a.lesser(b)),
            "hlo_max" => |a, b| Some(a.greater(b)),
            "hlo_floor_div" => |a, b| Some(a.floor(b.as_constant()?)),
            _ => return None,
        };
        let (a, b) = (self.linear(&values[0], &arguments[0]), self.linear(&values[1], &arguments[1]));
        Some(Linear::derived(operation(&a.poly, &b.poly)?, [a.needs(), b.needs()].concat()))
    }

    fn can_follow(&self, call: &Expr, function: &Function, arguments: &[Expr]) -> bool {
        // A nested function shares the caller's variables.
        let is_nested = self.cx.function.span.contains(function.span);
        if self.is_moot || is_nested || !function.prototyped || function.parameters.len() != arguments.len() {
            return false;
        }
        // Unknown code hides all that is learnt beside it, unless a promise or a simple test rules it out.
        let is_murky = Effects::of(call, self.cx).runs_unknown_code
            && !self.cx.promises.0.iter().any(|promise| matches!(promise, Promise::Independent(_)));
        let (depth, nodes) = if is_murky { (1, MAX_MURKY_NODES) } else { (MAX_CALL_DEPTH, MAX_CALLEE_NODES) };
        self.here.calls < depth && Node::from(&function.body).size() <= nodes
    }

    /// Records the accesses of a callee's body as those of the call.
    fn follow(&mut self, call: &Expr, function: &Function, values: &[Value], arguments: &[Expr]) {
        if self.trial {
            return;
        }
        let outer_bindings = self.bindings.clone();
        let outer_skippable = std::mem::replace(&mut self.skippable, flow::assigned_in(&function.body));
        let mut by_value = self.by_value.clone();
        for (parameter, argument) in izip!(&function.parameters, arguments) {
            by_value.remove(parameter);
            if argument.as_symbol().is_some() && is_unchanged_struct(parameter, function, self.cx) {
                by_value.extend(self.locate(argument).1.map(|original| (parameter.clone(), original)));
            }
        }
        let outer_by_value = std::mem::replace(&mut self.by_value, by_value);
        let (earlier, certain) = (self.accesses.len(), self.here.certain && runs_to_its_end(function));
        self.locals.extend(function.parameters.iter().cloned());
        self.verbatim(|raiser| {
            raiser.here.certain = certain;
            let passed: Vec<Value> = izip!(&function.parameters, values, arguments)
                .map(|(parameter, value, argument)| {
                    raiser.convert(value.clone(), argument, &parameter.ty, TypeName::of(&parameter.ty.unqualified()))
                })
                .collect();
            raiser.here.call = raiser.here.call.or(Some(call.span));
            raiser.here.calls += 1;
            raiser.here.in_later_function |= function.span.start > raiser.cx.function.span.start;
            for (parameter, value, argument) in izip!(&function.parameters, &passed, arguments) {
                if is_followed(parameter) {
                    raiser.bind(parameter, value, argument);
                }
            }
            raiser.rewrite(&function.body);
        });
        // Promises and messages can then name the function.
        self.accesses[earlier..].iter_mut().for_each(|access| access.names.push(function.symbol.name.clone()));
        (self.bindings, self.skippable, self.by_value) = (outer_bindings, outer_skippable, outer_by_value);
    }
}

fn is_unchanged_struct(parameter: &Symbol, function: &Function, cx: &Context) -> bool {
    parameter.ty.as_record().is_some() && !parameter.escapes() && !Effects::of(&function.body, cx).may_write(parameter)
}

fn runs_to_its_end(function: &Function) -> bool {
    let items = function.body.items();
    let ends_in_return = matches!(items.last(), Some(Stmt { kind: StmtKind::Return(_), .. }));
    !flow::has_labels(&function.body)
        && items[..items.len() - usize::from(ends_in_return)].iter().all(|item| flow::exit_of(item).is_none())
}
