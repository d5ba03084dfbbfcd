//! Keeps integers in 8- or 16-bit lanes where their ranges allow. That pays only if the whole block can do it, since
//! the widest lane sets the chunk.

use super::lanes::signed_of;
use super::widener::Widener;
use crate::lower::placed::Placed;
use crate::nest::Root;
use crate::sema::library;
use crate::sema::range::{self, Facts, Interval};
use crate::syntax::build as c;
use crate::syntax::*;
use indexmap::IndexMap;

impl<'w> Widener<'w> {
    pub fn interval(&self, expr: &Expr) -> Option<Interval> {
        range::interval(&self.for_ranges(expr), &self.ranges)
    }

    /// In terms that the range analysis knows: variables for their holes, and `abs` spelt out.
    fn for_ranges(&self, expr: &Expr) -> Expr {
        expr.replace(&mut |part| match &part.kind {
            ExprKind::Name(_) => self.variable_of(part).map(c::name),
            ExprKind::Call(_, arguments) if library::library_name(part, self.cx) == Some("abs") => {
                let (low, high) = self.interval(arguments.first()?)?;
                let largest = Some(high.max(-low)).filter(|largest| range::fits((0, *largest), IntType::INT))?;
                let unknown = c::name(&Symbol::local("test", Type::int()));
                Some(c::conditional(unknown, c::int(0), c::int(largest as i64)))
            }
            _ => None,
        })
    }

    fn variable_of(&self, hole: &Expr) -> Option<&'w Symbol> {
        let place = &self.leaf.access_of(hole.as_symbol()?)?.place;
        if let (Root::Object(variable), []) = (&place.root, &place.path[..]) { Some(variable) } else { None }
    }

    /// The narrowest type, of at least `bytes` and at least the block's lanes, that holds these ranges; or else `ty`.
    pub fn holding(&self, bytes: u32, ranges: impl Fn() -> Vec<Option<Interval>>, ty: &Type) -> Type {
        let sizes = (bytes.max(self.lanes.lane_bytes)..=2).filter(|_| ty.as_int().is_some());
        let mut candidates = sizes.flat_map(|bytes| [signed_of(bytes).to_unsigned(), signed_of(bytes)]).peekable();
        let ranges = if candidates.peek().is_some() { ranges() } else { Vec::new() };
        // A value that `ty` would wrap must go through it.
        let holds = |ty: IntType| ranges.iter().all(|range| range.is_some_and(|range| range::fits(range, ty)));
        // x86 compares only signed lanes, so those come first unless they would be wider.
        let best = candidates.filter(|narrow| holds(*narrow)).min_by_key(|narrow| (narrow.rank, narrow.is_unsigned()));
        best.filter(|_| ty.as_int().is_some_and(holds)).map_or_else(|| ty.unqualified(), Type::from)
    }

    /// The narrowest type that holds all of these values, or else `ty`.
    pub fn narrowest(&self, bytes: u32, values: &[&Expr], ty: &Type) -> Type {
        self.holding(bytes, || values.iter().map(|value| self.interval(value)).collect(), ty)
    }

    /// Works out the range of each `int` temporary, as the union of all that the run assigns to it.
    pub fn learn_ranges(&mut self, leaves: &'w [Placed<'w>], is_temporary: &dyn Fn(&Symbol) -> bool) {
        let mut ranges = IndexMap::new();
        let is_understood = self.lanes.lane_bytes <= 2
            && leaves.iter().all(|leaf| {
                self.leaf = leaf;
                self.learn_from(&leaf.body, is_temporary, &mut ranges)
            });
        if !is_understood {
            self.ranges = Facts::default();
        }
    }

    /// False if the statement may assign in some way that isn't seen here.
    fn learn_from(
        &mut self,
        stmt: &Stmt,
        is_temporary: &dyn Fn(&Symbol) -> bool,
        ranges: &mut IndexMap<Symbol, Interval>,
    ) -> bool {
        match &stmt.kind {
            StmtKind::Empty => true,
            StmtKind::Block(_) => stmt.items().iter().all(|item| self.learn_from(item, is_temporary, ranges)),
            StmtKind::If(condition, ..) => {
                self.is_pure(condition) && stmt.children().iter().all(|arm| self.learn_from(arm, is_temporary, ranges))
            }
            StmtKind::Expr(expr) => {
                let Some((target, value)) = self.as_assignment(expr) else { return false };
                if let Some(variable) =
                    self.variable_of(&target).filter(|own| is_temporary(own) && own.ty == Type::int())
                {
                    let new = self.interval(&c::convert(IntType::INT, value)).unwrap_or(IntType::INT.range());
                    let known = ranges.entry(variable.clone()).or_insert(new);
                    *known = (known.0.min(new.0), known.1.max(new.1));
                    self.ranges = Facts::default();
                    ranges.iter().for_each(|(variable, range)| self.ranges.assign(variable, *range, self.cx));
                }
                true
            }
            _ => false,
        }
    }
}
