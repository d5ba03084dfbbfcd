//! Expressions in vector form. Lanes don't promote, so each of C's conversions is spelt out; integer arithmetic is
//! unsigned, since a lane that is masked off mustn't overflow; and values that fit 16 bits stay in 16-bit lanes.

use super::lanes::{is_lane_type, mask_type};
use super::statements::Widener;
use crate::algebra::Poly;
use crate::lower::frame::Register;
use crate::nest::Root;
use crate::sema::effects::Effects;
use crate::sema::range::{self, Facts};
use crate::sema::{constant, library};
use crate::source::Span;
use crate::syntax::build as c;
use crate::syntax::*;

/// A vector whose lanes hold an expression's exact value, in a type that may be narrower than the expression's.
#[derive(Clone)]
pub struct Wide {
    pub expr: Expr,
    pub ty: Type,
}

const SHORTS: [IntType; 2] = [IntType::signed(Rank::Short), IntType::unsigned(Rank::Short)];

/// The 16-bit type that holds all of these values, or else `ty`.
fn narrowest(values: &[&Expr], ty: &Type) -> Type {
    let fits = |narrow: &IntType| {
        values
            .iter()
            .all(|value| range::interval(value, &Facts::default()).is_some_and(|range| range::fits(range, *narrow)))
    };
    let keeps_sign = |narrow: &IntType| narrow.is_unsigned() || !ty.as_int().is_some_and(IntType::is_unsigned);
    SHORTS
        .into_iter()
        .filter(|_| ty.as_int().is_some())
        .find(|narrow| fits(narrow) && keeps_sign(narrow))
        .map_or_else(|| ty.clone(), Type::from)
}

fn named(ty: &Type) -> TypeName {
    TypeName::of(ty).expect("lanes are arithmetic")
}

