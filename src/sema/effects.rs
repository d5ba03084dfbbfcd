//! What running a statement or an expression may read, write or show. Jumps are `flow`'s business, unless they
//! leave an expression.
//!
//! Taking an address reads nothing, so code that moves an expression must check scopes too (`flow::declared_in`).

use super::library::{self, Callee, Errno};
use super::{Context, flow, foreign};
use crate::pragma::Promise;
use crate::source::Span;
use crate::syntax::*;
use indexmap::IndexSet;
use std::cell::RefCell;
use std::collections::HashMap;

#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// Variables by name, whole or in part.
    pub reads: IndexSet<Symbol>,
    /// A declaration writes its variable.
    pub writes: IndexSet<Symbol>,
    /// Through pointers, or by calls.
    pub reads_memory: bool,
    pub writes_memory: bool,
    /// The pointers behind `reads_memory`; `None` stands for those of a callee.
    pub loads: IndexSet<Option<Expr>>,
    /// The pointers behind `writes_memory`.
    pub stores: IndexSet<Option<Expr>>,
    /// The first volatile access, `asm`, unknown call, cleanup, or code that may not return.
    pub observable: Option<Span>,
    /// It, or a function that it calls, may run code of which nothing is known.
    pub runs_unknown_code: bool,
    pub errno: Errno,
    pub reads_errno: bool,
    /// It computes a floating-point value, which depends on the rounding mode.
    pub rounds: bool,
    /// The first call that sets that mode. Unknown code is taken to leave it alone, as C asks of it.
    pub sets_rounding: Option<Span>,
    /// It may be undefined where the original wouldn't have run it: a load, a division, a signed overflow...
    pub may_trap: bool,
}

impl Effects {
    pub fn of<'t>(node: impl Into<Node<'t>>, cx: &Context) -> Effects {
        let node = node.into();
        let mut collector = Collector { effects: Effects::default(), cx, callers: &[] };
        collector.node(node);
        let mut effects = collector.effects;
        if matches!(node, Node::Expr(_)) && !effects.writes.is_empty() {
            // The variables of a `({ })` end with it.
            let own = flow::declared_in(node);
            effects.forget(|symbol| symbol.is_automatic() && own.contains(symbol));
        }
        effects
    }

    pub fn of_all<'t, N: Into<Node<'t>>>(nodes: impl IntoIterator<Item = N>, cx: &Context) -> Effects {
        let mut all = Effects::default();
        nodes.into_iter().for_each(|node| all.add(&Effects::of(node, cx)));
        all
    }

    pub fn add(&mut self, other: &Effects) {
        self.reads.extend(other.reads.iter().cloned());
        self.writes.extend(other.writes.iter().cloned());
        self.reads_memory |= other.reads_memory;
        self.writes_memory |= other.writes_memory;
        self.loads.extend(other.loads.iter().cloned());
        self.stores.extend(other.stores.iter().cloned());
        self.observable = self.observable.or(other.observable);
        self.runs_unknown_code |= other.runs_unknown_code;
        self.errno = self.errno.join(other.errno);
        self.reads_errno |= other.reads_errno;
        self.rounds |= other.rounds;
        self.sets_rounding = self.sets_rounding.or(other.sets_rounding);
        self.may_trap |= other.may_trap;
    }

    pub fn is_pure(&self) -> bool {
        self.writes.is_empty() && !self.writes_memory && self.observable.is_none() && self.errno == Errno::Untouched
    }

    pub fn may_write(&self, variable: &Symbol) -> bool {
        self.writes.contains(variable) || self.writes_memory && is_exposed(variable)
    }

    pub fn may_read(&self, variable: &Symbol) -> bool {
        self.reads.contains(variable) || self.reads_memory && variable.escapes()
    }

    /// Whether it may write something that a pointer reaches.
    pub fn writes_shared(&self) -> bool {
        self.writes_memory || self.writes.iter().any(Symbol::escapes)
    }

    /// Whether running this could change what `other` reads. `alias::may_change` also knows pointers apart.
    pub fn may_change(&self, other: &Effects) -> bool {
        other.reads.iter().any(|variable| self.may_write(variable))
            || other.reads_memory && self.writes_shared()
            || self.may_change_state(other)
    }

    /// Whether it could change `errno` or the rounding mode, and `other` depends on that.
    pub fn may_change_state(&self, other: &Effects) -> bool {
        other.reads_errno && self.errno != Errno::Untouched || other.rounds && self.sets_rounding.is_some()
    }

    /// Whether the order of the two matters.
    pub fn conflicts_with(&self, other: &Effects) -> bool {
        let disturbs = |a: &Effects, b: &Effects| {
            a.may_change(b)
                || b.writes.iter().any(|variable| a.may_write(variable))
                || a.writes_memory && b.writes_memory
                || a.observable.is_some() && (b.observable.is_some() || b.may_trap || b.writes_shared())
        };
        disturbs(self, other) || disturbs(other, self) || !self.errno.commutes_with(other.errno)
    }

    fn forget(&mut self, is_gone: impl Fn(&Symbol) -> bool) {
        self.reads.retain(|symbol| !is_gone(symbol));
        self.writes.retain(|symbol| !is_gone(symbol));
    }
}

