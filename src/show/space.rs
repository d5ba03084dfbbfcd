//! A corner of the iteration space of a nest of one or two loops, enumerated for small values of its parameters.

use crate::algebra::{Cond, Poly, Var};
use crate::isl::Set;
use crate::nest::Nest;
use crate::schedule::{Child, Dependence, Schedule};
use indexmap::IndexSet;
use itertools::Itertools;
use std::collections::BTreeMap;
use std::ops::Range;

const ROWS: usize = 12;
const COLUMNS: usize = 12;

/// With more statements, a picture has too few rows for each.
const MAX_STATEMENTS: usize = 4;

#[derive(Debug)]
pub struct Space {
    /// "n = 12"
    pub parameters: Vec<String>,
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    pub column_name: String,
    pub dots: Vec<Dot>,
    /// From a dot to the next one that depends on it, for each dependence.
    pub arrows: Vec<[usize; 2]>,
}

#[derive(Debug)]
pub struct Dot {
    pub row: usize,
    pub column: usize,
    /// Its place in the original order, and in the new one.
    pub turns: [usize; 2],
    pub tile: Option<usize>,
}

type Values = BTreeMap<Var, i128>;

struct Instance {
    statement: usize,
    /// Its numbers in the outer loop, which is 0 if there is none, and in the inner one.
    at: [i128; 2],
    /// Those of the parameters too.
    values: Values,
}

impl Space {
    /// Only the statements in the deepest loops are sampled.
    pub fn sample(
        nest: &Nest,
        schedules: [&Schedule; 2],
        dependences: &[Dependence],
        names: &[String],
    ) -> Option<Space> {
        let depth =
            nest.statements.iter().map(|own| own.at.loops.len()).max().filter(|depth| (1..=2).contains(depth))?;
        let deepest = nest.statements.iter().positions(|own| own.at.loops.len() == depth).collect_vec();
        (deepest.len() <= MAX_STATEMENTS).then_some(())?;
        let counts = &[ROWS / deepest.len(), COLUMNS][2 - depth..];
        let parameters = parameters(nest, &deepest, counts);
        let instances = deepest.iter().flat_map(|&at| instances(nest, at, counts, &parameters)).collect_vec();
        let window =
            |axis: usize, count| instances.iter().map(|own| own.at[axis]).sorted().dedup().take(count).collect_vec();
        let (outer, inner) = (window(0, ROWS), window(1, 2 * COLUMNS));
        let instances =
            instances.into_iter().filter(|own| outer.contains(&own.at[0]) && inner.contains(&own.at[1])).collect_vec();
        let rows = instances.iter().map(|own| (own.at[0], own.statement)).sorted().dedup().collect_vec();
        let loop_name = |statement: usize, at: usize| {
            let looped = nest.source_loop(nest.statements[statement].at.loops[at]);
            looped.names.first().unwrap_or(&looped.dimension.symbol().name).to_string()
        };
        let row_name = |&(number, statement): &(i128, usize)| {
            let number = (depth == 2).then(|| format!("{} = {number}", loop_name(statement, 0)));
            (depth == 1 || deepest.len() > 1).then(|| names[statement].clone()).into_iter().chain(number).join("  ")
        };
        let turns = schedules.map(|schedule| turns(schedule, &instances));
        let mut tiles = IndexSet::new();
        let dot = |(at, own): (usize, &Instance)| Dot {
            row: rows.partition_point(|row| *row < (own.at[0], own.statement)),
            column: inner.partition_point(|column| *column < own.at[1]),
            turns: [turns[0][at], turns[1][at]],
            tile: Some(tile_of(schedules[1], own))
                .filter(|tile| !tile.is_empty())
                .map(|tile| tiles.insert_full(tile).0),
        };
        (!instances.is_empty()).then(|| Space {
            parameters: parameters.iter().map(|(var, value)| format!("{} = {value}", var.symbol().name)).collect(),
            rows: rows.iter().map(row_name).collect(),
            columns: inner.iter().map(i128::to_string).collect(),
            column_name: deepest.iter().map(|&at| loop_name(at, depth - 1)).unique().join(", "),
            dots: instances.iter().enumerate().map(dot).collect(),
            arrows: dependences.iter().flat_map(|own| arrows(own, &instances, &turns[0])).unique().collect(),
        })
    }
}

/// The least values that give each loop `counts` iterations, as far as it can have them.
fn parameters(nest: &Nest, statements: &[usize], counts: &[usize]) -> Values {
    let mut set = Set::of(&nest.known());
    for at in statements.iter().map(|&at| &nest.statements[at].at) {
        for (dimension, count) in nest.dimensions(&at.loops).zip(counts) {
            let is_long = (Poly::from(&dimension.twin()) - dimension).ge(*count as i128 - 1);
            let roomy = set.intersect(&Set::of(&(&at.domain & at.domain.twin() & is_long)).params());
            set = if roomy.is_empty() { set } else { roomy };
        }
    }
    let all = statements.iter().flat_map(|&at| nest.statements[at].at.domain.vars()).filter(Var::is_param);
    let choose = |var: Var| {
        let value = Poly::from(&var);
        let chosen =
            set.and(&value.ge(0)).least_constant(&value).or_else(|| set.greatest_constant(&value)).unwrap_or(0);
        set = set.and(&value.equals(chosen));
        (var, chosen)
    };
    all.sorted().dedup().map(choose).collect()
}

