//! The lanes of one vector block: their types, the loops over them, and conversions between them.

use super::sums::PackedSum;
use super::x86;
use crate::algebra::{Cond, Poly, Role, Var};
use crate::lower::stretch::{Stretch, Subject};
use crate::sema::Context;
use crate::source::{Compiler, Span, Target};
use crate::syntax::build as c;
use crate::syntax::*;
use indexmap::IndexMap;
use std::cell::{Cell, RefCell};

/// Every target's vectors have at least, and at most, this many bytes.
const NARROWEST_TARGET: u32 = 16;
const WIDEST_TARGET: u32 = 64;

pub struct Lanes {
    /// A lane's offset in the block; in vector code, that of the chunk's first lane.
    pub var: Var,
    pub width: u32,
    /// The size of the widest lane that the chunk leaves room for.
    pub lane_bytes: u32,
    /// Iterations run from the last lane to the first.
    is_descending: bool,
    /// How many lanes a chunk has: a number, or an enumerator that the C compiler works out.
    pub(super) chunk: Poly,
    /// The bounds on that.
    pub(super) fewest: u32,
    most: u32,
    /// By their element, and by the bytes that they have for each lane of the chunk.
    types: RefCell<IndexMap<(TypeKind, u32), Symbol>>,
    pub(super) has_shuffles: Cell<bool>,
}

/// A vector whose lanes hold an expression's exact value, in a type that may be narrower than the expression's.
#[derive(Clone)]
pub struct Wide {
    pub expr: Expr,
    pub ty: Type,
}

pub fn bytes_of(ty: &Type) -> u32 {
    ty.size().expect("lanes have a size") as u32
}

pub fn named(ty: &Type) -> TypeName {
    TypeName::of(&ty.unqualified()).expect("lanes are arithmetic")
}

/// The signed type of a comparison's result for lanes of this type.
pub fn mask_type(ty: &Type) -> Type {
    match ty.as_int() {
        Some(ty) => ty.to_signed().into(),
        None => signed_of(bytes_of(ty)).into(),
    }
}

pub fn signed_of(bytes: u32) -> IntType {
    if bytes == 8 { IntType::wide() } else { IntType::with_bits(bytes * 8) }
}

/// Whether vectors can have lanes of this type.
pub fn is_lane_type(ty: &Type) -> bool {
    ty.is_arithmetic()
        && ty.size().is_some_and(|bytes| bytes <= 8)
        && ty.as_int().is_none_or(|ty| ty.rank != Rank::Bool)
}

/// Whether gcc may compute it on the x87, and then refuse it as a vector's operand.
pub fn has_excess_precision(ty: &Type) -> bool {
    ty.as_float().is_some() && Target::current().compiler == Compiler::Gcc && Target::current().pointer_bits == 32
}

pub fn element_of(vector: &Expr, at: &Poly) -> Expr {
    c::index(vector.clone(), at.to_c())
}

/// `(type){elements}`
pub fn vector_literal(ty: TypeName, elements: impl IntoIterator<Item = Expr>) -> Expr {
    let list = elements.into_iter().map(|element| (Vec::new(), Initializer::Expr(element))).collect();
    Expr::new(ExprKind::CompoundLiteral(ty, Box::new(Initializer::List(list))), Span::NONE)
}

fn typedef(element: &TypeName, symbol: &Symbol, bytes: Expr, more: &str) -> Stmt {
    let attribute =
        Verbatim::words("__attribute__ ( ( __vector_size__ (").then_expr(bytes).then(")").then(more).then(") )");
    c::declaration(Verbatim::words("typedef").then_all(&element.text), symbol, &attribute, None)
}

/// A declaration, and then a constant for the size of the target's vectors: gcc aligns none further than that.
fn widest_vector() -> (Stmt, Expr) {
    let probe = Symbol::fresh("widest_vector", Type::other(), SymbolKind::Typedef);
    let alignment = Verbatim::words("__extension__ _Alignof (").then_name(&probe).then(")");
    (typedef(&signed_of(1).into(), &probe, c::int(WIDEST_TARGET.into()), ""), c::query(alignment, IntType::size()))
}

/// Has the C compiler choose between code for AVX-512's registers and code for fewer.
pub fn by_registers(many: Vec<Stmt>, few: Vec<Stmt>) -> Vec<Stmt> {
    let choice = |bytes| c::if_else(c::ge(bytes, c::int(WIDEST_TARGET.into())), c::block(many), c::block(few));
    if Target::current().compiler == Compiler::Clang {
        // clang aligns any vector fully. This builtin follows the target, and needs no `-fopenmp`.
        let bytes = Verbatim::words("__builtin_omp_required_simd_align ( double )");
        return vec![choice(c::query(bytes, IntType::size()))];
    }
    let (probe, bytes) = widest_vector();
    vec![c::block(vec![probe, choice(bytes)])]
}