/// Whether a store through a pointer may change this variable.
pub fn is_exposed(variable: &Symbol) -> bool {
    let mut ty = &variable.ty;
    while let TypeKind::Array(element, _) = &ty.kind {
        ty = element;
    }
    variable.escapes() && (!ty.qualifiers.constant || ty.qualifiers.volatile)
}

/// Whether any part of it is.
pub fn is_volatile(ty: &Type) -> bool {
    ty.qualifiers.volatile
        || match &ty.kind {
            TypeKind::Array(element, _) => is_volatile(element),
            TypeKind::Record(record) => record.0.fields.get().into_iter().flatten().any(|field| is_volatile(&field.ty)),
            _ => false,
        }
}

/// The expressions in a type or a query that run: array sizes, and operands of variably modified type.
pub fn evaluated(text: &Verbatim) -> impl Iterator<Item = &Expr> {
    let mut brackets = 0;
    text.0.iter().filter_map(move |piece| {
        match piece {
            Piece::Token(token) if matches!(&**token, b"[" | b"<:") => brackets += 1,
            Piece::Token(token) if matches!(&**token, b"]" | b":>") => brackets -= 1,
            Piece::Expr(expr) if brackets > 0 || expr.ty.is_variably_modified() => return Some(expr),
            _ => {}
        }
        None
    })
}

/// Whether this node's own operation may be undefined, given operands that are defined.
pub fn operation_may_trap(expr: &Expr) -> bool {
    let is_total = |ty: &Type| ty.as_float().is_some() || ty.as_int().is_some_and(IntType::is_unsigned);
    let literal = |operand: &Expr| if let ExprKind::Literal(literal) = &operand.kind { literal.value } else { None };
    let narrows_float = |from: &Type, to: &Type| from.as_float().is_some() && to.as_float().is_none();
    let binary = |op: BinaryOp, left: &Expr, right: &Expr| {
        let ty = build::binary_type(op, &left.ty, &right.ty);
        let in_width = literal(right).zip(ty.as_int()).is_some_and(|(count, ty)| count < ty.bits().into());
        match op {
            BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul => !is_total(&ty),
            BinaryOp::Div | BinaryOp::Rem => ty.as_float().is_none() && literal(right).is_none_or(|value| value <= 0),
            BinaryOp::Shl => !(in_width && is_total(&ty)),
            BinaryOp::Shr => !in_width,
            _ => false,
        }
    };
    match &expr.kind {
        ExprKind::Unary(UnaryOp::Neg, operand) => !is_total(&expr.ty) && literal(operand).is_none(),
        ExprKind::Step { .. } => !is_total(&expr.ty),
        ExprKind::Binary(op, left, right) => binary(*op, left, right),
        ExprKind::Assign(op, target, value) => {
            narrows_float(&value.ty, &target.ty) || op.is_some_and(|op| binary(op, target, value))
        }
        ExprKind::Cast(name, operand) => name.ty.kind != TypeKind::Void && narrows_float(&operand.ty, &name.ty),
        _ => false,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Address,
    Read,
    Write,
    Update,
}

/// Calls nested deeper than this are unknown, which bounds the stack.
const DEEPEST_CALL: usize = 48;

/// A function, and the names in the `assume_pure` promises under which it was summarised.
type SummaryKey = (Symbol, Vec<Vec<Name>>);

thread_local! {
    // A summary outlives its region, so that a file's regions together read each callee once.
    static SUMMARIES: RefCell<HashMap<SummaryKey, Effects>> = RefCell::default();
}

struct Collector<'a> {
    effects: Effects,
    cx: &'a Context<'a>,
    /// The functions being summarised, outermost first.
    callers: &'a [Symbol],
}