/// Those among the first `counts` values of each dimension.
fn instances(nest: &Nest, statement: usize, counts: &[usize], parameters: &Values) -> Vec<Instance> {
    let at = &nest.statements[statement].at;
    let mut domain = Set::of(&at.domain.map(&|value| fixed(value, parameters)));
    let range = |(dimension, count): (&Var, &usize)| {
        let first = domain.least_constant(&dimension.into()).unwrap_or(0);
        domain = domain.and(&Poly::from(dimension).lt(first + *count as i128));
        (first..first + *count as i128).map(|value| (dimension.clone(), value)).collect_vec()
    };
    let points = nest.dimensions(&at.loops).zip(counts).map(range).multi_cartesian_product();
    let instance = |values: Values| {
        let mut numbers = at.loops.iter().rev().map(|&id| number(&nest.source_loop(id).value, &values));
        let [inner, outer] = [numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)];
        holds(&at.domain, &values).then_some(Instance { statement, at: [outer, inner], values })
    };
    points.filter_map(|point| instance(parameters.clone().into_iter().chain(point).collect())).collect()
}

/// A parameter that no bound uses, such as a distance, is 1.
fn fixed(value: &Poly, values: &Values) -> Poly {
    value.map_vars(&|var| values.get(var).copied().or(var.is_param().then_some(1)).map(Poly::from))
}

fn number(value: &Poly, values: &Values) -> i128 {
    fixed(value, values).constant_term()
}

fn holds(condition: &Cond, values: &Values) -> bool {
    condition.map(&|value| fixed(value, values)).is_true()
}

fn leaf_of(schedule: &Schedule, instance: &Instance) -> Option<usize> {
    schedule.leaves.iter().position(|leaf| leaf.statement == instance.statement && holds(&leaf.cut, &instance.values))
}

fn tile_of(schedule: &Schedule, instance: &Instance) -> Vec<(usize, i128)> {
    let levels = leaf_of(schedule, instance).into_iter().flat_map(|leaf| &schedule.leaves[leaf].levels);
    let tiles = levels.filter(|level| level.name().contains("_tile"));
    tiles.map(|level| (level.identity, number(&level.value, &instance.values))).collect()
}

/// An instance's number in each loop, negated where that runs backwards, then its leaf and its own index.
type Position = (Vec<i128>, usize, usize);

/// When each instance runs.
fn turns(schedule: &Schedule, instances: &[Instance]) -> Vec<usize> {
    let position = |(index, instance): (usize, &Instance)| {
        let leaf = leaf_of(schedule, instance)?;
        let levels = schedule.leaves[leaf].levels.iter();
        Some((levels.map(|level| number(&level.value, &instance.values) * level.step.signum()).collect(), leaf, index))
    };
    let positions = instances.iter().enumerate().filter_map(position).sorted().collect_vec();
    let mut turns = vec![0; instances.len()];
    let order = run(schedule, 0..schedule.leaves.len(), 0, &positions.iter().collect_vec());
    order.into_iter().enumerate().for_each(|(turn, index)| turns[index] = turn);
    turns
}

/// The instances in the order in which a loop's body runs them. A blocked loop takes several iterations at a time.
fn run(schedule: &Schedule, leaves: Range<usize>, depth: usize, positions: &[&Position]) -> Vec<usize> {
    let among = |leaves: &Range<usize>| positions.iter().copied().filter(|own| leaves.contains(&own.1)).collect_vec();
    let child = |child: Child| match child {
        Child::Run(leaves) => among(&leaves).into_iter().sorted().map(|position| position.2).collect_vec(),
        Child::Loop(band) => {
            let iterations = among(&band.leaves).into_iter().into_group_map_by(|position| position.0[depth]);
            let iterations = iterations.into_iter().sorted().map(|(_, positions)| positions).collect_vec();
            let blocks = iterations.chunks(schedule.level(&band).marks.block.map_or(1, |block| block.width as usize));
            blocks.flat_map(|block| run(schedule, band.leaves.clone(), depth + 1, &block.concat())).collect()
        }
    };
    schedule.children(leaves, depth).into_iter().flat_map(child).collect()
}

fn arrows(dependence: &Dependence, instances: &[Instance], turns: &[usize]) -> Vec<[usize; 2]> {
    let pairs = dependence.pairs.eliminate(Var::is_unknown).to_cond();
    let of = |side: usize| instances.iter().positions(move |own| own.statement == dependence.statements[side]);
    let twins = |at: usize| instances[at].values.iter().map(|(var, value)| (var.twin(), *value)).collect::<Values>();
    let sinks = of(1).sorted_by_key(|&at| turns[at]).map(|at| (at, twins(at))).collect_vec();
    let arrow = |source: usize| {
        let depends = pairs.map(&|value| fixed(value, &instances[source].values));
        let (sink, _) = sinks.iter().find(|(sink, values)| turns[*sink] > turns[source] && holds(&depends, values))?;
        Some([source, *sink])
    };
    of(0).filter_map(arrow).collect()
}
