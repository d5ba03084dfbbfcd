//! Puts a broken dependence into words, with the first pair of iterations that shows it.

use super::legality::{Cause, Violation};
use super::{Leaf, Schedule};
use crate::algebra::{Poly, Var};
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::isl::Set;
use crate::nest::{Access, Nest, Root, Step};
use crate::sema::library;
use itertools::Itertools;
use std::collections::BTreeMap;

pub fn explain(violation: &Violation, schedule: &Schedule, nest: &Nest) -> Skip {
    let Violation { source, cause, .. } = *violation;
    let leaves = violation.leaves.map(|at| &schedule.leaves[at]);
    let Some(sink) = violation.sink else {
        return match cause {
            Cause::ThreadLocal => {
                let (name, span) = nest.statements[leaves[0].statement].thread_local().expect("the check found it");
                Diagnostic::new(Code::OrderedEffects, format!("each thread has its own `{name}`"))
                    .label(span, "used in the loop")
            }
            _ => Diagnostic::new(
                Code::OrderedEffects,
                format!("`{}` may not return, and code that may trap would run before it", source.name()),
            )
            .label(source.span, "may not return")
            .label(nest.statements[leaves[1].statement].body.span, "may trap"),
        };
    };
    let called = |access: &Access| access.names.last().map_or("this code".into(), |name| format!("`{name}`"));
    let both = |skip: Skip, first: &str, second: &str| {
        if source.span == sink.span {
            skip.label(source.span, first)
        } else {
            skip.label(source.span, first).label(sink.span, second)
        }
    };
    let special = [source, sink]
        .into_iter()
        .find(|access| matches!(access.place.root, Root::World | Root::Volatile | Root::Errno(_)));
    if let Some(assertion) = [source, sink].into_iter().find(|access| library::is_assertion_failure(&access.source)) {
        return Diagnostic::new(
            Code::OrderedEffects,
            "an `assert` can't be checked on entry, and could stop the program at another point",
        )
        .label(
            assertion.span,
            if assertion.span == assertion.source.span { "this assertion" } else { "asserted in this call" },
        )
        .help("check it in a loop of its own before the nest, or build with `-DNDEBUG`");
    }
    if let Some(access) = special {
        let message = match access.place.root {
            Root::Volatile => format!("accesses of the volatile `{}` would change their order", access.name()),
            Root::Errno(_) => format!("the order of the calls of {} decides the final `errno`", called(access)),
            _ if access.writes => format!("{} may have side effects, whose order would change", called(access)),
            _ => format!("{} may read what the nest writes", called(access)),
        };
        return both(Diagnostic::new(Code::OrderedEffects, message), "this must keep its place", "and so must this");
    }
    let name = source.name();
    let through = [source, sink]
        .into_iter()
        .find(|access| access.span != access.source.span)
        .map_or(String::new(), |access| format!(" through the call of {}", called(access)));
    let (earlier, later) =
        (if source.writes { "writes" } else { "reads" }, if source.writes && sink.reads { "reads" } else { "writes" });
    if cause == Cause::Unbounded || source.place.family() != sink.place.family() || source.place.root == Root::Unknown {
        let message = match name == sink.name() {
            true => format!("parts of `{name}` may overlap{through}, and their extent isn't known on entry"),
            false => {
                format!("`{name}` and `{}` may overlap{through}, and their extent isn't known on entry", sink.name())
            }
        };
        return both(
            Diagnostic::new(Code::MayOverlap, message),
            &format!("this {earlier} it"),
            &format!("this {later} it"),
        );
    }
    if cause == Cause::Possible {
        let message =
            format!("two iterations whose order would change may touch the same element of `{name}`{through}");
        let is_overlaid = |access: &Access| matches!(access.place.path.last(), Some(Step::Overlay(_)));
        let skip = Diagnostic::new(Code::MayOverlap, message).note(match is_overlaid(source) && is_overlaid(sink) {
            true => "the members of a union share their storage, and so do bit-fields",
            false => "the subscripts depend on data, or aren't affine in the iterators",
        });
        return both(skip, &format!("an iteration {earlier} it"), &format!("a later one may too, and {later} it"));
    }
    let message = match (earlier, later) {
        _ if source.reduction.is_some() && source.reduction == sink.reduction && source.ty.as_float().is_some() => {
            format!("the floating-point updates of `{name}` would come in another order, and round differently")
        }
        _ if leaves[0].levels.iter().any(|level| level.marks.parallel.is_some()) => {
            format!("two threads would share an element of `{name}`, and one writes it")
        }
        ("writes", "reads") => format!("`{name}` would be read before it is written"),
        ("reads", _) => format!("`{name}` would be overwritten before it is read"),
        _ => format!("the writes of `{name}` would come in another order"),
    };
    let reads_it = |access: &Access| access.reads && access.place == source.place;
    let is_delay = source.writes
        && sink.reads
        && source.place.path.is_empty()
        && !nest.statements[leaves[0].statement].accesses.iter().any(reads_it);
    let point = Point::first(&violation.pairs, leaves, nest);
    let (first, second) =
        (point.instance(leaves[0], source, earlier, false, nest), point.instance(leaves[1], sink, later, true, nest));
    let mut skip = Diagnostic::new(Code::ReversedDependence, message + &through);
    if is_delay {
        skip = skip.help(format!("if `{name}` only keeps a value for a later iteration, compute it there instead"));
    }
    let skip = if source.span == sink.span {
        skip.label(source.span, format!("{first}, and {second} later"))
    } else {
        skip.label(source.span, first).label(sink.span, second + " later")
    };
    point.distances(violation, schedule, nest).into_iter().fold(skip, |skip, note| skip.note(note))
}

