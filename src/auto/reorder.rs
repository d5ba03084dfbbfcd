//! Proposes changes of order that gain nothing alone, but make tiles and blocks legal: the openings of a plan.

use super::Machine;
use super::blocks::{Clauses, only};
use super::profile::Profile;
use crate::algebra::{Atom, Cond, Poly, Var};
use crate::isl::Set;
use crate::nest::{LoopId, Nest, Statement, Step};
use crate::pragma::{ClauseKind, Edit, Named};
use crate::schedule::{Band, Leaf, Level, Schedule};
use crate::syntax::build as c;
use crate::syntax::{BinaryOp, Expr, Symbol, SymbolKind, Type};
use itertools::Itertools;

pub struct Opening {
    /// The loop of the original schedule that it is for.
    pub band: Band,
    pub clauses: Clauses,
    /// The depth of the loop that blocks are then proposed for; none if it has its own.
    pub depth: Option<usize>,
}

pub fn openings(schedule: &Schedule, profile: &Profile, machine: &Machine) -> Vec<Opening> {
    let whole = Band { leaves: 0..schedule.leaves.len(), depth: 0 };
    let fusion = |band: &Band, loops: Vec<Band>| {
        Some(Opening { band: band.clone(), clauses: fused(schedule, &loops, profile)?, depth: Some(loops[0].depth) })
    };
    let mut all = Vec::from_iter(fusion(&whole, schedule.outermost()));
    for band in schedule.bands() {
        all.extend(fusion(&band, schedule.inside(&band)));
        let opening = |edits: Vec<Edit>, depth| Opening {
            band: band.clone(),
            clauses: edits.into_iter().map(Into::into).collect(),
            depth: Some(depth),
        };
        let leaves = &schedule.leaves[band.leaves.clone()];
        let local = [distributed(schedule, &band), wavefront(leaves, &band, profile), split(leaves, &band, profile)];
        all.extend(local.into_iter().flatten().map(|edit| opening(vec![edit], band.depth)));
        if band == whole {
            let embeddings = [false, true].into_iter().filter_map(|is_late| embedded(profile, is_late)).dedup();
            for text in embeddings {
                all.extend([0, 1].map(|depth| opening(vec![Edit::Schedule(text.clone())], depth)));
            }
            let panelled = panelled(profile, machine);
            all.extend(panelled.map(|clauses| Opening { band: band.clone(), clauses, depth: None }));
            all.extend(time_tiled(schedule, &band, profile, machine).map(|(edits, depth)| opening(edits, depth)));
        }
    }
    all
}

fn iterator(name: &str) -> Expr {
    c::name(&Symbol::fresh(name, Type::int(), SymbolKind::Undeclared))
}

/// Parts the statements of the one loop inside, which may want vectors along different loops.
fn distributed(schedule: &Schedule, band: &Band) -> Option<Edit> {
    let inner = schedule.inside(band).into_iter().exactly_one().ok()?;
    let is_mixed = inner.leaves.len() > 1 && schedule.inside(&inner).is_empty();
    is_mixed.then(|| Edit::Distribute(Some(Named::generated(schedule.level(&inner).name()))))
}

/// Neighbouring loops as one, so that each finds in the cache what the last has left. Each lags behind the others by as
/// much as it reads ahead.
fn fused(schedule: &Schedule, loops: &[Band], profile: &Profile) -> Option<Clauses> {
    const MAX_LAG: i128 = 8;
    let levels = || loops.iter().map(|band| schedule.level(band));
    let leaves = |band: &Band| &schedule.leaves[band.leaves.clone()];
    let is_shallow = |band: &Band| leaves(band).iter().all(|leaf| leaf.levels.len() <= band.depth + 2);
    let are_adjacent = loops.iter().tuple_windows().all(|(a, b)| a.leaves.end == b.leaves.start);
    (loops.len() > 1 && are_adjacent && loops.iter().all(is_shallow) && levels().all(|level| level.step == 1))
        .then_some(())?;
    // The fused loop covers all their ranges, and whatever lies between.
    let ends = |level: &Level| {
        let looped = profile.nest.source_loop(level.source);
        let (domain, is_outer) = (Set::of(&looped.domain), |var: &Var| *var != looped.dimension);
        Some([domain.least(&level.value, is_outer)?, domain.greatest(&level.value, is_outer)?])
    };
    let ranges: Vec<_> = levels().map(ends).collect::<Option<_>>()?;
    let is_near = |(a, b): (&Poly, &Poly)| (a - b).as_constant().is_some_and(|gap| gap.abs() <= MAX_LAG);
    ranges.iter().all(|range| range.iter().zip(&ranges[0]).all(is_near)).then_some(())?;
    let on = || Some(Named::generated(schedule.level(&loops[0]).name()));
    let outer = &schedule.leaves[loops[0].leaves.start].levels[..loops[0].depth];
    let together = Cond::all(outer.iter().map(|level| level.value.equals(level.value.twin())));
    let (mut clauses, mut lags) = (vec![Edit::Fuse(on(), Some(loops.len() as u32)).into()], Vec::<i128>::new());
    for later in loops {
        let mut lag = 0;
        for ((earlier, its_lag), dependence) in loops.iter().zip(&lags).cartesian_product(&profile.dependences) {
            let [from, to] = dependence.statements;
            if earlier.leaves.contains(&from) && later.leaves.contains(&to) && dependence.pairs.allows(&together) {
                let ahead = &schedule.level(earlier).value - schedule.level(later).value.twin();
                lag = lag.max(its_lag + dependence.pairs.and(&together).greatest_constant(&ahead)?);
            }
        }
        (lag <= MAX_LAG).then_some(())?;
        if lag > 0 {
            clauses.extend([only(leaves(later), profile)?, Edit::Shift(on(), c::int(lag as i64)).into()]);
        }
        lags.push(lag);
    }
    if clauses.len() > 1 {
        clauses.push(only(loops.iter().flat_map(leaves), profile)?);
    }
    Some(clauses)
}

