//! A nest's model as plain data, which outlives the model itself.

use super::space::Space;
use crate::algebra::Cond;
use crate::isl::Set;
use crate::nest::{Access, Nest, Root, Statement};
use crate::pragma::Factor;
use crate::schedule::{Dependence, Level, Schedule, dependences};
use crate::sema::Context;
use crate::source::Span;
use crate::syntax::print;
use itertools::Itertools;
use std::cell::RefCell;
use std::rc::Rc;

/// Where the driver leaves a study of each nest that it meets.
pub type Studies = Rc<RefCell<Vec<Study>>>;

/// Only `span` and `refusal` are filled for a nest that has no model.
#[derive(Debug, Default)]
pub struct Study {
    pub span: Span,
    pub statements: Vec<Described>,
    pub edges: Vec<Edge>,
    /// A heading, and a line for each part of each statement.
    pub schedules: Vec<(String, Vec<String>)>,
    pub space: Option<Space>,
    /// What the run-time check tests.
    pub guard: Vec<String>,
    /// Why the clauses were not applied.
    pub refusal: Option<String>,
}

#[derive(Debug)]
pub struct Described {
    pub name: String,
    pub code: String,
    pub domain: String,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub kind: &'static str,
    pub statements: [usize; 2],
    pub accesses: [String; 2],
    /// In the loops that the statements share, if there are any.
    pub distance: Option<String>,
    pub commutes: bool,
}

impl Study {
    /// `schedules` has the original, and then the result of each of `clauses`.
    pub fn of(nest: &Nest, schedules: &[Schedule], clauses: &[String], cx: &Context) -> Study {
        let names = statement_names(nest);
        let dependences = dependences(nest, cx);
        let headings = ["as written".to_owned()].into_iter().chain(clauses.iter().map(|text| format!("after {text}")));
        Study {
            statements: nest.statements.iter().zip(&names).map(|(own, name)| describe(own, name, nest, cx)).collect(),
            edges: dependences.iter().map(|dependence| edge(dependence, nest)).unique().collect(),
            schedules: headings.zip(schedules.iter().map(|schedule| positions(schedule, &names, nest))).collect(),
            space: Space::sample(nest, [&schedules[0], &schedules[schedules.len() - 1]], &dependences, &names),
            ..Study::default()
        }
    }
}

/// A statement that the model adds, such as the test of an `if` around a loop, is a `T`.
fn statement_names(nest: &Nest) -> Vec<String> {
    let name = |(at, own): (usize, &Statement)| own.number.map_or(format!("T{at}"), |number| format!("S{number}"));
    nest.statements.iter().enumerate().map(name).collect()
}

/// `S0[i, j]`
fn instance(name: &str, statement: &Statement, nest: &Nest) -> String {
    format!("{name}[{}]", nest.dimensions(&statement.at.loops).map(|var| &var.symbol().name).join(", "))
}

fn describe(statement: &Statement, name: &str, nest: &Nest, cx: &Context) -> Described {
    let code = match statement.body.span {
        span if span.is_none() => print::stmt(&statement.body),
        span => cx.unit.source().text(span).into_owned(),
    };
    let touched = |test: fn(&&Access) -> bool| statement.accesses.iter().filter(test).map(element).unique().collect();
    Described {
        name: name.to_owned(),
        code: code.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).join(" "),
        domain: format!("{{ {}{} }}", instance(name, statement, nest), such_that(&statement.at.domain)),
        reads: touched(|access| access.reads),
        writes: touched(|access| access.writes),
    }
}

fn such_that(condition: &Cond) -> String {
    if condition.is_true() { String::new() } else { format!(" : {condition}") }
}

fn element(access: &Access) -> String {
    match access.place.root {
        Root::World => format!("whatever {} reaches", access.name()),
        Root::Errno(_) => "errno".to_owned(),
        Root::Volatile => format!("volatile {}", access.name()),
        Root::Cell(_) => format!("private {}", access.name()),
        _ if access.place.is_printable() => access.place.to_string(),
        _ => access.source.to_string(),
    }
}

