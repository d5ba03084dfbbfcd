//! The state of widening one run of statements: what varies from lane to lane, and how to run a part lane by lane.

use super::lanes::{Lanes, Wide, element_of, is_lane_type};
use super::loops::Running;
use super::sums::PackedSum;
use crate::algebra::Poly;
use crate::diagnostics::{Code, Diagnostic};
use crate::lower::frame::{Frame, Register};
use crate::lower::only_if;
use crate::lower::placed::Placed;
use crate::lower::run::Temporaries;
use crate::nest::{Place, Root};
use crate::sema::effects::Effects;
use crate::sema::range::Facts;
use crate::sema::{Context, constant};
use crate::source::Span;
use crate::syntax::build as c;
use crate::syntax::*;
use itertools::Itertools;
use std::collections::{HashMap, HashSet};

/// How a variable that is private to each lane is held.
#[derive(Clone)]
pub enum Local {
    Vector(Wide),
    /// An array with an element for each lane, for a type that vectors can't hold.
    Array(Symbol),
}

pub struct Widener<'w> {
    pub lanes: &'w Lanes,
    pub frame: &'w Frame,
    pub cx: &'w Context<'w>,
    pub leaf: &'w Placed<'w>,
    pub locals: HashMap<Symbol, Local>,
    /// Places that every lane is sure to touch, or to write, whatever its mask.
    pub touched: HashSet<Place>,
    pub written: HashSet<Place>,
    /// All ones in the lanes that are on; none if all are.
    pub mask: Option<Wide>,
    pub running: Running,
    /// Of the temporaries.
    pub ranges: Facts,
    /// Values already computed for this statement.
    pub known: Vec<(Expr, Wide)>,
    pub code: Vec<Stmt>,
}

/// One copy of a run, in which each leaf's `active` is the same for all lanes.
pub fn widen(leaves: &[Placed], temporaries: &Temporaries, frame: &Frame, cx: &Context) -> Vec<Stmt> {
    let (Some(lanes), Some(leaf)) = (&frame.vector, leaves.first()) else { return Vec::new() };
    if let Some(code) = PackedSum::of(leaves, &lanes.var, cx).and_then(|sum| sum.widen(lanes, frame)) {
        return only_if(&leaf.active, code);
    }
    let certain = |writes: bool| {
        let accesses =
            leaves.iter().filter(|leaf| leaf.active.is_true()).flat_map(|leaf| &leaf.accesses).map(|site| &site.access);
        accesses
            .filter(|access| access.certain && access.domain.is_true() && (access.writes || !writes))
            .map(|access| access.place.clone())
            .collect()
    };
    let mut widener = Widener {
        lanes,
        frame,
        cx,
        leaf,
        locals: HashMap::new(),
        touched: certain(false),
        written: certain(true),
        mask: None,
        running: Running::default(),
        ranges: Facts::default(),
        known: Vec::new(),
        code: Vec::new(),
    };
    widener.learn_ranges(leaves, &|symbol| temporaries.contains_key(symbol));
    for (symbol, ty) in temporaries {
        match widener.is_uniform_temporary(symbol, leaves) {
            true => widener.code.push(c::declare(ty, symbol, None)),
            false => widener.declare_local(symbol, ty),
        }
    }
    for leaf in leaves {
        widener.leaf = leaf;
        let code = widener.collect(|widener| {
            widener.statement(&leaf.predicated());
            for (when, copy) in &leaf.copies_out {
                let at = |element: &Poly| {
                    only_if(
                        &when.map(&|value| lanes.at_element(value, element)),
                        vec![widener.scalar_stmt(copy, element)],
                    )
                };
                widener.code.push(lanes.each_element(false, |element| c::sequence(at(element))));
            }
        });
        let code = code.into_iter().map(|stmt| Stmt { span: stmt.span.or(leaf.body.span), ..stmt }).collect();
        widener.code.extend(only_if(&leaf.active, code));
    }
    vec![lanes.each_chunk(tidied(widener.code))]
}

/// Drops our vectors that nothing reads, and declares the others where they are first given a value.
fn tidied(code: Vec<Stmt>) -> Vec<Stmt> {
    let (mut later, mut used) = (Vec::<Stmt>::new(), HashSet::new());
    for mut stmt in code.into_iter().rev() {
        if let StmtKind::Declaration(Declaration { declarators, .. }) = &mut stmt.kind
            && let [Declarator { symbol, initializer: Some(Initializer::Expr(value)), .. }] = &mut declarators[..]
            && symbol.ty == Type::other()
        {
            let may_set_errno = |part: &Expr| matches!(part.kind, ExprKind::Call(..)) && part.ty.is_arithmetic();
            if !used.contains(symbol) && !Node::from(&*value).any_expr(may_set_errno) {
                continue;
            }
            let is_zeros = matches!(&value.kind, ExprKind::CompoundLiteral(_, list) if matches!(&**list, Initializer::List(items) if items.len() == 1));
            if is_zeros
                && let Some(first) = later.iter_mut().rfind(|user| Node::from(&**user).mentions(symbol))
                && let StmtKind::Expr(update) = &first.kind
                && let ExprKind::Assign(None, target, new) = &update.kind
                && target.as_symbol() == Some(symbol)
                && !Node::from(new).mentions(symbol)
            {
                *value = new.clone();
                *first = stmt.at(first.span);
                continue;
            }
        }
        used.extend(Node::from(&stmt).symbols());
        later.push(stmt);
    }
    later.reverse();
    later
}

