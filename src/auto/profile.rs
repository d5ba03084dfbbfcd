//! What the cost of any schedule depends on: trip counts, strides, operations and dependences.

use crate::algebra::{Cond, Poly, Var};
use crate::isl::Set;
use crate::nest::{Access, LoopId, Nest, Root, Statement, Step};
use crate::schedule::{Dependence, Leaf, dependences};
use crate::sema::{Context, constant};
use crate::syntax::{BinaryOp, ExprKind, Node, StmtKind};
use indexmap::IndexMap;
use itertools::Itertools;
use std::cell::RefCell;
use std::collections::HashMap;

/// The guess for a loop that slides a window over another loop's subscript, as a filter's taps do.
const WINDOW_TRIPS: f64 = 12.0;

pub struct Profile<'n> {
    pub nest: &'n Nest,
    pub bodies: Vec<Body<'n>>,
    pub dependences: Vec<Dependence<'n>>,
    trips: HashMap<Var, Trips>,
    carried: RefCell<HashMap<(usize, Cond), bool>>,
}

#[derive(Clone, Copy)]
pub struct Trips {
    pub count: f64,
    pub is_known: bool,
}

/// One statement.
#[derive(Default)]
pub struct Body<'n> {
    pub references: Vec<Reference<'n>>,
    /// Issue slots, with a multiply and an add as one.
    pub operations: f64,
    /// Those of them that are under an `if`.
    pub guarded: f64,
    /// Slots for what has no vector form, and so is repeated for each lane.
    pub scalar_operations: f64,
    /// Cycles, if each operation waits for the last.
    pub latency: f64,
    /// The size of the widest value that it computes.
    pub bytes: u32,
    pub has_call: bool,
}

pub struct Reference<'n> {
    pub access: &'n Access,
    pub bytes: f64,
    /// For each dimension that moves it.
    pub strides: IndexMap<Var, Stride>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Stride {
    /// To the next element, or the one before.
    Unit,
    /// By this much in this subscript.
    Far(usize, Poly),
}

impl<'n> Profile<'n> {
    pub fn of(nest: &'n Nest, cx: &'n Context) -> Profile<'n> {
        let bodies = nest.statements.iter().map(|statement| Body::of(statement, nest)).collect_vec();
        let known = nest.loops.iter().map(|looped| known_trips(&looped.domain, &looped.dimension)).collect_vec();
        let open = |statement: &Statement| statement.at.loops.iter().filter(|id| known[id.0].is_none()).count();
        // Nests of any depth tend to be run on about as much work.
        let usual = [4096.0, 4096.0, 2048.0, 1024.0, 160.0].get(nest.statements.iter().map(open).max().unwrap_or(0));
        let trips = nest.loops.iter().zip(&known).map(|(looped, known)| {
            let guess = if is_window(&looped.dimension, &bodies) { WINDOW_TRIPS } else { *usual.unwrap_or(&64.0) };
            (looped.dimension.clone(), Trips { count: known.unwrap_or(guess), is_known: known.is_some() })
        });
        let trips = trips.collect();
        Profile { nest, bodies, dependences: dependences(nest, cx), trips, carried: RefCell::default() }
    }

    pub fn trips(&self, dimension: &Var) -> Trips {
        self.trips[dimension]
    }

    pub fn loops_of(&self, leaf: &Leaf) -> &'n [LoopId] {
        &self.nest.statements[leaf.statement].at.loops
    }

    /// How often a statement runs.
    pub fn weight(&self, leaf: &Leaf) -> f64 {
        self.nest.dimensions(self.loops_of(leaf)).map(|dimension| self.trips(dimension).count).product()
    }

    /// For each level, the dimension that it steps through. A loop over tiles, or one that the statement is in for only
    /// one iteration, has none.
    pub fn dimensions(&self, leaf: &Leaf) -> Vec<Option<Var>> {
        let mut free = self.nest.dimensions(self.loops_of(leaf)).collect_vec();
        let mut claimed = vec![None; leaf.levels.len()];
        // A skewed level names several dimensions, so the plain ones claim theirs first.
        let by_simplicity = leaf.levels.iter().enumerate().sorted_by_key(|(_, level)| level.value.vars().len());
        for (depth, level) in by_simplicity.filter(|(_, level)| !level.value.has_division()) {
            let own = free.iter().rposition(|dimension| level.value.mentions(dimension));
            claimed[depth] = own.map(|at| free.remove(at).clone());
        }
        claimed
    }

    /// The dependences among these leaves between iterations that differ only at this depth.
    pub fn carried(&self, leaves: &[&Leaf], depth: usize) -> Vec<&Dependence<'n>> {
        let others =
            leaves[0].levels.iter().enumerate().filter(|(at, level)| *at != depth && !level.value.has_division());
        let own = &leaves[0].levels[depth].value;
        let along = Cond::all(others.map(|(_, level)| &level.value).sorted().map(|value| value.equals(value.twin())))
            & !own.equals(own.twin())
            & &leaves[0].cut
            & leaves[0].cut.twin();
        let is_carried = |(at, dependence): &(usize, &Dependence)| {
            dependence.statements.iter().all(|statement| leaves.iter().any(|leaf| leaf.statement == *statement))
                && !matches!(dependence.source.place.root, Root::Errno(_))
                && *self
                    .carried
                    .borrow_mut()
                    .entry((*at, along.clone()))
                    .or_insert_with(|| dependence.pairs.allows(&along))
        };
        self.dependences.iter().enumerate().filter(is_carried).map(|(_, dependence)| dependence).collect()
    }
}