impl Lanes {
    /// For a block of the loop. Its lanes are at least as wide as the elements that it moves through.
    pub fn new(var: Var, subject: &Subject, stretch: &Stretch, cx: &Context) -> Lanes {
        let (&Subject { var: iterator, leaves, range, .. }, &Stretch { width, lane_bytes, .. }) = (subject, stretch);
        let accesses = leaves.iter().flat_map(|leaf| &leaf.accesses).map(|site| &site.access);
        let moving = accesses.filter(|access| access.place.mentions(iterator) && is_lane_type(&access.ty));
        let lane_bytes = moving.map(|access| bytes_of(&access.ty)).fold(lane_bytes, u32::max);
        let packed = PackedSum::of(leaves, iterator, cx).map(|sum| sum.lanes_per_total());
        let limit = ((1 << width.trailing_zeros()) / packed.unwrap_or(1)).max(2);
        let known = match (Target::current().vector_bytes, packed) {
            (bytes, Some(_)) => Some(bytes.map_or(NARROWEST_TARGET, |bytes| bytes.min(x86::WIDEST))),
            (bytes, None) => bytes,
        };
        let [fewest, most] =
            [NARROWEST_TARGET, WIDEST_TARGET].map(|bytes| (known.unwrap_or(bytes) / lane_bytes).min(limit));
        let chunk = match fewest == most {
            true => Poly::from(i128::from(most)),
            false => (&Var::new(Symbol::fresh("lanes", Type::int(), SymbolKind::Enumerator(None)), Role::Param)).into(),
        };
        Lanes {
            var,
            width,
            lane_bytes,
            is_descending: range.step < 0,
            chunk,
            fewest,
            most,
            types: RefCell::default(),
            has_shuffles: Cell::new(false),
        }
    }

    pub fn bounds(&self) -> Cond {
        Poly::from(&self.var).within(0, i128::from(self.width) - 1)
    }

    /// The size of the widest lane in the code so far. If it is over `lane_bytes`, the chunk is too long.
    pub fn widest(&self) -> u32 {
        self.types.borrow().keys().map(|(_, bytes)| *bytes).max().unwrap_or(1)
    }

    pub(super) fn known_chunk(&self) -> Option<u32> {
        (self.fewest == self.most).then_some(self.most)
    }

    fn is_one_chunk(&self) -> bool {
        self.fewest == self.width
    }

    /// The chunk's size and the vector types that `code` uses.
    pub fn declarations(&self, code: &[Stmt]) -> Vec<Stmt> {
        let used: Vec<_> = code.iter().map(|stmt| Node::from(stmt).symbols()).collect();
        let mut declarations = Vec::new();
        if let Some(chunk) = self.chunk.vars().first() {
            let (probe, alignment) = widest_vector();
            declarations.push(probe);
            let (fitting, most) = (c::div(alignment, c::int(self.lane_bytes.into())), c::int(self.most.into()));
            let (is_short, fewest) = (c::lt(fitting.clone(), c::int(self.fewest.into())), c::int(self.fewest.into()));
            let count = match self.most * self.lane_bytes == WIDEST_TARGET {
                true => fitting,
                false => c::conditional(c::lt(fitting.clone(), most.clone()), fitting, most),
            };
            let count = c::conditional(is_short, fewest, count);
            let specifiers = Verbatim::words("enum {").then_name(chunk.symbol()).then("=").then_expr(count).then("}");
            declarations.push(StmtKind::Declaration(Declaration { specifiers, declarators: Vec::new() }).into());
        }
        for ((kind, bytes), symbol) in self.types.borrow().iter() {
            let element = named(&kind.clone().into());
            let size =
                if *bytes == bytes_of(&element.ty) { c::size_of_type(&element) } else { c::int((*bytes).into()) };
            declarations.extend(used.iter().any(|symbols| symbols.contains(symbol)).then(|| {
                typedef(&element, symbol, c::mul(self.chunk.to_c(), size), ", __aligned__ ( 1 ) , __may_alias__")
            }));
        }
        declarations
    }

    pub(super) fn vector_type(&self, element: &Type) -> TypeName {
        self.view_type(element, bytes_of(element))
    }

    /// A vector of these elements with the size of one whose lanes have `bytes` each.
    pub(super) fn view_type(&self, element: &Type, bytes: u32) -> TypeName {
        let declare = || {
            let letter = element.as_int().map_or('f', |ty| if ty.is_unsigned() { 'u' } else { 'i' });
            let role = if bytes == bytes_of(element) { "vector" } else { "view" };
            Symbol::fresh(&format!("{letter}{}_{role}", bytes_of(element) * 8), Type::other(), SymbolKind::Typedef)
        };
        TypeName::of_typedef(self.types.borrow_mut().entry((element.kind.clone(), bytes)).or_insert_with(declare))
    }

