//! The lanes of one vector block: their types, the loops over them, and moving them to and from memory.

use crate::algebra::{Cond, Poly, Var};
use crate::nest::{Place, Step};
use crate::source::Target;
use crate::syntax::build as c;
use crate::syntax::*;
use indexmap::IndexMap;
use std::cell::RefCell;

pub struct Lanes {
    /// A lane's offset in the block; in vector code, that of the chunk's first lane.
    pub var: Var,
    pub width: u32,
    /// Iterations run from the last lane to the first.
    is_descending: bool,
    /// The constant that says how many lanes a chunk has.
    chunk: Symbol,
    types: RefCell<IndexMap<TypeKind, Symbol>>,
}

/// The signed type of a comparison's result for lanes of this type.
pub fn mask_type(ty: &Type) -> Type {
    IntType::with_bits(ty.size().map_or(32, |bytes| bytes as u32 * 8)).into()
}

/// Whether vectors can have lanes of this type.
pub fn is_lane_type(ty: &Type) -> bool {
    ty.is_arithmetic()
        && ty.size().is_some_and(|bytes| bytes <= 8)
        && ty.as_int().is_none_or(|ty| ty.rank != Rank::Bool)
}

impl Lanes {
    pub fn new(var: Var, width: u32, is_descending: bool) -> Lanes {
        Lanes {
            var,
            width,
            is_descending,
            chunk: Symbol::fresh("lanes", Type::int(), SymbolKind::Enumerator(None)),
            types: RefCell::default(),
        }
    }

    pub fn bounds(&self) -> Cond {
        Poly::from(&self.var).within(0, i128::from(self.width) - 1)
    }

    /// The chunk's size and the vector types. They are known once the block's code has been made.
    pub fn declarations(&self) -> Vec<Stmt> {
        let types = self.types.borrow();
        let widest = types.keys().filter_map(|kind| Type::from(kind.clone()).size()).max().unwrap_or(1) as i64;
        let most = 1i64 << self.width.trailing_zeros();
        let vector_of = |element: &str, symbol: &Symbol, bytes: Expr, more: &str| {
            let attribute = Verbatim::words("__attribute__ ( ( __vector_size__ (")
                .then_expr(bytes)
                .then(")")
                .then(more)
                .then(") )");
            c::declaration(Verbatim::words("typedef").then(element), symbol, &attribute, None)
        };
        let mut code = Vec::new();
        let count = match Target::current().vector_bytes {
            Some(bytes) => c::int((i64::from(bytes) / widest).clamp(1, most)),
            None if 16 / widest >= most => c::int(most),
            None => {
                // A compiler aligns a vector no further than its widest registers.
                let probe = Symbol::fresh("widest_vector", Type::other(), SymbolKind::Typedef);
                code.push(vector_of("char", &probe, c::int(64), ""));
                let fitting = c::div(
                    c::query(Verbatim::words("_Alignof (").then_name(&probe).then(")"), IntType::size()),
                    c::int(widest),
                );
                if 64 / widest <= most {
                    fitting
                } else {
                    c::conditional(c::lt(fitting.clone(), c::int(most)), fitting, c::int(most))
                }
            }
        };
        let specifiers = Verbatim::words("enum {").then_name(&self.chunk).then("=").then_expr(count).then("}");
        code.push(StmtKind::Declaration(Declaration { specifiers, declarators: Vec::new() }).into());
        for (kind, symbol) in types.iter() {
            let element = TypeName::of(&kind.clone().into()).expect("lanes are arithmetic");
            let spelling = element
                .ty
                .as_int()
                .map_or_else(|| element.ty.as_float().expect("or floating").spelling(), IntType::spelling);
            code.push(vector_of(
                spelling,
                symbol,
                c::mul(c::name(&self.chunk), c::size_of_type(&element)),
                ", __aligned__ ( 1 ) , __may_alias__",
            ));
        }
        code
    }

    pub fn vector_type(&self, element: &Type) -> TypeName {
        let name = || match element.as_int() {
            Some(ty) => format!("{}{}", if ty.is_unsigned() { "u" } else { "i" }, ty.bits()),
            None => format!("f{}", element.size().unwrap_or(8) * 8),
        };
        TypeName::of_typedef(
            self.types
                .borrow_mut()
                .entry(element.kind.clone())
                .or_insert_with(|| Symbol::fresh(&format!("{}_vector", name()), Type::other(), SymbolKind::Typedef)),
        )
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
        self.over(
            &self.var,
            c::int(self.width.into()),
            Some(c::name(&self.chunk)),
            c::sequence(body),
            self.width.min(64),
        )
    }

