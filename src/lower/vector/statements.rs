//! Statements in vector form. A branch becomes a mask, and no lane stores, loads or traps where the original wouldn't.

use super::expressions::Wide;
use super::lanes::{Lanes, is_lane_type};
use crate::algebra::Var;
use crate::diagnostics::{Code, Diagnostic};
use crate::lower::frame::{Frame, Register};
use crate::lower::only_if;
use crate::lower::placed::Placed;
use crate::lower::run::Temporaries;
use crate::nest::{Place, Root};
use crate::sema::Context;
use crate::sema::effects::Effects;
use crate::syntax::build as c;
use crate::syntax::*;
use std::collections::{HashMap, HashSet};

/// How a variable that is private to each lane is held.
#[derive(Clone)]
pub enum Local {
    Vector(Symbol),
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
    /// Values already computed for this statement.
    pub known: Vec<(Expr, Wide)>,
    pub code: Vec<Stmt>,
}

/// One copy of a run, in which each leaf's `active` is the same for all lanes.
pub fn widen(leaves: &[Placed], temporaries: &Temporaries, frame: &Frame, cx: &Context) -> Vec<Stmt> {
    let (Some(lanes), Some(leaf)) = (&frame.vector, leaves.first()) else { return Vec::new() };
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
        known: Vec::new(),
        code: Vec::new(),
    };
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
                let at = |element: &Var| {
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
    vec![lanes.each_chunk(widener.code)]
}

