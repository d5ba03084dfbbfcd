//! Reductions across the lanes. For integer sums of narrow elements, one instruction adds several lanes into each
//! partial total: `sum += abs(a[i] - b[i])` on bytes, and `sum += a[i] * b[i]` on bytes or shorts.

use super::lanes::{Lanes, bytes_of, element_of, vector_literal};
use crate::algebra::{Poly, Var};
use crate::lower::frame::{Frame, Register};
use crate::lower::placed::Placed;
use crate::nest::{Access, Reduction};
use crate::sema::{Context, library};
use crate::source::Target;
use crate::syntax::build as c;
use crate::syntax::*;

pub struct PackedSum<'l> {
    total: &'l Access,
    operands: [&'l Access; 2],
    of_differences: bool,
}

/// Without the casts that keep its low 32 bits.
fn low_bits(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Cast(name, operand) if is_word(&name.ty) && operand.ty.as_int().is_some() => low_bits(operand),
        _ => expr,
    }
}

fn is_word(ty: &Type) -> bool {
    ty.as_int().is_some_and(|ty| ty.bits() == 32)
}

impl Lanes {
    /// Folds the partial results in the registers into the total: chunk into chunk, and then half into half.
    pub fn fold(&self, reduction: Reduction, registers: &Symbol, total: Expr) -> Stmt {
        let Reduction::Operator(op) = reduction else {
            let each = self.each_element(true, |at| reduction.fold(total, element_of(&self.chunk_of(registers), at)));
            return self.each_chunk(vec![each]);
        };
        let ty = total.ty.as_int().map_or(total.ty.unqualified(), |ty| ty.to_unsigned().into());
        let chunk = |at| self.reinterpret(self.chunk_at(registers, at), &ty);
        let mut code = Vec::new();
        let partial = self.variable("partial", &ty, chunk(c::int(0)), &mut code);
        let merge = |more| c::stmt(c::compound(op, partial.clone(), more));
        if self.fewest < self.width {
            code.push(self.each_of(c::sub(self.chunks(), c::int(1)), true, |at| merge(chunk((at + 1).to_c()))));
        }
        let of_lane =
            |at: &Poly| reduction.fold(total.clone(), c::cast(TypeName::of_value(&total), element_of(&partial, at)));
        match self.known_chunk().filter(|_| self.can_shuffle()) {
            Some(count) => {
                for half in (0..count.ilog2()).rev() {
                    let source = |at: &Poly| (at + (1 << half)).modulo(count.into());
                    let rotated = self.shuffle([partial.clone(), partial.clone()], &ty, source, &mut code);
                    code.push(merge(rotated));
                }
                code.push(of_lane(&Poly::zero()));
            }
            None => code.push(self.each_element(true, of_lane)),
        }
        c::block(code)
    }
}

impl<'l> PackedSum<'l> {
    /// If the leaves are such a sum along this variable and nothing else, and the target may have the instruction.
    pub fn of(leaves: &'l [Placed], along: &Var, cx: &Context) -> Option<PackedSum<'l>> {
        let ([leaf], Some(_)) = (leaves, Target::current().x86) else { return None };
        let StmtKind::Expr(update) = &leaf.body.kind else { return None };
        let ExprKind::Assign(op, target, value) = &update.kind else { return None };
        let access = |hole: &Expr| leaf.access_of(low_bits(hole).as_symbol()?);
        let total = access(target).filter(|total| is_word(&total.ty) && !total.place.mentions(along))?;
        let term = low_bits(match (op, &low_bits(value).kind) {
            (Some(BinaryOp::Add), _) => value,
            (None, ExprKind::Binary(BinaryOp::Add, old, term)) if access(old)?.place == total.place => term,
            _ => return None,
        });
        let (of_differences, left, right) = match &term.kind {
            ExprKind::Binary(BinaryOp::Mul, left, right) => (false, left, right),
            ExprKind::Call(_, arguments) if library::library_name(term, cx)? == "abs" => {
                let ExprKind::Binary(BinaryOp::Sub, left, right) = &low_bits(arguments.first()?).kind else {
                    return None;
                };
                (true, left, right)
            }
            _ => return None,
        };
        let (holder, operands) = (
            if of_differences { IntType::unsigned(Rank::Char) } else { IntType::signed(Rank::Short) },
            [access(left)?, access(right)?],
        );
        let fits = |operand: &&Access| {
            !operand.ty.qualifiers.volatile
                && operand.place.mentions(along)
                && operand.ty.as_int().is_some_and(|ty| ty.rank != Rank::Bool && holder.holds(ty))
        };
        let is_plain = leaf.predicates.is_empty() && leaf.copies_out.is_empty() && is_word(&term.ty);
        (is_plain && total.reduction == Some(Reduction::Operator(BinaryOp::Add)) && operands.iter().all(fits))
            .then_some(PackedSum { total, operands, of_differences })
    }

    pub fn lanes_per_total(&self) -> u32 {
        if self.of_differences { 4 } else { 2 }
    }

    /// The whole block. Only the sum of the partial totals matters, so any of them may take any lane.
    pub fn widen(&self, lanes: &Lanes, frame: &Frame) -> Option<Vec<Stmt>> {
        let Some(Register::Vectors(totals)) = frame.registers.get(&self.total.place) else { return None };
        let group = lanes.known_chunk()? * self.lanes_per_total();
        let is_consecutive = |operand: &&Access| {
            lanes.in_memory(&operand.place, &operand.ty).is_some() && !frame.registers.contains_key(&operand.place)
        };
        (lanes.width.is_multiple_of(group) && self.operands.iter().all(is_consecutive)).then_some(())?;
        let (operand_type, sums) = lanes.x86_sums(self.of_differences)?;
        let (mut code, unsigned) = (Vec::new(), IntType::UNSIGNED.into());
        for at in 0..lanes.width / group {
            let pair = self.operands.map(|operand| {
                let first =
                    operand.place.map(&|index| index.substitute(&lanes.var, &Poly::from(i128::from(at * group))));
                let whole = |ty: TypeName| c::deref(c::cast(ty.pointer(), c::address_of(first.to_c())));
                if bytes_of(&operand.ty) * self.lanes_per_total() == 4 {
                    return whole(operand_type.clone());
                }
                let (bytes, ty) = (Symbol::local("narrow", Type::other()), lanes.view_type(&operand.ty, 2));
                code.push(c::declare(&ty, &bytes, Some(whole(ty.clone()))));
                vector_literal(
                    operand_type.clone(),
                    (0..group).map(|lane| c::index(c::name(&bytes), c::int(lane.into()))),
                )
            });
            let total = lanes.chunk_at(totals, c::int(at.into()));
            let sum = c::add(lanes.reinterpret(total.clone(), &unsigned), lanes.reinterpret(sums(pair), &unsigned));
            code.push(c::set(total, lanes.reinterpret(sum, &self.total.ty)));
        }
        Some(vec![c::sequence(code)])
    }
}