    /// A plain loop over the whole block.
    pub fn each_lane(&self, body: Stmt) -> Stmt {
        self.over(&self.var, c::int(self.width.into()), None, body, 1)
    }

    /// A loop over the lanes of the current chunk. `body` is given the position in the chunk.
    pub fn each_element(&self, is_small: bool, body: impl FnOnce(&Var) -> Stmt) -> Stmt {
        let element = Var::iterator("lane");
        self.over(&element, c::name(&self.chunk), None, body(&element), if is_small { 64 } else { 1 })
    }

    /// A polynomial for one element of the current chunk.
    pub fn at_element(&self, value: &Poly, element: &Var) -> Poly {
        value.substitute(&self.var, &(Poly::from(&self.var) + element))
    }

    /// Declares a vector for each chunk of the block.
    pub fn registers(&self, name: &str, element: &Type, code: &mut Vec<Stmt>) -> Symbol {
        let symbol = Symbol::local(name, Type::other().array_of(Length::Unknown));
        let length = Verbatim::words("[").then_expr(c::div(c::int(self.width.into()), c::name(&self.chunk))).then("]");
        code.push(c::declaration(self.vector_type(element).text, &symbol, &length, None));
        symbol
    }

    pub fn chunk_of(&self, registers: &Symbol) -> Expr {
        c::index(c::name(registers), c::div(c::name(self.var.symbol()), c::name(&self.chunk)))
    }

    /// In a loop over the whole block.
    pub fn lane_of(&self, registers: &Symbol) -> Expr {
        c::index(self.chunk_of(registers), c::rem(c::name(self.var.symbol()), c::name(&self.chunk)))
    }

    /// `x - 0` keeps the sign of a zero, which `0 + x` doesn't.
    pub fn broadcast(&self, scalar: Expr) -> Expr {
        let zero = Initializer::List(vec![(Vec::new(), Initializer::Expr(c::int(0)))]);
        let zeros = Expr::new(
            ExprKind::CompoundLiteral(self.vector_type(&scalar.ty), Box::new(zero)),
            crate::source::Span::NONE,
        );
        c::sub(scalar, zeros)
    }

    /// The chunk's elements as one lvalue, if they are consecutive in memory.
    pub fn in_memory(&self, place: &Place, element: &Type) -> Option<Expr> {
        let (Step::Index(index), array) = place.path.split_last()? else { return None };
        let is_consecutive = index.slope(&self.var) == Some(1)
            && !Place { root: place.root.clone(), path: array.to_vec() }.mentions(&self.var);
        is_consecutive.then(|| self.at_address(c::address_of(place.to_c()), element))
    }

    pub fn at_address(&self, address: Expr, element: &Type) -> Expr {
        c::deref(c::cast(self.vector_type(element).pointer(), address))
    }

    pub fn load_into(&self, vector: Expr, place: &Place, element: &Type) -> Vec<Stmt> {
        match self.in_memory(place, element) {
            Some(whole) => vec![c::set(vector, whole)],
            None => {
                let gather = self.each_element(true, |at| {
                    c::set(
                        c::index(vector.clone(), c::name(at.symbol())),
                        place.map(&|index| self.at_element(index, at)).to_c(),
                    )
                });
                vec![
                    c::set(
                        vector,
                        self.broadcast(c::cast(TypeName::of(element).expect("lanes are arithmetic"), c::int(0))),
                    ),
                    gather,
                ]
            }
        }
    }

    pub fn store_from(&self, vector: Expr, place: &Place, element: &Type) -> Vec<Stmt> {
        let scatter = || {
            self.each_element(true, |at| {
                c::set(
                    place.map(&|index| self.at_element(index, at)).to_c(),
                    c::index(vector.clone(), c::name(at.symbol())),
                )
            })
        };
        vec![self.in_memory(place, element).map_or_else(scatter, |whole| c::set(whole, vector.clone()))]
    }
}
