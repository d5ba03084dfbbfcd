//! Expressions in vector form. Lanes don't promote, so each of C's conversions is spelt out; and integer arithmetic is
//! unsigned, since a lane that is masked off mustn't overflow.

use super::lanes::{Wide, bytes_of, element_of, has_excess_precision, is_lane_type, named, signed_of};
use super::widener::Widener;
use crate::sema::{constant, library, range};
use crate::syntax::build as c;
use crate::syntax::*;

/// An expression with more nodes than this is not written out once for each lane.
const SHORT_EXPRESSION: usize = 24;

impl Widener<'_> {
    /// The value after C's conversion to `ty`.
    pub fn value_as(&mut self, expr: &Expr, ty: &Type) -> Wide {
        // In lanes, a sum or a product can't overflow, so it needs no test of the mask.
        let may_overflow = expr.ty.as_int().is_some()
            && matches!(expr.kind, ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, ..));
        if !is_lane_type(&expr.ty) || (self.is_uniform(expr) && (!may_overflow || self.is_speculable(expr))) {
            return self.by_scalars(&c::convert(named(ty), expr.clone()), ty);
        }
        if let Some((_, known)) = self.known.iter().find(|(known, _)| known == expr).cloned() {
            return self.convert(known, ty);
        }
        // The low bits of a sum or a product depend only on the low bits of its operands. Lanes narrower than the
        // block's would save nothing.
        let needed = bytes_of(ty).max(self.lanes.lane_bytes.min(4));
        let is_truncated = ty.as_int().is_some() && expr.ty.as_int().is_some() && needed < bytes_of(&expr.ty);
        let low = if needed == bytes_of(ty) { ty.clone() } else { signed_of(needed).into() };
        let value = self.wrapping(expr, if is_truncated { &low } else { &expr.ty }).or_else(|| self.operation(expr));
        let mut value = value.unwrap_or_else(|| self.by_scalars(expr, &expr.ty.unqualified()));
        if matches!(
            expr.kind,
            ExprKind::Binary(BinaryOp::Shr | BinaryOp::Div, ..) | ExprKind::Call(..) | ExprKind::Conditional(..)
        ) {
            value = self.keep(value, "part");
            self.known.push((expr.clone(), value.clone()));
        }
        self.convert(value, ty)
    }

    /// A broadcast if it is uniform, and otherwise each live lane's own value.
    pub fn by_scalars(&mut self, expr: &Expr, ty: &Type) -> Wide {
        let (is_speculable, lanes) = (self.is_speculable(expr), self.lanes);
        let of = |expr| Wide { expr, ty: ty.clone() };
        if self.is_uniform(expr) {
            let mut value = c::convert(named(ty), self.uniform(expr));
            if let Some(mask) = self.mask.clone().filter(|_| !is_speculable) {
                let (own, declaration) = c::temporary("shared", c::cast(named(ty), c::int(0)));
                let compute = c::if_then(self.any(&mask), c::set(c::name(&own), value));
                self.code.extend([declaration, compute]);
                value = c::name(&own);
            }
            return of(lanes.broadcast(value));
        }
        if expr.as_symbol().is_none() {
            self.remark(expr.span, "this operation");
        }
        let has_calls =
            Node::from(expr).any_expr(|part| matches!(part.kind, ExprKind::Call(..) | ExprKind::Statements(_)));
        if is_speculable && !has_calls && Node::from(expr).size() <= SHORT_EXPRESSION {
            let mut code = Vec::new();
            let vector = lanes.assemble(ty, |at| self.scalar(expr, at), &mut code);
            self.code.extend(code);
            return self.keep(of(vector), "lanes");
        }
        let result = lanes.variable("lanes", ty, lanes.zeros(ty), &mut self.code);
        let outer = if is_speculable { self.mask.take() } else { self.mask.clone() };
        self.for_live_elements(true, |widener, at| c::set(element_of(&result, at), widener.scalar(expr, at)));
        self.mask = outer;
        of(result)
    }

    /// Integer arithmetic that is right modulo the size of `ty`.
    fn wrapping(&mut self, expr: &Expr, ty: &Type) -> Option<Wide> {
        // Nothing multiplies or shifts bytes.
        let least = if matches!(expr.kind, ExprKind::Binary(BinaryOp::Mul | BinaryOp::Shl, ..)) { 2 } else { 1 };
        let exact = match ty.as_int()? {
            _ if ty.kind == expr.ty.kind => self.narrowest(least, &[expr], ty),
            _ if bytes_of(ty) < least => signed_of(least).into(),
            ty => ty.into(),
        };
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
                let left = self.value_as(left, &unsigned).expr;
                c::binary(*op, left, self.operand(right, &unsigned))
            }
            ExprKind::Binary(BinaryOp::Shl, left, count)
                if constant::int_value(count)
                    .is_some_and(|count| (0..i128::from(bytes_of(&unsigned)) * 8).contains(&count)) =>
            {
                c::shl(self.value_as(left, &unsigned).expr, c::convert(IntType::INT, count.clone()))
            }
            ExprKind::Unary(op @ (UnaryOp::Neg | UnaryOp::BitNot), operand) => {
                c::unary(*op, self.value_as(operand, &unsigned).expr)
            }
            ExprKind::Name(symbol) => {
                // An iterator is its value in the first lane, plus a step for each lane.
                let value = self.dimension(symbol)?;
                let (first, step) = (c::cast(named(&unsigned), value.to_c()), value.slope(&self.lanes.var)?);
                let ramp =
                    self.lanes.assemble(&unsigned, |at| c::cast(named(&unsigned), (at * step).to_c()), &mut self.code);
                c::add(ramp, first)
            }
            _ => return None,
        };
        Some(self.convert(Wide { expr: result, ty: unsigned }, &exact))
    }

    fn operation(&mut self, expr: &Expr) -> Option<Wide> {
        let ty = expr.ty.unqualified();
        let of = |expr: Expr, ty: Type| Some(Wide { expr, ty });
        match &expr.kind {
            ExprKind::Name(_) | ExprKind::Index(..) => self.holder(expr).or_else(|| self.load(expr)),
            ExprKind::Cast(_, operand) if operand.ty.promoted().is_arithmetic() => {
                Some(self.value_as(operand, &self.narrowest(1, &[operand], &ty)))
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
                let (divisor, ty) = (
                    constant::int_value(right).filter(|divisor| *divisor > 0)?,
                    self.narrowest(2, &[left, right], &ty),
                );
                of(c::binary(*op, self.value_as(left, &ty).expr, c::int_of(divisor, ty.as_int()?)), ty)
            }
            ExprKind::Binary(op @ (BinaryOp::Shl | BinaryOp::Shr), left, count) => {
                self.average(*op, left, count).or_else(|| self.shift(*op, left, count, ty.as_int()?))
            }
            ExprKind::Conditional(condition, Some(then), otherwise)
                if [then, otherwise].iter().all(|arm| arm.ty.promoted().is_arithmetic()) =>
            {
                self.choice(expr, condition, [then, otherwise])
            }
            ExprKind::Call(..) => self.library_call(library::library_name(expr, self.cx)?, expr),
            _ => None,
        }
    }

    fn load(&mut self, element: &Expr) -> Option<Wide> {
        let ty = element.ty.unqualified();
        let expr = match (self.is_speculable(element), self.place_of(element)) {
            (true, Some(place)) => self.lanes.load(place, &ty, &mut self.code),
            (true, None) => self.consecutive(element)?,
            (false, _) => {
                let whole = self.consecutive(element)?;
                let loaded = self.lanes.variable("loaded", &ty, self.lanes.zeros(&ty), &mut self.code);
                self.masked_move(element, whole, &Wide { expr: loaded.clone(), ty: ty.clone() }, false);
                loaded
            }
        };
        Some(Wide { expr, ty })
    }

    /// `condition ? then : otherwise`, which may be an absolute value, a minimum or a maximum.
    fn choice(&mut self, expr: &Expr, condition: &Expr, arms: [&Expr; 2]) -> Option<Wide> {
        if let Some(operand) = as_abs(condition, arms) {
            return self.abs(&c::convert(named(&expr.ty), operand.clone()));
        }
        let (ty, lanes) = (self.narrowest(1, &arms, &expr.ty), self.lanes);
        // Of two floats that compare equal, the instruction gives the second.
        let is_exact =
            ty.as_int().is_some() || matches!(condition.kind, ExprKind::Binary(BinaryOp::Lt | BinaryOp::Gt, ..));
        let extreme = range::as_extreme(expr).filter(|_| is_exact);
        if let Some(instruction) = extreme.and_then(|(is_least, ..)| lanes.x86_extreme(is_least, &ty)) {
            return Some(Wide { expr: instruction(arms.map(|arm| self.value_as(arm, &ty).expr)), ty: ty.clone() });
        }
        let (holds, ty) = (self.truth(condition), self.narrowest(1, &[expr], &expr.ty));
        let holds = self.keep(holds, "mask");
        let [then, otherwise] = [(arms[0], false), (arms[1], true)]
            .map(|(arm, negated)| self.under(&holds, negated, |widener| widener.value_as(arm, &ty).expr));
        Some(Wide { expr: self.select(&holds, then, otherwise, &ty), ty })
    }

    /// An operand, left as a scalar if it is one, so that the expression reads as the user wrote it.
    fn operand(&mut self, expr: &Expr, ty: &Type) -> Expr {
        if self.is_uniform(expr) && self.is_speculable(expr) && !has_excess_precision(ty) {
            c::convert(named(ty), self.uniform(expr))
        } else {
            self.value_as(expr, ty).expr
        }
    }

    fn one_if(&mut self, condition: &Expr) -> Option<Wide> {
        let holds = self.truth(condition);
        Some(Wide { expr: c::neg(holds.expr), ty: holds.ty })
    }

    /// `(a + b + 1) >> 1`, in lanes that hold `a` and `b` but not their sum.
    fn average(&mut self, op: BinaryOp, sum: &Expr, count: &Expr) -> Option<Wide> {
        let is_one = |part: &Expr| constant::int_value(part) == Some(1);
        let ExprKind::Binary(BinaryOp::Add, pair, one) = &sum.kind else { return None };
        let ExprKind::Binary(BinaryOp::Add, a, b) = &pair.kind else { return None };
        let (lanes, unsigned) = (self.lanes, signed_of(self.lanes.lane_bytes).to_unsigned());
        let fits = |side: &Expr| self.interval(side).is_some_and(|range| range::fits(range, unsigned));
        (op == BinaryOp::Shr && is_one(one) && is_one(count) && fits(a) && fits(b)).then_some(())?;
        let ty = unsigned.into();
        let instruction = lanes.x86_average(&ty)?;
        Some(Wide { expr: instruction([a, b].map(|side| self.value_as(side, &ty).expr)), ty: ty.clone() })
    }

    fn shift(&mut self, op: BinaryOp, left: &Expr, count: &Expr, ty: IntType) -> Option<Wide> {
        let constant = constant::int_value(count).filter(|count| (0..i128::from(ty.bits())).contains(count));
        let result = Type::from(ty);
        let ty = match (op, constant) {
            (BinaryOp::Shr, Some(..16)) => self.narrowest(2, &[left], &result),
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
        let shifted = Wide { expr: c::binary(op, self.value_as(left, &ty).expr, count), ty };
        Some(if op == BinaryOp::Shl { self.convert(shifted, &result) } else { shifted })
    }

    /// The chunk's elements of an lvalue as one lvalue, if they are consecutive in memory.
    pub fn consecutive(&self, element: &Expr) -> Option<Expr> {
        let ty = element.ty.unqualified();
        match &element.kind {
            ExprKind::Name(_) => self.lanes.in_memory(self.place_of(element)?, &ty),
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

/// The signed integer `x` of `x < 0 ? -x : x` and its kin.
fn as_abs<'e>(condition: &'e Expr, [then, otherwise]: [&Expr; 2]) -> Option<&'e Expr> {
    let ExprKind::Binary(op, operand, zero) = &condition.kind else { return None };
    let (negated, plain) = match op {
        BinaryOp::Lt | BinaryOp::Le => (then, otherwise),
        BinaryOp::Gt | BinaryOp::Ge => (otherwise, then),
        _ => return None,
    };
    let is_signed = operand.ty.common(&zero.ty).as_int().is_some_and(|ty| !ty.is_unsigned())
        && operand.ty.promoted().as_int().is_some_and(|ty| !ty.is_unsigned());
    let is_negation = matches!(&negated.kind, ExprKind::Unary(UnaryOp::Neg, inner) if inner == operand);
    (is_signed && is_negation && plain == operand && constant::int_value(zero) == Some(0)).then_some(operand)
}
