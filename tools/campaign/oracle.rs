//! Small nests of constant size, whose clauses are judged by listing every iteration in the old order and the new.

use crate::dice::Dice;
use crate::kernel::{CLOSE, Item, Kernel, OPEN};
use crate::nests::ITERATORS;
use itertools::Itertools;

/// An element of `gb` or `gc`: two subscripts, each with a coefficient for each iterator and a constant.
#[derive(Clone)]
struct Element(&'static str, [(Vec<i64>, i64); 2]);

struct Statement {
    target: Element,
    sources: Vec<Element>,
}

/// One run of a statement.
struct Instance<'s> {
    statement: &'s Statement,
    iterators: Vec<i64>,
    /// Its place in each loop of the new nest, and then in the body.
    time: Vec<i64>,
}

impl Element {
    fn random(dice: &Dice, depth: usize, array: &'static str) -> Element {
        let is_plain = dice.percent(70);
        let subscript = |axis: usize| {
            let coefficient = |level| if is_plain { (level == axis).into() } else { dice.pick(&[0, 0, 1, 1, -1, 2]) };
            ((0..depth).map(coefficient).collect(), 24 + dice.pick(&[0, 0, 0, 1, -1, 2]))
        };
        Element(array, [subscript(0), subscript(1)])
    }

    fn at(&self, iterators: &[i64]) -> (&str, Vec<i64>) {
        let value =
            |(by, constant): &(Vec<i64>, i64)| constant + by.iter().zip(iterators).map(|(a, b)| a * b).sum::<i64>();
        (self.0, self.1.iter().map(value).collect())
    }

    fn text(&self) -> String {
        let subscript = |(by, constant): &(Vec<i64>, i64)| {
            let terms =
                by.iter().zip(ITERATORS).filter(|(by, _)| **by != 0).map(|(by, name)| format!(" + {by} * {name}"));
            format!("[{constant}{}]", terms.format(""))
        };
        format!("{}{}{}{CLOSE}", OPEN[2], self.0, self.1.iter().map(subscript).format(""))
    }
}

impl Instance<'_> {
    fn conflicts_with(&self, other: &Instance) -> bool {
        let writes_into = |a: &Instance, b: &Instance| {
            let written = a.statement.target.at(&a.iterators);
            b.statement.sources.iter().chain([&b.statement.target]).any(|element| element.at(&b.iterators) == written)
        };
        writes_into(self, other) || writes_into(other, self)
    }
}

pub fn kernel(dice: &Dice) -> Kernel {
    let (depth, is_triangular) = (dice.pick(&[2, 2, 3]), dice.percent(20));
    let sizes: Vec<i64> = (0..depth).map(|_| dice.pick(&[3, 4, 5])).collect();
    let element = |array| Element::random(dice, depth, array);
    let statement = |_| Statement {
        target: element(dice.pick(&["gc", "gc", "gb"])),
        sources: (0..dice.pick(&[1, 1, 2])).map(|_| element(dice.pick(&["gc", "gb"]))).collect(),
    };
    let statements: Vec<Statement> = (0..dice.pick(&[1, 1, 2])).map(statement).collect();
    let points = sizes
        .iter()
        .map(|size| 0..*size)
        .multi_cartesian_product()
        .filter(|point| !is_triangular || point[1] <= point[0]);
    let mut instances: Vec<Instance> = points
        .cartesian_product(statements.iter().zip(0..))
        .map(|(iterators, (statement, place))| Instance {
            statement,
            time: [&iterators[..], &[place]].concat(),
            iterators,
        })
        .collect();

    let fuses = statements.len() == 2 && dice.percent(30);
    if fuses {
        // The statements start in two nests, and `fuse` merges only the outermost loops.
        instances.sort_by_key(|instance| instance.time[depth]);
        instances.iter_mut().for_each(|instance| instance.time[1..].rotate_right(1));
    }
    let jam = (!fuses && dice.percent(10)).then(|| dice.pick(&[2, 3]));
    let clauses = match jam {
        Some(copies) => vec![format!("unroll_and_jam({copies})")],
        None if fuses => vec!["fuse".into()],
        None => reorder(dice, depth, is_triangular, &mut instances),
    };
    // A block must be right wherever it starts, since the ends of a loop are done in narrower ones.
    let stays_ahead = |a: &Instance, b: &Instance| match jam {
        Some(copies) => b.time[0] - a.time[0] >= copies || a.time[1..depth] <= b.time[1..depth],
        None => a.time < b.time,
    };
    let is_legal = instances.iter().array_combinations().all(|[a, b]| stays_ahead(a, b) || !a.conflicts_with(b));

    let line = |statement: &Statement| {
        let sources = statement.sources.iter().map(|source| format!("{} / 2", source.text())).format(" - ");
        Item::Line(format!("{} = {sources} + (i * 9 + j * 4 + {});", statement.target.text(), ITERATORS[depth - 1]))
    };
    let nest = |statements: &[Statement]| {
        (0..depth).rev().fold(statements.iter().map(line).collect(), |body, level| {
            let (name, end) = (ITERATORS[level], sizes[level]);
            let limit = if is_triangular && level == 1 { " && j <= i" } else { "" };
            vec![Item::Block(format!("for (int {name} = 0; {name} < {end}{limit}; {name}++)"), body, String::new())]
        })
    };
    let nest = statements.chunks(if fuses { 1 } else { 2 }).flat_map(nest).collect();
    Kernel { clauses, nest, limit: 10, is_legal: Some(is_legal), ..Kernel::default() }
}

/// Picks clauses, and gives each instance its time under them.
fn reorder(dice: &Dice, depth: usize, is_triangular: bool, instances: &mut [Instance]) -> Vec<String> {
    let mut names: Vec<String> = ITERATORS[..depth].iter().map(|name| name.to_string()).collect();
    let mut clauses = Vec::new();
    let is_skewed = dice.percent(30);
    if is_skewed {
        let by = dice.pick(&[1, 2, -1]);
        instances.iter_mut().for_each(|instance| instance.time[1] += by * instance.time[0]);
        clauses.push(format!("skew(j: {by} * i)"));
    }
    // Only in a rectangular nest is it fixed where tiles start.
    if !is_skewed && !is_triangular && dice.percent(40) {
        let (first, second) = (dice.pick(&[2, 3]), dice.pick(&[2, 3]));
        for Instance { time, .. } in instances.iter_mut() {
            *time = [&[time[0] / first, time[1] / second], &time[..]].concat();
        }
        names.splice(..0, ["i_tile".into(), "j_tile".into()]);
        clauses.push(format!("tile({first}, {second})"));
    }
    for _ in 0..dice.below(2) + usize::from(clauses.is_empty() || is_skewed) {
        let (a, b) = (dice.below(names.len()), dice.below(names.len()));
        let is_tile_of = |outer: &String, inner: &String| *outer == format!("{inner}_tile");
        let mut swapped = names.clone();
        swapped.swap(a, b);
        if a != b && !swapped.iter().array_combinations().any(|[outer, inner]| is_tile_of(inner, outer)) {
            instances.iter_mut().for_each(|instance| instance.time.swap(a, b));
            names = swapped;
            clauses.push(format!("interchange({}, {})", names[a.min(b)], names[a.max(b)]));
        } else {
            instances.iter_mut().for_each(|instance| instance.time[a] *= -1);
            clauses.push(format!("reverse({})", names[a]));
        }
    }
    clauses
}