/// Where both of two loops carry a recurrence, rows that each lag behind the last are independent.
fn wavefront(leaves: &[Leaf], band: &Band, profile: &Profile) -> Option<Edit> {
    leaves.iter().all(|leaf| leaf.levels.len() == band.depth + 2).then_some(())?;
    leaves.iter().map(|leaf| profile.loops_of(leaf)).all_equal().then_some(())?;
    let all = leaves.iter().collect_vec();
    let is_serial = |depth| profile.carried(&all, depth).iter().any(|dependence| dependence.sink.reduction.is_none());
    (is_serial(band.depth) && is_serial(band.depth + 1)).then_some(())?;
    let [outer, inner] = [0, 1].map(|at| leaves[0].levels[band.depth + at].name());
    Some(Edit::Skew(Some(Named::generated(inner)), c::mul(c::int(2), iterator(outer))))
}

/// An innermost loop that reads one element throughout, and also passes over it, is parallel on either side of it.
fn split(leaves: &[Leaf], band: &Band, profile: &Profile) -> Option<Edit> {
    leaves.iter().all(|leaf| leaf.levels.len() == band.depth + 1).then_some(())?;
    let (leaf, all) = (&leaves[0], leaves.iter().collect_vec());
    let own = &leaf.levels[band.depth];
    let crossing = profile.carried(&all, band.depth).into_iter().find_map(|dependence| {
        let [Some(Step::Index(written)), Some(Step::Index(read))] =
            [dependence.source, dependence.sink].map(|access| access.place.path.last())
        else {
            return None;
        };
        let at = &own.value + read - written;
        leaf.levels[..band.depth].iter().find(|outer| dependence.source.writes && outer.value == at)
    })?;
    let condition = c::binary(BinaryOp::Eq, iterator(own.name()), iterator(crossing.name()));
    Some(Edit::Split(Some(Named::generated(own.name())), condition))
}

fn name_of(nest: &Nest, id: LoopId) -> Option<&str> {
    let looped = nest.source_loop(id);
    let is_plain = looped.step.abs() == 1 && looped.value == Poly::from(&looped.dimension);
    looped.names.first().filter(|_| is_plain).map(|name| &**name)
}

/// A sum of variables as a user would write it.
fn linear_text(value: &Poly, nest: &Nest) -> Option<String> {
    let name = |var: &Var| match nest.loops.iter().position(|looped| looped.dimension == *var) {
        Some(at) => name_of(nest, LoopId(at)).map(str::to_owned),
        None => is_users(var, nest).then(|| var.symbol().name.to_string()),
    };
    let mut text = String::new();
    for (monomial, factor) in value.terms().sorted_by_key(|(monomial, _)| monomial.is_empty()) {
        text += if factor < 0 { "-" } else { "+" };
        text += &match (&monomial[..], factor.abs()) {
            ([], size) => size.to_string(),
            ([Atom::Var(var)], 1) => name(var)?,
            ([Atom::Var(var)], size) => format!("{size}*{}", name(var)?),
            _ => return None,
        };
    }
    Some(if text.is_empty() { "0".into() } else { text.trim_start_matches('+').into() })
}

