//! The values that the nest leaves in variables that are read after it.

use super::raiser::Raiser;
use super::*;
use crate::algebra::{Cond, Var};
use crate::isl::Set;
use crate::sema::constant;
use crate::syntax::build as c;
use crate::syntax::{BinaryOp, Expr, ExprKind, IntType, Symbol};
use itertools::Itertools;

impl Raiser<'_> {
    pub(super) fn settle_final_values(&mut self) {
        let assignments = std::mem::take(&mut self.assignments);
        for (variable, moment, value) in &assignments {
            let rivals =
                assignments.iter().filter(|(other, ..)| other == variable).map(|(_, moment, _)| moment).collect_vec();
            let last = self.last_instance(moment, &rivals);
            if last.is_empty() {
                continue;
            }
            let value = self.nest.dimensions(&moment.loops).fold(value.clone(), |value, dimension| {
                let at = last.least(&dimension.into(), Var::is_param).expect("a counted loop is bounded");
                value.substitute(dimension.symbol(), &c::convert(IntType::wide(), at.to_c()))
            });
            let when = last.params().given(&Set::of(&Cond::TRUE));
            self.nest.finals.push(Final { variable: variable.clone(), when, value: sparing_null(&value) });
        }
        for cell in std::mem::take(&mut self.live_cells) {
            self.copy_out(cell);
        }
    }

    /// The instance at `moment` that no instance of a rival follows.
    fn last_instance(&self, moment: &Moment, rivals: &[&Moment]) -> Set {
        let own = self.nest.dimensions(&moment.loops).collect_vec();
        rivals.iter().rev().fold(Set::of(&moment.domain), |last, rival| {
            let followed = last.and(&(rival.domain.twin() & self.nest.precedes(moment, rival)));
            last.subtract(&followed.eliminate(|var| !var.is_param() && !own.contains(&var))).coalesced()
        })
    }

    /// Has each write of the cell in its loop's last iteration go on to the variable itself.
    fn copy_out(&mut self, cell: CellId) {
        let Cell { variable, loops, .. } = self.nest.cell(cell);
        let looped = self.nest.source_loop(*loops.last().expect("only loops have live cells"));
        let moment = Moment { loops: loops.clone(), clock: 0, domain: looped.domain.clone() };
        let (variable, last) = (variable.clone(), self.last_instance(&moment, &[&moment]));
        for statement in &mut self.nest.statements {
            let Some(write) = statement
                .accesses
                .iter()
                .find(|access| access.writes && access.place.root == Root::Cell(cell))
                .cloned()
            else {
                continue;
            };
            let when = last.given(&Set::of(&statement.at.domain));
            let [from, to] = [(); 2].map(|()| Symbol::local(&variable.name, variable.ty.clone()));
            let read = Access {
                hole: Some(from.clone()),
                reads: true,
                writes: false,
                domain: &statement.at.domain & &when,
                reduction: None,
                ..write
            };
            let place = Place::whole(Root::Object(variable.clone()));
            statement.accesses.push(Access {
                hole: Some(to.clone()),
                place,
                reads: false,
                writes: true,
                ..read.clone()
            });
            statement.accesses.push(read);
            statement.copies_out.push((when, c::set(c::name(&to), c::name(&from))));
        }
    }
}

/// A pointer that never moved may be null, and C doesn't allow even 0 to be added to that.
fn sparing_null(value: &Expr) -> Expr {
    match &value.kind {
        ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), start, moves)
            if start.ty.is_pointer() && moves.ty.as_int().is_some() && !constant::is_constant(moves) =>
        {
            let start = sparing_null(start);
            c::conditional(c::ne(moves.clone(), c::int(0)), c::binary(*op, start.clone(), moves.clone()), start)
        }
        _ => value.clone(),
    }
}