fn edge(dependence: &Dependence, nest: &Nest) -> Edge {
    let component = |bounds: &(Option<i128>, Option<i128>)| match *bounds {
        (Some(low), Some(high)) if low == high => low.to_string(),
        // Larger bounds only reflect the range of a type.
        (Some(low), Some(high)) if high - low < 1 << 20 => format!("{low}..{high}"),
        (Some(low), _) if low >= 0 => format!(">={low}"),
        (_, Some(high)) if high <= 0 => format!("<={high}"),
        _ => "*".to_owned(),
    };
    let distances = dependence.distances(nest);
    Edge {
        kind: dependence.kind(),
        statements: dependence.statements,
        accesses: [dependence.source, dependence.sink].map(element),
        distance: (!distances.is_empty()).then(|| format!("({})", distances.iter().map(component).join(", "))),
        commutes: dependence.commutes,
    }
}

/// `S0[i, j] -> [j, 1, i]`: each loop's number, between the places in the bodies where there is a choice.
fn positions(schedule: &Schedule, names: &[String], nest: &Nest) -> Vec<String> {
    let mut parts = vec![Vec::new(); schedule.leaves.len()];
    place_children(schedule, 0..schedule.leaves.len(), 0, &mut parts);
    let line = |(leaf, parts): (&crate::schedule::Leaf, Vec<String>)| {
        let statement = &nest.statements[leaf.statement];
        let cut = Set::of(&leaf.cut).given(&Set::of(&statement.at.domain));
        format!("{} -> [{}]{}", instance(&names[leaf.statement], statement, nest), parts.join(", "), such_that(&cut))
    };
    schedule.leaves.iter().zip(parts).map(line).collect()
}

fn place_children(schedule: &Schedule, leaves: std::ops::Range<usize>, depth: usize, parts: &mut [Vec<String>]) {
    let loops = schedule.loops_in(leaves.clone(), depth);
    let starts =
        leaves.clone().filter(|at| loops.iter().all(|band| !band.leaves.contains(at) || band.leaves.start == *at));
    let starts = starts.collect_vec();
    for at in leaves {
        parts[at].extend((starts.len() > 1).then(|| (starts.partition_point(|start| *start <= at) - 1).to_string()));
        parts[at].extend(schedule.leaves[at].levels.get(depth).map(numbering));
    }
    loops.into_iter().for_each(|band| place_children(schedule, band.leaves, depth + 1, parts));
}

/// `j_tile = j >> 3 {parallel}`
fn numbering(level: &Level) -> String {
    let (value, marks) = (level.value.to_string(), &level.marks);
    let block = |block: crate::schedule::Block| {
        format!("{} {}", if block.is_vector { "vectorize" } else { "unroll_and_jam" }, block.width)
    };
    let unroll = |(_, factor): &(_, Factor)| match factor {
        Factor::Times(times) => format!("unroll {times}"),
        Factor::Full => "unroll full".to_owned(),
    };
    let flags = [
        (level.step < 0, "down"),
        (level.is_peeled, "peeled"),
        (marks.coalesce.is_some(), "coalesce"),
        (marks.parallel.is_some(), "parallel"),
        (marks.idiom.or(marks.multiply).is_some(), "idiom"),
        (marks.extend.is_some(), "extend"),
        (!marks.promotes.is_empty(), "promote"),
        (!marks.prefetches.is_empty(), "prefetch"),
    ];
    let notes = (flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, word)| word.to_owned()))
        .chain(marks.block.map(block))
        .chain(marks.unrolls.iter().map(unroll))
        .chain(marks.packs.iter().map(|(_, array)| format!("pack {}", array.name)))
        .join("; ");
    let number = if value == level.name() { value } else { format!("{} = {value}", level.name()) };
    if notes.is_empty() { number } else { format!("{number} {{{notes}}}") }
}