/// Whether a pragma above the nest can name this parameter.
pub fn is_users(var: &Var, nest: &Nest) -> bool {
    var.is_param() && nest.evaluations.iter().all(|evaluation| evaluation.symbol != *var.symbol())
}

/// The text of a `schedule` clause that gives each statement this position.
fn schedule_text(nest: &Nest, position: impl Fn(usize, &Statement) -> Option<Vec<Poly>>) -> Option<String> {
    let first = nest.statements.first()?.number?;
    let mapping = |(at, statement): (usize, &Statement)| {
        let inputs: Vec<_> = statement.at.loops.iter().map(|&id| name_of(nest, id)).collect::<Option<_>>()?;
        let outputs: Vec<_> =
            position(at, statement)?.iter().map(|own| linear_text(own, nest)).collect::<Option<_>>()?;
        let number = statement.number?.checked_sub(first)?;
        inputs.iter().all_unique().then(|| format!("S{number}[{}] -> [{}]", inputs.join(","), outputs.join(",")))
    };
    Some(nest.statements.iter().enumerate().map(mapping).collect::<Option<Vec<_>>>()?.join("; "))
}

/// Makes a triangular nest perfect. A statement outside a loop becomes an iteration before the loop's first or after
/// its last; with `is_late`, always after.
fn embedded(profile: &Profile, is_late: bool) -> Option<String> {
    let nest = profile.nest;
    let deepest = nest.statements.iter().rev().map(|statement| &statement.at.loops).max_by_key(|loops| loops.len())?;
    let frame: Vec<&str> = deepest.iter().map(|&id| name_of(nest, id)).collect::<Option<_>>()?;
    let is_triangular = nest.loops.iter().any(|own| own.runs.vars().iter().filter(|var| !var.is_param()).count() > 1);
    let is_imperfect = nest.statements.iter().any(|statement| statement.at.loops != *deepest);
    (is_triangular && is_imperfect && frame.len() <= 3).then_some(())?;
    schedule_text(nest, |at, statement| {
        let own = &statement.at.loops;
        own.iter().all(|&id| name_of(nest, id).is_some_and(|name| frame.contains(&name))).then_some(())?;
        let (mut values, mut position, mut ended) = (Vec::<Poly>::new(), Vec::new(), 0_i128);
        for name in &frame {
            let is_it = |id: &&LoopId| name_of(nest, **id) == Some(name);
            let (other, id) = nest
                .statements
                .iter()
                .enumerate()
                .filter_map(|(other, near)| {
                    let shared = near.at.loops.iter().zip(own).take_while(|(a, b)| a == b).count();
                    Some(((std::cmp::Reverse(shared), other.abs_diff(at)), (other, *near.at.loops.iter().find(is_it)?)))
                })
                .min_by_key(|(distance, _)| *distance)?
                .1;
            let looped = nest.source_loop(id);
            let (forwards, is_outer) = (&looped.value * looped.step, |var: &Var| *var != looped.dimension);
            let bound = match () {
                _ if other == at => forwards,
                _ if other < at || is_late => Set::of(&looped.domain).greatest(&forwards, is_outer)? + 1,
                _ => Set::of(&looped.domain).least(&forwards, is_outer)? - 1,
            };
            let bound = bound.map_vars(&|var| {
                let outer = name_of(nest, LoopId(nest.loops.iter().position(|outer| outer.dimension == *var)?))?;
                values.get(frame.iter().position(|name| *name == outer)?).cloned()
            });
            ended += i128::from(other < at);
            values.push(&bound * looped.step);
            position.push(bound);
        }
        // What ends a loop makes the values that the other iterations beside it need, so it goes first.
        Some([position, vec![Poly::from(-ended)]].concat())
    })
}

