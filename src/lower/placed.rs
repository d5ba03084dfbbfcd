//! A statement in terms of the new loops' variables.

use crate::algebra::{Cond, Poly, Var};
use crate::isl::Set;
use crate::nest::{Access, Nest, Place, Predicate};
use crate::schedule::{Leaf, Level, Schedule};
use crate::syntax::build as c;
use crate::syntax::*;
use itertools::Itertools;
use std::rc::Rc;

#[derive(Clone)]
pub struct Placed<'g> {
    pub loops: Rc<[(Var, Level)]>,
    /// Where it runs.
    pub active: Cond,
    /// Where its loops pass, if the conditions on it leave out some of that.
    pub passed: Option<Cond>,
    /// The value of each original dimension.
    pub dimensions: Vec<(Var, Poly)>,
    pub body: Rc<Stmt>,
    pub predicates: Vec<Predicate>,
    /// Each domain is what the access adds to `active`.
    pub accesses: Vec<Site<'g>>,
    pub copies_out: Vec<(Cond, Rc<Stmt>)>,
    pub statement: Option<&'g crate::nest::Statement>,
}

#[derive(Clone)]
pub struct Site<'g> {
    pub access: Access,
    /// As the guard knows it; none once it is in storage of our own.
    pub original: Option<&'g Access>,
}