fn known_trips(domain: &Cond, dimension: &Var) -> Option<f64> {
    let outer = domain.vars().into_iter().filter(|var| !var.is_param() && var != dimension);
    let together = Cond::all(outer.map(|var| Poly::from(&var).equals(&var.twin())));
    let span =
        Set::of(&(domain & domain.twin() & together)).greatest_constant(&(Poly::from(&dimension.twin()) - dimension));
    // A greater one only reflects the range of a type.
    span.filter(|span| *span < 1 << 14).map(|span| span as f64 + 1.0)
}

/// Whether it moves a subscript in step with a loop around it, and no store to an array.
fn is_window(dimension: &Var, bodies: &[Body]) -> bool {
    let references = || bodies.iter().flat_map(|body| &body.references).filter(|reference| reference.is_in_memory());
    let slides = |reference: &Reference| {
        let own = reference.strides.get(dimension);
        reference.strides.iter().take_while(|(outer, _)| *outer != dimension).any(|(_, stride)| Some(stride) == own)
    };
    references().any(slides) && !references().any(|reference| reference.access.writes && reference.moves(dimension))
}

impl<'n> Body<'n> {
    fn of(statement: &'n Statement, nest: &Nest) -> Body<'n> {
        let touching = statement.accesses.iter().filter(|access| access.reads || access.writes);
        let references = touching
            .filter(|access| !matches!(access.place.root, Root::Errno(_)))
            .map(|access| Reference::of(access, statement, nest));
        let mut body = Body { references: references.collect(), bytes: 1, ..Body::default() };
        let mut branches = Vec::new();
        Node::from(&statement.body).any_stmt(|stmt| {
            branches.extend(
                matches!(stmt.kind, StmtKind::If(..))
                    .then(|| stmt.children())
                    .into_iter()
                    .flatten()
                    .map(|branch| branch.span),
            );
            false
        });
        let (mut products, mut sums) = (0.0_f64, 0.0_f64);
        Node::from(&statement.body).any_expr(|expr| {
            let is_float = expr.ty.as_float().is_some();
            let (slots, cycles) = match &expr.kind {
                ExprKind::Binary(op, _, right) | ExprKind::Assign(Some(op), _, right) => match op {
                    BinaryOp::Div | BinaryOp::Rem if is_float => (9.0, 13.0),
                    BinaryOp::Div | BinaryOp::Rem if constant::int_value(right).is_some() => (4.0, 6.0),
                    BinaryOp::Div | BinaryOp::Rem => {
                        body.scalar_operations += 12.0;
                        (0.0, 14.0)
                    }
                    BinaryOp::Mul if is_float => {
                        products += 1.0;
                        (1.0, 3.0)
                    }
                    BinaryOp::Add | BinaryOp::Sub if is_float => {
                        sums += 1.0;
                        (1.0, 3.0)
                    }
                    BinaryOp::Mul => (1.0, 3.0),
                    _ => (0.6, 1.0),
                },
                ExprKind::Conditional(..) | ExprKind::Unary(..) | ExprKind::Step { .. } => (0.6, 1.0),
                ExprKind::Call(callee, _) => {
                    let name = callee.as_symbol().map_or("", |symbol| symbol.name.trim_start_matches("__builtin_"));
                    body.has_call |= !name.contains("abs");
                    match name {
                        "abs" | "labs" | "fabs" | "fabsf" => (0.6, 1.0),
                        "sqrt" | "sqrtf" => (12.0, 18.0),
                        _ => {
                            body.scalar_operations += 40.0;
                            (0.0, 20.0)
                        }
                    }
                }
                _ => (0.0, 0.0),
            };
            (body.operations, body.latency) = (body.operations + slots, body.latency + cycles);
            body.guarded += if branches.iter().any(|branch| branch.contains(expr.span)) { slots } else { 0.0 };
            if expr.ty.is_arithmetic() && (slots > 0.0 || matches!(expr.kind, ExprKind::Assign(..))) {
                body.bytes = body.bytes.max(expr.ty.size().unwrap_or(8) as u32);
            }
            false
        });
        body.operations -= products.min(sums);
        body
    }
}

impl<'n> Reference<'n> {
    fn of(access: &'n Access, statement: &Statement, nest: &Nest) -> Reference<'n> {
        let mut subscripts = Vec::new();
        access.place.for_each_poly(&mut |subscript| subscripts.push(subscript.clone()));
        let stride = |dimension: &Var| {
            if let Root::Cell(cell) = access.place.root {
                return nest.dimensions(&nest.cell(cell).loops).contains(dimension).then_some(Stride::Unit);
            }
            if !access.place.is_exact() {
                return Some(Stride::Far(usize::MAX, dimension.into()));
            }
            let slot = subscripts.iter().position(|subscript| subscript.mentions(dimension))?;
            let slope = subscripts[slot].linear_in(dimension).map_or(dimension.into(), |(slope, _)| slope);
            let is_last = slot + 1 == subscripts.len() && matches!(access.place.path.last(), Some(Step::Index(_)));
            let is_unit = is_last && slope.as_constant().is_some_and(|slope| slope.abs() == 1);
            Some(if is_unit { Stride::Unit } else { Stride::Far(slot, slope) })
        };
        let strides = nest.dimensions(&statement.at.loops).filter_map(|own| Some((own.clone(), stride(own)?)));
        Reference { access, bytes: access.ty.size().unwrap_or(8) as f64, strides: strides.collect() }
    }

    pub fn moves(&self, dimension: &Var) -> bool {
        self.strides.contains_key(dimension)
    }

    pub fn is_far(&self, dimension: &Var) -> bool {
        matches!(self.strides.get(dimension), Some(Stride::Far(..)))
    }

    pub fn is_in_memory(&self) -> bool {
        !matches!(self.access.place.root, Root::Cell(_)) && !self.access.is_named_scalar()
    }
}