impl Collector<'_> {
    fn node(&mut self, node: Node) {
        match node {
            Node::Stmt(stmt) => self.stmt(stmt),
            Node::Expr(expr) => self.value(expr),
        }
    }

    fn children(&mut self, node: Node) {
        node.for_each_child(&mut |child| self.node(child));
    }

    fn stmt(&mut self, stmt: &Stmt) {
        if stmt.pragmas.iter().any(foreign::synchronizes) {
            self.anything(stmt.span);
        }
        match &stmt.kind {
            StmtKind::Declaration(declaration) => self.declaration(declaration, stmt.span),
            StmtKind::Verbatim(text) if ["asm", "__asm", "__asm__"].iter().any(|word| text.has_token(word)) => {
                self.opaque(text, stmt.span);
            }
            StmtKind::Verbatim(_) | StmtKind::Function(_) => {}
            StmtKind::Loop(looped) => {
                self.effects.may_trap = true;
                let is_endless = looped
                    .condition
                    .as_ref()
                    .is_none_or(|test| matches!(&test.kind, ExprKind::Literal(literal) if literal.value != Some(0)));
                if is_endless && flow::exit_of(&looped.body).is_none() {
                    self.observe(stmt.span);
                }
                self.children(stmt.into());
            }
            _ => self.children(stmt.into()),
        }
    }

    fn declaration(&mut self, declaration: &Declaration, span: Span) {
        self.sizes(&declaration.specifiers);
        for Declarator { symbol, text, initializer } in &declaration.declarators {
            self.sizes(text);
            if !symbol.is_automatic() {
                continue;
            }
            self.effects.writes.insert(symbol.clone());
            if symbol.attributes.cleanup {
                self.anything(span);
            } else if is_volatile(&symbol.ty) {
                self.observe(span);
            }
            if let Some(initializer) = initializer {
                initializer.for_each_expr(&mut |value| {
                    self.effects.may_trap |= value.ty.as_float().is_some() && symbol.ty.as_float().is_none();
                    self.value(value);
                });
            }
        }
    }

    fn sizes(&mut self, text: &Verbatim) {
        evaluated(text).for_each(|size| self.value(size));
    }

    fn value(&mut self, expr: &Expr) {
        self.effects.may_trap |= operation_may_trap(expr);
        self.effects.rounds |= expr.ty.as_float().is_some();
        match &expr.kind {
            ExprKind::Name(_) | ExprKind::Index(..) | ExprKind::Member { .. } | ExprKind::Unary(UnaryOp::Deref, _) => {
                let decays = matches!(expr.ty.kind, TypeKind::Array(..) | TypeKind::Function(_));
                self.access(expr, if decays { Access::Address } else { Access::Read });
            }
            ExprKind::Unary(UnaryOp::AddressOf, place) => self.access(place, Access::Address),
            ExprKind::Step { target, .. } => self.access(target, Access::Update),
            ExprKind::Assign(op, target, value) => {
                self.value(value);
                self.access(target, if op.is_some() { Access::Update } else { Access::Write });
            }
            ExprKind::Cast(name, operand) => {
                self.sizes(&name.text);
                self.value(operand);
            }
            ExprKind::Query(text) => self.sizes(text),
            ExprKind::Statements(block) => {
                if let Some(jump) = flow::exit_of(block).or(flow::has_continue(block).then_some(block)) {
                    self.observe(jump.span);
                }
                self.stmt(block);
            }
            ExprKind::Special(text) => {
                let selects = ["_Generic", "__builtin_choose_expr", "__builtin_convertvector", "__builtin_bit_cast"];
                if selects.iter().any(|word| text.has_token(word)) {
                    self.effects.may_trap = true;
                    self.children(expr.into());
                } else {
                    self.opaque(text, expr.span);
                }
            }
            ExprKind::Call(..) => {
                self.children(expr.into());
                self.call(expr);
            }
            _ => self.children(expr.into()),
        }
    }

    fn access(&mut self, place: &Expr, access: Access) {
        if access != Access::Address && is_volatile(&place.ty) {
            self.observe(place.span);
        }
        if library::is_errno(place) && matches!(access, Access::Write | Access::Update) {
            self.effects.errno = Errno::Either;
        }
        self.place(place, access);
    }

    fn place(&mut self, place: &Expr, access: Access) {
        match &place.kind {
            ExprKind::Name(symbol) if symbol.is_variable() => {
                if matches!(access, Access::Read | Access::Update) {
                    self.effects.reads.insert(symbol.clone());
                }
                if matches!(access, Access::Write | Access::Update) {
                    self.effects.writes.insert(symbol.clone());
                }
                if symbol.attributes.aliased {
                    self.memory(None, access);
                }
            }
            ExprKind::Name(_) => {}
            ExprKind::Member { base, arrow: false, .. } | ExprKind::Unary(UnaryOp::Real | UnaryOp::Imag, base) => {
                self.place(base, access);
            }
            ExprKind::Member { base, .. } => self.through(base, access),
            ExprKind::Unary(UnaryOp::Deref, base) => {
                self.may_be_errno(place, access);
                self.through(base, access);
            }
            ExprKind::Index(left, right) => {
                let (base, index) = if right.ty.element().is_some() { (right, left) } else { (left, right) };
                if base.ty.is_pointer() && matches!(&index.kind, ExprKind::Literal(zero) if zero.value == Some(0)) {
                    self.may_be_errno(place, access);
                }
                self.value(index);
                self.through(base, access);
            }
            ExprKind::Special(text) => {
                self.value(place);
                text.exprs().for_each(|choice| self.access(choice, access));
            }
            _ => self.value(place),
        }
    }

    /// `errno` is a lone `int`, so only `*p` can be it.
    fn may_be_errno(&mut self, place: &Expr, access: Access) {
        self.effects.reads_errno |= access != Access::Address && place.ty.as_int() == Some(IntType::INT);
    }

    fn through(&mut self, base: &Expr, access: Access) {
        self.effects.may_trap = true;
        match base.ty.kind {
            TypeKind::Array(..) => self.place(base, access),
            // A vector, or a pointer whose type wasn't worked out.
            TypeKind::Other => {
                self.value(base);
                self.place_if_named(base, access);
                self.memory(None, access);
            }
            _ => {
                self.value(base);
                self.memory(Some(base), access);
            }
        }
    }

    fn place_if_named(&mut self, mut place: &Expr, access: Access) {
        while let ExprKind::Index(base, _) | ExprKind::Member { base, arrow: false, .. } = &place.kind {
            place = base;
        }
        if place.as_symbol().is_some() && !place.ty.is_pointer() {
            self.place(place, access);
        }
    }

    fn memory(&mut self, pointer: Option<&Expr>, access: Access) {
        if matches!(access, Access::Read | Access::Update) {
            self.effects.reads_memory = true;
            self.effects.loads.insert(pointer.cloned());
        }
        if matches!(access, Access::Write | Access::Update) {
            self.effects.writes_memory = true;
            self.effects.stores.insert(pointer.cloned());
        }
    }

    fn observe(&mut self, span: Span) {
        self.effects.observable.get_or_insert(span);
        self.effects.may_trap = true;
    }

    fn anything(&mut self, span: Span) {
        self.effects.runs_unknown_code = true;
        self.observe(span);
        self.memory(None, Access::Update);
        self.effects.errno = Errno::Either;
        self.effects.reads_errno = true;
    }

    fn opaque(&mut self, text: &Verbatim, span: Span) {
        self.anything(span);
        text.exprs().for_each(|operand| self.place(operand, Access::Update));
    }

    fn call(&mut self, call: &Expr) {
        let ExprKind::Call(_, arguments) = &call.kind else { return };
        let name = library::library_name(call, self.cx).unwrap_or_default();
        let callee = library::called_symbol(call).filter(|callee| library::sets_rounding(&callee.name));
        self.effects.sets_rounding = self.effects.sets_rounding.or(callee.map(|_| call.span));
        let is_total = name.starts_with("expect")
            || call.ty.as_float().is_some() && library::known_callee(call, self.cx).is_some();
        self.effects.may_trap |= !is_total;
        match (name, &arguments[..]) {
            ("memcpy" | "memmove" | "memset", [target, source, _]) => {
                self.memory(Some(target), Access::Write);
                if name != "memset" {
                    self.memory(Some(source), Access::Read);
                }
            }
            _ => match library::callee(call, self.cx) {
                Callee::Pure { errno } => self.effects.errno = self.effects.errno.join(errno),
                Callee::Reads => self.memory(None, Access::Read),
                Callee::Defined(function) => self.defined(&function, call.span),
                Callee::NoReturn => {
                    // What it writes is never seen here, but handlers that run at exit may read.
                    self.observe(call.span);
                    self.memory(None, Access::Read);
                    self.effects.reads_errno = true;
                }
                Callee::Unknown => self.anything(call.span),
            },
        }
    }

    fn defined(&mut self, function: &Function, call: Span) {
        if self.callers.last() == Some(&function.symbol) {
            // A function that calls itself does nothing that its body doesn't.
            return;
        }
        if self.callers.contains(&function.symbol) || self.callers.len() >= DEEPEST_CALL {
            return self.anything(call);
        }
        let promised = self.cx.promises.0.iter().filter_map(|promise| match promise {
            Promise::Pure(names) => Some(names.iter().map(|named| named.name.clone()).collect()),
            _ => None,
        });
        let key = (function.symbol.clone(), promised.collect());
        let mut summary = SUMMARIES.with_borrow(|known| known.get(&key).cloned()).unwrap_or_else(|| {
            let summary = self.summarise(function);
            SUMMARIES.with_borrow_mut(|known| known.insert(key, summary.clone()));
            summary
        });
        summary.observable = summary.observable.map(|_| call);
        summary.sets_rounding = summary.sets_rounding.map(|_| call);
        self.effects.add(&summary);
    }

    fn summarise(&self, function: &Function) -> Effects {
        let callers = [self.callers, std::slice::from_ref(&function.symbol)].concat();
        let mut inner = Collector { effects: Effects::default(), cx: self.cx, callers: &callers };
        inner.sizes(&function.head);
        inner.stmt(&function.body);
        let mut summary = inner.effects;
        summary.forget(Symbol::is_automatic);
        summary.loads = summary.reads_memory.then_some(None).into_iter().collect();
        summary.stores = summary.writes_memory.then_some(None).into_iter().collect();
        summary
    }
}