impl Widener<'_> {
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

    fn dimension(&self, symbol: &Symbol) -> Option<&Poly> {
        self.leaf.dimensions.iter().find(|(dimension, _)| dimension.symbol() == symbol).map(|(_, value)| value)
    }

    pub fn uniform(&self, expr: &Expr) -> Expr {
        self.leaf.fill(expr, &|place| self.frame.element(place))
    }

    /// Whether a lane that is masked off may compute it too.
    fn is_speculable(&self, expr: &Expr) -> bool {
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
            || (Node::from(expr).symbols().iter().all(is_safe) && effects().is_pure() && !effects().may_trap)
    }

    /// Puts it in a variable, unless it is one.
    pub fn keep(&mut self, value: Wide, hint: &str) -> Wide {
        if value.expr.as_symbol().is_some_and(|symbol| {
            !self.locals.values().any(|local| matches!(local, super::statements::Local::Vector(own) if own == symbol))
        }) {
            return value;
        }
        let symbol = Symbol::local(hint, Type::other());
        self.code.push(c::declare(&self.lanes.vector_type(&value.ty), &symbol, Some(value.expr)));
        Wide { expr: c::name(&symbol), ty: value.ty }
    }

    fn reinterpret(&self, vector: Expr, ty: &Type) -> Expr {
        c::cast(self.lanes.vector_type(ty), vector)
    }

    /// C's conversion. Integers change width one step at a time, which is what gcc has instructions for.
    fn convert(&mut self, value: Wide, to: &Type) -> Wide {
        let (from_size, to_size) = (value.ty.size().unwrap_or(8), to.size().unwrap_or(8));
        let resized =
            |ty: IntType, bytes: u64| Type::from(IntType { sign: ty.sign, ..IntType::with_bits(bytes as u32 * 8) });
        let between = match (value.ty.as_int(), to.as_int()) {
            _ if value.ty.kind == to.kind => return value,
            (Some(_), Some(_)) if from_size == to_size => {
                return Wide { expr: self.reinterpret(value.expr, to), ty: to.clone() };
            }
            (Some(from), Some(_)) if to_size > 2 * from_size => {
                Some(resized(if from.is_unsigned() { from } else { from.to_signed() }, 2 * from_size))
            }
            (Some(from), Some(_)) if from_size > 2 * to_size => Some(resized(from, from_size / 2)),
            (Some(_), None) if from_size < 4 => Some(Type::int()),
            (None, Some(_)) if to_size < 4 => Some(Type::int()),
            _ => None,
        };
        if let Some(between) = between {
            let half = self.convert(value, &between);
            return self.convert(half, to);
        }
        // A float that a lane never converts may be out of the integer's range.
        let operand = match self.mask.clone().filter(|_| value.ty.as_float().is_some() && to.as_int().is_some()) {
            Some(mask) => {
                self.select(&mask, value.expr, self.lanes.broadcast(c::cast(named(&value.ty), c::int(0))), &value.ty)
            }
            None => value.expr,
        };
        let text = Verbatim::words("__builtin_convertvector (")
            .then_expr(operand)
            .then(",")
            .then_all(&self.lanes.vector_type(to).text)
            .then(")");
        Wide { expr: Expr::typed(ExprKind::Special(text), Type::other(), Span::NONE), ty: to.clone() }
    }

    pub fn select(&mut self, mask: &Wide, then: Expr, otherwise: Expr, ty: &Type) -> Expr {
        let bits = mask_type(ty);
        let mask = self.convert(mask.clone(), &bits);
        let mask = self.keep(mask, "mask").expr;
        let [then, otherwise] = [then, otherwise].map(|arm| self.reinterpret(arm, &bits));
        self.reinterpret(
            c::bit_or(c::bit_and(then, mask.clone()), c::bit_and(otherwise, c::unary(UnaryOp::BitNot, mask))),
            ty,
        )
    }

    /// The current mask, less the lanes in which `holds` is false, or true if `negated`.
    pub fn narrowed_mask(&mut self, holds: &Wide, negated: bool) -> Wide {
        let mut expr = if negated { c::unary(UnaryOp::BitNot, holds.expr.clone()) } else { holds.expr.clone() };
        if let Some(outer) = self.mask.clone() {
            expr = c::bit_and(expr, self.convert(outer, &holds.ty).expr);
        }
        self.keep(Wide { expr, ty: holds.ty.clone() }, "mask")
    }

    fn under<T>(&mut self, holds: &Wide, negated: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let (mask, known) = (self.narrowed_mask(holds, negated), self.known.len());
        let outer = self.mask.replace(mask);
        let result = work(self);
        self.mask = outer;
        self.known.truncate(known);
        result
    }

    /// All ones where the expression is true.
    pub fn truth(&mut self, expr: &Expr) -> Wide {
        match &expr.kind {
            _ if self.is_uniform(expr) || !is_lane_type(&expr.ty.promoted()) => {}
            ExprKind::Unary(UnaryOp::Not, operand) => {
                let holds = self.truth(operand);
                return Wide { expr: c::unary(UnaryOp::BitNot, holds.expr), ..holds };
            }
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                let first = self.truth(left);
                let first = self.keep(first, "mask");
                let second = self.under(&first, *op == BinaryOp::Or, |widener| widener.truth(right));
                let second = self.convert(second, &first.ty).expr;
                return Wide {
                    expr: if *op == BinaryOp::Or {
                        c::bit_or(first.expr, second)
                    } else {
                        c::bit_and(first.expr, second)
                    },
                    ..first
                };
            }
            ExprKind::Binary(op, left, right) if op.is_comparison() && is_lane_type(&left.ty.common(&right.ty)) => {
                return self.compare(*op, left, right);
            }
            ExprKind::Binary(op, ..) if op.is_comparison() => {}
            _ => return self.compare(BinaryOp::Ne, expr, &c::int(0)),
        }
        let ty = Type::from(SHORTS[0]);
        self.by_scalars(&c::cast(SHORTS[0], c::neg(c::not(c::not(expr.clone())))), &ty)
    }

    fn compare(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Wide {
        let ty = narrowest(&[left, right], &left.ty.common(&right.ty));
        let (a, b) = (self.value_as(left, &ty), self.value_as(right, &ty));
        Wide { expr: self.reinterpret(c::binary(op, a.expr, b.expr), &mask_type(&ty)), ty: mask_type(&ty) }
    }

    /// The value after C's conversion to `ty`.
    pub fn value_as(&mut self, expr: &Expr, ty: &Type) -> Wide {
        if self.is_uniform(expr) || !is_lane_type(&expr.ty) {
            return self.by_scalars(&c::convert(named(ty), expr.clone()), ty);
        }
        if let Some((_, known)) = self.known.iter().find(|(known, _)| self.is_same(known, expr)).cloned() {
            return self.convert(known, ty);
        }
        // The low bits of a sum or a product depend only on the low bits of its operands.
        let is_truncated = ty.as_int().zip(expr.ty.as_int()).is_some_and(|(to, from)| to.bits() < from.bits());
        let value = self.wrapping(expr, if is_truncated { ty } else { &expr.ty }).or_else(|| self.operation(expr));
        let value = value.unwrap_or_else(|| self.by_scalars(expr, &expr.ty.unqualified()));
        let is_worth_keeping = !is_truncated
            && matches!(expr.kind, ExprKind::Binary(BinaryOp::Shr | BinaryOp::Div, ..) | ExprKind::Call(..));
        let value = if is_worth_keeping { self.keep(value, "part") } else { value };
        self.known.extend(is_worth_keeping.then(|| (expr.clone(), value.clone())));
        self.convert(value, ty)
    }

    /// Equal but for holes that stand for the same place.
    fn is_same(&self, a: &Expr, b: &Expr) -> bool {
        let element = |place: &crate::nest::Place| place.to_c();
        a.depth == b.depth && self.leaf.fill(a, &element) == self.leaf.fill(b, &element)
    }

    /// A broadcast if that is safe, and otherwise each live lane's own value.
    fn by_scalars(&mut self, expr: &Expr, ty: &Type) -> Wide {
        if self.is_uniform(expr) && self.is_speculable(expr) {
            return Wide { expr: self.lanes.broadcast(c::convert(named(ty), self.uniform(expr))), ty: ty.clone() };
        }
        if expr.as_symbol().is_none() {
            self.remark(expr.span, "this operation");
        }
        let result =
            self.keep(Wide { expr: self.lanes.broadcast(c::cast(named(ty), c::int(0))), ty: ty.clone() }, "lanes");
        let outer = if self.is_speculable(expr) { self.mask.take() } else { self.mask.clone() };
        self.for_live_elements(true, |widener, element| {
            c::set(c::index(result.expr.clone(), c::name(element.symbol())), widener.scalar(expr, element))
        });
        self.mask = outer;
        result
    }

    /// Integer arithmetic that is right modulo the size of `ty`.
    fn wrapping(&mut self, expr: &Expr, ty: &Type) -> Option<Wide> {
        let exact = if ty.kind == expr.ty.kind { narrowest(&[expr], ty) } else { ty.unqualified() };
        // Nothing multiplies or shifts bytes.
        let is_additive = !matches!(expr.kind, ExprKind::Binary(BinaryOp::Mul | BinaryOp::Shl, ..));
        let exact = if exact.size() == Some(1) && !is_additive { SHORTS[1].into() } else { exact };
        let unsigned = Type::from(exact.as_int()?.to_unsigned());
        let result = match &expr.kind {
            ExprKind::Binary(
                op @ (BinaryOp::Add
                | BinaryOp::Sub
                | BinaryOp::Mul
                | BinaryOp::BitAnd
                | BinaryOp::BitOr
                | BinaryOp::BitXor),
                left,
                right,
            ) if [left, right].iter().all(|side| side.ty.promoted().as_int().is_some()) => {
                c::binary(*op, self.value_as(left, &unsigned).expr, self.value_as(right, &unsigned).expr)
            }
            ExprKind::Binary(BinaryOp::Shl, left, count)
                if constant::int_value(count)
                    .is_some_and(|count| (0..i128::from(unsigned.size().unwrap_or(0)) * 8).contains(&count)) =>
            {
                c::shl(self.value_as(left, &unsigned).expr, c::convert(IntType::INT, count.clone()))
            }
            ExprKind::Unary(op @ (UnaryOp::Neg | UnaryOp::BitNot), operand) => {
                c::unary(*op, self.value_as(operand, &unsigned).expr)
            }
            ExprKind::Name(symbol) => {
                // An iterator is its value in the first lane, plus a step for each lane.
                let value = self.dimension(symbol)?;
                let (first, step) = (
                    c::cast(named(&unsigned), value.to_c()),
                    c::cast(named(&unsigned), Poly::from(value.slope(&self.lanes.var)?).to_c()),
                );
                let ramp = self
                    .keep(
                        Wide { expr: self.lanes.broadcast(c::cast(named(&unsigned), c::int(0))), ty: unsigned.clone() },
                        "ramp",
                    )
                    .expr;
                self.code.push(self.lanes.each_element(true, |element| {
                    c::set(c::index(ramp.clone(), c::name(element.symbol())), c::name(element.symbol()))
                }));
                c::add(c::mul(ramp, step), first)
            }
            _ => return None,
        };
        Some(self.convert(Wide { expr: result, ty: unsigned }, &exact))
    }

    fn operation(&mut self, expr: &Expr) -> Option<Wide> {
        let ty = expr.ty.unqualified();
        let of = |expr: Expr, ty: Type| Some(Wide { expr, ty });
        match &expr.kind {
            ExprKind::Name(symbol) if self.leaf.access_of(symbol).is_none() => of(self.vector_local(symbol)?, ty),
            ExprKind::Name(hole) if self.held(&self.leaf.access_of(hole)?.place).is_some() => {
                of(self.held(&self.leaf.access_of(hole)?.place)?, ty)
            }
            ExprKind::Name(_) | ExprKind::Index(..) if self.is_speculable(expr) => of(self.consecutive(expr)?, ty),
            ExprKind::Cast(_, operand) if operand.ty.promoted().is_arithmetic() => {
                Some(self.value_as(operand, &narrowest(&[expr, operand], &ty)))
            }
            ExprKind::Unary(UnaryOp::Plus, operand) => Some(self.value_as(operand, &ty)),
            ExprKind::Unary(UnaryOp::Neg, operand) => of(c::neg(self.value_as(operand, &ty).expr), ty),
            ExprKind::Unary(UnaryOp::Not, _) | ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) => self.one_if(expr),
            ExprKind::Binary(op, left, right) if op.is_comparison() => {
                is_lane_type(&left.ty.common(&right.ty)).then(|| self.one_if(expr)).flatten()
            }
            ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Div), left, right)
                if ty.as_float().is_some() =>
            {
                of(c::binary(*op, self.operand(left, &ty), self.operand(right, &ty)), ty)
            }
            ExprKind::Binary(op @ (BinaryOp::Div | BinaryOp::Rem), left, right) => {
                let (divisor, ty) =
                    (constant::int_value(right).filter(|divisor| *divisor > 0)?, narrowest(&[left, right], &ty));
                of(c::binary(*op, self.value_as(left, &ty).expr, c::int_of(divisor, ty.as_int()?)), ty)
            }
            ExprKind::Binary(op @ (BinaryOp::Shl | BinaryOp::Shr), left, count) => {
                self.shift(*op, left, count, ty.as_int()?)
            }
            ExprKind::Conditional(condition, Some(then), otherwise)
                if [then, otherwise].iter().all(|arm| arm.ty.promoted().is_arithmetic()) =>
            {
                let (holds, ty) = (self.truth(condition), narrowest(&[expr], &ty));
                let holds = self.keep(holds, "mask");
                let [then, otherwise] = [(then, false), (otherwise, true)]
                    .map(|(arm, negated)| self.under(&holds, negated, |widener| widener.value_as(arm, &ty).expr));
                of(self.select(&holds, then, otherwise, &ty), ty)
            }
            ExprKind::Call(_, arguments) => self.library_call(library::library_name(expr, self.cx)?, arguments, expr),
            _ => None,
        }
    }

    /// A floating operand, left as a scalar if it is one, so that the expression reads as the user wrote it.
    fn operand(&mut self, expr: &Expr, ty: &Type) -> Expr {
        if self.is_uniform(expr) && self.is_speculable(expr) {
            c::convert(named(ty), self.uniform(expr))
        } else {
            self.value_as(expr, ty).expr
        }
    }

    fn one_if(&mut self, condition: &Expr) -> Option<Wide> {
        let holds = self.truth(condition);
        Some(Wide { expr: c::neg(holds.expr), ty: holds.ty })
    }

    fn shift(&mut self, op: BinaryOp, left: &Expr, count: &Expr, ty: IntType) -> Option<Wide> {
        let constant = constant::int_value(count).filter(|count| (0..i128::from(ty.bits())).contains(count));
        let ty = match (op, constant) {
            (BinaryOp::Shr, Some(..16)) => narrowest(&[left], &ty.into()),
            (BinaryOp::Shr, _) => ty.into(),
            _ => ty.to_unsigned().into(),
        };
        let most = c::int(i64::from(ty.as_int()?.bits()) - 1);
        let count = match constant {
            Some(count) => c::int(count as i64),
            None if self.is_uniform(count) && self.is_speculable(count) => {
                c::bit_and(c::convert(IntType::INT, self.uniform(count)), most)
            }
            None => c::bit_and(self.value_as(count, &ty).expr, most),
        };
        Some(Wide { expr: c::binary(op, self.value_as(left, &ty).expr, count), ty })
    }

    fn library_call(&mut self, function: &str, arguments: &[Expr], call: &Expr) -> Option<Wide> {
        let (ty, [operand]) = (call.ty.unqualified(), arguments) else { return None };
        match function {
            "fabs" | "fabsf" => {
                let (bits, value) = (mask_type(&ty), self.value_as(operand, &ty).expr);
                let magnitude =
                    c::bit_and(self.reinterpret(value, &bits), c::int_of(bits.as_int()?.range().1, bits.as_int()?));
                Some(Wide { expr: self.reinterpret(magnitude, &ty), ty })
            }
            "abs" | "labs" | "llabs" => {
                let operand = c::convert(named(&ty), operand.clone());
                let ty = narrowest(&[&operand, &c::neg(operand.clone())], &ty);
                let value = self.value_as(&operand, &ty);
                let (value, unsigned) = (self.keep(value, "part").expr, Type::from(ty.as_int()?.to_unsigned()));
                let is_negative = Wide {
                    expr: self.reinterpret(c::lt(value.clone(), c::int(0)), &mask_type(&ty)),
                    ty: mask_type(&ty),
                };
                let negated = c::neg(self.reinterpret(value.clone(), &unsigned));
                Some(Wide { expr: self.select(&is_negative, negated, value, &ty), ty })
            }
            _ => None,
        }
    }

    /// The chunk's elements of an lvalue as one lvalue, if they are consecutive in memory.
    pub fn consecutive(&self, element: &Expr) -> Option<Expr> {
        let ty = element.ty.unqualified();
        match &element.kind {
            ExprKind::Name(hole) => {
                let place = &self.leaf.access_of(hole)?.place;
                self.lanes
                    .in_memory(place, &ty)
                    .filter(|_| !matches!(&place.root, Root::Object(variable) if self.locals.contains_key(variable)))
            }
            ExprKind::Index(base, index)
                if base.ty.decayed().is_pointer() && self.is_uniform(base) && self.slope(index) == Some(1) =>
            {
                Some(self.lanes.at_address(c::address_of(self.uniform(element)), &ty))
            }
            _ => None,
        }
    }

    /// By how much a subscript that depends on data rises from lane to lane, where it can't wrap on the way.
    fn slope(&self, index: &Expr) -> Option<i128> {
        let can_wrap = index.ty.as_int().is_none_or(|ty| ty.rank < Rank::Int || (ty.is_unsigned() && ty.bits() < 64));
        match &index.kind {
            _ if self.is_uniform(index) => Some(0),
            _ if can_wrap => None,
            ExprKind::Name(symbol) => self.dimension(symbol)?.slope(&self.lanes.var),
            ExprKind::Cast(name, operand) if operand.as_symbol().is_some() || name.ty.size() >= operand.ty.size() => {
                self.slope(operand)
            }
            ExprKind::Binary(BinaryOp::Add, left, right) => Some(self.slope(left)? + self.slope(right)?),
            ExprKind::Binary(BinaryOp::Sub, left, right) => Some(self.slope(left)? - self.slope(right)?),
            _ => None,
        }
    }
}