    fn over(&self, var: &Var, end: Expr, step: Option<Expr>, body: Stmt, unrolled: u32) -> Stmt {
        let (name, size) = (c::name(var.symbol()), step.clone().unwrap_or(c::int(1)));
        let (op, first, test) = match self.is_descending {
            true => (BinaryOp::Sub, c::sub(end, size), c::ge(name.clone(), c::int(0))),
            false => (BinaryOp::Add, c::int(0), c::lt(name.clone(), end)),
        };
        let step = step.map_or_else(
            || c::advance(name.clone(), if self.is_descending { -1 } else { 1 }),
            |step| c::compound(op, name.clone(), step),
        );
        let mut looped = c::for_loop(
            Some(c::declare(&IntType::wide().into(), var.symbol(), Some(first))),
            Some(test),
            Some(step),
            body,
            Naming::Hidden,
        );
        looped.pragmas.extend((unrolled > 1).then(|| Pragma::generated(&format!("GCC unroll {unrolled}"))));
        looped
    }

    pub fn each_chunk(&self, body: Vec<Stmt>) -> Stmt {
        let mut body = c::sequence(body);
        if self.is_one_chunk() {
            body.map_exprs(&mut |expr| at_zero(expr, self.var.symbol()));
            return body;
        }
        let chunks = (self.width / self.fewest).min(64);
        self.over(&self.var, c::int(self.width.into()), Some(self.chunk.to_c()), body, chunks)
    }

    /// A plain loop over the whole block.
    pub fn each_lane(&self, body: Stmt) -> Stmt {
        self.over(&self.var, c::int(self.width.into()), None, body, 1)
    }

    /// A loop over the lanes of the current chunk. `body` is given the position in the chunk.
    pub(super) fn each_element(&self, is_small: bool, body: impl FnOnce(&Poly) -> Stmt) -> Stmt {
        self.each_of(self.chunk.to_c(), is_small, body)
    }

    pub(super) fn each_of(&self, count: Expr, is_small: bool, body: impl FnOnce(&Poly) -> Stmt) -> Stmt {
        let element = Var::iterator("lane");
        self.over(&element, count, None, body(&(&element).into()), if is_small { self.most } else { 1 })
    }

    /// A polynomial for one element of the current chunk.
    pub(super) fn at_element(&self, value: &Poly, element: &Poly) -> Poly {
        value.substitute(&self.var, &(Poly::from(&self.var) + element))
    }

    /// Declares a vector for each chunk of the block.
    pub fn registers(&self, name: &str, element: &Type, code: &mut Vec<Stmt>) -> Symbol {
        if self.is_one_chunk() {
            let symbol = Symbol::local(name, Type::other());
            code.push(c::declare(&self.vector_type(element), &symbol, None));
            return symbol;
        }
        let symbol = Symbol::local(name, Type::other().array_of(Length::Unknown));
        let length = Verbatim::words("[").then_expr(self.chunks()).then("]");
        code.push(c::declaration(self.vector_type(element).text, &symbol, &length, None));
        symbol
    }

    pub(super) fn chunks(&self) -> Expr {
        let divided = || c::div(c::int(self.width.into()), self.chunk.to_c());
        self.known_chunk().map_or_else(divided, |chunk| c::int((self.width / chunk).into()))
    }

    pub fn chunk_of(&self, registers: &Symbol) -> Expr {
        self.chunk_at(registers, c::div(c::name(self.var.symbol()), self.chunk.to_c()))
    }

    pub(super) fn chunk_at(&self, registers: &Symbol, position: Expr) -> Expr {
        if self.is_one_chunk() { c::name(registers) } else { c::index(c::name(registers), position) }
    }

    /// In a loop over the whole block.
    pub fn lane_of(&self, registers: &Symbol) -> Expr {
        let lane = c::name(self.var.symbol());
        c::index(self.chunk_of(registers), if self.is_one_chunk() { lane } else { c::rem(lane, self.chunk.to_c()) })
    }

    pub(super) fn zeros(&self, ty: &Type) -> Expr {
        vector_literal(self.vector_type(ty), [c::int(0)])
    }

    /// For floats, `x - 0` keeps the sign of a zero, which `0 + x` doesn't.
    pub fn broadcast(&self, scalar: Expr) -> Expr {
        let zeros = self.zeros(&scalar.ty);
        match &scalar.kind {
            ExprKind::Literal(literal) if literal.value == Some(0) => zeros,
            _ if scalar.ty.as_int().is_some() => c::add(zeros, scalar),
            _ if has_excess_precision(&scalar.ty) => {
                let positions = self.zeros(&mask_type(&scalar.ty));
                let first = vector_literal(self.vector_type(&scalar.ty), [scalar]);
                c::builtin("__builtin_shuffle", Type::other(), vec![first, positions])
            }
            _ => c::sub(scalar, zeros),
        }
    }