impl<'g> Placed<'g> {
    pub fn all(nest: &'g Nest, schedule: &Schedule) -> Vec<Placed<'g>> {
        let mut vars = vec![Vec::new(); schedule.leaves.len()];
        for band in schedule.bands() {
            let var = Var::iterator(schedule.level(&band).name());
            vars[band.leaves].iter_mut().for_each(|own| own.push(var.clone()));
        }
        schedule
            .leaves
            .iter()
            .zip(vars)
            .map(|(leaf, vars)| Placed::new(nest, leaf, &vars))
            .filter(|placed| !placed.active.is_false())
            .collect()
    }

    fn new(nest: &'g Nest, leaf: &Leaf, vars: &[Var]) -> Placed<'g> {
        let statement = &nest.statements[leaf.statement];
        let graph = Set::of(&(leaf.domain(nest) & leaf.numbered(vars)));
        let is_new = |var: &Var| var.is_param() || vars.contains(var);
        let linear = Cond::all(
            leaf.numbered(vars).conjuncts().iter().filter(|part| !part.any_poly(Poly::has_division)).cloned(),
        );
        let inverse = |dimension: &Var| {
            let value = Poly::from(dimension);
            let same = leaf.levels.iter().rposition(|level| level.value == value).map(|depth| Poly::from(&vars[depth]));
            // In this form the division cancels against the step in `first + step * dimension`.
            let stepped = || {
                leaf.levels.iter().zip(vars).find_map(|(level, var)| {
                    let (step, first) = level.value.linear_in(dimension).filter(|(_, first)| first.is_invariant())?;
                    Some((Poly::from(var) - first).exact(step.as_constant().filter(|step| *step != 0)?))
                })
            };
            let solved = same
                .or_else(stepped)
                .or_else(|| Set::of(&linear).least(&value, is_new))
                .or_else(|| graph.least(&value, is_new));
            (dimension.clone(), solved.expect("the schedule gives each instance its own position"))
        };
        let dimensions = nest.dimensions(&statement.at.loops).map(inverse).collect_vec();
        let in_new = |value: &Poly| {
            value.map_vars(&|var| {
                dimensions.iter().find(|(dimension, _)| dimension == var).map(|(_, value)| value.clone())
            })
        };
        let site = |access: &'g Access| {
            let own = access.domain.conjuncts().iter().filter(|part| !statement.at.domain.conjuncts().contains(part));
            // The bounds of an unknown are in the old dimensions, so it is left unbounded here.
            let domain =
                Cond::all(own.filter(|part| !part.vars().iter().any(Var::is_unknown)).map(|part| part.map(&in_new)));
            Site {
                access: Access { place: access.place.map(&in_new), domain, ..access.clone() },
                original: Some(access),
            }
        };
        let headers = Cond::all(statement.at.loops.iter().map(|&id| nest.source_loop(id).runs.clone()));
        let has_conditions = statement.at.domain.conjuncts().iter().any(|part| !headers.conjuncts().contains(part));
        let in_loops = || Set::of(&(headers & leaf.numbered(vars))).eliminate(|var| !is_new(var)).coalesced();
        Placed {
            passed: has_conditions.then(|| in_loops().to_cond()),
            loops: vars.iter().cloned().zip(leaf.levels.iter().cloned()).collect(),
            active: graph.eliminate(|var| !is_new(var)).coalesced().to_cond(),
            body: Rc::new(statement.body.clone()),
            predicates: statement.predicates.clone(),
            accesses: statement.accesses.iter().map(site).collect(),
            copies_out: statement
                .copies_out
                .iter()
                .map(|(when, copy)| (when.map(&in_new), Rc::new(copy.clone())))
                .collect(),
            statement: Some(statement),
            dimensions,
        }
    }

    pub fn var_at(&self, depth: usize) -> Option<&Var> {
        self.loops.get(depth).map(|(var, _)| var)
    }

    /// Whether this is the variable of one of its loops from `depth` inwards.
    pub fn is_inner(&self, var: &Var, depth: usize) -> bool {
        self.loops.iter().skip(depth).any(|(own, _)| own == var)
    }

    pub fn map(&self, map: &dyn Fn(&Poly) -> Poly) -> Placed<'g> {
        let site = |site: &Site<'g>| Site {
            access: Access {
                place: site.access.place.map(map),
                domain: site.access.domain.map(map),
                ..site.access.clone()
            },
            ..*site
        };
        Placed {
            active: self.active.map(map),
            passed: self.passed.as_ref().map(|passed| passed.map(map)),
            dimensions: self.dimensions.iter().map(|(dimension, value)| (dimension.clone(), map(value))).collect(),
            accesses: self.accesses.iter().map(site).collect(),
            copies_out: self.copies_out.iter().map(|(when, copy)| (when.map(map), copy.clone())).collect(),
            ..self.clone()
        }
    }

    pub fn substitute(&self, var: &Var, value: &Poly) -> Placed<'g> {
        self.map(&|poly| poly.substitute(var, value))
    }

    pub fn access_of(&self, hole: &Symbol) -> Option<&Access> {
        self.accesses.iter().map(|site| &site.access).find(|access| access.hole.as_ref() == Some(hole))
    }

    /// The statement under the `if`s that it stood in.
    pub fn predicated(&self) -> Stmt {
        self.predicates
            .iter()
            .rev()
            .fold((*self.body).clone(), |inner, predicate| c::if_then(predicate.test.clone(), inner))
    }

    /// Fills the holes and the dimensions in a part of the statement.
    pub fn fill(&self, expr: &Expr, element: &dyn Fn(&Place) -> Expr) -> Expr {
        expr.replace(&mut |part| {
            let value_of = |symbol: &Symbol| {
                self.dimensions
                    .iter()
                    .find(|(dimension, _)| dimension.symbol() == symbol)
                    .map(|(_, value)| value.to_c())
            };
            match &part.kind {
                ExprKind::Name(symbol) => self
                    .access_of(symbol)
                    .map(|access| element(&access.place).at(part.span))
                    .or_else(|| Some(c::convert(IntType::wide(), value_of(symbol)?))),
                ExprKind::Cast(name, operand) if name.ty.as_int().is_some() => {
                    Some(c::convert(name.clone(), value_of(operand.as_symbol()?)?))
                }
                _ => None,
            }
        })
    }

    pub fn filled(&self, stmt: &Stmt, element: &dyn Fn(&Place) -> Expr) -> Stmt {
        let mut filled = copy::copy(stmt);
        filled.map_exprs(&mut |expr| self.fill(expr, element));
        filled
    }
}

impl Site<'_> {
    pub fn touches(&self) -> bool {
        self.access.reads || self.access.writes
    }

    /// Puts it in storage of our own.
    pub fn relocate(&mut self, place: Place) {
        (self.access.place, self.original) = (place, None);
    }
}