impl Widener<'_> {
    /// The code that `work` makes, whose values later code can't reuse.
    pub fn collect(&mut self, work: impl FnOnce(&mut Self)) -> Vec<Stmt> {
        let outer = std::mem::take(&mut self.code);
        work(self);
        self.known.clear();
        std::mem::replace(&mut self.code, outer)
    }

    /// Whether it is assigned once, and the same value in all lanes. Temporaries come in the order of first use.
    fn is_uniform_temporary(&self, symbol: &Symbol, leaves: &[Placed]) -> bool {
        let writes = |leaf: &&Placed| {
            leaf.accesses
                .iter()
                .any(|site| site.access.writes && site.access.place.root == Root::Object(symbol.clone()))
        };
        let Ok(writer) = itertools::Itertools::exactly_one(leaves.iter().filter(writes)) else { return false };
        let probe = Widener {
            leaf: writer,
            locals: self.locals.clone(),
            touched: HashSet::new(),
            written: HashSet::new(),
            mask: None,
            known: Vec::new(),
            code: Vec::new(),
            ..*self
        };
        let StmtKind::Expr(expr) = &writer.body.kind else { return false };
        writer.predicates.is_empty()
            && matches!(&expr.kind, ExprKind::Assign(None, target, value) if target.as_symbol().is_some() && probe.is_uniform(value))
    }

    fn declare_local(&mut self, symbol: &Symbol, ty: &TypeName) {
        let local = if is_lane_type(&ty.ty) {
            let vector = Symbol::local(&symbol.name, Type::other());
            self.code.push(c::declare(
                &self.lanes.vector_type(&ty.ty),
                &vector,
                Some(self.lanes.broadcast(c::cast(ty.clone(), c::int(0)))),
            ));
            Local::Vector(vector)
        } else {
            let array = Symbol::local(&symbol.name, ty.ty.array_of(Length::Unknown));
            self.code.push(c::declaration(
                ty.text.clone(),
                &array,
                &Verbatim::words("[").then_expr(c::int(self.lanes.width.min(64).into())).then("]"),
                None,
            ));
            Local::Array(array)
        };
        self.locals.insert(symbol.clone(), local);
    }

    /// The variable that holds all the chunk's lanes of this place, if there is one.
    pub fn held(&self, place: &Place) -> Option<Expr> {
        match (self.frame.registers.get(place), &place.root) {
            (Some(Register::Vectors(registers)), _) => Some(self.lanes.chunk_of(registers)),
            (_, Root::Object(symbol)) => self.vector_local(symbol),
            _ => None,
        }
    }

    pub fn vector_local(&self, symbol: &Symbol) -> Option<Expr> {
        if let Some(Local::Vector(vector)) = self.locals.get(symbol) { Some(c::name(vector)) } else { None }
    }

    /// A part of the statement for one element of the chunk.
    pub fn scalar(&self, expr: &Expr, element: &Var) -> Expr {
        let in_chunk = |vector: Expr, ty: &Type| {
            Expr::typed(ExprKind::Index(vector, c::name(element.symbol())), ty.clone(), crate::source::Span::NONE)
        };
        let of_local = |symbol: &Symbol| {
            self.locals
                .get(symbol)
                .map(|(Local::Vector(held) | Local::Array(held))| in_chunk(c::name(held), &symbol.ty))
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

    fn scalar_stmt(&self, stmt: &Stmt, element: &Var) -> Stmt {
        let mut scalar = copy::copy(stmt);
        scalar.map_exprs(&mut |expr| self.scalar(expr, element));
        scalar
    }

    /// `body` for each element of the chunk that the mask leaves on.
    pub fn for_live_elements(&mut self, is_small: bool, body: impl FnOnce(&Self, &Var) -> Stmt) {
        let looped = self.lanes.each_element(is_small, |element| match &self.mask {
            Some(mask) => c::if_then(c::index(mask.expr.clone(), c::name(element.symbol())), body(self, element)),
            None => body(self, element),
        });
        self.code.push(looped);
    }

    pub fn remark(&self, span: crate::source::Span, what: &str) {
        let remark = Diagnostic::new(Code::LaneByLane, format!("{what} runs lane by lane")).label(span, "");
        if !span.is_none()
            && !self.cx.remarks.borrow().iter().any(|known| known.code == remark.code && known.labels == remark.labels)
        {
            self.cx.remark(remark);
        }
    }

    fn statement(&mut self, stmt: &Stmt) {
        let length = self.code.len();
        if !stmt.pragmas.iter().all(|pragma| pragma.ours) || self.try_statement(stmt).is_none() {
            self.code.truncate(length);
            self.remark(stmt.span, "this statement");
            self.for_live_elements(false, |widener, element| widener.scalar_stmt(stmt, element));
        }
        self.known.clear();
    }

    fn try_statement(&mut self, stmt: &Stmt) -> Option<()> {
        match &stmt.kind {
            StmtKind::Empty => {}
            StmtKind::Expr(update) | StmtKind::If(update, ..) if self.may_collide(update) => return None,
            StmtKind::Expr(expr) => self.assignment(expr)?,
            StmtKind::Block(items) => {
                let is_simple = |item: &Stmt| match &item.kind {
                    StmtKind::Declaration(declaration) => {
                        !declaration.declarators.is_empty() && declaration.declarators.iter().all(is_plain_scalar)
                    }
                    _ => !crate::sema::flow::has_labels(item) && !matches!(item.kind, StmtKind::Function(_)),
                };
                items.iter().all(is_simple).then_some(())?;
                items.iter().for_each(|item| self.statement(item));
            }
            StmtKind::Declaration(declaration) => {
                for Declarator { symbol, initializer, .. } in &declaration.declarators {
                    self.declare_local(symbol, &TypeName::of(&symbol.ty.unqualified())?);
                    if let Some(Initializer::Expr(value)) = initializer {
                        self.statement(&c::set(c::name(symbol), value.clone()).at(stmt.span));
                    }
                }
            }
            StmtKind::If(condition, then, otherwise)
                if self.is_pure(condition) && !crate::sema::flow::has_labels(stmt) =>
            {
                self.branch(stmt, condition, then, otherwise.as_deref())
            }
            _ => return None,
        }
        Some(())
    }

    /// Whether it touches a running total that two lanes may share, and so must update in turn.
    fn may_collide(&self, expr: &Expr) -> bool {
        let is_own = |place: &Place| {
            self.held(place).is_some()
                || (place.is_exact()
                    && place.any_poly(|index| index.slope(&self.lanes.var).is_some_and(|slope| slope != 0)))
        };
        let mut shared = self
            .leaf
            .accesses
            .iter()
            .map(|site| &site.access)
            .filter(|access| access.reduction.is_some() && !is_own(&access.place));
        shared.any(|access| access.hole.as_ref().is_none_or(|hole| Node::from(expr).mentions(hole)))
    }

    /// Whether it changes nothing but `errno`.
    pub fn is_pure(&self, expr: &Expr) -> bool {
        Effects { errno: Default::default(), ..Effects::of(expr, self.cx) }.is_pure()
    }

    fn branch(&mut self, stmt: &Stmt, condition: &Expr, then: &Stmt, otherwise: Option<&Stmt>) {
        if self.mask.is_none() && self.is_uniform(condition) {
            let test = self.uniform(condition);
            let [then, otherwise] = [Some(then), otherwise]
                .map(|arm| arm.map(|arm| Box::new(c::block(self.collect(|widener| widener.statement(arm))))));
            return self.code.push(StmtKind::If(test, then.expect("there is a first arm"), otherwise).into());
        }
        let (outer, written) = (self.mask.clone(), self.written.clone());
        self.written.extend(self.always_stored(stmt).into_iter().filter(|_| outer.is_none()));
        let holds = self.truth(condition);
        let holds = self.keep(holds, "mask");
        for (arm, is_else) in [(Some(then), false), (otherwise, true)] {
            let Some(arm) = arm else { continue };
            self.mask = outer.clone();
            self.mask = Some(self.narrowed_mask(&holds, is_else));
            self.statement(arm);
        }
        (self.mask, self.written) = (outer, written);
    }

    /// The places that every path through the statement stores to.
    fn always_stored(&self, stmt: &Stmt) -> Vec<Place> {
        match &stmt.kind {
            StmtKind::Expr(expr) => match &expr.kind {
                ExprKind::Assign(_, target, _) => target
                    .as_symbol()
                    .and_then(|hole| self.leaf.access_of(hole))
                    .map(|access| access.place.clone())
                    .into_iter()
                    .collect(),
                _ => Vec::new(),
            },
            StmtKind::Block(items) => items.iter().flat_map(|item| self.always_stored(item)).collect(),
            StmtKind::If(_, then, Some(otherwise)) => {
                let other = self.always_stored(otherwise);
                self.always_stored(then).into_iter().filter(|place| other.contains(place)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn assignment(&mut self, expr: &Expr) -> Option<()> {
        let (target, value) = match &expr.kind {
            ExprKind::Assign(None, target, value) => (target, value.clone()),
            ExprKind::Assign(Some(op), target, value) => (target, c::binary(*op, target.clone(), value.clone())),
            ExprKind::Step { op, target, .. } => (target, c::binary(*op, target.clone(), c::int(1))),
            _ => return None,
        };
        (self.is_pure(&value) && self.is_pure(target)).then_some(())?;
        let place = target.as_symbol().and_then(|hole| self.leaf.access_of(hole)).map(|access| &access.place);
        let held = place.map_or_else(|| self.vector_local(target.as_symbol()?), |place| self.held(place));
        if held.is_none() && self.is_uniform(target) {
            // One element for all lanes takes their updates in turn, unless each would store the same.
            let is_repeatable =
                self.mask.is_none() && self.is_uniform(&value) && matches!(expr.kind, ExprKind::Assign(None, ..));
            let reads_target = Node::from(&value).symbols().iter().any(|hole| {
                self.leaf
                    .access_of(hole)
                    .is_none_or(|access| Some(&access.place.root) == place.map(|place| &place.root))
                    && self.leaf.access_of(hole).is_some()
            });
            (is_repeatable && !reads_target && place.is_some_and(|place| place.path.is_empty())).then_some(())?;
            self.code.push(c::stmt(self.uniform(expr)));
            return Some(());
        }
        let ty = Some(target.ty.unqualified()).filter(|ty| is_lane_type(ty) && is_lane_type(&value.ty.promoted()))?;
        let new = self.value_as(&value, &ty);
        let is_safe = self.mask.is_none() || place.is_some_and(|place| self.written.contains(place));
        match held.or_else(|| self.consecutive(target).filter(|_| is_safe)) {
            Some(whole) => {
                let merged =
                    self.mask.clone().map_or(new.expr.clone(), |mask| self.select(&mask, new.expr, whole.clone(), &ty));
                self.code.push(c::set(whole, merged));
            }
            None => {
                let new = self.keep(new, "value");
                self.for_live_elements(true, |widener, element| {
                    c::set(widener.scalar(target, element), c::index(new.expr.clone(), c::name(element.symbol())))
                });
            }
        }
        Some(())
    }
}

fn is_plain_scalar(declarator: &Declarator) -> bool {
    let symbol = &declarator.symbol;
    is_lane_type(&symbol.ty)
        && symbol.is_automatic()
        && !symbol.escapes()
        && !symbol.ty.qualifiers.volatile
        && !matches!(declarator.initializer, Some(Initializer::List(_)))
}
