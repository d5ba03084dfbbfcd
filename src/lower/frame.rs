//! What is known inside the loops that have been generated so far.

use super::vector::Lanes;
use crate::algebra::{Cond, Poly, Var};
use crate::isl::Set;
use crate::nest::Place;
use crate::syntax::build as c;
use crate::syntax::{Expr, Symbol};
use itertools::Itertools;
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Clone)]
pub struct Frame {
    /// Holds for the loop variables here. It says nothing of the lanes.
    pub context: Set,
    pub loops: Vec<Var>,
    /// For each jammed block around, its offset and its width: statements are copied for each offset.
    pub jams: Vec<(Var, u32)>,
    pub vector: Option<Rc<Lanes>>,
    /// Off the main path, where small code matters more than fast code.
    pub is_fringe: bool,
    /// In a block that only finishes what wider ones have left.
    pub is_remainder: bool,
    pub is_threaded: bool,
    /// Elements that are held in variables, by their place in one jammed copy.
    pub registers: Rc<HashMap<Place, Register>>,
}

#[derive(Clone)]
pub enum Register {
    Scalar(Symbol),
    /// An array with a vector for each chunk of the lanes.
    Vectors(Symbol),
}

impl Frame {
    pub fn outermost(context: Set) -> Frame {
        Frame {
            context,
            loops: Vec::new(),
            jams: Vec::new(),
            vector: None,
            is_fringe: false,
            is_remainder: false,
            is_threaded: false,
            registers: Rc::default(),
        }
    }

    pub fn depth(&self) -> usize {
        self.loops.len()
    }

    pub fn knowing(&self, condition: &Cond) -> Frame {
        Frame { context: self.context.and(condition), ..self.clone() }
    }

    pub fn inside(&self, var: &Var, condition: &Cond) -> Frame {
        let mut frame = self.knowing(condition);
        frame.loops.push(var.clone());
        frame
    }

    /// The jammed offsets, and then the vector's.
    pub fn lanes(&self) -> Vec<(Var, u32)> {
        self.jams.iter().cloned().chain(self.vector.iter().map(|lanes| (lanes.var.clone(), lanes.width))).collect()
    }

    pub fn is_lane(&self, var: &Var) -> bool {
        self.lanes().iter().any(|(lane, _)| lane == var)
    }

    pub fn lane_bounds(&self) -> Cond {
        Cond::all(self.lanes().iter().map(|(lane, width)| Poly::from(lane).within(0, i128::from(*width) - 1)))
    }

    /// Whether it has one value in the whole of this iteration.
    pub fn is_fixed(&self, var: &Var) -> bool {
        var.is_param() || self.loops.contains(var)
    }

    /// Each way to give these jammed offsets values, in the order of the copies.
    pub fn copies(jams: &[(Var, u32)]) -> Vec<impl Fn(&Poly) -> Poly + use<>> {
        let choices = jams.iter().map(|(lane, width)| {
            (0..*width).map(|offset| (lane.clone(), Poly::from(i128::from(offset)))).collect_vec()
        });
        let substitution = |values: Vec<(Var, Poly)>| {
            move |poly: &Poly| values.iter().fold(poly.clone(), |poly, (lane, offset)| poly.substitute(lane, offset))
        };
        choices.multi_cartesian_product().map(substitution).collect()
    }

    /// A place as an lvalue, outside vector code.
    pub fn element(&self, place: &Place) -> Expr {
        match self.registers.get(place) {
            Some(Register::Scalar(register)) => c::name(register),
            Some(Register::Vectors(register)) => {
                self.vector.as_ref().expect("vector registers live in a vector loop").lane_of(register)
            }
            None => place.to_c(),
        }
    }
}
