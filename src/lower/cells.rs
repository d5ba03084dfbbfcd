//! Storage for private variables. Each is declared as far in as the new order allows, and expanded over the loops and
//! lanes that now run between its definition and its uses.

use super::buffer::Span;
use super::frame::Frame;
use super::placed::Placed;
use super::{Generator, Lowered, Refusal};
use crate::algebra::{Poly, Var};
use crate::diagnostics::{Code, Diagnostic};
use crate::nest::{CellId, Place, Root};
use crate::syntax::Symbol;
use crate::syntax::build as c;
use itertools::Itertools;

impl<'g> Generator<'g> {
    /// Declares the cells that can't be left to an inner loop or to one run of statements.
    pub(super) fn bind_cells(&mut self, leaves: &mut [Placed<'g>], frame: &Frame) -> Lowered {
        let cell_of = |place: &Place| if let Root::Cell(cell) = place.root { Some(cell) } else { None };
        let uses = leaves.iter().enumerate().flat_map(|(at, leaf)| {
            leaf.accesses.iter().filter_map(move |site| Some((cell_of(&site.access.place)?, at)))
        });
        let mut code = Vec::new();
        for (cell, users) in uses.unique().into_group_map().into_iter().sorted_by_key(|(cell, _)| cell.0) {
            if !self.can_wait(cell, &users, leaves, frame) {
                code.extend(self.bind_cell(cell, &users, leaves, frame)?);
            }
        }
        Ok(code)
    }

    fn can_wait(&self, cell: CellId, users: &[usize], leaves: &[Placed], frame: &Frame) -> bool {
        let (depth, own) = (frame.depth(), self.nest.dimensions(&self.nest.cell(cell).loops).collect_vec());
        let is_one_child = leaves[users[0]..=users[users.len() - 1]].iter().map(|leaf| leaf.var_at(depth)).all_equal();
        let mut values = users.iter().map(|&user| leaves[user].loops.get(depth).map(|(_, level)| &level.value));
        // A lane of a vector has no address to lend.
        let variable = &self.nest.cell(cell).variable;
        let needs_memory = frame.vector.is_some() && variable.escapes() && variable.ty.is_arithmetic();
        is_one_child
            && !needs_memory
            && match values.all_equal_value() {
                // Each iteration of that loop has cells of its own.
                Ok(Some(value)) => !value.any_var(|var| !var.is_param() && !own.contains(&var)),
                Ok(None) => {
                    own.iter().all(|dimension| users.iter().map(|&user| value_of(dimension, &leaves[user])).all_equal())
                }
                Err(_) => false,
            }
    }

    fn bind_cell(&mut self, id: CellId, users: &[usize], leaves: &mut [Placed<'g>], frame: &Frame) -> Lowered {
        let cell = self.nest.cell(id);
        let is_fixed = |dimension: &&Var| {
            let mut values = users.iter().map(|&user| value_of(dimension, &leaves[user]));
            values
                .all_equal_value()
                .is_ok_and(|value| !value.any_var(|var| !frame.is_fixed(var) && !frame.is_lane(var)))
        };
        let (fixed, free): (Vec<&Var>, Vec<&Var>) = self.nest.dimensions(&cell.loops).partition(is_fixed);
        let first = &leaves[users[0]];
        let lanes = frame
            .lanes()
            .into_iter()
            .filter(|(lane, _)| fixed.iter().any(|dimension| value_of(dimension, first).mentions(lane)));
        let mut axes: Vec<(Vec<Poly>, Poly)> =
            lanes.map(|(lane, width)| (vec![Poly::from(&lane); users.len()], i128::from(width).into())).collect();
        for dimension in free {
            let uses = users
                .iter()
                .map(|&user| (leaves[user].active.clone(), value_of(dimension, &leaves[user]).clone()))
                .collect_vec();
            let unbounded = || {
                Refusal(
                    None,
                    Diagnostic::new(
                        Code::LimitExceeded,
                        format!("`{}` would need a buffer of unknown size", cell.variable.name),
                    ),
                )
            };
            let span = Span::of(&uses, frame).ok_or_else(unbounded)?;
            axes.push((uses.iter().map(|(_, value)| value - &span.origin).collect(), span.length));
        }
        // The subscript that a vector moves along comes last.
        let is_vector = |var: &Var| {
            frame.vector.iter().any(|lanes| lanes.var == *var)
                || first.loops.iter().any(|(own, level)| {
                    own == var && level.marks.block.is_some_and(|block| block.is_vector) && !frame.is_fixed(own)
                })
        };
        axes.sort_by_key(|(subscripts, _)| subscripts[0].any_var(is_vector));

        let mut code = Vec::new();
        let places = if axes.is_empty() {
            let symbol = Symbol::local(&cell.variable.name, cell.ty.ty.clone());
            code.push(c::declare(&cell.ty, &symbol, None));
            vec![Place::whole(Root::Object(symbol)); users.len()]
        } else {
            let lengths = axes.iter().map(|(_, length)| length.clone()).collect();
            let buffer = self.buffer(&cell.variable.name, format!("{id:?}"), &cell.ty, lengths, frame, &mut code)?;
            (0..users.len())
                .map(|user| buffer.at(&axes.iter().map(|(subscripts, _)| subscripts[user].clone()).collect_vec()))
                .collect()
        };
        for (&user, place) in users.iter().zip(places) {
            for site in leaves[user].accesses.iter_mut().filter(|site| site.access.place.root == Root::Cell(id)) {
                site.relocate(site.access.place.path.iter().cloned().fold(place.clone(), Place::then));
            }
        }
        Ok(code)
    }
}

fn value_of<'p>(dimension: &Var, leaf: &'p Placed) -> &'p Poly {
    &leaf.dimensions.iter().find(|(own, _)| own == dimension).expect("a cell's users are inside its loops").1
}