    /// A new vector variable.
    pub(super) fn variable(&self, hint: &str, ty: &Type, value: Expr, code: &mut Vec<Stmt>) -> Expr {
        let symbol = Symbol::local(hint, Type::other());
        code.push(c::declare(&self.vector_type(ty), &symbol, Some(value)));
        c::name(&symbol)
    }

    /// Puts it in a variable, unless it is one.
    pub(super) fn keep(&self, value: Wide, hint: &str, code: &mut Vec<Stmt>) -> Wide {
        match value.expr.as_symbol() {
            Some(_) => value,
            None => Wide { expr: self.variable(hint, &value.ty, value.expr, code), ty: value.ty },
        }
    }

    /// The vector with this short expression in each position.
    pub(super) fn assemble(&self, ty: &Type, element: impl Fn(&Poly) -> Expr, code: &mut Vec<Stmt>) -> Expr {
        if let Some(count) = self.known_chunk() {
            return vector_literal(self.vector_type(ty), (0..count).map(|at| element(&i128::from(at).into())));
        }
        let vector = self.variable("lanes", ty, self.zeros(ty), code);
        code.push(self.each_element(true, |at| c::set(element_of(&vector, at), element(at))));
        vector
    }

    /// The same bits as lanes of another type.
    pub(super) fn reinterpret(&self, vector: Expr, ty: &Type) -> Expr {
        match &vector.kind {
            ExprKind::Cast(_, inner) => self.reinterpret(inner.clone(), ty),
            _ => c::cast(self.vector_type(ty), vector),
        }
    }

    /// C's conversion, in the steps that gcc has instructions for.
    pub(super) fn convert(&self, value: Wide, to: &Type, code: &mut Vec<Stmt>) -> Wide {
        let (from_size, to_size, target) = (bytes_of(&value.ty), bytes_of(to), Target::current());
        let result = |expr| Wide { expr, ty: to.clone() };
        let resized = |ty: IntType, bytes| {
            Some(Type::from(if ty.is_unsigned() { signed_of(bytes).to_unsigned() } else { signed_of(bytes) }))
        };
        let between = match (value.ty.as_int(), to.as_int()) {
            _ if value.ty.kind == to.kind => return value,
            (Some(from), Some(int)) if from.rank == int.rank => return result(self.reinterpret(value.expr, to)),
            (Some(_), None) if from_size < 4 => Some(Type::int()),
            (None, Some(_)) if to_size < 4 => Some(Type::int()),
            // gcc widens in one instruction only what is written element by element. But it takes the elements of
            // a shuffle from where they came, one by one.
            (from, int)
                if from_size < to_size
                    && from.is_some() == int.is_some()
                    && target.compiler == Compiler::Gcc
                    && target.x86.is_some()
                    && !self.has_shuffles.get() =>
            {
                let narrow = self.keep(value, "narrow", code).expr;
                return result(self.assemble(to, |at| element_of(&narrow, at), code));
            }
            (Some(from), Some(_)) if to_size > 2 * from_size => resized(from, 2 * from_size),
            (Some(from), Some(_)) if from_size > 2 * to_size => resized(from, from_size / 2),
            _ => None,
        };
        if let Some(between) = between {
            let half = self.convert(value, &between, code);
            return self.convert(half, to, code);
        }
        let text = Verbatim::words("__builtin_convertvector (")
            .then_expr(value.expr)
            .then(",")
            .then_all(&self.vector_type(to).text)
            .then(")");
        result(Expr::typed(ExprKind::Special(text), Type::other(), Span::NONE))
    }
}

/// The expression where `lane` is 0, with the terms that then vanish left out.
fn at_zero(expr: &Expr, lane: &Symbol) -> Expr {
    let is_lane = |part: &Expr| part.as_symbol() == Some(lane);
    let vanishes = |term: &Expr| match &term.kind {
        ExprKind::Binary(BinaryOp::Mul, left, right) => is_lane(right) && left.depth == 1 && term.ty == lane.ty,
        _ => is_lane(term),
    };
    // The term may be all that makes the sum 64 bits wide.
    let rest = |rest: &Expr| match crate::sema::constant::int_value(rest) {
        Some(value) => c::int_of(value, IntType::wide()),
        None => c::convert(IntType::wide(), at_zero(rest, lane)),
    };
    match &expr.kind {
        _ if vanishes(expr) => c::int_of(0, IntType::wide()),
        ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, left, right) if vanishes(right) && expr.ty == lane.ty => {
            rest(left)
        }
        ExprKind::Binary(BinaryOp::Add, left, right) if vanishes(left) && expr.ty == lane.ty => rest(right),
        _ => expr.map_children(&mut |child| at_zero(child, lane)),
    }
}
