//! Instructions of x86 that GNU vectors can't express, or that gcc doesn't find. Each is `None` if the target lacks it.

use super::lanes::{Lanes, Wide, bytes_of, signed_of};
use crate::source::{Compiler, Target, X86};
use crate::syntax::build as c;
use crate::syntax::*;

/// The most bytes that the builtins used here work on.
pub const WIDEST: u32 = 32;

/// The builtins take vectors of these.
const CHAR: IntType = IntType { rank: Rank::Char, sign: Sign::Plain };
const LONG_LONG: IntType = IntType::signed(Rank::LongLong);

fn builtin(name: &str, arguments: Vec<Expr>) -> Expr {
    c::builtin(&format!("__builtin_ia32_{name}"), Type::other(), arguments)
}

/// How an instruction's name ends for these lanes.
fn letters(ty: &Type) -> &'static str {
    match (ty.as_float().is_some(), bytes_of(ty)) {
        (true, 4) => "ps",
        (true, _) => "pd",
        (_, 1) => "b",
        (_, 2) => "w",
        _ => "d",
    }
}

fn is_gcc() -> bool {
    Target::current().compiler == Compiler::Gcc
}

impl Lanes {
    /// How a builtin's name ends for a chunk of these lanes, if its 128-bit form came with `since`.
    fn suffix(&self, ty: &Type, since: X86) -> Option<&'static str> {
        let level = Target::current().x86.filter(|_| Target::current().compiler != Compiler::Unknown)?;
        match (self.known_chunk()? * bytes_of(ty), ty.as_float()) {
            (16, Some(_)) if level >= since => Some(""),
            (16, None) if level >= since => Some("128"),
            (WIDEST, _) if level >= X86::Avx2 => Some("256"),
            _ => None,
        }
    }

    fn argument(&self, vector: Expr, ty: &Type) -> Expr {
        match ty.as_int() {
            Some(int) if int.rank == Rank::Char => self.reinterpret(vector, &CHAR.into()),
            Some(int) if int.is_unsigned() => self.reinterpret(vector, &int.to_signed().into()),
            _ => vector,
        }
    }

    /// A number that is zero only if no lane of the mask is on.
    pub(super) fn x86_any(&self, mask: &Wide) -> Option<Expr> {
        let name = format!("pmovmskb{}", self.suffix(&mask.ty, X86::Sse2)?);
        Some(builtin(&name, vec![c::cast(self.view_type(&CHAR.into(), bytes_of(&mask.ty)), mask.expr.clone())]))
    }

    /// What makes `a < b ? a : b`, or `a > b ? a : b`, of two vectors.
    pub(super) fn x86_extreme(&self, is_least: bool, ty: &Type) -> Option<impl Fn([Expr; 2]) -> Expr> {
        let which = if is_least { "min" } else { "max" };
        let name = match ty.as_int() {
            None => format!("{which}{}{}", letters(ty), self.suffix(ty, X86::Sse2)?),
            Some(int) if int.rank > Rank::Int || int.sign == Sign::Plain => return None,
            Some(int) => {
                let kind = format!("{}{}", if int.is_unsigned() { 'u' } else { 's' }, letters(ty));
                let since = if kind == "ub" || kind == "sw" { X86::Sse2 } else { X86::Sse41 };
                format!("p{which}{kind}{}", self.suffix(ty, since)?)
            }
        };
        is_gcc().then(|| self.on_pair(name, ty))
    }

    /// What makes `(a + b + 1) >> 1` of two vectors of unsigned bytes or shorts, with no overflow.
    pub(super) fn x86_average(&self, ty: &Type) -> Option<impl Fn([Expr; 2]) -> Expr> {
        let is_short = ty.as_int().is_some_and(|ty| ty.is_unsigned() && matches!(ty.rank, Rank::Char | Rank::Short));
        Some(self.on_pair(format!("pavg{}{}", letters(ty), self.suffix(ty, X86::Sse2).filter(|_| is_short)?), ty))
    }

    fn on_pair(&self, name: String, ty: &Type) -> impl Fn([Expr; 2]) -> Expr {
        move |pair| self.reinterpret(builtin(&name, pair.map(|side| self.argument(side, ty)).into()), ty)
    }

    pub(super) fn x86_abs(&self, value: &Wide) -> Option<Expr> {
        let ty = &value.ty;
        let suffix =
            self.suffix(ty, X86::Sse41).filter(|_| is_gcc() && ty.as_int().is_some_and(|ty| ty.rank <= Rank::Int))?;
        Some(self.reinterpret(
            builtin(&format!("pabs{}{suffix}", letters(ty)), vec![self.argument(value.expr.clone(), ty)]),
            ty,
        ))
    }

    /// What makes `floor`, `ceil` or `trunc` of a vector, by the instruction's number for it.
    pub(super) fn x86_round(&self, mode: i64, ty: &Type) -> Option<impl Fn(Expr) -> Expr + use<>> {
        let name = format!("round{}{}", letters(ty), self.suffix(ty, X86::Sse41)?);
        Some(move |vector| builtin(&name, vec![vector, c::int(mode)]))
    }

    /// Replaces each lane of a variable by its root. One template serves every size, so the chunk needn't be known.
    pub(super) fn x86_sqrt(&self, variable: &Wide) -> Option<Stmt> {
        (is_gcc() && Target::current().x86.is_some() && self.fewest * bytes_of(&variable.ty) >= 16).then(|| {
            let template = c::string(format!("%vsqrt{} %0, %0", letters(&variable.ty)).as_bytes());
            let text =
                Verbatim::words("__asm__ (").then_expr(template).then(": \"+x\" (").then_expr(variable.expr.clone());
            StmtKind::Verbatim(text.then(") )")).into()
        })
    }

    /// Loads the lanes that are on into a variable, or stores them from it. The mask's lanes are as wide as its own.
    pub(super) fn x86_masked_move(&self, whole: &Expr, variable: &Wide, mask: Expr, is_store: bool) -> Option<Stmt> {
        let (float, bits): (Type, _) = match bytes_of(&variable.ty) {
            4 => (FloatType::Float.into(), IntType::INT),
            8 => (FloatType::Double.into(), LONG_LONG),
            _ => return None,
        };
        let ending = format!("{}{}", letters(&float), self.suffix(&float, X86::Avx2)?);
        let address = c::cast(TypeName::of(&Type::void().pointer_to())?, c::address_of(whole.clone()));
        let mut arguments = vec![address, self.reinterpret(mask, &bits.into())];
        Some(if is_store {
            arguments.push(self.reinterpret(variable.expr.clone(), &float));
            c::stmt(builtin(&format!("maskstore{ending}"), arguments))
        } else {
            c::set(
                variable.expr.clone(),
                self.reinterpret(builtin(&format!("maskload{ending}"), arguments), &variable.ty),
            )
        })
    }

    /// The type of the operands of `psadbw` (bytes) or `pmaddwd`, and what makes 32-bit sums of two of them.
    pub(super) fn x86_sums(&self, of_bytes: bool) -> Option<(TypeName, impl Fn([Expr; 2]) -> Expr)> {
        let (name, element) = if of_bytes { ("psadbw", CHAR) } else { ("pmaddwd", signed_of(2)) };
        let name = format!("{name}{}", self.suffix(&Type::int(), X86::Sse2)?);
        Some((self.view_type(&element.into(), 4), move |pair: [Expr; 2]| builtin(&name, pair.into())))
    }
}
