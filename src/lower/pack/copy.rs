//! The loops that fill a packed buffer, and that copy it back.

use super::layout::{Axis, Layout};
use crate::algebra::{Cond, Poly, Var};
use crate::isl::Set;
use crate::lower::frame::Frame;
use crate::lower::placed::{Placed, Site};
use crate::lower::{Generator, Lowered};
use crate::nest::{Access, Place};
use crate::schedule::{Block, Level, Marks};
use crate::syntax::build as c;
use crate::syntax::*;
use itertools::Itertools;
use std::rc::Rc;

/// Generates loops over a set of elements, in the order of the array's memory.
pub struct Copier<'c> {
    pub template: &'c [(Var, Level)],
    pub layouts: &'c [Layout],
    pub axes: &'c [Axis],
    pub example: &'c Access,
    pub frame: &'c Frame,
}

impl Copier<'_> {
    pub fn copy(
        &self,
        generator: &mut Generator,
        elements: &Set,
        to: Place,
        from: Place,
        flag: Option<Place>,
    ) -> Lowered {
        if elements.is_empty() {
            return Ok(Vec::new());
        }
        let byte = Type::from(IntType::unsigned(Rank::Char));
        let site = |place: Place, ty: &Type, writes: bool| {
            let hole = Some(Symbol::local(self.example.name(), ty.unqualified()));
            let access = Access {
                hole,
                place,
                ty: ty.unqualified(),
                reads: !writes,
                writes,
                domain: Cond::TRUE,
                reduction: None,
                ..self.example.clone()
            };
            Site { access, original: None }
        };
        let sites = [site(to, &self.example.ty, true), site(from, &self.example.ty, false)]
            .into_iter()
            .chain(flag.map(|flag| site(flag, &byte, false)))
            .collect_vec();
        let holes = sites.iter().filter_map(|site| site.access.hole.as_ref().map(c::name)).collect_vec();
        let copy = c::set(holes[0].clone(), holes[1].clone());
        let is_moving = |layout: &&Layout| layout.span.length != 1.into();
        let innermost = self.layouts.iter().rposition(|layout| is_moving(&layout));
        let level = |(at, layout): (usize, &Layout)| {
            let is_contiguous =
                Some(at) == innermost && self.axes[at].stride == 1.into() && self.example.ty.is_arithmetic();
            let block = layout
                .block
                .filter(|block| block.width <= 64)
                .map(|block| Block { is_vector: block.is_vector && is_contiguous, ..block });
            let marks = Marks { block, ..Marks::default() };
            (
                layout.var.clone(),
                Level {
                    step: 1,
                    is_peeled: true,
                    names: vec![format!("{}_at", self.example.name()).into()],
                    marks,
                    ..self.template[0].1.clone()
                },
            )
        };
        // An axis with one value needs no loop.
        let pinned = |value: &Poly| {
            self.layouts
                .iter()
                .filter(|layout| !is_moving(layout))
                .fold(value.clone(), |value, layout| value.substitute(&layout.var, &layout.span.origin))
        };
        let loops = self.template[..self.frame.depth()]
            .iter()
            .cloned()
            .chain(self.layouts.iter().enumerate().filter(|(_, layout)| is_moving(layout)).map(level));
        let placed = Placed {
            loops: loops.collect(),
            active: elements.to_cond(),
            passed: None,
            dimensions: Vec::new(),
            body: Rc::new(holes.get(2).map_or(copy.clone(), |flag| c::if_then(flag.clone(), copy))),
            predicates: Vec::new(),
            accesses: sites,
            copies_out: Vec::new(),
            statement: None,
        };
        let frame =
            Frame { jams: Vec::new(), vector: None, is_fringe: true, registers: Rc::default(), ..self.frame.clone() };
        generator.body(vec![placed.map(&pinned)], &frame)
    }
}