/// Values of the parameters and of both instances' iterators.
struct Point(BTreeMap<Var, i128>);

impl Point {
    /// Small parameters, and then the first pair in source order.
    fn first(pairs: &Set, leaves: [&Leaf; 2], nest: &Nest) -> Point {
        let params = pairs.to_cond().vars().into_iter().filter(Var::is_param);
        let dimensions =
            |leaf: &Leaf| nest.dimensions(&nest.statements[leaf.statement].at.loops).cloned().collect_vec();
        let (mut set, mut values) = (pairs.clone(), BTreeMap::new());
        for var in params.chain(dimensions(leaves[0])).chain(dimensions(leaves[1]).iter().map(Var::twin)) {
            let value = Poly::from(&var);
            let roomy = var.is_param().then(|| set.and(&value.ge(8)).least_constant(&value)).flatten();
            let chosen = roomy
                .or_else(|| set.least_constant(&value))
                .or_else(|| set.and(&value.ge(0)).least_constant(&value))
                .or_else(|| set.greatest_constant(&value))
                .unwrap_or(0);
            set = set.and(&value.equals(chosen));
            values.insert(var, chosen);
        }
        Point(values)
    }

    fn value(&self, value: &Poly, is_twin: bool) -> Poly {
        if is_twin { value.twin() } else { value.clone() }.map_vars(&|var| self.0.get(var).map(|&value| value.into()))
    }

    /// "(i, j) = (1, 1) writes a[1][1]"
    fn instance(&self, leaf: &Leaf, access: &Access, verb: &str, is_twin: bool, nest: &Nest) -> String {
        let loops = nest.statements[leaf.statement].at.loops.iter().map(|&id| nest.source_loop(id)).collect_vec();
        let names = tuple(loops.iter().map(|looped| looped.dimension.symbol().name.to_string()));
        let values = tuple(loops.iter().map(|looped| self.value(&looped.value, is_twin).to_string()));
        let place = access.place.map(&|index| self.value(index, is_twin));
        let element = if place.is_printable() { place.to_string() } else { access.name().to_owned() };
        if loops.is_empty() { format!("this {verb} {element}") } else { format!("{names} = {values} {verb} {element}") }
    }

    fn distances(&self, violation: &Violation, schedule: &Schedule, nest: &Nest) -> Option<String> {
        let [a, b] = violation.leaves.map(|at| &schedule.leaves[at]);
        let [first, second] = [a, b].map(|leaf| &nest.statements[leaf.statement].at.loops);
        let old =
            first.iter().zip(second).take_while(|(a, b)| a == b).map(|(id, _)| nest.source_loop(*id)).collect_vec();
        let shared = schedule.shared_depth(violation.leaves[0], violation.leaves[1]);
        let new = a
            .levels
            .iter()
            .zip(&b.levels)
            .take(shared)
            .map(|(a, b)| (a, self.value(&b.value, true) - self.value(&a.value, false)))
            .collect_vec();
        let before = format!(
            "the distance in {} is {}",
            tuple(old.iter().map(|looped| looped.dimension.symbol().name.to_string())),
            tuple(
                old.iter()
                    .map(|looped| (self.value(&looped.value, true) - self.value(&looped.value, false)).to_string())
            )
        );
        let Some((leader, distance)) =
            new.iter().find(|(level, distance)| !distance.is_zero() || level.marks.multiply.is_some())
        else {
            return (!old.is_empty()).then(|| {
                format!("{before}; the two statements would be in separate loops, with the later one's first")
            });
        };
        let after = match leader.marks.block {
            _ if leader.marks.parallel.is_some() => {
                format!("iterations of `{}` would run on different threads", leader.name())
            }
            _ if leader.marks.multiply.is_some() => "a library would run the iterations in any order".to_owned(),
            _ if distance.as_constant()? * leader.step < 0 && leader.step < 0 => {
                format!("`{}` would count down", leader.name())
            }
            Some(block) if distance.as_constant()? * leader.step > 0 => {
                format!("{} iterations of `{}` would run together", block.width, leader.name())
            }
            _ => format!(
                "in {} it would be {}, so the later one would come first",
                tuple(new.iter().map(|(level, _)| level.name().to_owned())),
                tuple(new.iter().map(|(_, distance)| distance.to_string()))
            ),
        };
        Some(if old.is_empty() {
            format!("the two are in different loops; {}", after.replacen("it would", "their distance would", 1))
        } else {
            format!("{before}; {after}")
        })
    }
}

fn tuple(parts: impl Iterator<Item = String>) -> String {
    parts.exactly_one().unwrap_or_else(|mut parts| format!("({})", parts.join(", ")))
}
