//! Consecutive statements with no loop between them: one copy for each jammed offset, in vector or scalar form.

use super::frame::Frame;
use super::placed::Placed;
use super::{Generator, Lowered, only_if, vector};
use crate::algebra::Cond;
use crate::isl::Set;
use crate::nest::{CellId, Place, Root};
use crate::syntax::build as c;
use crate::syntax::*;
use indexmap::IndexMap;
use itertools::Itertools;

/// The cells that live and die within one copy of the run.
pub type Temporaries = IndexMap<Symbol, TypeName>;

impl<'g> Generator<'g> {
    pub(super) fn run(&mut self, leaves: &[Placed<'g>], frame: &Frame) -> Lowered {
        let everywhere = frame.context.and(&frame.lane_bounds());
        let certain: Vec<&Cond> =
            leaves.iter().map(|leaf| &leaf.active).unique().filter(|active| everywhere.implies(active)).collect();
        let unguarded = |leaf: &Placed<'g>| Placed {
            active: if certain.contains(&&leaf.active) { Cond::TRUE } else { leaf.active.clone() },
            ..leaf.clone()
        };
        let leaves = leaves.iter().map(unguarded).collect_vec();
        let mut code = Vec::new();
        for copy in Frame::copies(&frame.jams) {
            let mut leaves = leaves.iter().map(|leaf| leaf.map(&copy)).collect_vec();
            let temporaries = self.temporaries(&mut leaves);
            let one = if frame.vector.is_some() {
                self.vector_run(&leaves, &temporaries, frame)
            } else {
                scalar_run(&leaves, &temporaries, frame)
            };
            self.account_for(&one)?;
            code.extend(one);
        }
        Ok(code)
    }

    fn temporaries(&self, leaves: &mut [Placed]) -> Temporaries {
        let mut symbols = IndexMap::<CellId, Symbol>::new();
        for site in leaves.iter_mut().flat_map(|leaf| &mut leaf.accesses) {
            if let Root::Cell(id) = site.access.place.root {
                let cell = self.nest.cell(id);
                let symbol =
                    symbols.entry(id).or_insert_with(|| Symbol::local(&cell.variable.name, cell.ty.ty.clone()));
                site.relocate(Place { root: Root::Object(symbol.clone()), path: site.access.place.path.clone() });
            }
        }
        symbols.into_iter().map(|(id, symbol)| (symbol, self.nest.cell(id).ty.clone())).collect()
    }

    /// Vector code where each statement runs in all lanes or in none, and a loop over the lanes elsewhere.
    fn vector_run(&mut self, leaves: &[Placed<'g>], temporaries: &Temporaries, frame: &Frame) -> Vec<Stmt> {
        let lanes = frame.vector.as_ref().expect("the frame has lanes");
        let by_lane = frame.knowing(&lanes.bounds());
        let mut uneven = Set::empty();
        let mut guards = IndexMap::new();
        for active in leaves.iter().map(|leaf| &leaf.active).unique().filter(|active| !active.is_true()) {
            let [some, missing] =
                [active.clone(), !active].map(|part| by_lane.context.and(&part).eliminate(|var| *var == lanes.var));
            uneven = uneven.union(&some.intersect(&missing)).coalesced();
            guards.insert(active, some);
        }
        let is_uneven = uneven.given(&frame.context);
        let one_by_one = || vec![lanes.each_lane(c::sequence(scalar_run(leaves, temporaries, &by_lane)))];
        if is_uneven.is_true() {
            return one_by_one();
        }
        let even = frame.context.subtract(&uneven);
        let guarded = leaves.iter().map(|leaf| Placed {
            active: guards.get(&leaf.active).map_or(Cond::TRUE, |some| some.given(&even)),
            ..leaf.clone()
        });
        let wide =
            vector::widen(&guarded.filter(|leaf| !leaf.active.is_false()).collect_vec(), temporaries, frame, self.cx);
        if is_uneven.is_false() {
            wide
        } else {
            vec![c::if_else(is_uneven.to_c(), c::sequence(one_by_one()), c::sequence(wide))]
        }
    }
}

fn scalar_run(leaves: &[Placed], temporaries: &Temporaries, frame: &Frame) -> Vec<Stmt> {
    let element = |place: &Place| frame.element(place);
    let mut code = Vec::new();
    for group in leaves.chunk_by(|a, b| a.active == b.active) {
        let guard =
            if group[0].active.is_true() { Cond::TRUE } else { Set::of(&group[0].active).given(&frame.context) };
        let mut statements = Vec::new();
        for leaf in group {
            statements.push(leaf.filled(&leaf.predicated(), &element));
            for (when, copy) in &leaf.copies_out {
                statements.extend(only_if(&Set::of(when).given(&frame.context), vec![leaf.filled(copy, &element)]));
            }
        }
        code.extend(only_if(&guard, statements));
    }
    with_declarations(code, temporaries)
}

/// Declares each temporary where it is first assigned, if that is outside any `if`, and at the top otherwise.
fn with_declarations(mut code: Vec<Stmt>, temporaries: &Temporaries) -> Vec<Stmt> {
    for (symbol, ty) in temporaries {
        let Some(first) = code.iter().position(|stmt| Node::from(stmt).mentions(symbol)) else { continue };
        match &code[first].kind {
            StmtKind::Expr(expr)
                if code[first].pragmas.is_empty()
                    && matches!(&expr.kind, ExprKind::Assign(None, target, _) if target.as_symbol() == Some(symbol)) =>
            {
                let ExprKind::Assign(_, _, value) = &expr.kind else { unreachable!("just matched") };
                code[first] = c::declare(ty, symbol, Some(value.clone())).at(code[first].span);
            }
            _ => code.insert(0, c::declare(ty, symbol, None)),
        }
    }
    if temporaries.is_empty() || code.is_empty() { code } else { vec![c::block(code)] }
}