impl<'w> Widener<'w> {
    /// The code that `work` makes, whose values later code can't reuse.
    pub fn collect(&mut self, work: impl FnOnce(&mut Self)) -> Vec<Stmt> {
        let (outer, known) = (std::mem::take(&mut self.code), self.known.len());
        work(self);
        self.known.truncate(known);
        tidied(std::mem::replace(&mut self.code, outer))
    }

    pub fn keep(&mut self, value: Wide, hint: &str) -> Wide {
        self.lanes.keep(value, hint, &mut self.code)
    }

    /// C's conversion.
    pub fn convert(&mut self, mut value: Wide, to: &Type) -> Wide {
        // A float that a lane never converts may be out of the integer's range.
        if let Some(mask) = self.mask.clone().filter(|_| value.ty.as_float().is_some() && to.as_int().is_some()) {
            value.expr = self.select(&mask, value.expr, self.lanes.zeros(&value.ty), &value.ty);
        }
        self.lanes.convert(value, to, &mut self.code)
    }

    /// With one hole for each place, so that equal values look equal.
    pub fn canonical(&self, expr: &Expr) -> Expr {
        expr.replace(&mut |part| {
            let own = self.leaf.access_of(part.as_symbol()?)?;
            let same = self.leaf.accesses.iter().map(|site| &site.access).filter(|other| other.place == own.place);
            Some(c::name(same.filter_map(|other| other.hole.as_ref()).find(|hole| hole.ty == part.ty)?).at(part.span))
        })
    }