/// Where the sums of a triangular nest feed each other, only the columns within one tile of the sum's loop do so.
/// Parted from those, the rest is a plain product.
fn panelled(profile: &Profile, machine: &Machine) -> Option<Clauses> {
    const PANEL: u32 = 64;
    let nest = profile.nest;
    let deepest = nest.statements.iter().position(|statement| statement.at.loops.len() == 3)?;
    let array = profile.bodies[deepest].references.iter().find(|own| own.is_in_memory())?.access.name();
    // A statement before the sum's loop starts its tiles one iteration early.
    let length = i64::from(PANEL) - i64::from(deepest > 0);
    let in_panel = |name| {
        c::binary(
            BinaryOp::Lt,
            iterator(name),
            c::add(c::mul(c::int(PANEL.into()), iterator("c2_tile")), c::int(length)),
        )
    };
    let on = |name: &str| Some(Named::generated(name));
    let names = |names: &[&str]| names.iter().map(|name| Named::generated(name)).collect_vec();
    let (rows, vectors) = machine.blocks()[0];
    let lanes = vectors * machine.lanes(profile.bodies[deepest].bytes);
    let parted = [
        Edit::Schedule(embedded(profile, false)?),
        Edit::Tile(vec![(on("c2"), PANEL)]),
        Edit::Interchange(names(&["c2_tile", "c0", "c1"])),
        Edit::Split(on("c1"), in_panel("c1")),
        Edit::Distribute(on("c0")),
        Edit::Split(on("c0"), in_panel("c0")),
    ];
    let promote = || Edit::Promote { array: None, on: None };
    let panel = [ClauseKind::Only(names(&["c1_1"])), Edit::UnrollAndJam(on("c0"), 8).into(), promote().into()];
    let product = [
        Edit::Tile(vec![(on("c1"), 32 * lanes)]),
        Edit::Interchange(names(&["c1_tile", "c0"])),
        Edit::UnrollAndJam(on("c0"), rows),
        Edit::Vectorize(on("c1"), Some(lanes)),
        promote(),
        Edit::Pack { array: Named::generated(array), on: on("c1_tile") },
    ];
    let (parted, product) = (parted.map(ClauseKind::from), product.map(ClauseKind::from));
    // Jamming a sum that is in a variable, and so in a buffer here, takes long to work out and gains little.
    let panel = if nest.cells.is_empty() { &panel[..] } else { &[] };
    Some([&parted, panel, &[ClauseKind::Only(names(&["c1_2"]))], &product].concat())
}

/// For sweeps that a time loop repeats: each lags behind the last by its reach, so that tiles can span many steps.
/// Also gives the depth of the innermost loop.
fn time_tiled(schedule: &Schedule, band: &Band, profile: &Profile, machine: &Machine) -> Option<(Vec<Edit>, usize)> {
    let (nest, sweeps) = (profile.nest, schedule.inside(band));
    let space = schedule.leaves.iter().map(|leaf| leaf.levels.len()).max()? - 1;
    let time = &nest.source_loop(schedule.level(band).source).dimension;
    let arrays = || profile.bodies.iter().flat_map(|body| &body.references).filter(|own| own.is_in_memory());
    let is_repeated = arrays().all(|own| !own.access.writes || !own.moves(time));
    (is_repeated && sweeps.len() > 1 && (1..=3).contains(&space)).then_some(())?;
    // Sweeps that don't depend on each other share a phase.
    let (mut phases, mut start) = (vec![None; nest.statements.len()], 0);
    let mut phase = 0;
    for sweep in &sweeps {
        let waits = |[from, to]: [usize; 2]| (start..sweep.leaves.start).contains(&from) && sweep.leaves.contains(&to);
        if profile.dependences.iter().any(|dependence| waits(dependence.statements)) {
            (phase, start) = (phase + 1, sweep.leaves.start);
        }
        phases[sweep.leaves.clone()].fill(Some(phase));
    }
    let coordinates = |statement: &Statement| {
        let own = nest.dimensions(&statement.at.loops[1..]).map(Poly::from).collect_vec();
        [vec![Poly::zero(); space - own.len()], own].concat()
    };
    let mut reach = 0;
    for dependence in &profile.dependences {
        let [from, to] = dependence.statements.map(|at| coordinates(&nest.statements[at]));
        for (from, to) in from.iter().zip(to) {
            reach = reach.max(dependence.pairs.greatest_constant(&(from - to.twin())).filter(|back| *back <= 8)?);
        }
    }
    // Rows stay whole where there are several, since short ones spend their time on starting and ending.
    let steps = |usual: u32| (usual * (machine.caches()[1] >> 10) / 512).clamp(2, 4 * usual);
    let sizes = [vec![32, 1024], vec![steps(8), 4], vec![steps(4), 2, 12]][space - 1].clone();
    let text = schedule_text(nest, |at, statement| {
        let step = Poly::from(time) * (phase + 1) + phases[at]?;
        let lagging = |(axis, own): (usize, Poly)| if axis < 2 { own + &step * reach } else { own };
        Some(
            [Poly::from(time)].into_iter().chain(coordinates(statement).into_iter().enumerate().map(lagging)).collect(),
        )
    })?;
    let tiles = sizes.iter().enumerate().map(|(at, size)| (Some(Named::generated(&format!("c{at}"))), *size));
    let apart = Edit::Distribute(Some(Named::generated(&format!("c{space}"))));
    Some((vec![Edit::Schedule(text), Edit::Tile(tiles.collect()), apart], sizes.len() + space))
}