    /// Whether it is assigned once, and the same value in all lanes. Temporaries come in the order of first use.
    fn is_uniform_temporary(&mut self, symbol: &Symbol, leaves: &'w [Placed<'w>]) -> bool {
        let root = Root::Object(symbol.clone());
        let writes =
            |leaf: &&Placed| leaf.accesses.iter().any(|site| site.access.writes && site.access.place.root == root);
        let Ok(writer) = leaves.iter().filter(writes).exactly_one() else { return false };
        let StmtKind::Expr(expr) = &writer.body.kind else { return false };
        self.leaf = writer;
        writer.predicates.is_empty()
            && matches!(&expr.kind, ExprKind::Assign(None, target, value) if target.as_symbol().is_some() && self.is_uniform(value))
    }

    pub fn declare_local(&mut self, symbol: &Symbol, ty: &TypeName) {
        let local = if is_lane_type(&ty.ty) {
            let ty =
                if ty.ty == Type::int() { self.narrowest(1, &[&c::name(symbol)], &ty.ty) } else { ty.ty.unqualified() };
            Local::Vector(Wide {
                expr: self.lanes.variable(&symbol.name, &ty, self.lanes.zeros(&ty), &mut self.code),
                ty,
            })
        } else {
            let array = Symbol::local(&symbol.name, ty.ty.array_of(Length::Unknown));
            let length = Verbatim::words("[").then_expr(self.lanes.chunk.to_c()).then("]");
            self.code.push(c::declaration(ty.text.clone(), &array, &length, None));
            Local::Array(array)
        };
        self.locals.insert(symbol.clone(), local);
    }

    /// The variable that holds all the chunk's lanes of this place, if there is one.
    pub fn held(&self, place: &Place) -> Option<Expr> {
        match (self.frame.registers.get(place), &place.root) {
            (Some(Register::Vectors(registers)), _) => Some(self.lanes.chunk_of(registers)),
            (_, Root::Object(symbol)) => self.vector_local(symbol).map(|local| local.expr),
            _ => None,
        }
    }

    /// The same for a hole or a variable of the statement.
    pub fn holder(&self, name: &Expr) -> Option<Wide> {
        let Some(access) = self.leaf.access_of(name.as_symbol()?) else { return self.vector_local(name.as_symbol()?) };
        match &access.place.root {
            Root::Object(symbol) if self.locals.contains_key(symbol) => self.vector_local(symbol),
            _ => Some(Wide { expr: self.held(&access.place)?, ty: name.ty.unqualified() }),
        }
    }

    fn vector_local(&self, symbol: &Symbol) -> Option<Wide> {
        if let Some(Local::Vector(vector)) = self.locals.get(symbol) { Some(vector.clone()) } else { None }
    }

    /// The place of a hole that is in memory, rather than in a variable of the lanes.
    pub fn place_of(&self, hole: &Expr) -> Option<&'w Place> {
        let place = &self.leaf.access_of(hole.as_symbol()?)?.place;
        let is_local = matches!(&place.root, Root::Object(variable) if self.locals.contains_key(variable));
        (!is_local && !self.frame.registers.contains_key(place)).then_some(place)
    }

    /// Whether it has the same value in all lanes, and can be computed once for them.
    pub fn is_uniform(&self, expr: &Expr) -> bool {
        let varies = |symbol: &Symbol| match self.leaf.access_of(symbol) {
            Some(access) => {
                let is_local =
                    matches!(&access.place.root, Root::Object(variable) if self.locals.contains_key(variable));
                is_local
                    || access.place.mentions(&self.lanes.var)
                    || matches!(self.frame.registers.get(&access.place), Some(Register::Vectors(_)))
            }
            None => {
                self.locals.contains_key(symbol)
                    || self.dimension(symbol).is_some_and(|value| value.mentions(&self.lanes.var))
            }
        };
        !Node::from(expr).symbols().iter().any(varies) && self.is_pure(expr)
    }

    pub fn dimension(&self, symbol: &Symbol) -> Option<&Poly> {
        self.leaf.dimensions.iter().find(|(dimension, _)| dimension.symbol() == symbol).map(|(_, value)| value)
    }

    pub fn uniform(&self, expr: &Expr) -> Expr {
        self.leaf.fill(expr, &|place| self.frame.element(place))
    }

    /// Whether a lane that is masked off may compute it too.
    pub fn is_speculable(&self, expr: &Expr) -> bool {
        let is_safe = |symbol: &Symbol| {
            self.leaf.access_of(symbol).is_none_or(|access| {
                let is_variable = matches!(access.place.root, Root::Object(_)) && access.is_named_scalar();
                is_variable
                    || self.touched.contains(&access.place)
                    || self.written.contains(&access.place)
                    || self.frame.registers.contains_key(&access.place)
            })
        };
        let effects = || Effects::of(expr, self.cx);
        self.mask.is_none()
            || constant::int_value(expr).is_some()
            || (Node::from(expr).symbols().iter().all(is_safe) && effects().is_pure() && !effects().may_trap)
    }

    /// Whether it changes nothing but `errno`.
    pub fn is_pure(&self, expr: &Expr) -> bool {
        Effects { errno: Default::default(), ..Effects::of(expr, self.cx) }.is_pure()
    }

    /// A part of the statement for one element of the chunk.
    pub fn scalar(&self, expr: &Expr, element: &Poly) -> Expr {
        let in_chunk =
            |vector: Expr, ty: &Type| Expr::typed(ExprKind::Index(vector, element.to_c()), ty.clone(), Span::NONE);
        let of_local = |symbol: &Symbol| {
            self.locals.get(symbol).map(|local| match local {
                Local::Vector(vector) => in_chunk(vector.expr.clone(), &vector.ty),
                Local::Array(array) => in_chunk(c::name(array), &symbol.ty),
            })
        };
        let moved = self.leaf.map(&|value| self.lanes.at_element(value, element));
        let own = expr.replace(&mut |part| {
            let symbol = part.as_symbol()?;
            let Some(access) = self.leaf.access_of(symbol) else { return of_local(symbol) };
            match (self.frame.registers.get(&access.place), &access.place.root) {
                (Some(Register::Vectors(registers)), _) => Some(in_chunk(self.lanes.chunk_of(registers), &access.ty)),
                (Some(Register::Scalar(register)), _) => Some(c::name(register)),
                (_, Root::Object(variable)) if self.locals.contains_key(variable) => {
                    Some(moved.fill(part, &Place::to_c).substitute(variable, &of_local(variable)?))
                }
                _ => None,
            }
        });
        moved.fill(&own, &Place::to_c)
    }

    pub fn scalar_stmt(&self, stmt: &Stmt, element: &Poly) -> Stmt {
        let mut scalar = copy::copy(stmt);
        scalar.map_exprs(&mut |expr| self.scalar(expr, element));
        scalar
    }

    /// `body` for each element of the chunk that the mask leaves on.
    pub fn for_live_elements(&mut self, is_small: bool, body: impl FnOnce(&Self, &Poly) -> Stmt) {
        let looped = match self.mask.clone() {
            Some(mask) => {
                let live =
                    self.lanes.each_element(is_small, |at| c::if_then(element_of(&mask.expr, at), body(self, at)));
                c::if_then(self.any(&mask), live)
            }
            None => self.lanes.each_element(is_small, |at| body(self, at)),
        };
        self.code.push(looped);
    }

    pub fn remark(&self, span: Span, what: &str) {
        let remark = Diagnostic::new(Code::LaneByLane, format!("{what} runs lane by lane")).label(span, "");
        if !span.is_none()
            && !self.cx.remarks.borrow().iter().any(|known| known.code == remark.code && known.labels == remark.labels)
        {
            self.cx.remark(remark);
        }
    }
}
